"""An SVG as pixels. resvg draws it as a browser does, and so is the judge of what is right."""

import base64
import io
import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.etree.ElementTree import Element, tostring

import resvg_py
import uharfbuzz as hb
from PIL import Image, ImageChops

from cardforge.model.errors import quoted
from cardforge.printing.graphics.colors import parse_color
from cardforge.printing.graphics.drawing import BLACK, CURRENT, Box, Color, Group, Page, Shape
from cardforge.printing.graphics.outlines import rectangle
from cardforge.printing.pdf.document import render_pdf
from cardforge.printing.pdf.raster import render_image
from cardforge.printing.svg.source import path_lengths
from cardforge.printing.svg.styles import left_out
from cardforge.printing.svg.vectors import read_length, read_shapes, read_view_box
from cardforge.printing.typesetting.fonts import built_in_font, cjk_file

_PAINT = re.compile(r"""((?:fill|stroke|color)\s*(?::\s*|="))(#\w+|\w+\([^)]*\)|\w+)""")
_BUILT_IN = ("regular", "bold", "italic", "bold-italic", "mono", "noto", "symbols", "symbols-2")
_GENERIC = {"serif", "sans-serif", "sans", "monospace", "cursive", "fantasy", "system-ui"}
_FAMILY = re.compile(r"font-family:([^;,]+)|font:[^;]*?\d(?:px|pt|r?em|%)\S* ([^;,]+)")
_SLIMMEST = 1000
_LONGEST_SHAPE, _ALL_SHAPES = 1_000_000, 4_000_000  # characters; more would fill the memory
_MOST_SECONDS = 10
_RESVG = (
    "import json, resvg_py, sys; text, options = json.load(sys.stdin); "
    "sys.stdout.buffer.write(resvg_py.svg_to_bytes(text, **options))"
)
_SIDE = 384  # pixels along the longer side of the pictures that are compared; shapes are in these
_PAPER = "#7f9a85"  # on which both light and dark art show


