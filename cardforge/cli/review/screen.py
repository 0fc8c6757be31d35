"""The screen of `review`: a term, its card, its findings and the terms nearest to it."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from cardforge.actions.checking.nearest import Neighbours
from cardforge.actions.editing.review import Review
from cardforge.checks.findings import card_of, place_of
from cardforge.cli.review.keys import Question, ReviewKeys
from cardforge.model.errors import CardforgeError, counted
from cardforge.model.fields import Row, as_text
from cardforge.model.game import NOTE, TAGS
from cardforge.model.terms import BAR
from cardforge.terminal.full_screen import FullScreen
from cardforge.terminal.lines import (
    ALERT,
    BOLD,
    FAINT,
    MARKED,
    Line,
    key_hints,
    padded,
    plain,
    ruled,
    sized,
    spread,
    wrapped,
)
from cardforge.terminal.safe import one_line

_WIDEST, _NARROWEST, _LOWEST, _TALLEST = 110, 60, 20, 30
_LINES_A_PANEL = 5


class ReviewScreen:
    def __init__(self, review: Review, neighbours: Neighbours) -> None:
        self._review, self._keys = review, ReviewKeys(review)
        self._neighbours = neighbours
        self._refusal = ""
        self._terminal = FullScreen(self._draw, self._on_key)

    def run(self) -> None:
        with suppress(EOFError):
            self._terminal.app.run()

    def _on_key(self, key: str) -> None:
        if key in ("q", "c-d"):
            self._terminal.quit()
        else:
            self._attempt(self._keys.press, "u" if key == "c-z" else key)

    def _attempt(self, deed: Callable[[str], Question | None], argument: str) -> None:
        self._refusal = ""
        try:
            if question := deed(argument):
                answered = partial(self._attempt, question.answer)
                self._terminal.ask(question.prompt, answered, question.start)
        except CardforgeError as error:
            self._refusal = f"{str(error)[0].upper()}{str(error)[1:]}."

    def _draw(self, rows: int, columns: int) -> list[Line]:
        width = min(columns - 2, _WIDEST)
        if rows < _LOWEST or columns < _NARROWEST:
            lines = wrapped(
                f"Make this window {_NARROWEST} by {_LOWEST} or larger; q quits.", width
            )
        else:
            lines = self._lines(width, min(rows, _TALLEST) - 1)
        return [padded([(style, one_line(text)) for style, text in line], width) for line in lines]

    def _lines(self, width: int, height: int) -> list[Line]:
        keys, deck, queue = self._keys, self._review.deck, self._review.queue
        title = [(BOLD, "Review"), ("", f" · {deck.name}")]
        progress = plain(f"{min(keys.place + 1, len(queue)):,} of {len(queue):,}")
        body = self._ending(width) if keys.is_at_the_end else self._term(width)
        is_asking = bool(self._terminal.question)
        hints = [("Enter", "done"), ("Esc", "cancel")] if is_asking else self._hints()
        foot = [plain(self._refusal, ALERT), *key_hints(hints, width)]
        return [spread(title, progress, width), [], *sized(body, height - 2 - len(foot)), *foot]

    def _ending(self, width: int) -> list[Line]:
        deck, decisions = self._review.deck, self._review.decisions

        def fate_of(id: str) -> str:
            if not decisions.get(id):
                return "left as they were"
            return as_text(deck.status_of(deck.by_id[id])) or "changed"

        fates = Counter(map(fate_of, self._review.queue))
        tally = ", ".join(f"{count:,} {fate}" for fate, count in fates.most_common())
        return [plain("That was the last term.", BOLD), [], *wrapped(f"{tally}.", width)]

    def _term(self, width: int) -> list[Line]:
        review, keys, deck = self._review, self._keys, self._review.deck
        row, half = keys.row, (width - 2) // 2
        split: Line = []
        for index, part in enumerate(deck.split_of(row).split(BAR)):
            bar = (MARKED if index - 1 == keys.bar else BOLD, BAR)
            split += [bar, (BOLD, part)] if index else [(BOLD, part)]
        status = plain(as_text(deck.status_of(row)), ALERT if deck.is_set_aside(row) else BOLD)
        about = {"suggested": ", ".join(deck.suggested_in(row))}
        about |= {name: as_text(row.get(name)) for name in ("category", TAGS, NOTE)}
        remarks = " · ".join(f"{name}: {text}" for name, text in about.items() if text)
        lines = [
            spread([("", "  "), *split], status, width),
            self._choices(row),
            plain(f"  {remarks}", FAINT),
            [],
        ]
        card, nearest = self._card(row, half), self._nearest(row, width - half - 2)
        for left, right in zip(
            sized(card, _LINES_A_PANEL + 1), sized(nearest, _LINES_A_PANEL + 1), strict=True
        ):
            lines.append([*padded(left, half), ("", "  "), *right])
        lines.append(ruled(plain("Findings"), width))
        findings = [] if deck.is_set_aside(row) else review.findings(keys.id)
        for finding in findings:
            style = ALERT if finding.severity == "error" else ""
            text = wrapped(f"{finding.code}: {finding.message}", width - 2, style)
            lines += ([("", "  "), *line] for line in text)
        return lines if findings else [*lines, plain("  none", FAINT)]

    def _choices(self, row: Row) -> Line:
        keys = self._keys
        mode, points = row.get(keys.mode) or "no mode", row.get(keys.points)
        worth = "no points" if points is None else counted(int(points), "point")
        shown = (text for name, text in ((keys.mode, mode), (keys.points, worth)) if name)
        return plain(f"  {' · '.join(map(str, shown))}", BOLD)

    def _card(self, row: Row, width: int) -> list[Line]:
        deck, keys = self._review.deck, self._keys
        title = plain(place_of(deck, row).capitalize() or "Card")
        if (number := card_of(deck, row)) is None:
            return [ruled(title, width), plain("  on no card", FAINT)]
        rows = deck.card(number).rows
        total = sum(int(each.get(keys.points) or 0) for each in rows)
        lines = [ruled(title, width, plain(f"total {total}") if keys.points else None)]
        for each in rows:
            is_it = deck.id_of(each) == keys.id
            values = " ".join(as_text(each.get(name)) for name in (keys.mode, keys.points))
            term = plain(f"{'›' if is_it else ' '} {deck.split_of(each)}", BOLD if is_it else "")
            lines.append(spread(term, plain(f"{values}  "), width))
        return lines

    def _nearest(self, row: Row, width: int) -> list[Line]:
        lines = [ruled(plain("Nearest terms"), width)]
        for each in self._neighbours.of_row(row, _LINES_A_PANEL):
            rejected = " (rejected)" if each.place == "rejected" else ""
            lines.append([("", f"  {each.term}{rejected}"), (FAINT, f"  {each.why}")])
        return lines if lines[1:] else [*lines, plain("  none", FAINT)]

    def _hints(self) -> list[tuple[str, str]]:
        keys, ending = self._keys, [("u", "undo"), ("q", "save and quit")]
        if keys.is_at_the_end:
            return [("↑", "back"), *ending]
        hints = [("Enter", "accept"), *keys.mode_keys.items()]
        if keys.mode_accepts:
            hints[1:] = [(key, f"accept as {mode}") for key, mode in keys.mode_keys.items()]
        if len(keys.mode_keys) < len(keys.modes):
            hints.append(("m", keys.mode))
        if keys.points:
            field = self._review.deck.kind.fields[keys.points]
            hints.append((f"{field.minimum or 0}-{min(field.maximum or 9, 9)}", keys.points))
        if keys.split:
            hints += [("← →", "move bar"), ("Tab", "next bar"), ("s", "type split")]
        hints += [("h", "hold"), ("r", "reject"), ("n", "note"), ("t", "tags")]
        return [*hints, ("↓ ↑", "skip, back"), *ending]
