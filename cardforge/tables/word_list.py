"""Plain lists: one term a line, or all on one line; and the marks that people put around terms."""

import re
from collections.abc import Sequence

from cardforge.model.errors import quoted
from cardforge.tables.grid import Grid, Line, filled_lines

_LINE_END = re.compile(r"\r{0,2}\n|[\r\x85\u2028\u2029]")
_DECORATIONS = {
    "tag": [
        re.compile(r"(?<=\S)\s*#\w{1,20}$"),
        re.compile(r"(?<=\S)\s*[(\[]\s*\d{1,3}[^()\[\]]{0,10}[)\]]$"),
        re.compile(r"(?<=\S)\s*[(\[][^\W\d][^()\[\]]{0,19}[)\]]$"),
        re.compile(r"(?<=\D)(\s*[:=/]\s*|\s+[-–]\s+)\d{1,3}$"),
    ],
    "list mark": [re.compile(r"^(\d{1,6}[.)]|[-*•–])\s+(?=\S)")],
}


def read_list(text: str, source: str) -> Grid:
    numbered = enumerate(_LINE_END.split(text), 1)
    lines = filled_lines((Line(number, [line.strip(" \t,;")]) for number, line in numbered), source)
    if len(lines) == 1:
        number, (line,) = lines[0]
        separator = max(",;\t", key=line.count)
        lines = filled_lines((Line(number, [term]) for term in line.split(separator)), source)
    return Grid(source, [Line(number, [_unquoted(cell)]) for number, (cell,) in lines])


def undecorated(terms: Sequence[str]) -> tuple[Sequence[str], list[str]]:
    """The terms without whatever tag or list mark most of them carry, and notes that say so."""
    notes = []
    for name, patterns in _DECORATIONS.items():
        for pattern in patterns:
            found = [match for term in terms if (match := pattern.search(term))]
            if len(found) > 1 and len(found) * 2 > len(terms):
                example = quoted(found[0][0].strip())
                notes.append(f"took a {name} such as {example} off {len(found):,} terms")
                terms = [pattern.sub("", term) for term in terms]
    return terms, notes


def _unquoted(cell: str) -> str:
    text = cell.strip()
    if len(text) > 2 and text[0] == text[-1] == '"' and '"' not in text[1:-1].replace('""', ""):
        return text[1:-1].replace('""', '"')
    return text
