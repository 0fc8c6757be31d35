"""One moment of a game of Everest, what it waits for, and the actions that lead to the next."""

from dataclasses import dataclass, fields
from operator import attrgetter
from typing import NamedTuple

from cardforge.games.everest.referee.payments import Cards
from cardforge.play.referee import Action as Action

SHUFFLES = SHUFFLE_EQUIPMENT, SHUFFLE_MOVERS = "shuffle-equipment", "shuffle-movers"
MOVE, AT_SUPPLY, PAY = "move", "supply", "pay"
BACKPACK, DROP, OVER = "backpack", "drop", "over"

WON, RESCUED, LOST = "won", "rescued", "lost"

UNSEEN = -1
"""A face-down card in a view."""

# The values of the other actions: `move` has the steps, `pickup` the star's position, and
# `pay`, `drop` and `shuffle` have cards.
PASS, DRAW, DECLINE, STUCK = Action("pass"), Action("draw"), Action("decline"), Action("stuck")
TURN = Action("turn")
TAKE_BACKPACK, LEAVE_BACKPACK = Action("backpack", (1,)), Action("backpack", (0,))

REMARKS = ("flag", "note")
"""Verbs that change nothing in the game. A flag has a position and a text, a note a text."""


class Remark(NamedTuple):
    """A flag on the space at `position`, or a note made while the pawn stood there."""

    is_flag: bool
    position: int
    text: str
    moves: int


@dataclass(slots=True)
class EverestState:
    """Only its owner may change it: `apply` works on a copy. Every field is immutable."""

    phase: str
    movers: tuple[Cards, ...]
    """Each seat's movers, as their steps."""
    equipment: tuple[Cards, ...]
    stacks: tuple[Cards, ...]
    """The cards paid at each position."""
    held: int = 0
    """All hands' equipment as one tally (see `Payments`)."""
    seat: int = 0
    position: int = 0
    descending: bool = False
    target: int | None = None
    """Where a retreat leads."""
    stops: tuple[int, ...] = ()
    """The supply spots that the pawn has stopped on during this leg, in order."""
    passes: int = 0
    """Since the last mover was played."""
    moves: int = 0
    mover_pile: Cards = ()
    spent: Cards = ()
    mover_shuffles: int = 0
    equipment_pile: Cards = ()
    dropped: Cards = ()
    backpack: bool = False
    is_stranded: bool = False
    """Whether the game ended at a star, with nothing to go back for (E20)."""
    outcome: str | None = None
    remarks: tuple[Remark, ...] = ()

    def copy(self) -> "EverestState":
        return EverestState(*_values_of(self))


_values_of = attrgetter(*(field.name for field in fields(EverestState)))
