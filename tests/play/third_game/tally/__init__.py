"""A tiny game: players take turns to add 1 or 2, and whoever reaches 10 wins."""

from functools import partial
from random import Random
from typing import ClassVar

from cardforge.actions.playtesting.simulating import run_trials
from cardforge.play.playtest import refereed_by
from cardforge.play.referee import Action, IllegalAction, Referee
from cardforge.play.script import whole_number
from cardforge.plugins import GamePlugin
from cardforge.report.contents import GameReport
from cardforge.terminal.output import Output

GOAL = 10


class TallyReferee(Referee):
    """A state is the numbers added so far."""

    seats = range(2, 5)
    usage: ClassVar = {"add": "N"}
    signatures: ClassVar = {"add": tuple[int]}

    def start(self):
        return ()

    def apply(self, state, action):
        if action.values[0] not in (1, 2):
            raise IllegalAction("T1", "add 1 or 2")
        return state + action.values

    def is_over(self, state):
        return sum(state) >= GOAL

    def parse(self, state, verb, rest):
        return Action(verb, (whole_number(rest, "N"),))

    def summary(self, state):
        return {"total": sum(state)}

    def standing(self, state):
        return f"the tally is {sum(state)}"

    def narrate(self, before, action, after):
        return f"{self.players[len(before) % len(self.players)]} adds {action.values[0]}."


def turns_of_a_bot_game(config, number):
    referee, random, state = TallyReferee(config), Random(number), ()
    while not referee.is_over(state):
        state = referee.apply(state, Action("add", (random.choice((1, 2)),)))
    return len(state)


class Tally(GamePlugin):
    def referee(self):
        return TallyReferee

    def simulate(self, ws, request):
        trials = [partial(turns_of_a_bot_game, each) for each in request.configs(TallyReferee)]
        found = run_trials(ws.read(), lambda _: trials, lambda _, turns: max(turns), request.run)
        return Output({"longest": found.ours}, [f"Longest: {found.ours}"])

    def report(self, ws, report, run):
        totals = [sum(each.match.state) for each in refereed_by(TallyReferee, report.games)]
        return GameReport({"Tallies": f"Reached so far: {totals}"})


PLUGIN = Tally()
