"""Finds terms that a thesaurus gives the same meaning.

The first line names the encoding. Each entry is a line `word|N`, then a line for each of its N
senses, the commonest first: `(noun)|synonym|other word (label)`.
"""

import codecs
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import islice
from pathlib import Path

from cardforge.model.errors import CardforgeError
from cardforge.model.files import read_bytes
from cardforge.model.terms import parts, spelled
from cardforge.words.duplicates.plurals import is_plural
from cardforge.words.languages import language_of
from cardforge.words.languages.recognition import recognise
from cardforge.words.lexicon import lexicon_of
from cardforge.words.normal_form import normal_form
from cardforge.words.word_table import WordTable, cached_table

_LABEL = re.compile(r"\([^()|\t]*\)")

_FIRST_SENSES = 2
_ALL_SENSES = 6
_SAMPLE = "some headwords"  # No key has a space.


class Thesaurus:
    """A MyThes file, for terms in a language. Reading one takes seconds, so it is cached."""

    def __init__(self, path: Path, language: str | None) -> None:
        self.path, self.language = path, language_of(language)
        self.senses = cache(self._senses)

    def _senses(self, key: str) -> list[set[str]]:
        """Gives the keys of the words in each first sense."""
        lines = self._table.get(key)
        return [set(line.split("|")[1:]) for line in lines.split("\t")] if lines else []

    def own_language(self) -> str | None:
        """Tells the file's language by its name or else by its words; None if unsure."""
        if named := re.match(r"th_([a-z]{2,3})_[A-Z].*\.dat$", self.path.name):
            return named[1]
        return recognise((self._table.get(_SAMPLE) or "").split("\t")).language

    @cached_property
    def _table(self) -> WordTable:
        file, labels = self.path.stat(), sorted(self.language.not_synonyms)
        edition = repr((self.path.resolve(), file.st_size, file.st_mtime_ns, labels))
        return cached_table(f"thesaurus-{zlib.crc32(edition.encode()):08x}", self._entries)

    def _entries(self) -> dict[str, str]:
        data = read_bytes(self.path)
        encoding, _, rest = data.removeprefix(codecs.BOM_UTF8).partition(b"\n")
        try:
            text = rest.decode(encoding.decode().strip().removeprefix("microsoft-"), "replace")
        except (LookupError, ValueError):  # The first line names no encoding.
            text = ""
        entries, lines = {}, iter(text.replace("\t", " ").replace("\r", "").split("\n"))
        # An index file has the same headwords, after a line that counts them.
        for line in () if re.match(r"\d+\s", text) else lines:
            word, bar, count = line.rpartition("|")
            if bar and count.strip().isdecimal():
                entries[word] = "\t".join(list(islice(lines, int(count[:9])))[:_ALL_SENSES])
        if not entries:
            raise CardforgeError(
                f"{self.path}: not a MyThes thesaurus; name a .dat file, such as th_en_US_v2.dat"
            )
        sample = "\t".join(list(entries)[:: len(entries) // 200 + 1])
        labels = "|".join(map(re.escape, self.language.not_synonyms)) or "(?!)"
        unwanted = re.compile(rf"\|[^|\t]*[( ](?:{labels})\b[^()|\t]*\)[^|\t]*")
        return {
            key_of(word): key_of(_LABEL.sub("", unwanted.sub("", senses)))
            for word, senses in entries.items()
        } | {_SAMPLE: sample}


def key_of(term: str) -> str:
    """Gives one key for `belly button` and `bellybutton`."""
    return term.casefold().replace(" ", "").replace("-", "").replace("'", "")


class Synonyms:
    """An index of terms by what a thesaurus would call them."""

    def __init__(self, splits: Sequence[str], thesaurus: Thesaurus) -> None:
        self._language, self._senses = thesaurus.language, thesaurus.senses
        self._keys = cache(self._keys_of)
        self._by_key: dict[str, list[int]] = defaultdict(list)
        for index, split in enumerate(splits):
            for key in self._keys(split):
                self._by_key[key].append(index)

    def of(self, split: str) -> list[int]:
        """Lists the indexes of the terms that mean the same, but are not the same."""
        keys = self._keys(split)
        others = {other for key in keys for other in self._for_the_whole(key)}
        others.update(self._for_a_word(spelled(split)))
        return sorted({index for other in others - keys for index in self._by_key[other]})

    def _keys_of(self, split: str) -> set[str]:
        """Gives a term's key and its singular's, under which a thesaurus lists most words."""
        *before, last = normal_form(spelled(split), self._language).words
        key, lexicon = key_of("".join([*before, last])), lexicon_of(self._language)
        lemma = lexicon.lemma(last) if self._language.has_lexicon else None
        if lemma and lemma != last and not self._senses(key) and is_plural(last, lemma, lexicon):
            return {key, key_of("".join([*before, lemma]))}
        return {key}

    def _for_the_whole(self, key: str) -> Iterator[str]:
        """Gives the keys that list this one back in a common sense. Rare senses tie too much."""
        for rank, sense in enumerate(self._senses(key)):
            for other in sense & self._by_key.keys():
                most = _ALL_SENSES if rank == 0 else _FIRST_SENSES if rank < _FIRST_SENSES else 1
                if self._lists(other, key, most):
                    yield other

    def _for_a_word(self, term: str) -> Iterator[str]:
        """Gives the keys that have a synonym for one word: `taxi driver` for `cab driver`."""
        words = [] if term.isalpha() else [key_of(word) for word in parts(term)]
        for at, word in enumerate(words):
            if self._language.is_function_word(word):
                continue
            for sense in self._senses(word)[:1]:
                for other in sense:
                    key = "".join([*words[:at], other, *words[at + 1 :]])
                    if key in self._by_key and self._lists(other, word, _FIRST_SENSES):
                        yield key

    def _lists(self, key: str, other: str, most: int) -> bool:
        return any(other in sense for sense in self._senses(key)[:most])
