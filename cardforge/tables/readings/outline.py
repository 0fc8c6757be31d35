"""Finds the headings and comments among the lines of a list, however people mark them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from cardforge.tables.grid import Grid, GridRow, Headings, skipped, under
from cardforge.tables.readings.column_matcher import TERM_TITLES, has_word
from cardforge.tables.readings.groups import Group, odds_of_heads

LIST_MARK = re.compile(r"^(?:(?:\(?\d{1,6}[.)]|[-*•–]|\[[ xX]\])\s+){1,2}(?=\S)")

_RULE = re.compile(r"[-=_*~—–#]{3,}")
_COMMENT = re.compile(r"//(\s.*)?|#|# .*(\w\.|://\S+)|#[a-z ]+:\S+")
_MARKED = re.compile(
    r"(?P<hashes>#{1,6})(?:\s+|(?=\w[a-zß-ÿа-я][\w ]*$))(.*?)[\s#:]*|\[([^\[\]]+)\]"
    r"|[-=*~#_]{2,}\s*(\w.*?)[\s:]*[-=*~#_]{2,}:?|==+\s*(\w.*)"
    r"|(.*[\w)]) ?:|(?i:category|kategorie|theme|thema|topic):\s+(.+)"
)
_TERM = re.compile(rf"(?i)(?:{'|'.join(TERM_TITLES)}) ?: ?(.+)")
_LONGEST = 100


def outlined(grid: Grid) -> Grid:
    """Takes the headings and comments out of the lines, and notes which stand above each."""
    texts = {number: " ".join(cells).strip() for number, cells in grid.lines}
    labelled = {n: x[1] for n, text in texts.items() if ":" in text and (x := _TERM.match(text))}
    if len(labelled) > max(2, len(texts) / 8):  # `Word: otter`, above what is said of it.
        notes = skipped([text for n, text in texts.items() if n not in labelled])
        return replace(grid, lines=[GridRow(n, [x]) for n, x in labelled.items()]).noting(*notes)
    lone = {n for n, cells in grid.lines if len(cells) == 1 or sum(map(bool, cells)) == 1}
    lone |= {n for n, cells in grid.lines if cells[0][:1] == "#" and " " in cells[0].strip()}
    remarks = {n for n, text in texts.items() if _RULE.fullmatch(text) or _COMMENT.fullmatch(text)}
    remarks |= _opening_comment(texts) | _initials(texts)
    marked = {n: m for n, *m in _marked(texts) if n not in remarks and n in lone}
    lines = [line for line in grid.lines if line.number not in remarks]
    if len(marked) > sum(texts[n].count(",") + len(c) for n, c in lines if n not in marked):
        marked = {}  # Where most lines look like headings, none is one.
    if len(marked) == 1 and all(n - 1 in texts and not m[0] for n, m in marked.items()):
        marked = {}  # Nor is a lone `word:` or `**word**` in the midst of a list.
    lines = [line for line in lines if line.number not in marked]
    if len(unmarked := _set_off(lines, texts)) > 2 * sum(not style for style, _ in marked.values()):
        marked |= {n: [" ", texts[n]] for n in unmarked if n in lone}
    remarks |= _prose(lines, texts, min(marked, default=0)) - marked.keys()
    if not (marked or remarks):
        return grid
    # A style of heading that comes first is the outer one.
    depths = list(dict.fromkeys(marked[number][0] for number in sorted(marked)))
    headings: dict[int, Headings] = {}
    above: Headings = {}
    for number in texts:
        if number in marked:
            above = under(above, depths.index(marked[number][0]), marked[number][1])
        elif number not in remarks:
            headings[number] = above
    lines = [line for line in lines if line.number in headings]
    grid = grid.noting(*skipped([texts[number] for number in sorted(remarks)]))
    return replace(grid, lines=lines, headings=headings if marked else {})


def blocks_of(lines: Sequence[GridRow]) -> list[list[GridRow]]:
    """Divides lines at blank ones or, if that makes no blocks, before a few topics or capitals."""
    starts = [at for at, x in enumerate(lines) if not at or x.number > lines[at - 1].number + 1]
    is_head = _is_topic if lines and _is_topic(lines[0].text) else str.isupper
    capitals = [at for at, line in enumerate(lines) if is_head(line.text)]
    close = sum(after - before < 3 for before, after in pairwise([*capitals, len(lines)]))
    are_blocks = len(capitals) / 2 < len(starts) < len(lines) / 2
    if not are_blocks and capitals[:1] == [0] and close * 10 <= len(capitals) > 1:
        starts = capitals
    return [list(lines[start:end]) for start, end in pairwise([*starts, len(lines)])]


def _is_topic(text: str) -> bool:
    return text.istitle() and has_word(text, "topics")


def as_groups(blocks: Sequence[Sequence[GridRow]]) -> list[Group]:
    return [["\t".join(line.filled.values()) for line in block] for block in blocks if block[1:]]


def _opening_comment(texts: dict[int, str]) -> set[int]:
    """Finds several `#` lines at the top. Where `#` marks headings below, the last is one."""
    end = next(n for n in range(1, len(texts) + 2) if texts.get(n, "")[:2] not in ("#", "# "))
    has_headings = end in texts and any(n > end and texts[n][:2] == "# " for n in texts)
    return set(range(1, end - has_headings)) if end > 2 else set()


def _initials(texts: dict[int, str]) -> set[int]:
    """Finds the letters that head the parts of an alphabetical list."""
    pairs = pairwise(texts.items())
    found = {n for (n, text), (_, below) in pairs if below[1:] and text == below[0].upper()}
    return found if len(found) > 1 else set()


def _marked(texts: dict[int, str]) -> Iterator[tuple[int, str, str]]:
    """Yields each marked heading's line, its `#` marks and its title."""
    for number, text in texts.items():
        if (text[0].isalnum() and ":" not in text and number - 1 in texts) or text[_LONGEST:]:
            continue
        if match := _MARKED.fullmatch(text):
            yield number, match["hashes"] or "", match[match.lastindex or 0].strip()
        elif number - 1 not in texts and _RULE.fullmatch(texts.get(number + 1, "")):
            yield number, "", text


