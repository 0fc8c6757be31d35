"""Measures, fits, places and outlines text."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from cardforge.model.limits import MAX_TERM_LENGTH
from cardforge.printing.graphics import outlines
from cardforge.printing.graphics.drawing import (
    BLACK,
    MM_PER_POINT,
    Box,
    Color,
    GlyphRun,
    Group,
    Item,
    Mark,
    Outline,
    Point,
    Segment,
    Shape,
    Spelling,
    Text,
    Transform,
    moved,
)
from cardforge.printing.typesetting.fonts import EM, Font
from cardforge.printing.typesetting.markup import Markup
from cardforge.printing.typesetting.shaping import (
    SOFT_HYPHEN,
    SPLIT,
    MissingGlyph,
    ShapedLine,
    Typeface,
    built_in,
)
from cardforge.printing.typesetting.wrapping import HYPHEN_WIDTH, Span, Wrapper

SMALLEST_SIZE = 8.0
ALIGNMENTS = {"start": 0.0, "left": 0.0, "center": 0.5, "right": 1.0, "end": 1.0}
VERTICAL_ALIGNMENTS = {"top": 0.0, "middle": 0.5, "bottom": 1.0}
SPLIT_MARKS = ("wedge", "dot", "none")

_SHRINK_STEP = 0.5


class Style(NamedTuple):
    font: str | Typeface = "regular"
    """A name from `fonts.BUILT_IN`, or a typeface."""
    size: float = 10
    color: Color = BLACK
    align: str = "start"
    valign: str = "middle"
    leading: float = 1.15
    """From baseline to baseline, in type sizes."""
    min_size: float = SMALLEST_SIZE
    max_lines: int = 1000
    split_mark: str = "wedge"
    split_color: Color = "#808080"
    paragraph_gap: float = 1
    """The height of an empty line, in lines."""
    break_words: bool = False
    """Whether a word that is too wide at the smallest size is broken."""

    @property
    def typeface(self) -> Typeface:
        return built_in(self.font) if isinstance(self.font, str) else self.font


class Overflow(Exception):
    """Text that does not fit its box even at the smallest size."""


def text_width(text: str, style: Style) -> float:
    return style.typeface.shape(text).width * style.size * MM_PER_POINT / EM


def text_height(lines: int, style: Style) -> float:
    return (1 + (lines - 1) * style.leading) * style.size * MM_PER_POINT


def needed_height(wrapper: Wrapper, width: float, style: Style) -> float:
    """Measures text at the style's full size, with words that are too wide broken."""
    em = style.size * MM_PER_POINT
    try:
        spans = next(wrapper.ways(width / em * EM, break_words=True))
    except MissingGlyph:  # Drawing it tells of that.
        return em
    return (1 + _steps(spans, style) * style.leading) * em


def wrap(text: str, width: float, style: Style) -> list[str]:
    """Gives the lines that `text` takes at the style's full size. A word too wide stands alone."""
    room = width / (style.size * MM_PER_POINT) * EM
    wrapper = Wrapper(text, style.typeface)
    return [
        text[slice(*span)].rstrip(" ") + ("-" if wrapper.break_after(span) == SOFT_HYPHEN else "")
        for span in next(wrapper.ways(room))
    ]


def label(text: str, x: float, y: float, style: Style) -> Text:
    """Sets unwrapped text. The style's `align` and `valign` say which point lies at (x, y)."""
    lines = [(style.typeface.shape(line), "") for line in text.split("\n")]
    return _placed(lines, Box(x, y, 0, 0), style, style.size, text, len(lines) - 1)


def set_line(line: ShapedLine, style: Style) -> Text:
    """Sets a line that is shaped already, at (0, 0) as `label` would."""
    return _placed([(line, "")], Box(0, 0, 0, 0), style, style.size, "", 0)


def fit_text(text: str, box: Box, style: Style) -> Text:
    """Wraps at spaces, then at splits, and only then shrinks. Raises Overflow or MissingGlyph."""
    return text_fitter(box, style)(text)


