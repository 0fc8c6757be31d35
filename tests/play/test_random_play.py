"""Seeded random play over both games and every mix of variants, holding the invariants."""

import json
from collections import Counter
from itertools import chain, combinations
from random import Random

import pytest

from cardforge.games.everest.referee import rules as everest
from cardforge.games.everest.referee.state import MOVE, STUCK
from cardforge.play.config import GameConfig
from cardforge.play.match import Match, as_stored
from cardforge.play.referee import Action
from cardforge.plugins import plugin_of, referee_of, refereed_games
from cardforge.terminal.lines import width_of
from cardforge.workspace import Workspace


def activity_moves(state):
    """Lists the moves of play, with one guesser at a time."""
    terms = enumerate(state.turn.attempts, 1)
    actions = [Action("perform", (number,)) for number, attempt in terms if attempt.is_open]
    if state.turn.current:
        guessers = (seat for seat in state.seated if seat != state.performer)
        actions += [*(Action("guessed", (seat,)) for seat in guessers), Action("violation")]
    return [*actions, Action("end")]


class ActivityPlay:
    @staticmethod
    def actions(referee, state):
        late = [Action("flag-last", (1, "odd"))] if state.past else []
        return [*activity_moves(state), Action("wait", (7.5,)), Action("flag", (1, "odd")), *late]

    @staticmethod
    def check(referee, state):
        # The deck has three cards, and none comes again before the others have had their turn.
        drawn = [turn.card.number for turn in state.turns]
        for start in range(0, len(drawn), 3):
            assert len(set(drawn[start : start + 3])) == len(drawn[start : start + 3])
        earned = Counter()
        for turn in state.turns:
            assert (
                sum(each.seconds for each in turn.attempts) <= turn.elapsed <= referee.setup.limit
            )
            for attempt in (each for each in turn.attempts if each.guessers):
                earned.update(
                    dict.fromkeys((turn.performer, *attempt.guessers), attempt.term.points)
                )
        assert earned == Counter(dict(enumerate(state.scores)))
        assert not state.over or len(state.past) % len(state.scores) == 0


class EverestPlay:
    @staticmethod
    def actions(referee, state):
        legal = everest.legal_actions(referee.setup, state)
        others = [action for action in legal if action != STUCK]
        assert others
        return legal if state.moves > 80 else others

    @staticmethod
    def check(referee, state):
        setup = referee.setup
        movers = chain(*state.movers, state.mover_pile, state.spent)
        assert sorted(movers) == sorted(setup.movers)
        cards = chain(*state.equipment, *state.stacks, state.equipment_pile, state.dropped)
        assert sorted(cards) == sorted(setup.starters + setup.others)
        assert state.held == setup.payments.tally(chain(*state.equipment))
        assert 0 <= state.position <= setup.summit
        assert state.phase != MOVE or not everest.overweight(setup, state)


PLAYS = {"activity": ActivityPlay, "everest": EverestPlay}
TABLES = [
    (game, mix)
    for game in refereed_games()
    for size in range(len(referee_of(game).variants) + 1)
    for mix in combinations(referee_of(game).variants, size)
]


@pytest.mark.parametrize(
    ("game", "variants"), TABLES, ids=lambda v: "+".join(v) if v != str(v) else v
)
def test_random_play_holds_the_invariants(forge, game, variants):
    kind, play = referee_of(game), PLAYS[game]
    catalogs = [Workspace(forge.root).declared()]
    if game == "everest":
        # Random play seldom sees the descent of the whole mountain, so some games get a hill.
        catalogs[0].deck("everest-board")
        board = forge.file("board", "everest")
        foothills = board.read_text("utf-8").splitlines()[:18]
        board.write_text("\n".join([*foothills, "17,summit,,,"]), "utf-8")
        catalogs.append(Workspace(forge.root).declared())
    for seats in (kind.seats[0], kind.seats[1], kind.seats[-1]):
        random, catalog = Random(f"{variants} {seats}"), catalogs[seats % len(catalogs)]
        players = tuple(f"{seat} Maximiliane-Theres 山田" for seat in range(seats))
        config = GameConfig(game, players, variants=variants, seed=seats)
        referee = kind(kind.configure(config, catalog))
        referee.prepare(catalog, ())
        match = Match(referee)
        match.settle()
        screen = plugin_of(game).screen(match)
        while not match.is_over:
            before, action = match.state, random.choice(play.actions(referee, match.state))
            shown = repr(before) if random.random() < 0.05 else None
            match.do(action)
            if shown:
                after = match.state
                match.undo()
                assert repr(match.state) == shown
                match.do(action)
                assert match.state == after
                body = screen.body(21)
                assert len(body) == 21
                assert max(map(width_of, body)) <= 78
            play.check(referee, match.state)

        stored = [
            config.game,
            referee.config.to_json(),
            [as_stored(s.action) for s in match.steps],
        ]
        name, setup, actions = json.loads(json.dumps(stored))
        replay = Match(kind(GameConfig.from_json(name, setup)))
        replay.restore(actions)
        assert replay.state == match.state
        assert all(replay.story())
