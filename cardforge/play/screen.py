"""What every referee's screen shares: the terminal, common keys, questions, pages and saving."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from functools import partial
from typing import Generic

from cardforge.model.errors import CardforgeError
from cardforge.play.match import Match
from cardforge.play.referee import S
from cardforge.play.script import run_line
from cardforge.terminal.full_screen import FullScreen
from cardforge.terminal.lines import (
    ALERT,
    BOLD,
    Line,
    key_hints,
    padded,
    plain,
    sized,
    spread,
    width_of,
    wrapped,
)

Hints = Sequence[tuple[str, str]]

WIDTH = 78
"""Of a terminal of 80 by 24, less a margin on each side."""
# One of the 24 lines may go to tmux's status bar.
_LOWEST = 23
_TICK_SECONDS = 0.1
_UNDO_KEYS = ("u", "c-z", "backspace")
_REPLAY_STRIDES = {"right": 1, "space": 1, "enter": 1, "left": -1, "down": 10, "up": -10}


class Screen(ABC, Generic[S]):
    """A game's screen says what to show in `body` and `hints`, and acts on keys in `press`."""

    tallest = 32
    """The most lines that the game can use."""

    def __init__(self, match: Match[S]) -> None:
        self.match = match
        self._say = match.referee.say_frame
        self.page: list[Line] | None = None
        """Covers the game until a key is pressed."""
        self.refusal = ""
        self._save: Callable[[], None] = lambda: None
        self._warnings: Sequence[str] = ()
        self._replayed: int | None = None
        self._holds_time = True
        self._terminal = FullScreen(self._draw, self._on_key)
        self._app = self._terminal.app

    @abstractmethod
    def body(self, height: int) -> list[Line]:
        """Draws all between the title and the key hints."""

    @abstractmethod
    def status(self) -> Line:
        """Draws the status, for the right end of the title line."""

    @abstractmethod
    def hints(self) -> Hints: ...

    @abstractmethod
    def help_keys(self) -> Hints:
        """Explains the game's keys at length."""

    @abstractmethod
    def press(self, key: str) -> None:
        """Acts on a key. It may raise CardforgeError, which the screen shows."""

    @abstractmethod
    def tick(self, seconds: float) -> None:
        """Lets time pass. It stands while `is_held`."""

    @abstractmethod
    def undo(self) -> None: ...

    @property
    def state(self) -> S:
        steps = self.match.steps
        return self.match.state if self._replayed is None else steps[self._replayed].after

    @property
    def is_replay(self) -> bool:
        return self._replayed is not None

    @property
    def is_held(self) -> bool:
        """Whether time stands, for a question or a page."""
        return bool((self._terminal.question and self._holds_time) or self.page)

    @property
    def letters(self) -> Collection[str]:
        """Keys that go to `press` even if they are u or q, for which others then stand in."""
        return ()

    def common_hints(self, *keys: str) -> Hints:
        """Explains those of `u`, `?` and `q` that are named."""
        names = {"u": "undo", "?": "help", "q": "quit"}
        return [(self._key_for(key), self._say(f"hints.{names[key]}")) for key in keys]

    def serve_phone(self, host: str | None, port: int, uid: str) -> None:
        """Opens the port for the game with this uid; the page is served while the screen runs."""
        raise CardforgeError(f"{self.title} is not played with --phone")

    def serving(self) -> AbstractAsyncContextManager[object]:
        return nullcontext()

    def attempt(self, deed: Callable[[], None]) -> str:
        """Does it and saves the game, or else shows and gives the reason why not."""
        self._app.invalidate()
        try:
            deed()
            self._save()
        except CardforgeError as error:
            cause = self.match.referee.refusal(error)
            self.refusal = cause[:1].upper() + cause[1:] + ("" if cause.endswith("?") else ".")
            return self.refusal
        return ""

    def notice(self) -> list[Line]:
        """Words a refusal or a replay's step, which takes the place of the game's own news."""
        if self._replayed is None:
            return wrapped(self.refusal, WIDTH, ALERT)
        return wrapped(self.match.referee.narrate(*self.match.steps[self._replayed]), WIDTH, BOLD)

    def type_line(self, line: str) -> None:
        run_line(self.match, line)

    def ask(
        self,
        question: str,
        answered: Callable[[str], None],
        one_key: bool = False,
        holds_time: bool = True,
    ) -> None:
        """Asks for a line, or with `one_key` for one letter. Esc withdraws."""
        self._holds_time = holds_time
        self._terminal.ask(
            question, lambda answer: self.attempt(partial(answered, answer)), one_key=one_key
        )

    def ring(self) -> None:
        self._app.output.bell()

    def run(self, save: Callable[[], None], warnings: Sequence[str]) -> None:
        self._save, self._warnings = save, warnings
        if warnings:
            self.refusal = self._say("first_warning", warning=warnings[0])
        with suppress(EOFError):
            asyncio.run(self._play())
        save()

    def replay(self) -> None:
        self._replayed = 0
        with suppress(EOFError):
            self._app.run()

    async def _play(self) -> None:
        async with self.serving():
            await self._app.run_async(pre_run=self._start_clock)

    def _start_clock(self) -> None:
        self._app.create_background_task(self._keep_time())

    async def _keep_time(self) -> None:
        then = time.monotonic()
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            now = time.monotonic()
            if not self.is_held:
                self.attempt(partial(self.tick, now - then))
            then = now

    def _on_key(self, key: str) -> None:
        self.refusal = ""
        if self.page:
            self.page = None if key in ("q", "escape") else self.page[self._height() - 3 :] or None
        elif key in self.letters and not self.is_replay:
            self.attempt(partial(self.press, key))
        elif key in ("q", "c-d"):
            self._terminal.quit()
        elif self._replayed is not None:
            last = len(self.match.steps) - 1
            stride = {**_REPLAY_STRIDES, "home": -last, "end": last}.get(key, 0)
            self._replayed = max(0, min(self._replayed + stride, last))
        elif key == "?":
            self.page = self._help()
        elif key == ":":
            self.ask(self._say("action"), lambda line: self.type_line(line) if line else None)
        else:
            self.attempt(self.undo if key in _UNDO_KEYS else partial(self.press, key))

    @property
    def title(self) -> str:
        return self.match.referee.config.game.capitalize()

    def _key_for(self, key: str) -> str:
        if key not in self.letters or self.is_replay:
            return key
        return self._say("keys.backspace" if key == "u" else "keys.interrupt")

    def _height(self) -> int:
        return min(self._app.output.get_size().rows, self.tallest)

    def _help(self) -> list[Line]:
        common = {"u": "help.undo", ":": "help.action", "q": "help.quit"}
        keys = [
            *self.help_keys(),
            *((self._key_for(key), self._say(common[key])) for key in common),
        ]
        indent = max(width_of(plain(key)) for key, _ in keys) + 2
        lines = []
        for key, meaning in keys:
            for index, line in enumerate(wrapped(meaning, WIDTH - indent)):
                lines.append([*padded(plain("" if index else key, BOLD), indent), *line])
        for warning in self._warnings:
            lines += wrapped(self._say("warning", warning=warning), WIDTH, ALERT)
        return lines

    def _draw(self, rows: int, columns: int) -> list[Line]:
        if rows < _LOWEST or columns < WIDTH + 2:
            return wrapped(self._say("too_small", key=self._key_for("q")), columns - 2)
        return [padded(line, WIDTH) for line in self._lines(self._height())]

    def _lines(self, height: int) -> list[Line]:
        say, variants = self._say, self.match.referee.config.variants
        title = [(BOLD, self.title), ("", " · ".join(("", *variants)))]
        hints: Hints = self.hints()
        if self._replayed is not None:
            step = say("step", number=self._replayed + 1, steps=len(self.match.steps))
            title.append(("", f" · {step}"))
            keys = {"→": "next", "←": "back", "↓ ↑": "ten", say("keys.end"): "last", "q": "quit"}
            hints = [(key, say(f"hints.{name}")) for key, name in keys.items()]
        if self.page:
            more = [(say("keys.space"), say("hints.more"))] if len(self.page) > height - 3 else []
            hints = [*more, (say("keys.escape"), say("hints.close"))]
        footer = [] if self._terminal.question else key_hints(hints, WIDTH)[:1]
        body = sized([[], *self.page], height - 2) if self.page else self.body(height - 2)
        return [spread(title, self.status(), WIDTH), *body, *footer]
