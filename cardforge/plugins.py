"""What a game adds in Python, and the one registry through which the program finds it.

A game is a package in `cardforge/games/`, named as under `content/`, whose `PLUGIN` is a
`GamePlugin`. It overrides only the parts that it has, and imports each inside its method, so that
a command loads nothing that it does not use.
"""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Any

from cardforge.model.errors import CardforgeError, did_you_mean

if TYPE_CHECKING:
    from cardforge.checks.scope import Lint
    from cardforge.kit.plan import Contents, KitPlan
    from cardforge.model.deck import Deck
    from cardforge.play.match import AnyMatch
    from cardforge.play.referee import Referee
    from cardforge.play.screen import Screen
    from cardforge.play.sheets import ScoreSheets
    from cardforge.play.simulation import BalanceRequest, Request, Run
    from cardforge.report.contents import GameReport, Report
    from cardforge.terminal.output import Output
    from cardforge.workspace import Workspace

_GAMES = "cardforge.games"


class GamePlugin:
    """As it stands, a game that is only data and templates."""

    def referee(self) -> "type[Referee[Any]] | None":
        """With one, the game can be played from scripts, stored, resumed and replayed."""
        return None

    def screen(self, match: "AnyMatch") -> "Screen[Any] | None":
        """What players see at the table."""
        return None

    def score_sheets(self, ws: "Workspace", deck: "Deck") -> "ScoreSheets | None":
        """For tables without a computer. None unless they suit this deck, of whichever game."""
        return None

    def sheet_referee(self) -> "type[Referee[Any]] | None":
        """Replays a stored score sheet, whose actions are its rows."""
        return None

    def lints(self) -> "Sequence[Lint]":
        """Checks of its own, each written like those in `checks/lints/`."""
        return ()

    def kit(self, plan: "KitPlan") -> "Contents | None":
        """The boards, pieces and rules that go with the cards."""
        return None

    def simulate(self, ws: "Workspace", request: "Request") -> "Output | None":
        return None

    def balance(self, ws: "Workspace", deck: "Deck", request: "BalanceRequest") -> "Output | None":
        """What only this game knows of a deck's balance, and all about a board's."""
        return None

    def calibrate(
        self, ws: "Workspace", deck: "Deck", *, apply: bool, all_times: bool, cards: str
    ) -> "Output | None":
        """None unless its playtests can judge this deck, which may be another game's."""
        return None

    def report(self, ws: "Workspace", report: "Report", run: "Run") -> "GameReport | None":
        return None


def plugin_names() -> list[str]:
    return _packages_in(*import_module(_GAMES).__path__)


@cache
def _packages_in(*folders: str) -> list[str]:
    return sorted(each.name for each in iter_modules(folders) if each.ispkg)


def plugin_of(game: str) -> GamePlugin:
    return import_module(f"{_GAMES}.{game}").PLUGIN if game in plugin_names() else GamePlugin()


def all_plugins() -> list[GamePlugin]:
    return [plugin_of(name) for name in plugin_names()]


def refereed_games() -> list[str]:
    return [name for name in plugin_names() if plugin_of(name).referee()]


def referee_of(game: str) -> "type[Referee[Any]]":
    if referee := plugin_of(game).referee():
        return referee
    hint = did_you_mean(game, refereed_games())
    raise CardforgeError(f"there is no referee for '{game}'; {hint}")
