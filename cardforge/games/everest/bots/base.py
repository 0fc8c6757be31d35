"""What all bots have in common: when they give up. And the bot that does no more thinking."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random

from cardforge.games.everest.rules import pickups
from cardforge.games.everest.setup import Setup
from cardforge.games.everest.state import DRAW, MOVE, STUCK, SUPPLY, Action, State

GIVING_UP = (
    "Bots give up when they cannot pay a star and the supply spot behind has no card to offer. "
    "People may walk back and try again, and so win more often."
)


class Bot(ABC):
    def __init__(self, setup: Setup, random: Random) -> None:
        self.setup = setup
        self.random = random
        self._retreating = False

    def choose(self, view: State, actions: Sequence[Action]) -> Action:
        """One of the legal `actions`."""
        return self.plan(view, actions)[0]

    def plan(self, view: State, actions: Sequence[Action]) -> list[Action]:
        """One of the legal `actions`, and maybe what this bot would then do in the next seats."""
        if view.phase == MOVE:
            self._retreating = view.target is not None
            if view.target is not None and not self._offers(view, view.target):
                return [STUCK]
            return self.move(view, actions) if len(actions) > 1 else [*actions]
        if view.phase == SUPPLY:
            # Whoever walked back for cards takes some.
            needed = self._offers(view, view.position) if self._retreating else []
            return [self.supply(view, needed or actions)]
        return [self.equip(view, actions)]

    @abstractmethod
    def move(self, view: State, actions: Sequence[Action]) -> list[Action]:
        """Passes, a mover, or both."""

    @abstractmethod
    def supply(self, view: State, actions: Sequence[Action]) -> Action:
        """Draws, picks up or declines."""

    @abstractmethod
    def equip(self, view: State, actions: Sequence[Action]) -> Action:
        """Pays, drops or decides on the backpack."""

    def _offers(self, view: State, spot: int) -> list[Action]:
        stacks = [Action("pickup", (star,)) for star in pickups(self.setup, view, spot)]
        return [DRAW, *stacks] if view.equipment_pile else stacks


class RandomBot(Bot):
    def move(self, view: State, actions: Sequence[Action]) -> list[Action]:
        return [self.random.choice([action for action in actions if action != STUCK])]

    def supply(self, view: State, actions: Sequence[Action]) -> Action:
        return self.random.choice(actions)

    def equip(self, view: State, actions: Sequence[Action]) -> Action:
        return self.random.choice(actions)
