"""What Everest's kit holds besides its decks."""

import math
from collections.abc import Iterator, Sequence

from cardforge.games.everest.kit.board import HEIGHT, WIDTH, board, lay_out
from cardforge.games.everest.kit.markers import MOST_TICKS, climber, marker_props, pieces_sheet
from cardforge.games.everest.kit.pictures import figures, symbol
from cardforge.games.everest.kit.strips import strips, strips_document
from cardforge.games.everest.referee.route import RouteRules, route_of
from cardforge.games.everest.referee.setup import SLIDE, Setup, from_route
from cardforge.games.everest.referee.state import WON
from cardforge.games.everest.tuning.measures import Measures
from cardforge.games.everest.tuning.simulation import EverestTrial
from cardforge.kit.artwork import Artwork
from cardforge.kit.boards import Board, board_documents, board_prop
from cardforge.kit.pieces import figure_prop
from cardforge.kit.plan import Contents, KitPlan, Part, Prop
from cardforge.kit.rulebook import rulebook
from cardforge.play.config import USUAL_PLAYERS
from cardforge.printing.graphics.drawing import WHITE, Box, Group, Page, Shape
from cardforge.printing.graphics.outlines import rectangle
from cardforge.words.wording import Wording

_BLANKS = {"movers": 2, "equipment": 2}
_TIMED_GAMES = 150
_USUAL_MINUTES = range(18, 23)
_PLACEHOLDERS = {
    "supply": ("supply", "cards"),
    "slide": ("slide", "steps"),
    "deal": ("deal", "short_deal"),
    "reshuffles": ("reshuffling",),
}


def contents(kit: KitPlan) -> Contents:
    route = route_of(kit.catalog, [spec.name for spec in kit.game.tables[:1]])
    setup, source = from_route(route, USUAL_PLAYERS), route.board.spec.source
    art, spaces, say = kit.art, setup.board, _wording(kit, setup)
    drawn = board(kit, say, setup, source)
    pictures = strips(kit, say, setup, kit.layout_of(route.decks[1]).size, source)
    ticks = min(sum(bool(space.needs) for space in spaces), MOST_TICKS)
    markers = ["direction", "goal", *["paid"] * ticks]
    parts: list[Part] = [*board_documents(kit, drawn, say)]
    listed = [
        kit.say("rules.board"),
        say("pieces.contents"),
        say("markers.contents", number=len(markers)),
    ]
    if pictures:
        parts.append(strips_document(kit, say, pictures))
        listed.insert(1, say("strips.contents", number=len(pictures)))
    (x, y), factor = lay_out(len(spaces)).spaces[0], drawn.enlargement
    base_camp = (x - WIDTH / 2) * factor, (y - HEIGHT / 2) * factor
    beside = drawn.size.width / 2 + 45
    inventory = kit.inventory(_BLANKS, *listed)
    return Contents(
        parts=[*parts, pieces_sheet(kit, say, markers)],
        rules=rulebook(kit, say, inventory, symbol, figures(art, setup), 2, _idle_rules(setup)),
        listed=listed,
        also_needed=f"{say('also')} {say('same_cards')}" if kit.subject else say("also"),
        facts="\n".join(say("facts").rsplit("  ·  ", 1)),
        language=say.language,
        blanks=_BLANKS,
        cover=_cover(art),
        props=[
            board_prop(kit, drawn),
            *_around(drawn, pictures, say("strips.title")),
            figure_prop(say("pieces.pawn"), climber(art), art["supply"], base_camp),
            *marker_props(art, say, markers, -beside - 60),
        ],
        piles={"movers": (-beside, -55), "equipment": (-beside, 55)},
    )


def _wording(kit: KitPlan, setup: Setup) -> Wording:
    """Gives the kit's words, with what differs from route to route in their placeholders.

    A translation may spell out the standard game's numbers, so it serves only where those hold.
    """
    rules, usual, minutes = setup.rules, RouteRules(), _minutes(setup)
    differing = (key for key in _PLACEHOLDERS if getattr(rules, key) != getattr(usual, key))
    needed = [name for key in differing for name in _PLACEHOLDERS[key]]
    needed += [] if minutes in _USUAL_MINUTES else ["minutes"]
    say = Wording(__package__, kit.language, kit.folder, needed)
    limit = "endless" if rules.reshuffles is None else "limited"
    say.values = {
        "minutes": minutes,
        "supply": say("route.supply", number=rules.supply),
        "slide": say("route.slide", number=rules.slide),
        "deal": rules.deal,
        "short_deal": setup.deal(backpack=True),
        "reshuffling": say(f"route.{limit}", number=rules.reshuffles),
        "goal": say(f"route.{rules.retreat}"),
        "stuck": say(f"route.{rules.stuck}"),
    }
    return say


def _minutes(setup: Setup) -> int:
    """Measures a whole climb: the games that the greedy bot wins, or all if it wins none."""
    trial = EverestTrial(setup, "greedy", seed=0)
    games = [*map(trial, range(_TIMED_GAMES))]
    won = [game for game in games if game.outcome == WON]
    return max(2, round(Measures(trial, won or games).minutes))


def _idle_rules(setup: Setup) -> tuple[str, ...]:
    """Names the entries of the rule sheet that mean nothing on this route."""
    is_idle = {
        "rules.spaces.slide": all(space.kind != SLIDE for space in setup.board),
        "rules.variants.challenge": setup.rules.reshuffles in (0, 1),
    }
    return tuple(key for key in is_idle if is_idle[key])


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
