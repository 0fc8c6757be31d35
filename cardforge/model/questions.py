"""A question that a command cannot go on without, and the options that answer it."""

import shlex
from collections.abc import Callable, Sequence
from typing import NamedTuple

from cardforge.model.errors import CardforgeError

Answer = tuple[str, ...]
"""Options as they are added to the command, each followed by its value."""

MOST_CHOICES, SAMPLE_SIZE = 3, 5


class Offer(NamedTuple):
    options: Answer
    meaning: str
    sample: Sequence[str] = ()
    """The first terms or card names that the options give. `with_tried_choices` fills it in."""
    size: int = 0
    """How many they give in all."""


class OpenQuestion(CardforgeError):
    """Input that can be taken in several ways, of which the likeliest is first."""

    def __init__(self, text: str, choices: Sequence[Offer]) -> None:
        super().__init__(text)
        self.text, self.choices = text, choices


Ask = Callable[[OpenQuestion], Answer]
"""Puts a question to the user, or raises it."""


def unanswered(question: OpenQuestion) -> Answer:
    raise question


def with_tried_choices(
    question: OpenQuestion, attempt: Callable[[Answer], Sequence[str]]
) -> OpenQuestion:
    """Keeps the choices that work, each with the terms that `attempt` gives for its options.

    A choice that leads to another question takes in that one's answer, so that one settles all.
    If none works, the likeliest one's fault is raised.
    """
    faults: list[CardforgeError] = []

    def tried(choice: Offer) -> list[Offer]:
        try:
            names = attempt(choice.options)
            return [choice._replace(sample=names[:SAMPLE_SIZE], size=len(names))]
        except OpenQuestion as further:
            fresh = (each for each in further.choices if _is_fresh(each.options, choice.options))
            joined = (
                Offer(choice.options + each.options, f"{choice.meaning}, {each.meaning}")
                for each in fresh
            )
            return [found for each in joined for found in tried(each)]
        except CardforgeError as fault:
            faults.append(fault)
            return []

    firsts: list[Offer] = []
    others: list[Offer] = []
    for choice in question.choices:
        if len(firsts) < MOST_CHOICES and (found := tried(choice)):
            firsts.append(found[0])
            others += found[1:]
    if not firsts:
        raise faults[0] if faults else CardforgeError(question.text)
    return OpenQuestion(question.text, [*firsts, *others][:MOST_CHOICES])


def _is_fresh(further: Answer, given: Answer) -> bool:
    """Tells whether an answer says something new. Only `--map` may be given twice."""
    return further[0] not in given or (further[0] == "--map" and further[1] not in given)


def as_typed(answer: Answer) -> str:
    return " ".join(map(_shell_word, answer))


def _shell_word(word: str) -> str:
    """Quotes a word for a shell; double quotes serve in Windows' shells too."""
    is_safe_in_both = shlex.quote(word) != word and not set(word) & set('"$`\\!%')
    return f'"{word}"' if is_safe_in_both else shlex.quote(word)
