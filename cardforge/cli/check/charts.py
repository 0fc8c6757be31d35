"""Draws a deck's balance as bar charts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from cardforge.balance.plan import plan_title
from cardforge.checks.balance_summary import BalanceSummary
from cardforge.model.errors import and_more, counted, listed
from cardforge.terminal.columns import emphasised, table, width_of
from cardforge.terminal.safe import styled

_EIGHTHS = " ▏▎▍▌▋▊▉"
_BAR_WIDTH = 36
_MOST_CATEGORIES = 40
_MOST_ADVICE = 30
_MOST_COLUMNS = 20
_MOST_CARDS = 10


def summary_lines(summary: BalanceSummary) -> Iterator[str]:
    sizes = f"{counted(summary.cards, 'card')}, {counted(summary.terms, 'term')}"
    pool = f", {summary.pool:,} of them in the pool" if summary.pool else ""
    yield f"{emphasised(summary.deck)}: {sizes}{pool}"
    yield _verdict(summary)
    target = " to ".join(map(str, dict.fromkeys(summary.target_total)))
    points = [(str(each), terms, "") for each, terms in summary.points.items()]
    for title, body in {
        f"Card totals (target {target})": _totals(summary),
        f"Terms by {summary.mode_field}": _modes(summary),
        f"Points by {summary.mode_field}": _points_by_mode(summary),
        "Points": [] if summary.modes else bar_chart(points),
        "Categories": _coverage(summary) or _categories(summary),
        "Thin spots: what to write next": summary.coverage.thin_spots,
        "Furthest off": _furthest_off(summary),
        "What no swap can mend": summary.shortages[:_MOST_CARDS]
        + and_more(len(summary.shortages), _MOST_CARDS),
        plan_title(summary.plan): summary.advice[:_MOST_ADVICE]
        + and_more(len(summary.advice), _MOST_ADVICE, hint="; ask again after these"),
    }.items():
        if body:
            yield from ["", emphasised(title), *(f"  {line}".rstrip() for line in body)]


def _totals(summary: BalanceSummary) -> list[str]:
    if not summary.card_totals:
        return []
    lowest, highest = summary.target_total
    totals = sorted({*summary.card_totals, lowest, (lowest + highest) // 2, highest})
    notes = {total: "" if lowest <= total <= highest else "off target" for total in totals}
    bars = [(str(total), summary.card_totals.get(total, 0), notes[total]) for total in totals]
    return bar_chart(bars, flag_notes=True)


def _modes(summary: BalanceSummary) -> list[str]:
    if not any(mode.terms for mode in summary.modes):
        return []
    return bar_chart([(mode.name, mode.terms, f"{mode.share:6.1%}") for mode in summary.modes])


def _points_by_mode(summary: BalanceSummary) -> list[str]:
    scale = summary.points
    rows = [
        [mode.name, *(mode.by_points.get(points, 0) for points in scale), f"{mode.mean:.2f}"]
        for mode in summary.modes
        if mode.by_points
    ]
    return table(["points", *map(str, scale), "mean"], rows).splitlines() if rows else []


def _coverage(summary: BalanceSummary) -> list[str]:
    """Tables the terms of each category by mode and points."""
    columns, terms = summary.coverage.columns, summary.coverage.terms
    if not (summary.categories and 0 < len(columns) <= _MOST_COLUMNS):
        return []
    digits = len(str(max(map(max, terms.values()))))
    modes = Counter(column.mode or "" for column in columns)

    def by_mode(numbers: Iterable[int | None]) -> list[str]:
        cells = (f"{number or '·':>{digits}}" for number in numbers)
        return [" ".join(islice(cells, count)) for count in modes.values()]

    rows: list[list[object]] = [["points", *by_mode(column.points for column in columns), None]]
    rows += ([name or "(none)", *by_mode(row), sum(row)] for name, row in terms.items())
    lines = table(["", *modes, "all"], rows[: _MOST_CATEGORIES + 1]).splitlines()
    return lines + and_more(len(terms), _MOST_CATEGORIES)


def _categories(summary: BalanceSummary) -> list[str]:
    categories = list(summary.categories.items())
    shown, rest = categories[:_MOST_CATEGORIES], categories[_MOST_CATEGORIES:]
    lines = bar_chart([(name, count, f"{count / summary.terms:6.1%}") for name, count in shown])
    terms = counted(sum(count for _, count in rest), "term")
    return lines + and_more(len(categories), _MOST_CATEGORIES, hint=f", with {terms}")


def _furthest_off(summary: BalanceSummary) -> list[str]:
    lines = []
    for card in summary.off_target[:_MOST_CARDS]:
        terms = styled(f"  {', '.join(card.terms)}", dim=True)
        lines += [f"card {card.card} {'; '.join(card.faults)}", terms]
    return lines + and_more(len(summary.off_target), _MOST_CARDS)


def _verdict(summary: BalanceSummary) -> str:
    if not summary.cards:
        return f"No cards yet; `cardforge deal {summary.deck}` makes them from the pool."
    faults = []
    if summary.off_target:
        faults.append(f"Off target: {len(summary.off_target):,} of {summary.cards:,} cards.")
    if summary.incomplete_cards:
        faults.append(f"Too few or too many terms: card {listed(summary.incomplete_cards)}.")
    if not faults:
        whole = ", but the deck as a whole does not" if summary.shortages else ""
        return f"Every card meets the targets{whole}."
    swaps = f"`cardforge balance {summary.deck} --apply` mends the cards by swaps."
    return " ".join([*faults, "Swaps are not enough: see the plan." if summary.plan else swaps])


def bar_chart(bars: Sequence[tuple[str, int, str]], flag_notes: bool = False) -> list[str]:
    """Draws a bar for each label, count and note. With `flag_notes`, a note colours its bar."""
    most = max((count for _, count, _ in bars), default=0) or 1
    label_width = max((width_of(label) for label, _, _ in bars), default=0)
    lines = []
    for label, count, note in bars:
        whole, eighths = divmod(max(round(count / most * _BAR_WIDTH * 8), count > 0), 8)
        bar = ("█" * whole + _EIGHTHS[eighths])[:_BAR_WIDTH].ljust(_BAR_WIDTH)
        bar = styled(bar, fg="yellow" if note and flag_notes else "cyan")
        gap = " " * (label_width - width_of(label))
        lines.append(f"{label}{gap}  {bar} {count:{len(f'{most:,}')},}  {note}")
    return lines