def text_fitter(box: Box, style: Style, markup: Markup | None = None) -> Callable[[str], Text]:
    """Makes a `fit_text` for one box. Most texts take one plain line, whose place is known."""
    typeface, size, color = style.typeface, style.size, style.color
    font = typeface.fonts[0]
    em = size * MM_PER_POINT
    unit, share, y = em / EM, ALIGNMENTS[style.align], _first_baseline(0, box, style, em)
    left, room, is_too_low, split_color = box.x, box.width, em > box.height, style.split_color
    sign = _split_sign(style, y, em)

    def fit_any(text: str, line: ShapedLine) -> Text:
        if line.width * unit > room:
            return _wrapped(Wrapper(text, typeface, whole=line), box, style)
        return _placed([(line, "")], box, style, size, text, 0)

    def fit(text: str) -> Text:
        if markup or "\n" in text or is_too_low:
            text, looks = markup.read(text, typeface) if markup else (text, [])
            return _wrapped(Wrapper(text, typeface, looks), box, style)
        if not (simple := typeface.shape_simple(text)):
            return fit_any(text, typeface.shape(text))
        glyphs, width, splits = simple
        if (spare := room - width * unit) < 0:
            return fit_any(text, ShapedLine([(font, glyphs, 0)], width, splits))
        x = left + spare * share
        marks = tuple([(sign, x + place * unit) for place in splits]) if splits and sign else ()
        return Text((GlyphRun(font, glyphs, x, y),), size, color, None, marks, split_color)

    return fit


def salvaged(words: str, fit: Callable[[str], Text]) -> Text | None:
    """Sets what it can of a text: a box stands for a missing letter, and `[…]` for what is cut."""
    best, fits, length, fails = None, -1, len(words), len(words) + 1
    while fits < length < fails:
        try:
            best = fit(words if length == len(words) else f"{words[:length].rstrip()} […]")
            fits = length
        except Overflow:
            fails = length
        except MissingGlyph as missing:
            if missing.character not in words:
                break
            words = words.replace(missing.character, "□")
            continue
        length = (fits + fails) // 2
    return best


def ink_box(text: Text) -> Box:
    """Gives the box around its letters, from the capitals' top to the baseline."""
    unit, corners = text.size * MM_PER_POINT / EM, []
    for font, glyphs, x, y in text.runs:
        width = sum(glyph.advance for glyph in glyphs) * unit
        corners += [(x, y - font.cap_height * unit), (x + width, y)] if glyphs else []
    return outlines.bounds(outlines.polyline(corners))


