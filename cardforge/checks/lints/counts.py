"""How many rows a card has, and how many cards a deck has."""

from collections import Counter
from collections.abc import Iterator
from operator import itemgetter

from cardforge.checks.findings import Code, Finding
from cardforge.checks.scope import Scope, lint
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, counted, listed
from cardforge.model.query import select, stored_query

CARD_SIZE = Code(
    "card-size",
    "error",
    "A card has too few or too many terms.",
    "`balance DECK --apply` evens the cards out; without targets, `deal DECK` fills holes",
)
DECK_SIZE = Code(
    "deck-size", "warning", "A deck of dealt terms has more or fewer `cards` than declared."
)
COMPONENT_COUNT = Code(
    "component-count",
    "error",
    "Any other deck has more or fewer `cards` than declared, or a deck misses one of its `counts`.",
)
SHARED_NUMBER = Code(
    "shared-number",
    "warning",
    "An expansion has a card number of its base or of another expansion.",
    "raise `first_card` in game.toml; `deal DECK --all` then deals the terms anew from there",
)


@lint(CARD_SIZE, DECK_SIZE, COMPONENT_COUNT, SHARED_NUMBER)
def find(scope: Scope) -> Iterator[Finding]:
    if scope.deck.kind.role("card"):
        yield from _card_sizes(scope)
    if scope.is_whole:
        yield from declared(scope.deck)
        yield from _shared_numbers(scope)


def _card_sizes(scope: Scope) -> Iterator[Finding]:
    deck, size = scope.deck, scope.deck.kind.rows_per_card
    noun = "term" if deck.kind.role("term") else "row"
    sizes = Counter(map(itemgetter(str(deck.kind.role("card"))), deck.rows))
    if {count for number, count in sizes.items() if number is not None} <= {size}:
        return  # Putting each card's rows in order would slow every print.
    for card in scope.cards:
        if (count := len(card.rows)) != size:
            message = f"card {card.number} has {counted(count, noun)}, not {size}"
            yield CARD_SIZE.finding(deck, card.rows, message)


def _shared_numbers(scope: Scope) -> Iterator[Finding]:
    deck = scope.deck
    for other in scope.catalog.family(deck.name) if deck.spec.extends else ():
        if shared := {card.number for card in deck.cards} & {card.number for card in other.cards}:
            message = f"{other.name} has cards numbered {listed(sorted(shared))} too"
            yield SHARED_NUMBER.finding(deck, [], message, subject=other.name)


def declared(deck: Deck) -> Iterator[Finding]:
    spec, game_file = deck.spec, f"content/{deck.spec.game}/game.toml"
    if spec.cards is not None and (count := deck.card_count) != spec.cards:
        code = DECK_SIZE if deck.kind.role("card") else COMPONENT_COUNT
        message = f"{counted(count, 'card')}, but {game_file} says cards = {spec.cards}"
        yield code.finding(deck, [], message, subject=counted(count, "card"))
    for query, wanted in spec.counts.items():
        try:
            count = deck.with_rows(select(deck, stored_query(query.split()))).card_count
        except CardforgeError as cause:
            raise CardforgeError(f"{game_file}: counts of {deck.name}: {cause}") from None
        if count != wanted:
            found = f"{counted(count, 'card')} with {query}"
            message = f"{found}, but {game_file} counts {wanted}"
            yield COMPONENT_COUNT.finding(deck, [], message, subject=found)
