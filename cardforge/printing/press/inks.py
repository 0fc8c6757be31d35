"""Colours as cyan, magenta, yellow and black, for a shop's profile or else for a SWOP press.

No press profile may be shipped. But PDFium knows how SWOP inks look, so a search finds the inks
that look like each colour of a grid. The same search brings a profile's own inks under the limit.
"""

import io
from collections.abc import Callable
from functools import cached_property, reduce
from itertools import permutations, product
from pathlib import Path
from typing import Any

from PIL import Image, ImageChops, ImageCms, ImageFilter, ImageMath

from cardforge.model.errors import CardforgeError
from cardforge.model.files import read_bytes
from cardforge.printing.graphics.colors import lightness, rgb
from cardforge.printing.graphics.drawing import Color
from cardforge.printing.pdf.raster import render_image
from cardforge.printing.templates.findings import MOST_INK
from cardforge.system.cache import disk_cached

ON_GREY = "On grey"
"""Marks a PNG that must meet a flat grey, which is black ink alone, without a seam."""

_MOST_INK = MOST_INK * 255 // 100 - 4  # at 255 an ink, less what rounding may add
_SMALL_TYPE = 14
_LEAST_RED = 30
_FULL_COLOR = 48
_NEARLY_SOLID = 15
_GRID = 18
_MOVES = {
    *(move for base in ((1, 0, 0, 0), (1, -1, 0, 0)) for move in permutations(base)),
    (1, 1, 1, 0),
    (1, 1, 1, -1),
}
_ONE_IMAGE = (
    b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
    b"2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj\n"
    b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 1 1]/Contents 4 0 R"
    b"/Resources<</XObject<</X 5 0 R>>>>>>endobj\n"
    b"4 0 obj<</Length 5>>stream\n/X Do\nendstream endobj\n"
    b"5 0 obj<</Subtype/Image/Width %d/Height %d/BitsPerComponent 8/ColorSpace/DeviceCMYK"
    b"/Length %d>>stream\n%b\nendstream endobj\ntrailer<</Root 1 0 R>>"
)


