"""Reads XLSX, ODS and XLS workbooks, each cell as its sheet shows it."""

import io
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace
from zipfile import ZipFile

from cardforge.model.errors import CardforgeError, counted, did_you_mean, quoted
from cardforge.tables.formats.input_file import InputFile
from cardforge.tables.formats.size_guard import refuse_oversized_archive
from cardforge.tables.grid import HEADER_SEARCH_DEPTH, Grid, GridRow, Worksheet, filled_lines
from cardforge.tables.readings.column_matcher import ColumnMatcher
from cardforge.tables.readings.header_line import known_header

WORKBOOK_START = b"PK\x03\x04|\xd0\xcf\x11\xe0"
_WORD = re.compile(r"[^\W\d]{2}")


def read_workbook(file: InputFile) -> Grid:
    source = file.source
    if not re.match(WORKBOOK_START, file.data):
        raise CardforgeError(f"{source}: not a workbook; if it is text, end its name in .csv")
    try:
        grids = {sheet.name: _grid(sheet, source) for sheet in _visible_sheets(file.data, source)}
    except CardforgeError:
        raise
    except Exception:  # The parsers have no common class for a damaged file.
        raise CardforgeError(
            f"{source}: not a readable workbook (damaged, or locked with a password); "
            "save it again as XLSX or CSV"
        ) from None
    filled = {name: grid for name, grid in grids.items() if grid.lines}
    return _chosen_sheet(filled, source, file.titles, file.options.sheet)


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


def _chosen_sheet(
    sheets: dict[str, Grid], source: str, titles: ColumnMatcher, wanted: str | None
) -> Grid:
    """Chooses the first with the most known titles above some rows, or else the wordiest."""
    if wanted is not None:
        if wanted not in sheets:
            hint = did_you_mean(wanted, sheets)
            raise CardforgeError(f"{source}: has no sheet {quoted(wanted)}; {hint}")
        return sheets[wanted]
    if not sheets:
        return Grid(source, [])

    def merit(name: str) -> tuple[int, int]:
        lines = sheets[name].lines
        index = known_header(replace(sheets[name], lines=lines[:HEADER_SEARCH_DEPTH]), titles)
        if index is None or index == len(lines) - 1:
            return 0, sum(bool(_WORD.search(cell)) for line in lines[:1000] for cell in line.cells)
        return titles.score(lines[index].cells), 0

    best = max(sheets, key=merit)
    if others := ", ".join(quoted(name) for name in sheets if name != best):
        note = f"read the sheet {quoted(best)} and not {others} (--sheet names another)"
        sheets[best].reading.notes.append(note)
        sheets[best].reading.advice.append(f"{source}: {note}")
    return sheets[best]


def _grid(sheet: Worksheet, source: str) -> Grid:
    """Makes a sheet's grid, in which a cell merged downwards holds for each row beside it."""
    lines = filled_lines(sheet.lines, source)
    numbers = [line.number for line in lines]
    for top, bottom, place in sheet.merged:
        first = bisect_left(numbers, top)
        if numbers[first : first + 1] == [top] and (cell := lines[first].at(place)):
            for index in range(first + 1, bisect_right(numbers, bottom)):
                number, cells = lines[index]
                before = map(lines[index].at, range(place))
                lines[index] = GridRow(number, [*before, cell, *cells[place + 1 :]])
    grid = Grid(source, lines, "{source}: row {number}")
    grid.reading.sheet = sheet.name
    if sheet.comments:
        row, text = min(sheet.comments)
        grid.reading.warnings.append(
            f"{source}: left {counted(len(sheet.comments), 'cell comment')} behind, such as "
            f"{quoted(' '.join(text.split()))} in row {row}; a column would bring them in"
        )
    return grid
