"""`balance` for cards of one row."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import indent

from cardforge.actions.checking.linting import unwaived
from cardforge.balance.spreads import cost_curve, spreads
from cardforge.balance.weighing import Outlier, Weighing, weigh
from cardforge.checks.lints.single_cards import off_curve
from cardforge.cli.check.charts import bar_chart
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck
from cardforge.model.errors import and_more, counted, quoted
from cardforge.model.query import select
from cardforge.terminal.columns import emphasised, table
from cardforge.terminal.output import Json, Output
from cardforge.terminal.safe import one_line

_MOST_LINES = 25

Counts = Mapping[str, Mapping[str, int]]


def cost_report(
    catalog: Catalog, deck: Deck, noun: str, query: Sequence[str], own: Output | None
) -> Output:
    """Reports on the matching rows, weighed against the whole deck. `own` is the game's part."""
    part = deck.with_rows(select(deck.in_play, query))
    weighing, curve, others = weigh(deck), cost_curve(part), spreads(part)
    found = {off_curve(deck, o): o for o in weighing.outliers if deck.id_of(o.row) in part.by_id}
    outliers = [found[finding] for finding in unwaived(catalog, list(found))]
    result = {
        "deck": deck.name,
        "cards": part.card_count,
        "curve": curve,
        "spreads": others,
        "worth": weighing.weights,
        "outliers": [_as_json(deck, each) for each in outliers],
    }
    lines = [f"{emphasised(deck.name)}: {counted(part.card_count, noun)}"]
    if curve and deck.kind.pricing:
        lines += _curve_lines(noun, deck.kind.pricing.cost, curve)
    if own:
        result |= own.json if isinstance(own.json, dict) else {}
    else:
        lines += _spread_lines(noun, others)
    if deck.kind.pricing or not (own or noun == "token"):
        lines += _weighing_lines(deck, weighing, outliers)
    return Output(result, [*lines, "", *own.text] if own else lines, own.messages if own else ())


def _as_json(deck: Deck, outlier: Outlier) -> Json:
    figures = outlier._asdict()
    row = figures.pop("row")
    return {"id": deck.id_of(row), "name": deck.label_of(row), **figures}


def _curve_lines(noun: str, name: str, curve: Counts) -> Iterator[str]:
    costs = list(next(iter(curve.values())))
    totals = {cost: sum(counts[cost] for counts in curve.values()) for cost in costs}
    yield from _spread_lines(noun, {name: totals})
    if len(curve) > 1:
        rows = [[cost, *(counts[cost] or None for counts in curve.values())] for cost in costs]
        yield ""
        yield indent(table([name, *curve], rows[:_MOST_LINES]), "  ")


def _spread_lines(noun: str, fields: Counts) -> Iterator[str]:
    for name, counts in fields.items():
        bars = [(one_line(value), count, "") for value, count in counts.items()]
        chart = bar_chart(bars[:_MOST_LINES]) + and_more(len(bars), _MOST_LINES)
        yield from ["", emphasised(f"{noun.capitalize()}s by {name}")]
        yield from (f"  {line}".rstrip() for line in chart)


def _weighing_lines(deck: Deck, weighing: Weighing, outliers: Sequence[Outlier]) -> Iterator[str]:
    yield from ["", weighing.basis]
    for each in outliers[:_MOST_LINES]:
        yield f"  {quoted(deck.label_of(each.row))} is {each.verdict}"
    yield from and_more(len(outliers), _MOST_LINES)
    if weighing.weights:
        yield f"Far off the curve: {len(outliers) or 'none'}."
