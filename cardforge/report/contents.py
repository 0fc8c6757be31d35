"""Everything that the page shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import NamedTuple

from cardforge.checks.balance_summary import BalanceSummary, summarise
from cardforge.checks.findings import Code, Finding
from cardforge.kit.artwork import Artwork
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck
from cardforge.play.playtest import AnyPlaytest
from cardforge.report.gallery import Gallery
from cardforge.report.markup import Content


@dataclass(frozen=True)
class Report:
    made: date
    catalog: Catalog
    art: Mapping[str, Artwork]
    """By game."""
    findings: Sequence[Finding]
    codes: Mapping[str, Code]
    games: Sequence[AnyPlaytest]
    """The latest first."""
    board: str | None = None
    """The only one to show, of a game that has several."""

    @cached_property
    def decks(self) -> list[Deck]:
        return [self.catalog.deck(name) for name in self.catalog.deck_names]

    @cached_property
    def balances(self) -> dict[str, BalanceSummary]:
        return {deck.name: summarise(deck) for deck in self.decks if deck.kind.balance}

    @cached_property
    def gallery(self) -> Gallery:
        return Gallery(self.art)


class Tile(NamedTuple):
    """A figure at the top of the page, which links to a section."""

    section: str
    figure: str
    name: str
    detail: str


@dataclass(frozen=True)
class GameReport:
    """What one game adds to the page."""

    sections: Mapping[str, Content] = field(default_factory=dict)
    """By title."""
    tiles: Sequence[Tile] = ()
    playtest_panels: Content = None
    """Stand above the list of stored games."""
    playtest_news: Sequence[str] = ()
    """A few words each, for the tile on playtests."""
    flags: int = 0
    remarks: Mapping[str, Sequence[tuple[str, str]]] = field(default_factory=dict)
    """By deck: rows' ids, each with a badge to show on its card."""
    results: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By deck and id: how a row has fared at the table."""
