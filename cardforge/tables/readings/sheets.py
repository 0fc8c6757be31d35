"""The views of a workbook: one for each sheet that may hold the list."""

import re
from collections.abc import Mapping, Sequence

from cardforge.model.errors import CardforgeError, did_you_mean, listed, quoted
from cardforge.tables.formats.input_file import InputFile
from cardforge.tables.grid import Grid, GridRow, View, columns_of, filled_lines
from cardforge.tables.readings.column_matcher import ColumnMatcher
from cardforge.tables.readings.header import is_titled_table, known_header
from cardforge.tables.readings.levels import gives_points
from cardforge.tables.readings.likeness import mean_likeness
from cardforge.tables.readings.outline import outlined

ALL = "*"
"""To --sheet, every sheet. No sheet can have this name."""


def sheet_views(file: InputFile, sheets: Mapping[str, Grid]) -> list[View]:
    """Offers the first sheet with the most known titles, or else each; sheets alike also as one."""
    if (wanted := file.options.sheet) not in (None, ALL, *sheets):
        hint = did_you_mean(str(wanted), sheets)
        raise CardforgeError(f"{file.source}: has no sheet {quoted(wanted)}; {hint}")
    tops = {name: x.top().lines for name, x in sheets.items() if wanted in (None, ALL, name)}
    known = {name: _known(lines, file.titles) if lines[1:] else 0 for name, lines in tops.items()}
    tops = {name: x for name, x in tops.items() if known[name]} or tops
    names = [name for name in tops if wanted or known[name] == max(known.values())]
    layouts = {tuple(mean_likeness(x) > 0.5 for x in columns_of(y).values()) for y in tops.values()}
    are_parts = file.titles.kind.role("term") and len(tops) == len(names) > len(layouts) == 1
    names = names[:1] if any(known.values()) and not (wanted or are_parts) else names
    grids = {
        name: sheets[name] if is_titled_table(tops[name], file.titles) else outlined(sheets[name])
        for name in names
    }
    longest, views = max((len(grid.lines) for grid in grids.values()), default=0), []
    for name, grid in grids.items() if wanted != ALL else ():
        others = listed([quoted(each) for each in known if each != name])
        note = f"read the sheet {quoted(name)} and not {others} (--sheet names another)"
        weight = 0.9 * (len(grid.lines) / max(1, longest)) ** 0.25
        views.append(View(grid.noting(note) if others else grid, ("--sheet", name), weight))
    if wanted == ALL or are_parts:
        views.append(View(_together(grids, file), ("--sheet", ALL)))
    return views


def _known(lines: Sequence[GridRow], titles: ColumnMatcher) -> int:
    """Counts the known titles. One alone, such as `Notes`, counts only if it names the rows."""
    index, known = known_header(lines, titles)
    return known if known > 1 or any(map(titles.means_label, lines[index].cells)) else 0


def _together(grids: Mapping[str, Grid], file: InputFile) -> Grid:
    """Sets the sheets below one another, with their names for headings and one header."""
    lines: list[GridRow] = []
    headings, places = {}, {}
    for name, grid in grids.items():
        start = lines[-1].number if lines else 0
        is_named = not re.fullmatch(r"\D+\d+", name) or gives_points(name)  # Not `Sheet2`.
        for number, cells in grid.lines:
            if not lines or cells != lines[0].cells:
                lines.append(GridRow(start + number, cells))
                headings[start + number] = {-2: name * is_named, **grid.headings.get(number, {})}
                places[start + number] = f"{grid.place(number)} of {quoted(name)}"
    warnings = tuple(each for grid in grids.values() for each in grid.warnings)
    lines = filled_lines(lines, file.source)
    return Grid(file.source, lines, headings=headings, places=places, warnings=warnings)
