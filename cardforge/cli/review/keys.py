"""What each key of `review` does."""

from collections.abc import Callable
from typing import NamedTuple

from cardforge.actions.editing.reject import needed, rejecting
from cardforge.actions.editing.review import Review
from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.fields import JOINER, Row, as_text
from cardforge.model.game import NOTE, TAGS
from cardforge.model.terms import BAR, clean_split, spelled
from cardforge.words.languages import language_of
from cardforge.words.splits.splitter import cut_places

_TAKEN_LETTERS = "ahmnqrstu"


class Question(NamedTuple):
    prompt: str
    start: str
    answer: Callable[[str], None]


class ReviewKeys:
    def __init__(self, review: Review) -> None:
        self.review = review
        self.place = 0
        """In the queue; one past its end when all is seen."""
        self.bar = 0
        """Which of the split's bars the arrows move."""
        kind = review.deck.kind
        self.mode = kind.balance.mode if kind.balance else ""
        self.points = kind.balance.points if kind.balance else ""
        self.split = kind.role("split") or ""
        self.modes = list(kind.fields[self.mode].choices) if self.mode else []
        letters = [mode[0].lower() for mode in self.modes]
        self.mode_keys = {
            letter: mode
            for letter, mode in zip(letters, self.modes, strict=True)
            if letters.count(letter) == 1 and letter.isalpha() and letter not in _TAKEN_LETTERS
        }
        self.mode_accepts = not language_of(review.deck.spec.language).has_meanings
        """Where modes are mere guesses, every term needs one, so its key accepts the term too."""

    @property
    def is_at_the_end(self) -> bool:
        return self.place == len(self.review.queue)

    @property
    def id(self) -> str:
        return self.review.queue[self.place]

    @property
    def row(self) -> Row:
        return self.review.deck.by_id[self.id]

    def press(self, key: str) -> Question | None:
        """May raise CardforgeError, as may the answer to a question."""
        if key == "u":
            if (id := self.review.take_back()) is None:
                raise CardforgeError("there is nothing to undo")
            self._go(self.review.queue.index(id) - self.place)
        elif key in ("up", "down"):
            self._go(1 if key == "down" else -1)
        elif self.is_at_the_end:
            pass
        elif key in ("enter", "space", "a", "h"):
            (self.review.hold if key == "h" else self.review.accept)(self.id)
            self._go(1)
        elif key in self.mode_keys and self.mode_accepts:
            self.review.accept(self.id, {self.mode: self.mode_keys[key]})
            self._go(1)
        elif key in self.mode_keys:
            self._set(self.mode, self.mode_keys[key])
        elif key == "m" and self.modes:
            at = self.modes.index(str(self.row[self.mode])) if self.row[self.mode] else -1
            self._set(self.mode, self.modes[(at + 1) % len(self.modes)])
        elif key.isdecimal() and self.points:
            self._set(self.points, key)
        elif key in ("left", "right", "tab") and self.split:
            self._move_bar(key)
        else:
            return self._question(key)
        return None

    def _question(self, key: str) -> Question | None:
        deck = self.review.deck
        if key == "r":
            rejecting(deck, self.row, "?")  # Refuses an old deck before it asks.
            return Question("Why is it rejected?", "", self._reject)
        if key == "s" and self.split:
            return Question(f"Split, with {BAR}:", deck.split_of(self.row), self._retype_split)
        if key in ("n", "t"):
            name = needed(deck, NOTE if key == "n" else TAGS)
            prompt = "Note:" if key == "n" else f"Tags, joined by {JOINER}:"
            return Question(prompt, as_text(self.row[name]), lambda text: self._set(name, text))
        return None

    def _go(self, stride: int) -> None:
        self.place, self.bar = max(0, min(self.place + stride, len(self.review.queue))), 0

    def _set(self, name: str, typed: str) -> None:
        self.review.change(self.id, {name: self.review.deck.kind.fields[name].parse(typed)})

    def _reject(self, reason: str) -> None:
        self.review.change(self.id, rejecting(self.review.deck, self.row, reason))
        self._go(1)

    def _retype_split(self, typed: str) -> None:
        split, term = clean_split(typed), self.review.deck.label_of(self.row)
        if spelled(split) != term:
            raise CardforgeError(f"without its bars, {quoted(split)} is not {quoted(term)}")
        self.bar = 0
        self._set(self.split, split)

    def _move_bar(self, key: str) -> None:
        """A bar pushed off an end is gone, and where there is none, one comes in from that side."""
        term = self.review.deck.label_of(self.row)
        bars = cut_places(self.review.deck.split_of(self.row))
        if key == "tab":
            self.bar = (self.bar + 1) % max(len(bars), 1)
            return
        at = bars.pop(self.bar) if bars else 0 if key == "right" else len(term)
        onward = range(at + 1, len(term)) if key == "right" else range(at - 1, 0, -1)
        moved = [to for to in onward if term[to - 1 : to + 1].isalnum() and to not in bars][:1]
        bars = sorted(bars + moved)
        self.bar = bars.index(moved[0]) if moved else 0
        ends = zip([0, *bars], [*bars, len(term)], strict=True)
        self._set(self.split, BAR.join(term[start:end] for start, end in ends))
