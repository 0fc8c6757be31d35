"""Typefaces and their families, which shape a line in any script as glyphs from left to right."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple, TypeAlias

from cardforge.printing.graphics.drawing import Item
from cardforge.printing.typesetting.fonts import (
    BUILT_IN,
    LAST_RESORTS,
    Font,
    Glyph,
    built_in_font,
    cjk_font,
    make_glyph,
)

SPLIT = "\u200b"
"""Stands in text where a compound divides: a mark is drawn there, and a line may break."""
SOFT_HYPHEN = "\xad"
ICON = "\ufffc"
"""Holds an icon's place in text."""
SPLIT_GAP = 80  # from a tenth of an em on, PDF readers see a space

# Latin, Greek and Cyrillic letters and punctuation, whose glyphs depend on one neighbour at most.
_SIMPLE = re.compile("[ -~\xa0-\xac\xae-\u024f\u0370-\u0482\u1e00-\u1fff\u2010-\u2027]*")
_END = "\n"

_SIGN = "[\u2190-\u2bff\U0001f000-\U0001faff]"
EMOJI_STYLES = "\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f"  # colour, skin and region
_FLAG_OR_KEY = "[\U0001f1e6-\U0001f1ff]{2}|[0-9#]\ufe0f?\u20e3"
EMOJI = f"{_FLAG_OR_KEY}|{_SIGN}[{EMOJI_STYLES}]*(?:\u200d{_SIGN}[{EMOJI_STYLES}]*)*"
# The built-in fonts have these, but in pieces, or without the colour that is their meaning.
_BETTER_AS_PICTURES = "[\u200d\u20e3\U0001f7e0-\U0001f7eb]|\u2764\ufe0f"

_FONT_NAME = re.compile(r"(?:regular|(.*?))(?:(?:^|-)(bold))?(?:(?:^|-)(italic))?", re.DOTALL)


class MissingGlyph(Exception):
    def __init__(self, character: str) -> None:
        name = unicodedata.name(character, "unnamed").lower()
        super().__init__(f"the font has no '{character}' (U+{ord(character):04X}, {name})")
        self.character = character


class InlineIcon(NamedTuple):
    """Stands in a line like a letter."""

    advance: int
    draw: Callable[[float, float, float], Item]
    """Takes its left end on the baseline, and the em, in millimetres."""


Look: TypeAlias = "Typeface | InlineIcon"


class ShapedLine(NamedTuple):
    """One line's glyphs. Measures are thousandths of an em from the left end."""

    pieces: Sequence[tuple[Font, tuple[Glyph, ...], int]]
    """Glyphs of one font, and where they start."""
    width: int
    splits: Sequence[float] = ()
    right_to_left: bool = False
    tangled: bool = False
    """Whether some letters are fused, stacked or reordered, as in Hindi, or are mirrored."""
    icons: Sequence[tuple[InlineIcon, int]] = ()

    @property
    def characters(self) -> str:
        """Its text from left to right, but each syllable in the order that it is typed."""
        return "".join([glyph.text for _, glyphs, _ in self.pieces for glyph in glyphs])


