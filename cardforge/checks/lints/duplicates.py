"""The same term twice, within a deck or between two."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from cardforge.checks.findings import Code, Finding, Fix, card_of, place_of, subject_of
from cardforge.checks.scope import Scope, lint
from cardforge.checks.waivers import against_of, subject_against
from cardforge.model.deck import Deck
from cardforge.model.errors import listed, quoted
from cardforge.model.fields import Row

if TYPE_CHECKING:
    from cardforge.words.duplicates.finder import Duplicate

DUPLICATE = Code(
    "duplicate",
    "error",
    "The same term, perhaps in another case, spacing or umlaut spelling, or with an article.",
    "`check DECK --drop-duplicates` removes the repeats",
)
NEAR_DUPLICATE = Code(
    "near-duplicate",
    "warning",
    "A plural, a typo, another spelling or another word order of a term.",
    "`remove` one of each pair, or `waive` the finding if they differ",
)


@lint(DUPLICATE, NEAR_DUPLICATE, reads=("term", "status"))
def find(scope: Scope) -> Iterator[Finding]:
    if scope.deck.kind.role("term"):
        yield from _within(scope)
        for other in scope.against:
            yield from _between(scope, other)


def _matches(scope: Scope, terms: Sequence[str], among: set[int] | None) -> list["Duplicate"]:
    """Finds the duplicates. For errors alone, only terms that share a normal form are judged."""
    language, places = scope.deck.spec.language, [*range(len(terms))]
    if scope.only_errors:
        from cardforge.words.languages import language_of
        from cardforge.words.normal_form import normal_form

        rules = language_of(language)
        counts = Counter(keys := [normal_form(term, rules).key for term in terms])
        if not (places := [place for place in places if counts[keys[place]] > 1]):
            return []
    from cardforge.words.duplicates.finder import find_duplicates

    asked = None if among is None else {n for n, place in enumerate(places) if place in among}
    found = find_duplicates([terms[place] for place in places], language, scope.progress, asked)
    return [each._replace(indexes=tuple(places[n] for n in each.indexes)) for each in found]


def _within(scope: Scope) -> Iterator[Finding]:
    deck, among = scope.deck, None if scope.is_whole else scope.places
    for match in _matches(scope, _terms(deck), among):
        rows = [deck.rows[index] for index in sorted(match.indexes)]
        code = DUPLICATE if match.exact else NEAR_DUPLICATE
        yield code.finding(deck, rows, f"{_placed(deck, rows)}: {match.reason}")


def _between(scope: Scope, other: Deck) -> Iterator[Finding]:
    deck, size = scope.deck, len(scope.deck.rows)
    terms = _terms(deck) + _terms(other)
    matches = _matches(scope, terms, scope.places)
    option = "" if other.name == deck.spec.extends else f" --against {other.name}"
    # A term that the other deck has exactly need not be reported as near to it as well.
    shared = {
        i for each in matches if each.exact and max(each.indexes) >= size for i in each.indexes
    }
    for match in matches:
        indexes = sorted(index for index in match.indexes if match.exact or index not in shared)
        ours = [deck.rows[index] for index in indexes if index < size]
        theirs = [other.rows[index - size] for index in sorted(match.indexes) if index >= size]
        if not (ours and theirs):
            continue
        code = DUPLICATE if match.exact else NEAR_DUPLICATE
        message = f"{_placed(deck, ours)} and, in {other.name}, {_placed(other, theirs)}"
        finding = code.finding(deck, ours, f"{message}: {match.reason}")
        cure = finding.cure.replace("DECK", f"DECK{option}")
        yield replace(against(finding, other, theirs), cure=cure)


def against(finding: Finding, other: Deck, theirs: Sequence[Row]) -> Finding:
    """Extends a finding to rows of another deck."""
    ids = (*finding.ids, *map(other.id_of, theirs))
    terms = (*finding.terms, *map(other.label_of, theirs))
    subject = subject_against(subject_of(terms), other.name)
    return replace(finding, ids=ids, terms=terms, subject=subject)


def surplus(deck: Deck, duplicate: Finding) -> Fix:
    """Removes all of a duplicate's rows but one: another deck's, or else the one worth most."""
    # Two decks may use the same id for different terms.
    named = zip(map(deck.by_id.get, duplicate.ids), duplicate.terms, strict=True)
    rows = [row for row, term in named if row and deck.label_of(row) == term]
    if not against_of(duplicate.subject):
        rows.remove(min(rows, key=lambda row: _dispensability(deck, row)))
    return dict.fromkeys(map(deck.id_of, rows))


def _dispensability(deck: Deck, row: Row) -> tuple[int, ...]:
    """Ranks a row: a card may be printed, confirmed values are work, an article is ballast."""
    return card_of(deck, row) is None, len(deck.suggested_in(row)), len(deck.label_of(row).split())


def _terms(deck: Deck) -> list[str]:
    column = str(deck.kind.role("term"))
    return [str(row[column] or "") for row in deck.rows]


def _placed(deck: Deck, rows: Sequence[Row]) -> str:
    def placed(row: Row) -> str:
        term, place = quoted(deck.label_of(row)), place_of(deck, row)
        return f"{term} ({place})" if place else term

    return listed([placed(row) for row in rows])
