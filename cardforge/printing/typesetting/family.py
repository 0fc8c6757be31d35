"""A template's typefaces by name, and the bold and italic that go with each."""

import re
from collections.abc import Mapping, Sequence

from cardforge.printing.typesetting.fonts import (
    BUILT_IN,
    Font,
    built_in_font,
)
from cardforge.printing.typesetting.shaping import Typeface

_NAME = re.compile(r"(?:regular|(.*?))(?:(?:^|-)(bold))?(?:(?:^|-)(italic))?", re.DOTALL)


class Family(dict[str, Typeface]):
    """The built-in typefaces, and a template's `own`. The bold of `title` is `title-bold`."""

    def __init__(
        self,
        own: Mapping[str, Sequence[Font]] | None = None,
        fallbacks: Sequence[Font] = (),
        language: str | None = None,
    ) -> None:
        self._own = own or {}
        self._emphasized: dict[tuple[str, bool, bool], Typeface] = {}
        for name, fonts in (
            {name: [built_in_font(name)] for name in BUILT_IN} | dict(self._own)
        ).items():
            others = (font.bolder() if _traits(name)[1] else font for font in fallbacks)
            self[name] = Typeface([*fonts, *others], language, name)

    def emphasized(self, typeface: Typeface, bold: bool, italic: bool) -> Typeface:
        if not (bold or italic):
            return typeface
        if (key := (typeface.name, bold, italic)) not in self._emphasized:
            self._emphasized[key] = self._relative(typeface, bold, italic)
        return self._emphasized[key]

    def _relative(self, typeface: Typeface, bold: bool, italic: bool) -> Typeface:
        stem, is_bold, is_italic = _traits(typeface.name)
        ending = ["bold" if bold or is_bold else "", "italic" if italic or is_italic else ""]
        name = "-".join(filter(None, [stem, *ending]))
        if bold and name not in self._own:
            lighter = self.emphasized(typeface, False, italic)
            if lighter.fonts[0].weights:
                return Typeface([font.bolder() for font in lighter.fonts], typeface.language)
        return self.get(name) or self["-".join(filter(None, ending))]


def _traits(name: str) -> tuple[str, bool, bool]:
    """`title-bold` is of `title`, bold and not italic."""
    match = _NAME.fullmatch(name)
    assert match
    return match[1] or "", bool(match[2]), bool(match[3])
