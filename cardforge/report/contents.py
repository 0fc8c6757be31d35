"""Everything that the page shows, gathered before any of it is drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

from cardforge.checks.balance_summary import BalanceSummary, summarise
from cardforge.checks.findings import Code, Finding
from cardforge.games.activity.calibration import Calibration
from cardforge.games.activity.cards import Term
from cardforge.games.everest.setup import Setup
from cardforge.games.everest.simulation import Summary
from cardforge.games.match import Match
from cardforge.games.sitting import PEOPLE, Sitting
from cardforge.kit.artwork import Artwork
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck


class StoredGame(NamedTuple):
    number: int
    started: str
    match: Match[Any]

    @property
    def sitting(self) -> Sitting:
        return self.match.referee.sitting

    @property
    def by_people(self) -> bool:
        return self.sitting.source == PEOPLE


class Flag(NamedTuple):
    game: StoredGame
    term: Term
    """As it was played; the deck may have changed since."""
    note: str


@dataclass(frozen=True)
class Report:
    made: date
    catalog: Catalog
    art: Mapping[str, Artwork]
    """By game."""
    findings: Sequence[Finding]
    codes: Mapping[str, Code]
    games: Sequence[StoredGame]
    """The latest first."""
    calibrations: Sequence[Calibration]
    """Of the decks that people have played."""
    everest: Setup | None
    climbs: Sequence[Summary]
    """Bot games of Everest, the standard rules first."""

    @cached_property
    def decks(self) -> list[Deck]:
        return [self.catalog.deck(name) for name in self.catalog.deck_names]

    @cached_property
    def balances(self) -> dict[str, BalanceSummary]:
        return {deck.name: summarise(deck) for deck in self.decks if deck.kind.balance}

    @cached_property
    def flags(self) -> list[Flag]:
        """Those of scripted games too: a note is worth reading, though a time does not count."""
        return [
            Flag(game, attempt.term, note)
            for game in self.games
            if game.sitting.game == "activity"
            for turn in game.match.state.turns
            for attempt in turn.noteworthy
            for note in attempt.flags
        ]

    def played(self, game: str) -> list[StoredGame]:
        """By people."""
        return [each for each in self.games if each.sitting.game == game and each.by_people]
