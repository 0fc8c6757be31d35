"""Everything that the page shows."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import NamedTuple

from cardforge.checks.balance_summary import BalanceSummary
from cardforge.checks.findings import Code, Finding
from cardforge.kit.artwork import Artwork
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck
from cardforge.play.config import are_numbered
from cardforge.play.playtest import AnyPlaytest
from cardforge.play.sheets import group_key
from cardforge.report.gallery import Gallery
from cardforge.report.markup import Content


@dataclass(frozen=True)
class Report:
    made: date
    catalog: Catalog
    art: Mapping[str, Artwork]
    """By game."""
    nouns: Mapping[str, str]
    """By deck: `card` or `token`."""
    findings: Sequence[Finding]
    codes: Mapping[str, Code]
    games: Sequence[AnyPlaytest]
    """The latest first."""
    balances: Mapping[str, BalanceSummary]
    """By deck, as `balance` reports them."""
    shows_names: bool = False
    board: str | None = None
    """The only one to show, of a game that has several."""

    @cached_property
    def decks(self) -> list[Deck]:
        return [self.catalog.deck(name) for name in self.catalog.deck_names]

    @cached_property
    def _groups(self) -> dict[frozenset[str], int]:
        tables = (game.config.players for game in reversed(self.games))
        keys = dict.fromkeys(group_key(players) for players in tables if not are_numbered(players))
        return {key: number for number, key in enumerate(keys, 1)}

    def group_of(self, game: AnyPlaytest) -> str:
        """Numbers those who played, in the order in which the groups first did."""
        return f"group {self._groups[group_key(game.config.players)]}"

    def discreet(self, game: AnyPlaytest, text: str) -> str:
        """Puts numbers for the players' names in a result or a note, unless names are shown."""
        names = game.match.referee.names(game.match.state)
        if self.shows_names or are_numbered(names):
            return text
        numbers = {name: f"seat\xa0{seat}" for seat, name in enumerate(names, 1)}
        if len(names) == 1:
            numbers = {names[0]: self.group_of(game)}
        else:  # Ann Lee is also Ann, and Lee.
            parts = {part: numbers[name] for name in names for part in name.split()}
            numbers = {part: parts[part] for part in filter(str.istitle, parts)} | numbers
        for name in sorted(numbers, key=len, reverse=True):
            # In small letters, a name such as A or An is another word. German writes Anns.
            word = f"(?i:{re.escape(name)}s?)" if len(name) > 2 else re.escape(name)
            if not name.isdecimal():
                text = re.sub(rf"(?<!\w){word}(?!\w)", numbers[name], text)
        return text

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
