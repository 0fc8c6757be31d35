"""Tries the plausible readings of a file on its first rows, and takes a clear winner or asks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import eq
from statistics import median
from typing import NamedTuple

from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.fields import tidy
from cardforge.model.game import Kind
from cardforge.model.questions import Offer, OpenQuestion
from cardforge.model.terms import spelled
from cardforge.tables.grid import TRIAL_ROWS, Grid, ReadOptions, View, columns_of
from cardforge.tables.readings.card_table import card_table
from cardforge.tables.readings.cell_cleanup import cleaned, with_odd_terms_named, without_total
from cardforge.tables.readings.column_matcher import (
    ANY_CARD,
    FINGERPRINT,
    OWN_ID,
    ColumnMatcher,
    is_usual_title,
    language_named,
    plain,
)
from cardforge.tables.readings.columns import named_columns, under_header
from cardforge.tables.readings.header import known_header, likeliest_header, numbers_its_titles
from cardforge.tables.readings.levels import field_named_by, list_field
from cardforge.tables.readings.likeness import has_letters, mean_likeness, merit
from cardforge.tables.readings.outline import blocks_of
from cardforge.tables.readings.reading import Reading
from cardforge.tables.readings.shapes import is_one_column, shaped

_RIVAL = 0.8
"""A reading that scores this share of the best one's is worth a question."""
_JUNK = 0.35
"""Terms of less likeness are not taken unasked, though nothing better is found."""
_NAMED = 3.0
"""The weight of a reading whose terms stand under a known title."""


class Way(NamedTuple):
    """A shape for the rows under a header, and how likely it is before it is tried."""

    shape: str
    weight: float
    meaning: str
    column: str | None = None
    """The title or number of the column of terms, where no title names it."""


class Trial(NamedTuple):
    view: View
    header: int | None
    is_header_clear: bool
    way: Way
    terms: list[str]
    score: float


def decide(views: Sequence[View], kind: Kind, options: ReadOptions) -> Reading:
    """Reads a file in the way that gives clearly the best terms, or raises an `OpenQuestion`.

    With the kind `ANY_CARD`, every column is kept, and the caller gives them their fields.
    """
    trials = _ranked(views, kind, options)
    best, is_told = trials[0], options.shape or options.mappings
    is_junk = kind.role("term") and best.way.weight < _NAMED and mean_likeness(best.terms) < _JUNK
    rivals = _distinct([each for each in trials if each.score >= _RIVAL * best.score])
    if rivals[1:] or (is_junk and not is_told and best.terms):
        raise _question(trials, len(rivals), kind, options)
    grid = best.view.whole() if best.view.whole else best.view.grid
    rows = under_header(grid, best.header)
    is_export = FINGERPRINT.name in rows.titles
    if kind.rows_per_card == 1 and kind.key == "id" and best.way.shape == "table" and not is_export:
        rows = card_table(rows)
    rows = without_total(rows)
    _, reading = _read(rows, best.way, kind, options)
    if rows.body and not reading.body:
        raise CardforgeError(f"{grid.source}: holds nothing that looks like a {kind.label}")
    return with_odd_terms_named(reading, kind) if best.way.weight < _NAMED else reading


def _read(rows: Reading, way: Way, kind: Kind, options: ReadOptions) -> tuple[Reading, Reading]:
    """Gives the rows in their shape, before and after their cells are cleaned."""
    titles = ColumnMatcher(kind, [*options.mappings, *filter(None, [way.column])])
    reading = shaped(rows, way.shape, titles)
    return reading, reading if kind is ANY_CARD else cleaned(reading, titles)


def _ranked(views: Sequence[View], kind: Kind, options: ReadOptions) -> list[Trial]:
    titles, trials, faults = ColumnMatcher(kind, options.mappings), [], []
    for view in views:
        grid = view.grid.top()
        headers = _headers(grid, titles, options.header)
        for header, odds in headers.items():
            is_clear = all(other < _RIVAL * odds for at, other in headers.items() if at != header)
            rows = under_header(grid, header)
            try:
                for way in _ways(rows, titles, options):
                    terms, score = _judged(rows, way, kind, options)
                    score *= view.weight * odds * way.weight
                    trials.append(Trial(view, header, is_clear, way, terms, score))
            except CardforgeError as fault:
                faults.append(fault)
    if not trials:
        raise faults[0]
    return sorted(trials, key=lambda trial: -trial.score)


