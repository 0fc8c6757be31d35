"""The section on each deck's balance."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from cardforge.balance.coverage import Coverage
from cardforge.balance.plan import plan_title
from cardforge.checks.balance_summary import BalanceSummary
from cardforge.model.deck import Deck
from cardforge.model.errors import counted, listed
from cardforge.report import charts
from cardforge.report.charts import Bar
from cardforge.report.contents import Report
from cardforge.report.cost_curve import deck_panel
from cardforge.report.gallery import Gallery
from cardforge.report.markup import (
    MOST_ROWS,
    Content,
    Markup,
    badge,
    card_link,
    command,
    figure,
    folded,
    note,
    own_words,
    panel,
    table,
    tag,
)

_MOST_COLUMNS = 40
_SHADES = 5


def section(report: Report) -> Iterator[Content]:
    plain = []
    for deck in report.decks:
        if summary := report.balances.get(deck.name):
            yield _balanced_deck(deck, summary, report.gallery)
        elif deck.kind.pricing:
            yield deck_panel(report, deck)
        else:
            plain.append(deck_panel(report, deck))
    yield tag("div.side-by-side", plain)


def _balanced_deck(deck: Deck, summary: BalanceSummary, gallery: Gallery) -> Markup:
    sizes = f"{counted(summary.cards, 'card')}, {counted(summary.terms, 'term')}"
    pool = f", {summary.pool:,} in the pool" if summary.pool else ""
    figures = [
        _totals(summary) if summary.card_totals else None,
        _points(deck, summary, gallery) if any(m.by_points for m in summary.modes) else None,
    ]
    if summary.categories and not summary.coverage.columns:
        figures.append(_ranked("Terms by category", Counter(summary.categories)))
    return panel(
        deck.name,
        tag("div.figures", figures),
        _heat_map(summary.coverage) if summary.coverage.columns else None,
        _off_target(summary) if summary.off_target else None,
        note(f"Too few or too many terms: card {listed(summary.incomplete_cards)}.")
        if summary.incomplete_cards
        else None,
        _plan(summary) if summary.shortages or summary.plan else None,
        aside=tag("span", tag("span.quiet", sizes + pool), _verdict(summary)),
    )


def _verdict(summary: BalanceSummary) -> Content:
    if summary.off_target:
        return badge("warning", f"{counted(len(summary.off_target), 'card')} off target")
    if summary.incomplete_cards:
        return badge("warning", f"{counted(len(summary.incomplete_cards), 'card')} incomplete")
    return badge("good", "every card on target") if summary.cards else None


def _totals(summary: BalanceSummary) -> Markup:
    lowest, highest = summary.target_total
    totals = _span({*summary.card_totals, lowest - 1, highest + 1})
    counts, target = summary.card_totals, range(lowest, highest + 1)
    bars = [Bar(str(n), counts.get(n, 0), "" if n in target else "off") for n in totals]
    key: list[tuple[str, Content]] = [("", f"on target, {lowest} to {highest}")]
    key += [("off", "off target")] if any(bar.value and bar.style for bar in bars) else []
    title = "Cards by total points"
    return figure(title, charts.histogram(title, bars), charts.legend(key))


def _points(deck: Deck, summary: BalanceSummary, gallery: Gallery) -> Markup:
    styles = [(mode, gallery.mode(deck, mode.name)) for mode in summary.modes]
    groups = [
        (str(n), [Bar(f"{m.name}, {n}", m.by_points.get(n, 0), style) for m, style in styles])
        for n in _span({points for mode in summary.modes for points in mode.by_points})
    ]
    key: list[tuple[str, Content]] = [
        (style, [own_words(mode.name), f" {mode.share:.0%}, mean {mode.mean or 0:.2f}"])
        for mode, style in styles
    ]
    title = "Terms by points and mode"
    return figure(title, charts.columns(title, groups), charts.legend(key))


def _heat_map(coverage: Coverage) -> Markup:
    most = max(map(max, coverage.terms.values())) or 1
    modes = Counter(column.mode or "" for column in coverage.columns)
    head = [
        [tag("td"), (tag("th", own_words(mode), colspan=n) for mode, n in modes.items())],
        [
            tag("td", "points"),
            (tag("th", each.points) for each in coverage.columns),
            tag("th", "all"),
        ],
    ]
    rows = [
        tag(
            "tr.extra" if place >= _MOST_COLUMNS else "tr",
            tag("th", own_words(name or "(none)"), scope="row"),
            (tag(f"td.shade-{math.ceil(_SHADES * math.sqrt(n / most))}", n) for n in counts),
            tag("td", sum(counts)),
        )
        for place, (name, counts) in enumerate(islice(coverage.terms.items(), MOST_ROWS))
    ]
    grid = tag("table", tag("thead", (tag("tr", each) for each in head)), tag("tbody", rows))
    thin = own_words("; ".join(coverage.thin_spots))
    return figure(
        "Terms by category, mode and points",
        folded(len(rows) - _MOST_COLUMNS, tag("div.heat-map", grid)),
        note("What to write next: ", thin, ".") if coverage.thin_spots else None,
    )


def _plan(summary: BalanceSummary) -> Markup:
    steps = ([tag("code", line)] for line in summary.advice)
    return figure(
        "What no swap can mend",
        map(note, summary.shortages),
        table([f"{plan_title(summary.plan)}|wide"], steps, shown=3) if summary.plan else None,
    )


def _off_target(summary: BalanceSummary) -> Markup:
    rows = (
        [
            card_link(summary.deck, card.card),
            "; ".join(card.faults),
            [[", " if place else "", own_words(term)] for place, term in enumerate(card.terms)],
        ]
        for card in summary.off_target
    )
    return figure(
        "Furthest off",
        table(["Card", "Fault", "Terms|wide"], rows, shown=3),
        note(command(f"balance {summary.deck} --apply"), " mends what swaps can."),
    )


def _ranked(title: str, counts: Counter[str]) -> Markup:
    return figure(title, charts.ranking([Bar(*entry) for entry in counts.most_common()]))


def _span(numbers: set[int]) -> list[int]:
    """Fills the gaps between values, unless one far out would make the chart unreadable."""
    whole = range(min(numbers), max(numbers) + 1)
    return list(whole) if len(whole) <= _MOST_COLUMNS else sorted(numbers)
