"""Keeps a spreadsheet from running a CSV's text as a formula or reading it as a number or date."""

import re
from collections.abc import Sequence
from itertools import chain

from cardforge.model.fields import Value
from cardforge.model.terms import BAR
from cardforge.tables.error_words import is_error_word

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
_MONTH = "(jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}"
_VALUE_LIKE = re.compile(
    rf"true|false|wahr|falsch|(?=.*\d)([\d\s.,:/%$€£()+-]|e|[ap]m|{_MONTH}(?![a-z]))+",
    re.IGNORECASE,
)
# Spares most cells the patterns above. An error word without # has a colon.
_MAY_BE_AT_RISK = re.compile(rf"\W|\w++ ?:|(?:{_VALUE_LIKE.pattern})$", re.IGNORECASE)


def guarded_rows(rows: Sequence[Sequence[Value]]) -> list[Sequence[Value]]:
    texts = [cell for cell in set(chain.from_iterable(rows)) if isinstance(cell, str)]
    # Ids, terms and splits are mostly plain words, and the longest such word at risk is "falsch".
    doubtful = [
        text
        for text in texts
        if len(text) <= len("falsch") or not text.replace(BAR, "").replace(" ", "").isalpha()
    ]
    safe: dict[Value, Value] = {
        text: guarded(text) for text in filter(_MAY_BE_AT_RISK.match, doubtful)
    }
    is_safe = safe.keys().isdisjoint
    return [row if is_safe(row) else [safe.get(cell, cell) for cell in row] for row in rows]


def guarded(text: str) -> str:
    return f"'{text}" if is_at_risk(text) else text


def apostrophe_kept(text: str) -> str:
    """For a file that runs no formulas: guards only what an import would take for its own."""
    return guarded(text) if text.startswith("'") or is_error_word(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and is_at_risk(text) else text


def is_at_risk(text: str) -> bool:
    bare = text.lstrip("'")
    is_formula = bare.startswith(_FORMULA_STARTS) or is_error_word(bare)
    return is_formula or bool(_VALUE_LIKE.fullmatch(bare))
