"""The two kinds of rule that a language file holds."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import product

_CONSONANTS = "bcdfghjklmnpqrstvwxz"


class Rewrites(dict[str, str]):
    """Patterns and their replacements, applied in one pass."""

    def __call__(self, text: str) -> str:
        if not self:
            return text
        return self.pattern.sub(lambda found: self._results[found.lastindex or 0], text)

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        # An empty group behind each rule names it; a group around it would slow the search.
        return re.compile("|".join(f"(?:{rule})()" for rule in self))

    @cached_property
    def _results(self) -> list[str]:
        return ["", *self.values()]


class Endings:
    """How a base form ends and how another form does, from rules such as `-f -fe > -ves`."""

    def __init__(self, rules: Iterable[str] = ()) -> None:
        self.pairs = [pair for rule in rules for pair in self._pairs(rule)]
        self._by_last_letter = cache(
            lambda last: [pair for pair in self.pairs if pair[1][-1:] in ("", last)]
        )

    def bases(self, word: str, shortest_stem: int = 0) -> list[tuple[str, str, str]]:
        """Lists each base form that a word may have, with its ending and the word's own."""
        return [
            (word.removesuffix(form) + base, base, form)
            for base, form in self._by_last_letter(word[-1:])
            if word.endswith(form) and len(word) - len(form) >= shortest_stem
        ]

    @staticmethod
    def _pairs(rule: str) -> Iterator[tuple[str, str]]:
        if not re.fullmatch(r"(\s*-\w*)+\s+>(\s*-\w*)+\s*", rule):
            raise ValueError(f"{rule!r} is not of the form '-y > -ies'")
        for consonant in _CONSONANTS if "C" in rule else "C":
            bases, forms = rule.replace("C", consonant).split(">")
            yield from product(re.findall(r"-(\w*)", bases), re.findall(r"-(\w*)", forms))


def check_pattern(pattern: str, key: str) -> None:
    try:
        groups = re.compile(f"(?:{pattern})").groups
    except re.error as error:
        raise ValueError(f"{key}: {pattern!r} is no pattern: {error.msg}") from None
    if groups:
        raise ValueError(f"{key}: {pattern!r} has a group; write (?:…) for (…)")
