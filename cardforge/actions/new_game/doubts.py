"""Reads one sheet for a new game, and asks where a row of it may not be one card."""

from dataclasses import replace

from cardforge.model.errors import quoted
from cardforge.model.fields import tidy
from cardforge.model.questions import Offer, OpenQuestion
from cardforge.tables.grid import columns_of
from cardforge.tables.read import ReadOptions, read_file
from cardforge.tables.readings.card_table import SECTION, unlike_tables
from cardforge.tables.readings.card_titles import means
from cardforge.tables.readings.column_matcher import ANY_CARD, is_usual_title
from cardforge.tables.readings.header import are_field_titles
from cardforge.tables.readings.likeness import has_capital, has_letters, mean_likeness, script_of
from cardforge.tables.readings.reading import Reading

_ROWS = Offer(("--shape", "table"), "a card a row")
_FIRST_ROW = Offer(("--header", "no"), "a card"), Offer(("--header", "yes"), "the header")


def read_sheet(data: bytes, source: str, how: ReadOptions, is_alone: bool) -> Reading:
    """Among several sheets, a shape is the answer only for those whose shape is in doubt."""
    try:
        reading = read_file(data, source, ANY_CARD, how if is_alone else how._replace(shape=None))
        if reading.shape == "table" and not (how.shape and is_alone):
            if how.header is None and _starts_with_titles(reading):
                return read_sheet(data, source, how._replace(header=True), is_alone)
            _doubt_tables(reading)
            _doubt_matrix(reading)
            if how.header is None and _starts_with_a_card(reading):
                if is_alone:
                    raise OpenQuestion(f"{source}: is the first row a card?", _FIRST_ROW)
                return read_sheet(data, source, how._replace(header=False), is_alone)
    except OpenQuestion:
        if is_alone or not how.shape:
            raise
        return read_sheet(data, source, how, is_alone=True)
    if reading.shape == "columns":  # Below names, a number counts them.
        return replace(reading, body=[x for x in reading.body if not x.at(0).isdecimal()])
    return reading


def _starts_with_titles(reading: Reading) -> bool:
    """Tells a first card that has no number or sentence, but a word such as `Nombre`."""
    cells = [cell for line in reading.body[:1] for cell in line.filled.values()]
    are_words = all(has_letters(cell) and len(cell) < 50 for cell in cells)
    return reading.header_line is None and are_words and any(map(means, cells))


def _starts_with_a_card(reading: Reading) -> bool:
    """Tells unknown titles of which each has the form and length of some cell below it."""
    words = [word for title in reading.titles if len(title) < 25 for word in title.split()]
    is_known = any(map(means, words)) or any(map(is_usual_title, reading.titles))
    if not reading.header_line or reading.grid.has_header or is_known:
        return False
    pairs = (
        (x, [*filter(None, reading.cells(at))]) for at, x in enumerate(reading.titles) if x[1:]
    )
    return not are_field_titles(reading.titles) and all(
        _form(title) in map(_form, cells) and len(title) * 2 >= min(map(len, cells))
        for title, cells in pairs
    )


def _form(text: str) -> tuple[str, bool]:
    return script_of(text), has_capital(text)


def _doubt_tables(reading: Reading) -> None:
    numbers = [line.number for line in reading.grid.lines]
    header = numbers.index(reading.header_line) if reading.header_line else None
    sheet = Reading.of(reading.grid, header)
    if not (blocks := unlike_tables(sheet)):
        return
    kept = [tidy(x) for block in blocks for x in reading.titles[block[0] : block[-1] + 1] if x]
    left_out = (word for title in kept for word in ("--map", f"{title}="))
    first = Offer((*_ROWS.options, *left_out), "the first table only")
    offers = [Offer(("--shape", "columns"), "each table has cards"), *[_ROWS] * bool(kept)]
    is_glossary = all(len(x) == 2 and has_letters(sheet.cells(x[1])[0]) for x in blocks)
    text = (
        f"{reading.grid.source}: does another table start at {quoted(sheet.titles[blocks[0][0]])}?"
    )
    raise OpenQuestion(text, [first, *offers] if is_glossary else [*offers, first])


def _doubt_matrix(reading: Reading) -> None:
    has_header, titles = reading.header_line is not None, dict(enumerate(reading.titles))
    columns = {
        at: cells
        for at, cells in columns_of(reading.body).items()
        if titles.get(at) not in ("category", SECTION) and (titles.get(at) or not has_header)
        if any(map(str.isalnum, "".join(cells)))
    }
    words = {at: [*filter(has_letters, cells)] for at, cells in columns.items()}
    cells = [cell for own in words.values() for cell in own]
    # A list of names has no holes, and lists of other cards end in other rows.
    ends = [len(own) for at, own in words.items() if own[2:] and own == columns[at][: len(own)]]
    are_lists = len(ends) == len(words) and len({*ends}) > 1
    long = sum(cell.count(" ") > 2 for cell in cells)
    are_short = len(words) > 2 and long * 10 < len(cells) and mean_likeness(cells) > 0.8
    are_names = all(words.values()) and len({*cells}) > max(11, 0.9 * len(cells))
    has_fields = any(means(x, "name") for x in reading.titles) or are_field_titles(reading.titles)
    if (are_short or are_lists) and are_names and not has_fields:
        titled = [Offer(("--shape", "columns"), "a card a cell")] * has_header
        every = Offer(("--shape", "list", "--header", "no"), "a card a cell, from the first row on")
        text = f"{reading.grid.source}: is each cell a card, or a row?"
        raise OpenQuestion(text, [*titled, every, _ROWS])
