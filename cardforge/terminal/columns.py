"""Aligned columns of plain text, quick enough for a quarter of a million rows."""

from collections.abc import Iterable, Sequence

from cardforge.terminal.safe import one_line, styled


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Aligns rows under a header. Columns of numbers align right, and None is blank."""
    body = list(rows)
    columns = [_aligned(title, [row[index] for row in body]) for index, title in enumerate(header)]
    title_line, *lines = ("  ".join(cells).rstrip() for cells in zip(*columns, strict=True))
    return "\n".join([emphasised(title_line), *lines])


def emphasised(text: str) -> str:
    return styled(text, bold=True)


def width_of(text: str) -> int:
    """Counts the terminal cells that `text` takes."""
    if text.isascii():
        return len(text)
    from wcwidth import width  # Slow to load.

    return width(text)


def _aligned(title: str, values: list[object]) -> list[str]:
    cells = [title, *("" if value is None else one_line(str(value)) for value in values)]
    widths = [width_of(cell) for cell in cells]
    widest = max(widths)
    gaps = (" " * (widest - width) for width in widths)
    if any(isinstance(value, int | float) for value in values):
        return [gap + cell for cell, gap in zip(cells, gaps, strict=True)]
    return [cell + gap for cell, gap in zip(cells, gaps, strict=True)]
