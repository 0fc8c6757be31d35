"""Tries the plausible readings of a file on its first rows, and takes a clear winner or asks."""

from collections.abc import Sequence
from operator import eq
from typing import NamedTuple

from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.game import Kind
from cardforge.model.questions import Offer, OpenQuestion
from cardforge.model.terms import spelled
from cardforge.tables.grid import TRIAL_ROWS, ReadOptions, View, columns_of
from cardforge.tables.readings.card_table import card_table, unlike_tables
from cardforge.tables.readings.cell_cleanup import (
    cleaned,
    with_odd_terms_named,
    without_remarks,
    without_total,
)
from cardforge.tables.readings.column_matcher import ANY_CARD, FINGERPRINT, ColumnMatcher
from cardforge.tables.readings.header import header_odds
from cardforge.tables.readings.levels import field_named_by
from cardforge.tables.readings.likeness import mean_likeness, merit, neatness
from cardforge.tables.readings.reading import Reading
from cardforge.tables.readings.shapes import shaped
from cardforge.tables.readings.ways import NAMED, Way, ways_of

_RIVAL, _WORTH_OFFERING = 0.8, 0.3
"""Shares of the best score: one that raises a question, and one that is among its choices."""
_JUNK = 0.12
"""With a greater share of junk, terms are not taken unasked, though nothing better is found."""


class Trial(NamedTuple):
    view: View
    header: int | None
    is_header_clear: bool
    way: Way
    terms: list[str]
    score: float


def decide(views: Sequence[View], titles: ColumnMatcher, options: ReadOptions) -> Reading:
    """Reads a file in the way that gives clearly the best terms, or raises an `OpenQuestion`.

    With the kind `ANY_CARD`, every column is kept, and the caller gives them their fields.
    """
    kind, trials = titles.declared, _ranked(views, titles, options)
    best, is_guess = trials[0], trials[0].way.weight < NAMED
    offered = _distinct([each for each in trials if each.score >= _WORTH_OFFERING * best.score])
    offered = [x for x in offered if mean_likeness(x.terms) >= min(0.6, mean_likeness(best.terms))]
    rivals = [each for each in offered if each.score >= _RIVAL * best.score]
    junk = sum(0.1 < neatness(term) <= 0.3 for term in best.terms)
    is_junk = is_guess and kind.role("term") and junk > max(1, _JUNK * len(best.terms))
    own = _in_own_language(offered, options.language)
    if rivals[1:] or own or (is_junk and not options.shape):
        offers = [_offer(x, trials, options) for x in sorted(offered, key=lambda x: x not in own)]
        what = "names of its cards" if kind is ANY_CARD else f"{kind.label}s"
        raise OpenQuestion(f"{best.view.grid.source}: which are the {what}?", offers[:6])
    rows = Reading.of(best.view.all_rows(), best.header)
    reading = _read(without_total(rows), best.way, kind, options)[1]
    if rows.body and not reading.body:
        raise CardforgeError(f"{rows.grid.source}: holds nothing that looks like a {kind.label}")
    if not (reading.places_of(kind.key) or reading.places_of(kind.role("split"))):
        reading = without_remarks(reading, kind)
    return with_odd_terms_named(reading, kind) if is_guess else reading


def _ranked(views: Sequence[View], titles: ColumnMatcher, options: ReadOptions) -> list[Trial]:
    trials, faults = [], []
    for view in views:
        headers = header_odds(view.grid.top(), titles, options.header)
        for header, odds in headers.items():
            rows = Reading.of(view.grid.top(), header)
            try:
                for way in ways_of(rows, titles, options.shape):
                    terms, score = _judged(*_read(rows, way, titles.declared, options), titles.kind)
                    score *= view.weight * odds * way.weight
                    trials.append(Trial(view, header, len(headers) == 1, way, terms, score))
            except CardforgeError as fault:
                faults.append(fault)
    if not trials:
        raise faults[-1]
    return sorted(trials, key=lambda trial: -trial.score)


