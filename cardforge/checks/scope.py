"""A lint, and what it is asked to look at."""

from collections.abc import Callable, Collection, Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from cardforge.checks.findings import Code, Finding, card_of
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Card, Deck
from cardforge.model.fields import Row
from cardforge.model.progress import Progress, silent


@dataclass(frozen=True)
class Scope:
    catalog: Catalog
    deck: Deck
    templates_dir: Path
    against: Sequence[Deck] = ()
    """Other decks in which to look for duplicates."""
    only: Set[str] | None = None
    """The ids of rows just edited, for a quick look. What concerns none of them is dropped."""
    progress: Progress = silent
    thesaurus: Path | None = None
    """A MyThes file in the deck's language."""
    all_synonyms: bool = False
    """Whether to look for those of settled terms too."""
    only_errors: bool = False
    """Whether a lint may spare itself the search for anything less grave."""

    def __post_init__(self) -> None:
        """Leaves out the rejected rows. The lint that needs them asks the catalog."""
        object.__setattr__(self, "deck", self.deck.unrejected)
        object.__setattr__(self, "against", [other.unrejected for other in self.against])

    @property
    def is_whole(self) -> bool:
        return self.only is None

    @cached_property
    def rows(self) -> Sequence[Row]:
        if self.only is None:
            return self.deck.rows
        return [row for row in self.deck.rows if self.deck.id_of(row) in self.only]

    @cached_property
    def places(self) -> set[int]:
        """Where `rows` stand among the deck's."""
        ids = enumerate(map(self.deck.id_of, self.deck.rows))
        return {place for place, id in ids if self.only is None or id in self.only}

    @cached_property
    def cards(self) -> list[Card]:
        """The cards that hold any of `rows`, in a deck that is dealt."""
        if self.is_whole:
            return self.deck.cards
        numbers = {card_of(self.deck, row) for row in self.rows} - {None}
        column = self.deck.kind.role("card") or ""
        rows = [row for row in self.deck.rows if row[column] in numbers] if numbers else []
        return self.deck.with_rows(rows).cards


Find = Callable[[Scope], Iterable[Finding]]


class Lint(NamedTuple):
    find: Find
    codes: Sequence[Code]
    reads: Collection[str]


def lint(*codes: Code, reads: Collection[str] = ()) -> Callable[[Find], Lint]:
    """Makes a lint of a function that yields findings with these codes.

    A slow one names the types of field that it `reads`, so that an edit of others is spared it.
    """
    return lambda find: Lint(find, codes, reads)
