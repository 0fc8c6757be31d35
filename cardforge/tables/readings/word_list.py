"""Plain lists: one term a line or many, under headings however people mark them."""

import re
from collections.abc import Iterator, Sequence
from string import digits
from typing import NamedTuple

from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.limits import MAX_CELL_LENGTH
from cardforge.tables.grid import Grid, GridRow, filled_lines
from cardforge.tables.readings.column_matcher import is_usual_title
from cardforge.tables.readings.levels import gives_points
from cardforge.tables.readings.shapes import Headings, Item, under, within_limit

LIST_MARK = re.compile(r"^(?:\(?\d{1,6}[.)]|[-*•–])\s+(?:\[[ xX]\]\s+)?(?=\S)")
RULE = re.compile(r"[-=_*~—–#]{3,}")
COMMENT = re.compile(r"//(\s.*)?|#|# .*(\w\.|://\S+)")

_MARKED = re.compile(
    r"(?P<hashes>#{1,6})\s+(.*?)[\s#:]*|\[([^\[\]]+)\]|[-=*~#_]{2,}\s*(\w.*?)[\s:]*[-=*~#_]{2,}:?"
    r"|(.*\w):|(?i:category|kategorie|theme|thema|topic):\s+(.+)"
)
_LONGEST = 100
_INNERMOST = 7

KEY_AND_VALUE = re.compile(r"([^:=,;\t]{1,60}?)(?::\s+|\s+[-–—=]\s+)(\S.*)")

_LINE = re.compile(r"([^\r\n\x85\u2028\u2029]*+)(?:\r{0,2}\n|.|\Z)")
_QUOTED_OR_BARE = r'\s*+("(?:[^"]++|"")*+"(?=\s*(?:{0}|$))|[^{0}]++)'
# Several words, but no level, and not in a title's capitals as in `Star Wars: A New Hope`.
_PHRASE = re.compile(r"(?!\d|(?i:very|sehr) \w+$)(?=(.* )?[a-zäöü]\w{3}|[a-z])\S+ .*")
_CODE = re.compile(r"[\w .:<>\[\]]{1,60}=\s*[\[{(]")
_SAMPLE = 100


class ListLine(NamedTuple):
    number: int
    text: str
    is_indented: bool


def headings_of(lines: Sequence[ListLine]) -> dict[int, tuple[int, str]]:
    """The depth and title of each heading, by its line. Where most lines look so, none is."""
    found = dict(_marked(lines))
    if len(found) > sum(line.text.count(",") + 1 for line in lines if line.number not in found):
        return {}
    if not any(depth == _INNERMOST for depth, _ in found.values()):
        rest = [line for line in lines if line.number not in found and not is_filler(line.text)]
        found |= {line.number: (_INNERMOST, line.text) for line in _set_off(rest)}
    return found


def is_filler(text: str) -> bool:
    return bool(RULE.fullmatch(text) or COMMENT.fullmatch(text))


def blocks_of(lines: Sequence[ListLine]) -> list[list[ListLine]]:
    """The runs of lines between blank ones."""
    blocks: list[list[ListLine]] = []
    for line in lines:
        if not blocks or line.number > blocks[-1][-1].number + 1:
            blocks.append([])
        blocks[-1].append(line)
    return blocks


def _marked(lines: Sequence[ListLine]) -> Iterator[tuple[int, tuple[int, str]]]:
    texts = {line.number: line.text for line in lines}
    for number, text in texts.items():
        is_bare = text[0].isalnum() and ":" not in text and number - 1 in texts
        if is_bare or len(text) > _LONGEST or is_filler(text):
            continue
        if match := _MARKED.fullmatch(text):
            depth = len(match["hashes"] or "") or _INNERMOST
            yield number, (depth, match[match.lastindex or 0].strip())
        elif number - 1 not in texts and RULE.fullmatch(texts.get(number + 1, "")):
            yield number, (_INNERMOST, text)


def _set_off(lines: Sequence[ListLine]) -> list[ListLine]:
    """Unmarked headings: above indented or bulleted lines, or unlike the blocks that they start."""
    inner = [line.is_indented or bool(LIST_MARK.match(line.text)) for line in lines]
    if len(lines) < 2 * sum(inner) < 2 * len(lines):
        pairs = zip(lines, inner, inner[1:], strict=False)
        return [line for line, is_inner, above_inner in pairs if above_inner and not is_inner]
    blocks = blocks_of(lines)
    lone, long = blocks[::2], blocks[1::2]
    if 1 < len(lone) == len(long) and all(
        len(a) == 1 < len(b) for a, b in zip(lone, long, strict=True)
    ):
        return [block[0] for block in lone]
    runs = [block for block in blocks if len(block) > 1]
    apart = [first for first, *rest in runs if _is_unlike(first.text, [each.text for each in rest])]
    return apart if len(apart) > 1 and len(apart) * 2 > len(runs) else []


def _is_unlike(first: str, rest: Sequence[str]) -> bool:
    capitals = sum(text.isupper() for text in rest)
    capitalised = sum(text[0].isupper() for text in rest)
    return (
        gives_points(first)
        or (first.isupper() and len(first) > 3 and capitals * 4 < len(rest))
        or (first[0].isupper() and len(rest) > 1 and capitalised * 4 < len(rest))
    )


