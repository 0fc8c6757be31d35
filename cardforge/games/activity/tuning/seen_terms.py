"""Who has seen which terms. Guessing one of them again is remembering, and says nothing."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from cardforge.games.activity.referee.cards import Term
from cardforge.games.activity.referee.state import ActivityState, Attempt
from cardforge.model.terms import spelled
from cardforge.play.config import are_numbered
from cardforge.play.playtest import AnyPlaytest
from cardforge.play.referee import PastGame
from cardforge.play.sheets import group_key, name_key

PeoplesGame = PastGame[ActivityState]
Person = tuple[int, str]
"""A name and, if it is only P1 or the like, the number of the evening's first game."""

_AN_EVENING = timedelta(hours=6)


class Showing(NamedTuple):
    """One term on one table."""

    game: PeoplesGame
    group: Hashable
    attempt: Attempt
    is_fresh: bool


class SeenTerms:
    def __init__(self, games: Iterable[PeoplesGame]) -> None:
        self._seen_by: defaultdict[str, set[Person]] = defaultdict(set)
        self._unnamed: list[tuple[PeoplesGame, int]] = []
        """The games of numbered players, each with its evening."""
        ordered = sorted(games, key=lambda game: (game.started, game.number))
        self.showings = [showing for game in ordered for showing in self._showings(game)]

    @classmethod
    def of(cls, playtests: Iterable[AnyPlaytest]) -> "SeenTerms":
        """Takes what people played of Activity, since scripts and bots never count."""
        games = (each.peoples_part() for each in playtests if each.config.game == "activity")
        return cls(filter(None, games))

    def shares_seen(self, players: Sequence[str], now: datetime) -> dict[str, float]:
        """Gives, by word, the share of a new table that has seen it."""
        evenings = {0}
        if are_numbered(players):
            evenings = {n for game, n in self._unnamed if now - game.started < _AN_EVENING}
        names = group_key(players)
        return {
            word: len({name for evening, name in people if evening in evenings} & names)
            / len(names)
            for word, people in self._seen_by.items()
        }

    def _showings(self, game: PeoplesGame) -> Iterator[Showing]:
        evening = self._evening(game)
        people = [(evening, name_key(name)) for name in game.config.players + game.state.joined]
        group = evening or frozenset(people[: len(game.config.players)])
        for turn in game.state.turns:
            table = {people[seat] for seat in turn.seated}
            # A card ends face up, so its untried terms are seen too.
            is_shown = turn is not game.state.turn or turn.has_begun
            for attempt in (*turn.set_aside, *turn.attempts) if is_shown else turn.noteworthy:
                knowing = self._seen_by[word_of(attempt.term)]
                recalled = any(people[seat] in knowing for seat in attempt.guessers)
                is_fresh = 2 * len(table & knowing) < len(table) and not recalled
                yield Showing(game, group, attempt, is_fresh)
                knowing |= table

    def _evening(self, game: PeoplesGame) -> int:
        """Numbers the evening; 0 for named players. Games that overlap were at two tables."""
        if game.config.paper or not are_numbered(game.config.players):
            return 0
        evening = game.number
        if self._unnamed:
            last, its_evening = self._unnamed[-1]
            sand = timedelta(seconds=sum(turn.elapsed for turn in last.state.turns))
            if sand < game.started - last.started < _AN_EVENING:
                evening = its_evening
        self._unnamed.append((game, evening))
        return evening


def word_of(term: Term) -> str:
    return spelled(term.split).casefold()
