"""The checks that apply to any game. A game's own come from its plugin.

To add one, write a module here with a function `find` under `@lint(CODE)`, and name it in `LINTS`.
It yields `CODE.finding(…)` for each fault, and passes over a deck that lacks the fields it needs.
"""

from collections.abc import Iterable
from importlib import import_module

from cardforge.checks.scope import Lint

LINTS = [
    "garbled",
    "duplicates",
    "same_idea",
    "misspelt",
    "unconfirmed",
    "rejected",
    "avoided",
    "splits",
    "counts",
    "card_balance",
    "deck_balance",
    "single_cards",
    "print_fit",
    "wording",
]
PREFLIGHT = ["garbled", "duplicates", "unconfirmed", "splits", "counts"]
"""Those that can find an error, but for `print_fit`, whose errors drawing finds anyway.

They run before every print, so they import what is slow only where they need it.
"""
SLOW = ["same_idea", "misspelt", "avoided", "print_fit"]
"""Those that are left to `check` after an edit of thousands of rows."""


def load_lints(names: Iterable[str]) -> list[Lint]:
    return [import_module(f"{__name__}.{name}").find for name in names]
