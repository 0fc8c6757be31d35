"""Finds the existing terms that are nearest to a term, in a deck and its family."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cardforge.actions.checking.thesauri import thesaurus_for
from cardforge.checks.findings import place_of
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, listed
from cardforge.model.fields import Row, Value
from cardforge.model.terms import spelled
from cardforge.words.duplicates.finder import find_duplicates
from cardforge.words.duplicates.similar import Similar, SimilarTerms
from cardforge.words.languages import language_of
from cardforge.words.suggestions.traits import traits_of
from cardforge.workspace import Workspace

_MOST_NAMED, _MOST_NEW_TERMS = 40, 500


class Neighbour(NamedTuple):
    term: str
    deck: str
    id: str
    place: str
    """`card 17`, `pool`, `held` or `rejected`."""
    why: str


class Neighbours:
    def __init__(
        self, workspace: Workspace, decks: Sequence[Deck], thesaurus: Path | None = None
    ) -> None:
        """Indexes a deck, which comes first, and its family."""
        self._deck = deck = decks[0]
        if not deck.kind.role("term"):
            raise CardforgeError(f"{deck.name} has no terms to compare")
        self._rows = [(each, row) for each in decks for row in each.rows]
        self._indexes = {deck.id_of(row): index for index, row in enumerate(deck.rows)}
        self._by_mode: dict[Value, set[int]] = defaultdict(set)
        for index, (_, row) in enumerate(self._rows):
            self._by_mode[self._mode_of(row)].add(index)
        file = thesaurus_for(workspace, deck, thesaurus)
        splits = [each.split_of(row) for each, row in self._rows]
        self._similar = SimilarTerms(splits, deck.spec.language, file)

    def of_row(self, row: Row, count: int) -> list[Neighbour]:
        """Lists the terms nearest to one of the deck's. Of its relatives, its own mode's lead."""
        id = self._deck.id_of(row)
        own = [self._indexes[id]] if id in self._indexes else []
        return self._nearest(self._deck.split_of(row), count, own, self._mode_of(row))

    def of_term(self, split: str, count: int) -> tuple[Neighbour | None, list[Neighbour]]:
        """Gives the term itself, if the family has it, and the nearest others."""
        language = language_of(self._deck.spec.language)
        compared = str if language.capitalises_nouns else language.lower
        terms = [compared(deck.label_of(row)) for deck, row in self._rows]
        if (term := compared(spelled(split))) in terms:
            deck, row = self._rows[own := terms.index(term)]
            others = self._nearest(deck.split_of(row), count, [own], self._mode_of(row))
            return self._neighbour(Similar(own, "")), others
        return None, self._nearest(split, count, [], traits_of(split, language.code).best_mode)

    def notes_on(self, new_rows: Sequence[Row]) -> Iterator[str]:
        """Names the terms that new ones hold, derive from or mean, first those of their mode."""
        pairs: dict[str, list[str]] = {"in the same mode": [], "in another mode": []}
        for row in new_rows:
            term, in_its_mode = self._deck.label_of(row), self._by_mode[self._mode_of(row)]
            for each in self._similar.relatives(self._deck.split_of(row)):
                other = self._neighbour(each)
                is_repeat = find_duplicates([term, other.term], self._deck.spec.language)
                if not is_repeat and other.place != "rejected":
                    where = "in the same mode" if each.index in in_its_mode else "in another mode"
                    pairs[where].append(f"{term} / {other.term}")
        for where, found in pairs.items():
            if named := list(dict.fromkeys(found)):
                yield f"new terms are close to others {where}: {listed(named, '', _MOST_NAMED)}"

    def _nearest(self, split: str, count: int, skip: list[int], mode: Value) -> list[Neighbour]:
        found = self._similar.nearest(split, count, skip, prefer=self._by_mode[mode])
        return list(map(self._neighbour, found))

    def _neighbour(self, found: Similar) -> Neighbour:
        deck, row = self._rows[found.index]
        place = place_of(deck, row)
        return Neighbour(deck.label_of(row), deck.name, deck.id_of(row), place, found.why)

    def _mode_of(self, row: Row) -> Value:
        balance = self._deck.kind.balance
        return row.get(balance.mode) if balance else None


def notes_on_new_terms(
    workspace: Workspace, decks: Sequence[Deck], new: Sequence[Row]
) -> list[str]:
    """Says what `Neighbours.notes_on` does of an import, unless it is a whole deck."""
    if not (decks[0].kind.role("term") and 0 < len(new) <= _MOST_NEW_TERMS):
        return []
    try:
        return list(Neighbours(workspace, decks).notes_on(new))
    except CardforgeError as error:
        return [f"the new terms could not be compared: {error}"]