def read_lines(text: str, source: str) -> Grid:
    """A cell for each line, or for each term of an only line. An empty cell is an indent."""
    if not re.fullmatch(r"\s*+[^\r\n\x85\u2028\u2029]*+\s*+", text):
        lines = (
            GridRow(number, [*([""] if line.startswith(("\t", "  ")) else []), line.strip(" \t,;")])
            for number, line in enumerate((match[1] for match in _LINE.finditer(text)), 1)
        )
        return Grid(source, filled_lines(lines, source))
    number = text.count("\n", 0, len(text) - len(text.lstrip())) + 1
    if len(text) < MAX_CELL_LENGTH and re.match(r"\s*[^:,;\t]{1,60}: .*,", text):
        return Grid(source, [GridRow(number, [text.strip()])], has_header=False)
    terms = (GridRow(number, [term]) for term in _divided(text, max(",;\t", key=text.count)))
    return Grid(source, filled_lines(terms, source), has_header=False)


def keyed_items(grid: Grid, shape: str | None) -> list[Item] | None:
    """If the lines read `Animals: walrus, otter`. Asks if they read `otter: a river animal`."""
    top = [line.cells[-1] for line in grid.lines[:_SAMPLE]]
    if shape is None and (code := next(filter(_CODE.match, top[:5]), None)):
        raise CardforgeError(
            f"{grid.source}: {quoted(code)} looks like a program or TOML; save the list as JSON, "
            "or take each line for a term with --shape list"
        )
    pairs = list(filter(None, map(KEY_AND_VALUE.fullmatch, top)))
    have_lists = sum(bool(re.search("[,;]", pair[2])) for pair in pairs) * 2 > len(top)
    if not have_lists and (shape != "keyed" or len(pairs) * 2 <= len(top)):
        phrases = [pair for pair in pairs if _PHRASE.fullmatch(pair[2])]
        if shape is None and len(phrases) * 2 > max(len(top), 2):
            raise CardforgeError(
                f"{grid.source}: its lines have two parts; use --shape keyed if the term is "
                f"{quoted(phrases[0][1])}, or --shape list if it is {quoted(phrases[0][0])}"
            )
        return None

    def items() -> Iterator[Item]:
        headings: Headings = {}
        for number, (*_, text) in grid.lines:
            if COMMENT.fullmatch(text) or text.startswith("# "):
                grid.reading.skipped([text], f"on line {number}")
                continue
            if match := KEY_AND_VALUE.fullmatch(text):
                headings, text = {0: LIST_MARK.sub("", match[1]).strip()}, match[2]
            for term in _divided(text, max(",;", key=text.count)):
                yield Item(number, term, headings)

    return within_limit(items(), grid.source)


def listed_items(grid: Grid, shape: str | None, is_text: bool = False) -> list[Item]:
    """The lines of a grid that has one cell in each, with the headings above them."""
    cells = [
        (line.number, *((0, line.cells[0]) if len(line.cells) == 1 else min(line.filled.items())))
        for line in grid.lines
    ]
    margin = min((place for _, place, _ in cells), default=0)
    lines = [ListLine(number, text, place > margin) for number, place, text in cells]
    blocks = blocks_of(lines)
    headings = headings_of(lines)
    if shape == "columns" and not headings:
        headings = {first.number: (0, first.text) for first, *rest in blocks if rest}
    has_title = len(lines) > 1 and min(headings, default=0) == lines[1].number > lines[0].number + 1
    # Among bullets, a line that has none and stands apart is a remark.
    top = [text for at, text, _ in lines[:_SAMPLE] if at not in headings and not is_filler(text)]
    has_bullets = sum(bool(LIST_MARK.match(text)) for text in top) * 2 > len(top)
    lone = (block[0] for block in blocks if has_bullets and len(block) == 1)
    remarks = {line.number for line in lone if not LIST_MARK.match(line.text)}
    items, skipped = [], []
    above: Headings = {}
    for number, text, _ in lines:
        if number in headings:
            above = under(above, *headings[number])
        elif is_filler(text) or (has_title and not above) or number in remarks:
            skipped.append(text)
        else:
            items.append(Item(number, _unquoted(text), above))
    grid.reading.skipped(skipped)
    if not headings and shape is None:
        _question_blocks(grid, [block[0].text for block in blocks if len(block) > 2])
    mark = max(",;\t", key=lambda mark: sum(mark in item.text for item in items[:_SAMPLE]))
    counts = [item.text.count(mark) for item in items[:_SAMPLE]]
    is_mostly_divided = sum(map(bool, counts)) * 2 > len(counts)
    may_divide = is_text and shape == "list"
    if is_mostly_divided and (may_divide or (headings and min(counts) >= 2)):
        parts = (each._replace(text=part) for each in items for part in _divided(each.text, mark))
        return within_limit(parts, grid.source)
    return items


def _question_blocks(grid: Grid, starts: list[str]) -> None:
    """Blank lines may only space a list out, so it takes a usual title or `Round 1` to ask."""
    if len(starts) < 2:
        return
    doubt = f"{grid.source}: {quoted(starts[0])} and {quoted(starts[1])} start blocks"
    are_numbered = len({start.rstrip(digits) for start in starts}) == 1
    if are_numbered or sum(map(is_usual_title, starts)) * 4 >= len(starts):
        raise CardforgeError(
            f"{doubt}; use --shape columns if they are headings, or --shape list if they are terms"
        )
    grid.reading.warnings.append(
        f"{doubt}, and were taken in; if they are headings, use --shape columns"
    )


def _divided(text: str, separator: str) -> Iterator[str]:
    terms = re.finditer(_QUOTED_OR_BARE.format(separator), text)
    return (_unquoted(term[1]) for term in terms)


def _unquoted(cell: str) -> str:
    text = cell.strip()
    if len(text) > 2 and text[0] == text[-1] == '"' and '"' not in text[1:-1].replace('""', ""):
        return text[1:-1].replace('""', '"')
    return cell if text == cell else text
