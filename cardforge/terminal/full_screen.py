"""The whole terminal for one view: it draws lines, hands on keys and asks one-line questions."""

from collections.abc import Callable, Iterable

from prompt_toolkit import Application
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import ConditionalContainer, FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.widgets import TextArea

from cardforge.terminal.lines import Line

_NAMED_KEYS = ("enter", "escape", "up", "down", "left", "right", "home", "end", "tab", "backspace")
_KEY_NAMES = {"c-m": "enter", "c-j": "enter", " ": "space", "c-i": "tab", "c-h": "backspace"}


class FullScreen:
    """Runs a view: `draw` takes the rows and columns, `press` a key's name or its small letter."""

    def __init__(
        self, draw: Callable[[int, int], Iterable[Line]], press: Callable[[str], None]
    ) -> None:
        self._draw, self._press = draw, press
        self.question = ""
        self._answered: Callable[[str], object] = lambda answer: None
        self._wants_one_key = False
        self._input = TextArea(prompt=lambda: f" {self.question} ", multiline=False, height=1)
        self._window = Window(
            FormattedTextControl(self._text, focusable=True, show_cursor=False),
            dont_extend_height=True,
        )
        asking = Condition(lambda: bool(self.question))
        layout = Layout(HSplit([self._window, ConditionalContainer(self._input, asking), Window()]))
        self.app: Application[None] = Application(
            layout, key_bindings=self._bindings(asking), full_screen=True
        )
        self.app.ttimeoutlen = 0.05

    def ask(
        self,
        question: str,
        answered: Callable[[str], object],
        start: str = "",
        one_key: bool = False,
    ) -> None:
        """Asks for a line or, with `one_key`, the first letter typed. Esc withdraws."""
        self.question, self._answered, self._wants_one_key = question, answered, one_key
        self._input.document = Document(start)
        self.app.layout.focus(self._input)

    def quit(self) -> None:
        if not self.app.is_done:
            self.app.exit()

    def _bindings(self, asking: Condition) -> KeyBindings:
        keys = KeyBindings()
        # prompt_toolkit prefers a binding by name, its own included, to one for any key.
        for name in (*_NAMED_KEYS, "c-j", "c-d", "c-z", Keys.Any):
            keys.add(name, filter=~asking, eager=True)(self._on_key)
        keys.add("enter", filter=asking)(lambda _: self._close_question(self._input.text.strip()))
        one_key = asking & Condition(lambda: self._wants_one_key)
        keys.add(Keys.Any, filter=one_key)(lambda event: self._close_question(event.data))
        keys.add("escape", filter=asking, eager=True)(lambda _: self._close_question(None))
        for key in ("c-c", Keys.SIGINT):
            keys.add(key, eager=True)(lambda _: self.quit())
        return keys

    def _on_key(self, event: KeyPressEvent) -> None:
        pressed = event.key_sequence[-1].key
        key = pressed.value if isinstance(pressed, Keys) else pressed.lower()
        self._press(_KEY_NAMES.get(key, key))

    def _close_question(self, answer: str | None) -> None:
        self.question = ""
        self.app.layout.focus(self._window)
        if answer is not None:
            self._answered(answer)

    def _text(self) -> StyleAndTextTuples:
        pieces: StyleAndTextTuples = []
        for line in self._draw(*self.app.output.get_size()):
            pieces += [("", "\n " if pieces else " "), *line]
        return pieces
