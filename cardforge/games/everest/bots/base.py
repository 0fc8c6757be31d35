"""What all bots have in common: when they give up. And the bot that does no more thinking."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random

from cardforge.games.everest.referee import phases
from cardforge.games.everest.referee.rules import legal_actions, may_turn, pickups
from cardforge.games.everest.referee.setup import Setup
from cardforge.games.everest.referee.state import DRAW, STUCK, TURN, Action, EverestState


def giving_up(*setups: Setup) -> str:
    """What a reader must know to judge the bots' defeats under these rules."""
    notes = {
        False: "Bots give up when they cannot pay a star and the supply spot behind has no card "
        "to offer. People may walk back and try again, and so win more often.",
        True: "By the book a retreating team may turn round at once, so no star stops a bot.",
    }
    return " ".join(notes[rules] for rules in sorted({setup.by_the_book for setup in setups}))


class Bot(ABC):
    def __init__(self, setup: Setup, random: Random) -> None:
        self.setup = setup
        self.random = random
        self._retreating = False

    def choose(self, view: EverestState, actions: Sequence[Action]) -> Action:
        """One of the legal `actions`."""
        if view.phase == phases.MOVE:
            return self.turn(view)[0]
        if view.phase == phases.SUPPLY:
            # Whoever walked back for cards takes some.
            needed = self._offers(view, view.position) if self._retreating else []
            return self.supply(view, needed or actions)
        return self.equip(view, actions)

    def turn(self, view: EverestState) -> Sequence[Action]:
        """What it does when a mover is due, and maybe what it would then do in the next seats."""
        target = view.target
        self._retreating = target is not None
        if not view.movers[view.seat]:
            return [STUCK]
        if target is not None and not self._offers(view, target):
            return [TURN if may_turn(self.setup, view) else STUCK]
        return self.move(view)

    @abstractmethod
    def move(self, view: EverestState) -> Sequence[Action]:
        """Passes, a mover, or both."""

    @abstractmethod
    def supply(self, view: EverestState, actions: Sequence[Action]) -> Action:
        """Draws, picks up or declines."""

    @abstractmethod
    def equip(self, view: EverestState, actions: Sequence[Action]) -> Action:
        """Pays, drops or decides on the backpack."""

    def _offers(self, view: EverestState, spot: int) -> list[Action]:
        stacks = [Action("pickup", (star,)) for star in pickups(self.setup, view, spot)]
        return [DRAW, *stacks] if view.equipment_pile else stacks


class RandomBot(Bot):
    def move(self, view: EverestState) -> Sequence[Action]:
        actions = legal_actions(self.setup, view)
        return [self.random.choice([action for action in actions if action != STUCK])]

    def supply(self, view: EverestState, actions: Sequence[Action]) -> Action:
        return self.random.choice(actions)

    def equip(self, view: EverestState, actions: Sequence[Action]) -> Action:
        return self.random.choice(actions)
