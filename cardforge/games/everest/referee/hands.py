"""How cards come into the hands and leave them (E5). These change the state that they are given."""

from cardforge.games.everest.phrases import Refusal
from cardforge.games.everest.referee.payments import Cards
from cardforge.games.everest.referee.setup import Setup
from cardforge.games.everest.referee.state import EverestState


def deal_movers(state: EverestState, total: int, first: int) -> bool:
    """Deals singly from seat `first` until `total` are held. False if the pile runs dry.

    A deal that ran dry goes on where it stopped, when this is called again.
    """
    hands = [*state.movers]
    dealt = sum(map(len, hands))
    due = total - dealt
    cards, state.mover_pile = state.mover_pile[:due], state.mover_pile[due:]
    for seat, steps in enumerate(cards, first + dealt):
        hands[seat % len(hands)] += (steps,)
    state.movers = tuple(hands)
    return len(cards) == due


def spend_mover(state: EverestState, steps: int) -> None:
    hands = [*state.movers]
    hand = hands[state.seat]
    if steps not in hand:
        raise Refusal("E7", "other_movers" if hand else "no_mover", steps=steps, held=[*hand])
    hands[state.seat] = _without(hand, steps)
    state.movers = tuple(hands)
    state.spent += (steps,)


def deal_equipment(setup: Setup, state: EverestState, cards: Cards) -> None:
    """Each card to the seat holding fewest; of several, the first from the acting seat."""
    hands = [*state.equipment]
    clockwise = setup.clockwise[state.seat]
    sizes = [len(hands[seat]) for seat in clockwise]
    for card in cards:
        fewest = sizes.index(min(sizes))
        sizes[fewest] += 1
        hands[clockwise[fewest]] += (card,)
    state.equipment = tuple(hands)
    state.held += setup.payments.tally(cards)


def give_up(setup: Setup, state: EverestState, cards: Cards, rule: str) -> None:
    """Takes each card from its first holder, clockwise from the acting seat."""
    hands = [*state.equipment]
    for card in cards:
        for seat in setup.clockwise[state.seat]:
            if card in hands[seat]:
                hands[seat] = _without(hands[seat], card)
                break
        else:
            raise Refusal(rule, "not_held", card=setup.texts([card]))
        state.held -= setup.payments.unit[card]
    state.equipment = tuple(hands)


def _without(cards: Cards, card: int) -> Cards:
    rest = [*cards]
    rest.remove(card)
    return tuple(rest)
