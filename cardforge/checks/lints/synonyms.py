"""The same idea in other words, by a thesaurus that the user names."""

from collections.abc import Iterator
from dataclasses import replace

from cardforge.checks.findings import Code, Finding, subject_of
from cardforge.checks.scope import Scope, lint
from cardforge.checks.waivers import subject_against
from cardforge.model.errors import quoted
from cardforge.words.duplicates.finder import find_duplicates
from cardforge.words.duplicates.synonyms import Synonyms, Thesaurus

SYNONYM = Code(
    "synonym",
    "hint",
    "A thesaurus gives two terms the same meaning.",
    "`remove` one of each pair, or `waive` the finding if they differ",
)


@lint(SYNONYM)
def find(scope: Scope) -> Iterator[Finding]:
    deck, language = scope.deck, scope.deck.spec.language
    if not (scope.thesaurus and scope.is_whole and deck.kind.role("term")):
        return
    rows = [(each, row) for each in (deck, *scope.against) for row in each.rows]
    terms = [each.label_of(row) for each, row in rows]
    synonyms = Synonyms(terms, language, Thesaurus(scope.thesaurus))
    pairs = {
        (min(one, other), max(one, other))
        for one, term in enumerate(terms)
        for other in synonyms.of(term)
    }
    for one, other in sorted(pairs):
        both = terms[one], terms[other]
        if one >= len(deck.rows) or find_duplicates(both, language):
            continue
        their_deck, theirs = rows[other]
        # Only the two terms are named: some of a thesaurus's senses are crude.
        place = "" if their_deck is deck else f", in {their_deck.name},"
        message = f"{quoted(both[0])} and{place} {quoted(both[1])} may mean the same"
        if their_deck is deck:
            yield SYNONYM.finding(deck, [deck.rows[one], theirs], message)
            continue
        subject = subject_against(subject_of(both), their_deck.name)
        finding = SYNONYM.finding(deck, [deck.rows[one]], message, subject=subject)
        yield replace(finding, ids=(*finding.ids, their_deck.id_of(theirs)), terms=both)
