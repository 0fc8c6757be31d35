"""Estimates in JSON and in words, for both games' simulations."""

import re
import shutil
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import click

from cardforge.cli.columns import emphasised
from cardforge.cli.play_options import STANDARD
from cardforge.games.estimates import Estimate
from cardforge.games.sitting import USUAL_PLAYERS

Json = dict[str, Any]


def estimated(name: str, estimate: Estimate) -> Json:
    """The value under `name`, and its 95% interval under `name_interval`."""
    value, low, high = (round(number, 6) for number in estimate)
    return {name: value, f"{name}_interval": [low, high]}


def with_interval(result: Mapping[str, Any], name: str, style: str = ".1%") -> str:
    """'76.0% (73.3 to 78.5%)'."""
    low, high = (format(number, style) for number in result[f"{name}_interval"])
    return f"{result[name]:{style}} ({low.removesuffix('%')} to {high})"


def rules_name(variants: Sequence[str]) -> str:
    return "+".join(variants) or STANDARD


def usual_table(tables: Sequence[Json]) -> Json:
    """The one whose figures stand at the top of the JSON: four players, if they were tried."""
    return min(tables, key=lambda table: table["players"] != USUAL_PLAYERS)


def verdict(is_real: bool) -> str:
    return "more than noise" if is_real else "within noise"


def echo_against(table: Json) -> None:
    click.echo("\n" + emphasised(f"Against {table['against']['workspace']}, on the same seeds"))


def echo_paragraph(text: str) -> None:
    """After a blank line, wrapped to the terminal."""
    width = min(shutil.get_terminal_size().columns, 100)
    # A command stays on one line, so that it can be copied.
    glued = re.sub("`[^`]*`", lambda command: command[0].replace(" ", "\0"), text)
    lines = textwrap.fill(glued, width, break_on_hyphens=False, break_long_words=False)
    click.echo("\n" + lines.replace("\0", " "))
