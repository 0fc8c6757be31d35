"""`split`."""

from collections.abc import Iterator
from pathlib import Path

import click

from cardforge.cli.common import command, progress_bar, read_file, say
from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.game_file import is_language
from cardforge.model.limits import MAX_TERM_LENGTH
from cardforge.model.terms import parts
from cardforge.tables.encoding import decode
from cardforge.terminal.output import Output
from cardforge.words.languages import language_of
from cardforge.words.splits.splitter import suggest_splits


@command("split", example="--lang de Ohrwurm Fußballplatz")
@click.option(
    "--lang", "language", metavar="CODE", required=True, help="The language: en, de, nl or sv."
)
@click.argument("words", metavar="WORD...", nargs=-1, required=True)
def split(language: str, words: tuple[str, ...]) -> Output:
    """Suggest how compounds divide, one term a line.

    A WORD of - reads terms from standard input, and answers line for line.
    """
    if not is_language(language):
        raise CardforgeError(f"--lang {quoted(language)} is no language code; use en, de, nl or sv")
    if not language_of(language).split_model:
        say(f"Terms in '{language}' stay whole: compounds are cut in en, de, nl and sv.")
    terms = list(_terms(words, language))
    with progress_bar() as progress:
        splits = suggest_splits(terms, language, progress)
    pairs = zip(terms, splits, strict=True)
    json = ({"term": term, "split": cut, "parts": parts(cut)} for term, cut in pairs)
    return Output(json, ["\n".join(splits)] if splits else [])


def _terms(words: tuple[str, ...], language: str) -> Iterator[str]:
    for number, word in enumerate(words, 1):
        if word != "-":
            yield _checked(word, f"word {number}")
            continue
        text, _ = decode(*read_file(Path(word)), language)
        for line_number, line in enumerate(text.splitlines(), 1):
            yield _checked(line, f"standard input:{line_number}")


def _checked(text: str, place: str) -> str:
    term = " ".join(text.split())
    if len(term) > MAX_TERM_LENGTH:
        raise CardforgeError(
            f"{place}: past the limit of {MAX_TERM_LENGTH} characters a term; give one term a line"
        )
    return term
