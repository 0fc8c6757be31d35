"""Activity's screen and phone page without a terminal or a server."""

from cardforge.games.activity.referee.referee import ActivityReferee
from cardforge.games.activity.screen.phone import ActivityPage
from cardforge.games.activity.screen.terminal import ActivityScreen
from cardforge.play.config import GameConfig
from cardforge.play.match import Match
from cardforge.play.phone import Tap
from cardforge.workspace import Workspace


class Sitting:
    """A game on a clock that the test moves."""

    def __init__(self, root, players, language="en"):
        config = GameConfig("activity", tuple(players.split(",")), decks=("small",), in_order=True)
        referee = ActivityReferee(config)
        referee.prepare(Workspace(root).declared(), ())
        referee.speak(language, None)
        self.match, self.now = Match(referee), 0.0
        self.match.settle()
        self.screen = ActivityScreen(self.match)
        self.table = self.screen.table
        self.table.now = lambda: self.now
        self.page = ActivityPage(self.table, self.screen.attempt)

    def __call__(self, *steps):
        """Keys, and seconds to let pass. Gives what the screen then shows."""
        for step in steps:
            if step == "undo":
                self.screen.undo()
            elif isinstance(step, str):
                self.screen.press(step)
            else:
                self.now += step
                self.screen.tick(step)
        return "\n".join("".join(text for _, text in line) for line in self.screen.body(22))

    def tap(self, verb, number=0, device="first", **more):
        """Gives the refusal, if any."""
        tap = Tap(**{"revision": self.table.revision, "verb": verb, "number": number, **more})
        return "late" if self.page.is_late(tap) else self.page.tap(tap, device)

    @property
    def scores(self):
        return list(self.match.state.scores)

    def times(self, turn=0):
        """Each term's seconds, or None where they are no evidence."""
        attempts = self.match.state.turns[turn].attempts
        return [None if each.is_spoilt else round(each.seconds, 1) for each in attempts]
