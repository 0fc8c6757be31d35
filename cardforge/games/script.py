"""Actions as typed: one a line, a verb and then what it takes."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from cardforge.games.match import Match
from cardforge.model.errors import CardforgeError, did_you_mean, quoted
from cardforge.model.fields import tidy

_PHRASE = re.compile(r"""\s*(?:"([^"]*)"|'([^']*)'(?![^\s,])|([^,"]+?)(?=\s+['"]|[,"]|$))""")
_LONGEST_LINE = 2_000


def run_script(match: Match[Any], text: str, source: str) -> None:
    """Plays every line; bots take their turns between lines. `#` begins a line of comment."""
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        try:
            if tidy(line) and not tidy(line).startswith("#"):
                run_line(match, line)
                match.run_bots()
        except CardforgeError as error:
            place = f"{source}:{number}: line {number}, {quoted(tidy(line))}"
            raise CardforgeError(f"{place}: {error}") from None


def run_line(match: Match[Any], line: str) -> None:
    if len(line) > _LONGEST_LINE:
        raise CardforgeError(f"past the limit of {_LONGEST_LINE:,} characters a line")
    verb, _, rest = tidy(line).partition(" ")
    verb, usage = verb.lower(), {**match.referee.usage, "undo": ""}
    if verb not in usage:
        raise CardforgeError(f"there is no action {quoted(verb)}; {did_you_mean(verb, usage)}")
    if bool(rest) != bool(usage[verb]) and not usage[verb].startswith("["):
        raise CardforgeError(f"write it as `{f'{verb} {usage[verb]}'.strip()}`")
    if verb == "undo":
        match.undo()
    else:
        match.do(match.referee.parse(match.state, verb, rest))


def whole_number(text: str, meaning: str) -> int:
    if not re.fullmatch(r"[0-9]{1,15}", text):
        raise CardforgeError(f"{meaning} must be a whole number, not {quoted(text)}")
    return int(text)


def named(
    text: str, known: Sequence[str], noun: str, key: Callable[[str], str] = str.casefold
) -> list[str]:
    """The known names in a list of them. Names may hold spaces; commas or quotes settle doubt."""
    by_key = {key(name): name for name in reversed(known)}

    def find(words: list[str]) -> Iterator[str]:
        while words:
            runs = (" ".join(words[:length]) for length in range(len(words), 0, -1))
            run = next((each for each in runs if key(each) in by_key), None)
            if run is None:
                hint = did_you_mean(words[0], dict.fromkeys(known))
                raise CardforgeError(f"there is no {noun} {quoted(words[0])}; {hint}")
            yield run if run in known else by_key[key(run)]
            del words[: run.count(" ") + 1]

    phrases = ("".join(groups) for groups in _PHRASE.findall(text))
    if not (names := [name for phrase in phrases for name in find(phrase.split())]):
        raise CardforgeError(f"{quoted(text)} names no {noun}")
    return names
