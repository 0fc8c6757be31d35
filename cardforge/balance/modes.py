"""How common each mode is in a deck and what it scores, and the terms that could change theirs."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cardforge.balance.targets import Targets
from cardforge.model.deck import Deck
from cardforge.model.errors import counted, quoted
from cardforge.model.fields import Row

_MOST_NAMED = 5


def change_of_mode(deck: Deck, targets: Targets, mode: str, count: int) -> str:
    """Advises `change 12 terms to draw, such as …`, from the modes that have terms to spare."""
    have = Counter(map(targets.mode_of, deck.rows))
    rich = {each for each in targets.modes if have[each] * len(targets.modes) > len(deck.rows)}
    rows = [row for row in deck.rows if targets.mode_of(row) in rich - {mode}]
    return f"change {counted(count, 'term')} to {mode}{such_as(deck, targets, rows, mode)}"


def such_as(deck: Deck, targets: Targets, rows: Sequence[Row], mode: str) -> str:
    """Names rows that suit the mode, and whose cards gain by the change or can bear it."""
    card = str(deck.kind.role("card"))
    on_card = Counter((row[card], targets.mode_of(row)) for row in deck.rows)
    fit = _fit(deck, mode)

    def unsuitability(row: Row) -> tuple[bool, bool, float]:
        is_needed = row[card] is not None and on_card[row[card], targets.mode_of(row)] == 1
        return is_needed, row[card] is None or on_card[row[card], mode] > 0, -fit(row)

    sample = rows[:: len(rows) // 2_000 + 1]
    one_a_card: dict[object, Row] = {}
    for row in sorted(sample, key=unsuitability):
        one_a_card.setdefault(row[card] or deck.id_of(row), row)
    names = [quoted(deck.label_of(row)) for row in list(one_a_card.values())[:_MOST_NAMED]]
    return f", such as {', '.join(names)}" if names else ""


def _fit(deck: Deck, mode: str) -> Callable[[Row], float]:
    from cardforge.words.suggestions.modes_and_points import MODES
    from cardforge.words.suggestions.traits import traits_of

    if mode not in MODES:
        return lambda row: 0
    return lambda row: traits_of(deck.split_of(row), deck.spec.language).fit(mode)


@dataclass(frozen=True)
class ModeFigures:
    name: str
    terms: int
    share: float
    """Of the terms that have a mode."""
    mean: float | None
    by_points: dict[int, int]
    """How many terms have each number of points."""


def mode_mix(deck: Deck, targets: Targets) -> list[ModeFigures]:
    """Counts the modes in the order of `game.toml`, over all terms, those in the pool too."""
    points: dict[str, Counter[int | None]] = {mode: Counter() for mode in targets.modes}
    for row in deck.in_play.rows:
        if mode := targets.mode_of(row):
            points[mode][targets.points_of(row)] += 1
    everything = sum(counts.total() for counts in points.values())
    return [_figures(mode, counts, everything) for mode, counts in points.items()]


def _figures(name: str, counts: Counter[int | None], everything: int) -> ModeFigures:
    by_points = dict(sorted((points, n) for points, n in counts.items() if points is not None))
    scored = sum(by_points.values())
    mean = sum(points * n for points, n in by_points.items()) / scored if scored else None
    return ModeFigures(name, counts.total(), counts.total() / (everything or 1), mean, by_points)
