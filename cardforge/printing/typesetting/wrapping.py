"""Where text breaks into lines."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import pairwise

from cardforge.printing.typesetting.fonts import EM
from cardforge.printing.typesetting.shaping import (
    EMOJI,
    SOFT_HYPHEN,
    SPLIT,
    Look,
    ShapedLine,
    Typeface,
    is_right_to_left,
)

HYPHEN_WIDTH = 380
"""Of the hyphen that is drawn where a line ends at a split."""

Span = tuple[int, int]
"""A line's start and end in the text."""

_WHOLE_LETTER = f"{EMOJI}|.(?:\u200d.)*"
_IDEOGRAPHS = "\u2e80-\u9fff\uf900-\ufaff\uff01-\uff9f\U00020000-\U0003ffff"
_NEVER_FIRST = (
    r"、。，．！？：；）］｝」』】〕〗〙〛〉》〞〟｡｣､％・･,.!?:;)\]}%’”»…‥‐–—〜～\-/／"
    "ーｰ々〻ゝゞヽヾぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶｧ-ｯ"
    "\u3099-\u309cﾞﾟ\ufe00-\ufe0f\U000e0100-\U000e01ef"  # Signs that change the letter before.
)
_NEVER_LAST = (
    r"（［｛「『【〔〖〘〚〈《〝｢(\[{‘“«＄￥＋+－\d"  # A number stays with what it counts.
)
# A space, or a dash or soft hyphen within a word. Led by a set, a pattern is searched quickly.
_WORD_END = re.compile(
    rf"[- ‐–—/{SOFT_HYPHEN}](?:(?<= )|(?<=\w.)(?=[^\W\d])|(?<=\w{SOFT_HYPHEN})(?=\w))"
)
_BESIDE_AN_IDEOGRAPH = (
    f"(?:(?<=[{_IDEOGRAPHS}])|(?<=.)(?=[{_IDEOGRAPHS}]))"
    f"(?<![{_NEVER_LAST}\xa0{SPLIT}])(?![{_NEVER_FIRST} \xa0\u3000{SPLIT}])"
)


class Wrapper:
    """The ways to break one text into lines.

    `looks` has one entry for each character. `whole` is the text as one line, if that is known.
    """

    def __init__(
        self,
        text: str,
        typeface: Typeface,
        looks: Sequence[Look] = (),
        whole: ShapedLine | None = None,
    ) -> None:
        self.text = text
        self._typeface = typeface
        self._looks = looks
        self._right_to_left = is_right_to_left(text)
        self._paragraphs = list(_word_bounds(text))
        self._shaped: dict[Span, ShapedLine] = {}
        if whole and text[-1] not in (" ", SPLIT):
            self._shaped[0, len(text)] = whole

    def shape(self, span: Span) -> ShapedLine:
        if span not in self._shaped:
            start, end = span
            line = self.text[start:end].rstrip(" " + SPLIT)
            if self.break_after(span) == SOFT_HYPHEN:
                line = line[:-1] + "-"
            looks = self._looks[start : start + len(line)]
            self._shaped[span] = self._typeface.shape(line, self._right_to_left, looks)
        return self._shaped[span]

    def break_after(self, span: Span) -> str:
        """Gives the character after which a line was wrapped; none at the end of a paragraph."""
        end = span[1]
        return "" if self.text[end : end + 1] in "\n" else self.text[end - 1]

    def width(self, span: Span) -> int:
        hyphen = HYPHEN_WIDTH if self.text.endswith(SPLIT, *span) else 0
        return self.shape(span).width + hyphen

    def ways(self, room: float, break_words: bool = False) -> Iterator[list[Span]]:
        """Yields lines with only those words divided that need it, and then with any."""
        for widest_word in (room, 0) if SPLIT in self.text else (None,):
            paragraphs = [self._divided(bounds, widest_word) for bounds in self._paragraphs]
            if break_words:
                paragraphs = [self._broken(bounds, room) for bounds in paragraphs]
            yield [line for bounds in paragraphs for line in self._filled(bounds, room)]

    def _broken(self, bounds: list[int], room: float) -> list[int]:
        """Lets a word that is wider than the room break after any whole letter."""
        text, broken = self.text, bounds[:1]
        for start, end in pairwise(bounds):
            if self.width((start, end)) > room:
                _, *later = (start + x.start() for x in re.finditer(_WHOLE_LETTER, text[start:end]))
                broken += [at for at in later if unicodedata.category(text[at])[0] in "LNSP"]
            broken.append(end)
        return broken

    def _divided(self, bounds: list[int], widest: float | None) -> list[int]:
        if widest is None:
            return bounds
        text, divided = self.text, bounds[:1]
        for start, end in pairwise(bounds):
            if SPLIT in text[start:end] and (not widest or self.width((start, end)) > widest):
                divided += [at for at in range(start + 1, end) if text[at - 1] == SPLIT]
            divided.append(end)
        return divided

    def _filled(self, bounds: list[int], room: float) -> Iterator[Span]:
        """Fills lines. Shaping is slow, so each end is guessed from the letters, then corrected."""
        first, last = 0, len(bounds) - 1
        while first < last:
            start = bounds[first]
            letters = room / (EM if self.text[start : start + 1] >= _IDEOGRAPHS[0] else EM / 2)
            end = max(first + 1, bisect(bounds, start + letters) - 1)
            while end < last and self.width((start, bounds[end + 1])) <= room:
                end += 1
            while end > first + 1 and self.width((start, bounds[end])) > room:
                end -= 1
            yield start, bounds[end]
            first = end


def _word_bounds(text: str) -> Iterator[list[int]]:
    """Yields for each paragraph its start, the places where it may wrap, and its end."""
    start = 0
    for paragraph in text.split("\n"):
        ends = [match.end() for match in _WORD_END.finditer(paragraph)]
        if not paragraph.isascii() and max(paragraph) >= _IDEOGRAPHS[0]:
            ends += [match.end() for match in re.finditer(_BESIDE_AN_IDEOGRAPH, paragraph)]
        yield [start, *[start + end for end in sorted({*ends, len(paragraph)})]]
        start += len(paragraph) + 1
