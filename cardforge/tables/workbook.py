"""XLSX and ODS workbooks."""

import datetime
import io
import re
import zipfile

from cardforge.model.errors import CardforgeError
from cardforge.model.limits import MAX_FILE_BYTES
from cardforge.tables.grid import DateCell, Grid, Line, filled_lines

# The reader holds a sheet as a full rectangle, so one far-off cell could take all memory.
_MAX_CELLS = 20_000_000
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(data: bytes, source: str) -> dict[str, Grid]:
    """The visible sheets that hold something, by name."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(b"PK"):
            _refuse_if_huge(data, source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        cells_by_sheet = {
            sheet.name: book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
    except (CardforgeError, KeyboardInterrupt):
        raise
    except BaseException:  # A panic in the reader's Rust code is not an Exception.
        raise CardforgeError(
            f"{source}: not a readable workbook (damaged, or locked with a password); "
            "save it again as XLSX or CSV"
        ) from None
    grids = {}
    for name, rows in cells_by_sheet.items():
        lines = (Line(number, list(map(_text, row))) for number, row in enumerate(rows, 1))
        if filled := filled_lines(lines, source):
            grids[name] = Grid(source, filled, "{source}: row {number}")
    return grids


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, datetime.date | datetime.time | datetime.timedelta):
        return DateCell(cell)
    if isinstance(cell, bool):
        return str(cell).upper()
    return f"{cell:.15g}"


def _refuse_if_huge(data: bytes, source: str) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
            raise CardforgeError(
                f"{source}: unpacks to more than the limit of 50 MB a file; save it as CSV"
            )
        for name in archive.namelist():
            if "worksheets/" in name and name.endswith(".xml"):
                _refuse_far_cells(archive.read(name), source)


def _refuse_far_cells(sheet_xml: bytes, source: str) -> None:
    letters, last_row = set(), 0
    for cell in _FILLED_CELL.finditer(sheet_xml):
        letters.add(cell[1].decode())
        last_row = max(last_row, int(cell[2]))
    last_column = max(letters, key=lambda name: (len(name), name), default="A")
    width = sum((ord(letter) - 64) * 26**power for power, letter in enumerate(last_column[::-1]))
    if width * last_row > _MAX_CELLS:
        raise CardforgeError(
            f"{source}: a sheet reaches to cell {last_column}{last_row}, past the limit of "
            f"{_MAX_CELLS:,} cells; delete what lies outside the table"
        )
