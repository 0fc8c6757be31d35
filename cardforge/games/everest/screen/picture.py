"""The parts of Everest's screen: the mountain, the stars and the hands."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import accumulate, pairwise

from cardforge.games.everest.referee import setup as spaces
from cardforge.games.everest.referee.narration import Narrator
from cardforge.games.everest.referee.setup import Setup
from cardforge.games.everest.referee.state import EverestState
from cardforge.play.screen import WIDTH
from cardforge.terminal.lines import BOLD, FAINT, MARKED, Line, flowed, padded, plain, width_of

MOUNTAIN_HEIGHT = 6
_WIDENING = 3
"""How many more spaces a switchback has than the one above it."""
_UNPAID, _PAID, _SLIDE = "bold ansired", "ansigreen", "ansimagenta"
_SIGNS = {
    spaces.BASE: (BOLD, "⌂"),
    spaces.SUMMIT: (BOLD, "TOP"),
    spaces.SAFE: ("ansibrightblue", "·"),
    spaces.SUPPLY: ("ansiyellow", "▲"),
}
_LEGEND = (
    ((BOLD, "[ ]", "team"), (_UNPAID, "★", "star")),
    ((BOLD, "( )", "next"), (_PAID, "✓", "paid")),
    (("ansiyellow", " ▲ ", "supply"), (_SLIDE, "~", "slide")),
)
_LEGEND_WIDTHS = 13, 9
_NAME_WIDTH = 12


def mountain(narrator: Narrator, state: EverestState, aim: int | None) -> list[Line]:
    """Draws the track in switchbacks; of a very long one, those around the pawn."""
    setup = narrator.setup
    cell = max(5, *(len(str(space.star)) + 3 for space in setup.board))
    rows = _switchbacks(len(setup.board), (WIDTH - 3) // cell)
    pawns_row = next(index for index, row in enumerate(rows) if state.position in row)
    lowest = max(0, min(pawns_row - MOUNTAIN_HEIGHT // 2, len(rows) - MOUNTAIN_HEIGHT))
    lines = [
        _switchback(setup, state, aim, rows[index], cell, rightwards=index % 2 == 0)
        for index in reversed(range(lowest, min(lowest + MOUNTAIN_HEIGHT, len(rows))))
    ]
    lines = [*([] for _ in range(MOUNTAIN_HEIGHT - len(lines))), *lines]
    has_room = width_of(lines[len(_LEGEND) - 1]) <= WIDTH - 28
    legend = [[*map(partial(_key, narrator), row, _LEGEND_WIDTHS)] for row in _LEGEND if has_room]
    corners = legend + [[[], []]] * (len(lines) - len(legend))
    return [_centred(line, *corner) for line, corner in zip(lines, corners, strict=True)]


def stars_ahead(narrator: Narrator, state: EverestState) -> list[Line]:
    """Lists the unpaid stars that come next, with their needs."""
    setup, say = narrator.setup, narrator.say
    here = state.position if state.target is None else state.target
    ahead = range(here - 1, 0, -1) if state.descending else range(here + 1, setup.summit)
    units = [plain(say("table.ahead"))]
    for position in ahead[:100]:
        space = setup.board[position]
        if space.needs and not state.stacks[position]:
            needs = f" {say.items(space.needs)}"
            units.append([sign(setup, state, position), ("", needs)])
    return flowed(units, WIDTH, "  ") if len(units) > 1 else []


def star_list(narrator: Narrator, state: EverestState) -> list[Line]:
    setup, say = narrator.setup, narrator.say

    def line(star: tuple[str, str], space: str, situation: str, needs: tuple[str, str]) -> Line:
        middle = plain(f"{space:>5}  {situation}", BOLD if star[0] == BOLD else "")
        return [*padded([star], 6), *padded(middle, 34), ("", " "), needs]

    titles = say("stars.space"), say("stars.situation")
    lines = [line((BOLD, say("stars.star")), *titles, (BOLD, say("stars.needs")))]
    for position, (kind, star, situation, needs) in enumerate(setup.board):
        if paid := ", ".join(narrator.names(state.stacks[position])):
            wants = _PAID, say("stars.paid", cards=paid)
        else:
            slide = say("stars.slide", spaces=setup.rules.slide)
            wants = "", slide if kind == spaces.SLIDE else say.items(needs)
        if star:
            mark = sign(setup, state, position)
            lines.append(line(mark, str(position), say.name(situation), wants))
    return lines


def hands(
    narrator: Narrator,
    state: EverestState,
    names: Sequence[str],
    open_seats: Iterable[int],
    height: int,
) -> list[Line]:
    """Draws a line a seat, and more for the fullest hands while `height` allows."""
    name_width = min(max(width_of(plain(name)) for name in names), _NAME_WIDTH)
    mover_width = 2 * -(-narrator.setup.rules.deal // len(names)) + 1
    mover_width = max(mover_width, *(len(" ".join(map(str, hand))) + 2 for hand in state.movers))
    indent = 4 + name_width + mover_width
    seen = set(open_seats)
    fronts, blocks = [], []
    for seat, name in enumerate(names):
        is_up = seat == state.seat and not state.outcome
        movers = " ".join(str(steps) if seat in seen else "?" for steps in state.movers[seat])
        label = padded(plain(name, BOLD if is_up else ""), name_width)
        fronts.append(
            [(BOLD, "▶ " if is_up else "  "), *label, (BOLD, f"  {movers:{mover_width}}")]
        )
        cards = _cards(narrator, state.equipment[seat], seat in seen)
        blocks.append(flowed(cards, WIDTH - indent, "  ") or [[]])
    while sum(map(len, blocks)) > max(height, len(blocks)):
        fullest = max(blocks, key=len)
        fullest[-2:] = [padded([*fullest[-2], ("", "  "), *fullest[-1]], WIDTH - indent)]
    return [
        [*(plain(" " * indent) if index else front), *line]
        for front, block in zip(fronts, blocks, strict=True)
        for index, line in enumerate(block)
    ]


def sign(setup: Setup, state: EverestState, position: int) -> tuple[str, str]:
    kind, star, _, needs = setup.board[position]
    if kind == spaces.SLIDE:
        return _SLIDE, f"~{star}"
    if kind == spaces.TROUBLE:
        return (
            (_UNPAID, f"★{star}") if needs and not state.stacks[position] else (_PAID, f"✓{star}")
        )
    return _SIGNS[kind]


def _key(narrator: Narrator, entry: tuple[str, str, str], width: int) -> Line:
    style, mark, meaning = entry
    return padded([(style, mark), ("", " " + narrator.say(f"legend.{meaning}"))], width)


def _cards(narrator: Narrator, hand: Sequence[int], face_up: bool) -> list[Line]:
    if not face_up:
        return [plain("▒ " * len(hand), FAINT)]
    units = []
    for card, copies in Counter(hand).items():
        design = narrator.setup.equipment[card]
        weight = f"({design.weight})" if narrator.setup.backpack and design.weight else ""
        units.append(
            [
                ("", narrator.say.items(design.items)),
                (FAINT, weight),
                ("", f"×{copies}" if copies > 1 else ""),
            ]
        )
    return units


@cache
def _switchbacks(spaces_in_all: int, longest: int) -> list[range]:
    """Cuts the track into rows, from the foot of the mountain up, as near a triangle as fits."""
    ideal = [1]
    while sum(ideal) < spaces_in_all and len(ideal) < MOUNTAIN_HEIGHT:
        ideal.insert(0, ideal[0] + _WIDENING)
    while (longest - 1) * len(ideal) < spaces_in_all:
        ideal.insert(0, ideal[0])
    lengths = [1] * len(ideal)
    for _ in range(spaces_in_all - len(ideal)):
        # The lowest row bears no number, which leaves room for one more space.
        with_room = (row for row, length in enumerate(lengths) if length < longest - bool(row))
        lengths[min(with_room, key=lambda row: (lengths[row] + 1) / ideal[row])] += 1
    return [range(*ends) for ends in pairwise(accumulate(lengths, initial=0))]


def _switchback(
    setup: Setup, state: EverestState, aim: int | None, row: range, width: int, rightwards: bool
) -> Line:
    cells: Line = []
    for position in row if rightwards else reversed(row):
        style, text = sign(setup, state, position)
        if position == state.position:
            style, text = f"bold {MARKED}", f"[{text}]"
        elif position == aim:
            style, text = f"{style} underline", f"({text})"
        left = (width - len(text)) // 2
        cells += [("", " " * left), (style, text), ("", " " * (width - len(text) - left))]
    if len(row) == 1:
        return [(FAINT, "/"), *cells, (FAINT, "\\")]
    arrow = "→" if rightwards != state.descending else "←"
    if not row[0]:
        return [(FAINT, f"/{arrow}"), *cells, (FAINT, "\\")]
    # Each row bears the number of its lowest space, beside that space.
    if rightwards:
        return [(FAINT, f"/{row[0]}{arrow}"), *cells, (FAINT, "\\")]
    return [(FAINT, "/"), *cells, (FAINT, f"{arrow}{row[0]}\\")]


def _centred(line: Line, left: Line, right: Line) -> Line:
    before = max(0, (WIDTH - width_of(line)) // 2)
    middle = [*padded(left, before), *line] if before else line
    return [*padded(middle, WIDTH - width_of(right)), *right]
