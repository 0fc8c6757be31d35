"""Everest, the co-operative climb."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from cardforge.plugins import GamePlugin

if TYPE_CHECKING:
    from cardforge.checks.scope import Lint
    from cardforge.kit.plan import Contents, KitPlan
    from cardforge.model.deck import Deck
    from cardforge.play.match import AnyMatch
    from cardforge.play.referee import Referee
    from cardforge.play.screen import Screen
    from cardforge.play.simulation import BalanceRequest, Request, Run
    from cardforge.report.contents import GameReport, Report
    from cardforge.terminal.output import Output
    from cardforge.workspace import Workspace


class Everest(GamePlugin):
    def referee(self) -> "type[Referee[Any]]":
        from cardforge.games.everest.referee.referee import EverestReferee

        return EverestReferee

    def screen(self, match: "AnyMatch") -> "Screen[Any]":
        from cardforge.games.everest.screen.terminal import EverestScreen

        return EverestScreen(match)

    def kit(self, plan: "KitPlan") -> "Contents":
        from cardforge.games.everest.kit.contents import contents

        return contents(plan)

    def simulate(self, ws: "Workspace", request: "Request") -> "Output":
        from cardforge.games.everest.tuning.simulate import simulate

        return simulate(ws, request)

    def balance(self, ws: "Workspace", deck: "Deck", request: "BalanceRequest") -> "Output | None":
        from cardforge.games.everest.tuning.balance import balance

        return balance(ws, deck, request)

    def report(self, ws: "Workspace", report: "Report", run: "Run") -> "GameReport | None":
        from cardforge.games.everest.tuning.report import game_report

        return game_report(ws, report, run)

    def lints(self) -> "Sequence[Lint]":
        from cardforge.games.everest import checks

        return [checks.find]


PLUGIN = Everest()