class Typeface:
    """A font, and those that stand in for the characters it lacks."""

    def __init__(self, fonts: Sequence[Font], language: str | None = None, name: str = "") -> None:
        self.name = name
        cjk = cjk_font().bolder() if _traits(name)[1] else cjk_font()
        self.fonts = (*fonts, *map(built_in_font, LAST_RESORTS), cjk)
        self.language = language
        self._kerned: dict[str, dict[str, Glyph]] = {}
        self.font_for = cache(lambda letter: next((x for x in self.fonts if x.has(letter)), None))

    def shape(
        self, text: str, right_to_left: bool | None = None, looks: Sequence[Look] = ()
    ) -> ShapedLine:
        """Shapes a line, by default in its first letter's direction. Raises MissingGlyph.

        `looks`, one for each character, mixes other typefaces and icons into the line.
        """
        if looks and looks.count(self) < len(looks):
            simple_line = None if right_to_left else _simply_mixed(text, looks)
            return simple_line or self._shape_any(text, right_to_left, looks)
        if not right_to_left and (simple := self.shape_simple(text)):
            glyphs, width, splits = simple
            return ShapedLine([(self.fonts[0], glyphs, 0)], width, splits)
        return self._shape_any(text, right_to_left, [self] * len(text))

    def shape_simple(self, text: str) -> tuple[tuple[Glyph, ...], int, list[float]] | None:
        """Gives the first font's glyphs, width and splits, if letters depend only on the next.

        Looking up pairs of letters is far quicker than shaping each term.
        """
        glyphs, splits, width, kerned = [], [], 0, self._kerned
        letter = text[:1]
        for following in (text + _END)[1:]:
            if letter == SPLIT:
                splits.append(width - SPLIT_GAP / 2)
            else:
                try:
                    glyph = kerned[letter][following]
                except KeyError:
                    if not (learned := self._glyph_before(letter, following)):
                        return None
                    glyph = kerned.setdefault(letter, {})[following] = learned
                glyphs.append(glyph)
                width += glyph.advance
            letter = following
        return tuple(glyphs), width, splits

    def _glyph_before(self, letter: str, following: str) -> Glyph | None:
        if not _SIMPLE.fullmatch(pair := letter + following.strip(SPLIT + _END)):
            return None
        glyph = self.fonts[0].first_glyph(pair, self.language)
        if glyph and following == SPLIT:
            return make_glyph(glyph.id, glyph.advance + SPLIT_GAP, glyph.text, glyph.dx, glyph.dy)
        return glyph

    def _shape_any(
        self, marked: str, right_to_left: bool | None, looks: Sequence[Look]
    ) -> ShapedLine:
        if max(marked, default="") >= "\u20e3":
            marked, looks = _with_emoji(marked, list(looks))
        kept = [at for at, character in enumerate(marked) if character not in (SPLIT, SOFT_HYPHEN)]
        text = "".join(map(marked.__getitem__, kept))
        cuts = {index for index, at in enumerate(kept) if marked[at - 1 : at] == SPLIT}
        if right_to_left is None:
            right_to_left = is_right_to_left(text)
        pieces, icons, splits, width, tangled = [], [], {}, 0, False
        fonts = _fonts(text, map(looks.__getitem__, kept))
        for font, level, start, end in _runs(text, fonts, right_to_left):
            if isinstance(font, InlineIcon):
                icons += [(font, width + index * font.advance) for index in range(end - start)]
                width += (end - start) * font.advance
                continue
            backwards = level % 2 == 1
            shaped = font.shape(text[start:end], backwards, self.language)
            pieces.append((font, tuple(glyph for _, glyph in shaped), width))
            for index, glyph in shaped:
                if not glyph.id:
                    raise MissingGlyph(text[start + index])
                if start + index in cuts and (backwards or start + index not in splits):
                    splits[start + index] = width + (glyph.advance if backwards else 0)
                width += glyph.advance
                tangled |= len(glyph.text) != 1 or not glyph.advance or glyph.dy != 0
                tangled = tangled or (backwards and unicodedata.mirrored(glyph.text) == 1)
        return ShapedLine(pieces, width, tuple(splits.values()), right_to_left, tangled, icons)


@cache
def built_in(name: str) -> Typeface:
    return Typeface([built_in_font(name)], name=name)


def is_right_to_left(text: str) -> bool:
    """Tells whether the first letter is Hebrew, Arabic or the like."""
    for direction in map(unicodedata.bidirectional, text):
        if direction in ("L", "R", "AL"):
            return direction != "L"
    return False


def _with_emoji(text: str, looks: list[Look]) -> tuple[str, list[Look]]:
    """Puts the system's pictures in the place of the emoji that the fonts cannot show."""
    for found in reversed(list(re.finditer(EMOJI, text))):
        emoji, (start, end) = found[0], found.span()
        if not isinstance(look := looks[start], Typeface):
            continue
        *others, last = map(look.font_for, emoji.replace("\ufe0f", ""))
        is_poor = last and last.source in BUILT_IN and re.search(_BETTER_AS_PICTURES, emoji)
        if is_poor or not (last and all(others)):
            from cardforge.printing.typesetting.emoji import WIDTH, emoji_drawer

            if draw := emoji_drawer(emoji):
                text, looks[start:end] = text[:start] + ICON + text[end:], [InlineIcon(WIDTH, draw)]
    return text, looks


