"""Reads XLSX, ODS and XLS workbooks, each cell as its sheet shows it."""

import io
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from zipfile import ZipFile

from cardforge.model.errors import CardforgeError, counted, quoted
from cardforge.model.limits import MAX_COLUMNS
from cardforge.tables.formats.input_file import InputFile
from cardforge.tables.formats.size_guard import refuse_oversized_archive
from cardforge.tables.grid import (
    HEADER_SEARCH_DEPTH,
    Grid,
    GridRow,
    SpannedCell,
    View,
    Worksheet,
    filled_lines,
)
from cardforge.tables.readings.sheets import sheet_views

WORKBOOK_START = b"PK\x03\x04|\xd0\xcf\x11\xe0"


def read_workbook(file: InputFile) -> list[View]:
    if not re.match(WORKBOOK_START, file.data):
        raise CardforgeError(f"{file.source}: not a workbook; if it is text, end its name in .csv")
    return sheet_views(file, sheet_grids(file.data, file.source))


@lru_cache(maxsize=1)  # A workbook is read once for each sheet, and for each answer that is tried.
def sheet_grids(data: bytes, source: str) -> Mapping[str, Grid]:
    """Reads the sheets that hold something, by their names. Another kind of file has none."""
    if not re.match(WORKBOOK_START, data):
        return {}
    _refuse_other_programs(data, source)
    try:
        grids = {sheet.name: _grid(sheet, source) for sheet in _visible_sheets(data, source)}
    except CardforgeError:
        raise
    except Exception:  # The parsers have no common class for a damaged file.
        raise CardforgeError(
            f"{source}: not a readable workbook (damaged, or locked with a password); "
            "save it again as XLSX or CSV"
        ) from None
    return {name: grid for name, grid in grids.items() if grid.lines}


def _visible_sheets(data: bytes, source: str) -> Iterable[Worksheet]:
    if not data.startswith(b"PK"):
        from cardforge.tables.formats import xls

        return xls.sheets(data)
    archive = ZipFile(io.BytesIO(data))
    refuse_oversized_archive(archive, source)
    if "content.xml" in archive.namelist():
        from cardforge.tables.formats import ods

        return ods.sheets(archive, source)
    from cardforge.tables.formats import xlsx

    return xlsx.sheets(data, source)


def _grid(sheet: Worksheet, source: str) -> Grid:
    """Makes a sheet's grid, in which a cell merged downwards holds for each row beside it."""
    lines = filled_lines(sheet.lines, source)
    numbers = [line.number for line in lines]
    for top, bottom, place, width in sheet.merged:
        first = bisect_left(numbers, top)
        if numbers[first : first + 1] == [top] and (cell := lines[first].at(place)):
            if first < HEADER_SEARCH_DEPTH and width > 1:  # It may be the title of several columns.
                cells, rest = lines[first].cells, [SpannedCell()] * (min(width, MAX_COLUMNS) - 1)
                lines[first] = GridRow(top, [*cells[: place + 1], *rest, *cells[place + width :]])
            for index in range(first + 1, bisect_right(numbers, bottom)):
                number, cells = lines[index]
                before = map(lines[index].at, range(place))
                lines[index] = GridRow(number, [*before, cell, *cells[place + 1 :]])
    grid = Grid(source, lines, "{source}: row {number}", sheet=sheet.name)
    if not sheet.comments:
        return grid
    row, text = min(sheet.comments)
    warning = (
        f"{source}: left {counted(len(sheet.comments), 'cell comment')} behind, such as "
        f"{quoted(' '.join(text.split()))} in row {row}; a column would bring them in"
    )
    return replace(grid, warnings=(warning,))


def _refuse_other_programs(data: bytes, source: str) -> None:
    """Names a file that is packed like a workbook, but is none."""
    is_word = b"word/document.xml" in data or "WordDocument".encode("utf-16-le") in data
    if is_word or b"opendocument.text" in data[:100]:
        program = "Word" if is_word else "LibreOffice Writer"
        cure = "save it as plain text (.txt), or paste its table into a spreadsheet"
        raise CardforgeError(f"{source}: is a {program} document", cure=cure)
    if b"Index/Document.iwa" in data or b"Index.zip" in data:
        program, form = (
            ("Pages", "Plain Text") if source.endswith(".pages") else ("Numbers", "Excel")
        )
        cure = f"in {program}, choose File > Export To > {form}"
        raise CardforgeError(f"{source}: is a {program} document", cure=cure)
