"""Actions as typed: one a line, a verb and then what it takes."""

import re
from collections.abc import Callable, Sequence

from cardforge.model.errors import CardforgeError, did_you_mean, quoted
from cardforge.model.fields import tidy
from cardforge.model.limits import MAX_ROWS
from cardforge.play.match import Match
from cardforge.play.referee import IllegalAction, S

_PHRASE = re.compile(r"""\s*(?:"([^"]*)"|'([^']*)'(?![^\s,])|([^,"]+?)(?=\s+['"]|[,"]|$))""")
_LONGEST_LINE = 2_000


def run_script(match: Match[S], text: str, source: str) -> None:
    """Plays every line; bots take their turns between lines. `#` begins a line of comment."""
    lines = re.split(r"\r\n?|\n", text.rstrip(), maxsplit=MAX_ROWS)
    if len(lines) > MAX_ROWS:
        raise CardforgeError(f"{source}: past the limit of {MAX_ROWS:,} lines")
    for number, line in enumerate(map(tidy, lines), 1):
        try:
            if line and not line.startswith("#"):
                run_line(match, line)
                match.run_bots()
        except CardforgeError as error:
            raise CardforgeError(f"{source}: line {number}, {quoted(line)}: {error}") from None


def run_line(match: Match[S], line: str) -> None:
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
    if not re.fullmatch(r"[+-]?[0-9]{1,15}", text):
        raise CardforgeError(f"{meaning} must be a whole number, not {quoted(text)}")
    return int(text)


def named(
    text: str,
    known: Sequence[str],
    noun: str,
    rule: str | None = None,
    key: Callable[[str], str] = str.casefold,
) -> list[str]:
    """Finds the known names in a list of them. An unknown one breaks `rule`.

    Names may hold spaces, and the longest that fits is taken; commas or quotes settle doubt.
    """
    by_key = {key(name): name for name in reversed(known)}
    longest = max((name.count(" ") + 1 for name in known), default=1)

    def take(words: list[str]) -> list[str]:
        """Uses up the words, as far as they are names."""
        names = []
        while words:
            runs = (" ".join(words[:length]) for length in range(longest, 0, -1))
            if (run := next((each for each in runs if key(each) in by_key), None)) is None:
                break
            names.append(run if run in known else by_key[key(run)])
            del words[: run.count(" ") + 1]
        return names

    # A name may itself hold a comma or a quote, so the text is first tried as it stands.
    phrases = ["".join(groups) for groups in _PHRASE.findall(text)]
    for reading in ([text], phrases):
        groups = [phrase.split() for phrase in reading]
        names = [name for words in groups for name in take(words)]
        if names and not any(groups):
            return names
    unknown = next((words[0] for words in groups if words), text)
    cause = f"there is no {noun} {quoted(unknown)}; {did_you_mean(unknown, dict.fromkeys(known))}"
    raise IllegalAction(rule, cause) if rule else CardforgeError(cause)
