"""What a game needs to be tested on paper."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from cardforge.model.deck import Deck
from cardforge.model.fields import tidy
from cardforge.play.playtest import AnyPlaytest
from cardforge.play.referee import Action
from cardforge.tables.read import ReadOptions


class SheetOrder(NamedTuple):
    cards: str = ""
    only: tuple[str, ...] = ()
    focus: bool = False
    group: str = ""
    paper: str | None = None


class ScoreSheets(ABC):
    """Of one workspace."""

    @abstractmethod
    def suits(self, deck: Deck) -> bool: ...

    @abstractmethod
    def write(self, deck: Deck, order: SheetOrder, path: Path) -> list[int]:
        """Writes a blank sheet, and gives the numbers of its cards."""

    @abstractmethod
    def unsaved(self, deck: Deck, path: Path) -> str | None:
        """Words what a file holds beyond a sheet that is blank, or whose rows were imported."""

    @abstractmethod
    def read(
        self, deck: Deck, path: Path, options: ReadOptions, group: str
    ) -> dict[str, list[Action]]:
        """Reads the rows of each group. `group` is for those that name none."""

    @abstractmethod
    def new_rows(self, rows: list[Action], earlier: list[AnyPlaytest]) -> list[Action]:
        """Picks the rows that the group's earlier sheets lack."""


def members_of(group: str) -> tuple[str, ...]:
    """Splits `Ann, Ben, Cy` into the people of a refereed game; any other name is one."""
    return tuple(filter(None, map(tidy, group.split(",")))) or (group,)


def name_key(name: str) -> str:
    """Gives what two spellings of one name share, such as `Friday` and `friday.`."""
    return name.casefold().strip(" .,;:!?…'\"„“”‘’«»") or name


def group_key(names: Iterable[str]) -> frozenset[str]:
    return frozenset(map(name_key, names))
