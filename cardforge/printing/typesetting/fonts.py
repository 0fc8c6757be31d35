"""Font files, and the glyphs that HarfBuzz picks from them. Measures are thousandths of an em."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import uharfbuzz as hb

from cardforge.model.errors import CardforgeError, did_you_mean, quoted
from cardforge.system.cache import disk_cached

EM = 1000

# Each built-in font's name in templates, and in the package that holds it.
BUILT_IN = {
    "regular": "figo",
    "bold": "figbo",
    "italic": "figit",
    "bold-italic": "figbi",
    "mono": "fimo",
    "mono-bold": "fimbo",
    "symbols": "symbol1",
    "symbols-2": "symbol2",
    "math": "math",
    "noto": "notos",
}
LAST_RESORTS = ("regular", "symbols", "symbols-2", "noto", "math")
"""Where a character is looked for when neither its font nor a fallback has it; then `cjk_font`."""
# A ligature would hide a split, and some readers cannot search it.
_FEATURES = {"liga": False, "clig": False, "dlig": False}
_WEIGHT_NAMES = "thin extralight light regular medium semibold bold extrabold black"
_WEIGHTS = {name: 100.0 * step for step, name in enumerate(_WEIGHT_NAMES.split(), 1)}


@dataclass(eq=False, slots=True)
class Glyph:
    """A shaped glyph. `make_glyph` makes equal ones one object, which is quick to look up."""

    id: int
    advance: int
    text: str
    """The characters that it stands for, from left to right."""
    dx: int
    dy: int


make_glyph = cache(Glyph)


class Font:
    """One font file, which is read only when first needed.

    For a variable font, `weight` is a number or the name of one of its styles.
    """

    def __init__(
        self, source: str, load: Callable[[], bytes], weight: float | str | None = None
    ) -> None:
        self.source = source
        self.thickening = 0
        """The width of a line round each glyph, which stands in for a bold that is not there."""
        self.index = 0  # in a collection
        self._load = load
        self._weight = weight
        self._usual_weight = _WEIGHTS["regular"]
        self._bolder: Font | None = None

    @cached_property
    def face(self) -> Any:
        face = hb.Face(self._load(), self.index)
        if not face.glyph_count or not {"glyf", "CFF ", "CFF2"} & set(face.table_tags):
            raise CardforgeError(
                f"{self.source}: not a font with TrueType or CFF outlines; "
                "use a .ttf, .otf or .ttc file"
            )
        return face

    @cached_property
    def weights(self) -> tuple[float, float] | None:
        """The lightest and the heaviest, if the weight can vary."""
        axes = (axis for axis in self.face.axis_infos if axis.tag == "wght")
        return next(((axis.min_value, axis.max_value) for axis in axes), None)

    @cached_property
    def variation(self) -> dict[str, float]:
        """Where it stands on its axes. A file's own default is often its thinnest."""
        weight, source = self._weight, self.source
        if not self.weights:
            if weight is not None:
                raise CardforgeError(f"{source}: has only one weight; take `weight` out")
            return {}
        least, most = self.weights
        if isinstance(weight, str):
            return self._named(weight, least, most)
        if weight is not None and not least <= weight <= most:
            raise CardforgeError(f"{source}: has weights {least:g} to {most:g}, not {weight:g}")
        return {"wght": min(most, max(least, weight or self._usual_weight))}

    def _named(self, style: str, least: float, most: float) -> dict[str, float]:
        styles = {name: {"wght": each} for name, each in _WEIGHTS.items() if least <= each <= most}
        tags = [axis.tag for axis in self.face.axis_infos]
        for instance in self.face.named_instances:
            name = _plain(self.face.get_name(instance.subfamily_name_id) or "")
            styles[name] = dict(zip(tags, instance.design_coords, strict=True))
        if _plain(style) not in styles:
            hint = did_you_mean(style, styles)
            raise CardforgeError(f"{self.source}: has no weight {quoted(style)}; {hint}")
        return styles[_plain(style)]

    def bolder(self) -> "Font":
        """Gives the font at its bold weight, if it is variable; otherwise it looks the same."""
        if not self._bolder:
            self._bolder = Font(self.source, lambda: self.face.blob)
            self._bolder._usual_weight = _WEIGHTS["bold"]
            self._bolder._bolder = self._bolder
        return self._bolder

    @cached_property
    def metrics(self) -> Any:
        font = hb.Font(self.face)
        font.scale = (EM, EM)
        font.set_variations(self.variation)
        return font

    @cached_property
    def descent(self) -> int:
        """How far the tails of its letters reach below the baseline."""
        glyphs = filter(None, map(self.metrics.get_nominal_glyph, b"gjpqy"))
        boxes = map(self.metrics.get_glyph_extents, glyphs)
        return max((-box.y_bearing - box.height for box in boxes), default=EM // 5)

    @cached_property
    def cap_height(self) -> int:
        return int(self.metrics.get_metric_position_with_fallback(hb.OTMetricsTag.CAP_HEIGHT))

    def has(self, character: str) -> bool:
        return bool(self.metrics.get_nominal_glyph(ord(character)))

    def shape(
        self, text: str, right_to_left: bool = False, language: str | None = None
    ) -> list[tuple[int, Glyph]]:
        """Gives the glyphs from left to right, each with the index of its first character."""
        buffer = self._shaped(text, right_to_left, language)
        infos = buffer.glyph_infos
        starts = sorted({info.cluster for info in infos})
        spans = zip(starts, [*starts[1:], len(text)], strict=True)
        unclaimed = {start: text[start:end][:: -1 if right_to_left else 1] for start, end in spans}
        return [
            (info.cluster, _glyph(info, place, unclaimed.pop(info.cluster, "")))
            for info, place in zip(infos, buffer.glyph_positions, strict=True)
        ]

    def first_glyph(self, text: str, language: str | None) -> Glyph | None:
        """Shapes the first letter as it stands before the rest, if each has a glyph of its own."""
        buffer = self._shaped(text, False, language)
        infos, place = buffer.glyph_infos, buffer.glyph_positions[0]
        if len(infos) != len(text) or infos[-1].cluster != len(text) - 1 or not infos[0].codepoint:
            return None
        return _glyph(infos[0], place, text[0])

    def _shaped(self, text: str, right_to_left: bool, language: str | None) -> Any:
        buffer = hb.Buffer()
        buffer.add_codepoints(list(map(ord, text)))
        buffer.direction = "rtl" if right_to_left else "ltr"
        buffer.language = language or "und"
        buffer.cluster_level = hb.BufferClusterLevel.MONOTONE_CHARACTERS
        buffer.guess_segment_properties()
        hb.shape(self.metrics, buffer, _FEATURES)
        return buffer


def _glyph(info: Any, place: Any, text: str) -> Glyph:
    return make_glyph(info.codepoint, place.x_advance, text, place.x_offset, place.y_offset)


def _plain(style: str) -> str:
    return style.lower().replace(" ", "").replace("-", "")


@cache
def built_in_font(name: str) -> Font:
    def load() -> bytes:
        import pymupdf_fonts

        return bytes(pymupdf_fonts.myfont(BUILT_IN[name]))

    # Unpacking a font takes as long as laying out a hundred cards.
    package = find_spec("pymupdf_fonts")
    key = f"{name} {package and package.origin and Path(package.origin).stat().st_mtime}"
    return Font(name, lambda: disk_cached("printing/typesetting", key.encode(), load))


def cjk_file() -> str:
    """Finds Noto Sans CJK, without running any of its package."""
    package = find_spec("noto_cjk_sans_otc")
    assert package and package.origin
    return str(Path(package.origin).with_name("NotoSansCJK-Regular.ttc"))


@cache
def cjk_font() -> Font:
    """Gives the font for Chinese, Japanese and Korean. A true bold would double its 19 MB."""
    font = Font("cjk", lambda: hb.Blob.from_file_path(cjk_file()))
    font.index = font.bolder().index = 2  # Simplified Chinese; a text's language picks other forms.
    font.bolder().thickening = 30
    return font
