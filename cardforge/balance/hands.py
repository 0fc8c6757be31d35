"""Hands from a shuffled deck, and the odds of what they hold."""

import re
from math import comb

from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError
from cardforge.model.query import select

_WORD = re.compile(r'(?:"[^"]*"|\S)+')


def chances(cards: int, matching: int, hand: int) -> list[float]:
    """Gives the chance of holding exactly 0, 1, 2… of the matching cards, up to the whole hand."""
    hands = comb(cards, hand)
    return [comb(matching, n) * comb(cards - matching, hand - n) / hands for n in range(hand + 1)]


def matching_cards(deck: Deck, query: str) -> int:
    """Counts the cards with a row that matches. `name:Rope Yard` is one word if it finds any."""
    try:
        rows = select(deck, [query]) if query.count(":") == 1 else []
    except CardforgeError:
        rows = []
    rows = rows or select(deck, [word.replace('"', "") for word in _WORD.findall(query)])
    ids = set(map(deck.id_of, rows))
    return sum(not ids.isdisjoint(map(deck.id_of, card.rows)) for card in deck.cards)
