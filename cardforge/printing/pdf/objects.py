"""Short ways to make ReportLab's PDF objects."""

from typing import Any

from isal import isal_zlib
from reportlab.pdfbase.pdfdoc import PDFDictionary, PDFObject, PDFStream

# At levels 1 and 2, about one process in a hundred packs the same data into other bytes.
_STEADY_LEVEL = 3


class Syntax(PDFObject):
    """An object that is written out already. For pages, ReportLab's dictionaries are too slow."""

    def __init__(self, data: bytes) -> None:
        self.data = data

    def format(self, document: object) -> bytes:
        return self.data


def plain_stream(data: bytes) -> Syntax:
    packed = isal_zlib.compress(data, _STEADY_LEVEL)
    return Syntax(
        b"<</Filter /FlateDecode /Length %d>>\nstream\n%bendstream\n" % (len(packed), packed)
    )


def dictionary(**entries: Any) -> PDFDictionary:
    """Strings among the values are PDF syntax, such as `/Name` or `[0 0 1 1]`."""
    # Given text, ReportLab would encode it again, slowly, as if it were for people to read.
    return PDFDictionary(
        {
            key: value.encode("ascii") if isinstance(value, str) else value
            for key, value in entries.items()
            if value is not None
        }
    )


def text_string(text: str) -> str:
    """Text for people or programs to read, in any alphabet."""
    if text.isascii() and text.isprintable() and not any(sign in text for sign in "()\\"):
        return f"({text})"
    return f"<feff{text.encode('utf-16-be').hex()}>"


def stream(data: bytes, **entries: Any) -> PDFStream:
    """Compressed at once, so that a long document holds no raw pages in memory."""
    if "Filter" not in entries:
        data, entries["Filter"] = isal_zlib.compress(data, _STEADY_LEVEL), "/FlateDecode"
    return PDFStream(dictionary(**entries), data)
