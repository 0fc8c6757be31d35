"""Reads the card numbers that `--cards` names."""

import re
from collections.abc import Collection

from cardforge.model.errors import CardforgeError, quoted

_RANGE = re.compile(r"(\d{1,9})(?:\s*(-|–|\.\.)\s*(\d{0,9}))?")


def parse_ranges(text: str, numbers: Collection[int]) -> set[int]:
    """Picks those of a deck's card `numbers` that lie in ranges such as `1-9,17,500-`.

    A range may run past the last card, but one that holds no card is taken for a mistake.
    """
    chosen: set[int] = set()
    for part in map(str.strip, text.split(",")):
        if not (match := _RANGE.fullmatch(part)):
            raise CardforgeError(
                f"--cards: {quoted(part)} is not a number or range, such as 1-54,60"
            )
        low = int(match[1])
        high = int(match[3] or max(low, *numbers)) if match[2] else low
        if low > high:
            raise CardforgeError(f"--cards: {part} runs backwards; write {high}-{low}")
        if not (found := {number for number in numbers if low <= number <= high}):
            raise CardforgeError(
                f"--cards: the deck has no card {part}; "
                f"they run from {min(numbers)} to {max(numbers)}"
            )
        chosen |= found
    return chosen
