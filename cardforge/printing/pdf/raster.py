"""PDF pages as PNG files, on all cores. Worker processes import only this module."""

import ctypes
import io
import struct
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import pypdfium2
from isal import isal_zlib
from pypdfium2 import raw as pdfium

from cardforge.model.errors import CardforgeError
from cardforge.model.files import write_bytes
from cardforge.system.parallel import WorkerDied, all_cores, parallel_map

if TYPE_CHECKING:
    from PIL.Image import Image


class Png(NamedTuple):
    path: Path
    width: int
    height: int
    dpi: float
    underlay: int | None = None
    """The page that is drawn beneath its own."""


class Batch(NamedTuple):
    """A PDF, and the image to make of each of its first pages."""

    pdf: bytes
    images: Sequence[Png]
    stencil: bytes | None = None
    """A PDF of a token's shape, outside which the images are clear."""


def rasterize_all(batches: Iterable[Batch], in_parallel: bool) -> Iterator[Sequence[Png]]:
    """Yields each batch's images once written. Only a few batches are in memory at a time."""
    try:
        yield from parallel_map(rasterize, batches, all_cores() if in_parallel else 1)
    except WorkerDied:
        raise CardforgeError("a process that drew images died; try a lower --dpi") from None


def rasterize(batch: Batch) -> Sequence[Png]:
    """Writes a batch's images, which have one size and are drawn on one bitmap in turn."""
    width, height = batch.images[0].width, batch.images[0].height
    # Drawn straight into PNG's own rows, each of which begins with a zero.
    stride = 1 + 3 * width
    rows, zeros = ctypes.create_string_buffer(stride * height + 1), bytes(height)
    view = memoryview(rows).cast("B")[:-1]
    bitmap = pdfium.FPDFBitmap_CreateEx(
        width, height, pdfium.FPDFBitmap_BGR, ctypes.byref(rows, 1), stride
    )
    as_rgb = pdfium.FPDF_REVERSE_BYTE_ORDER
    stencil = render_image(batch.stencil, width, height, clear=True) if batch.stencil else None
    with pypdfium2.PdfDocument(batch.pdf) as document:

        def draw(index: int) -> None:
            page = pdfium.FPDF_LoadPage(document, index)
            pdfium.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, as_rgb)
            pdfium.FPDF_ClosePage(page)

        for underlay in {image.underlay for image in batch.images}:
            ctypes.memset(rows, 255, len(rows))
            view[::stride] = zeros
            if underlay is not None:
                draw(underlay)
            alike = [each for each in enumerate(batch.images) if each[1].underlay == underlay]
            ground = bytes(view) if len(alike) > 1 else view
            for index, image in alike:
                view[:] = ground
                draw(index)
                _write(image.path, _cut_out(view, image, stencil) if stencil else _png(view, image))
    pdfium.FPDFBitmap_Destroy(bitmap)
    return batch.images


def _write(path: Path, data: bytes) -> None:
    """Writes an image only if it has changed, so that the others are not uploaded again."""
    with suppress(OSError):
        if path.read_bytes() == data:
            return
    write_bytes(path, data)


def render_image(pdf: bytes, width: int, height: int, clear: bool = False) -> "Image":
    """Rasterises the first page, on white paper or on none."""
    kind = pdfium.FPDFBitmap_BGRA if clear else pdfium.FPDFBitmap_BGR
    bitmap = pypdfium2.PdfBitmap.new_native(width, height, kind)
    ctypes.memset(bitmap.buffer, 0 if clear else 255, len(bitmap.buffer))
    with pypdfium2.PdfDocument(pdf) as document:
        pdfium.FPDF_RenderPageBitmap(bitmap, document[0], 0, 0, width, height, 0, 0)
    image: Image = bitmap.to_pil()
    return image


def _cut_out(rows: memoryview, image: Png, stencil: "Image") -> bytes:
    """Encodes a PNG that is clear where the stencil is."""
    from PIL.Image import frombytes

    stride = 1 + 3 * image.width
    picture = frombytes("RGB", stencil.size, bytes(rows[1:]) + b"\0", "raw", "RGB", stride)
    picture.putalpha(stencil.getchannel("A"))
    picture.save(file := io.BytesIO(), "PNG", dpi=(image.dpi, image.dpi))
    return file.getvalue()


def _png(rows: memoryview, image: Png) -> bytes:
    """Encodes a PNG. Pillow takes several times as long, and flat art needs no filters."""
    dots_per_metre = round(image.dpi / 0.0254)
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", image.width, image.height, 8, 2, 0, 0, 0),
        b"pHYs" + struct.pack(">IIB", dots_per_metre, dots_per_metre, 1),
        b"IDAT" + isal_zlib.compress(rows, 2),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        (len(chunk) - 4).to_bytes(4) + chunk + isal_zlib.crc32(chunk).to_bytes(4)
        for chunk in chunks
    )
