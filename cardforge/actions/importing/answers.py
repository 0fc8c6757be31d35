"""Settles the question that a file raises, and lets a deck remember the answer for that file."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from cardforge.model.catalog import Catalog
from cardforge.model.errors import CardforgeError
from cardforge.model.game import DeckSpec
from cardforge.model.questions import Answer, Ask, OpenQuestion, as_typed, with_tried_choices
from cardforge.tables.read import ReadOptions
from cardforge.tables.records import Table

Attempt = Callable[[ReadOptions], tuple[DeckSpec, Table]]
"""Reads the file, and tells how the deck will be declared. Writes nothing."""


class Settled(NamedTuple):
    spec: DeckSpec
    table: Table
    answer: Answer = ()
    """The options without which the file would raise a question."""


def settled(
    attempt: Attempt, given: ReadOptions, ask: Ask, earlier: Answer, catalog: Catalog
) -> Settled:
    """Reads a file. A question is answered as it was for this file before, or else asked."""
    # Another sheet may have the same titles, and tables side by side may pass for one.
    are_tables = earlier[-2:] == ("--shape", "columns") and not given.as_answer()
    if (earlier[::2] == ("--sheet",) and not given.sheet) or are_tables:
        with suppress(CardforgeError):
            spec, table = attempt(given.with_answer(earlier))
            if not are_tables or table.reading.shape == "table":
                return Settled(spec, table)
    try:
        spec, table = attempt(given)
    except OpenQuestion as untried:
        question = untried
    else:
        is_answer = given.as_answer() and _raises_question(attempt, given)
        return Settled(spec, table, given.as_answer() if is_answer else ())
    with suppress(CardforgeError):
        if earlier:
            spec, table = attempt(given.with_answer(earlier))
            # Another file may have taken the name since.
            is_offered = any(each.options == earlier for each in question.choices)
            deck = catalog.deck(spec.name)
            if is_offered or set(map(deck.label_of, deck.rows)) & set(table.labels(spec.kind)):
                table.notes.append(f"read it as before: {as_typed(earlier)}")
                return Settled(spec, table)

    def sample(answer: Answer) -> list[str]:
        spec, table = attempt(given.with_answer(answer))
        table.refuse_if_faulty(f"content/{spec.game}/game.toml")
        return [*dict.fromkeys(table.labels(spec.kind))]

    options = given.with_answer(ask(with_tried_choices(question, sample)))
    return Settled(*attempt(options), options.as_answer())


def _raises_question(attempt: Attempt, given: ReadOptions) -> bool:
    with suppress(CardforgeError):
        try:
            attempt(ReadOptions(given.language, given.encoding))
        except OpenQuestion:
            return True
    return False
