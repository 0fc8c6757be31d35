"""Measures what five evenings with `play --focus` teach, where the truth about each term is known.

    python -m tools.validate_focus

In a fresh workspace a tenth of the shipped English terms are two points off. Each evening a new
group plays 80 turns, with the times of validate_calibration.py. The command deals every game,
`playtests import` takes it in as people's, and `calibrate` is asked at the end.
"""

import json
import tempfile
from collections.abc import Mapping
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

import click
from click.testing import CliRunner

from cardforge.actions.playtesting.playtests import playtest_store
from cardforge.cli import cli
from cardforge.games.activity.referee.cards import PlayedCard, cards_of
from cardforge.games.activity.tuning.focus import TURNS_AN_EVENING
from cardforge.workspace import Workspace
from tools.validate_calibration import Playtesters, true_points, write_games

DECK = "activity-en"
FIRST_SUSPECTS = 30


def run(root: Path, *arguments: object, script: str | None = None) -> Any:
    command = ["-C", root, *arguments, "--format", "json"]
    result = CliRunner().invoke(cli, [*map(str, command)], script, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def dealt(root: Path, turns: int, *options: object) -> list[int]:
    """The numbers of the cards that a game with these options draws. A script leaves no trace."""
    run(root, "play", "activity", *options, "--script", "-", script="end\n" * (turns - 1))
    number = playtest_store(Workspace(root)).all()[-1].number
    actions = (step["action"] for step in run(root, "replay", number)["steps"])
    playtest_store(Workspace(root)).delete([number])
    return [values[0][0] for verb, *values in actions if verb == "draw"]


def play_evenings(root: Path, seed: int, evenings: int, options: list[str]) -> dict[str, int]:
    """Gives the true points."""
    random, deck = Random(seed), Workspace(root).declared().deck(DECK)
    truth = true_points(deck, random)
    people, cards = Playtesters(deck, truth, random), {card.number: card for card in cards_of(deck)}
    for evening in range(evenings):
        (players, pace), turns = people.group(), TURNS_AN_EVENING
        while turns:
            table = "--players", ",".join(players), "--seed", random.randrange(10**9)
            pile: list[PlayedCard] = [
                cards[n] for n in reversed(dealt(root, turns, *table, *options))
            ]
            match = people.game(pile, players, pace)
            write_games([match], f"{evening}-{turns}", root / "game.json")
            run(root, "playtests", "import", root / "game.json")
            turns -= len(match.state.past)
    return truth


def figures(found: Mapping[str, Any], truth: Mapping[str, int]) -> tuple[int, int, int]:
    """The right proposals, all proposals, and the really wrong among the first suspects."""
    changes, suspects = found["changes"], found["suspects"][:FIRST_SUSPECTS]
    right = sum((c["proposed"] - c["points"]) * (truth[c["id"]] - c["points"]) > 0 for c in changes)
    return right, len(changes), sum(truth[each["id"]] != each["points"] for each in suspects)


@click.command(help=__doc__)
@click.option("--seed", type=int, default=100, help="The first of five.")
@click.option("--evenings", type=int, default=5)
@click.option("--focus/--no-focus", default=True)
def main(seed: int, evenings: int, focus: bool) -> None:
    click.echo(f"Seed  Right proposals  All proposals  Wrong among {FIRST_SUSPECTS} suspects")
    rows = []
    for each in range(seed, seed + 5):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            CliRunner().invoke(cli, ["init", folder], catch_exceptions=False)
            truth = play_evenings(Path(folder), each, evenings, ["--focus"] if focus else [])
            rows.append(figures(run(Path(folder), "calibrate", DECK), truth))
        click.echo("{:4}  {:15}  {:13}  {:23}".format(each, *rows[-1]))
    click.echo("Mean  {:15.1f}  {:13.1f}  {:23.1f}".format(*map(fmean, zip(*rows, strict=True))))


if __name__ == "__main__":
    main()
