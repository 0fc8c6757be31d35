"""Finds the terms nearest to a given one: by sameness, meaning, roots, parts and spelling."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Sequence
from math import log
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from cardforge.model.errors import quoted
from cardforge.model.terms import spelled
from cardforge.words.duplicates.contained import Containment
from cardforge.words.duplicates.likeness import Judge
from cardforge.words.duplicates.synonyms import Synonyms, Thesaurus
from cardforge.words.languages import language_of
from cardforge.words.normal_form import normal_form
from cardforge.words.parts import TermPart, WordForms, parts_of
from cardforge.words.splits.splitter import suggest_split

SAME_MEANING = "the same meaning"

# Shared parts and spelling score up to 1.
_SAME, _NEARLY_THE_SAME, _RELATED_AND_PREFERRED, _RELATED = 5, 4, 3, 2
_MOST_JUDGED = 30
_WORTH_JUDGING = 0.5
_SPELLED_ALIKE = 0.75


class Similar(NamedTuple):
    index: int  # type: ignore[assignment]
    why: str


class SimilarTerms:
    """An index that is built once and asked often."""

    def __init__(
        self, splits: Sequence[str], language: str | None, thesaurus: Path | None = None
    ) -> None:
        self._language = language_of(language)
        self._judge, self._forms = Judge(self._language), WordForms(self._language)
        self._synonyms = Synonyms(splits, Thesaurus(thesaurus, language)) if thesaurus else None
        self._containment = Containment(list(map(spelled, splits)), language)
        self._normal_forms = [normal_form(spelled(split), self._language) for split in splits]
        self._keys = [form.key for form in self._normal_forms]
        self._parts = [self._telling_parts(split) for split in splits]
        self._by_stem: dict[str, list[tuple[int, TermPart]]] = defaultdict(list)
        for index, parts in enumerate(self._parts):
            for part in parts:
                for stem in self._forms.stems(part.text):
                    self._by_stem[stem].append((index, part))

    def nearest(
        self, split: str, count: int = 5, skip: Container[int] = (), prefer: Container[int] = ()
    ) -> list[Similar]:
        """Lists the nearest first, and of its relatives those to `prefer`."""
        cut = suggest_split(split, self._language.code)
        found = [*self._sharing_parts(cut)]
        found += self._spelled_alike(split, [index for _, index, _ in sorted(found, reverse=True)])
        found += [
            (_RELATED_AND_PREFERRED if index in prefer else _RELATED, index, why)
            for index, why in self.relatives(cut)
        ]
        best: dict[int, str] = {}
        for _, index, why in sorted(found, key=lambda each: (-each[0], each[1])):
            if index not in skip:
                best.setdefault(index, why)
        return [Similar(*pair) for pair in best.items()][:count]

    def relatives(self, split: str) -> list[Similar]:
        """Lists the terms that this one holds or derives from, and those that mean the same."""
        found = dict.fromkeys(self._synonyms.of(split) if self._synonyms else (), SAME_MEANING)
        return [Similar(*pair) for pair in (found | self._containment.relatives_of(split)).items()]

    def _telling_parts(self, split: str) -> list[TermPart]:
        parts = parts_of(split, self._language)
        return [part for part in parts if not self._language.is_function_word(part.text)]

    def _sharing_parts(self, split: str) -> Iterator[tuple[float, int, str]]:
        """Scores terms by how much of both is shared. A rare part counts for more."""
        parts = self._telling_parts(split)
        shared: dict[int, dict[TermPart, TermPart]] = defaultdict(dict)
        for part in parts:
            for stem in self._forms.stems(part.text):
                for index, other in self._by_stem.get(stem, ()):
                    if self._forms.are_one_word(part, other):
                        shared[index].setdefault(part, other)
        for index, common in shared.items():
            whole = self._weight(parts) + self._weight(self._parts[index])
            names = " and ".join(quoted(theirs.text) for theirs in common.values())
            yield min(1, 2 * self._weight(common) / whole), index, f"shares {names}"

    def _weight(self, parts: Collection[TermPart]) -> float:
        uses = (len(self._by_stem.get(min(self._forms.stems(part.text)), ())) for part in parts)
        return sum(log(2 + len(self._keys) / (1 + count)) for count in uses)

    def _spelled_alike(self, split: str, sharing: list[int]) -> list[tuple[float, int, str]]:
        """Scores terms by spelling, and judges those `sharing` parts, which may be reordered."""
        form = normal_form(spelled(split), self._language)
        alike = process.extract(
            form.key,
            self._keys,
            scorer=OSA.normalized_similarity,
            score_cutoff=_WORTH_JUDGING,
            limit=_MOST_JUDGED,
        )
        scores = dict.fromkeys(sharing[:_MOST_JUDGED], 0.0) | {at: score for _, score, at in alike}
        found: list[tuple[float, int, str]] = []
        for index, score in scores.items():
            other = self._normal_forms[index]
            if form.key == other.key and not self._judge.doubt(form, other):
                found.append((_SAME, index, self._judge.sameness([form, other])))
            elif reason := self._judge.difference(form, other):
                found.append((_NEARLY_THE_SAME, index, reason))
            elif score >= _SPELLED_ALIKE and index not in sharing:
                found.append((score / 2, index, "spelled alike"))
        return found
