"""Guesses which earlier file an export continues, and which of its rows without ids is which."""

import re
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile, is_zipfile

from cardforge.actions.importing.baseline import Imported, RowBase
from cardforge.actions.importing.plan import ImportPlan
from cardforge.model.deck import Deck
from cardforge.model.errors import counted, listed, quoted
from cardforge.model.fields import Row, Value, as_text
from cardforge.model.game import Kind
from cardforge.model.terms import fold
from cardforge.store.database.exports import SpreadsheetNote
from cardforge.store.database.history import author
from cardforge.tables.fingerprints import short_hash
from cardforge.tables.records import Record, Table
from cardforge.workspace import Workspace

_SURELY_CORRECTED = 80
_MAYBE_CORRECTED = 50
_SAVED_BY = re.compile(rb"<(?:\w+:)?(?:lastModifiedBy|Application|AppVersion)>([^<]*)")


class Copy(NamedTuple):
    """A file that was imported, and by whom."""

    author: str
    path: Path

    @classmethod
    def parse(cls, stored: str) -> "Copy":
        name, _, path = stored.partition("\n")
        return cls(name, Path(path))

    def __str__(self) -> str:
        return f"{self.author}\n{self.path}".encode(errors="replace").decode()


class Save(NamedTuple):
    """What a file shows of its last saving, by which one editor's is told from another's."""

    time: int = 0
    hand: str = ""
    """A hash of a workbook's editor and program, or of a header's spelling; empty if ours."""

    @classmethod
    def of(cls, file: Path) -> "Save":
        with suppress(OSError, BadZipFile):
            if file.is_file():
                signs = _signs_of_editor(file)
                return cls(file.stat().st_mtime_ns, short_hash(signs.hex()) if signs else "")
        return cls()


def _signs_of_editor(file: Path) -> bytes:
    if is_zipfile(file):
        with ZipFile(file) as workbook:
            parts = (name for name in sorted(workbook.namelist()) if name.startswith("docProps/"))
            return b" ".join(_SAVED_BY.findall(b"".join(map(workbook.read, parts))))
    with file.open("rb") as text:
        header = text.readline()
    is_as_exported = re.fullmatch(BOM_UTF8 + rb".*[,\t]fingerprint\r\n", header)
    return header if b"fingerprint" in header and not is_as_exported else b""


class Copies:
    """What each copy of one export has brought, beside the file that is imported now."""

    def __init__(
        self, workspace: Workspace, notes: Sequence[SpreadsheetNote], deck: Deck, table: Table
    ) -> None:
        self._deck, self._table = deck, table
        self._rows = {as_text(r.values.get(deck.kind.key)): r.values for r in table.records}
        self._known: dict[str, Imported] = {}
        self.own = Copy(author(), Path(table.grid.source).resolve())
        self.save = self._last_save = Save.of(self.own.path)
        # Notes on a deck that is no more are from before it was renamed.
        others = workspace.declared().specs.keys() - {deck.name} if notes else ()
        for _, file, stored in notes:
            if file and stored["deck"] not in others:
                self._known.setdefault(file, Imported()).update(Imported.from_stored(stored))
                if file == str(self.own):
                    self._last_save = Save(*stored.get("save", self.save))
        self.is_known = str(self.own) in self._known
        self.past = (
            self._known.get(str(self.own))
            or self._moved(workspace.content_folder.root)
            or self._alike()
            or Imported()
        )
        """That of the file at this path or else, if it was moved or saved anew, at another."""

    def is_other_editors(self, plan: ImportPlan, bases: Mapping[str, RowBase]) -> bool:
        """Tells whether the file may be another copy than the one whose past it has taken on."""
        lost = list(self._lost(plan, bases))
        changes = sum(map(len, plan.updates.values())) + len(plan.additions) + len(plan.removals)
        authors = {
            Copy.parse(file).author for file, each in self._known.items() if each is self.past
        }
        if authors != {self.own.author}:
            return bool(lost)
        # A cell that is as exported again is so in every copy.
        plain = sum(
            bool(id in bases and (was := bases[id].exported) and was.had(name, value))
            for (id, name), value in _edits(self.past).items()
            if self._rows.get(id, {}).get(name) == value
        )
        kept = self._still_there(self.past).count(True) - plain
        now, last = self.save, self._last_save
        if not kept and (now.time < last.time or now.hand != last.hand):
            return True
        is_second_thought = len(lost) == changes and len(set(lost)) == 1
        return bool(lost) and len(lost) >= kept and not is_second_thought

    def kept(self, plan: ImportPlan) -> Iterator[str]:
        """Names the other copies' edits that this file lacks."""
        for file, imported in self._known.items():
            kept = [
                f"{name} of {quoted(self._deck.label_of(row))}"
                for (id, name), value in _edits(imported).items()
                if (row := self._deck.by_id.get(id, {})) and row.get(name) == value
                if self._rows.get(id, {}).get(name, value) != value
                if name not in plan.updates.get(id, ())
            ]
            if kept and imported is not self.past:
                yield (
                    f"kept {counted(len(kept), 'edit')} from {Copy.parse(file).path.name}, "
                    f"another copy of the same export: {listed(kept, '', most=10)}"
                )

    def _moved(self, root: Path) -> Imported | None:
        """Finds this file's past under the path that it had before the workspace was moved."""
        if self.own.path.is_relative_to(root):
            steps = self.own.path.relative_to(root).parts
            for file, imported in self._known.items():
                name, path = Copy.parse(file)
                if name == self.own.author and path.parts[-len(steps) :] == steps:
                    old_root = path.parents[len(steps) - 1]
                    if not old_root.exists():
                        return imported
        return None

    def _alike(self) -> Imported | None:
        """Finds the copy of which this file still has most edits."""

        def lead(imported: Imported) -> int:
            edits = self._still_there(imported)
            return edits.count(True) - edits.count(False)

        best = max(reversed(list(self._known.values())), key=lead, default=None)
        return best if best and lead(best) > 0 else None

    def _still_there(self, imported: Imported) -> list[bool]:
        """Tells for each edited cell and each added row, whether this file has it."""
        label, rows = self._deck.kind.label, self._rows
        terms = {each.values.get(label) for each in self._table.records if not each.fingerprint}
        return [
            *(rows.get(id, {}).get(name) == v for (id, name), v in _edits(imported).items()),
            *(imported.file_values.get(id, {}).get(label) in terms for id in imported.added),
        ]

    def _lost(self, plan: ImportPlan, bases: Mapping[str, RowBase]) -> Iterator[str]:
        """Yields the id for each cell as exported again, added row gone and deleted one back."""
        past = self.past
        for id, name in _edits(past):
            if name in (values := plan.updates.get(id, {})):
                exported = bases[id].exported
                if exported and exported.had(name, values[name]):
                    yield id
        label = self._deck.kind.label
        for id in past.added:
            old, new = past.file_values.get(id, {}).get(label), plan.updates.get(id, {}).get(label)
            if id in plan.removals or (new and not _may_be_corrected(old, new)):
                yield id
        yield from (id for id in bases if past.pruned.get(id))


