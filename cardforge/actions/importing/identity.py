"""One export may be with several editors. Which file is which is a guess, so it is told."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from cardforge.actions.importing.added_rows import may_be_corrected
from cardforge.actions.importing.baseline import Imported
from cardforge.actions.importing.plan import ImportPlan
from cardforge.model.change import Cell
from cardforge.model.deck import Deck
from cardforge.model.errors import counted, quoted
from cardforge.model.fields import Value, as_text
from cardforge.store.database.history import author
from cardforge.store.outside import listed
from cardforge.tables.records import Table


class Copy(NamedTuple):
    """A file that was imported, and by whom."""

    author: str
    path: Path

    @classmethod
    def of(cls, table: Table) -> "Copy":
        return cls(author(), Path(table.grid.source).resolve())

    @classmethod
    def parse(cls, stored: str) -> "Copy":
        name, _, path = stored.partition("\n")
        return cls(name, Path(path))

    def __str__(self) -> str:
        return f"{self.author}\n{self.path}".encode(errors="replace").decode()


class Copies:
    """What each copy of one export has brought, beside the file that is imported now."""

    def __init__(self, known: Mapping[str, Imported], deck: Deck, table: Table) -> None:
        self._known, self._deck, self._table = known, deck, table
        self._rows = {as_text(r.values.get(deck.kind.key)): r.values for r in table.records}

    def past_of(self, copy: Copy, root: Path) -> Imported:
        """That of the file at this path or else, if it was moved or saved anew, at another."""
        return self._known.get(str(copy)) or self._moved(copy, root) or self._alike() or Imported()

    def taken_back(self, past: Imported, merge: ImportPlan) -> Iterator[str]:
        """An editor who changes their mind looks like a second one whose file has that name."""
        lost = list(self._lost(past, merge))
        changes = sum(map(len, merge.updates.values())) + len(merge.additions) + len(merge.removals)
        is_one_second_thought = len(lost) == changes == 1
        if lost and len(lost) >= self._still_there(past).count(True) and not is_one_second_thought:
            yield (
                f"{self._table.grid.source}: takes back {counted(len(lost), 'edit')} that it had "
                f"before: {self._named(lost)}; if it is another editor's copy of the export, "
                "`cardforge undo` and import it under a name of its own"
            )

    def kept(self, past: Imported, merge: ImportPlan) -> Iterator[str]:
        """The other copies' edits that this file lacks."""
        for file, imported in self._known.items():
            cells = [
                Cell(id, name)
                for (id, name), value in _edits(imported).items()
                if self._deck.by_id.get(id, {}).get(name) == value
                and self._rows.get(id, {}).get(name, value) != value
                and name not in merge.updates.get(id, ())
            ]
            if cells and imported is not past:
                yield (
                    f"kept {counted(len(cells), 'edit')} from {Copy.parse(file).path.name}, "
                    f"another copy of the same export: {self._named(cells)}"
                )

    def _moved(self, copy: Copy, root: Path) -> Imported | None:
        """Together with the workspace."""
        if copy.path.is_relative_to(root):
            steps = copy.path.relative_to(root).parts
            for file, imported in self._known.items():
                name, path = Copy.parse(file)
                if name == copy.author and path.parts[-len(steps) :] == steps:
                    old_root = path.parents[len(steps) - 1]
                    if not old_root.exists():
                        return imported
        return None

    def _alike(self) -> Imported | None:
        """A file that still has most of another's edits is that file."""

        def lead(imported: Imported) -> int:
            edits = self._still_there(imported)
            return edits.count(True) - edits.count(False)

        best = max(reversed(list(self._known.values())), key=lead, default=None)
        return best if best and lead(best) > 0 else None

    def _still_there(self, imported: Imported) -> list[bool]:
        """For each edited cell and each added row, whether this file has it."""
        label, rows = self._deck.kind.label, self._rows
        terms = {each.values.get(label) for each in self._table.records if not each.fingerprint}
        return [
            *(rows.get(id, {}).get(name) == v for (id, name), v in _edits(imported).items()),
            *(imported.said.get(id, {}).get(label) in terms for id in imported.added),
        ]

    def _lost(self, past: Imported, merge: ImportPlan) -> Iterator[Cell]:
        """Cells that are as exported again, added rows that go, and deleted ones that return."""
        for id, name in _edits(past):
            if name in (values := merge.updates.get(id, {})):
                exported = merge.matched[id][1].exported
                if exported and exported.had(name, values[name]):
                    yield Cell(id, name)
        label = self._deck.kind.label
        for id in past.added:
            old, new = past.said.get(id, {}).get(label), merge.updates.get(id, {}).get(label)
            if id in merge.removals or (new and not may_be_corrected(old, new)):
                yield Cell(id)
        yield from (Cell(id) for id in merge.matched if past.pruned.get(id))

    def _named(self, cells: list[Cell]) -> str:
        def named(id: str, name: str | None) -> str:
            row = self._deck.by_id.get(id) or self._rows.get(id, {})
            term = quoted(row.get(self._deck.kind.label) or id)
            return f"{name} of {term}" if name else term

        return listed([named(*cell) for cell in cells])


def _edits(imported: Imported) -> dict[tuple[str, str], Value]:
    """Those to exported rows, by id and field."""
    rows = (each for each in imported.said.items() if each[0] not in imported.added)
    return {(id, name): value for id, values in rows for name, value in values.items()}
