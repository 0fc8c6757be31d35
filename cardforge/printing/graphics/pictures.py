"""The user's own pictures: reading them, and putting them into a PDF."""

import io
import warnings
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageOps

from cardforge.model.errors import CardforgeError
from cardforge.model.files import read_bytes
from cardforge.printing.graphics import colors

_ORIENTATION = 0x0112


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


def read_picture(path: Path, source: str) -> PictureFile:
    data = read_bytes(path, source)
    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            return PictureFile(data, *_upright(data).size)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise CardforgeError(f"{source}: too many pixels; scale it down") from None
    except (OSError, ValueError, SyntaxError):
        raise CardforgeError(f"{source}: not a whole PNG or JPEG picture") from None


def faded(data: bytes) -> bytes:
    """The picture with a third of its ink."""
    *channels, alpha = _upright(data).convert("RGBA").split()
    paler = [channel.point(lambda value: 170 + value // 3) for channel in channels]
    file = io.BytesIO()
    Image.merge("RGBA", [*paler, alpha]).save(file, "PNG", compress_level=1)
    return file.getvalue()


def pixels(data: bytes, cmyk: bool) -> Pixels:
    stored = Image.open(io.BytesIO(data))
    is_plain_jpeg = stored.format == "JPEG" and stored.mode == "RGB"
    if is_plain_jpeg and not cmyk and stored.getexif().get(_ORIENTATION, 1) == 1:
        return Pixels(stored.size, "/DeviceRGB", data, is_jpeg=True)
    image = _upright(data).convert("RGBA")
    alpha = image.getchannel("A").tobytes()
    return Pixels(
        image.size,
        "/DeviceCMYK" if cmyk else "/DeviceRGB",
        (_separated(image) if cmyk else image.convert("RGB")).tobytes(),
        alpha=alpha if alpha.strip(b"\xff") else None,
    )


def _upright(data: bytes) -> Image.Image:
    image = ImageOps.exif_transpose(Image.open(io.BytesIO(data), formats=("PNG", "JPEG")))
    # Pillow clips 16-bit greys where it should scale them.
    return image.point(lambda value: value / 257) if image.mode == "I;16" else image


def _separated(image: Image.Image) -> Image.Image:
    """In the same four inks that shapes of these colours would get."""
    from PIL.ImageFilter import Color3DLUT

    def inks(*channels: float) -> tuple[float, ...]:
        return colors.cmyk("#" + bytes(round(255 * channel) for channel in channels).hex())

    table = Color3DLUT.generate(17, inks, channels=4, target_mode="CMYK")
    return image.convert("RGB").filter(table)