def _edits(imported: Imported) -> dict[tuple[str, str], Value]:
    """Gives the edits to exported rows, by id and field."""
    rows = (each for each in imported.file_values.items() if each[0] not in imported.added)
    return {(id, name): value for id, values in rows for name, value in values.items()}


def match_added_rows(
    kind: Kind, records: Sequence[Record], earlier: Mapping[str, Row], lines: Mapping[str, int]
) -> dict[int, str]:
    """Pairs records without ids with the `earlier` rows that they continue: index, then id."""
    pairs: dict[int, str] = {}
    unpaired = dict(earlier)
    # Equal rows first, so that look-alikes do not trade values.
    for names in ([name for name in kind.fields if name != kind.key], [kind.label]):
        waiting: defaultdict[tuple[Value, ...], list[str]] = defaultdict(list)
        for id, values in reversed(unpaired.items()):
            waiting[_cells(kind, values, names)].append(id)
        for index, record in enumerate(records):
            if index not in pairs and (ids := waiting.get(_cells(kind, record.values, names))):
                pairs[index] = ids.pop()
                del unpaired[pairs[index]]
    rest = {index: record for index, record in enumerate(records) if index not in pairs}
    for _, index, id in sorted(_corrections(kind, rest, unpaired, lines), reverse=True):
        if index not in pairs and unpaired.pop(id, None) is not None:
            pairs[index] = id
    return pairs


def _may_be_corrected(old: Value, new: Value) -> bool:
    from rapidfuzz import fuzz

    return fuzz.ratio(fold(as_text(old)), fold(as_text(new))) >= _MAYBE_CORRECTED


def _cells(kind: Kind, values: Row, names: Sequence[str]) -> tuple[Value, ...]:
    return tuple(
        kind.fields[name].default if values.get(name) is None else values[name] for name in names
    )


def _corrections(
    kind: Kind, records: Mapping[int, Record], earlier: Mapping[str, Row], lines: Mapping[str, int]
) -> Iterator[tuple[float, int, str]]:
    """Yields the score, index and id of each record that may be an earlier row, corrected.

    Another word on the same line may as well be a new row, so its other cells must agree too.
    """
    if not (records and earlier):
        return
    from rapidfuzz import fuzz, process

    terms = {id: fold(as_text(values.get(kind.label))) for id, values in earlier.items()}
    on_line = {lines[id]: id for id in earlier}
    others = [n for n in kind.fields if n not in (kind.key, kind.label, kind.role("split"))]
    for index, record in records.items():
        term = fold(as_text(record.values.get(kind.label)))
        close = process.extract(term, terms, scorer=fuzz.ratio, score_cutoff=_SURELY_CORRECTED)
        yield from ((score, index, id) for _, score, id in close)
        if id := on_line.get(record.line):
            cells = _cells(kind, record.values, others)
            score, filled = fuzz.ratio(term, terms[id]), sum(cell is not None for cell in cells)
            is_telling = score >= _MAYBE_CORRECTED or filled >= min(2, len(others) or 1)
            if is_telling and cells == _cells(kind, earlier[id], others):
                yield score, index, id
