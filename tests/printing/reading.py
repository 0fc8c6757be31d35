"""Reads a PDF back, as a person with a ruler would. Measures are mm from the top left."""

import re
import zlib
from functools import cached_property
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

MM = 25.4 / 72
WHITE = (255, 255, 255)
_STREAM = re.compile(rb"\nstream\n(x.*?)endstream\n", re.DOTALL)


class Word(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    points: float

    @property
    def center(self):
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2


class Page:
    def __init__(self, document, index):
        self._document = document
        self._index = index
        self.width, self.height = (side * MM for side in document.get_page_size(index))

    @cached_property
    def pdfium(self):
        return self._document[self._index]

    @cached_property
    def _text(self):
        return self.pdfium.get_textpage()

    @property
    def text(self):
        return self._text.get_text_range()

    def find(self, text):
        found = self._text.search(text, match_case=True, match_whole_word=True).get_next()
        assert found, f"{text!r} is not in {self.text!r}"
        first, count = found
        boxes = [self._text.get_charbox(index) for index in range(first, first + count)]
        lefts, bottoms, rights, tops = zip(*boxes, strict=True)
        return Word(
            min(lefts) * MM,
            self.height - max(tops) * MM,
            max(rights) * MM,
            self.height - min(bottoms) * MM,
            round(raw.FPDFText_GetFontSize(self._text, first), 1),
        )

    def picture(self, per_mm=4):
        return self.pdfium.render(scale=per_mm * MM).to_pil().convert("RGB")

    def colors(self, per_mm=4):
        """A function from a place to the colour there."""
        picture = self.picture(per_mm)
        return lambda x, y: picture.getpixel((int(x * per_mm), int(y * per_mm)))


class Pdf(list):
    """Its pages."""

    def __init__(self, path):
        self.data = path.read_bytes()
        document = pypdfium2.PdfDocument(self.data)
        super().__init__(Page(document, index) for index in range(len(document)))

    @property
    def text(self):
        return "\n".join(page.text for page in self)

    @property
    def text_by_glyph(self):
        """What is left without /ActualText, which many readers ignore."""

        def without_hints(stream):
            unpacked = zlib.decompress(stream[1]).replace(b"/ActualText", b"/Ignored")
            return b"\nstream\n" + zlib.compress(unpacked).ljust(len(stream[1])) + b"endstream\n"

        document = pypdfium2.PdfDocument(_STREAM.sub(without_hints, self.data))
        return "\n".join(page.get_textpage().get_text_range() for page in document)

    @property
    def operators(self):
        """Every compressed stream that draws."""
        unpacked = map(zlib.decompress, _STREAM.findall(self.data))
        return b"".join(stream for stream in unpacked if stream.isascii()).decode()
