"""What a kit is made from, and the parts that it consists of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from cardforge.kit.artwork import Artwork
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Card, Deck, deck_title, is_addition, says_nothing
from cardforge.model.errors import CardforgeError
from cardforge.model.game import DeckSpec, Game
from cardforge.printing.graphics.drawing import Page, Point
from cardforge.printing.sizes import MARGIN, PAPER_SIZES, Size
from cardforge.printing.templates.faces import Layout
from cardforge.words.wording import Wording, own_languages

_SMALLEST_PAPER = Size(139, 200)
"""Both A5 and half a Letter sheet hold it."""
_A4, _LETTER = PAPER_SIZES["a4"], PAPER_SIZES["letter"]


@dataclass(frozen=True)
class KitPlan:
    """One game in one language on one paper."""

    catalog: Catalog
    game: Game
    """With only the decks and tables that go into this kit."""
    language: str
    decks: Sequence[Deck]
    paper: Size
    art: Artwork
    folder: Path
    """The game's, under `content/`."""
    layout_of: Callable[[Deck], Layout]
    """How a deck's cards look, and how large they are."""
    subject: DeckSpec | None = None
    """The deck or board that the kit is of, unless it is the whole game's."""

    def __post_init__(self) -> None:
        shorter, longer = sorted(self.paper)
        if shorter < _SMALLEST_PAPER.width or longer < _SMALLEST_PAPER.height:
            raise CardforgeError(
                f"paper of {self.paper} mm is too small for a kit; use a5 or larger"
            )

    @cached_property
    def say(self) -> Wording:
        """The words that all games share."""
        return self.wording("cardforge.kit")

    @cached_property
    def subtitle(self) -> str:
        """The title of the kit's deck or board, unless the game's says it all."""
        spec = self.subject or next(iter(self.game.tables), None)
        is_usual = not self.subject or spec in self.catalog.game(self.game.name).tables[:1]
        if not spec or (is_usual and not spec.has_title) or spec.printed_name == self.game.title:
            return ""
        return self.art.name_of(spec.printed_name)

    @property
    def title(self) -> str:
        return ": ".join(filter(None, (self.game.title, self.subtitle)))

    @property
    def place(self) -> Path:
        """The kit's folder under `output/`."""
        return Path(self.game.name, self.subject.name if self.subject else "")

    def wording(self, package: str) -> Wording:
        return Wording(package, self.language, self.folder)

    @property
    def is_reworded(self) -> bool:
        """Whether the workspace has a wording file that this kit reads."""
        codes = self.language.lower(), self.language.lower().partition("-")[0]
        return any(code.lower() in codes for code in own_languages(self.folder))

    def file_name(self, part: str, say: Wording) -> str:
        """Names a part's file. Kits that fall back to the same words share a board and pieces."""
        return f"{part}-{self.language if self.is_reworded else say.language}"

    @property
    def printable(self) -> Size:
        """The upright paper less its margins. What is laid out for A4 or Letter fits both."""
        paper = self.paper.upright
        sides = (_A4.width, _LETTER.height) if paper in (_A4, _LETTER) else paper
        return Size(*(side - 2 * MARGIN for side in sides))

    def title_of(self, deck: Deck) -> str:
        return self.art.name_of(deck_title(self.game, self.decks, deck))

    def with_count(self, deck: Deck) -> str:
        """Words a deck as `Movers: 30 cards`, or as `48 tokens` if its title adds nothing."""
        noun, title = self.layout_of(deck).noun, self.title_of(deck)
        title = "" if says_nothing(title) else title
        return self.say(f"deck.{noun}s", title=title, number=len(deck.cards)).lstrip(": \xa0\u202f")

    def is_of(self, deck: Deck) -> bool:
        return self.subject is not None and self.subject.name == deck.name

    def how_to_use(self, deck: Deck) -> str:
        """Says what an expansion or a derived deck is to the decks that it comes from."""
        spec = self.catalog.spec(deck.name)
        if not is_addition(deck):
            return ""
        specs = self.catalog.game(spec.game).decks
        peers = [self.catalog.deck(each.name) for each in specs if each.language == spec.language]
        sources = [each for each in peers if each.name in (*spec.derived_from, spec.extends)]
        titles = [self.art.name_of(deck_title(self.game, peers, each)) for each in sources]
        key = "deck.selection" if spec.derived_from else "deck.expansion"
        return self.say(key, deck=" + ".join(titles) or self.game.title)

    def inventory(self, blanks: Mapping[str, int], *others: str) -> list[str]:
        """Gives the list of contents: each deck with its count, the blank cards, and `others`."""
        decks = [d for d in self.decks if d.cards and (self.is_of(d) or not d.spec.derived_from)]
        lines = list(map(self.with_count, decks))
        if spare := sum(blanks_of(deck, blanks) for deck in decks):
            lines.append(self.say("rules.blanks", number=spare))
        return [*lines, *others]


def blanks_of(deck: Deck, by_kind: Mapping[str, int]) -> int:
    return 0 if is_addition(deck) else by_kind.get(deck.kind.name, 0)


@dataclass(frozen=True)
class Cards:
    """Card sheets, which the press lays out by the workspace's print settings."""

    name: str
    """The file's name without `.pdf`."""
    title: str
    how: str
    deck: Deck
    cards: Sequence[Card]
    blanks: int = 0
    optional: bool = False


@dataclass(frozen=True)
class Document:
    """One-sided pages that the kit draws itself."""

    name: str
    language: str
    title: str
    how: str
    pages: Sequence[Page]
    stock: Literal["paper", "card", "poster"] = "paper"
    optional: bool = False


Part = Cards | Document


class Prop(NamedTuple):
    """Something on the table of Tabletop Simulator. A `mat` is locked, and a `figure` stands."""

    kind: Literal["mat", "token", "figure"]
    name: str
    picture: Page
    place: Point
    """Of its centre, in millimetres right and down from the middle of the table."""


@dataclass(frozen=True)
class Contents:
    """What a game adds to its decks."""

    parts: Sequence[Part] = ()
    rules: Document | None = None
    """A Markdown file in the game's folder takes its place."""
    listed: Sequence[str] = ()
    """Its lines in the list of contents."""
    also_needed: str = ""
    facts: str = ""
    """The players, their age and a game's length, for the boxes."""
    language: str | None = None
    """The language that these parts are written in."""
    blanks: Mapping[str, int] = field(default_factory=dict)
    """How many blank cards follow a deck, by its kind."""
    pieces_depth: float = 0
    """How deep a box with the face of a card must be to hold the pieces, if there are any."""
    cover: Page | None = None
    """For the pieces' box and the label, where the back of the first deck will not do."""
    props: Sequence[Prop] = ()
    piles: Mapping[str, Point] = field(default_factory=dict)
    """Where the deck of each kind lies among the props."""
