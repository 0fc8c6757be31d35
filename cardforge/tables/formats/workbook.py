"""XLSX, ODS and XLS workbooks, each cell as its sheet shows it."""

import io
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from zipfile import ZipFile

from cardforge.model.errors import CardforgeError, counted, quoted
from cardforge.model.limits import MAX_FILE_BYTES
from cardforge.tables.formats.size_guard import stretch_without
from cardforge.tables.grid import LONG_CELL, Grid, GridRow, Worksheet

_LARGE = 10_000_000


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(data: bytes, source: str) -> dict[str, Grid]:
    """The visible sheets that hold something, by name."""
    try:
        return {sheet.name: _grid(sheet, source) for sheet in _sheets(data, source) if sheet.lines}
    except (CardforgeError, KeyboardInterrupt):
        raise
    except BaseException:  # A panic in calamine's Rust code is not an Exception.
        raise CardforgeError(
            f"{source}: not a readable workbook (damaged, or locked with a password); "
            "save it again as XLSX or CSV"
        ) from None


def _sheets(data: bytes, source: str) -> Iterable[Worksheet]:
    from cardforge.tables.formats import ods, xls, xlsx

    if not data.startswith(b"PK"):
        return xls.sheets(data, source)
    archive = ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
        raise CardforgeError(
            f"{source}: unpacks to more than the limit of 50 MB a file; save it as CSV"
        )
    for member in archive.infolist():
        is_large_xml = member.file_size > _LARGE and member.filename.endswith(".xml")
        if is_large_xml and stretch_without(b"<", archive.read(member)) is not None:
            raise CardforgeError(f"{source}: {LONG_CELL}")
    if "content.xml" in archive.namelist():
        return ods.sheets(archive, source)
    return xlsx.sheets(data, archive, source)


def _grid(sheet: Worksheet, source: str) -> Grid:
    """A cell merged downwards, such as a card's number, holds for each filled row beside it."""
    lines, numbers = list(sheet.lines), [line.number for line in sheet.lines]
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
