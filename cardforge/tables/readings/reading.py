"""A file's cells as rows under a header, with each column's field and what was assumed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import repeat

from cardforge.model.game import Kind
from cardforge.tables.grid import Grid, GridRow, skipped
from cardforge.tables.readings.column_matcher import FINGERPRINT, OWN_ID, Column


@dataclass(frozen=True)
class Reading:
    grid: Grid
    titles: Sequence[str]
    """Empty ones, in a file without a header."""
    body: Sequence[GridRow]
    columns: Mapping[int, Column]
    """By their place in the line."""
    shape: str = "table"
    header_line: int | None = None
    """0 where the keys of objects are the header."""
    told: tuple[str, ...] = ()
    """What fills each field, in words."""

    @classmethod
    def of(cls, grid: Grid, header: int | None) -> "Reading":
        """Divides a grid at the index of its header. No column has a field yet."""
        if header is None:
            return cls(grid, [""] * max(len(line.cells) for line in grid.lines), grid.lines, {})
        above = [line.text for line in grid.lines[:header]]
        (number, titles), *body = grid.lines[header:]
        if len(titles) > 1:  # Sheets pasted together repeat the header, and Markdown rules it off.
            body = [x for x in body if x.cells[: len(titles)] != titles and not _is_rule(x.cells)]
        return cls(
            grid.noting(*skipped(above, "above the header")), titles, body, {}, "table", number
        )

    @property
    def is_one_column(self) -> bool:
        rows = (self.titles, *(line.cells for line in self.body))
        return all(len(cells) < 2 or sum(map(bool, cells)) < 2 for cells in rows)

    def is_from_deck(self, kind: Kind) -> bool:
        """Tells whether it has the fingerprints or the ids that cardforge gives."""
        names = [title.strip().lower() for title in self.titles]
        ids = self.cells(names.index(kind.key)) if kind.key in names else ()
        return FINGERPRINT.name in names or any(map(OWN_ID.fullmatch, ids))

    def cells(self, place: int) -> list[str]:
        return [line.at(place) for line in self.body]

    def places_of(self, name: str | None) -> list[int]:
        return [place for place, each in self.columns.items() if each.field.name == name]

    def names_rows(self, kind: Kind) -> bool:
        """Tells whether some column says which row of the deck a line is."""
        return any(
            field.name == kind.label or (not slot and field.name in (kind.key, kind.role("split")))
            for field, slot in self.columns.values()
        )

    def noting(self, *notes: str) -> "Reading":
        return replace(self, grid=self.grid.noting(*notes))

    def telling(self, told: str) -> "Reading":
        return replace(self, told=(*self.told, told))

    def with_cells(self, place: int, cells: Sequence[str]) -> "Reading":
        """Replaces the cells of one column."""
        return self._spliced(place, place + 1, cells)

    def with_column(self, column: Column, cells: Sequence[str]) -> "Reading":
        """Adds a column after the last title."""
        place, titles = len(self.titles), [*self.titles, column.field.name]
        wider = self._spliced(place, place, cells)
        return replace(wider, titles=titles, columns={**self.columns, place: column})

    def _spliced(self, start: int, end: int, cells: Sequence[str]) -> "Reading":
        body = [
            GridRow(number, [*old[:start], *repeat("", start - len(old)), cell, *old[end:]])
            for (number, old), cell in zip(self.body, cells, strict=True)
        ]
        return replace(self, body=body)


def _is_rule(cells: Sequence[str]) -> bool:
    return "---" in (text := "".join(cells)) and not text.strip("-: ")