def _set_off(lines: Sequence[GridRow], texts: dict[int, str]) -> list[int]:
    """Finds unmarked headings: above indented or bulleted lines, or unlike their blocks."""
    starts = [0 if line.cells[0] else min(line.filled) for line in lines]
    margin = min(starts, default=0)
    marks = (texts[at][0] in "-*•–" or LIST_MARK.match(texts[at]) for at, _ in lines)
    inner = [start > margin or bool(mark) for start, mark in zip(starts, marks, strict=True)]
    if len(lines) < 2 * sum(inner) < 2 * len(lines):
        pairs = zip(lines, inner, inner[1:], strict=False)
        return [line.number for line, is_inner, is_above in pairs if is_above and not is_inner]
    blocks = blocks_of(lines)
    lone, long = blocks[::2], blocks[1::2]
    if 1 < len(lone) == len(long) and max(map(len, lone)) == 1 < min(map(len, long)):
        return [block[0].number for block in lone]
    are_headed = (groups := as_groups(blocks))[1:] and odds_of_heads(groups, are_alike=True) > 3
    return [block[0].number for block in blocks if block[1:]] if are_headed else []


def _prose(lines: Sequence[GridRow], texts: dict[int, str], first_heading: int) -> set[int]:
    """Finds lines that stand apart: a title above the first heading, or remarks among bullets."""
    apart = [block[0].number for block in blocks_of(lines) if len(block) == 1]
    top = lines[:_LONGEST]
    if sum(bool(LIST_MARK.match(texts[line.number])) for line in top) * 2 > len(top):
        return {number for number in apart if not LIST_MARK.match(texts[number])}
    return {number for number in apart[:1] if number == lines[0].number < first_heading - 1}
