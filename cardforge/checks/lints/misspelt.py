"""Words that no dictionary has, and that are near a common one."""

from collections.abc import Iterator

from cardforge.checks.findings import Code, Finding
from cardforge.checks.scope import Scope, lint
from cardforge.model.errors import quoted
from cardforge.words.languages import language_of
from cardforge.words.misspellings import Speller

MISSPELT = Code(
    "misspelt",
    "warning",
    "A word is in no dictionary, and near a common one.",
    "`set` the term, or `waive` the finding if it is right",
)


@lint(MISSPELT, reads=("term", "status"))
def find(scope: Scope) -> Iterator[Finding]:
    deck, speller = scope.deck, Speller(language_of(scope.deck.spec.language))
    for row in scope.rows if deck.kind.role("term") else ():
        # A suggested split may have cut a slip into two words.
        term, is_guess = deck.label_of(row), deck.kind.role("split") in deck.suggested_in(row)
        for word, meant in speller.slips_in(term if is_guess else deck.split_of(row)):
            where = "" if word == term else f" in {quoted(term)}"
            message = f"{quoted(word)}{where} is in no dictionary; did you mean {quoted(meant)}?"
            yield MISSPELT.finding(deck, [row], message)
