"""Language codes, and which languages have the help of a lexicon."""

WITH_LEXICON = ("de", "en")


def base_language(language: str | None) -> str:
    """`en` for `en-GB`, and empty for no language."""
    return (language or "").partition("-")[0].lower()
