"""Embedding the glyphs that a PDF uses, so that its text prints anywhere and can be searched.

ReportLab's own fonts are addressed by character, which shaped text cannot be, and exclude the
CFF outlines that most CJK fonts have.

A font tells readers one text for each glyph. That is too little for Hindi, or for a word that is
wrapped, and many readers ignore /ActualText. Such text is drawn in a mute font, and spelled out
unseen in the same place, as on a scanned page.
"""

import hashlib
import re
from collections.abc import Iterable, Sequence
from functools import cache, partial
from typing import Any

import uharfbuzz as hb
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary

from cardforge.model.errors import CardforgeError
from cardforge.printing.pdf.objects import dictionary, stream
from cardforge.printing.typesetting.fonts import Font, Glyph, built_in_font

_SUBSET_FLAGS = (
    hb.SubsetFlags.RETAIN_GIDS
    | hb.SubsetFlags.CFF_IDENTITY_CHARSET
    | hb.SubsetFlags.DOWNGRADE_CFF2
    | hb.SubsetFlags.NO_HINTING
    | hb.SubsetFlags.NO_LAYOUT_CLOSURE
)
_SHAPING_TABLES = (b"GSUB", b"GPOS", b"GDEF", b"BASE", b"MATH")
_UNICODE_MAP = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <ffff> endcodespacerange
{}endcmap CMapName currentdict /CMap defineresource pop end end"""


class EmbeddedFont(dict[Glyph, str]):
    """Each glyph used so far, as a piece of a TJ array that begins and ends inside a string."""

    def __init__(self, font: Font, name: str) -> None:
        self.font = font
        self.name = name
        self._texts: dict[int, str] = {}
        self._has_raised_glyphs = False

    def __missing__(self, glyph: Glyph) -> str:
        self._texts.setdefault(glyph.id, self._text(glyph))
        self._has_raised_glyphs |= glyph.dy != 0
        kerning = self._width(glyph.id) + glyph.dx - glyph.advance
        before, after = f">{-glyph.dx}<" if glyph.dx else "", f">{kerning} <" if kerning else ""
        self[glyph] = f"{before}{glyph.id:04x}{after}"
        return self[glyph]

    @property
    def is_used(self) -> bool:
        return bool(self._texts)

    def strings(self, glyphs: Sequence[Glyph]) -> Iterable[tuple[int, str]]:
        """Gives the contents of TJ arrays that start at the run's origin, each with its rise."""
        string = f"<{''.join(map(self.__getitem__, glyphs))}>".replace("<>", "")
        if not self._has_raised_glyphs:
            return ((0, string),)
        stretches: list[tuple[int, str]] = []
        pen = 0
        for glyph in glyphs:
            same_rise = stretches and stretches[-1][0] == glyph.dy
            before = stretches.pop()[1] if same_rise else f">{-pen} <" if pen else ""
            stretches.append((glyph.dy, before + self[glyph]))
            pen += glyph.advance
        return [(rise, f"<{string}>".replace("<>", "")) for rise, string in stretches]

    def definition(self, document: Any) -> PDFDictionary:
        ids = sorted(self._texts)
        digest = hashlib.sha256(f"{ids}{self.font.variation or ''}".encode()).digest()
        tag = "".join(chr(65 + byte % 26) for byte in digest)
        own_name = self.font.face.get_name(hb.OTNameIdPredefined.POSTSCRIPT_NAME) or self.name
        if weight := self.font.variation.get("wght"):
            own_name = f"{own_name.partition('-')[0]}-{weight:.0f}"
        name = f"/{tag[:6]}+{re.sub('[^A-Za-z0-9-]', '', own_name)}"
        is_truetype = "glyf" in self.font.face.table_tags
        glyphs = dictionary(
            Type="/Font",
            Subtype="/CIDFontType2" if is_truetype else "/CIDFontType0",
            BaseFont=name,
            CIDSystemInfo="<</Registry (Adobe) /Ordering (Identity) /Supplement 0>>",
            CIDToGIDMap="/Identity" if is_truetype else None,
            FontDescriptor=document.Reference(self._descriptor(name, is_truetype)),
            W=f"[{' '.join(f'{each} [{self._width(each)}]' for each in ids)}]",
        )
        return dictionary(
            Type="/Font",
            Subtype="/Type0",
            BaseFont=name,
            Encoding="/Identity-H",
            DescendantFonts=PDFArray([document.Reference(glyphs)]),
            ToUnicode=stream(self._unicode_map().encode()),
        )

    def _text(self, glyph: Glyph) -> str:
        return glyph.text.replace("\xa0", " ").replace("\u202f", " ")  # as one would search

    def _width(self, glyph_id: int) -> int:
        return int(self.font.metrics.get_glyph_h_advance(glyph_id))

    def _descriptor(self, name: str, is_truetype: bool) -> PDFDictionary:
        subset = self._subset()
        if is_truetype:
            file = {"FontFile2": stream(subset.blob.data, Length1=len(subset.blob.data))}
        else:
            outlines = subset.reference_table("CFF ").data
            file = {"FontFile3": stream(outlines, Subtype="/CIDFontType0C")}
        extents = self.font.metrics.get_font_extents("ltr")
        return dictionary(
            Type="/FontDescriptor",
            FontName=name,
            Flags=4,
            FontBBox=f"[-1000 {extents.descender} 2000 {extents.ascender}]",
            ItalicAngle=0,
            Ascent=extents.ascender,
            Descent=extents.descender,
            CapHeight=self.font.cap_height,
            StemV=80,
            **file,
        )

    def _subset(self) -> Any:
        wanted = hb.SubsetInput()
        wanted.flags = _SUBSET_FLAGS
        wanted.glyph_set.update(self._texts)
        wanted.drop_table_tag_set.update(int.from_bytes(tag) for tag in _SHAPING_TABLES)
        if self.font.face.has_var_data:
            wanted.pin_all_axes_to_default(self.font.face)
            for axis, value in self.font.variation.items():
                wanted.pin_axis_location(self.font.face, axis, value)
        try:
            return hb.subset(self.font.face, wanted)
        except RuntimeError:
            raise CardforgeError(f"{self.font.source}: damaged, so it cannot be embedded") from None

    def _unicode_map(self) -> str:
        entries = [
            f"<{glyph_id:04x}> <{text.encode('utf-16-be').hex()}>\n"
            for glyph_id, text in sorted(self._texts.items())
        ]
        blocks = (entries[start : start + 100] for start in range(0, len(entries), 100))
        return _UNICODE_MAP.format(
            "".join(f"{len(block)} beginbfchar\n{''.join(block)}endbfchar\n" for block in blocks)
        )


