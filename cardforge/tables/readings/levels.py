"""What a heading, a tag or a column of bare words says of a term: its mode, level or category."""

import re
from collections.abc import Collection, Iterable

from cardforge.model.fields import Field
from cardforge.model.game import Kind
from cardforge.tables.readings.column_matcher import LEVEL_TITLES, TITLES, plain
from cardforge.words.languages import level_of

POINTS_WORD = r"\s*(?i:p|pts?|pkt|points?|punkte?)\.?"
_SO_MANY_POINTS = re.compile(rf"\s*(\d{{1,3}}){POINTS_WORD}\s*")
_STARS = re.compile(r"[*★⭐]{1,5}")
_REMARK = re.compile(r"([^()]+)\((.*)\)\s*")


def gives_points(text: str) -> bool:
    return bool(_level_in(text)) or _stated_points(text) is not None


def _level_in(text: str) -> int | None:
    """Of `easy`, and as well of `Easy words`, `Level: easy (kids)` or `Leichte Begriffe`."""
    if (level := level_of(text)) or len(text) > 60:
        return level
    words = re.findall(r"[^\W_]+", text.partition("(")[0])
    own = [w for w in words if plain(w) not in TITLES["list"] and not _means_level(w)]
    name = " ".join(own)
    return level_of(name) or (level_of(name.removesuffix("e")) if own != words else None)


def _means_level(word: str) -> bool:
    return plain(word).startswith(LEVEL_TITLES) and not level_of(word)


def _stated_points(text: str) -> int | None:
    """Of `2 points`, `Level 2`, `**` or `Easy (2 points)`."""
    if _STARS.fullmatch(text.strip()):
        return len(text.strip())
    title, _, number = text.strip().rpartition(" ")
    if len(number) == 1 and number.isdecimal() and _means_level(title):
        return int(number)
    remarked = _REMARK.fullmatch(text)
    match = _SO_MANY_POINTS.fullmatch(remarked[2] if remarked and _level_in(text) else text)
    return int(match[1]) if match else None


def points_field(kind: Kind) -> Field | None:
    field = kind.fields.get(kind.balance.points if kind.balance else "points")
    return field if field and field.type == "integer" else None


def list_field(kind: Kind) -> Field | None:
    """A printed one, if there is a choice."""
    lists = [each for each in kind.fields.values() if each.type == "list"]
    return max(lists, key=lambda each: each.printed, default=None)


def field_named_by(words: Iterable[str], kind: Kind) -> Field | None:
    """The choice of which all these words are values or, if they are levels, the points."""
    if not (distinct := set(filter(str.strip, words))):
        return None
    for each in kind.fields.values():
        if each.choices and all(map(each.accepts, distinct)):
            return each
    return points_field(kind) if all(map(gives_points, distinct)) else None


def field_of_levels(words: Collection[str], kind: Kind) -> Field | None:
    """The points, if each word is a level, or a number that their range can take."""
    scale = points_by_level(words, points) if (points := points_field(kind)) else {}
    do_fit = points and all(x in scale and points.accepts(str(scale[x])) for x in words)
    return points if do_fit else None


def points_by_level(words: Collection[str], points: Field) -> dict[str, int]:
    """Spreads easy to hard over the field's range; very easy to very hard, if they occur."""
    lowest = 1 if points.minimum is None else points.minimum
    highest = lowest + 4 if points.maximum is None else points.maximum
    numbers = {word: int(word) for word in words if word.strip().isdecimal() and len(word) < 5}
    numbers |= {word: n for word in sorted(words) if (n := _stated_points(word)) is not None}
    shift = lowest if 0 in numbers.values() else 0  # Levels may count from 0.
    levels = {word: level for word in words if (level := _level_in(word))}
    easiest, hardest = (1, 5) if {1, 5} & set(levels.values()) else (2, 4)
    return {
        word: lowest + round((level - easiest) * (highest - lowest) / (hardest - easiest))
        for word, level in levels.items()
    } | {word: number + shift for word, number in numbers.items()}
