"""The public Python API: a promise, and so kept apart from the inside, which may change."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path

from cardforge.actions.checking import linting
from cardforge.actions.editing.decks import init
from cardforge.actions.history import log
from cardforge.actions.importing.run import ImportOptions, import_table
from cardforge.model.fields import Value
from cardforge.model.query import select
from cardforge.tables.read import ReadOptions, read_typed_rows
from cardforge.workspace import Workspace


@dataclass(frozen=True)
class Finding:
    code: str
    severity: str
    deck: str
    ids: tuple[str, ...]
    terms: tuple[str, ...]
    message: str


class Forge:
    """Opens the workspace at or above `folder`; outside one, the bundled games, read-only."""

    def __init__(self, folder: str | PathLike[str] = ".") -> None:
        self._workspace = Workspace.find(Path(folder))

    @classmethod
    def init(cls, folder: str | PathLike[str]) -> "Forge":
        init(Path(folder))
        return cls(folder)

    def decks(self) -> list[str]:
        return self._workspace.read().deck_names

    def rows(self, deck: str, *query: str) -> list[dict[str, Value]]:
        return [dict(row) for row in select(self._workspace.read().deck(deck), query)]

    def merge(
        self, deck: str, rows: Iterable[Mapping[str, Value]], language: str | None = None
    ) -> int | None:
        """Stores rows as they are given, as one change, and returns its number, if any."""
        read = partial(read_typed_rows, [dict(row) for row in rows])
        options = ImportOptions(ReadOptions(language))
        return import_table(self._workspace, deck, read, options)[0].change

    def undo(self, change: int | None = None) -> int | None:
        return log.undo(self._workspace, change).change

    def check(self, *decks: str) -> list[Finding]:
        return [
            Finding(each.code, each.severity, each.deck, each.ids, each.terms, each.message)
            for each in linting.check(self._workspace, self._workspace.read(), decks)
        ]
