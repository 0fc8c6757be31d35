"""One moment of a game of Everest, and the actions that lead to the next."""

from typing import NamedTuple

from cardforge.games.engine import Action as Action
from cardforge.games.everest.payments import Cards

# What the game waits for. The two shuffles are chance's to make, the rest the acting seat's.
SHUFFLE_EQUIPMENT, SHUFFLE_MOVERS = "shuffle-equipment", "shuffle-movers"
MOVE, SUPPLY, PAY, BACKPACK, DROP, OVER = "move", "supply", "pay", "backpack", "drop", "over"

WON, RESCUED, LOST = "won", "rescued", "lost"

UNSEEN = -1
"""A face-down card in a view."""

# The values of the other actions: `move` has the steps, `pickup` the star's position, and
# `pay`, `drop` and `shuffle` have cards.
PASS, DRAW, DECLINE, STUCK = Action("pass"), Action("draw"), Action("decline"), Action("stuck")
TAKE_BACKPACK, LEAVE_BACKPACK = Action("backpack", (1,)), Action("backpack", (0,))


class State(NamedTuple):
    phase: str
    movers: tuple[Cards, ...]
    """Each seat's movers, as their steps."""
    equipment: tuple[Cards, ...]
    stacks: tuple[Cards, ...]
    """The cards paid at each position."""
    held: int = 0
    """All hands' equipment as one tally (see `Till`)."""
    seat: int = 0
    position: int = 0
    descending: bool = False
    target: int | None = None
    """Where a retreat leads."""
    passes: int = 0
    """Since the last mover was played."""
    moves: int = 0
    mover_pile: Cards = ()
    spent: Cards = ()
    mover_shuffles: int = 0
    equipment_pile: Cards = ()
    dropped: Cards = ()
    backpack: bool = False
    outcome: str | None = None

    def but(self, **changes: object) -> "State":
        """Like `_replace`, which visits every field and so took a third of a simulation's time."""
        values: list[object] = [*self]
        for name in changes:
            values[_PLACES[name]] = changes[name]
        return tuple.__new__(State, values)


_PLACES = {name: place for place, name in enumerate(State._fields)}
