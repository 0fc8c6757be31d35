"""Writes a deck for editors: CSV, TSV, XLSX or JSON."""

import io
import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError
from cardforge.model.fields import Field, Value, as_text, members
from cardforge.model.files import write_bytes
from cardforge.tables.fingerprints import Stamp, fingerprint
from cardforge.tables.formats.delimited import write_delimited
from cardforge.tables.formula_escaping import apostrophe_kept, guarded_rows
from cardforge.tables.readings.column_matcher import FINGERPRINT

Cells = Sequence[Sequence[Value]]

_LAST_SHEET_ROW = 1_048_575
_MAX_DROP_DOWN = 20
_HEADING = {"bold": True, "font_color": "white", "bg_color": "#264653"}
_SUGGESTED = {"bg_color": "#FFF3C4", "italic": True}


def write_table(deck: Deck, path: Path, stamp: Stamp | None = None) -> None:
    columns, stamp = deck.kind.columns, stamp or Stamp.of(deck, is_part=False)
    cells = [[*map(row.get, columns), fingerprint(stamp, row, columns)] for row in deck.rows]
    write_cells(path, deck.name, [*deck.kind.fields.values(), FINGERPRINT], cells)


def write_cells(path: Path, name: str, fields: Sequence[Field], cells: Cells) -> None:
    if (write := _WRITERS.get(path.suffix.lower())) is None:
        raise CardforgeError(f"{path}: end the name in one of {', '.join(_WRITERS)}")
    data = write(name, fields, cells)
    write_bytes(path, data)


def _delimited(separator: str, name: str, fields: Sequence[Field], cells: Cells) -> bytes:
    header = [field.name for field in fields]
    return write_delimited([header, *guarded_rows(cells)], separator, "\r\n").encode("utf-8-sig")


def _json(name: str, fields: Sequence[Field], cells: Cells) -> bytes:
    names = [field.name for field in fields]
    rows = ([apostrophe_kept(v) if isinstance(v, str) else v for v in row] for row in cells)
    objects = (json.dumps(dict(zip(names, row, strict=True)), ensure_ascii=False) for row in rows)
    return ("[\n" + ",\n".join(objects) + "\n]\n").encode()


def _xlsx(name: str, fields: Sequence[Field], cells: Cells) -> bytes:
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        # Excel keeps this name for itself, and calls a workbook that uses it damaged.
        sheet = book.add_worksheet(f"{name} deck" if name.lower() == "history" else name[:31])
        listing = next((at for at, field in enumerate(fields) if field.type == "suggested"), None)
        unconfirmed = [members(None if listing is None else row[listing]) for row in cells]
        for column, field in enumerate(fields):
            values = [row[column] for row in cells]
            look = _column_style(field) | {"text_wrap": any("\n" in as_text(v) for v in values)}
            plain, marked = book.add_format(look), book.add_format(look | _SUGGESTED)
            longest = max((len(as_text(value)) for value in values), default=0)
            width = 13 if field is FINGERPRINT else min(max(longest, len(field.name) + 3) + 2, 40)
            sheet.set_column(column, column, width, plain)
            sheet.write_string(0, column, field.name, book.add_format(look | _HEADING))
            for row, value in enumerate(values, 1):
                style = marked if field.name in unconfirmed[row - 1] else plain
                if isinstance(value, str):
                    sheet.write_string(row, column, apostrophe_kept(value), style)
                elif value is not None:
                    sheet.write_number(row, column, value, style)
            if allowed := _drop_down(field):
                rule = {"validate": "list", "source": allowed}
                sheet.data_validation(1, column, _LAST_SHEET_ROW, column, rule)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(cells), len(fields) - 1)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    return file.getvalue()


def _column_style(field: Field) -> dict[str, Any]:
    if field.is_numeric:
        return {"align": "center"}
    # The text format keeps what editors type from turning into dates and formulas, too.
    is_bookkeeping = field is FINGERPRINT or field.name == "id"
    return {"num_format": "@", "font_color": "#8A8A8A" if is_bookkeeping else "black"}


def _drop_down(field: Field) -> list[str] | list[int]:
    if field.choices:
        fits_excel = len(",".join(field.choices)) <= 255
        return list(field.choices) if fits_excel else []
    if field.type == "integer" and field.minimum is not None and field.maximum is not None:
        numbers = range(field.minimum, field.maximum + 1)
        return list(numbers) if len(numbers) <= _MAX_DROP_DOWN else []
    return []


_WRITERS: dict[str, Callable[[str, Sequence[Field], Cells], bytes]] = {
    ".csv": partial(_delimited, ","),
    ".tsv": partial(_delimited, "\t"),
    ".xlsx": _xlsx,
    ".json": _json,
}