class MuteFont(EmbeddedFont):
    """A font whose glyphs read as spaces; given no text at all, readers would make some up."""

    def _text(self, glyph: Glyph) -> str:
        return " "


class SpellingFont(EmbeddedFont):
    """An unseen font, in which any glyph can stand for any character, all equally wide."""

    WIDTH = 500

    def __init__(self, name: str) -> None:
        super().__init__(built_in_font("regular"), name)
        self._codes: dict[str, str] = {}

    def spell(self, text: str) -> str:
        for character in text:
            if character not in self._codes:
                self._texts[glyph_id := len(self._texts) + 1] = character
                self._codes[character] = f"{glyph_id:04x}"
        return f"<{''.join(map(self._codes.__getitem__, text))}>"

    def _width(self, glyph_id: int) -> int:
        return self.WIDTH


class EmbeddedFonts:
    def __init__(self) -> None:
        self.spelling = SpellingFont("F0")
        self.plain = cache(partial(self._added, EmbeddedFont))
        self.mute = cache(partial(self._added, MuteFont))
        self._all: list[EmbeddedFont] = [self.spelling]

    def used(self) -> list[EmbeddedFont]:
        return [font for font in self._all if font.is_used]

    def _added(self, kind: type[EmbeddedFont], font: Font) -> EmbeddedFont:
        self._all.append(kind(font, f"F{len(self._all)}"))
        return self._all[-1]
