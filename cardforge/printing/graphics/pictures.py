"""The user's own pictures: reading them, and putting them into a PDF."""

import io
import math
import warnings
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageOps

from cardforge.model.errors import CardforgeError
from cardforge.model.files import read_bytes
from cardforge.printing.graphics import colors
from cardforge.printing.graphics.drawing import Box

_ORIENTATION = 0x0112
_MOST_PIXELS = 80_000_000
# What a photo and a drawing need on paper. Only a picture far beyond that is worth resampling.
_JPEG_DPI, _PNG_DPI = 300, 600
_FAR_BEYOND = 1.5


class PictureFile(NamedTuple):
    data: bytes
    width: int
    height: int


class Pixels(NamedTuple):
    """A picture as a PDF holds it."""

    size: tuple[int, int]
    color_space: str
    data: bytes
    is_jpeg: bool = False
    alpha: bytes | None = None


def read_picture(path: Path, source: str, box: Box) -> PictureFile:
    """Upright, and scaled down if it has far more pixels than covering `box` takes."""
    data = read_bytes(path, source)
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=("PNG", "JPEG"))
            if image.width * image.height <= _MOST_PIXELS:
                return _prepared(image, data, box)
    except Image.DecompressionBombError:
        pass
    except (OSError, ValueError, SyntaxError):
        raise CardforgeError(f"{source}: not a whole PNG or JPEG picture; save it again") from None
    raise CardforgeError(f"{source}: past the limit of {_MOST_PIXELS:,} pixels; scale it down")


def faded(data: bytes) -> bytes:
    """The picture with a third of its ink."""
    *channels, alpha = Image.open(io.BytesIO(data)).convert("RGBA").split()
    paler = [channel.point(lambda value: 170 + value // 3) for channel in channels]
    file = io.BytesIO()
    Image.merge("RGBA", [*paler, alpha]).save(file, "PNG", compress_level=1)
    return file.getvalue()


def pixels(data: bytes, cmyk: bool) -> Pixels:
    stored = Image.open(io.BytesIO(data))
    if stored.format == "JPEG" and stored.mode == "RGB" and not cmyk:
        return Pixels(stored.size, "/DeviceRGB", data, is_jpeg=True)
    image = stored.convert("RGBA")
    alpha = image.getchannel("A").tobytes()
    return Pixels(
        image.size,
        "/DeviceCMYK" if cmyk else "/DeviceRGB",
        (_separated(image) if cmyk else image.convert("RGB")).tobytes(),
        alpha=alpha if alpha.strip(b"\xff") else None,
    )


def _prepared(image: Image.Image, data: bytes, box: Box) -> PictureFile:
    is_photo = image.format != "PNG"
    orientation = image.getexif().get(_ORIENTATION, 1)
    across, down = (box.height, box.width) if orientation in (5, 6, 7, 8) else box[2:]
    pixel_size = max(across / image.width, down / image.height)
    share = pixel_size / 25.4 * (_JPEG_DPI if is_photo else _PNG_DPI)
    shrinks = share * _FAR_BEYOND < 1
    if not shrinks and orientation == 1 and image.format != "MPO" and image.mode != "I;16":
        image.load()
        return PictureFile(data, *image.size)
    width, height = (math.ceil(side * (share if shrinks else 1)) for side in image.size)
    image.draft(None, (width, height))
    if image.mode == "I;16":  # Pillow would clip these greys where it should scale them
        image = image.point(lambda value: value / 257)
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image = ImageOps.exif_transpose(image.resize((width, height), reducing_gap=2))
    image.save(file := io.BytesIO(), "JPEG" if is_photo else "PNG", quality=90, compress_level=1)
    return PictureFile(file.getvalue(), *image.size)


def _separated(image: Image.Image) -> Image.Image:
    """In the same four inks that shapes of these colours would get."""
    from PIL.ImageFilter import Color3DLUT

    def inks(*channels: float) -> tuple[float, ...]:
        return colors.cmyk("#" + bytes(round(255 * channel) for channel in channels).hex())

    table = Color3DLUT.generate(17, inks, channels=4, target_mode="CMYK")
    return image.convert("RGB").filter(table)
