"""What people leave to the reader of a sheet, written out so that each cell stands alone."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from cardforge.model.errors import quoted
from cardforge.model.fields import JOINER
from cardforge.model.game import Kind
from cardforge.tables.grid import Reading, UnusableCell, joined
from cardforge.tables.readings.headers import Header, Place
from cardforge.tables.readings.levels import points_by_level, points_field


def levels_as_points(header: Header, kind: Kind, reading: Reading) -> Header:
    points = points_field(kind)
    places = header.places_of(points.name) if points else []
    words = {cell for place in places for cell in header.cells(place)}
    if not points or not (scale := points_by_level(words, points)):
        return header
    shown = {word.strip().lower(): f"{word.strip()} → {value}" for word, value in scale.items()}
    reading.notes.append(f"gave points by level: {', '.join(shown.values())}")
    return header.with_cells(
        {
            (row, place): str(scale[cell])
            for place in places
            for row, cell in enumerate(header.cells(place))
            if cell in scale
        }
    )


def lists_divided(header: Header, reading: Reading) -> Header:
    """Takes `sea, tower, lamp` for the entries of a list."""
    cells: dict[Place, str] = {}
    for place, (field, _) in header.columns.items():
        is_alone = field.type == "list" and header.places_of(field.name) == [place]
        if is_alone and (mark := list_separator(column := header.cells(place))):
            reading.notes.append(f"divided the entries of {field.name} at {quoted(mark)}")
            cells |= {(row, place): joined(cell.split(mark)) for row, cell in enumerate(column)}
    return header.with_cells(cells)


def list_separator(cells: Sequence[str]) -> str | None:
    """The mark that divides most cells of a list field, if none uses cardforge's own."""
    filled = [cell for cell in cells if cell.strip()]
    if any(JOINER in cell or isinstance(cell, UnusableCell) for cell in filled):
        return None
    marks = (mark for mark in "\n;|," if sum(mark in cell for cell in filled) * 2 > len(filled))
    return next(marks, None)


def are_lists(cells: Sequence[str]) -> bool:
    """`sea, tower, lamp`: three or more entries of a word or two in every cell."""
    mark = list_separator(cells)
    if mark is None or mark == "\n":
        return False
    entries = [entry.strip() for cell in cells for entry in cell.split(mark)]
    are_words = all(0 < len(entry.split()) < 3 and entry[-1] not in ".!?" for entry in entries)
    return are_words and all(cell.count(mark) > 1 for cell in cells)


def categories_filled_down(header: Header, reading: Reading) -> Header:
    """Where each category is typed once, on its group's first row or alone above it."""
    if len(places := header.places_of("category")) != 1:
        return header
    place, column = places[0], header.cells(places[0])
    starts = [row for row, cell in enumerate(column) if cell.strip()]
    sizes = [end - start for start, end in pairwise([*starts, len(column)])]
    are_distinct = len({column[row].strip() for row in starts}) == len(starts) > 1
    if not are_distinct or starts[0] or sizes.count(1) * 3 > len(sizes):
        return header
    reading.notes.append(
        f"took each category, such as {quoted(column[0])}, for the empty cells below it too"
    )
    groups = zip(starts, sizes, strict=True)
    whole = header.with_cells(
        {(start + step, place): column[start] for start, size in groups for step in range(size)}
    )
    return replace(whole, body=[line for line in whole.body if line.filled.keys() != {place}])
