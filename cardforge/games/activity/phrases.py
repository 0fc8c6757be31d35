"""Activity's words, and refusals that can be told in any language."""

from collections.abc import Sequence
from functools import cache

from rapidfuzz.distance import Prefix

from cardforge.games.activity.referee.state import GUESSED, UNTRIED, Attempt
from cardforge.play.referee import IllegalAction
from cardforge.words.wording import Wording

SHORT_NAME = 18


@cache
def english() -> Wording:
    return Wording(__package__)


class RuleBreak(IllegalAction):
    """`key` names a phrase in the table `refusals`."""

    def __init__(self, rule: str, key: str, **values: object) -> None:
        self.key, self.values = f"refusals.{key}", values
        super().__init__(rule, english()(self.key, **values))


def names_in(say: Wording, names: Sequence[str]) -> str:
    """Joins names: 'Ann', 'Ann and Ben', 'Ann, Ben and Cy'."""
    *others, last = names
    return say("and", others=", ".join(others), last=last) if others else last


def short_names(names: Sequence[str]) -> list[str]:
    """Cuts long names, and keeps of each what tells it from the likest other."""

    def short(name: str) -> str:
        alike = max(Prefix.similarity(name, other) for other in names if other != name)
        if alike < SHORT_NAME - 2:
            return f"{name[: SHORT_NAME - 1]}…"
        start = max(name.rfind(" ", 0, alike + 1), alike - 5)
        return f"{name[:7]}…{name[start : start + 9]}{'…' if name[start + 9 :] else ''}"

    cut = [name if len(name) <= SHORT_NAME else short(name) for name in names]
    return [each if cut.count(each) == 1 else name for name, each in zip(names, cut, strict=True)]


def mode_in(say: Wording, mode: str) -> str:
    """Translates a mode. One that a designer has added keeps its own name."""
    return say(f"modes.{mode}") if f"modes.{mode}" in say else mode


def restriction_in(say: Wording, mode: str) -> str:
    return say(f"restrictions.{mode}") if f"restrictions.{mode}" in say else ""


def remarks_on(say: Wording, attempt: Attempt, names: Sequence[str]) -> str:
    """Words an attempt's marks: 'flagged, too easy, ✓ Ben'."""
    keys = ["flagged" if attempt.flags else None, attempt.rating, attempt.ending]
    words = [say(f"marks.{key}") for key in keys if key not in (None, UNTRIED, GUESSED)]
    guessers = ", ".join(short_names(names)[seat] for seat in attempt.guessers)
    return ", ".join([*words, f"✓ {guessers}"] if guessers else words)