def _wrapped(wrapper: Wrapper, box: Box, style: Style) -> Text:
    size = style.size
    while True:
        em = size * MM_PER_POINT
        room = box.width / em * EM
        most_steps = (box.height / em - 1 + 1e-6) / style.leading
        for spans in wrapper.ways(room, style.break_words and size <= style.min_size):
            steps = _steps(spans, style)
            fits = len(spans) <= style.max_lines and steps <= most_steps
            if fits and max(map(wrapper.width, spans)) <= room:
                lines = [(wrapper.shape(span), wrapper.break_after(span)) for span in spans]
                return _placed(lines, box, style, size, wrapper.text, steps)
        if size <= style.min_size:
            raise Overflow(f"does not fit {box.width:.0f} × {box.height:.0f} mm at {size:.3g} pt")
        size = max(style.min_size, size - max(_SHRINK_STEP, size // 20))


def _steps(spans: Sequence[Span], style: Style) -> float:
    """Counts the lines from the first baseline to the last."""
    return len(spans) - 1 + sum(style.paragraph_gap - 1 for a, b in spans if a == b)


def _placed(
    lines: Sequence[tuple[ShapedLine, str]],
    box: Box,
    style: Style,
    size: float,
    text: str,
    steps: float,
) -> Text:
    """Places lines. Each comes with the character after which it was wrapped, if it was."""
    em = size * MM_PER_POINT
    unit, pitch = em / EM, em * style.leading
    y = _first_baseline(steps, box, style, em)
    share, right_to_left = ALIGNMENTS[style.align], lines[0][0].right_to_left
    if right_to_left and style.align in ("start", "end"):
        share = 1 - share
    runs: list[GlyphRun] = []
    icons: tuple[Item, ...] = ()
    marks: tuple[Mark, ...] = ()
    starts = []
    for line, end in lines:
        hyphen = HYPHEN_WIDTH if end == SPLIT else 0
        x = box.x + (box.width - (line.width + hyphen) * unit) * share
        if hyphen:
            marks += ((_hyphen(y, em), x if line.right_to_left else x + line.width * unit),)
            x += hyphen * unit if line.right_to_left else 0
        for font, glyphs, start in line.pieces:
            runs.append(GlyphRun(font, glyphs, x + start * unit, y))
        for icon, start in line.icons:
            icons += (icon.draw(x + start * unit, y, em),)
        if line.splits and (sign := _split_sign(style, y, em)):
            marks += tuple((sign, x + place * unit) for place in line.splits)
        starts.append(Spelling("", x, y, line.width * unit))
        y += pitch if line.width or end else pitch * style.paragraph_gap
    is_phrase = len(lines) > 1 and len(text) <= MAX_TERM_LENGTH and "\n" not in text
    # Readers turn right-to-left text round themselves, and would do so to a reading too.
    has_reading = is_phrase and not right_to_left and not icons
    reading = _readable(text) if has_reading else None
    spelling = _spelling(lines, starts, is_phrase)
    return Text(tuple(runs), size, style.color, reading, marks, style.split_color, spelling, icons)


def _readable(text: str) -> str:
    return text.replace(SPLIT, "").replace(SOFT_HYPHEN, "").replace("\xa0", " ")


def _spelling(
    lines: Sequence[tuple[ShapedLine, str]], starts: Sequence[Spelling], is_phrase: bool
) -> tuple[Spelling, ...]:
    """Spells the text out unseen, if a word is wrapped or its glyphs do not spell it."""
    in_a_word = [end in (SPLIT, SOFT_HYPHEN) or (is_phrase and end not in " ") for _, end in lines]
    if not any(in_a_word) and not any(line.tangled for line, _ in lines):
        return ()
    spelling: list[Spelling] = []
    for (line, end), start, goes_on in zip(lines, starts, [False, *in_a_word], strict=False):
        characters = _readable(line.characters)
        if end == SOFT_HYPHEN:
            characters = characters[1:] if line.right_to_left else characters[:-1]
        if goes_on:
            start = spelling.pop()
        parts = (start.text, characters)[:: -1 if line.right_to_left else 1]
        spelling.append(start._replace(text="".join(parts)))
    return tuple(spelling)


def _first_baseline(steps: float, box: Box, style: Style, em: float) -> float:
    spare = box.height - em - steps * em * style.leading
    # Within its em, a line is centred by its capitals, as the eye expects.
    rise = (EM + style.typeface.fonts[0].cap_height) / 2 * em / EM
    return box.y + spare * VERTICAL_ALIGNMENTS[style.valign] + rise


def _hyphen(baseline: float, em: float) -> Outline:
    return outlines.rectangle(Box(0.06 * em, baseline - 0.34 * em, 0.3 * em, 0.09 * em))


def _split_sign(style: Style, baseline: float, em: float) -> Outline:
    if style.split_mark == "wedge":
        # Between the tails of this line and the tall letters of the next.
        tip = baseline + (style.typeface.fonts[0].descent / EM + 0.02) * em
        foot, half = tip + 0.23 * em, 0.19 * em
        return ("M", (0, tip)), ("L", (half, foot)), ("L", (-half, foot))
    is_dot = style.split_mark == "dot"
    return outlines.circle(0, baseline - 0.28 * em, 0.055 * em) if is_dot else ()


def text_outline(text: Text, color: Color, width: float) -> Group:
    """Draws `width` millimetres round the letters, as shapes, so that a search finds them once."""
    unit = text.size * MM_PER_POINT / EM
    letters: list[Item] = []
    for font, glyphs, x, y in text.runs:
        for glyph in glyphs:
            letter = _letter(font, glyph.id, unit, color, width)
            letters.append(moved([letter], x + glyph.dx * unit, y - glyph.dy * unit))
            x += glyph.advance * unit
    return Group(tuple(letters))


@lru_cache(maxsize=4096)
def _letter(font: Font, glyph_id: int, unit: float, color: Color, width: float) -> Group:
    font.metrics.draw_glyph_with_pen(glyph_id, pen := _Pen())
    outline = outlines.transformed(tuple(pen), Transform(unit, 0, 0, -unit))
    return Group((Shape(outline, None, color, 2 * width, cap="round", join="round"),), reused=True)


class _Pen(list[Segment]):
    """Collects an outline, with the methods that HarfBuzz calls."""

    def moveTo(self, point: Point) -> None:
        self.append(("M", point))

    def lineTo(self, point: Point) -> None:
        self.append(("L", point))

    def curveTo(self, first: Point, second: Point, end: Point) -> None:
        self.append(("C", (*first, *second, *end)))

    def qCurveTo(self, handle: Point, end: Point) -> None:
        self.append(outlines.quadratic(self[-1][1][-2:], handle, end))

    def closePath(self) -> None:
        self.append(outlines.CLOSE)
