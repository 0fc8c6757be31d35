"""Pages of things to draw, as a PDF whose bytes depend on nothing else."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from reportlab.pdfbase.pdfdoc import PDFArray, PDFDocument

from cardforge.model.files import write_bytes
from cardforge.printing.graphics import colors
from cardforge.printing.graphics.drawing import MM_PER_POINT, Box, Gradient, Group, Page
from cardforge.printing.pdf.embedding import EmbeddedFonts
from cardforge.printing.pdf.objects import (
    COLOR_SPACES,
    Syntax,
    dictionary,
    plain_stream,
    shading,
    stream,
    text_string,
    veil,
)
from cardforge.printing.pdf.painter import Painter

if TYPE_CHECKING:
    from cardforge.printing.press.inks import Press

_DUPLEX = {"long": "/DuplexFlipLongEdge", "short": "/DuplexFlipShortEdge", None: "/Simplex"}
_CALL = re.compile("X[0-9]+")
_EVERYWHERE = "[-9999 -9999 9999 9999]"


def write_pdf(path: Path, pages: Iterable[Page], title: str, **options: Any) -> None:
    """Writes what `render_pdf` gives. If anything fails, the old file stays whole."""
    write_bytes(path, render_pdf(pages, title, **options))


def render_pdf(
    pages: Iterable[Page],
    title: str,
    *,
    flip: str | None = None,
    cmyk: bool = False,
    profile: Path | None = None,
    pdfx: bool = False,
    language: str | None = None,
    notes: Callable[[], Mapping[str, str]] = dict,
) -> bytes:
    """Makes a PDF of the pages. `flip` is `long` or `short` for two-sided ones.

    `profile` is that of the press for `cmyk`. For `pdfx`, the pages must have been flattened.
    `notes` is called once the pages are drawn, and gives more of the document's properties.
    """
    press = None
    if cmyk:
        from cardforge.printing.press.inks import Press

        press = Press(profile, pdfx)
    writer = _Writer(press, pdfx, language)
    for page in pages:
        writer.add(page)
    return writer.finish({"Title": title, "Creator": "cardforge", **notes()}, flip)


class _Writer:
    def __init__(self, press: "Press | None", pdfx: bool, language: str | None) -> None:
        self.fonts = EmbeddedFonts()
        self._press = press
        self._pdfx = pdfx
        version = 1, 4 if pdfx else 7
        self._document = cast(Any, PDFDocument(invariant=1, pdfVersion=version, lang=language))
        self._painter = Painter(self, press)
        self._font_table, self._states, self._shadings = dictionary(), dictionary(), dictionary()
        self._tables = [
            ("Tf ", self.fonts, f"/Font {self._reference(self._font_table)}"),
            ("sh ", self._shadings.dict, f"/Shading {self._reference(self._shadings)}"),
            ("gs ", self._states.dict, f"/ExtGState {self._reference(self._states)}"),
        ]
        self._parent = self._reference(self._document.Pages)
        self._gradients: dict[object, str] = {}
        self._objects: dict[str, str] = {}
        # Each group is kept beside its call, so that no other object can take its id.
        self._forms: dict[int, tuple[Group, str]] = {}
        self._images: dict[bytes, str] = {}

    def add(self, page: Page) -> None:
        axes, boxes = _frame(page.width, page.height, page.trim, self._pdfx)
        content = axes + self._painter.paint(page.items)
        contents = plain_stream(content.encode())
        self._document.signature.update(contents.data)
        links = f"/Parent {self._parent} /Contents {self._reference(contents)}"
        entries = f"/Type /Page {boxes} /Resources {self._resources(content)} {links}"
        self._document.addPage(Syntax(f"<<{entries}>>".encode()))

    def finish(self, properties: Mapping[str, str], flip: str | None) -> bytes:
        document = self._document
        for font in self.fonts.used():
            self._font_table[font.name] = document.Reference(font.definition(document))
        document.info = dictionary(**{key: text_string(text) for key, text in properties.items()})
        document.Catalog.Outlines = None
        if self._pdfx and self._press:
            _declare_pdfx(document, self._press)
        else:  # These came after PDF 1.4.
            preferences = dictionary(PrintScaling="/None", Duplex=_DUPLEX[flip])
            document.Catalog.ViewerPreferences = preferences
        return bytes(document.format())

    def form(self, group: Group) -> str:
        if not (known := self._forms.get(id(group))):
            content = self._painter.group(group)
            form = stream(
                content.encode(),
                Type="/XObject",
                Subtype="/Form",
                BBox=_EVERYWHERE,
                Resources=self._resources(content),
            )
            known = self._forms[id(group)] = group, self._call(form)
        return known[1]

    def image(self, data: bytes) -> str:
        from cardforge.printing.graphics.pictures import pixels

        if data not in self._images:
            picture = pixels(data, self._press.separated if self._press else None)
            width, height = picture.size
            frame = {"Subtype": "/Image", "Width": width, "Height": height, "BitsPerComponent": 8}
            mask = {}
            if picture.alpha and self._pdfx:
                stencil = {"BitsPerComponent": 1, "ImageMask": "true", "Decode": "[1 0]"}
                mask["Mask"] = stream(picture.alpha.convert("1").tobytes(), **frame | stencil)
            elif picture.alpha:
                mask["SMask"] = stream(picture.alpha.tobytes(), ColorSpace=COLOR_SPACES[1], **frame)
            image = stream(
                picture.data,
                ColorSpace=COLOR_SPACES[len(picture.mode)],
                Filter="/DCTDecode" if picture.is_jpeg else "/FlateDecode",
                Decode="[1 0 1 0 1 0 1 0]" if picture.is_inverted else None,
                **frame,
                **mask,
            )
            self._images[data] = self._call(image)
        return self._images[data]

    def shading(self, gradient: Gradient) -> str:
        """Paints all that is not clipped away."""
        if (key := (gradient.colors, gradient.radial)) not in self._gradients:
            name = f"G{len(self._gradients)}"
            inks = self._press.inks if self._press else colors.rgb
            self._shadings[name] = self._reference(shading(gradient, inks))
            self._gradients[key] = f"/{name} sh "
            if None in gradient.colors:
                self._states[name] = (
                    f"<</SMask <</S /Luminosity /G {self._reference(veil(gradient))}>>>>"
                )
                self._gradients[key] = f"/{name} gs /{name} sh "
        return self._gradients[key]

    def transparency(self, opacity: float) -> str:
        percent = max(0, round(opacity * 100))
        self._states[f"A{percent}"] = f"<</ca {percent / 100} /CA {percent / 100}>>"
        return f"/A{percent} gs "

    def _call(self, drawing: Any) -> str:
        name = f"X{len(self._objects)}"
        self._objects[name] = f"/{name} {self._reference(drawing)}"
        return f"/{name} Do "

    def _resources(self, content: str) -> str:
        """Lists only what `content` calls: some readers load it all each time it is drawn."""
        tables = [table for verb, known, table in self._tables if known and verb in content]
        if called := [self._objects[name] for name in dict.fromkeys(_CALL.findall(content))]:
            tables.append(f"/XObject <<{' '.join(called)}>>")
        return f"<<{' '.join(tables)}>>"

    def _reference(self, target: Any) -> str:
        name = self._document.Reference(target).name
        return f"{self._document.idToObjectNumberAndVersion[name][0]} 0 R"


@lru_cache(maxsize=8)
def _frame(width: float, height: float, trim: Box | None, pdfx: bool) -> tuple[str, str]:
    """Gives the operator that sets a page's axes, and the entries for its boxes."""

    def entry(name: str, box: Box) -> str:
        corners = box.x, height - box.bottom, box.right, height - box.y
        return f"/{name} [{' '.join(f'{round(each / MM_PER_POINT, 3):.7g}' for each in corners)}]"

    media, unit = Box(0, 0, width, height), 1 / MM_PER_POINT
    boxes = entry("MediaBox", media)
    if trim or pdfx:
        boxes += f" {entry('BleedBox', media)} {entry('TrimBox', trim or media)}"
    return f"{unit:.8f} 0 0 {-unit:.8f} 0 {height * unit:.4f} cm\n", boxes


