"""The parts of Activity's screen: the card, the sandglass and the track."""

import math
from collections.abc import Container, Sequence

from cardforge.games.activity.phrases import SHORT_NAME, mode_in, remarks_on, short_names
from cardforge.games.activity.referee.rules import LAST_SPACE
from cardforge.games.activity.referee.state import FINISH, PERFORMING, ActivityState, Attempt, Turn
from cardforge.games.activity.referee.table import Clock
from cardforge.model.terms import BAR
from cardforge.play.screen import WIDTH
from cardforge.terminal.lines import (
    ALERT,
    BOLD,
    FAINT,
    MARKED,
    Line,
    blocks,
    padded,
    plain,
    ruled,
    sized,
    spread,
    width_of,
    wrapped,
)
from cardforge.words.wording import Wording

_MODE_STYLES = {"draw": "ansicyan", "explain": "ansiyellow", "pantomime": "ansimagenta"}
_FIGURES = (
    "###| # |###|###|# #|###|###|###|###|###",
    "# #|## |  #|  #|# #|#  |#  |  #|# #|# #",
    "# #| # |###|###|###|###|###|  #|###|###",
    "# #| # |#  |  #|  #|  #|# #|  #|# #|  #",
    "###|###|###|###|  #|###|###|  #|###|###",
)
_INSIDE = WIDTH - 4
_HURRY_SECONDS = 10
_NAME_WIDTH = 8
_PAST_THE_LINE = 10
_WIDEST_NOTE = 28


def card(
    say: Wording, turn: Turn, names: Sequence[str], title: str, readable: Container[int]
) -> list[Line]:
    lines = [
        line
        for number, attempt in enumerate(turn.attempts, 1)
        for line in _term(say, number, attempt, names, number in readable)
    ]
    return _framed(title, say("screen.card", card=turn.card.number, code=turn.card.code), lines)


def card_back(title: str, text: str) -> list[Line]:
    return _framed(title, "", [[], plain(text.center(_INSIDE))])


def sandglass(say: Wording, clock: Clock, width: int, height: int) -> list[Line]:
    """Draws a bar, and above it figures as large as there is room for."""
    seconds = str(math.ceil(clock.left))
    label = plain(f" {seconds:>3} s  {say(f'clock.{clock.doing}'):<9}", BOLD)
    style = ALERT if clock.left <= _HURRY_SECONDS < clock.limit else "ansigreen"
    style = style if clock.doing == "running" else "ansiyellow" if clock.doing == "paused" else ""
    length = width - width_of(label)
    sand = math.ceil(length * clock.left / clock.limit)
    bar = [(style, "━" * sand), (FAINT, "─" * (length - sand)), *label]
    # A dot of a figure is a square, of whole cells across and half cells down.
    dot = min((height - 1) * 2 // len(_FIGURES), width // (4 * len(str(clock.limit))))
    rows = (" ".join(row.split("|")[int(digit)] for digit in seconds) for row in _FIGURES)
    dots = [[each == "#" for each in row for _ in range(dot)] for row in rows for _ in range(dot)]
    return [*(plain(line.center(width), style) for line in blocks(dots)), bar]


def track(
    say: Wording, state: ActivityState, names: Sequence[str], keys: Sequence[str], width: int
) -> list[Line]:
    """Draws a lane for each piece. With room, a space is a cell, and half of one past the line."""
    names = short_names(names)
    look_alike = len({str(padded(plain(name), _NAME_WIDTH)) for name in names}) < len(names)
    widest = max(width_of(plain(name)) for name in names)
    name_width = min(widest, SHORT_NAME if look_alike else _NAME_WIDTH)
    room = min(width - name_width - 9, FINISH + _PAST_THE_LINE)
    beyond = room * _PAST_THE_LINE // (FINISH + _PAST_THE_LINE)
    before, finish = room - beyond, say("screen.finish")
    marks = (
        "".join(f"{space:<10}" for space in range(0, FINISH - 1, 10)) if before == FINISH else "0"
    )
    start = before - len(finish) + 1
    scale = f"{marks[:start]:<{start}}{finish}{LAST_SPACE if beyond > 2 else '':>{beyond}}"
    lines = [plain(" " * (name_width + 8) + scale, FAINT)]
    for seat in state.seated:
        is_up = seat in state.winners if state.over else seat == state.performer
        key = ("★" if state.over else "▶") if is_up else " " if state.over else keys[seat]
        label = padded(plain(names[seat], BOLD if is_up else ""), name_width)
        score = state.scores[seat]
        lines.append(
            [(BOLD, f"{key} "), *label, (BOLD, f" {score:3}  "), *_lane(score, before, beyond)]
        )
    return lines


def _lane(score: int, before: int, beyond: int) -> Line:
    space = max(0, min(score, LAST_SPACE))
    cell = space * before // FINISH
    if space >= FINISH:
        cell = before + (space - FINISH) * beyond // (LAST_SPACE - FINISH + 1)
    cells = [("ansigreen", "━")] * cell + [(BOLD, "●")]
    cells += [(FAINT, "·")] * (before + beyond - len(cells))
    return [*cells[:before], (BOLD, "┃"), *cells[before:]]


def _term(
    say: Wording, number: int, attempt: Attempt, names: Sequence[str], is_readable: bool
) -> list[Line]:
    term, is_current = attempt.term, attempt.ending == PERFORMING
    front = [
        (MARKED if is_current else BOLD, f"{'▶' if is_current else ' '}{number} "),
        *padded(plain(f" {mode_in(say, term.mode)}", _MODE_STYLES.get(term.mode, "")), 11),
        ("", f"{term.points:2} {say('screen.points', number=term.points):<3}  "),
    ]
    note = plain(remarks_on(say, attempt, names))
    note = padded(note, min(width_of(note), _WIDEST_NOTE))
    room = _INSIDE - width_of(front) - width_of(note) - 1
    if is_readable:
        text = wrapped(term.split.replace(BAR, "·"), room, BOLD if attempt.is_open else "")
    else:
        text = [plain("? ? ?", FAINT)]
    first, *rest = text or [[]]
    indent = plain(" " * width_of(front))
    return [spread([*front, *first], note, _INSIDE), *([*indent, *line] for line in rest)]


def _framed(title: str, note: str, lines: Sequence[Line]) -> list[Line]:
    top = ruled(plain(title, BOLD), WIDTH - 2, plain(note) if note else None)
    inside = sized(lines, max(len(lines), 4))
    return [
        [(FAINT, "┌"), *top, (FAINT, "┐")],
        *([(FAINT, "│ "), *padded(line, _INSIDE), (FAINT, " │")] for line in inside),
        plain(f"└{'─' * (WIDTH - 2)}┘", FAINT),
    ]
