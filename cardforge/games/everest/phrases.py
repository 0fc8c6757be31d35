"""Everest's words in one language, and the rules' refusals, which can be said in any."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from cardforge.games.everest.referee.payments import Lack
from cardforge.model.fields import JOINER
from cardforge.play.referee import IllegalAction
from cardforge.words.wording import ENGLISH, Wording, card_words


class Phrases:
    def __init__(self, language: str = ENGLISH, game_folder: Path | None = None) -> None:
        self._wording = Wording("cardforge.games.everest", language, game_folder)
        words = card_words(game_folder, language)
        self._names = {text.casefold(): name for text, name in words.items()}

    def __call__(self, key: str, /, **values: object) -> str:
        """Says a phrase. A list holds cards or items, which are translated and joined."""
        return self._wording(key, **{name: self._said(value) for name, value in values.items()})

    def name(self, text: str) -> str:
        """Translates a situation or an item."""
        return self._names.get(text.casefold(), text)

    def items(self, items: Sequence[str]) -> str:
        """Translates a card's items, or a star's needs."""
        return JOINER.join(map(self.name, items))

    def listed(self, words: Sequence[str], key: str = "list.and") -> str:
        *first, last = words or [""]
        return self(key, first=", ".join(first), last=last) if first else last

    def _said(self, value: object) -> object:
        if isinstance(value, list):
            return self.listed([self.items(str(each).split(JOINER)) for each in value])
        if not isinstance(value, Lack):
            return value
        if value.number == len(value.items):
            return self._said(value.items)
        if value.number == 1:
            return self.listed([*map(self.name, value.items)], "list.or")
        return self("list.some", count=value.number, items=value.items)


@cache
def english() -> Phrases:
    return Phrases()


class Refusal(IllegalAction):
    """In English, as scripts need it; a screen says it again in its own language."""

    def __init__(self, rule: str, key: str, /, **values: object) -> None:
        self.key, self.values = f"refusal.{key}", values
        super().__init__(rule, english()(self.key, **values))
