"""Makes ReportLab's PDF objects: dictionaries, strings, streams and gradients."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from isal import isal_zlib
from reportlab.pdfbase.pdfdoc import PDFDictionary, PDFObject, PDFStream

from cardforge.printing.graphics.colors import mix
from cardforge.printing.graphics.drawing import WHITE, Color, Gradient

COLOR_SPACES = {1: "/DeviceGray", 3: "/DeviceRGB", 4: "/DeviceCMYK"}
"""By the number of channels."""
# At levels 1 and 2, about one process in a hundred packs the same data into other bytes.
_STEADY_LEVEL = 3

_STEPS_A_COLOR = 16  # so that inks pass through the same colours as light does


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
    """Makes a dictionary. Strings among the values are PDF syntax, such as `/Name` or `[0 1]`."""
    # Given text, ReportLab would encode it again, slowly, as if it were for people to read.
    return PDFDictionary(
        {
            key: value.encode("ascii") if isinstance(value, str) else value
            for key, value in entries.items()
            if value is not None
        }
    )


def text_string(text: str) -> str:
    """Encodes text for people or programs to read, in any alphabet."""
    if text.isascii() and text.isprintable() and not any(sign in text for sign in "()\\"):
        return f"({text})"
    return f"<feff{text.encode('utf-16-be').hex()}>"


def stream(data: bytes, **entries: Any) -> PDFStream:
    """Makes a stream, compressed at once so that no raw pages are held in memory."""
    if "Filter" not in entries:
        data, entries["Filter"] = isal_zlib.compress(data, _STEADY_LEVEL), "/FlateDecode"
    return PDFStream(dictionary(**entries), data)


def shading(gradient: Gradient, channels: Callable[[Color], Sequence[float]]) -> PDFDictionary:
    return _shading([channels(color) for color, _ in _samples(gradient)], gradient.radial)


def veil(gradient: Gradient) -> PDFStream:
    """Gives a form that is light where the gradient is opaque."""
    greys = _shading([[opacity] for _, opacity in _samples(gradient)], gradient.radial)
    return stream(
        b"/S sh",
        Type="/XObject",
        Subtype="/Form",
        BBox="[-3 -3 3 3]",
        Group="<</S /Transparency /CS /DeviceGray>>",
        Resources=dictionary(Shading=dictionary(S=greys)),
    )


def _samples(gradient: Gradient) -> Iterator[tuple[Color, float]]:
    """Yields colours and opacities. Towards None, a colour fades but stays itself."""
    for index, (start, end) in enumerate(pairwise(gradient.colors)):
        for step in range(1 if index else 0, _STEPS_A_COLOR + 1):
            share = step / _STEPS_A_COLOR
            color = mix(start or end or WHITE, end or start or WHITE, share)
            yield color, (1 - share if start else 0) + (share if end else 0)


def _shading(samples: Sequence[Sequence[float]], radial: bool) -> PDFDictionary:
    function = stream(
        bytes(round(255 * channel) for sample in samples for channel in sample),
        FunctionType=0,
        Size=f"[{len(samples)}]",
        BitsPerSample=8,
        Domain="[0 1]",
        Range=f"[{'0 1 ' * len(samples[0])}]",
    )
    return dictionary(
        ShadingType=3 if radial else 2,
        Coords="[0 0 0 0 0 1]" if radial else "[0 0 1 0]",
        ColorSpace=COLOR_SPACES[len(samples[0])],
        Function=function,
        Extend="[true true]",
    )
