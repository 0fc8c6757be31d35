"""The views of a workbook: one for each sheet that may hold the list."""

from collections.abc import Mapping
from dataclasses import replace

from cardforge.model.errors import CardforgeError, did_you_mean, listed, quoted
from cardforge.tables.formats.input_file import InputFile
from cardforge.tables.grid import Grid, View
from cardforge.tables.readings.header import is_titled_table, known_titles
from cardforge.tables.readings.outline import outlined


def sheet_views(file: InputFile, sheets: Mapping[str, Grid]) -> list[View]:
    """Offers the first sheet with the most known titles; failing that all, the longest first."""
    wanted = file.options.sheet
    if wanted is not None and wanted not in sheets:
        hint = did_you_mean(wanted, sheets)
        raise CardforgeError(f"{file.source}: has no sheet {quoted(wanted)}; {hint}")
    known = {
        name: known_titles(grid.top().lines, file.titles) if grid.lines[1:] else 0
        for name, grid in sheets.items()
        if wanted in (None, name)
    }
    names = [max(known, key=known.__getitem__)] if any(known.values()) else list(known)
    longest = max((len(sheets[name].lines) for name in names), default=0)

    def view(name: str) -> View:
        grid = sheets[name]
        grid = grid if is_titled_table(grid.top().lines, file.titles) else _as_outline(grid)
        if others := [quoted(each) for each in known if each != name]:
            note = f"read the sheet {quoted(name)} and not {listed(others)}"
            grid = grid.noting(f"{note} (--sheet names another)")
        return View(grid, ("--sheet", name), (len(sheets[name].lines) / longest) ** 0.25)

    return list(map(view, names))


def _as_outline(grid: Grid) -> Grid:
    """Drops an empty margin beside a list, so that only what is further right is indented."""
    if all(len(line.filled) == 1 for line in grid.lines):
        margin = min(min(line.filled) for line in grid.lines)
        grid = replace(grid, lines=[x._replace(cells=x.cells[margin:]) for x in grid.lines])
    return outlined(grid)
