"""Reads XLS, with xlrd."""

import io
from collections.abc import Iterator
from typing import Any

import xlrd

from cardforge.tables.formats.number_formats import formatted
from cardforge.tables.grid import DateCell, FormulaCell, GridRow, Worksheet


def sheets(data: bytes) -> Iterator[Worksheet]:
    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )

    def text(cell: Any) -> str:
        match cell.ctype:
            case xlrd.XL_CELL_NUMBER:
                style = book.format_map.get(book.xf_list[cell.xf_index].format_key)
                return formatted(cell.value, (style and style.format_str) or "")
            case xlrd.XL_CELL_DATE:
                moment = xlrd.xldate_as_datetime(min(abs(cell.value), 2e6), book.datemode)
                return DateCell(str(moment).removesuffix(" 00:00:00"))
            case xlrd.XL_CELL_BOOLEAN:
                return "TRUE" if cell.value else "FALSE"
            case xlrd.XL_CELL_ERROR:
                return FormulaCell(xlrd.error_text_from_code.get(cell.value, "#ERROR!"))
        return str(cell.value)

    for sheet in book.sheets():
        if not sheet.visibility:
            lines = [GridRow(at, list(map(text, row))) for at, row in enumerate(sheet, 1)]
            merged = [(top + 1, end, at, stop - at) for top, end, at, stop in sheet.merged_cells]
            comments = [(row + 1, note.text) for (row, _), note in sheet.cell_note_map.items()]
            yield Worksheet(sheet.name, lines, merged, comments)
