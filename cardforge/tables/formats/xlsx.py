"""XLSX: calamine reads the values, and the XML tells formats, failed formulas and comments."""

import datetime
import io
import posixpath
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from cardforge.model.errors import CardforgeError
from cardforge.model.limits import MAX_ROWS
from cardforge.tables.formats.number_formats import PLAIN_FORMATS, bare_number, formatted
from cardforge.tables.grid import (
    DateCell,
    FormulaCell,
    GridRow,
    Worksheet,
    filled_lines,
    too_many_rows,
)

# calamine holds a sheet as a full rectangle, so one far-off cell could take all memory.
_MAX_CELLS = 20_000_000
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c (?=[^>]*?\br="([A-Z]{1,3})(\d+)")[^>]*(?<!/)>')
_REFERENCE = re.compile(r"([A-Z]+)(\d+)")
_BUILT_IN_FORMATS = {
    1: "0",
    2: "0.00",
    9: "0%",
    10: "0.00%",
    12: "# ?/?",
    13: "# ??/??",
    **dict.fromkeys((3, 37, 38, 41), "#,##0"),
    **dict.fromkeys((4, 39, 40, 43), "#,##0.00"),
    **dict.fromkeys((5, 6, 42), "$#,##0"),
    **dict.fromkeys((7, 8, 44), "$#,##0.00"),
    **dict.fromkeys((11, 48), "0.00E+00"),
}


def sheets(data: bytes, archive: ZipFile, source: str) -> Iterator[Worksheet]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    for name in archive.namelist():
        if "worksheets/" in name and name.endswith(".xml"):
            _refuse_if_huge(archive.read(name), source)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    members, formats = _members_and_formats(archive)
    for each in book.sheets_metadata:
        if each.visible != SheetVisibleEnum.Visible:
            continue
        sheet, member = book.get_sheet_by_name(each.name), members.get(each.name)
        rows = sheet.to_python(skip_empty_area=False)
        for row, place, cell in _marked_cells(archive.read(member), formats) if member else ():
            rows += [[] for _ in range(row - len(rows))]
            cells = rows[row - 1]
            cells += [""] * (place + 1 - len(cells))
            if isinstance(cell, FormulaCell):
                cells[place] = cell
            elif type(number := cells[place]) in (int, float):
                cells[place] = formatted(number, cell)  # type: ignore[arg-type]
        lines = (GridRow(number, list(map(_text, row))) for number, row in enumerate(rows, 1))
        merged = [(a[0] + 1, b[0] + 1, a[1]) for a, b in sheet.merged_cell_ranges or ()]
        comments = list(_comments(archive, member)) if member else []
        yield Worksheet(each.name, filled_lines(lines, source), merged, comments)


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int | float):
        return bare_number(cell)
    return (
        DateCell(cell)
        if isinstance(cell, datetime.date | datetime.time | datetime.timedelta)
        else ""
    )


def _members_and_formats(archive: ZipFile) -> tuple[dict[str, str], dict[str, str]]:
    """The archive's member for each sheet, and the format code of each style that has one."""
    book = next((name for name in archive.namelist() if name.endswith("workbook.xml")), None)
    if book is None:
        return {}, {}
    links = list(_links(archive, book))
    targets = {link.get("Id"): member for link, member in links}
    members = {
        sheet.get("name", ""): targets[link]
        for sheet in fromstring(archive.read(book)).iterfind(".//{*}sheet")
        for attribute, link in sheet.items()
        if attribute.endswith("}id") and link in targets
    }
    formats = {}
    for styles in _linked(archive, book, "/styles"):
        own = styles.iterfind("{*}numFmts/{*}numFmt")
        codes = _BUILT_IN_FORMATS | {
            int(e.attrib["numFmtId"]): e.get("formatCode", "") for e in own
        }
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
            if (code := codes.get(int(style.get("numFmtId", 0)), "")).lower() not in PLAIN_FORMATS:
                formats[str(index)] = code
    return members, formats


def _marked_cells(xml: bytes, formats: dict[str, str]) -> Iterator[tuple[int, int, str]]:
    """The row and place of each failed formula, and of each number with its format code."""
    if not (formats or b't="e"' in xml or b"f>" in xml):
        return
    row = 0
    for _, line in iterparse(io.BytesIO(xml)):
        if not line.tag.endswith("}row"):
            continue
        row, place = int(line.get("r", row + 1)), -1
        for cell in line:
            reference, type = _REFERENCE.match(cell.get("r", "")), cell.get("t", "n")
            place = _column_number(reference[1]) - 1 if reference else place + 1
            if type in ("n", "e"):
                formula, value = cell.findtext("{*}f"), cell.findtext("{*}v")
                if type == "e" or (formula and not value):
                    yield row, place, FormulaCell(value or f"={formula}")
                elif value and (code := formats.get(cell.get("s", "0"))):
                    yield row, place, code
        line.clear()


def _comments(archive: ZipFile, member: str) -> Iterator[tuple[int, str]]:
    for comments in _linked(archive, member, "/comments"):
        for comment in comments.iterfind(".//{*}comment"):
            reference = _REFERENCE.match(comment.get("ref", ""))
            yield int(reference[2]) if reference else 1, "".join(comment.itertext())


def _links(archive: ZipFile, member: str) -> Iterator[tuple[Element, str]]:
    folder, name = posixpath.split(member)
    names, links = set(archive.namelist()), posixpath.join(folder, "_rels", f"{name}.rels")
    for link in fromstring(archive.read(links)) if links in names else ():
        target = posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
        if target in names:
            yield link, target


def _linked(archive: ZipFile, member: str, type: str) -> Iterator[Element]:
    for link, target in _links(archive, member):
        if link.get("Type", "").endswith(type):
            yield fromstring(archive.read(target))


def _refuse_if_huge(sheet_xml: bytes, source: str) -> None:
    letters, rows = set(), set()
    for cell in _FILLED_CELL.finditer(sheet_xml):
        letters.add(cell[1])
        rows.add(cell[2])
    if len(rows) > MAX_ROWS + 1:
        raise too_many_rows(source)
    last_column = max(map(bytes.decode, letters), key=_column_number, default="A")
    if _column_number(last_column) * (last_row := max(map(int, rows), default=0)) > _MAX_CELLS:
        raise CardforgeError(
            f"{source}: a sheet reaches to cell {last_column}{last_row}, past the limit of "
            f"{_MAX_CELLS:,} cells; delete what lies outside the table"
        )


def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * int(26**power) for power, letter in enumerate(letters[::-1]))
