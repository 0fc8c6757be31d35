"""The views of a text: a cell a line, or its lines cut at a mark that most of them have."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from cardforge.model.limits import MAX_PARTS
from cardforge.model.terms import BAR
from cardforge.tables.formats import delimited
from cardforge.tables.formats.input_file import InputFile
from cardforge.tables.grid import Grid, GridRow, Headings, View, filled_lines
from cardforge.tables.readings.column_matcher import ANY_CARD
from cardforge.tables.readings.header import is_titled_table, known_header
from cardforge.tables.readings.likeness import mean_likeness, neatness
from cardforge.tables.readings.outline import LIST_MARK, outlined

WHOLE_LINES, ANY_MARK = "none", "any"

_IN_PROSE = ':：=–— "\r\n'
"""Separators beside which quotation marks are text."""
_SPELLED = {"tab": "\t", "\\t": "\t", "": WHOLE_LINES}
_GLOSS = re.compile(r"(?<=\S)\s*(?:[=:：→–—]|\s-|-\s)[-=>\s]*")
"""What may stand between a term and its translation or a remark."""
_MARK = re.compile(
    r"(?<=\S)(?: +[-–—]+ +| {3,}| *(?:[\t,;|，；]|[-=]>|[:=/\\@#$%*~^>→–—：]+))(?=\s*\S)"
)
_CLAUSE = re.compile(r"([^\s,]+ ){2,}[^\s,]+, ")
"""After three words or more, a comma is the sentence's own."""
_AROUND = re.compile(rf'{LIST_MARK.pattern}|^"(?=[^"]*"$)|"$')
_NO_PART = re.compile(r" |^\D*,\D*,\D*$")
_TIGHT_MARK = re.compile(r"\t|[,;](?=[^\s\d])")


def text_views(file: InputFile) -> list[View]:
    """Offers the separator that shows the most known titles, or else all that are plausible."""
    text, source = file.text, file.source
    given = _given(file) or delimited.declared_separator(text)
    top = cache(partial(delimited.top_grid, text, source))
    marks = [mark for mark in delimited.SEPARATORS if given in (None, mark)]
    best = max(marks, key=lambda mark: known_header(top(mark).lines, file.titles)[1], default=None)
    if not (best and is_titled_table(top(best).lines, file.titles)):
        is_sheet = file.titles.kind is ANY_CARD and file.ends_in(".csv", ".tsv")
        widths = {mark: _least_width(top(mark)) for mark in marks if is_sheet}
        best = max((x for x in widths if widths[x] > 1), key=widths.__getitem__, default=None)
    if best:
        return [View(top(best), whole=partial(delimited.read_cut, text, source, best))]

    def cells(mark: str, is_top: bool = False) -> Grid:
        # A spreadsheet makes `"otter,a swimmer"` of a CSV that it did not divide.
        is_csv = not mark[1:] and mark not in _IN_PROSE and (mark in ",;\t" or top(mark).lines[1:])
        if is_csv and any(x[1:] or not _TIGHT_MARK.search(x[0]) for _, x in top(mark).lines):
            try:
                return outlined(top(mark) if is_top else delimited.read_cut(text, source, mark))
            except delimited.UnclosedQuote:
                if file.ends_in(".csv", ".tsv"):
                    raise
        lines = delimited.read_lines(delimited.top_of(text) if is_top else text, source)
        return _cut(outlined(lines), mark)

    weights = {given: 1.0} if given else _plausible_marks(cells(WHOLE_LINES, True), file)
    return [
        View(cells(mark, True), _option(mark), weight, partial(cells, mark))
        for mark, weight in weights.items()
    ]


def line_views(file: InputFile, lines: Grid) -> list[View]:
    """Offers the lines of a list whole, and cut at each plausible mark."""
    marks = {given: 1.0} if (given := _given(file)) else _plausible_marks(lines.top(), file)
    return [View(_cut(lines, mark), _option(mark), weight) for mark, weight in marks.items()]