def _judged(rows: Reading, way: Way, kind: Kind, options: ReadOptions) -> tuple[list[str], float]:
    """Gives the terms of a reading, and their merit less what it loses or lacks."""
    before, reading = _read(rows, way, kind, options)
    if kind is ANY_CARD:
        terms = max(columns_of(reading.body).values(), key=merit, default=[])
    else:
        places = reading.places_of(kind.label) or [*reading.columns][:1]
        terms = [tidy(line.at(at)) for line in reading.body for at in places]
        terms = terms if len(places) == 1 else list(filter(None, terms))
    kept = {x.number for x in reading.body if len(x.cells) <= len(reading.titles)}
    share = len(kept) / len({x.number for x in before.body} or [0])
    score = max(merit(terms), 0.05) * max(share, 0.05)
    score *= 0.1 if field_named_by(terms, kind) else 1
    score *= 0.3 if kind.lacking({c.field.name: 1 for c in reading.columns.values()}) else 1
    return [*map(spelled, terms)], score


def _distinct(trials: Sequence[Trial]) -> list[Trial]:
    """Keeps the first of trials whose terms are much the same. Branches may differ further down."""
    kept: list[Trial] = []
    for trial in trials:
        is_cut_branch = "--key" in (trial.view.options or ()) and trial.terms[TRIAL_ROWS - 2 :]
        alike = (x for x in kept if len(x.terms) == len(trial.terms) and not is_cut_branch)
        if not any(sum(map(eq, x.terms, trial.terms)) >= 0.9 * len(x.terms) for x in alike):
            kept.append(trial)
    return kept


def _question(
    trials: Sequence[Trial], rivals: int, kind: Kind, options: ReadOptions
) -> OpenQuestion:
    best, given = trials[0], options.as_answer()[::2]
    least = min(0.6, mean_likeness(best.terms))
    offered = [x for x in _distinct(trials) if x.score > 0.3 * best.score][:8]
    offered[:rivals] = _own_language_first(offered[:rivals], options.language)
    offered = [each for each in offered if mean_likeness(each.terms) >= least]

    def choice(trial: Trial) -> Offer:
        """Gives only the options without which another reading might be taken."""
        view, way = trial.view, trial.way
        has_rival = any(x.view is not view and x.score * 2 > trial.score for x in trials)
        pairs = [view.options] if view.options and has_rival else []
        if way.column or not options.mappings:
            pairs.append(("--map", way.column) if way.column else ("--shape", way.shape))
        has_header = trial.header is not None
        if not trial.is_header_clear:
            pairs.append(("--header", "yes" if has_header else "no"))
        words = (x for pair in pairs if pair[0] == "--map" or pair[0] not in given for x in pair)
        header = ", under a header" if has_header else ", without a header"
        return Offer(tuple(words), way.meaning + ("" if trial.is_header_clear else header))

    what = "names of its cards" if kind is ANY_CARD else f"{kind.label}s"
    return OpenQuestion(f"{best.view.grid.source}: which are the {what}?", [*map(choice, offered)])


def _own_language_first(rivals: list[Trial], language: str | None) -> list[Trial]:
    """Orders columns of words and their translations by the deck's language."""
    if not language or len({each.way.column for each in rivals} - {None}) < 2:
        return rivals
    from cardforge.words.languages.recognition import recognise

    def is_foreign(trial: Trial) -> bool:
        return recognise(trial.terms[:40]).likeliest[:1] != (language.partition("-")[0],)

    return sorted(rivals, key=is_foreign) if is_foreign(rivals[0]) else rivals


def _headers(grid: Grid, titles: ColumnMatcher, is_said: bool | None) -> dict[int | None, float]:
    """Lists where the header may be, with the odds of each; None stands for no header."""
    has_header = grid.has_header if is_said is None or not grid.lines[0].number else is_said
    if has_header is False or not grid.lines[0].number:
        return {0 if has_header else None: 1}
    if (index := known_header(grid.lines, titles)) is not None:
        return {index: 1}
    index, odds = likeliest_header(grid.lines, titles.kind)
    if grid.headings.get(grid.lines[0].number) and is_one_column(grid.lines):
        odds = 0.1
    odds *= 3.2 if titles.kind is ANY_CARD and not is_one_column(grid.lines) else 1
    return {index: 1} if has_header else {index: min(1, odds), None: min(1, 1 / odds)}


def _ways(rows: Reading, titles: ColumnMatcher, options: ReadOptions) -> list[Way]:
    """Lists the plausible shapes of the rows under one header."""
    ways = list(_list_ways(rows, titles) if _is_list(rows, titles) else _table_ways(rows, titles))
    if titles.mapped.keys() - {"tag"} and not options.shape:
        return [way for way in ways if way.shape == "table"] or ways
    if options.shape:
        fitting = [way for way in ways if way.shape == options.shape]
        return fitting or [Way(options.shape, 1, "every cell")]
    return ways


def _is_list(rows: Reading, titles: ColumnMatcher) -> bool:
    named = [each for each in named_columns(rows, titles).values() if each]
    is_titled = len([*filter(str.strip, rows.titles)]) > 1
    return not (named or is_titled) and is_one_column(rows.body)


