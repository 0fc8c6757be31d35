"""What Everest's kit holds besides its decks."""

import math
from collections.abc import Iterator, Sequence

from cardforge.games.everest.kit.board import HEIGHT, WIDTH, board, lay_out
from cardforge.games.everest.kit.pictures import figures, symbol
from cardforge.games.everest.kit.strips import strips, strips_document
from cardforge.games.everest.referee.route import played_decks
from cardforge.games.everest.referee.setup import track
from cardforge.kit.artwork import Artwork
from cardforge.kit.boards import Board, board_documents, board_prop
from cardforge.kit.pieces import FACE, TOP, figure_prop, fold_up, pieces_document
from cardforge.kit.plan import Contents, KitPlan, Part, Prop
from cardforge.kit.rulebook import rulebook
from cardforge.printing.graphics.drawing import WHITE, Box, Group, Page, Shape
from cardforge.printing.graphics.outlines import rectangle

_BLANKS = {"movers": 2, "equipment": 2}


def contents(kit: KitPlan) -> Contents:
    art, say = kit.art, kit.wording("cardforge.games.everest.kit")
    decks = {
        deck.kind.name: deck
        for deck in played_decks(kit.catalog, [each.name for each in kit.game.tables[:1]])
    }
    source = decks["board"].spec.source
    spaces = track(decks["board"].rows, source)
    drawn = board(kit, say, spaces, source)
    pictures = strips(kit, say, spaces, kit.layout_of(decks["equipment"]).size, source)
    climber = [art.icon("climber", FACE.inset(1.2))]
    parts: list[Part] = [*board_documents(kit, drawn, say)]
    listed = [kit.say("rules.board"), say("pieces.contents")]
    if pictures:
        parts.append(strips_document(kit, say, pictures))
        listed.insert(1, say("strips.contents", number=len(pictures)))
    pawns = [fold_up(art, climber, art["supply"], x, TOP) for x in (0, 26)]
    (x, y), factor = lay_out(len(spaces)).spaces[0], drawn.enlargement
    base_camp = (x - WIDTH / 2) * factor, (y - HEIGHT / 2) * factor
    beside = drawn.size.width / 2 + 45
    return Contents(
        parts=[*parts, pieces_document(kit, say, pawns)],
        rules=rulebook(kit, say, kit.inventory(_BLANKS, *listed), symbol, figures(art, spaces), 2),
        listed=listed,
        also_needed=say("also"),
        language=say.language,
        blanks=_BLANKS,
        pieces_depth=16,
        cover=_cover(art),
        props=[
            board_prop(kit, drawn),
            *_around(drawn, pictures, say("strips.title")),
            figure_prop(say("pieces.title"), climber, art["supply"], base_camp),
        ],
        piles={"movers": (-beside, -55), "equipment": (-beside, 55)},
    )


def _cover(art: Artwork) -> Page:
    view = Box(6, 22, 51, 58)
    items = (
        Shape(rectangle(Box(0, 0, 63, 88)), WHITE if art.low_ink else art["night"]),
        art.icon("logo-everest", Box(9, 8, 45, 9), art.on_color),
        Group((art.scene(["scenes/cover"], view) or Group(()),), clip=rectangle(view, 4)),
        Shape(rectangle(view, 4), None, art[art.on_color], 0.6),
    )
    return Page(63, 88, items)


def _around(drawn: Board, pictures: Sequence[Page], name: str) -> Iterator[Prop]:
    """Lays the strips in rows of three: low stars below the board, high ones above it."""
    rows = math.ceil(len(pictures) / 3)
    below = math.ceil(rows / 2)
    for index, strip in enumerate(pictures):
        row, column = divmod(index, 3)
        side, out = (1, below - row) if row < below else (-1, row - below + 1)
        y = side * (drawn.size.height / 2 + (out - 0.5) * (strip.height + 4))
        yield Prop("mat", name, strip, ((column - 1) * (pictures[0].width + 4), y))
