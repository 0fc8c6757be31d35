"""The existing terms that are nearest to a term, in a deck and its family."""

from pathlib import Path
from typing import NamedTuple

from cardforge.actions.checking.thesauri import kept_thesaurus
from cardforge.checks.findings import place_of
from cardforge.model.catalog import Catalog
from cardforge.model.errors import CardforgeError
from cardforge.words.duplicates.similar import SimilarTerms
from cardforge.words.duplicates.synonyms import Thesaurus
from cardforge.workspace import Workspace


class Neighbour(NamedTuple):
    term: str
    deck: str
    id: str
    place: str
    """`card 17`, `pool`, `held` or `rejected`."""
    why: str


class Neighbours:
    def __init__(
        self, workspace: Workspace, catalog: Catalog, deck_name: str, thesaurus: Path | None = None
    ) -> None:
        deck = catalog.deck(deck_name)
        if not deck.kind.role("term"):
            raise CardforgeError(f"{deck_name} has no terms to compare")
        self._rows = [
            (each, row) for each in (deck, *catalog.family(deck_name)) for row in each.rows
        ]
        self._indexes = {deck.id_of(row): index for index, row in enumerate(deck.rows)}
        file = thesaurus or kept_thesaurus(workspace, deck)
        splits = [each.split_of(row) for each, row in self._rows]
        self._similar = SimilarTerms(splits, deck.spec.language, Thesaurus(file) if file else None)

    def of(self, split: str, count: int, but: str | None = None) -> list[Neighbour]:
        """Lists the nearest terms first. `but` is the id of the term's own row."""
        own = [self._indexes[but]] if but in self._indexes else []
        found = ((*self._rows[i], why) for i, why in self._similar.nearest(split, count, own))
        return [
            Neighbour(deck.label_of(row), deck.name, deck.id_of(row), place_of(deck, row), why)
            for deck, row, why in found
        ]
