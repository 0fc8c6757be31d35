"""The balance of a deck whose cards have one row each."""

from cardforge.balance.spreads import cost_curve, spreads
from cardforge.balance.weighing import weigh
from cardforge.checks.lints.single_cards import OFF_CURVE
from cardforge.model.deck import Deck
from cardforge.model.errors import counted
from cardforge.report import charts
from cardforge.report.charts import Bar
from cardforge.report.contents import Report
from cardforge.report.markup import Content, badge, figure, note, own_words, panel, table, tag


def deck_panel(report: Report, deck: Deck) -> Content:
    """Charts the cost of each type and every other number, and lists the cards far off."""
    figures, curve, pricing = [], cost_curve(deck), deck.kind.pricing
    noun = report.nouns[deck.name]
    pieces = f"{noun.capitalize()}s"
    for name, counts in curve.items() if pricing else ():
        title = f"{name if len(curve) > 1 else pieces} by {pricing and pricing.cost}"
        figures.append(figure(title, charts.histogram(title, [Bar(*e) for e in counts.items()])))
    for name, counts in spreads(deck).items():
        title, bars = f"{pieces} by {name}", [Bar(*entry) for entry in counts.items()]
        is_list = deck.kind.fields[name].type == "list"
        figures.append(
            figure(title, charts.ranking(bars) if is_list else charts.histogram(title, bars))
        )
    found = [f for f in report.findings if (f.deck, f.code) == (deck.name, OFF_CURVE.name)]
    far_off = table(["Card|wide"], ([own_words(each.message)] for each in found), shown=5)
    size = tag("span.quiet", counted(len(deck.cards), noun))
    return figures and panel(
        deck.name,
        tag("div.figures", figures),
        figure("Far off the curve", far_off) if found else None,
        note(weigh(deck).basis) if pricing else None,
        aside=tag(
            "span", size, badge("warning", f"{len(found):,} off the curve") if found else None
        ),
    )
