"""The present rows of every file, as the database holds them."""

import json
from collections.abc import Iterable

from sqlalchemy import Connection, bindparam, func, select

from cardforge.model.change import FileEdit, StoredFile
from cardforge.store.database.schema import sheet_rows, sheets

to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class StoredFiles:
    def __init__(self, connection: Connection, loaded: dict[str, StoredFile | None]) -> None:
        self._connection = connection
        self.loaded = loaded

    def paths(self) -> list[str]:
        return list(self._connection.scalars(select(sheets.c.path)))

    def get(self, path: str) -> StoredFile | None:
        if path not in self.loaded:
            self.loaded[path] = self._load(path)
        return self.loaded[path]

    def save(self, edit: FileEdit, content: StoredFile | None) -> None:
        """Stores `content`, which `edit` led to, writing only the rows concerned if it can."""
        added = [row for row in edit.rows if row.before is None]
        if (
            content is not None
            and edit.columns_before == edit.columns_after
            and edit.order_before is None
            and all(row.place >= len(content.rows) - len(added) for row in added)
        ):
            self._patch(edit, content)
        else:
            self._rewrite(edit.path, content)
        self.loaded[edit.path] = content

    def _load(self, path: str) -> StoredFile | None:
        fields = self._connection.scalar(select(sheets.c.fields).where(sheets.c.path == path))
        if fields is None:
            return None
        columns = tuple(json.loads(fields))
        stored = self._connection.execute(
            select(sheet_rows.c.id, sheet_rows.c.cells)
            .where(sheet_rows.c.path == path)
            .order_by(sheet_rows.c.position)
        ).all()
        values = json.loads(f"[{','.join(cells for _, cells in stored)}]")
        rows = (dict(zip(columns, cells, strict=False)) for cells in values)
        return StoredFile(columns, dict(zip((id for id, _ in stored), rows, strict=False)))

    def _patch(self, edit: FileEdit, content: StoredFile) -> None:
        execute = self._connection.execute
        in_file = sheet_rows.c.path == edit.path
        one_row = in_file & (sheet_rows.c.id == bindparam("row"))
        if removed := [{"row": row.id} for row in edit.rows if row.after is None]:
            execute(sheet_rows.delete().where(one_row), removed)
        if changed := [row.id for row in edit.rows if row.before and row.after]:
            cells = [{"row": id, "cells": _cells(content, id)} for id in changed]
            execute(sheet_rows.update().where(one_row), cells)
        if added := [row.id for row in edit.rows if row.before is None]:
            last = self._connection.scalar(select(func.max(sheet_rows.c.position)).where(in_file))
            self._insert(edit.path, content, added, (last or 0) + 1)

    def _rewrite(self, path: str, content: StoredFile | None) -> None:
        execute = self._connection.execute
        execute(sheet_rows.delete().where(sheet_rows.c.path == path))
        execute(sheets.delete().where(sheets.c.path == path))
        if content is not None:
            execute(sheets.insert().values(path=path, fields=to_json(content.columns)))
            self._insert(path, content, content.rows, 0)

    def _insert(
        self, path: str, content: StoredFile, ids: Iterable[str], first_position: int
    ) -> None:
        rows = [
            {"path": path, "id": id, "position": position, "cells": _cells(content, id)}
            for position, id in enumerate(ids, first_position)
        ]
        if rows:
            self._connection.execute(sheet_rows.insert(), rows)


def _cells(content: StoredFile, id: str) -> str:
    return to_json(list(map(content.rows[id].get, content.columns)))
