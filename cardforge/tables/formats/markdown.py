"""Reads Markdown: its tables, or else its lists under their headings."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from cardforge.model.errors import CardforgeError
from cardforge.model.limits import MAX_ROWS
from cardforge.tables.formats.input_file import InputFile
from cardforge.tables.grid import (
    Grid,
    GridRow,
    Headings,
    View,
    filled_lines,
    skipped,
    too_many_rows,
    under,
)
from cardforge.tables.readings.separators import line_views, text_views

if TYPE_CHECKING:
    from markdown_it.token import Token

_MAX_LENGTH = 2_000_000  # The parser takes about ten seconds for this much.
_DEEPEST_HEADING = 6
_BOLD_START = re.compile(r"\*\*([^*\[<`]+)\*\* +[\w`*]")
_CONTENTS_ENTRY = re.compile(r"\[[^\]]*\]\(#[^)]*\)")


def read_markdown(file: InputFile) -> list[View]:
    from markdown_it import MarkdownIt

    text, source = file.text, file.source
    if text.count("\n") > MAX_ROWS:
        raise too_many_rows(source)
    if len(text) > _MAX_LENGTH:
        raise CardforgeError(f"{source}: past the limit of 2 MB of Markdown; save it as CSV")
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)
    # The rows of tables that share most titles, each with the headings above it.
    tables: dict[tuple[str, ...], list[tuple[GridRow, Headings]]] = {}
    items: list[tuple[GridRow, Headings]] = []
    prose: list[str] = []
    headings: Headings = {}
    quoted: list[str] = []
    for index, token in enumerate(tokens):
        if token.type == "tr_open":
            cells: list[str] = []
            row = GridRow(_line(token), cells)
        elif token.type == "thead_close":
            own = tuple(cells)
            top = next((x for x in tables if len({*x} & {*own}) * 2 > len(own)), own)
            rows = tables.setdefault(top, [(row, {})])
        elif token.type == "tr_close" and tokens[index + 1].type != "thead_close" and any(cells):
            rows.append((GridRow(row.number, _rearranged(cells, own, top)), headings))
        elif token.type in ("fence", "code_block", "html_block"):
            prose.append(token.content)
        if token.type != "inline":
            continue
        opening, words = tokens[index - 1], _plain(token)
        if opening.tag in ("th", "td"):
            cells.append(words)
        elif opening.type == "heading_open":
            headings = under(headings, int(opening.tag[1]), words)
        elif _introduces_list(tokens, index, words):
            headings = under(headings, _DEEPEST_HEADING + 1, words)
        elif tokens[index - 2].type != "list_item_open" or _CONTENTS_ENTRY.fullmatch(token.content):
            prose.append(words)
            quoted += words.splitlines() if token.level > 1 and items else []
        elif tokens[index + 2].type.endswith("_list_open"):  # An item with a list of its own.
            headings = under(headings, _DEEPEST_HEADING + token.level, words)
        else:
            headings = under(headings, _DEEPEST_HEADING + token.level, None)
            items.append((GridRow(_line(token), [_item(token, words)]), headings))
    # Terms may as well stand a line each, which Markdown runs together as prose.
    bare = sum(line.count(" ") < 3 for each in prose for line in each.splitlines())
    bare -= sum(line.count(" ") < 3 for line in quoted)  # These are remarks on an item.
    if len(items) + sum(map(len, tables.values())) <= bare:
        return text_views(file)
    rows = max(tables.values(), key=len, default=[])
    is_table = len(rows) >= len(items)
    prose += [" | ".join(top) for top, each in tables.items() if not (is_table and each is rows)]
    prose += [item.cells[0] for item, _ in items if is_table]
    kept = rows if is_table else items
    grid = Grid(
        source,
        filled_lines((row for row, _ in kept), source),
        has_header=is_table,
        headings={row.number: above for row, above in kept},
        notes=tuple(skipped(prose, f"outside the {'table' if is_table else 'lists'}")),
    )
    if not is_table:
        return line_views(file, grid)
    # A heading above the only table is its title.
    return [View(replace(grid, headings={}) if rows[-1][1] == rows[:2][-1][1] else grid)]


def _rearranged(cells: list[str], own: Sequence[str], top: Sequence[str]) -> list[str]:
    """Puts a row under another table's titles. The first columns may be titled differently."""
    titled = {top[0]: cells[0]} | dict(zip(own, cells, strict=True))
    return cells if own == top else [titled.get(title, "") for title in top]


def _introduces_list(tokens: list["Token"], index: int, words: str) -> bool:
    """Tells a paragraph such as `**Animals**` or `Animals:`, just above a list."""
    following = tokens[index + 2].type if tokens[index + 2 : index + 3] else ""
    is_title = words.count(" ") < 3 and not words.endswith((".", "!"))
    return tokens[index].level == 1 and following.endswith("_list_open") and is_title


def _line(token: "Token") -> int:
    return token.map[0] + 1 if token.map else 0


def _plain(token: "Token") -> str:
    """Gives the words without their emphasis, links and tags."""
    return "".join(
        "\n" if each.type.endswith("break") or each.content.startswith("<br") else each.content
        for each in token.children or ()
        if each.type not in ("html_inline", "image") or each.content.startswith("<br")
    )


def _item(token: "Token", words: str) -> str:
    """Sets a tab after the term of `**otter** a swimmer`, which only its emphasis sets apart."""
    term = _BOLD_START.match(token.content)
    size = len(term[1].replace("_", "").replace("*", "").strip()) if term else 0
    return f"{words[:size]}\t{words[size:]}" if size else words
