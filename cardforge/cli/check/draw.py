"""`draw`."""

import random
from collections.abc import Iterator, Sequence
from typing import TypedDict

import click

from cardforge.balance.hands import chances, matching_cards
from cardforge.cli.common import command, current_workspace, deck_argument
from cardforge.model.deck import Card, Deck
from cardforge.model.errors import CardforgeError, counted
from cardforge.model.fields import as_text
from cardforge.printing.templates.faces import noun_of
from cardforge.terminal.columns import emphasised, table
from cardforge.terminal.output import Output
from cardforge.terminal.safe import one_line

_HANDS = 3
_USUAL_HAND = 5
_LARGEST_HAND = 1000


class _Odds(TypedDict):
    query: str
    cards: int
    chances: list[float]


@command("draw", example='everest-movers --hand 5 --odds "steps:3..4"')
@deck_argument
@click.option(
    "--hand", type=click.IntRange(1, _LARGEST_HAND), metavar="N", help="Cards a hand. [default: 5]"
)
@click.option("--odds", metavar="QUERY", multiple=True, help="Of holding such cards. Repeatable.")
@click.option("--seed", type=int, help="The same seed gives the same hands.")
def draw(deck_name: str, hand: int | None, odds: tuple[str, ...], seed: int | None) -> Output:
    """Deal sample hands, each from the whole deck, and give exact odds."""
    workspace = current_workspace()
    deck = workspace.read().deck(deck_name)
    noun = noun_of(deck, workspace.templates_dir)
    if not (size := 0 if deck.spec.is_table else len(deck.cards)):
        raise CardforgeError(f"{deck_name} has no cards to draw")
    if (hand := hand or min(_USUAL_HAND, size)) > size:
        raise CardforgeError(f"--hand is {hand}, but {deck_name} has {counted(size, noun)}")
    counts = [(query, matching_cards(deck, query)) for query in odds]
    found = [_Odds(query=query, cards=n, chances=chances(size, n, hand)) for query, n in counts]
    shuffler = random.Random(seed)
    hands = [shuffler.sample(deck.cards, hand) for _ in range(_HANDS)]
    rows = [[row for card in cards for row in card.rows] for cards in hands]
    result = {"deck": deck.name, "cards": size, "hand": hand, "hands": rows, "odds": found}
    return Output(result, _lines(deck, noun, hands, found))


def _lines(
    deck: Deck, noun: str, hands: Sequence[Sequence[Card]], odds: Sequence[_Odds]
) -> Iterator[str]:
    for number, cards in enumerate(hands, 1):
        names = (_named(deck, card) for card in sorted(cards, key=lambda card: card.number))
        yield f"{emphasised(f'Hand {number}')}  {one_line(', '.join(names))}"
    for each in odds:
        size = f"{each['cards']:,} of {counted(len(deck.cards), noun)}"
        rows = [
            [held, _percent(chance), _percent(sum(each["chances"][held:])) if held else None]
            for held, chance in enumerate(each["chances"])
            if chance
        ]
        yield f"\n{emphasised(one_line(each['query']))}: {size}"
        yield table(["held", "exactly", "at least"], rows)


def _named(deck: Deck, card: Card) -> str:
    name, pricing = " / ".join(map(deck.label_of, card.rows)), deck.kind.pricing
    cost = as_text(card.rows[0][pricing.cost]) if pricing else ""
    return f"{name} ({cost})" if cost else name


def _percent(chance: float) -> str:
    """Rounds, but never to a certainty that there is not."""
    if chance < 0.0005:
        return "  <0.1%"
    return " >99.9%" if 0.9995 <= chance < 1 - 1e-12 else f"{chance:7.1%}"
