"""Activity, the party game of drawing, explaining and pantomime."""

from typing import TYPE_CHECKING, Any

from cardforge.plugins import GamePlugin

if TYPE_CHECKING:
    from cardforge.kit.plan import Contents, KitPlan
    from cardforge.model.deck import Deck
    from cardforge.play.match import AnyMatch
    from cardforge.play.referee import Referee
    from cardforge.play.screen import Screen
    from cardforge.play.sheets import ScoreSheets
    from cardforge.play.simulation import Request, Run
    from cardforge.report.contents import GameReport, Report
    from cardforge.terminal.output import Output
    from cardforge.workspace import Workspace


class Activity(GamePlugin):
    def referee(self) -> "type[Referee[Any]]":
        from cardforge.games.activity.referee.referee import ActivityReferee

        return ActivityReferee

    def screen(self, match: "AnyMatch") -> "Screen[Any]":
        from cardforge.games.activity.screen.terminal import ActivityScreen

        return ActivityScreen(match)

    def score_sheets(self, ws: "Workspace", deck: "Deck") -> "ScoreSheets | None":
        from cardforge.games.activity.sheets.sheets import ActivitySheets
        from cardforge.games.activity.tuning.evidence import has_timed_terms

        return ActivitySheets(ws, deck) if has_timed_terms(deck) else None

    def sheet_referee(self) -> "type[Referee[Any]]":
        from cardforge.games.activity.sheets.referee import SheetReferee

        return SheetReferee

    def kit(self, plan: "KitPlan") -> "Contents":
        from cardforge.games.activity.kit.contents import contents

        return contents(plan)

    def simulate(self, ws: "Workspace", request: "Request") -> "Output":
        from cardforge.games.activity.tuning.simulate import simulate

        return simulate(ws, request)

    def report(self, ws: "Workspace", report: "Report", run: "Run") -> "GameReport | None":
        from cardforge.games.activity.tuning.report import game_report

        return game_report(ws, report)

    def calibrate(
        self, ws: "Workspace", deck: "Deck", *, apply: bool, all_times: bool, cards: str
    ) -> "Output | None":
        from cardforge.games.activity.tuning.calibrate import calibrated

        return calibrated(ws, deck, apply, all_times, cards)


PLUGIN = Activity()
