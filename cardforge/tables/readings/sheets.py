"""The views of a workbook: one for each sheet that may hold the list."""

from collections.abc import Mapping

from cardforge.model.errors import CardforgeError, did_you_mean, listed, quoted
from cardforge.tables.formats.input_file import InputFile
from cardforge.tables.grid import Grid, View
from cardforge.tables.readings.header import is_titled_table, known_header
from cardforge.tables.readings.outline import outlined


def sheet_views(file: InputFile, sheets: Mapping[str, Grid]) -> list[View]:
    """Offers the first sheet with the most known titles; failing that all, the longest first."""
    if (wanted := file.options.sheet) not in (None, *sheets):
        hint = did_you_mean(str(wanted), sheets)
        raise CardforgeError(f"{file.source}: has no sheet {quoted(wanted)}; {hint}")
    tops = {name: grid.top().lines for name, grid in sheets.items() if wanted in (None, name)}
    known = {name: known_header(top, file.titles)[1] for name, top in tops.items() if top[1:]}
    names = [max(known, key=known.__getitem__)] if any(known.values()) else list(tops)
    longest = max((len(sheets[name].lines) for name in names), default=0)

    def view(name: str) -> View:
        grid = sheets[name] if is_titled_table(tops[name], file.titles) else outlined(sheets[name])
        if others := listed([quoted(each) for each in tops if each != name]):
            grid = grid.noting(
                f"read the sheet {quoted(name)} and not {others} (--sheet names another)"
            )
        return View(grid, ("--sheet", name), (len(sheets[name].lines) / longest) ** 0.25)

    return [*map(view, names)]
