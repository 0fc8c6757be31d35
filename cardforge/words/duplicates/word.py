"""A word in every form by which it is compared, worked out once however many pairs it is in."""

from typing import NamedTuple

from cardforge.model.terms import fold
from cardforge.words.duplicates.plurals import stem
from cardforge.words.duplicates.spellings import skeleton, sound, standard
from cardforge.words.languages import Language
from cardforge.words.lexicon import lexicon_of
from cardforge.words.normal_form import plain


class Standing(NamedTuple):
    """How surely some letters are a word. Sorts the surest last."""

    listed: bool
    frequency: float


class Word:
    __slots__ = (  # noqa: RUF023
        "typed", "lower", "folded", "plain", "stem", "standard", "sound", "skeleton",
        "_language", "_standing",
    )  # fmt: skip

    def __init__(self, typed: str, language: Language) -> None:
        self.typed = typed
        self.lower = language.lower(typed)
        self.folded = self.lower if typed.isascii() else fold(typed)
        self.plain = plain(typed, language)
        self.stem = stem(self.plain, language)
        self.standard = standard(self.plain, language)
        self.sound = sound(self.standard, language)
        self.skeleton = skeleton(self.sound, language)
        self._language = language
        self._standing = None if language.has_lexicon else Standing(False, 0.0)

    @property
    def standing(self) -> Standing:
        """Looked up on demand, so that a list without look-alikes never opens the lexicon."""
        if self._standing is None:
            lexicon, word = lexicon_of(self._language), self.lower
            listed = lexicon.lemma(word) or lexicon.lemma(word.capitalize())
            self._standing = Standing(bool(listed), lexicon.frequency(word))
        return self._standing