def _list_ways(rows: Reading, titles: ColumnMatcher) -> Iterator[Way]:
    """Yields the readings of one column: its items, the keys above them, or titled blocks."""
    kind, headings = titles.kind, rows.grid.headings
    yield Way("list", 1, "the items of the lists" if headings else "each line or item")
    above = (headings.get(line.number) for line in rows.body)
    groups = [(key, len([*lines])) for key, lines in groupby(above)]
    keys = [[*key.values()][-1] for key, _ in groups if key]
    entries, size = list_field(kind), median([size for _, size in groups] or [0])
    if len(keys) == len(groups) and not field_named_by(keys, kind) and keys:
        if entries and (entries.required or (entries.printed and rows.grid.has_keys)):
            yield Way("keyed", 1.5, "the keys")
        elif rows.grid.has_keys and len(keys) > max(5, size) and size <= 10:
            yield Way("keyed", 1.05 if len(keys) >= 1.5 * size else 0.9, "the keys")
    starts = ["".join(block[0].cells) for block in blocks_of(rows.body) if len(block) > 2]
    if not headings and starts[1:] and rows.grid.has_header is None:
        are_numbered = len({start.rstrip("0123456789") for start in starts}) == 1
        are_usual = are_numbered or sum(map(is_usual_title, starts)) * 4 >= len(starts)
        weight = 1.2 if are_usual else 0.85 if all(x[0].isupper() for x in starts) else 0.5
        yield Way("columns", weight, "each block of lines, below its title")


def _table_ways(rows: Reading, titles: ColumnMatcher) -> Iterator[Way]:
    """Yields the readings of several columns: one of them, all of them, or a key with a list."""
    kind, named = titles.kind, named_columns(rows, titles)
    if _names_rows(rows, titles):
        yield Way("table", _NAMED, f"the column of {kind.label}s")
        return
    if kind is ANY_CARD:
        yield Way("table", 1, "a card a row")
        return
    columns = {at: cells for at, cells in columns_of(rows.body).items() if at not in named}
    if len(names := set(filter(str.strip, rows.titles))) > 1 and field_named_by(names, kind):
        yield Way("columns", _NAMED, "each column, below its title")
    widths = Counter(max(line.filled, default=0) for line in rows.body)
    is_ragged = len(widths) > 2 and max(widths.values()) < 0.6 * len(rows.body)
    is_ragged |= rows.header_line is None and len(widths) == len(rows.body) > 1
    merits = {at: merit(cells) for at, cells in columns.items() if not field_named_by(cells, kind)}
    best = [at for at in merits if merits[at] >= 0.6 * max(merits.values())][:3]
    for rank, place in enumerate(best):
        title = tidy(rows.titles[place]) if place < len(rows.titles) else ""
        is_nameable = plain(title).isalpha() and [*map(plain, rows.titles)].count(plain(title)) == 1
        is_nameable &= max(widths) < len(rows.titles)
        column = title if is_nameable else str(place + 1)
        weight = 0.9 * (1, 0.88, 0.84)[rank] * (0.7 if is_ragged else 1)
        weight *= 1.15 if plain(title) in _TERM_LIKE_TITLES else 1
        meaning = f"the column {quoted(title)}" if is_nameable else f"column {column}"
        yield Way("table", weight, meaning, f"{column}={kind.label}")
    words = ([*filter(has_letters, cells)] for cells in columns.values())
    likenesses = [mean_likeness(cells) for cells in words if cells]
    are_fields = numbers_its_titles(rows.titles) or any(map(language_named, names))
    is_wide = len(likenesses) > 2 or (is_ragged and not rows.header_line)
    weight = min(1, 1.15 * min(likenesses) / max(likenesses)) if likenesses else 0.1
    weight *= 1 if is_wide and not are_fields and not titles.score(rows.titles) else 0.65
    if rows.header_line:
        yield Way("columns", weight, "each column, below its title")
    yield Way("list", weight * (0.99 if rows.header_line else 1), "every cell")
    if (entries := list_field(kind)) and entries.printed and entries.required:
        yield Way("keyed", 1.2, f"the first cell of each row, with the others for {entries.name}")


_TERM_LIKE_TITLES = ("name", "text", "title", "answer", "guess", "front", "prompt", "value")


def _names_rows(rows: Reading, titles: ColumnMatcher) -> bool:
    """Tells whether titles name the terms, or ids that need none beside them."""
    kind, named = titles.kind, named_columns(rows, titles)
    fields = {each.field.name for each in named.values() if each}
    ids = (rows.cells(at) for at, each in named.items() if each and each.field.name == kind.key)
    are_own = any(any(map(OWN_ID.fullmatch, cells)) for cells in ids) or FINGERPRINT.name in fields
    are_all_known = len(named) >= len([*filter(str.strip, rows.titles)])
    return bool(fields & {kind.label, kind.role("split")}) or (
        kind.key in fields and (are_own or are_all_known)
    )
