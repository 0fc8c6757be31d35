"""The checks that apply to any game. A game's own come from its plugin.

To add one, write a function under `@lint(CODE)` and give it a line in `LINTS`. It yields
`CODE.finding(…)` for each fault, and passes over a deck that lacks the fields it needs.
"""

from cardforge.checks.lints import (
    card_balance,
    counts,
    deck_balance,
    duplicates,
    garbled,
    print_fit,
    splits,
    synonyms,
    unwanted,
    wording,
)

LINTS = [
    garbled.find,
    duplicates.find,
    synonyms.find,
    unwanted.find,
    splits.find,
    counts.find,
    card_balance.find,
    deck_balance.find,
    print_fit.find,
    wording.find,
]
