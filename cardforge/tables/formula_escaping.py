"""Keeps spreadsheets from taking text for a formula, number or date, and knows their errors."""

import re
from collections.abc import Sequence
from itertools import chain

from cardforge.model.fields import Value
from cardforge.model.terms import BAR

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
# These patterns are compiled when first used: that is slow, and a print seldom needs them.
_MONTH = "(jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}"
_VALUE_LIKE = rf"true|false|wahr|falsch|(?=.*\d)([\d\s.,:/%$€£()+-]|e|[ap]m|{_MONTH}(?![a-z]))+"
# A word of any language with a day or a year: `3 juin`, `1er mai`, `3 de junio de 2020`, `mrt 24`.
_DAY, _YEAR, _GAP = r"(?:[0-2]?\d|3[01])", r"(?:\d\d?|[12]\d{3})", r"[ ./,-]{1,2}"
_WORD, _PARTICLE = r"[^\W\d_](?:[^\W\d_]|[\u0300-\u0e7f]){2,12}", r"(?:[^\W\d_]{1,3}\.? )?"
_DATE_LIKE = (
    rf"(?:{_DAY}|[12]\d{{3}})(?:{_GAP})?{_PARTICLE}{_WORD}(?:{_GAP}{_PARTICLE}{_YEAR})?\.?"
    rf"|{_WORD}{_GAP}{_PARTICLE}{_YEAR}(?:{_GAP}{_YEAR})?|(?:\d{{1,4}} ?[年月日년월일] ?)+"
)
# Spares most cells the patterns above. An error word without # has a colon.
_MAY_BE_AT_RISK = rf"\W|\w++ ?:|(?=.*\d)|(?:{_VALUE_LIKE})$"
_ERRORS_BY_LANGUAGE = {
    "en": "#NAME? #REF! #VALUE! #DIV/0! #N/A #NUM! #NULL! #SPILL! #CALC! #FIELD! #BLOCKED! "
    "#CONNECT! #BUSY! #UNKNOWN! #EXTERNAL! #PYTHON! #GETTING_DATA #ERROR! #FMT",
    "de": "#BEZUG! #WERT! #NV #ZAHL! #ÜBERLAUF! #KALK! #FELD! #FEHLER!",
    "fr": "#NOM? #VALEUR! #NOMBRE! #NUL! #EPARS! #PROPAGATION! #ERREUR!",
    "es": "#¿NOMBRE? #¡REF! #¡VALOR! #¡DIV/0! #N/D #¡NUM! #¡NULO! #¡DESBORDAMIENTO!",
    "it, pt": "#NOME? #RIF! #VALORE! #NULLO! #ESPANSIONE! #VALOR! #NÚM! #NULO! #DESPEJAR!",
    "nl": "#NAAM? #VERW! #WAARDE! #DEEL/0! #DELING.DOOR.0! #N/B #GETAL! #LEEG! #OVERLOOP!",
    "sv": "#NAMN? #REFERENS! #VÄRDEFEL! #DIVISION/0! #SAKNAS! #OGILTIGT! #SKÄRNING!",
    "da, nb": "#NAVN? #REFERENCE! #VÆRDI! #VERDI! #I/T",
    "fi": "#NIMI? #VIITTAUS! #ARVO! #JAKO/0! #PUUTTUU! #LUKU! #TYHJÄ!",
    "pl": "#NAZWA? #ADR! #ARG! #DZIEL/0! #N/D! #LICZBA! #ZERO!",
    "cs": "#NÁZEV? #ODKAZ! #HODNOTA! #DĚLENÍ_NULOU! #NENÍ_K_DISPOZICI #ČÍSLO!",
    "hu": "#NÉV? #HIV! #ÉRTÉK! #ZÉRÓOSZTÓ! #HIÁNYZIK #SZÁM! #NULLA!",
    "tr": "#AD? #BAŞV! #DEĞER! #SAYI/0! #YOK #SAYI! #BOŞ!",
    "ru": "#ИМЯ? #ССЫЛКА! #ЗНАЧ! #ДЕЛ/0! #Н/Д #ЧИСЛО! #ПУСТО! #ПЕРЕНОС!",
}
_ERROR_WORDS = frozenset(" ".join(_ERRORS_BY_LANGUAGE.values()).split())
_NUMBERED_ERROR = re.compile(r"(Err|Fehler|Errore|Fout|Błąd|Ошибка) ?:[57]\d\d")  # LibreOffice's


def is_error_word(cell: str) -> bool:
    """Tells what a spreadsheet leaves in a cell whose formula failed, such as `#REF!`."""
    if cell.startswith("#"):  # French sets a space before ! and ?.
        return "".join(cell[:40].split()) in _ERROR_WORDS
    return ":" in cell and bool(_NUMBERED_ERROR.fullmatch(cell))


def failed_formula(name: str, cell: object) -> str:
    return f"{name} is {cell}, which a failed formula has left"


def guarded_rows(rows: Sequence[Sequence[Value]]) -> list[Sequence[Value]]:
    texts = [cell for cell in set(chain.from_iterable(rows)) if isinstance(cell, str)]
    # Ids, terms and splits are mostly plain words, and the longest such word at risk is "falsch".
    doubtful = [
        text
        for text in texts
        if len(text) <= len("falsch") or not text.replace(BAR, "").replace(" ", "").isalpha()
    ]
    may_be_at_risk = re.compile(_MAY_BE_AT_RISK, re.IGNORECASE).match
    safe: dict[Value, Value] = {text: guarded(text) for text in filter(may_be_at_risk, doubtful)}
    is_safe = safe.keys().isdisjoint
    return [row if is_safe(row) else [safe.get(cell, cell) for cell in row] for row in rows]


def guarded(text: str) -> str:
    return f"'{text}" if _needs_guard(text) else text


def apostrophe_kept(text: str) -> str:
    """Guards only what an import would take for its own, for a file that runs no formulas."""
    return guarded(text) if text.startswith("'") or is_error_word(text) else text


def unguarded(text: str, by_shape: bool = True) -> str:
    """Takes a guard off. Release 1.1 set none `by_shape`, so there such an apostrophe is text."""
    is_guard = text.startswith("'") and (_needs_guard if by_shape else is_at_risk)(text)
    return text[1:] if is_guard else text


def retyped(old: Value, new: Value) -> Value:
    """Takes off the guard that an edit has left behind, as in `'Apollo 13 mission`."""
    if not (isinstance(old, str) and isinstance(new, str) and new[:1] == "'" != old[:1]):
        return new
    is_left_over = _needs_guard(old) and not set(old.split()).isdisjoint(new[1:].split())
    return new[1:] if is_left_over else new


def _needs_guard(text: str) -> bool:
    return is_at_risk(text) or bool(re.fullmatch(_DATE_LIKE, text.lstrip("'")))


def is_at_risk(text: str) -> bool:
    """Tells whether an English or German spreadsheet is known to run or convert the text."""
    bare = text.lstrip("'")
    is_formula = bare.startswith(_FORMULA_STARTS) or is_error_word(bare)
    return is_formula or bool(re.fullmatch(_VALUE_LIKE, bare, re.IGNORECASE))