class Painting:
    """An SVG as resvg draws it, its text in `fonts`. Methods raise ValueError with the cause."""

    def __init__(self, root: Element, fonts: Callable[[], Sequence[Path]]) -> None:
        self._root = root
        self._left_out = left_out(root)
        self._words = "".join(part for each in root.iter("text") for part in each.itertext())
        self._has_text = bool(self._words.strip())
        lengths = path_lengths(root)
        self._is_intricate = max(lengths) > _LONGEST_SHAPE or sum(lengths) > _ALL_SHAPES
        self._fonts = [*map(str, fonts()), cjk_file()] if self._has_text else []
        self.own_color = parse_color(root.get("color", "")) or BLACK
        root.set("color", CURRENT)
        root.attrib.setdefault("fill", BLACK)  # so that it can be recoloured
        for picture in root.iter("image"):
            _refuse_broken(picture.get("href", ""))
        self.view = self._own_view()

    @property
    def shapes_view(self) -> Box:
        return Box(0, 0, _SIDE, _SIDE).fitting(*self.view[2:])._replace(x=0, y=0)

    def shapes(self) -> Group | None:
        """Gives flat art as shapes, if they look like resvg's picture.

        svgelements knows only a part of SVG, and passes over the rest.
        """
        right = Image.open(io.BytesIO(self.png(_SIDE, {}))).convert("RGBA")
        view = self.shapes_view
        is_plain = not (self._has_text or self._is_intricate)
        art = read_shapes(self._text(*view[2:]), view) if is_plain else None
        return art if art and _looks_like(art, view, right) else None

    def png(self, longest: int, swaps: Mapping[Color, Color | None]) -> bytes:
        def swapped(paint: re.Match[str]) -> str:
            color = parse_color(paint[2]) or ""
            return paint[1] + (swaps[color] or "transparent") if color in swaps else paint[0]

        sides = Box(0, 0, longest, longest).fitting(*self.view[2:])[2:]
        width, height = (max(1, round(side)) for side in sides)
        return self._rendered(_PAINT.sub(swapped, self._text(width, height)))

    def doubts(self) -> list[str]:
        """Lists why it may not look as in its maker's browser."""
        doubts = [
            f"uses {each}, which is left out; export it as plain SVG, or as a PNG"
            for each in self._left_out
        ]
        return doubts + (list(self._doubts_of_text()) if self._has_text else [])

    def _doubts_of_text(self) -> Iterator[str]:
        faces = [hb.Face(hb.Blob.from_file_path(file)) for file in self._fonts]
        faces += (built_in_font(name).face for name in _BUILT_IN)
        names = (hb.OTNameIdPredefined.FONT_FAMILY, hb.OTNameIdPredefined.TYPOGRAPHIC_FAMILY)
        known = _GENERIC | {face.get_name(name) for face in faces for name in names}
        styles = ";".join(
            f"font-family:{each.get('font-family', 'serif')};{each.get('style', '')}"
            for each in self._root.iter()
        )
        asked = {"".join(found).strip("'\" ") for found in _FAMILY.findall(styles)}
        cure = "in templates/, or convert the text to paths"
        if fonts := ", ".join(sorted(asked - known)):
            yield f"has text in {fonts}, and gets FiraGO; put that font {cure}"
        letters = [each for each in dict.fromkeys(self._words) if each.isprintable()]
        drawable = [face.unicodes for face in faces]
        if lacking := "".join(c for c in letters if not any(ord(c) in each for each in drawable)):
            yield f"has {quoted(lacking)}, which prints as boxes; put a font that has it {cure}"

    def _own_view(self) -> Box:
        root = self._root
        size = [read_length(root.get(side, "")) for side in ("width", "height")]
        view = read_view_box(root.get("viewBox"))
        box = view or Box(0, 0, *size)
        if "data-crop" in root.attrib or not (box.width and box.height):
            box = self._painted_area(box if box.width and box.height else Box(0, 0, 500, 500))
        elif root.get("preserveAspectRatio", "").strip() == "none" and all(size):
            frame = {key: root.attrib[key] for key in ("viewBox", "preserveAspectRatio")}
            inner = Element("svg", frame) if view else Element("g")
            inner[:], root[:] = root[:], [inner]
            box = Box(0, 0, *size)
        short, long = sorted(box[2:])
        if not (1e-6 < short <= long < min(1e9, short * _SLIMMEST) and abs(box.x + box.y) < 1e9):
            raise ValueError('<svg> needs a size, such as viewBox="0 0 24 24"')
        return box

    def _painted_area(self, page: Box) -> Box:
        """Looks on the page and far around it, and then more and more closely."""
        area, side = page.inset(-2 * max(page[2:])), 800
        for margin in (2, 2, 0):
            found = Image.open(io.BytesIO(self._rendered(self._text(side, side, area)))).getbbox()
            if not found:
                raise ValueError('draws nothing, and needs a size, such as viewBox="0 0 24 24"')
            left, top, right, bottom = found
            x, y, width, height = Box(left, top, right - left, bottom - top).inset(-margin)
            across, down = area.width / side, area.height / side
            area = Box(area.x + x * across, area.y + y * down, width * across, height * down)
        return area

    def _text(self, width: float, height: float, view: Box | None = None) -> str:
        frame = {"viewBox": " ".join(map(str, view or self.view)), "preserveAspectRatio": "none"}
        self._root.attrib |= frame | {"width": str(width), "height": str(height)}
        return tostring(self._root, "unicode")

    def _rendered(self, text: str) -> bytes:
        with TemporaryDirectory() as folder:
            for name in _BUILT_IN if self._has_text else ():
                Path(folder, f"{name}.ttf").write_bytes(built_in_font(name).face.blob.data)
            draw = _drawn_apart if self._is_intricate else resvg_py.svg_to_bytes
            try:
                return draw(
                    text,
                    dpi=96,
                    skip_system_fonts=True,  # or the same cards would differ between machines
                    font_files=[*self._fonts, *sorted(map(str, Path(folder).iterdir()))],
                    font_family="FiraGO",
                    serif_family="FiraGO",
                    sans_serif_family="FiraGO",
                    monospace_family="Fira Mono",
                )
            except KeyboardInterrupt:
                raise
            except BaseException as cause:  # Rust's panics are no Exception.
                raise ValueError(f"cannot be drawn: {cause}") from None


def _drawn_apart(text: str, **options: Any) -> bytes:
    """Runs resvg in a process that can be ended: a long path that crosses itself takes hours."""
    command, job = [sys.executable, "-P", "-c", _RESVG], json.dumps([text, options]).encode()
    try:
        return subprocess.check_output(
            command, input=job, stderr=subprocess.DEVNULL, timeout=_MOST_SECONDS
        )
    except subprocess.SubprocessError:
        raise ValueError(
            f"its paths are past the limit of {_MOST_SECONDS} seconds, or of the memory; "
            "simplify it, or use a PNG"
        ) from None


def _refuse_broken(link: str) -> None:
    """Refuses an unreadable embedded picture, which resvg would leave out without a word."""
    kind, _, data = link.partition(",")
    if kind.endswith(";base64") and "svg" not in kind:
        try:
            image = Image.open(
                io.BytesIO(base64.b64decode(data)), formats=("PNG", "JPEG", "GIF", "WEBP")
            )
            image.load()
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            raise ValueError(f"holds a picture that cannot be read: {quoted(link)}") from None


def _looks_like(art: Group, view: Box, right: Image.Image) -> bool:
    paper = Shape(rectangle(view.inset(-9)), _PAPER)
    drawn = render_image(render_pdf([Page(*view[2:], (paper, art))], ""), *right.size)
    expected = Image.alpha_composite(Image.new("RGBA", right.size, _PAPER), right).convert("RGB")
    # Renderers smooth edges differently. So either a whole patch is a little off, or a detail far.
    patches = ImageChops.difference(drawn, expected).point(([0] * 6 + [255] * 250) * 3).reduce(4)
    details = ImageChops.difference(drawn.reduce(4), expected.reduce(4))
    return max(patches.tobytes()) < 255 and max(details.tobytes()) < 72
