"""What spreadsheets leave in a cell whose formula failed."""

import re

_WORDS = {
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
ERROR_WORDS = frozenset(" ".join(_WORDS.values()).split())
_NUMBERED = re.compile(r"(Err|Fehler|Errore|Fout|Błąd|Ошибка) ?:[57]\d\d")  # LibreOffice's


def is_error_word(cell: str) -> bool:
    if cell.startswith("#"):  # French sets a space before ! and ?.
        return "".join(cell[:40].split()) in ERROR_WORDS
    return ":" in cell and bool(_NUMBERED.fullmatch(cell))


def failed_formula(name: str, cell: object) -> str:
    return f"{name} is {cell}, which a spreadsheet's failed formula has left"
