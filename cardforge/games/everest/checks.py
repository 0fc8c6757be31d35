"""What can be wrong with Everest's board and decks, beyond the counts in `game.toml`."""

from collections import Counter
from collections.abc import Iterator

from cardforge.checks.findings import Code, Finding
from cardforge.checks.scope import Scope, lint
from cardforge.games.everest.referee.payments import TEAM, WHISTLE
from cardforge.games.everest.referee.route import items_in, played_decks, routes_for, rules_of
from cardforge.games.everest.referee.setup import BASE, SLIDE, SUMMIT, TROUBLE
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, counted, listed, quoted
from cardforge.model.fields import Row, Value, members

UNPAYABLE_STAR = Code(
    "unpayable-star", "error", "Everest: all the equipment together cannot pay a star."
)
MISSING_ITEM = Code(
    "missing-item",
    "warning",
    "Everest: no card has an item that a star needs, the whistle, or a plain tent.",
)
UNNEEDED_ITEM = Code("unneeded-item", "warning", "Everest: no star needs an item.")
SLIDE_OFF_TRACK = Code(
    "slide-off-track", "error", "Everest: a slide leaves the track, on the way up or down."
)
NO_SINGLE_STEP = Code(
    "no-single-step", "error", "Everest: no mover is a 1, so the summit may be out of reach."
)
BAD_BOARD = Code(
    "bad-board", "error", "Everest: a gap in the track, a misplaced end, or a faulty star or rule."
)


@lint(UNPAYABLE_STAR, MISSING_ITEM, UNNEEDED_ITEM, SLIDE_OFF_TRACK, NO_SINGLE_STEP, BAD_BOARD)
def find(scope: Scope) -> Iterator[Finding]:
    deck = scope.deck
    if deck.kind.name == "board":
        yield from _track(deck)
        yield from _stars(deck)
        yield from _rules(deck)
        yield from _payments(played_decks(scope.catalog, [deck.name]))
    # An expansion only adds to its base, which answers for what the game needs.
    if deck.kind.name == "movers" and not deck.spec.extends:
        yield from _movers(deck)
    if deck.kind.name == "equipment":
        routes = routes_for(scope.catalog, deck)
        yield from _unneeded_items([board for board, *_ in routes], deck)
        if not deck.spec.extends:
            yield from _missing_items(deck)
            yield from (finding for route in routes for finding in _payments(route))


def _movers(movers: Deck) -> Iterator[Finding]:
    if not any(row.get("steps") == 1 and movers.copies_of(row) for row in movers.rows):
        message = "no mover shows 1, so the pawn may never land exactly on the summit"
        yield NO_SINGLE_STEP.finding(movers, [], message)


def _track(board: Deck) -> Iterator[Finding]:
    rows = sorted(board.rows, key=_position)
    if len(rows) < 2:
        yield BAD_BOARD.finding(board, [], "the track needs at least a base and a summit")
        return
    expected = 0
    for row in rows:
        position, kind = _position(row), row.get("kind")
        if position > expected:
            gap = " to ".join(map(str, dict.fromkeys([expected, position - 1])))
            yield _bad(board, row, f"follows a gap: the track has no position {gap}")
        end = BASE if row is rows[0] else SUMMIT if row is rows[-1] else None
        if end and kind != end:
            yield _bad(board, row, f"is an end of the track, so it must be the {end}, not {kind}")
        elif not end and kind in (BASE, SUMMIT):
            yield _bad(board, row, f"is a {kind}, but not at an end of the track")
        expected = position + 1


def _stars(board: Deck) -> Iterator[Finding]:
    first_at: dict[Value, int] = {}
    for row in board.rows:
        kind, star = row.get("kind"), row.get("star")
        if kind in (TROUBLE, SLIDE):
            if star is None:
                yield _bad(board, row, f"is a {kind} space without a star number")
            elif first_at.setdefault(star, _position(row)) != _position(row):
                yield _bad(board, row, f"has star {star}, as position {first_at[star]} does")
        elif star is not None:
            yield _bad(board, row, f"is a {kind} space, which has no star")
        if kind == TROUBLE and not row.get("needs"):
            yield _bad(board, row, "is a trouble space that needs nothing")
        elif kind != TROUBLE and row.get("needs"):
            yield _bad(board, row, f"is a {kind} space, which cannot need items")


def _bad(board: Deck, row: Row, fault: str) -> Finding:
    message = f"position {_position(row)} {fault}"
    return BAD_BOARD.finding(board, [row], message, subject=message)


def _rules(board: Deck) -> Iterator[Finding]:
    try:
        slide = rules_of(board.spec).slide
    except CardforgeError as error:
        yield BAD_BOARD.finding(board, [], str(error))
        return
    summit = max(map(_position, board.rows), default=0)
    for row in board.rows:
        room = {"up": _position(row), "down": summit - _position(row)}
        legs = [leg for leg, spaces in room.items() if spaces < slide]
        if row.get("kind") == SLIDE and legs:
            message = (
                f"the slide at position {_position(row)} leaves the track on the way "
                f"{listed(legs)}; keep it {slide} spaces from both ends"
            )
            yield SLIDE_OFF_TRACK.finding(board, [row], message)


def _payments(played: list[Deck]) -> Iterator[Finding]:
    board, _, equipment, *expansions = played
    stock = sum(map(items_in, expansions), items_in(equipment))
    wilds = stock.pop(TEAM, 0)
    for row in board.rows:
        if row.get("kind") != TROUBLE:
            continue
        unfilled = Counter(_folded(row.get("needs"))) - stock
        star = f"star {row.get('star') or '?'} needs {row.get('needs')}"
        lacking = listed([quoted(item) for item in unfilled if item != TEAM])
        if unfilled.total() > wilds:
            has = f"{equipment.name} has {counted(wilds, 'team card')}"
            message = f"{star}, but {has}" + (f" and lacks {lacking}" if lacking else "")
            yield UNPAYABLE_STAR.finding(board, [row], message)
        elif lacking:
            message = f"{star}, but {equipment.name} lacks {lacking}; only team cards can pay it"
            yield MISSING_ITEM.finding(board, [row], message)


def _unneeded_items(boards: list[Deck], equipment: Deck) -> Iterator[Finding]:
    needed = {TEAM, WHISTLE}.union(*map(items_in, boards))
    for item in (item for item in items_in(equipment) if item not in needed):
        rows = [row for row in equipment.rows if item in _folded(row.get("items"))]
        message = f"no star of {' or '.join(board.name for board in boards)} needs {quoted(item)}"
        yield UNNEEDED_ITEM.finding(equipment, rows, message, subject=item)


def _missing_items(equipment: Deck) -> Iterator[Finding]:
    if not items_in(equipment)[WHISTLE]:
        message = "no card has the whistle, so a stuck team can never be rescued"
        yield MISSING_ITEM.finding(equipment, [], message, subject=WHISTLE)
    others = (card.rows[0] for card in equipment.cards if card.rows[0].get("starter") != "yes")
    if not any(_folded(row.get("items")) == ["tent"] for row in others):
        message = "no card but the starters is a plain tent, which the set-up deals"
        yield MISSING_ITEM.finding(equipment, [], message, subject="tent")


def _folded(items: Value) -> list[str]:
    return [item.casefold() for item in members(items)]


def _position(row: Row) -> int:
    return int(row.get("position") or 0)
