"""A deck's rows, and the cards that they make."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from cardforge.model.errors import CardforgeError, counted
from cardforge.model.fields import Row, Value, as_text, members, tidy
from cardforge.model.game import REJECTED, SET_ASIDE, DeckSpec, Game, Kind
from cardforge.model.terms import fold, spelled

# Without digits and vowels, an id is never a number, a date or a word.
_ID_LETTERS = bytes(b"bcdfghjkmnpqrstvwxz"[byte % 19] for byte in range(256))
_ISSUED_IDS: set[str] = set()
_CODE_LETTERS = "23456789BCDFGHJKMNPQRSTVWXZ"


def new_id() -> str:
    """Makes an id that this run has not made: by chance, 220,000 would clash one time in 14."""
    while (id := os.urandom(9).translate(_ID_LETTERS).decode()) in _ISSUED_IDS:
        pass
    _ISSUED_IDS.add(id)
    return id


@dataclass(frozen=True)
class Card:
    """One piece of cardboard. Copies are cards of their own, each with its number."""

    number: int
    rows: tuple[Row, ...]
    """In the order that the card shows them."""
    kind: Kind

    @property
    def fingerprint(self) -> str:
        """Changes exactly when the coded fields do, line breaks and soft hyphens aside."""
        names = self.kind.coded
        cells = ["" if (v := row[name]) is None else f"{v}" for row in self.rows for name in names]
        if not "".join(cells).isprintable():
            cells = list(map(tidy, cells))
        line = "\t".join(["%s"] * len(names))
        text = "\n".join([line] * len(self.rows)) % tuple(cells)
        return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()

    @cached_property
    def code(self) -> str:
        """The fingerprint in four letters, as printed in the card's corner."""
        number, code = int(self.fingerprint, 16), ""
        for _ in range(4):
            number, digit = divmod(number, len(_CODE_LETTERS))
            code += _CODE_LETTERS[digit]
        return code


@dataclass(frozen=True)
class Deck:
    spec: DeckSpec
    rows: Sequence[Row]
    """In file order. Each row has every column, and is never changed in place."""

    def __post_init__(self) -> None:
        """Takes held and rejected rows off their cards, however they came to be so."""
        card, status = self.kind.role("card"), self.kind.role("status")
        if card and status and any(row[status] in SET_ASIDE and row[card] for row in self.rows):
            rows = [{**row, card: None} if self.is_set_aside(row) else row for row in self.rows]
            object.__setattr__(self, "rows", rows)

    @property
    def name(self) -> str:
        return self.spec.name

    @cached_property
    def kind(self) -> Kind:
        return self.spec.kind

    def id_of(self, row: Row) -> str:
        return str(row[self.kind.key])

    def label_of(self, row: Row) -> str:
        return as_text(row[self.kind.label])

    def split_of(self, row: Row) -> str:
        """Gives the row's split if it has one that spells the term, else the bare term."""
        term, column = self.label_of(row), self.kind.role("split")
        split = column and row[column]
        return split if isinstance(split, str) and spelled(split) == term else term

    @cached_property
    def by_id(self) -> Mapping[str, Row]:
        key = self.kind.key
        return {str(row[key]): row for row in self.rows}

    def suggested_in(self, row: Row) -> list[str]:
        """Lists the fields whose values no editor has confirmed."""
        column = self.kind.role("suggested")
        return members(row[column]) if column else []

    def status_of(self, row: Row) -> Value:
        column = self.kind.role("status")
        return row[column] if column else None

    def is_set_aside(self, row: Row) -> bool:
        return self.status_of(row) in SET_ASIDE

    def is_rejected(self, row: Row) -> bool:
        return self.status_of(row) == REJECTED

    @cached_property
    def in_play(self) -> "Deck":
        """The deck without its held and rejected rows."""
        return self._without_status(SET_ASIDE)

    @cached_property
    def unrejected(self) -> "Deck":
        return self._without_status((REJECTED,))

    @cached_property
    def pool(self) -> list[Row]:
        """The rows that wait for a card."""
        column = self.kind.role("card")
        return [row for row in self.in_play.rows if row[column] is None] if column else []

    @cached_property
    def cards(self) -> list[Card]:
        """The cards, by rising number."""
        if column := self.kind.role("card"):
            return self._grouped_by(column)
        copies = (row for row in self.in_play.rows for _ in range(self.copies_of(row)))
        numbered = enumerate(copies, self.spec.first_card or 1)
        return [Card(number, (row,), self.kind) for number, row in numbered]

    @property
    def card_count(self) -> int:
        if column := self.kind.role("card"):
            return len({row[column] for row in self.rows} - {None})
        return sum(map(self.copies_of, self.in_play.rows))

    def copies_of(self, row: Row) -> int:
        column = self.kind.role("copies")
        return int(row[column] or 0) if column else 1

    def card(self, number: int) -> Card:
        for card in self.cards:
            if card.number == number:
                return card
        raise CardforgeError(
            f"{self.name} has no card {number}; it has {counted(len(self.cards), 'card')}"
        )

    def updated(self, values_by_id: Mapping[str, Row]) -> "Deck":
        """Gives this deck with some fields of some rows changed."""
        return self.with_rows(
            {**row, **values} if (values := values_by_id.get(self.id_of(row))) else row
            for row in self.rows
        )

    def without(self, ids: Container[str]) -> "Deck":
        return self.with_rows(row for row in self.rows if self.id_of(row) not in ids)

    def with_rows(self, rows: Iterable[Row]) -> "Deck":
        return Deck(self.spec, list(rows))

    def _without_status(self, unwanted: Container[Value]) -> "Deck":
        column = self.kind.role("status")
        rows = [row for row in self.rows if row[column] not in unwanted] if column else self.rows
        return self if len(rows) == len(self.rows) else Deck(self.spec, rows)

    def _grouped_by(self, column: str) -> list[Card]:
        groups: defaultdict[int, list[Row]] = defaultdict(list)
        for row in self.rows:
            if (number := row[column]) is not None:
                groups[int(number)].append(row)
        kind = self.kind
        for name in reversed(kind.order):  # Sorting is stable, so the first field counts most.
            for rows in groups.values():
                rows.sort(key=lambda row: sort_key(row[name]))
        return [Card(number, tuple(groups[number]), kind) for number in sorted(groups)]