class Press:
    def __init__(self, profile: Path | None = None, pdfx: bool = False) -> None:
        self.profile = read_bytes(profile) if profile else None
        self.name = "SWOP"
        screen, lab = ImageCms.createProfile("sRGB"), ImageCms.createProfile("LAB")
        self._screen_to_lab = ImageCms.buildTransform(screen, lab, "RGB", "LAB")
        if self.profile is None:
            return
        way = ImageCms.Intent.RELATIVE_COLORIMETRIC, ImageCms.Flags.BLACKPOINTCOMPENSATION
        try:
            own = ImageCms.ImageCmsProfile(io.BytesIO(self.profile))
            self._screen_to_inks = ImageCms.buildTransform(screen, own, "RGB", "CMYK", *way)
            self._inks_to_lab = ImageCms.buildTransform(own, lab, "CMYK", "LAB", *way)
        except (OSError, ImageCms.PyCMSError):
            raise CardforgeError(
                f"{profile}: not the ICC profile of a CMYK press; ask the shop for its .icc file"
            ) from None
        if pdfx and own.profile.version >= 4:
            raise CardforgeError(
                f"{profile}: PDF/X-1a cannot hold an ICC profile of version 4; "
                "ask the shop for one of version 2, or give --layout shop in place of --pdfx"
            )
        # Pillow only tags its results with this, and cannot write some profiles of version 4.
        self._screen_to_inks.output_profile = ImageCms.ImageCmsProfile(screen)
        self.name = own.profile.profile_description or "Custom"

    def inks(self, color: Color, type_size: float | None = None) -> tuple[float, ...]:
        """Gives four inks from 0 to 1. Greys take black alone, as does small, dull type."""
        light, dark = max(rgb(color)), min(rgb(color))
        is_dull = light - dark < 0.22 or (light < 0.5 and lightness(color) < 0.25)
        pixel = Image.new("RGB", (1, 1), color)
        if light == dark or (type_size and type_size <= _SMALL_TYPE and is_dull and light < 0.7):
            return 0, 0, 0, self._black_for(pixel).tobytes()[0] / 255
        return tuple(ink / 255 for ink in pixel.filter(self._table).tobytes())

    def separated(self, image: Image.Image) -> Image.Image:
        """Separates a picture. One in greys takes black alone, as do greys that lie `ON_GREY`."""
        image = image.convert("RGB")
        chroma, grey = colorfulness(image), image.convert("L")
        if ON_GREY not in image.info:
            return image.filter(self._table) if chroma.getbbox() else grey
        none = Image.new("L", image.size)
        alone = Image.merge("CMYK", (none, none, none, self._black_for(image)))
        # The other inks come in by degrees, or a glow would end in a ring.
        share = chroma.point(lambda each: min(255, each * 255 // _FULL_COLOR))
        return Image.composite(image.filter(self._table), alone, share)

    def _black_for(self, image: Image.Image) -> Image.Image:
        """Finds how much black ink is as dark as each pixel."""
        return self._screen_to_lab.apply(image).getchannel(0).point(self._blacks)

    @cached_property
    def _blacks(self) -> list[int]:
        """The amount of black for each lightness. What is nearly solid is made solid."""
        ramp = bytes(ink for black in range(256) for ink in (0, 0, 0, black))
        greys = self._seen(Image.frombytes("CMYK", (256, 1), ramp))[0].getchannel(0).tobytes()

        def amount(wanted: int) -> int:
            if (above_solid := wanted - greys[-1]) <= _NEARLY_SOLID:
                return 255
            wanted -= max(0, 2 * _NEARLY_SOLID - above_solid)  # so that there is no step
            return min(range(256), key=lambda black: abs(greys[black] - wanted))

        return list(map(amount, range(256)))

    @cached_property
    def _table(self) -> ImageFilter.Color3DLUT:
        inks = disk_cached(
            "printing/press", self.profile or b"", lambda: self._grid_inks().tobytes()
        )
        return ImageFilter.Color3DLUT(_GRID, [ink / 255 for ink in inks], 4, "CMYK")

    def _seen(self, inks: Image.Image) -> tuple[Image.Image, Image.Image]:
        """Gives how they look on paper, in CIELAB, and how much that is in doubt."""
        if self.profile:
            return self._inks_to_lab.apply(inks), Image.new("L", inks.size)
        data = inks.tobytes()
        shown = render_image(_ONE_IMAGE % (*inks.size, len(data), data), *inks.size)
        # A press has more cyan than a screen. Where the red runs out, PDFium cannot show how much.
        doubt = shown.getchannel("R").point(lambda red: max(0, _LEAST_RED - red))
        return self._screen_to_lab.apply(shown), doubt

    def _grid_inks(self) -> Image.Image:
        steps = [255 * step // (_GRID - 1) for step in range(_GRID)]
        colors = [color[::-1] for color in product(steps, repeat=3)]
        size = _GRID**2, _GRID
        grid = Image.frombytes("RGB", size, b"".join(map(bytes, colors)))
        if self.profile:
            first = self._screen_to_inks.apply(grid)
            return self._nearest(self._seen(first)[0], first)
        first = Image.frombytes("CMYK", size, b"".join(map(_first_guess, colors)))
        found = self._nearest(self._screen_to_lab.apply(grid), first)
        found.putpixel((size[0] - 1, size[1] - 1), (0, 0, 0, 0))
        return found

    def _nearest(self, wanted: Image.Image, first: Image.Image) -> Image.Image:
        """Searches inks for all pixels at once, keeping each small change that comes closer."""
        goal = [band.convert("F") for band in (*wanted.split(), first.getchannel("K"))]

        def fault(inks: Image.Image) -> Image.Image:
            look, doubt = self._seen(inks)
            bands = [band.convert("F") for band in (*look.split(), doubt, *inks.split())]
            return _calculated(_fault, *goal, *bands)

        best, least = first, fault(first)
        for step, move, sign in product(
            (32, 32, 16, 16, 8, 8, 4, 4, 2, 1), sorted(_MOVES), (1, -1)
        ):
            shifts = (sign * step * share for share in move)
            tried = best.point([min(255, max(0, ink + by)) for by in shifts for ink in range(256)])
            faults = fault(tried)
            is_closer = _calculated(lambda new, old: (new < old) * 255, faults, least).convert("L")
            best = Image.composite(tried, best, is_closer)
            least = Image.composite(faults, least, is_closer.convert("1"))
        return best


def colorfulness(image: Image.Image) -> Image.Image:
    """Measures how far each pixel is from grey."""
    bands = image.convert("RGB").split()
    return ImageChops.subtract(reduce(ImageChops.lighter, bands), reduce(ImageChops.darker, bands))


def _first_guess(color: tuple[int, ...]) -> bytes:
    """Guesses inks, with more black the darker and greyer a colour is. The search keeps near it."""
    light = max(color)
    black = round(255 * (1 - light / 255) ** (1.7 + 1.5 * (light - min(color)) / (light or 1)))
    return bytes([*(min(255 - channel, 255 - black * 3 // 5) * 3 // 4 for channel in color), black])


def _fault(*bands: Any) -> Any:
    """Adds to the squared ΔE a price on doubt, on straying from the black and on too much ink."""
    goal_l, goal_a, goal_b, goal_black, lab_l, a, b, doubt, cyan, magenta, yellow, black = bands
    excess = cyan + magenta + yellow + black - _MOST_INK
    errors = (lab_l - goal_l) / 2.55, a - goal_a, b - goal_b, (black - goal_black) / 30
    return sum((each * each for each in errors), (excess + abs(excess)) * 500 + doubt * cyan / 150)


def _calculated(formula: Callable[..., Any], *bands: Image.Image) -> Image.Image:
    named: dict[str, Any] = {f"band{index}": band for index, band in enumerate(bands)}
    result: Image.Image = ImageMath.lambda_eval(
        lambda given: formula(*map(given.get, named)), **named
    )
    return result
