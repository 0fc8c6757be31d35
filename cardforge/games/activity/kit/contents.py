"""What Activity's kit holds besides its decks."""

from cardforge.games.activity.kit.board import (
    PILE,
    START,
    board,
    from_the_middle,
    sample_term,
    symbol,
)
from cardforge.kit.artwork import Artwork
from cardforge.kit.boards import board_documents, board_prop
from cardforge.kit.flow import Block
from cardforge.kit.pieces import FACE, LENGTH, TOP, figure_prop, fold, fold_up, pieces_document
from cardforge.kit.plan import Cards, Contents, Document, KitPlan, Prop
from cardforge.kit.rulebook import COLUMN, rulebook
from cardforge.kit.trail import around
from cardforge.model.deck import is_addition
from cardforge.printing.graphics.drawing import Box, Group, Item, Page, Point, Shape, moved, rotate
from cardforge.printing.graphics.outlines import circle, polygon, rectangle, star
from cardforge.printing.typesetting.text import fit_text
from cardforge.words.wording import Wording

# Each piece has a figure of its own too, for greyscale and for colour-blind players.
_PIECES = {
    "ball": "#e03a3e",
    "star": "#ffc21f",
    "block": "#2374d0",
    "cone": "#3aa655",
    "heart": "#f58fb8",
    "gem": "#7d4bc3",
    "sun": "#f5821f",
    "drop": "#5fcbe0",
    "cat": "#8b5a3c",
    "ghost": "#3a3a48",
}
_STONE_RADIUS = 22.0

STARTER_CARDS = 54


def pieces(kit: KitPlan, say: Wording) -> Document:
    art = kit.art
    items: list[Item] = [_start_stone(art, say("pieces.stone"), 160, TOP + LENGTH + 5)]
    for index, (figure, color) in enumerate(_PIECES.items()):
        row, column = divmod(index, 5)
        items.append(
            fold_up(art, _face(art, figure), color, column * 26, TOP + row * (LENGTH + 10))
        )
    return pieces_document(kit, say, items)


def gallery(art: Artwork, say: Wording) -> Block:
    """Draws each piece with its colour and figure in words, for the rule sheet."""
    width, height = COLUMN / 5, 14.5
    style = art.type(7, align="center")._replace(valign="top", leading=1, min_size=4)
    items: list[Item] = []
    for index, (figure, color) in enumerate(_PIECES.items()):
        cell = Box(index % 5 * width, index // 5 * height, width, height)
        badge = Box.around(cell.center[0], cell.y + 4, 8)
        items += [
            art.area(rectangle(badge, 1.5), color),
            art.icon(f"piece-{figure}", badge.inset(0.8)),
            fit_text(say(f"pieces.{figure}"), cell._replace(y=cell.y + 8.6, height=5.2), style),
        ]
    return Block(2 * height - 1, items)


def props(art: Artwork, say: Wording, around_start: Point) -> list[Prop]:
    x, y = around_start
    face = _stone_face(art, say("pieces.stone"))
    ground = Shape(rectangle(Box(0, 0, 40, 40)), art["gold"])
    stone = Page(40, 40, (ground, moved(face, 20, 20)))
    found = [Prop("token", say("pieces.stone"), stone, (x - 90, y))]
    for index, (figure, color) in enumerate(_PIECES.items()):
        place = x + 36 * index, y + 70
        found.append(figure_prop(say(f"pieces.{figure}"), _face(art, figure), color, place))
    return found


def _face(art: Artwork, figure: str) -> list[Item]:
    return [art.icon(f"piece-{figure}", FACE.inset(1.6))]


def _stone_face(art: Artwork, name: str) -> list[Item]:
    return [
        art.area(circle(0, 0, 17.5), "night"),
        Shape(star(0, -5, 8.5), art["gold"]),
        fit_text(name, Box.around(0, 7.5, 27, 6), art.type(11, "bold", art.on_color, "center")),
    ]


def _start_stone(art: Artwork, name: str, x: float, y: float) -> Group:
    """Draws two octagons, hinged along the edge that they share at (x, y)."""
    corners = [around((0, 0), _STONE_RADIUS, 292.5 + 45 * step) for step in range(8)]
    half_edge, top = corners[0]
    face = [art.area(polygon(corners), "gold", width=0.1), *_stone_face(art, name)]
    side = moved(face, 0, -top)
    rim = [(cx, cy - top) for cx, cy in corners]
    edge = Shape(polygon([*rim, *((-cx, -cy) for cx, cy in rim)]), None, art["ink"], 0.25)
    hinge = fold(art, -half_edge, half_edge, 0)
    return moved([side, Group((side,), rotate(180)), edge, hinge], x, y)


def contents(kit: KitPlan) -> Contents:
    art, say = kit.art, kit.wording("cardforge.games.activity.kit")
    drawn = board(kit, say)
    listed = [kit.say("rules.board"), say("pieces.stone_contents"), say("pieces.contents")]
    figures = {"contents": gallery(art, say), "parts": sample_term(art, say)}
    return Contents(
        parts=[
            *_starter_set(kit, say),
            *board_documents(kit, drawn, say),
            pieces(kit, say),
        ],
        rules=rulebook(kit, say, kit.inventory({}, *listed), symbol, figures, pages=1),
        listed=listed,
        also_needed=say("also"),
        language=say.language,
        pieces_depth=30,
        props=[board_prop(kit, drawn), *props(art, say, from_the_middle(START))],
        piles={"terms": from_the_middle(PILE)},
    )


def _starter_set(kit: KitPlan, say: Wording) -> list[Cards]:
    title, how = say("starter.title"), say("starter.how", cards=STARTER_CARDS)
    return [
        Cards(f"{deck.name}-starter", title, how, deck, deck.cards[:STARTER_CARDS], optional=True)
        for deck in kit.decks
        if len(deck.cards) > STARTER_CARDS and not is_addition(deck)
    ][:1]
