"""What `game.toml` declares: a game, its kinds of deck, and its decks."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cardforge.model.errors import CardforgeError, did_you_mean
from cardforge.model.fields import JOINER, Field, Row, Value, members
from cardforge.model.terms import BAR, clean_split, fold, spelled

FORMAT = 3
"""Of `game.toml` and the decks' files."""

APPROVED, HELD, REJECTED = "approved", "held", "rejected"
SET_ASIDE = (HELD, REJECTED)
STATUS, TAGS, NOTE = "status", "tags", "note"


class Balance(NamedTuple):
    """Targets for a deck whose rows have a `mode` and `points`."""

    total_spread: int = 1
    """How far a card's total may lie from the target, which follows the deck's mean."""
    easy: int = 2
    """Each card offers a term of at most these points..."""
    hard: int = 4
    """...and one of at least these."""
    mode_share_spread: float = 0.02
    mode_mean_spread: float = 0.15
    max_part_uses: int = 25
    points: str = "points"  # The field that a card adds up,
    mode: str = "mode"  # and the one of which it has every choice; "" for none.


class Pricing(NamedTuple):
    """For cards of one row: which field is the price, and what the others are worth."""

    cost: str
    worth: Mapping[str, float] | None = None
    """None where the weights are to be fitted."""


@dataclass(frozen=True)
class Kind:
    """The columns and the look that decks of one kind share."""

    name: str
    fields: Mapping[str, Field]
    """Every column in file order, the key among them."""
    key: str = "id"
    label: str = "id"
    """The field that names a row in messages, and that a bare query word searches."""
    rows_per_card: int = 1
    order: tuple[str, ...] = ()
    """The fields by which a card sorts its rows."""
    front: str | None = None
    back: str | None = None
    balance: Balance | None = None
    pricing: Pricing | None = None
    code: tuple[str, ...] = ()
    """The fields that make a card's code, if not all the printed ones."""

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.fields)

    @property
    def has_four_terms(self) -> bool:
        """Whether its cards are like Activity's."""
        return self.rows_per_card == 4 and self.role("term") is not None

    def role(self, type: str) -> str | None:
        """Names the field that has one of the `ROLES`."""
        return self._first_of_type.get(type)

    def field(self, name: str) -> Field:
        if name in self.fields:
            return self.fields[name]
        is_newer = self.has_four_terms and name in (STATUS, TAGS, NOTE)
        hint = "`cardforge upgrade` adds it" if is_newer else did_you_mean(name, self.fields)
        raise CardforgeError(f"there is no field '{name}'; {hint}")

    def field_called(self, typed: str) -> Field:
        """Finds the field that an editor means, in any case and by any of its aliases."""
        for each in self.fields.values():
            if fold(typed.strip()) in map(fold, (each.name, *each.aliases)):
                return self.fields.get(typed, each)
        return self.field(typed)

    def with_term_and_split(self, values: dict[str, Value]) -> dict[str, Value]:
        """Takes bars typed in the term for its split, and spells a missing term from the split."""
        term, split = self.role("term"), self.role("split")
        if term is None or split is None:
            return values
        typed = values.get(term) if term in values else values.get(split)
        if isinstance(typed, str) and (BAR in typed or term not in values):
            spelling = self.fields[term].parse(spelled(clean_split(typed)))
            values = values | {split: typed, term: spelling}
        if isinstance(given := values.get(split), str) and BAR in given:
            values = values | {split: clean_split(given) or None}
        return values

    def suggesting(self, row: Row, values: Row) -> Row:
        """Gives a row values that no editor has confirmed, and marks them so."""
        if not (values and (column := self.role("suggested"))):
            return {**row, **values}
        names = {*members(row[column]), *values}
        return {**row, **values, column: JOINER.join(filter(names.__contains__, self.columns))}

    def lacking(self, values: Row) -> list[str]:
        """Lists the required fields to which a new row gives no value."""
        return [
            name
            for name, each in self.fields.items()
            if each.required and each.default is None and values.get(name) is None
        ]

    @cached_property
    def printed(self) -> tuple[str, ...]:
        return tuple(name for name, each in self.fields.items() if each.printed)

    @cached_property
    def coded(self) -> tuple[str, ...]:
        return self.code or self.printed

    @cached_property
    def _first_of_type(self) -> dict[str, str]:
        return {each.type: name for name, each in reversed(list(self.fields.items()))}


