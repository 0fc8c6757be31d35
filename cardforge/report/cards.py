"""The section that lists every card. All are in the page; its script only hides some."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from cardforge.model.deck import Deck
from cardforge.model.errors import counted
from cardforge.model.fields import Field, Row, as_text, members
from cardforge.model.terms import BAR
from cardforge.report.contents import GameReport, Report
from cardforge.report.markup import Content, Markup, badge, card_anchor, tag

_BOOKKEEPING = ("card", "copies", "split", "suggested")


def section(report: Report, games: Sequence[GameReport]) -> Iterator[Content]:
    yield _search(report)
    yield tag("p.note.scripted", id="found", role="status")
    for deck in report.decks:
        faces = _Faces(report, games, deck)
        yield _shelf(deck, deck.name, faces.cards())
        if deck.pool:
            yield _shelf(deck, f"{deck.name}, in the pool", faces.pool())


def _shelf(deck: Deck, title: str, faces: Iterable[Markup]) -> Markup:
    return tag(
        "div.deck",
        tag("h3", title, tag("span.quiet.count")),
        tag("div.cards", faces),
        tag("button.more.scripted", "Show more", type="button"),
        data_deck=deck.name,
    )


def _search(report: Report) -> Markup:
    def choice(name: str, everything: str, values: Iterable[object]) -> Content:
        options = [tag("option", str(value), value=str(value)) for value in values]
        first = tag("option", everything, value="")
        return tag("select", first, options, name=name, aria_label=name) if options else None

    rows = [row for deck in report.decks for row in deck.rows]
    modes = {as_text(row.get("mode")) for row in rows} - {""}
    points = {each for row in rows if isinstance(each := row.get("points"), int)}
    hint = "A term, a category, or a card's number or code"
    return tag(
        "form.search.scripted",
        tag("input", type="search", name="words", placeholder=hint, aria_label="Search the cards"),
        choice("deck", "All decks", report.catalog.deck_names),
        choice("mode", "Any mode", sorted(modes)),
        choice("points", "Any points", sorted(points)),
        tag("label", tag("input", type="checkbox", name="marked"), "With a remark"),
        role="search",
        autocomplete="off",
    )


def _badges(remarks: Mapping[str, str]) -> Content:
    return (badge(kind, text) for text, kind in remarks.items())


class _Faces:
    """One deck's cards in small, each row with what the checks and the players said of it."""

    def __init__(self, report: Report, games: Sequence[GameReport], deck: Deck) -> None:
        gallery = report.gallery
        self._deck, self._gallery, self._noun = deck, gallery, report.nouns[deck.name]
        self._has_icon = cache(report.art[deck.spec.game].has_icon)
        kind = deck.kind
        self._fields = [
            field
            for field in kind.fields.values()
            if field.name != kind.key and field.type not in _BOOKKEEPING
        ]
        self._has_modes = "mode" in kind.fields and kind.fields["mode"].type == "choice"
        self._remarks: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._card_remarks: defaultdict[int | None, dict[str, str]] = defaultdict(dict)
        self._results: dict[str, str] = {}
        self._gather(report, games)

    def cards(self) -> Iterator[Markup]:
        deck = self._deck
        if deck.kind.role("card"):
            for card in deck.cards:
                yield self._card(card.rows, f"{card.number} · {card.code}", card.number, card.code)
        else:
            yield from (
                self._card([row], counted(deck.copies_of(row), self._noun)) for row in deck.rows
            )

    def pool(self) -> Iterator[Markup]:
        return (self._card([row], "on no card") for row in self._deck.pool)

    def _gather(self, report: Report, games: Sequence[GameReport]) -> None:
        for finding in report.findings:
            if finding.deck == self._deck.name and finding.severity != "hint":
                if finding.card is not None and len(finding.ids) == self._deck.kind.rows_per_card:
                    self._card_remarks[finding.card][finding.code] = finding.severity
                else:
                    for row_id in finding.ids:
                        self._remarks[row_id][finding.code] = finding.severity
        for game in games:
            self._results |= game.results.get(self._deck.name, {})
            for row_id, remark in game.remarks.get(self._deck.name, ()):
                self._remarks[row_id][remark] = "hint"

    def _card(
        self, rows: Sequence[Row], footer: str, number: int | None = None, code: str | None = None
    ) -> Markup:
        return tag(
            "article.card",
            tag("ul", map(self._row, rows)),
            tag("footer", _badges(self._card_remarks.get(number, {})), tag("span", footer)),
            id=None if number is None else card_anchor(self._deck.name, number),
            data_number=number,
            data_code=code,
        )

    def _row(self, row: Row) -> Markup:
        deck, row_id = self._deck, self._deck.id_of(row)
        fields = [field for field in self._fields if row[field.name] not in (None, "no")]
        main = next((each for each in fields if each.name == deck.kind.label), None)
        main = main or next(iter(fields), None)
        mode = as_text(row["mode"]) if self._has_modes else ""
        drawn = ("points", "mode") if self._has_icon(f"mode-{mode}") else ("points",)
        rest = [each for each in fields if each is not main and each.name not in drawn]
        split = deck.split_of(row)
        details = [split.replace(BAR, "·")] if BAR in split else []
        details += [self._worded(field, row) for field in rest]
        points = None if main and main.name == "points" else row.get("points")
        remarks, result = self._remarks.get(row_id, {}), self._results.get(row_id)
        return tag(
            f"li.{self._gallery.mode(deck, mode) if mode else ''}",
            self._icons(main, row),
            tag(
                "span",
                tag("b", self._worded(main, row) if main else row_id, dir="auto"),
                (tag("small", line) for line in (", ".join(details), result) if line),
                _badges(remarks),
            ),
            None if points is None else tag("em", as_text(points)),
            title=mode or None,
        )

    def _worded(self, field: Field, row: Row) -> str:
        value = row[field.name]
        if field.type == "list":
            return " + ".join(members(value))
        if field.is_numeric:
            return f"{field.name}: {value}"
        return field.name if value == "yes" and field.type == "choice" else as_text(value)

    def _icons(self, field: Field | None, row: Row) -> Iterator[Markup]:
        for item in members(row[field.name]) if field and field.type == "list" else ():
            if style := self._gallery.item(self._deck.spec.game, item):
                yield tag(f"i.{style}")
