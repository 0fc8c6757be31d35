"""The one exception that reaches users, and help with wording it."""

from collections.abc import Iterable, Sequence


class CardforgeError(Exception):
    """Bad usage or bad input. Each of `lines` names one place and its cause.

    What a command's options can do about it is of no use to a program, and so stands apart:
    `cure` ends the last line, and `advice` has lines of its own.
    """

    exit_code = 2

    def __init__(self, *lines: str, cure: str = "", advice: Iterable[str] = ()) -> None:
        super().__init__("\n".join(lines))
        self.lines, self.cure, self.advice = lines, cure, list(advice)

    def with_advice(self) -> list[str]:
        """Gives the lines as the command line shows them."""
        ending = [f"{line}; {self.cure}" if self.cure else line for line in self.lines[-1:]]
        return [*self.lines[:-1], *ending, *self.advice]


class FailedCheck(CardforgeError):
    """Errors that keep cards from being drawn."""

    exit_code = 1

    def __init__(self, errors: Sequence[str], most: int = 20) -> None:
        super().__init__(
            *errors[:most],
            *and_more(len(errors), most, "error", "; `cardforge check` lists them"),
            advice=["nothing was written; to go on all the same, add --draft"],
        )


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """Finds the known word of which `word` is most likely a typo."""
    import difflib

    by_lower_case = {name.lower(): name for name in known}
    found = difflib.get_close_matches(word.lower()[:100], by_lower_case, n=1, cutoff=cutoff)
    return by_lower_case[found[0]] if found else None


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """Ends a message about `word` with the nearest known word, or else with all of them."""
    names = list(known)
    if found := nearest(word, names):
        return f"did you mean '{found}'?"
    return f"choose from {', '.join(names)}" if names else "there is none yet"


def counted(number: int, noun: str) -> str:
    """Words a number of things: '1 row', '2,200 rows'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Sequence[object], conjunction: str = "and", most: int = 6) -> str:
    """Joins words: `a, b and c`, or `a, b and 7 more`. Without a conjunction, `a, b, c`."""
    texts = [str(word) for word in words[:most]]
    if len(words) > most:
        return f"{', '.join(texts)} {conjunction or 'and'} {len(words) - most:,} more"
    if conjunction and len(texts) > 1:
        return f"{', '.join(texts[:-1])} {conjunction} {texts[-1]}"
    return ", ".join(texts)


def and_more(total: int, most: int | None, noun: str = "", hint: str = "") -> list[str]:
    """Gives the line that ends a list cut after `most` entries, or none if nothing was cut."""
    if most is None or total <= most:
        return []
    more = counted(total - most, f"more {noun}") if noun else f"{total - most:,} more"
    return [f"... and {more}{hint}"]


def quoted(value: object) -> str:
    """Quotes a user's value for a message, short and on one line."""
    if value is None:
        return "empty"
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")