def _simply_mixed(text: str, looks: Sequence[Look]) -> ShapedLine | None:
    """Shapes a line of several typefaces and icons, if each stretch is simple and has no split."""
    pieces, icons, width, end = [], [], 0, 0
    for look, alike in groupby(looks):
        start, end = end, end + len(list(alike))
        if isinstance(look, InlineIcon):
            icons += [(look, width + index * look.advance) for index in range(end - start)]
            width += (end - start) * look.advance
        elif SPLIT not in text and (simple := look.shape_simple(text[start:end])):
            glyphs, advance, _ = simple
            pieces.append((look.fonts[0], glyphs, width))
            width += advance
        else:
            return None
    return ShapedLine(pieces, width, icons=icons)


def _runs(
    text: str, fonts: Iterable[Font | InlineIcon], right_to_left: bool
) -> list[tuple[Font | InlineIcon, int, int, int]]:
    """Splits text into stretches of one font, direction and script, from left to right."""
    runs, start = [], 0
    traits = zip(fonts, _levels(text, right_to_left), _scripts(text), strict=True)
    for (font, level, _), characters in groupby(traits):
        end = start + len(list(characters))
        runs.append((font, level, start, end))
        start = end
    # Rule L2 of the Unicode bidirectional algorithm.
    for depth in range(max((run[1] for run in runs), default=0), 0, -1):
        stretches = groupby(runs, key=lambda run: run[1] >= depth)
        runs = [run for deep, some in stretches for run in list(some)[:: -1 if deep else 1]]
    return runs


def _fonts(text: str, looks: Iterable[Look]) -> Iterator[Font | InlineIcon]:
    """Picks for each character the first font that has it. Accents stay with their letters."""
    font = None
    for character, look in zip(text, looks, strict=True):
        if isinstance(look, InlineIcon):
            yield look
            continue
        category, font = unicodedata.category(character), font or look.fonts[0]
        if not (category == "Cf" or (category[0] == "M" and font.has(character))):
            font = look.font_for(character) or font
        yield font


def _levels(text: str, right_to_left: bool) -> list[int]:
    """Gives each character's depth of embedding; odd ones run right to left."""
    if not right_to_left and not {"R", "AL", "AN"} & set(map(unicodedata.bidirectional, text)):
        return [0] * len(text)
    from bidi import get_display

    # Only its debugging report gives the levels, one for each byte of UTF-8.
    report = str(get_display(text, base_dir="R" if right_to_left else "L", debug=True))
    listed = report.rpartition("levels: [")[2].partition("]")[0]
    by_byte = zip(text.encode(), re.findall(r"\d+", listed), strict=True)
    return [int(level) for byte, level in by_byte if byte & 0xC0 != 0x80]


def _scripts(text: str) -> list[str]:
    """Names each character's script, by its Unicode name. Signs go with the letter before them."""
    names = [unicodedata.name(c, "").partition(" ")[0] if c.isalpha() else "" for c in text]
    script = next(filter(None, names), "")
    return [script := name or script for name in names]


class Family(dict[str, Typeface]):
    """The built-in typefaces, and a template's `own`. The bold of `title` is `title-bold`."""

    def __init__(
        self, own: Mapping[str, Sequence[Font]], fallbacks: Sequence[Font], language: str | None
    ) -> None:
        self._own = own
        self._emphasized: dict[tuple[str, bool, bool], Typeface] = {}
        built_ins = {name: [built_in_font(name)] for name in BUILT_IN}
        for name, fonts in {**built_ins, **self._own}.items():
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
    """Reads a font's name: `title-bold` is of `title`, bold and not italic."""
    match = _FONT_NAME.fullmatch(name)
    assert match
    return match[1] or "", bool(match[2]), bool(match[3])
