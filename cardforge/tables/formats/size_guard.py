"""Refuses by its bytes what is plainly past a limit. As text or cells, it would fill the memory."""

import re
from typing import TYPE_CHECKING

from cardforge.model.errors import CardforgeError
from cardforge.model.limits import MAX_FILE_BYTES, MAX_LINES, MAX_ROWS, MAX_VALUES
from cardforge.tables.grid import LONG_CELL, MANY_COLUMNS, too_many_rows

if TYPE_CHECKING:
    from zipfile import ZipFile

_CELL_STRIDE = 1_000_000
_LINE_STRIDE = 4_000_000  # A list on one line is shorter.
_LARGE_XML = 10_000_000
_FILLED_ROW_END = re.compile(rb"</(?:v|is)></c>(?:<c [^>]*/>)*</row>")
_JSON_START = re.compile(rb"[^\w\[{]{0,100}[\[{]")


def refuse_oversized_text(data: bytes, source: str) -> None:
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise CardforgeError(f"{source}: past the limit of {MAX_LINES:,} lines; split it")
    is_json = _JSON_START.match(data)
    if is_json and (values := data.count(b",")) > MAX_VALUES:
        raise CardforgeError(f"{source}: past the limit of {MAX_VALUES:,} values; split it")
    # So many, with hardly an object or an inner array, are the rows of one flat array.
    if is_json and values > 4 * MAX_ROWS + 100 * (data.count(b"[") + data.count(b":")):
        raise too_many_rows(source)
    if (start := _stretch_without(b"\n\r,;\t", data)) is not None:
        raise CardforgeError(f"{source}:{_line_at(start, data)}: {LONG_CELL}")
    if not is_json and (start := _stretch_without(b"\n\r", data, _LINE_STRIDE)) is not None:
        cause = f"a line is past the limit of 4 MB: it is {MANY_COLUMNS}, or {LONG_CELL}"
        raise CardforgeError(f"{source}:{_line_at(start, data)}: {cause}")


def refuse_oversized_archive(archive: "ZipFile", source: str) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
        cause = "unpacks to more than the limit of 50 MB a file; save it as CSV"
        raise CardforgeError(f"{source}: {cause}")
    for member in archive.infolist():
        if member.file_size > _LARGE_XML and member.filename.endswith(".xml"):
            xml = archive.read(member)
            if _stretch_without(b"<", xml) is not None:
                raise CardforgeError(f"{source}: {LONG_CELL}")
            if sum(1 for _ in _FILLED_ROW_END.finditer(xml)) > MAX_ROWS + 1:
                raise too_many_rows(source)


def _stretch_without(marks: bytes, data: bytes, length: int = _CELL_STRIDE) -> int | None:
    """Finds where a long stretch has none of these bytes; any of twice the length is found."""
    starts = range(0, len(data) - length, length)
    bare = (at for at in starts if all(data.find(mark, at, at + length) < 0 for mark in marks))
    return next(bare, None)


def _line_at(place: int, data: bytes) -> int:
    return data.count(b"\n", 0, place) + 1
