"""A game of Everest in words: what has happened, and how it stands."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

from cardforge.games.everest.phrases import Phrases, english
from cardforge.games.everest.referee import rules
from cardforge.games.everest.referee.setup import Setup
from cardforge.games.everest.referee.state import (
    REMARKS,
    SHUFFLE_EQUIPMENT,
    SHUFFLES,
    WON,
    EverestState,
    Remark,
)
from cardforge.play.referee import Action


class Narrator:
    def __init__(self, setup: Setup, players: Sequence[str], hidden: bool) -> None:
        self.setup = setup
        self.players = players
        self.hidden = hidden
        self.say: Phrases = english()

    def names(self, cards: Iterable[int]) -> list[str]:
        return [self.say.items(self.setup.equipment[card].items) for card in cards]

    def star(self, position: int) -> str:
        _, star, situation, _ = self.setup.board[position]
        key = "star.named" if situation else "star.plain"
        return self.say(key, star=star, situation=self.say.name(situation))

    def place(self, preposition: str, position: int) -> str:
        """Names a place, never by a bare number: 'to star 3 (Loose scree)'."""
        kind, star, _, _ = self.setup.board[position]
        key = f"{preposition}.{'star' if star else kind}"
        return self.say(key, space=position, star=self.star(position))

    def standing(self, state: EverestState) -> str:
        if state.outcome == WON:
            won, flown = (
                self.say("standing.won", number=state.moves),
                rules.has_flight(self.setup, state),
            )
            return self.say("standing.flown", won=won) if flown else won
        key = f"standing.{state.outcome or 'unfinished'}"
        return self.say(key, space=state.position, leg=self._leg(state))

    def describe(self, state: EverestState) -> list[str]:
        if state.outcome == WON:
            won = self.standing(state)
            return [f"{won[:1].upper()}{won[1:]}."]
        key = f"closing.{state.outcome or 'unfinished'}"
        lines = [self.say(key, at=self.place("at", state.position), leg=self._leg(state))]
        if state.outcome:
            return lines
        if state.target is not None:
            lines.append(self.say("closing.retreat", to=self.place("to", state.target)))
        if not self.hidden:
            lines += map(self._hand, self.players, state.movers, state.equipment)
        due = "shuffle" if state.phase in SHUFFLES else state.phase
        return [*lines, self.say(f"due.{due}", name=self.players[state.seat])]

    def narrate(self, before: EverestState, action: Action, after: EverestState) -> str:
        deeds = self.deeds(before, action, after)
        return f"{deeds} {self.ending(after)}" if after.outcome != before.outcome else deeds

    def deeds(self, before: EverestState, action: Action, after: EverestState) -> str:
        if action.verb in REMARKS:
            return self._remark(after.remarks[-1])
        sentences = [self._deed(before, action, after)]
        if after.target is not None and before.target is None and action.verb == "move":
            sentences.append(self.say("deed.retreat", to=self.place("to", after.target)))
        if after.mover_pile != before.mover_pile and action.verb != "shuffle" and any(after.movers):
            sentences.append(self.say("deed.new_movers"))
        if after.outcome and after.outcome != WON and action.verb != "stuck":
            sentences.append(
                self.say("deed.no_supplies" if after.is_stranded else "deed.no_movers")
            )
        return " ".join(sentences)

    def ending(self, state: EverestState) -> str:
        ending = "flight" if rules.has_flight(self.setup, state) else state.outcome
        return self.say(f"ending.{ending}")

    def _leg(self, state: EverestState) -> str:
        return self.say("standing.down" if state.descending else "standing.up")

    def _hand(self, name: str, movers: Iterable[int], equipment: Iterable[int]) -> str:
        none = self.say("list.none")
        steps, cards = " ".join(map(str, movers)), ", ".join(self.names(equipment))
        return self.say("closing.hand", name=name, movers=steps or none, cards=cards or none)

    def _remark(self, remark: Remark) -> str:
        key = ("flag_with_note" if remark.text else "flag") if remark.is_flag else "note"
        return self.say(f"deed.{key}", at=self.place("at", remark.position), note=remark.text)

    def _deed(self, before: EverestState, action: Action, after: EverestState) -> str:
        say, name, (verb, values) = self.say, self.players[before.seat], action
        if verb == "shuffle":
            if before.phase == SHUFFLE_EQUIPMENT:
                return say("deed.equipment_dealt")
            return say("deed.reshuffle" if before.moves else "deed.movers_dealt")
        if verb == "move":
            return self._move(before, values[0], after)
        if verb in ("draw", "pickup"):
            star = self.setup.board[values[0]].star if values else None
            return say(f"deed.{verb}", name=name, cards=self._gain(before, after), star=star)
        if verb == "backpack":
            return say("deed.with" if values[0] else "deed.without")
        if verb == "decline" and after.target is not None:
            return say("deed.keep", name=name, to=self.place("to", after.target))
        return say(f"deed.{verb}", name=name, cards=self.setup.texts(values))

    def _move(self, before: EverestState, steps: int, after: EverestState) -> str:
        name, to = self.players[before.seat], rules.landing(self.setup, before, steps)
        if to is None:
            return self.say("deed.overshoot", name=name, steps=steps)
        key = "back" if before.target is not None else "slide" if after.position != to else "move"
        place = self.place("to", to)
        return self.say(f"deed.{key}", name=name, steps=steps, to=place, end=after.position)

    def _gain(self, before: EverestState, after: EverestState) -> str:
        cards = Counter(chain(*after.equipment)) - Counter(chain(*before.equipment))
        if not cards:
            return self.say("list.nothing")
        if self.hidden:
            return self.say("list.cards", number=cards.total())
        return self.say.listed(self.names(cards.elements()))
