"""What a game needs to be tested on paper."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cardforge.model.fields import tidy
from cardforge.terminal.output import Output

if TYPE_CHECKING:
    from cardforge.tables.read import ReadOptions


class SheetOrder(NamedTuple):
    cards: str = ""
    only: tuple[str, ...] = ()
    focus: bool = False
    group: str = ""
    paper: str | None = None


class ScoreSheets(ABC):
    """One deck's."""

    @abstractmethod
    def write(self, order: SheetOrder, path: Path) -> Output: ...

    @abstractmethod
    def unsaved(self, path: Path) -> str | None:
        """Words what a file holds beyond a sheet that is blank, or whose rows were imported."""

    @abstractmethod
    def take_in(self, path: Path, options: "ReadOptions", group: str) -> Output:
        """Stores the rows that are new. `group` is for those that name none."""


def members_of(group: str) -> tuple[str, ...]:
    """Splits `Ann, Ben, Cy` into the people of a refereed game; any other name is one."""
    return tuple(filter(None, map(tidy, group.split(",")))) or (group,)


def name_key(name: str) -> str:
    """Gives what two spellings of one name share, such as `Friday` and `friday.`."""
    return name.casefold().strip(" .,;:!?…'\"„“”‘’«»") or name


def group_key(names: Iterable[str]) -> frozenset[str]:
    return frozenset(map(name_key, names))
