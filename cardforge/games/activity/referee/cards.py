"""Activity's cards as the referee sees them, and the pile that they come from."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck, how_to_get_cards
from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.fields import Row, as_text
from cardforge.model.query import select
from cardforge.model.ranges import parse_ranges
from cardforge.play.stored import Text, Whole


class Term(NamedTuple):
    id: Text
    split: Text
    mode: Text
    points: Whole


class PlayedCard(NamedTuple):
    number: Whole
    code: Text
    terms: tuple[Term, ...]
    """In printed order."""


def chosen_deck(catalog: Catalog, name: str | None) -> Deck:
    """Finds the deck of that name, or else Activity's first."""
    decks = catalog.game("activity").decks
    if name is None and not decks:
        raise CardforgeError("Activity has no deck; `cardforge import DECK FILE` makes one")
    deck = catalog.deck(name or decks[0].name)
    if not ({"mode", "points"} <= deck.kind.fields.keys() and deck.kind.role("card")):
        raise CardforgeError(f"{deck.name} is not a deck of terms with modes and points")
    if not deck.cards:
        raise CardforgeError(f"{deck.name} has no cards yet; {how_to_get_cards(deck)}")
    return deck


def term_of(deck: Deck, row: Row) -> Term:
    return Term(deck.id_of(row), deck.split_of(row), as_text(row["mode"]), int(row["points"] or 0))


def cards_of(deck: Deck) -> list[PlayedCard]:
    """Lists the deck's cards in the order of their first rows."""
    line = {row_id: index for index, row_id in enumerate(deck.by_id)}
    term = partial(term_of, deck)
    cards = (PlayedCard(card.number, card.code, tuple(map(term, card.rows))) for card in deck.cards)
    return sorted(cards, key=lambda card: min(line[term.id] for term in card.terms))


def among(cards: Sequence[PlayedCard], ranges: str) -> list[PlayedCard]:
    """Picks the cards whose numbers lie in ranges such as `1-54,60`."""
    numbers = parse_ranges(ranges, [card.number for card in cards])
    return [card for card in cards if card.number in numbers]


def cards_in_play(decks: Sequence[Deck], ranges: str, query: Sequence[str]) -> list[PlayedCard]:
    """Lists the decks' cards within `ranges`, each with only the terms that match the query."""
    cards = [card for deck in decks for card in cards_of(deck)]
    cards = among(cards, ranges) if ranges else cards
    if not query:
        return cards
    ids = {deck.id_of(row) for deck in decks for row in select(deck, query)}
    cut = (card._replace(terms=tuple(t for t in card.terms if t.id in ids)) for card in cards)
    if not (cards := [card for card in cut if card.terms]):
        raise CardforgeError(f"no term on these cards matches {quoted(' '.join(query))}")
    return cards


def top_of_pile(
    pile: Sequence[PlayedCard], played: Iterable[PlayedCard], random: Random | None
) -> PlayedCard:
    """Finds the next card once those are played. An empty pile is remade of the discards (A13).

    Working this out afresh for each turn lets a game go on after an undo, a printed card or a
    change to the deck. Without a generator, discards come back in the order played.
    """
    places = defaultdict(list)
    for place, card in enumerate(pile):
        places[card.number].append(place)
    remaining = dict.fromkeys(range(len(pile)))
    discards: list[int] = []
    for card in played:
        # Unrelated decks use the same numbers, and then the terms tell their cards apart.
        ids = {term.id for term in card.terms}
        place = max(
            places[card.number],
            key=lambda at: (
                pile[at] == card,
                sum(term.id in ids for term in pile[at].terms),
                at in remaining,
            ),
            default=-1,
        )
        if place in remaining:
            del remaining[place]
            discards.append(place)
        if not remaining:
            if random:
                random.shuffle(discards)
            remaining, discards = dict.fromkeys(discards), []
    return pile[next(iter(remaining))]