def sort_key(value: Value) -> tuple[float, str, str]:
    if isinstance(value, str):
        return 0, fold(value), value
    return (float("inf") if value is None else value), "", ""


def new_row(kind: Kind, values: Row) -> Row:
    """Completes some values to a row: the rest take their defaults, and a missing id is made."""
    row = {name: values.get(name, field.default) for name, field in kind.fields.items()}
    if row[kind.key] is None:
        row[kind.key] = new_id()
    return row


def how_to_get_cards(deck: Deck) -> str:
    """Words the step that puts the deck's pool on cards."""
    if not deck.pool:
        return "add or import some"
    per_card = deck.kind.rows_per_card
    if any(len(card.rows) < per_card for card in deck.cards):
        return how_to_fill_holes(deck)
    if (lacking := per_card - len(deck.pool)) > 0:
        return f"{lacking} more would make a card"
    return f"`cardforge deal {deck.name}` makes cards"


def how_to_fill_holes(deck: Deck) -> str:
    step = f"balance {deck.name} --apply" if deck.kind.balance else f"deal {deck.name}"
    return f"`cardforge {step}` closes the holes in the cards"


def deck_title(game: Game, decks: Sequence[Deck], deck: Deck) -> str:
    """Gives a deck's own title, or else whatever tells it from the other decks."""
    rivals = [each for each in decks if each.name != deck.name and not is_addition(each)]
    if is_addition(deck):
        return deck.spec.printed_name
    if deck.spec.title != game.title or not rivals:
        return deck.spec.title
    is_one_of_a_kind = all(each.kind.name != deck.kind.name for each in rivals)
    if not is_one_of_a_kind:
        return deck.spec.printed_name
    name = deck.name if says_nothing(deck.kind.name) else deck.kind.name
    return game.title if name == game.name else name.removeprefix(f"{game.name}-").capitalize()


def says_nothing(name: str) -> bool:
    """Tells whether a name for a deck is only the word for what any deck holds."""
    return name.lower() in ("card", "cards", "token", "tokens")


def is_addition(deck: Deck) -> bool:
    """Tells whether a deck is an expansion of another, or a selection from one."""
    return bool(deck.spec.extends or deck.spec.derived_from)
