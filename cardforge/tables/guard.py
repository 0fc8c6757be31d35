"""Keeps a spreadsheet from running a CSV's text as a formula or reading it as a number or date."""

import re

FORMULA_ERRORS = frozenset(
    {"#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#N/A", "#NUM!", "#BEZUG!", "#WERT!", "#NV", "#ZAHL!"}
)
"""What a spreadsheet leaves in a cell whose formula failed."""

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
_MONTH = "(jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}"
_VALUE_LIKE = re.compile(
    rf"true|false|wahr|falsch|(?=.*\d)([\d\s.,:/%$€£()+-]|e|[ap]m|{_MONTH}(?![a-z]))+",
    re.IGNORECASE,
)


def guarded(text: str) -> str:
    return f"'{text}" if _is_at_risk(text) else text


def apostrophe_kept(text: str) -> str:
    """For a file that runs no formulas: guards only what an import would take for its own."""
    return guarded(text) if text.startswith(("'", "#")) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _is_at_risk(text) else text


def _is_at_risk(text: str) -> bool:
    bare = text.lstrip("'")
    is_formula = bare.startswith(_FORMULA_STARTS) or bare in FORMULA_ERRORS
    return is_formula or bool(_VALUE_LIKE.fullmatch(bare))
