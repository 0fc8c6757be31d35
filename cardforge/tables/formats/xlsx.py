"""Reads XLSX row by row, with openpyxl's parsers.

`load_workbook` will not do: it finds no sheet in a Strict file, fails on styles and filters that
have no bearing on the text, and makes an object of each cell in a merged column.
"""

import io
import re
import warnings
from collections.abc import Iterator
from typing import IO, Any
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils import coordinate_to_tuple
from openpyxl.worksheet._reader import FORMULA_TAG, ROW_TAG, WorkSheetParser
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.xml.constants import ARC_STYLE, COMMENTS_NS, REL_NS, SHEET_MAIN_NS

from cardforge.model.errors import CardforgeError
from cardforge.model.limits import MAX_COLUMNS
from cardforge.tables.formats.number_formats import date_cell, formatted
from cardforge.tables.grid import MANY_COLUMNS, FormulaCell, GridRow, Worksheet

_MAX_CELLS = 10_000_000  # Blank ones too, which cost a file nothing.
_BUILT_IN_FORMATS = BUILTIN_FORMATS | {44: "$#,##0.00"}  # openpyxl's lacks its semicolons.
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")
_STRICT_NAMESPACES = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": SHEET_MAIN_NS,
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": REL_NS,
}


class _Archive(ZipFile):
    """Gives the parts of a Strict file the only namespaces that openpyxl knows."""

    def open(self, *arguments: Any, **options: Any) -> IO[bytes]:
        with super().open(*arguments, **options) as member:
            xml = member.read()
        for strict, usual in _STRICT_NAMESPACES.items():
            xml = xml.replace(strict, usual.encode())
        return io.BytesIO(xml)


def sheets(data: bytes, source: str) -> list[Worksheet]:
    with warnings.catch_warnings(action="ignore"):  # They name what openpyxl could not write back.
        book = ExcelReader(io.BytesIO(data), keep_links=False)
        book.archive = _Archive(io.BytesIO(data))
        book.read_manifest()
        book.read_strings()
        book.read_workbook()
        formats = _number_formats(book.archive)
        return [
            _sheet(book, sheet.name, link.target, formats, source)
            for sheet, link in book.parser.find_sheets()
            if sheet.state == "visible"
        ]


def _sheet(book: Any, name: str, part: str, formats: dict[int, str], source: str) -> Worksheet:
    dates = {style for style, code in formats.items() if is_date_format(code)}
    xml = book.archive.open(part)
    parser: Any = WorkSheetParser(xml, book.shared_strings, True, book.wb.epoch, dates)
    sheet, size = Worksheet(name, [], [], list(_comments(book.archive, part))), 0
    for _, element in iterparse(xml):
        if element.tag == ROW_TAG:
            number, cells = parser.parse_row(element)
            filled = {
                cell["column"]: text
                for cell, own in zip(cells, element, strict=True)
                if (text := _shown(cell, own, formats)).strip()
            }
            if (width := max(filled, default=0)) > MAX_COLUMNS:
                raise CardforgeError(f"{source}: row {number}: {MANY_COLUMNS}")
            if (size := size + width) > _MAX_CELLS:
                cause = f"past the limit of {_MAX_CELLS:,} cells; delete those outside the table"
                raise CardforgeError(f"{source}: row {number}: {cause}")
            sheet.lines.append(GridRow(number, [filled.get(at + 1, "") for at in range(width)]))
            element.clear()
        elif element.tag.endswith("}mergeCell"):
            area = CellRange(element.attrib["ref"])
            width = area.size["columns"]
            sheet.merged.append((area.min_row, area.max_row, area.min_col - 1, width))
    return sheet


def _shown(cell: dict[str, Any], xml: Element, formats: dict[int, str]) -> str:
    value, type = cell["value"], cell["data_type"]
    if value is None:
        formula = type in ("n", "e") and xml.findtext(FORMULA_TAG)
        return FormulaCell(f"={formula}") if formula else ""
    match type:
        case "n":
            return formatted(value, formats.get(cell["style_id"], ""))
        case "b":
            return str(value).upper()
        case "d":
            return date_cell(value, formats.get(cell["style_id"], ""))
        case "e":
            return FormulaCell(value)
    return _ESCAPED_CONTROL.sub(lambda found: chr(int(found[1], 16)), value)


def _comments(archive: ZipFile, part: str) -> Iterator[tuple[int, str]]:
    links = get_rels_path(part)  # type: ignore[no-untyped-call]
    if links in archive.namelist():
        for link in get_dependents(archive, links).find(COMMENTS_NS):
            for comment in fromstring(archive.read(link.target)).iterfind(".//{*}comment"):
                yield coordinate_to_tuple(comment.attrib["ref"])[0], "".join(comment.itertext())


def _number_formats(archive: ZipFile) -> dict[int, str]:
    """Gives the format code of each cell style, by the style's number."""
    if ARC_STYLE not in archive.namelist():
        return {}
    styles = fromstring(archive.read(ARC_STYLE))
    codes = _BUILT_IN_FORMATS | {
        int(own.attrib["numFmtId"]): own.get("formatCode", "")
        for own in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    return {
        number: codes.get(int(style.get("numFmtId", 0)), "")
        for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    }