def _read(rows: Reading, way: Way, kind: Kind, options: ReadOptions) -> tuple[Reading, Reading]:
    """Gives the rows in their shape, before and after their cells are cleaned."""
    titles = ColumnMatcher(
        kind, [*options.mappings, *filter(None, [way.mapping])], options.language
    )
    shape, are_cards = way.shape, kind.rows_per_card == 1 and kind.key == "id"
    are_apart = are_cards and options.shape == "columns" and bool(unlike_tables(rows))
    if are_cards and (are_apart or shape == "table") and FINGERPRINT.name not in rows.titles:
        rows, shape = card_table(rows, are_apart), "table"
    reading = shaped(rows, shape, titles)
    return reading, reading if kind is ANY_CARD else cleaned(reading, titles)


def _judged(before: Reading, reading: Reading, kind: Kind) -> tuple[list[str], float]:
    """Gives the terms of a reading, and their merit less what it loses or lacks."""
    places = reading.places_of(kind.label)
    terms = [line.at(place).strip() for line in reading.body for place in places]
    terms = [*filter(None, terms)] if places[1:] else terms
    terms = terms or max(columns_of(reading.body).values(), key=merit, default=[])
    kept = {line.number for line in reading.body if len(line.cells) <= len(reading.titles)}
    score = (
        merit(terms[:TRIAL_ROWS]) * len(kept) / len({line.number for line in before.body} or [0])
    )
    score *= 0.1 if field_named_by(terms, kind) else 1
    score *= 0.3 if kind.lacking({each.field.name: 1 for each in reading.columns.values()}) else 1
    return [*map(spelled, terms)], max(score, 0.01)


def _distinct(trials: Sequence[Trial]) -> list[Trial]:
    """Keeps the first of trials whose terms are much the same. Parts of a file may differ later."""
    kept: list[Trial] = []
    for trial in trials:
        is_open = trial.terms[TRIAL_ROWS - 2 :] and {"--key", "--sheet"} & {*trial.view.options}
        others = (x.terms for x in kept if x.view is trial.view or not is_open)
        size = len(trial.terms)
        if not any(len(x) == size and sum(map(eq, x, trial.terms)) >= 0.9 * size for x in others):
            kept.append(trial)
    return kept


def _offer(trial: Trial, trials: Sequence[Trial], given: ReadOptions) -> Offer:
    """Words a trial, with only the options without which another reading might be taken."""
    view, way, meaning = trial.view, trial.way, trial.way.meaning
    has_rival = any(each.view is not view and each.score * 2 > trial.score for each in trials)
    options = list(view.options) if has_rival else []
    meaning += f", {_worded(*options)}" if options else ""
    if way.mapping or not (given.shape or way.weight >= NAMED):
        options += ["--map", way.mapping] if way.mapping else ["--shape", way.shape]
    if not (trial.is_header_clear and options) or (way.shape == "columns" and trial.header is None):
        header = view.grid.lines[trial.header or 0].text
        options += ["--header", "no" if trial.header is None else "yes"]
        meaning += ", without a header" if trial.header is None else f", below {quoted(header)}"
    return Offer(tuple(options), meaning)


def _worded(option: str, value: str) -> str:
    start = {"--sheet": "on the sheet", "--key": "under", "--separator": "cut at"}[option]
    whole = {"--sheet *": "on all sheets", "--key .": "throughout", "--separator none": "uncut"}
    return whole.get(f"{option} {value}", f"{start} {quoted(value)}")


def _in_own_language(trials: list[Trial], language: str | None) -> list[Trial]:
    """Finds the column in the deck's language, if the best one may be its translation."""
    columns = [each for each in trials if each.way.mapping]
    if not (language and trials[0].way.mapping and len({x.way.mapping for x in columns}) > 1):
        return []
    from cardforge.words.languages.recognition import recognise

    code = language.partition("-")[0]
    if recognise(trials[0].terms).language in (code, None):
        return []
    return [x for x in columns if code in recognise(x.terms).likeliest[:1]][:1]
