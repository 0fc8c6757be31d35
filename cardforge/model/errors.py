"""The one exception that reaches users, and help with wording it."""

from collections.abc import Iterable


class CardforgeError(Exception):
    """Bad usage or bad input. Each of `lines` names one place and its cause."""

    def __init__(self, *lines: str) -> None:
        super().__init__("\n".join(lines))
        self.lines = lines


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """The end of a message about `word`: the nearest known word, or else all of them."""
    import difflib

    names = list(known)
    by_lower_case = {name.lower(): name for name in names}
    if nearest := difflib.get_close_matches(word.lower()[:100], by_lower_case, n=1):
        return f"did you mean '{by_lower_case[nearest[0]]}'?"
    return f"choose from {', '.join(names)}" if names else "there is none yet"


def counted(number: int, noun: str) -> str:
    """'1 row', '2,200 rows'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(value: object) -> str:
    """A user's value, short and on one line, for a message."""
    if value is None:
        return "empty"
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")
