"""Arranges a grid's cells as the rows of a deck, in each of the four shapes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, islice

from cardforge.model.errors import counted, quoted
from cardforge.model.fields import JOINER, Field
from cardforge.model.game import TAGS, Kind
from cardforge.model.limits import MAX_ROWS
from cardforge.tables.grid import TRIAL_ROWS, GridRow, Headings, columns_of, joined, too_many_rows
from cardforge.tables.readings.column_matcher import ANY_CARD, Column, ColumnMatcher
from cardforge.tables.readings.columns import with_fields
from cardforge.tables.readings.levels import (
    field_named_by,
    field_of_levels,
    gives_points,
    list_field,
    points_by_level,
)
from cardforge.tables.readings.likeness import are_unlike
from cardforge.tables.readings.outline import blocks_of
from cardforge.tables.readings.reading import Reading

SHAPES = ("table", "list", "columns", "keyed")


def shaped(rows: Reading, shape: str, titles: ColumnMatcher) -> Reading:
    """Takes the rows under a header, and gives a row for each term with its fields."""
    above = rows.grid.headings
    if shape == "table":
        table = rows if titles.kind is ANY_CARD else with_fields(rows, titles)
        return _with_headings(table, [above.get(line.number, {}) for line in rows.body], titles)
    if shape != "list" and rows.is_one_column and not above and rows.grid.has_header is None:
        blocks = titled_blocks(rows.body)
        above = {line.number: {0: top.text} for top, *rest in blocks for line in rest}
        body = [line for _, *rest in blocks for line in rest]
        rows = replace(rows, body=body, grid=replace(rows.grid, headings=above))
    if shape == "keyed":
        return _keyed(rows, titles)
    tops = {at: {-1: x} for at, x in enumerate(rows.titles) if x.strip() and shape == "columns"}
    if shape == "columns" and not (tops or rows.is_one_column):  # The titles start the rows.
        above = {at: {**above.get(at, {}), 100: cells[0].strip()} for at, cells in rows.body}
        rows = replace(rows, body=[GridRow(at, ["", *cells[1:]]) for at, cells in rows.body])
    # Beside columns of words, one of numbers counts or scores them.
    top = {} if rows.is_one_column else columns_of(rows.body[:TRIAL_ROWS])
    numbers = {at for at, cells in top.items() if all(x.strip().isdecimal() for x in cells)}
    cells = (
        (GridRow(line.number, [cell]), {**tops.get(place, {}), **above.get(line.number, {})})
        for line in rows.body
        for place, cell in line.filled.items()
        if place not in numbers
    )
    if len(items := list(islice(cells, MAX_ROWS + 1))) > MAX_ROWS:
        raise too_many_rows(rows.grid.source)
    terms = _terms(rows, [line for line, _ in items], shape, titles.kind)
    return _with_headings(terms, [headings for _, headings in items], titles)


def titled_blocks(lines: Sequence[GridRow]) -> list[list[GridRow]]:
    """Divides lines into blocks or else, if every other or every sixth stands out, before those."""
    blocks, texts = blocks_of(lines), [line.text for line in lines[:TRIAL_ROWS]]
    sizes = range(min(7, len(texts) // 4), 1, -1) if not 1 < len(blocks) < len(lines) / 1.5 else ()
    for size in sizes:
        if all(are_unlike(texts[::size], texts[at::size]) for at in range(1, size)):
            return [list(lines[at : at + size]) for at in range(0, len(lines), size)]
    return blocks


def _terms(rows: Reading, body: Sequence[GridRow], shape: str, kind: Kind) -> Reading:
    told = f"each {'key' if shape == 'keyed' else 'item'} → {kind.label}"
    columns = {0: Column(kind.fields[kind.label])}
    title = rows.titles[0] if len(rows.titles) == 1 and rows.titles[0] else kind.label
    return replace(rows, titles=[title], body=body, columns=columns, shape=shape, told=(told,))


def _keyed(rows: Reading, titles: ColumnMatcher) -> Reading:
    """Takes each innermost heading, or else each row's first cell, for a term with a list."""
    kind, above = titles.kind, rows.grid.headings
    entries: list[tuple[GridRow, list[str], Headings]] = []
    if above and rows.is_one_column:
        for headings, group in groupby(rows.body, lambda line: above.get(line.number, {})):
            lines, (*outer, (_, key)) = list(group), headings.items() or [(0, "")]
            values = [cell for line in lines for cell in line.filled.values()]
            entries.append((GridRow(lines[0].number, [key]), values, dict(outer)))
    else:
        for line in rows.body:
            key, *values = line.filled.values() or [""]
            entries.append((GridRow(line.number, [key]), values, above.get(line.number, {})))
    terms = _terms(rows, [line for line, _, _ in entries], "keyed", kind)
    cells = [joined(values) for _, values, _ in entries]
    if field := field_named_by(cells, kind) or list_field(kind):
        terms = terms.with_column(Column(field), cells).telling(f"its value → {field.name}")
    return _with_headings(terms, [headings for _, _, headings in entries], titles)


def _with_headings(rows: Reading, headings: Sequence[Headings], titles: ColumnMatcher) -> Reading:
    """Adds a column for each field that headings fill: mode, points, category and tags."""
    kind, levels = titles.kind, dict[int, dict[str, None]]()
    for above in headings:
        for depth, title in above.items():
            levels.setdefault(depth, {})[title] = None
    groups = []
    for depth, words in sorted(levels.items()):
        if field := field_named_by(words, titles.declared) or field_of_levels(words, kind):
            rows = _with_filled(rows, field, [above.get(depth, "") for above in headings])
        elif any(word and not titles.means_label(word) for word in words):
            groups.append(depth)
    mode = kind.fields.get(kind.balance.mode if kind.balance else "")
    if mode and not rows.places_of(mode.name):  # A topic may also name a mode: `Acciones`.
        named = {word for at in groups for word in levels[at] if word and mode.accepts(word)}
        cells = (next(filter(named.__contains__, each.values()), "") for each in headings)
        rows = _with_filled(rows, mode, list(cells)) if named else rows
    # A heading above everything is a title, unless there is no other and it is typed as one.
    lone = [at for at in groups if min(levels[at])[:1].isupper() or not rows.grid.has_keys]
    groups = [depth for depth in groups if len(levels[depth]) > 1] or lone[-1:]
    if not groups:
        return rows
    paths = [[above[depth] for depth in groups if depth in above] or [""] for above in headings]
    rows = _with_filled(rows, kind.fields.get("category"), [path[-1] for path in paths])
    outer = [JOINER.join(each.replace(JOINER, " ") for each in path[:-1]) for path in paths]
    return _with_filled(rows, kind.fields.get(TAGS), outer) if any(outer) else rows


def _with_filled(rows: Reading, field: Field | None, cells: Sequence[str]) -> Reading:
    example = quoted(next(filter(None, cells)))
    if field is None or rows.places_of(field.name):
        left = counted(len(set(cells) - {""}), "heading")
        return rows.noting(f"left out {left} such as {example}, for which no field is free")
    if field.type == "integer":  # Bare numbers may count from 0.
        scale = points_by_level(set(cells), field)
        cells = [cell if gives_points(cell) else str(scale.get(cell, "")) for cell in cells]
    told = f"headings such as {example} → {field.name}"
    return rows.with_column(Column(field), cells).telling(told)
