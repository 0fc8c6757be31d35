"""Entries that look unlike the rest of their list, and so may not be meant as terms."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from statistics import median

from cardforge.model.errors import quoted
from cardforge.tables.grid import Grid
from cardforge.tables.readings.header_line import may_be_title
from cardforge.words.languages import level_of

_MARKUP = re.compile(r"</?[a-z][^<>]*>|&#?\w{2,8};|\*\*.+\*\*|\[.+\]\(.+\)|`.+`|^#+\s|^[-*•]\s")
_RULE = re.compile(r"[-=_*~—–#.+ ]{3,}")
_HEADING = re.compile(r".*\w:|\[.+\]|[-=*~]{2,}.+[-=*~]{2,}|//.*")
_LIST = re.compile(r"([^,;]+[,;]){3}.*|.+ [/•·] .+ [/•·] .+")
_BRACKETS = re.compile(r".+[(\[](\d|[\w ]{4,20})[)\]]")


def _is_plain(term: str) -> bool:
    return term.replace(" ", "", 3).isalnum()


def suspicious_terms(grid: Grid, terms: Sequence[tuple[int, str]]) -> Iterator[str]:
    """One warning for each kind, from the terms and their lines."""
    if not terms:
        return
    usual = median(term.count(" ") + 1 for _, term in terms[:1000]) if terms[1:] else 1

    def is_sentence(term: str) -> bool:
        words = term.count(" ") + 1
        return words > usual + (3 if term[-1] in ".!?" else 7)

    def ends_in_points(term: str) -> bool:
        match = _BRACKETS.fullmatch(term)
        return bool(match and (match[1].isdecimal() or level_of(match[1])))

    tests: dict[str, Callable[[str], object]] = {
        "holds left-over markup": _MARKUP.search,
        "looks like a rule": _RULE.fullmatch,
        "looks like a heading": _HEADING.fullmatch,
        "looks like a sentence": is_sentence,
        "looks like several terms": _LIST.fullmatch,
        "keeps its points or level as text, since most terms have none": ends_in_points,
    }
    others = [(line, term) for line, term in terms if not _is_plain(term)]
    for verdict, test in tests.items():
        if odd := [(line, term) for line, term in others if test(term)]:
            more = f", and so do {len(odd) - 1:,} more" if len(odd) > 2 else ""
            more = f", and so does {quoted(odd[1][1])}" if len(odd) == 2 else more
            yield f"{grid.place(odd[0][0])}: {quoted(odd[0][1])} {verdict}{more}"
    letters = [
        (line, term)
        for (line, term), (_, below) in pairwise(terms)
        if len(term) == 1 < len(below) and term.isupper() and below[0].upper() == term
    ]
    if len(letters) > 1:
        line, letter = letters[0]
        yield f"{grid.place(line)}: {quoted(letter)} and other letters look like headings"
    (line, first), rest = terms[0], [term for _, term in terms[1:200]]
    is_top = grid.reading.header_line is None and line == 1 and grid.reading.may_lack_header
    if is_top and len(rest) > 2 and may_be_title(first, rest):
        yield (
            f"{grid.place(line)}: {quoted(first)} is unlike the rest, but was taken in; "
            "if it is a header, use --header yes"
        )
