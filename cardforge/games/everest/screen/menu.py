"""The choices on Everest's screen, each with its key and with what it would bring."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardforge.games.everest.referee import phases, rules
from cardforge.games.everest.referee import setup as spaces
from cardforge.games.everest.referee.narration import Narrator
from cardforge.games.everest.referee.state import STUCK, EverestState
from cardforge.play.referee import Action

_KEYS = {"pass": "p", "draw": "d", "decline": "n", "turn": "t"}


class MenuItem(NamedTuple):
    key: str
    text: str
    action: Action


class Menu:
    """It names no card but those of `open_seats`, and those that lie on the board."""

    def __init__(self, narrator: Narrator, state: EverestState, open_seats: Sequence[int]) -> None:
        self._narrator, self._setup, self._say = narrator, narrator.setup, narrator.say
        self._state, self._open_seats = state, open_seats
        self._seen = Counter(card for seat in open_seats for card in state.equipment[seat])

    def items(self) -> list[MenuItem]:
        """Giving up has a key apart. Payments that look alike from here are one, the cheapest."""
        actions = rules.legal_actions(self._setup, self._state)
        offers: dict[str, Action] = {}
        for action in [each for each in actions if each != STUCK] or actions:
            if action.verb != "drop":
                offers.setdefault(self._offer(action), action)
        if self._state.phase in (phases.BACKPACK, phases.DROP):
            offers.update(self._drops())
        has_dearer = sum(action.verb == "pay" for action in offers.values()) > 1
        numbers = iter("123456789")
        return [
            MenuItem(
                _own_key(action) or next(numbers, ""),
                self._say("offer.cheapest", offer=text) if has_dearer and not index else text,
                action,
            )
            for index, (text, action) in enumerate(offers.items())
        ]

    def _drops(self) -> Iterator[tuple[str, Action]]:
        """The heaviest first. Nobody wants to drop what weighs nothing."""
        kilos = [design.weight for design in self._setup.equipment]
        for card in sorted(self._seen, key=lambda card: (-kilos[card], card)):
            if kilos[card]:
                text = self._say("offer.drop", cards=self._setup.texts([card]), kilos=kilos[card])
                yield text, Action("drop", (card,))
        for seat, hand in enumerate(self._state.equipment):
            if seat not in self._open_seats and self._setup.weight(hand):
                text = self._say("offer.drop_unseen", name=self._narrator.players[seat])
                yield text, Action("drop", (max(hand, key=kilos.__getitem__),))

    def _offer(self, action: Action) -> str:
        setup, state, say, (verb, values) = self._setup, self._state, self._say, action
        if verb == "move":
            return say("offer.move", steps=values[0], prospect=self._prospect(values[0]))
        if verb == "draw":
            cards = min(len(state.equipment_pile), rules.SUPPLY_CARDS)
            return say("offer.draw" if cards else "offer.draw_none", number=cards)
        if verb == "pickup":
            stack = setup.texts(state.stacks[values[0]])
            return say("offer.pickup", cards=stack, star=setup.board[values[0]].star)
        if verb == "pay":
            seen = Counter(values) & self._seen
            names = self._narrator.names(seen.elements())
            if unseen := len(values) - seen.total():
                names.append(say("offer.unseen", number=unseen))
            return say("offer.pay", cards=say.listed(names))
        if verb == "backpack":
            on = bool(values[0])
            terms = {"kilos": rules.WEIGHT_LIMIT[on], "movers": rules.MOVERS_A_DEAL[on]}
            return say("offer.with" if on else "offer.without", **terms)
        if state.phase == phases.PAY:
            target = rules.retreat_target(setup, state)
            return say("offer.keep", to=self._narrator.place("to", target))
        return say(f"offer.{verb}")

    def _prospect(self, steps: int) -> str:
        setup, state, say = self._setup, self._state, self._say
        to = rules.landing(setup, state, steps)
        if to is None:
            return say("prospect.past_base" if state.descending else "prospect.past_summit")
        if state.target is not None:
            return say(
                "prospect.back_to_supply" if to == state.target else "prospect.back", space=to
            )
        kind, star, _, needs = setup.board[to]
        where = {"space": to, "star": star}
        if kind != spaces.TROUBLE:
            end = rules.slide_end(setup, to, state.descending)
            return say(f"prospect.{kind}", **where, end=end)
        if state.stacks[to] or not needs:
            return say("prospect.paid", **where)
        if self._narrator.hidden:
            return say("prospect.needs", **where, needs=say.items(needs))
        if ways := setup.payments.ways(to, state.held):
            return say("prospect.costs", **where, cards=setup.texts(ways[0]))
        return say(
            "prospect.retreat", **where, lack=setup.payments.lack(to, rules.held_cards(state))
        )


def _own_key(action: Action) -> str | None:
    if action.verb == "backpack":
        return "y" if action.values[0] else "n"
    return str(action.values[0]) if action.verb == "move" else _KEYS.get(action.verb)
