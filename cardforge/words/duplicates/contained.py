"""Finds the terms that another term holds, or derives from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from cardforge.model.terms import fold, spelled
from cardforge.words.languages import language_of
from cardforge.words.normal_form import normal_form
from cardforge.words.parts import TermPart, WordForms, parts_of

HELD = "is part of it"
SAME_ROOT = "has the same root"

_START = 3


class Containment:
    """An index of terms by their content words, in any form."""

    def __init__(self, terms: Sequence[str], language: str | None) -> None:
        self._language = language_of(language)
        self._forms = WordForms(self._language)
        self._phrases: dict[tuple[str, ...], list[tuple[int, list[str]]]] = defaultdict(list)
        self._words: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for index, term in enumerate(terms):
            words = normal_form(term, self._language).words
            if len(words) == 1:
                self._words[fold(words[0])[:_START]].append((index, words[0]))
            elif len(bases := sorted({self._forms.base(it) for it in self._content(words)})) > 1:
                self._phrases[bases[0], bases[1]].append((index, self._content(words)))

    def phrases_in(self, term: str) -> Iterator[int]:
        """Gives the terms of two or more content words that are all in this one."""
        if term.isalpha():
            return
        words = self._content(normal_form(term, self._language).words)
        bases = set(map(self._forms.base, words))
        for pair in combinations(sorted(bases), 2):
            for index, theirs in self._phrases.get(pair, ()):
                # A horse race is no race horse.
                is_turned = words != theirs and sorted(words) == sorted(theirs)
                if bases.issuperset(map(self._forms.base, theirs)) and not is_turned:
                    yield index

    def relatives_of(self, split: str) -> dict[int, str]:
        """Gives the terms that this one holds or derives from, single words too, and which."""
        found, forms = dict.fromkeys(self.phrases_in(spelled(split)), HELD), self._forms
        for piece in self._pieces(split):
            for start in dict.fromkeys(fold(each)[:_START] for each in (piece, forms.base(piece))):
                for index, word in self._words.get(start, ()):
                    # `baking` is akin to `bakery`, but a fish market holds no fishing.
                    if len(word) > len(piece) + 1 and piece != spelled(split):
                        continue
                    if forms.base(word) == forms.base(piece):
                        found[index] = HELD
                    elif forms.roots(word) & forms.roots(piece):
                        found.setdefault(index, SAME_ROOT)
        return found

    def _content(self, words: Sequence[str]) -> list[str]:
        """Drops little words, and all of a term such as `X-ray` that has only one real word."""
        content = [word for word in words if not self._language.is_function_word(word)]
        return content if sum(len(word) > 1 for word in content) > 1 else []

    def _pieces(self, split: str) -> Iterator[str]:
        """Gives each part and each run of parts, closed up and without its linking letters."""
        language, parts = self._language, parts_of(split, self._language)
        for start, end in combinations(range(len(parts) + 1), 2):
            piece = "".join(part.text for part in parts[start:end])
            if not language.is_function_word(piece):
                yield piece
            if parts[end - 1].is_linked:
                bases = (base for base, _, _ in language.links.bases(piece, shortest_stem=3))
                yield from (it for it in bases if self._forms.is_form_of(TermPart(piece, True), it))