class DeckSpec(NamedTuple):
    """A deck as declared. A table (a board, the waivers) is stored alike but has no cards."""

    name: str
    game: str
    kind: Kind
    file: str
    title: str
    language: str | None = None
    cards: int | None = None
    """How many cards the deck must have."""
    card_total: tuple[int, int] | None = None
    """The lowest and highest total of a card, where it does not follow the deck's mean."""
    counts: Mapping[str, int] = {}
    """Queries, and how many cards must match each."""
    is_table: bool = False
    has_title: bool = False
    """Whether its `title` is its own, and not its game's or its base's."""
    format: int = FORMAT
    """Of its file, which is that of its `game.toml`."""
    extends: str | None = None
    """The deck of which this is an expansion."""
    base: "DeckSpec | None" = None
    """For an expansion, the deck at the bottom of its family."""
    mark: str | None = None
    """Printed small on each front, to tell an expansion's cards."""
    first_card: int | None = None
    derived_from: tuple[str, ...] = ()
    query: tuple[str, ...] = ()
    """Picks the terms of `derived_from` that this deck holds."""
    decks: tuple[str, ...] = ()
    """For a board: the decks that it is played with."""
    rules: Mapping[str, object] = {}
    """For a board: its own values for the rules, which only its game can judge."""
    answers: Mapping[str, tuple[str, ...]] = {}
    """For each imported file that raised a question, the options that answered it."""

    @property
    def printed_name(self) -> str:
        """What players read in place of the name: `Kitchen` for `kitchen-en`, unless titled."""
        words = self.name.removeprefix(f"{self.game}-").removesuffix(f"-{self.language}")
        if self.has_title or words in (self.game, self.language):
            return self.title
        return words[:1].upper() + words[1:].replace("-", " ").replace("_", " ")

    @property
    def base_name(self) -> str:
        """The name that all decks which are shuffled together share."""
        return (self.base or self).name

    @property
    def section(self) -> tuple[str, str]:
        """Its place in `game.toml`."""
        return "tables" if self.is_table else "decks", self.name

    @property
    def path(self) -> str:
        """The file's place under `content/`."""
        return f"{self.game}/{self.file}"

    @property
    def source(self) -> str:
        """The file, as messages name it."""
        return f"content/{self.path}"


class Game(NamedTuple):
    name: str
    title: str
    kinds: Mapping[str, Kind]
    specs: Mapping[str, DeckSpec]
    """Decks and tables by name."""
    format: int = 1

    @property
    def decks(self) -> list[DeckSpec]:
        return [spec for spec in self.specs.values() if not spec.is_table]

    @property
    def tables(self) -> list[DeckSpec]:
        """Those that `game.toml` declares, such as boards."""
        kinds = self.kinds.values()
        return [spec for spec in self.specs.values() if spec.is_table and spec.kind in kinds]

    def alternatives(self, table: DeckSpec) -> list[DeckSpec]:
        """Lists the other tables of a table's kind, such as the other boards to play on."""
        return [each for each in self.tables if each.kind is table.kind and each.name != table.name]


WAIVERS = Kind(
    name="waivers",
    label="terms",
    fields={
        "id": Field("id"),
        "deck": Field("deck", required=True),
        "code": Field("code", required=True),
        "terms": Field("terms"),
        "reason": Field("reason", required=True),
    },
)


def waivers_name(game: str) -> str:
    """Gives the name under which a game's `waivers.csv` is listed and edited like a deck."""
    return f"{game}-waivers"


EDITIONS = Kind(
    name="editions",
    label="edition",
    fields={
        "id": Field("id"),
        "deck": Field("deck", required=True),
        "edition": Field("edition", required=True),
        "date": Field("date"),
        "part": Field("part", "integer", required=True),
        "data": Field("data", required=True),
    },
)
EDITIONS_FILE = "_editions.csv"
DERIVED = "(derived)"
"""Among the editions: the source's rows as a derived deck last took them."""


def editions_name(game: str) -> str:
    """Names a game's table of editions as no deck can be named."""
    return f"{game}.editions"
