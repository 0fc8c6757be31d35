"""What dealing or mending did to a deck, and what it could not do."""

from dataclasses import dataclass

from cardforge.checks.hands import FAULT, Dealer
from cardforge.checks.shortages import Shortage, shortages
from cardforge.model.deck import Deck
from cardforge.model.fields import Value


@dataclass(frozen=True)
class Move:
    id: str
    term: str
    source: Value
    """A card's number, or None for the pool."""
    target: Value


@dataclass(frozen=True)
class Outcome:
    deck: Deck
    moves: list[Move]
    new_cards: list[int]
    changed_cards: list[int]
    """Cards that were there before, so that their prints are outdated."""
    incomplete_cards: list[int]
    cards_off_target: list[int]
    shortages: list[Shortage]


def outcome(before: Deck, after: Deck) -> Outcome:
    column, size = str(after.kind.role("card")), after.kind.rows_per_card
    moves = [
        Move(after.id_of(new), after.label_of(new), old[column], new[column])
        for old, new in zip(before.rows, after.rows, strict=True)
        if old[column] != new[column]
    ]
    touched = {int(card) for move in moves for card in (move.source, move.target) if card}
    existing = {row[column] for row in before.rows}
    dealer = Dealer(after, variety=False)
    off_target = [
        card.number
        for card in after.cards
        if dealer.targets
        and len(card.rows) == size
        and dealer.hand(card.number, map(dealer.term, card.rows)).cost >= FAULT
    ]
    return Outcome(
        deck=after,
        moves=moves,
        new_cards=sorted(touched - existing),
        changed_cards=sorted(card for card in touched if card in existing),
        incomplete_cards=[card.number for card in after.cards if len(card.rows) < size],
        cards_off_target=off_target,
        shortages=shortages(after, dealer.targets) if dealer.targets and off_target else [],
    )
