"""Splits that do not spell their term, have too many parts, or are missing."""

import re
from collections.abc import Iterator

from cardforge.checks.findings import Code, Finding, Fix
from cardforge.checks.scope import Scope, lint
from cardforge.model.deck import Deck
from cardforge.model.errors import quoted
from cardforge.model.fields import Row, as_text
from cardforge.model.limits import MAX_PARTS
from cardforge.model.terms import BAR, fold, parts, spelled

SPLIT_MISMATCH = Code(
    "split-mismatch", "error", "Without its bars, the split is not the term.", fixable=True
)
STRAY_BAR = Code(
    "stray-bar",
    "warning",
    "A bar divides nothing: it is doubled, at an end, or beside a space or hyphen.",
    fixable=True,
)
TOO_MANY_PARTS = Code(
    "too-many-parts",
    "warning",
    f"A term has more than {MAX_PARTS} parts.",
    "shorten the term, or `waive` the finding",
)
SPLIT_MISSING = Code(
    "split-missing",
    "hint",
    "An uncut term looks like a compound. Only an empty split is fixed.",
    "`set` the split, if it is a compound",
    fixable=True,
)

_STRAY_BARS = re.compile(r"(?<![^|\s\-‐‑–])\||\|+(?![^|\s\-‐‑–])")


@lint(SPLIT_MISMATCH, STRAY_BAR, TOO_MANY_PARTS, SPLIT_MISSING)
def find(scope: Scope) -> Iterator[Finding]:
    deck, column = scope.deck, scope.deck.kind.role("split")
    if column is None:
        return
    for done, row in enumerate(scope.rows):
        if done % 1024 == 0:
            scope.progress("Checking splits", done, len(scope.rows))
        term, split = as_text(row[str(deck.kind.role("term"))]), as_text(row[column])
        if split and spelled(split) != term:
            yield _mismatch(scope, row, term, split)
            continue
        if scope.only_errors:
            continue
        if (tidy := _STRAY_BARS.sub("", split)) != split:
            message = f"{quoted(split)} should be {quoted(tidy)}"
            yield STRAY_BAR.finding(deck, [row], message, fix=_fix(deck, row, tidy))
        if (count := len(parts(split or term))) > MAX_PARTS:
            message = f"{quoted(split or term)} has {count} parts; the most is {MAX_PARTS}"
            yield TOO_MANY_PARTS.finding(deck, [row], message)
        elif scope.is_whole and BAR not in split and not (split and _is_suggested(deck, row)):
            yield from _missing(deck, row, term, split)


def _mismatch(scope: Scope, row: Row, term: str, split: str) -> Finding:
    deck, fix = scope.deck, None
    if same_cuts := _with_the_cuts_of(split, term):
        fix = _fix(deck, row, same_cuts)
    elif scope.is_whole:
        fix = _fix(deck, row, _suggestion(deck, term), suggested=True)
    message = f"the split {quoted(split)} does not spell {quoted(term)}"
    return SPLIT_MISMATCH.finding(deck, [row], message, fix=fix)


def _missing(deck: Deck, row: Row, term: str, split: str) -> Iterator[Finding]:
    suggestion = _suggestion(deck, term, only_sure=bool(split))
    if suggestion != term:
        fix = None if split else _fix(deck, row, suggestion, suggested=True)
        message = f"{quoted(term)} may divide as {quoted(suggestion)}"
        yield SPLIT_MISSING.finding(deck, [row], message, fix=fix)


def _suggestion(deck: Deck, term: str, only_sure: bool = False) -> str:
    from cardforge.words.splits.splitter import suggest_split

    return suggest_split(term, deck.spec.language, only_sure=only_sure)


def _with_the_cuts_of(split: str, term: str) -> str | None:
    """Cuts `term` like `split`, if only case, accents, spaces and punctuation differ."""
    if _letters(split) != _letters(term):
        return None
    pieces = parts(split)
    before_cuts = {_letters("".join(pieces[:count])) for count in range(1, len(pieces))}
    cut = "".join(
        BAR + letter if letter.isalnum() and _letters(term[:place]) in before_cuts else letter
        for place, letter in enumerate(term)
    )
    return _STRAY_BARS.sub("", cut)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))


def _is_suggested(deck: Deck, row: Row) -> bool:
    return deck.kind.role("split") in deck.suggested_in(row)


def _fix(deck: Deck, row: Row, split: str, *, suggested: bool = False) -> Fix:
    values = {str(deck.kind.role("split")): split}
    if suggested and (marks := deck.kind.role("suggested")):
        values[marks] = str(deck.kind.suggesting(row, values)[marks])
    return {deck.id_of(row): values}
