"""The little words that hold a phrase together and that nobody performs."""

from cardforge.words.languages import base_language

_ARTICLES = {
    "en": "a an the",
    "de": "der die das den dem des ein eine einen einem einer eines",
    "es": "el la los las un una unos unas",
    "fr": "le la les l un une des",
    "it": "il lo la i gli le l un uno una",
    "nl": "de het een",
    "pt": "o a os as um uma",
}
_OTHERS = {
    "en": """about after against and around as at be but by down for from her his if in into is it
        its me my no not of off on one's onto or our out over so than that their through to under
        up with without you your""",
    "de": """ab am an ans auf aufs aus bei beim bis durch er es etwas für gegen hinter ich im in ins
        ist jemandem jemanden kein keine mit nach nicht ob oder ohne sein seine seinen sich sie so
        über um und unter vom von vor wie zu zum zur zwischen""",
    "es": "a al con de del en o para por se sin y",
    "fr": "à au aux avec dans de du en et ou par pour sans se sous sur",
    "it": "a al alla con da del della di e in o per su",
    "nl": "aan bij en in met naar of op te uit van voor",
    "pt": "ao com da das de do dos e em na no ou para por sem",
}
ARTICLES = {language: frozenset(words.split()) for language, words in _ARTICLES.items()}
FUNCTION_WORDS = {
    language: ARTICLES[language].union(words.split()) for language, words in _OTHERS.items()
}


def is_function_word(part: str, language: str | None) -> bool:
    return part.lower().replace("’", "'") in FUNCTION_WORDS.get(base_language(language), ())