def _least_width(grid: Grid) -> int:
    """Counts the columns that four lines in five have."""
    return sorted(len(line.cells) for line in grid.lines)[len(grid.lines) // 5] if grid.lines else 0


def _given(file: InputFile) -> str | None:
    typed = file.options.separator
    return None if typed is None else _SPELLED.get(typed, typed)


def _option(mark: str) -> tuple[str, str]:
    return "--separator", "tab" if mark == "\t" else mark


def _plausible_marks(lines: Grid, file: InputFile) -> dict[str, float]:
    """Weighs the marks that most lines have. A tab or a tight comma is suspect even in a few."""
    texts = [LIST_MARK.sub("", line.cells[-1][:1000]) for line in lines.lines]
    texts = [text.replace(", ", " ") if _CLAUSE.match(text) else text for text in texts]
    found = Counter(m for text in texts for m in dict.fromkeys(map(_bare, _MARK.findall(text))))
    marks = {mark: 1.0 for mark, count in found.most_common(4) if count * 2 > len(texts)}
    if not marks and texts[3:]:  # These also join words, so nearly every line must have one.
        marks = {m: 1.2 for m in "-_" if sum(m in text[1:] for text in texts) > 0.9 * len(texts)}
        pairs = sum(neatness(x) <= 0.5 < min(map(neatness, x.split(" ", 1))) for x in texts)
        marks |= {" ": 0.65} if pairs > 0.9 * len(texts) else {}
    if texts[1:] and not marks and _are_loose_words(texts):
        marks[" "] = 1.15 * mean_likeness(texts)  # A close rival, so that we ask.
    if sum(bool(_GLOSS.search(x)) and neatness(x) < 0.5 for x in texts) > max(1, len(texts) / 8):
        marks[ANY_MARK] = 0.97
    tight = Counter(mark for text in texts for mark in set(_TIGHT_MARK.findall(text)))
    marks = {mark: 0.7 + 0.6 * count / len(texts) for mark, count in tight.items()} | marks
    are_splits = file.titles.kind.role("split") and _are_splits(texts)
    if are_splits and file.options.shape != "table":
        marks.pop(BAR, None)
    if any(x not in ",;\t" + BAR * bool(are_splits) and _cut(lines, x).has_keys for x in marks):
        marks = {mark: weight for mark, weight in marks.items() if mark not in ",;"}
    are_columns = marks.keys() & {"\t", BAR} or 1 in map(marks.get, tight)
    return {WHOLE_LINES: 0.5 if are_columns else 1.0} | marks


def _are_loose_words(texts: Sequence[str]) -> bool:
    """Tells words that only share a line from phrases, which have small or mixed words."""
    words = " ".join(lines := [text for text in texts if text.count(" ") > 1]).split()
    plain = {word for word in words if word[2:] and word.replace("-", "").isalpha()}
    are_alike = len(plain) > 0.93 * len(words) and len({word[0].isupper() for word in words}) == 1
    return are_alike and len(lines) * 3 >= len(texts) * 2 and len(words) > 3 * len(lines)


def _bare(mark: str) -> str:
    """Keeps the spaces only of a mark that they tell from a hyphen or a gap between words."""
    return f" {mark.strip()} " if mark.strip() in ("-", "--") else mark.strip(" ") or "   "


def _are_splits(texts: Sequence[str]) -> bool:
    """Tells `snow|man` from `Film|Jaws`: few parts, no capital inside, and no side that repeats."""
    rows = [text.split(BAR) for text in texts if BAR in text]
    apart = sum(
        len(row) > MAX_PARTS or not row[1][:1].islower() or bool(_NO_PART.search(row[-1]))
        for row in rows
    )
    are_upper = all(map(str.isupper, texts))
    distinct = min(len({row[side] for row in rows}) for side in (0, -1))
    return (are_upper or apart * 2 <= len(rows)) and distinct * 2 > len(rows)


def _cut(lines: Grid, mark: str) -> Grid:
    if mark == WHOLE_LINES:
        return lines
    # People forget the space on one side of a dash.
    core = re.escape(mark.strip())
    spaced = rf"\s{{{min(2, len(mark))},}}" if mark.isspace() else rf"\s+{core}|{core}\s+"
    pattern = _GLOSS if mark == ANY_MARK else re.compile(spaced if " " in mark else re.escape(mark))
    texts = [(at, _AROUND.sub("", cells[-1])) for at, cells in lines.lines]
    # If some line is just two words, further spaces stand between the words of the second column.
    cuts = mark == " " and any(len(text.split()) == 2 for _, text in texts[:-1])
    rows = (GridRow(at, pattern.split(text, cuts)) for at, text in texts)
    return with_lists_spread(replace(lines, lines=filled_lines(rows, lines.source)))


def with_lists_spread(grid: Grid) -> Grid:
    """Takes `Animals | walrus, otter` for a key above its list, if most rows are so."""
    values = [line.at(1) for line in grid.top().lines if not grid.has_header]
    mark = max(",;", key="".join(values).count)
    lists = [entries for value in values if len(entries := value.split(mark)) > 1]
    are_short = sum(max(len(x.split()) for x in xs) < 4 and xs[-1][-1:] != "." for xs in lists)
    if are_short * 2 <= len(values) or any(line.cells[2:] for line in grid.top().lines[:3]):
        return grid
    headings: dict[int, Headings] = {}

    def spread() -> Iterator[GridRow]:
        key: Headings = {}
        for number, (first, *rest) in grid.lines:
            key = {100: first.strip()} if rest else key
            headings[number] = {**grid.headings.get(number, {}), **key}
            for entry in delimited.entries_of(": ".join(rest or [first]), mark):
                yield GridRow(number, [entry])

    lines = filled_lines(spread(), grid.source)
    return replace(grid, lines=lines, headings=headings, has_keys=True, has_header=False)
