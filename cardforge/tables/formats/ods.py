"""Reads ODS, whose XML holds each cell as it is shown."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers.expat import ParserCreate
from zipfile import ZipFile

from cardforge.model.errors import CardforgeError
from cardforge.model.limits import MAX_CELL_LENGTH, MAX_COLUMNS, MAX_ROWS
from cardforge.tables.formats.number_formats import bare_number, shown_as
from cardforge.tables.grid import (
    MANY_COLUMNS,
    DateCell,
    FormulaCell,
    GridRow,
    Worksheet,
    too_many_rows,
)

_ROW, _SHEET, _STYLE = "table:table-row", "table:table", "style:style"
_MARKS = {"text:s": " ", "text:tab": "\t", "text:line-break": "\n"}


def sheets(archive: ZipFile, source: str) -> Iterator[Worksheet]:
    hidden_styles, sheet, number = set(), Worksheet("", [], [], []), 1
    for element in _elements(archive):
        if element.tag == _ROW:
            repeats = int(element.get("table:number-rows-repeated", 1))
            if cells := _cells(element, number, sheet, source):
                if len(sheet.lines) + repeats > MAX_ROWS + 1:
                    raise too_many_rows(source)
                sheet.lines.extend(GridRow(number + step, cells) for step in range(repeats))
            number += repeats
        elif element.tag == _SHEET:
            if element.get("table:style-name", "") not in hidden_styles:
                yield sheet._replace(name=element.get("table:name", ""))
            sheet, number = Worksheet("", [], [], []), 1
        elif any(each.get("table:display") == "false" for each in element):
            hidden_styles.add(element.get("style:name"))
        element.clear()


def _elements(archive: ZipFile) -> Iterator[Element]:
    """Yields each style, row and sheet as it ends, under the prefixes that all programs write."""
    builder, parser, ended = TreeBuilder(), ParserCreate(), list[Element]()

    def end(tag: str) -> None:
        element = builder.end(tag)
        if tag in (_ROW, _SHEET, _STYLE):
            ended.append(element)

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = builder.start, end
    parser.CharacterDataHandler = builder.data
    with archive.open("content.xml") as file:
        while piece := file.read(65_536):
            parser.Parse(piece)
            yield from ended
            ended.clear()
    parser.Parse(b"", True)
    yield from ended


def _cells(row: Element, number: int, sheet: Worksheet, source: str) -> list[str]:
    """Reads a row up to its last filled cell, and notes its comments and merges in `sheet`."""
    cells: list[str] = []
    place = 0
    for cell in row:
        repeats = int(cell.get("table:number-columns-repeated", 1))
        for comment in (each for each in cell if each.tag == "office:annotation"):
            sheet.comments.append((number, _paragraphs(comment)))
        height, width = (int(cell.get(f"table:number-{x}-spanned", 1)) for x in ("rows", "columns"))
        if height > 1 or width > 1:
            sheet.merged.append((number, number + height - 1, place, width))
        if cell.tag == "table:table-cell" and (text := _shown(cell)):
            if place + repeats > MAX_COLUMNS:
                raise CardforgeError(f"{source}: row {number}: {MANY_COLUMNS}")
            cells += [""] * (place - len(cells)) + [text] * repeats
        place += repeats
    return cells


def _shown(cell: Element) -> str:
    text, type = _paragraphs(cell), cell.get("office:value-type")
    formula = cell.get("table:formula")
    if cell.get("calcext:value-type") == "error" or (formula and not type and not len(cell)):
        return FormulaCell(text or formula)
    if type in ("date", "time"):
        return DateCell(text or cell.get(f"office:{type}-value"))
    if type == "boolean":
        return cell.get("office:boolean-value", text).upper()
    if type in ("float", "percentage", "currency"):
        number = float(cell.attrib["office:value"])
        return shown_as(text if text.strip("#") else bare_number(number), number)
    return text or cell.get("office:string-value", "")


def _paragraphs(element: Element) -> str:
    return "\n".join(_words(each) for each in element if each.tag == "text:p")


def _words(element: Element) -> str:
    own = _MARKS.get(element.tag, element.text or "")[: MAX_CELL_LENGTH + 1]
    return own + "".join(_words(each) + (each.tail or "") for each in element)
