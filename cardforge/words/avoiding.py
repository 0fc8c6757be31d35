"""Finds unwanted words in terms, as whole words or parts, and never as mere letters."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

from cardforge.model.terms import fold
from cardforge.words.compounds import is_first_part, is_last_part
from cardforge.words.languages import language_of
from cardforge.words.lexicon import lexicon_of
from cardforge.words.normal_form import plain
from cardforge.words.parts import TermPart, WordForms, parts_of
from cardforge.words.splits.splitter import suggest_split

_SHORTEST_UNCUT = 4


class AvoidedWords:
    def __init__(self, entries: Iterable[str], language: str | None) -> None:
        self._language = language_of(language)
        self._forms = WordForms(self._language)
        self._by_stem: dict[str, list[tuple[str, list[str]]]] = defaultdict(list)
        starts = set()
        for entry in entries:
            words = [part.text for part in parts_of(entry, self._language)]
            for letters in (fold("".join(words)), plain("".join(words), self._language)):
                starts.add(re.escape(letters[: min(max(3, len(letters) - 1), 5)]))
            for stem in self._forms.stems("".join(words)):
                self._by_stem[stem].append((entry, words))
        self._has_a_start = re.compile("|".join(starts)).search

    def found_in(self, split: str) -> list[str]:
        """Lists the entries that a term holds, in any spelling, in the singular or the plural."""
        found = (
            entry
            for run, has_gap in (self._runs(split) if self._by_stem else ())
            for stem in self._forms.stems(run.text)
            for entry, words in self._by_stem.get(stem, ())
            # Two words that happen to spell a third are not that word: `the rapist`.
            if (len(words) > 1 or not has_gap)
            and self._forms.are_one_word(run, TermPart("".join(words)))
        )
        return list(dict.fromkeys(found))

    def _runs(self, split: str) -> Iterator[tuple[TermPart, bool]]:
        """Yields neighbouring parts closed up, and whether that closed a gap in a longer term."""
        parts = parts_of(split, self._language)
        # Cutting is slow, and finds nothing in a term that lacks the first letters of every entry.
        if not self._has_a_start(fold("".join(part.text for part in parts))):
            yield from ((part, False) for part in parts)
            return
        parts = parts_of(suggest_split(split, self._language.code), self._language)
        for start, end in combinations(range(len(parts) + 1), 2):
            run = parts[start:end]
            has_gap = len(run) < len(parts) and not all(part.is_linked for part in run[:-1])
            yield TermPart("".join(part.text for part in run), run[-1].is_linked), has_gap
        for part in parts:
            yield from ((name, False) for name in self._names_within(part.text.lower()))

    def _names_within(self, word: str) -> Iterator[TermPart]:
        """Yields what may be a brand in an uncut word: `Lego` in `Legostein`."""
        lexicon = lexicon_of(self._language)
        if not self._language.split_model or lexicon.lemmas(word):
            return
        for place in range(_SHORTEST_UNCUT, len(word) - _SHORTEST_UNCUT + 1):
            if is_last_part(word[place:], lexicon):
                yield TermPart(word[:place], is_linked=True)
            if is_first_part(word[:place], lexicon):
                yield TermPart(word[place:])
