"""Rules text: `**bold**`, `*italic*`, `:icon:` and a typed `\\n`. All else stays as typed."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import groupby

from cardforge.printing.typesetting.shaping import ICON, Family, InlineIcon, Look, Typeface

_TOKEN = (
    r"(?P<escape>\\[n*:\\])|(?P<stars>\*+)"
    # Neither 10:30:45 nor a:b:c names an icon.
    r"|(?<![^\W_]):(?P<number>\d[\w-]*):(?!\d)"
    r"|:(?P<icon>[^\W\d][\w/-]*(?:#[\w.-]+)?):"
)
_TIMES = re.compile(r"[\w)]\*\d|\d\*[\w(]")  # as in 2*3, X*2 and 2*(X+1)
_EMOJI_STYLE = "\ufe0f"


class Markup:
    """Reads markup. `icon` finds an icon by name; `symbols` holds text that stands for names.

    Where `icon` gives None, the name is set in bold, between brackets.
    """

    def __init__(
        self,
        family: Family,
        icon: Callable[[str], InlineIcon | None],
        symbols: Mapping[str, str],
        case: Callable[[str], str] = str,
    ) -> None:
        self._family = family
        self._icon = icon
        self._case = case
        # An emoji is typed with or without the sign that asks for its coloured form.
        self._symbols = {key.replace(_EMOJI_STYLE, ""): n for key, n in symbols.items()}
        spellings = (
            "".join(f"{re.escape(character)}{_EMOJI_STYLE}?" for character in symbol)
            for symbol in sorted(self._symbols, key=len, reverse=True)
        )
        self._token = re.compile(f"(?P<symbol>{'|'.join(spellings) or '(?!)'})|{_TOKEN}")

    def read(self, marked: str, typeface: Typeface) -> tuple[str, list[Look]]:
        """Gives the text without its marks, and how each of its characters looks."""
        text, looks = "", list[Look]()
        for look, alike in groupby(self._pieces(marked, typeface), key=lambda piece: piece[1]):
            text += self._case("".join(piece for piece, _ in alike))
            looks += [look] * (len(text) - len(looks))
        return text, looks

    def _pieces(self, marked: str, typeface: Typeface) -> Iterator[tuple[str, Look]]:
        tokens = list(self._token.finditer(marked))
        paired = _paired_stars(tokens)
        bold = italic = position = 0
        look = typeface
        for token in tokens:
            yield marked[position : token.start()], look
            position = token.end()
            if token.lastgroup == "escape":
                yield token[0][1].replace("n", "\n"), look
            elif token.lastgroup == "stars":
                steps = paired[token.start()]
                yield token[0][sum(map(abs, steps)) :], look
                bold += steps.count(2) - steps.count(-2)
                italic += steps.count(1) - steps.count(-1)
                look = self._family.emphasized(typeface, bold > 0, italic > 0)
            elif not _is_within_a_word(token):
                name = token["icon"] or token["number"]
                name = name or self._symbols[token[0].replace(_EMOJI_STYLE, "")]
                if icon := self._icon(name):
                    yield ICON, icon
                else:
                    word = " " * (_neighbours(token)[0] not in " \n*(") + f"[{name}]"
                    yield word, self._family.emphasized(typeface, True, italic > 0)
            else:
                yield token[0], look
        yield marked[position:], look


def _neighbours(token: re.Match[str]) -> tuple[str, str]:
    text, start, end = token.string, *token.span()
    return text[start - 1] if start else " ", text[end : end + 1] or " "


def _is_within_a_word(token: re.Match[str]) -> bool:
    before, after = _neighbours(token)
    return bool(token["icon"]) and all(each.isascii() and each.isalpha() for each in before + after)


def _paired_stars(tokens: list[re.Match[str]]) -> dict[int, list[int]]:
    """Pairs runs of stars, by place: 1 opens italic, 2 bold, and -1 and -2 close them."""
    steps: dict[int, list[int]] = {}
    unclosed: list[int] = []
    for token in tokens:
        if token.lastgroup != "stars":
            continue
        place, left = token.start(), len(token[0])
        before, after = _neighbours(token)
        steps[place] = []
        if left > 3 or _TIMES.fullmatch(before + token[0] + after):
            continue
        # As in Markdown, the stars in `*a (**b**)*` open where a word begins.
        only_opens = after.isalnum() and before in "([“„«/-"
        while left and unclosed and not before.isspace() and not only_opens:
            opener = unclosed.pop()
            count = 2 if left > 1 and unclosed[-1:] == [opener] else 1
            del unclosed[len(unclosed) - count + 1 :]
            steps[opener].append(count)
            steps[place].append(-count)
            left -= count
        if not after.isspace():
            unclosed += [place] * left
    return steps
