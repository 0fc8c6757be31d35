"""Finds terms that a thesaurus gives the same meaning.

The first line names the encoding. Each entry is a line `word|N`, then a line for each of its N
senses, the commonest first: `(noun)|synonym|other word (label)`.
"""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from cardforge.model.errors import CardforgeError
from cardforge.model.files import read_bytes
from cardforge.model.terms import parts, spelled
from cardforge.words.duplicates.plurals import is_plural
from cardforge.words.languages import language_of
from cardforge.words.lexicon import lexicon_of
from cardforge.words.normal_form import normal_form

_LABEL = re.compile(r"\(([^()]*)\)")

_FIRST_SENSES = 2
_ALL_SENSES = 6


class Thesaurus:
    def __init__(self, path: Path) -> None:
        self._lines = read_bytes(path).removeprefix(codecs.BOM_UTF8).splitlines() or [b""]
        self._encoding = self._lines[0].decode("latin-1").strip().removeprefix("microsoft-")
        try:
            self._entries = dict(self._headwords())
        except (LookupError, ValueError):  # The first line names no encoding.
            self._entries = {}
        if not self._entries:
            raise CardforgeError(
                f"{path}: not a MyThes thesaurus; name a .dat file, such as th_en_US_v2.dat"
            )

    def senses(self, key: str, unwanted: frozenset[str], most: int) -> list[set[str]]:
        """The keys of the words in each of the first senses, less those with an unwanted label."""
        lines = self._lines[self._entries.get(key, slice(0))][:most]
        return [
            {
                key_of(_LABEL.sub("", word))
                for word in line.decode(self._encoding, "replace").split("|")[1:]
                if unwanted.isdisjoint(" ".join(_LABEL.findall(word)).split())
            }
            for line in lines
        ]

    def _headwords(self) -> Iterator[tuple[str, slice]]:
        lines, at = self._lines, 1
        # An index file has the same headwords, after a line that counts them.
        while at < len(lines) and not lines[1].isdigit():
            word, bar, count = lines[at].rpartition(b"|")
            at += 1
            if bar and count.strip().isdigit():
                yield (
                    key_of(word.decode(self._encoding, "replace")),
                    slice(at, at := at + int(count)),
                )


def key_of(term: str) -> str:
    """The same for `belly button` and `bellybutton`."""
    return term.casefold().replace(" ", "").replace("-", "").replace("'", "")


class Synonyms:
    """An index of terms by what a thesaurus would call them."""

    def __init__(self, splits: Sequence[str], language: str | None, thesaurus: Thesaurus) -> None:
        self._language = language_of(language)
        unwanted = self._language.not_synonyms
        self._senses = cache(lambda key, most: thesaurus.senses(key, unwanted, most))
        self._by_key: dict[str, list[int]] = defaultdict(list)
        for index, split in enumerate(splits):
            for key in self._keys(split):
                self._by_key[key].append(index)

    def of(self, split: str) -> list[int]:
        """The indexes of the terms that mean the same, but are not the same."""
        keys = self._keys(split)
        others = {other for key in keys for other in self._for_the_whole(key)}
        others.update(self._for_a_word(spelled(split)))
        return sorted({index for other in others - keys for index in self._by_key[other]})

    def _keys(self, split: str) -> set[str]:
        """A thesaurus lists most words in the singular."""
        term = " ".join(normal_form(spelled(split), self._language).words)
        if self._language.has_lexicon and not self._senses(key_of(term), 1):
            lexicon, (*before, last) = lexicon_of(self._language), term.split(" ")
            if (lemma := lexicon.lemma(last)) and lemma != last and is_plural(last, lemma, lexicon):
                return {key_of(term), key_of("".join([*before, lemma]))}
        return {key_of(term)}

    def _for_the_whole(self, key: str) -> Iterator[str]:
        """Each lists the other in a common sense, since rare senses tie `cat` to `caterpillar`."""
        for rank, sense in enumerate(self._senses(key, _ALL_SENSES)):
            for other in sense & self._by_key.keys():
                most = _ALL_SENSES if rank == 0 else _FIRST_SENSES if rank < _FIRST_SENSES else 1
                if self._lists(other, key, most):
                    yield other

    def _for_a_word(self, term: str) -> Iterator[str]:
        """`taxi driver` and `cab driver`."""
        words = [key_of(word) for word in parts(term)]
        for at, word in enumerate(words if len(words) > 1 else ()):
            if self._language.is_function_word(word):
                continue
            for sense in self._senses(word, 1):
                for other in sense:
                    key = "".join([*words[:at], other, *words[at + 1 :]])
                    if key in self._by_key and self._lists(other, word, _FIRST_SENSES):
                        yield key

    def _lists(self, key: str, other: str, most: int) -> bool:
        return any(other in sense for sense in self._senses(key, most))
