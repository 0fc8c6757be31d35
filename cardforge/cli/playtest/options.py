"""The options that several playtest commands share."""

import re
from collections.abc import Iterable

import click

from cardforge.cli.common import complete_deck, completing
from cardforge.model.fields import tidy
from cardforge.play.config import STANDARD
from cardforge.plugins import refereed_games

complete_refereed = completing(lambda _ctx: refereed_games())


def _variants(_ctx: click.Context, _param: click.Parameter, typed: Iterable[str]) -> object:
    """Gives sorted names, or None for none. `quick+backpack`, as tables have it, is two."""
    names = {name.strip().lower() for each in typed for name in re.split("[,+]", each)}
    return tuple(sorted(names - {STANDARD})) if names else None


def _query(_ctx: click.Context, _param: click.Parameter, typed: Iterable[str]) -> object:
    """Cuts a query into its words; `mode:draw category:sea life` has two."""
    return tuple(word for each in typed for word in re.split(r" (?=\w+:)", tidy(each)))


variant = click.option(
    "--variant",
    "variants",
    multiple=True,
    metavar="NAME",
    callback=_variants,
    help="Activity: two-minute. Everest: quick, challenge, backpack, by-the-book. Repeatable.",
)
deck = click.option(
    "--deck",
    "decks",
    multiple=True,
    metavar="DECK",
    shell_complete=complete_deck,
    help="In place of the game's first deck or route. Activity shuffles several together.",
)
rule = click.option(
    "--rule",
    "rules",
    multiple=True,
    metavar="KEY=VALUE",
    help="Everest: override a rule of the route, as in supply=3. Repeatable.",
)
cards = click.option(
    "--cards", metavar="1-54,60", type=tidy, help="Activity: only these card numbers."
)
only = click.option(
    "--only",
    multiple=True,
    metavar="QUERY",
    callback=_query,
    help="Activity: only the terms that match, as in `list`. Repeatable.",
)
focus = click.option(
    "--focus", is_flag=True, help="Activity: the cards that will teach most about their points."
)
language = click.option(
    "--lang", "language", metavar="CODE", help="The screen's language. [default: the deck's]"
)
hidden = click.option("--hidden", is_flag=True, help="Everest: each seat sees only its own hand.")
