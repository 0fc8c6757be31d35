"""The one exception that reaches users, and help with wording it."""

from collections.abc import Iterable


class CardforgeError(Exception):
    """Bad usage or bad input. Each of `lines` names one place and its cause."""

    def __init__(self, *lines: str) -> None:
        super().__init__("\n".join(lines))
        self.lines = lines


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known word of which `word` is most likely a typo."""
    import difflib

    by_lower_case = {name.lower(): name for name in known}
    found = difflib.get_close_matches(word.lower()[:100], by_lower_case, n=1, cutoff=cutoff)
    return by_lower_case[found[0]] if found else None


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """The end of a message about `word`: the nearest known word, or else all of them."""
    names = list(known)
    if found := nearest(word, names):
        return f"did you mean '{found}'?"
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
