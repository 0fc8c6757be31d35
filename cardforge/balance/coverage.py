"""How a deck's terms spread over category, mode and points, and where they are thin."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cardforge.balance.targets import Mix, Rating, Targets, category_of
from cardforge.model.deck import Deck
from cardforge.model.fields import Row
from cardforge.model.query import select

_MOST_POINTS = 10
_MOST_THIN_SPOTS = 8
_NOUNS = {"draw": "drawings", "explain": "terms to explain", "pantomime": "pantomimes"}


@dataclass(frozen=True)
class Coverage:
    columns: list[Rating]
    terms: dict[str, list[int]]
    """For each category, how many terms it has in each column; the largest category first."""
    thin_spots: list[str]
    """What to write next, the thinnest first: `6 easy pantomimes about food`."""


def coverage(deck: Deck, targets: Targets, query: Sequence[str] = ()) -> Coverage:
    """Counts the matching terms, and compares each category with the mix of the whole deck."""
    least, most = targets.points
    rows: defaultdict[str, list[Row]] = defaultdict(list)
    for row in select(deck, query):
        rows[category_of(row)].append(row)
    if most - least >= _MOST_POINTS or not (query or any(rows)):
        return Coverage([], {}, [])
    columns = [Rating(m, p) for m in targets.modes or [None] for p in range(least, most + 1)]
    if query and rows:
        columns = _within(deck, targets, query, [own[0] for own in rows.values()], columns)
    names = sorted(rows, key=lambda name: (not name, -len(rows[name]), name))
    mixes = {name: targets.mix_of(rows[name]) for name in names}
    usual = Counter(map(targets.points_of, deck.rows))
    spots = []
    for name in names:
        own = sorted(_thin(name, mixes[name], columns, usual, targets), reverse=True)
        spots += own[: max(1, _MOST_THIN_SPOTS // len(names))]
    return Coverage(
        columns,
        {name: [mix[column] for column in columns] for name, mix in mixes.items()},
        [text for _, text in sorted(spots, reverse=True)[:_MOST_THIN_SPOTS]],
    )


def _within(
    deck: Deck, targets: Targets, query: Sequence[str], rows: list[Row], columns: list[Rating]
) -> list[Rating]:
    """Keeps the columns that the query allows, by trying each on some rows that it matches."""
    trials = ({**row, **targets.values_of(column)} for row in rows for column in columns)
    allowed = targets.mix_of(select(deck.with_rows(trials), query))
    return [column for column in columns if column in allowed]


def _thin(
    category: str, mix: Mix, columns: list[Rating], usual: Counter[int | None], targets: Targets
) -> Iterator[tuple[float, str]]:
    """Yields each mode and level of which a category has under two thirds of its share."""
    levels = defaultdict(list)
    for column in columns:
        points = column.points or 0
        level = "easy" if points <= targets.easy else "hard" if points >= targets.hard else "medium"
        levels[level, column.mode].append(column)
    scale = mix.total() / (sum(usual[column.points] for column in columns) or 1)
    for (level, mode), own in levels.items():
        share = scale * sum(usual[column.points] for column in own)
        if (lack := round(share) - sum(mix[column] for column in own)) >= max(2, share / 3):
            noun = _NOUNS.get(mode or "", f"{mode or ''} terms".lstrip())
            about = f" about {category}" if category else ""
            yield lack**2 / share, f"{lack:,} {level} {noun}{about}"
