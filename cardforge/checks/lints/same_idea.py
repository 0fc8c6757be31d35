"""One idea twice: a term within another, or two terms that a thesaurus gives the same meaning."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from cardforge.checks.findings import Code, Finding, card_of
from cardforge.checks.lints.duplicates import against
from cardforge.checks.lints.unconfirmed import is_unconfirmed
from cardforge.checks.scope import Scope, lint
from cardforge.model.deck import Deck
from cardforge.model.errors import quoted
from cardforge.model.fields import Row
from cardforge.model.game import APPROVED
from cardforge.words.duplicates.contained import Containment
from cardforge.words.duplicates.finder import find_duplicates
from cardforge.words.duplicates.synonyms import Synonyms, Thesaurus

_CURE = "`remove` one of each pair, or `waive` the finding if they differ"

CONTAINED_TERM = Code(
    "contained-term",
    "warning",
    "All of one term's two or more content words are in another, in any form.",
    _CURE,
)
SYNONYM = Code("synonym", "hint", "A thesaurus gives a new term the meaning of another.", _CURE)

_MOST_PAIRS_A_TERM = 3


@lint(CONTAINED_TERM, SYNONYM, reads=("term", "status"))
def find(scope: Scope) -> Iterator[Finding]:
    deck, language = scope.deck, scope.deck.spec.language
    if not deck.kind.role("term"):
        return
    rows = [(each, row) for each in (deck, *scope.against) for row in each.rows]
    terms = [each.label_of(row) for each, row in rows]
    asked, containment = scope.places, Containment(terms, language)
    held = (
        (one, other)
        for one, term in enumerate(terms)
        for other in islice(containment.phrases_in(term), _MOST_PAIRS_A_TERM + 1)
        if one in asked or other in asked
    )
    yield from _findings(CONTAINED_TERM, rows, held, "{} holds all of {}")
    if not (scope.thesaurus and scope.is_whole):
        return
    if new := [at for at in sorted(asked) if scope.all_synonyms or _is_new(*rows[at])]:
        synonyms = Synonyms(terms, Thesaurus(scope.thesaurus, language))
        alike = ((one, other) for one in new for other in synonyms.of(terms[one]))
        # Only the two terms are named: some of a thesaurus's senses are crude.
        yield from _findings(SYNONYM, rows, alike, "{} and {} may mean the same")


def _is_new(deck: Deck, row: Row) -> bool:
    """Once an editor has confirmed a term and dealt it, a thesaurus is mostly wrong about it."""
    is_open = is_unconfirmed(deck, row) or card_of(deck, row) is None
    return is_open and deck.status_of(row) != APPROVED


def _findings(
    code: Code, rows: Sequence[tuple[Deck, Row]], pairs: Iterable[tuple[int, int]], wording: str
) -> Iterator[Finding]:
    """Words each pair once, unless it is a duplicate. The checked deck's rows come first."""
    seen = set()
    for pair in pairs:
        first, second = sorted(pair)
        (deck, ours), (their_deck, theirs) = rows[first], rows[second]
        both = deck.label_of(ours), their_deck.label_of(theirs)
        if (first, second) in seen or first == second or find_duplicates(both, deck.spec.language):
            continue
        seen.add((first, second))
        place = "" if their_deck is deck else f" (in {their_deck.name})"
        names = {first: quoted(both[0]), second: quoted(both[1]) + place}
        message = wording.format(*(names[index] for index in pair))
        if their_deck is deck:
            yield code.finding(deck, [ours, theirs], message)
        else:
            yield against(code.finding(deck, [ours], message), their_deck, [theirs])