def _declare_pdfx(document: Any, press: "Press") -> None:
    """Adds what makes a CMYK document without transparency PDF/X-1a:2003."""
    fixed = os.environ.get("SOURCE_DATE_EPOCH", "")
    now = datetime.fromtimestamp(int(fixed[:11]), UTC) if fixed.isdecimal() else datetime.now(UTC)
    date = f"(D:{now:%Y%m%d%H%M%S}Z)"
    version = "(PDF/X-1a:2003)"
    document.info.dict |= dictionary(
        GTS_PDFXVersion=version,
        GTS_PDFXConformance=version,
        Trapped="/False",
        CreationDate=date,
        ModDate=date,
    ).dict
    condition: dict[str, Any]
    if press.profile:
        profile = stream(press.profile, N=4)
        condition = {"OutputConditionIdentifier": "(Custom)", "DestOutputProfile": profile}
    else:
        registry = "(http://www.color.org)"
        condition = {"OutputConditionIdentifier": "(CGATS TR 001)", "RegistryName": registry}
    intent = dictionary(
        Type="/OutputIntent", S="/GTS_PDFX", Info=text_string(press.name), **condition
    )
    catalog = document.Catalog
    catalog.OutputIntents = PDFArray([intent])
    catalog.__NoDefault__ = [*catalog.__NoDefault__, "OutputIntents"]
