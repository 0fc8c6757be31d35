"""The user's own pictures: reading them, and putting them into a PDF."""

import io
import math
import warnings
import zlib
from collections.abc import Callable
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageChops, ImageOps

from cardforge.model.errors import CardforgeError
from cardforge.model.files import read_bytes
from cardforge.printing.graphics.drawing import Box

_ORIENTATION = 0x0112
_MOST_PIXELS = 80_000_000
# What a photo and a drawing need on paper. Only a picture far beyond that is worth resampling.
_JPEG_DPI, _PNG_DPI = 300, 600
_FAR_BEYOND = 1.5


class PictureFile(NamedTuple):
    data: bytes
    size: tuple[int, int]
    source: str
    most_ink: float
    """Of a CMYK picture, the largest sum of its inks in per cent; otherwise 0."""


class Pixels(NamedTuple):
    """A picture as a PDF holds it."""

    size: tuple[int, int]
    mode: str
    """`RGB`, `CMYK` or `L` for grey."""
    data: bytes
    """Compressed by zlib, unless `is_jpeg`."""
    is_jpeg: bool = False
    is_inverted: bool = False
    alpha: Image.Image | None = None


def read_picture(path: Path, source: str, box: Box) -> PictureFile:
    """Reads a picture upright, in sRGB or CMYK, and scaled down if it is far too fine for `box`."""
    data = read_bytes(path, source)
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP", "GIF"))
            if image.width * image.height <= _MOST_PIXELS:
                data, size = _prepared(image, data, box)
                ink = _most_ink(image) if image.mode == "CMYK" else 0
                return PictureFile(data, size, source, ink)
    except Image.DecompressionBombError:
        pass
    except (OSError, ValueError, SyntaxError):
        raise CardforgeError(f"{source}: not a whole PNG or JPEG picture; save it again") from None
    raise CardforgeError(f"{source}: past the limit of {_MOST_PIXELS:,} pixels; scale it down")


def faded(data: bytes) -> bytes:
    """Gives the picture with a third of its ink."""
    *channels, alpha = Image.open(io.BytesIO(data)).convert("RGBA").split()
    paler = [channel.point(lambda value: 170 + value // 3) for channel in channels]
    file = io.BytesIO()
    Image.merge("RGBA", [*paler, alpha]).save(file, "PNG", compress_level=1)
    return file.getvalue()


@lru_cache(maxsize=64)
def has_alpha(data: bytes) -> bool:
    image = Image.open(io.BytesIO(data))
    return image.has_transparency_data and _alpha(image) is not None


@lru_cache(maxsize=4)
def pixels(data: bytes, separate: Callable[[Image.Image], Image.Image] | None) -> Pixels:
    """Prepares a picture for a PDF. `separate` gives four inks to one that lacks its own."""
    image: Image.Image = Image.open(io.BytesIO(data))
    if image.format == "JPEG" and not (separate and image.mode == "RGB"):
        # Adobe's programs, and all that follow them, store inks as their opposites.
        is_inverted = image.mode == "CMYK" and "adobe" in image.info
        return Pixels(image.size, image.mode, data, True, is_inverted)
    alpha = _alpha(image) if image.has_transparency_data else None
    if image.mode != "L":
        image = image.convert("RGBA").convert("RGB")
    image = separate(image) if separate else image
    return Pixels(image.size, image.mode, zlib.compress(image.tobytes(), 3), alpha=alpha)


def _alpha(image: Image.Image) -> Image.Image | None:
    alpha = image.convert("RGBA").getchannel("A")
    return None if alpha.getextrema() == (255, 255) else alpha


def _most_ink(image: Image.Image) -> float:
    """Measures the most ink in patches, since compression leaves single pixels too dark."""
    cyan, magenta, yellow, black = image.reduce(8).split()
    mean = ImageChops.add(ImageChops.add(cyan, magenta, 2), ImageChops.add(yellow, black, 2), 2)
    return max(mean.tobytes()) / 255 * 400


@lru_cache(maxsize=8)
def _to_srgb(profile: bytes | None) -> Callable[[Image.Image], Image.Image] | None:
    """Gives the conversion from a picture's own profile, or None if it would change nothing."""
    if not profile:
        return None
    from PIL import ImageCms

    try:
        own = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        convert = ImageCms.buildTransform(own, ImageCms.createProfile("sRGB"), "RGB", "RGB").apply
    except (OSError, ImageCms.PyCMSError):  # A browser too passes over a profile it cannot use.
        return None
    trial = Image.frombytes("RGB", (27, 1), b"".join(map(bytes, product((64, 128, 192), repeat=3))))
    return convert if max(ImageChops.difference(convert(trial), trial).tobytes()) > 2 else None


def _prepared(image: Image.Image, data: bytes, box: Box) -> tuple[bytes, tuple[int, int]]:
    is_photo = image.format in ("JPEG", "MPO")
    orientation = image.getexif().get(_ORIENTATION, 1)
    across, down = (box.height, box.width) if orientation in (5, 6, 7, 8) else box[2:]
    pixel_size = max(across / image.width, down / image.height)
    share = pixel_size / 25.4 * (_JPEG_DPI if is_photo else _PNG_DPI)
    shrinks = share * _FAR_BEYOND < 1
    to_srgb = _to_srgb(image.info.get("icc_profile")) if image.mode != "CMYK" else None
    is_plain = orientation == 1 and image.format in ("PNG", "JPEG") and image.mode != "I;16"
    if is_plain and not shrinks and not to_srgb:
        image.load()
        return data, image.size
    width, height = (math.ceil(side * (share if shrinks else 1)) for side in image.size)
    image.draft(None, (width, height))
    if image.mode == "I;16":  # Pillow would clip these greys where it should scale them
        image = image.point(lambda value: value / 257)
    if image.mode != "CMYK":
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image = ImageOps.exif_transpose(image.resize((width, height), reducing_gap=2))
    if to_srgb:
        converted = to_srgb(image.convert("RGB"))
        if image.mode == "RGBA":
            converted.putalpha(image.getchannel("A"))
        image = converted
    image.save(file := io.BytesIO(), "JPEG" if is_photo else "PNG", quality=90, compress_level=1)
    return file.getvalue(), image.size
