"""What a change did, row by row, in the editor's words rather than the store's."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from cardforge.model.catalog import Catalog
from cardforge.model.change import FileEdit, RowEdit, StoredFile, compare
from cardforge.model.deck import Deck
from cardforge.model.fields import Row, Value, as_text
from cardforge.model.game import DERIVED, EDITIONS, DeckSpec, editions_name
from cardforge.model.game_file import is_game_file
from cardforge.store.draft import Draft

Action = Literal["added", "changed", "removed"]


class Difference(NamedTuple):
    deck: str
    """For a section of a `game.toml`, that file; for an edition, the table of them."""
    id: str
    label: str
    action: Action
    before: Row
    """The fields that differ, as they were; `after` has them as they became."""
    after: Row

    @property
    def is_setting(self) -> bool:
        return is_game_file(self.deck) or self.deck.endswith(editions_name(""))


@dataclass
class Result:
    """What a command did or, in a dry run, would do."""

    change: int | None
    """Its number in the log; None if nothing was written."""
    differences: list[Difference]
    counts: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    preview: Catalog | None = None
    """After a dry run: the decks as they would be, to be checked."""

    @classmethod
    def of(cls, draft: Draft) -> "Result":
        return cls(draft.change.number if draft.change else None, differences(draft.edits, draft))


def differences(edits: Iterable[FileEdit], catalog: Catalog) -> list[Difference]:
    specs = {spec.path: spec for spec in catalog.specs.values()}
    return [
        difference
        for edit in edits
        for difference in (_sections(edit) if is_game_file(edit.path) else _rows(edit, specs))
    ]


def net_differences(old: Deck, new: Deck) -> list[Difference]:
    """Compares two states of one deck, whatever lay between."""
    edit = compare(
        new.spec.path, *(StoredFile(new.kind.columns, each.by_id) for each in (old, new))
    )
    return list(_rows(edit, {new.spec.path: new.spec})) if edit else []


def _rows(edit: FileEdit, specs: Mapping[str, DeckSpec]) -> Iterator[Difference]:
    spec = specs.get(edit.path)
    if spec and spec.kind is EDITIONS:
        yield from _editions(edit, spec)
        return
    deck = spec.name if spec else PurePosixPath(edit.path).stem
    # A deck that is gone has no declaration left to say which field names a row.
    label, key = (spec.kind.label, spec.kind.key) if spec else ("term", "id")
    for row in edit.rows:
        name = as_text((row.before or row.after or {}).get(label))
        yield _difference(deck, row.id, name, row.before, row.after, but=key)


def _editions(edit: FileEdit, spec: DeckSpec) -> Iterator[Difference]:
    """Yields one difference for each edition, without its packed rows."""
    for row in edit.rows:
        values = row.after or row.before or {}
        if values.get("part") == 1 and not str(values["edition"]).startswith(DERIVED):
            old, new = (each and {"deck": each["deck"]} for each in (row.before, row.after))
            yield _difference(spec.name, str(values["edition"]), "", old, new)


def _sections(edit: FileEdit) -> Iterator[Difference]:
    for row in edit.rows:
        old, new = (section and _settings(section) for section in (row.before, row.after))
        yield _difference(edit.path, f"[{row.id}]", "", old, new)


def _settings(section: Row) -> dict[str, Value]:
    lines = (line.partition("=") for line in as_text(section["text"]).splitlines())
    return {name.strip(): value.strip().strip('"') for name, equals, value in lines if equals}


def _difference(
    deck: str, id: str, label: str, old: Row | None, new: Row | None, but: str = ""
) -> Difference:
    names = [name for name, *_ in RowEdit(id, old, new, 0).fields() if name != but]
    before, after = ({} if row is None else {n: row.get(n) for n in names} for row in (old, new))
    action: Action = "added" if old is None else "removed" if new is None else "changed"
    return Difference(deck, id, label, action, before, after)
