"""Finds terms that are the same, or as good as."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from cardforge.model.progress import Progress, silent
from cardforge.model.terms import fold
from cardforge.words.candidates import EditIndex, Pair, groups, sharing_a_key
from cardforge.words.languages import base_language
from cardforge.words.likeness import Judge, without_ing
from cardforge.words.spellings import skeleton
from cardforge.words.wording import Wording, plain, wording_of

_ACTIVITY = "Looking for duplicates"
_MOST_MATCHES_A_TERM = 3


class Match(NamedTuple):
    indexes: tuple[int, ...]
    exact: bool
    """True for a duplicate, false for a near-duplicate."""
    reason: str


def find_duplicates(
    terms: Sequence[str],
    language: str | None,
    progress: Progress = silent,
    among: Collection[int] | None = None,
) -> list[Match]:
    """One match for each group of duplicates, and one for each near pair with its repeats.

    With `among`, only the matches that involve one of those indexes.
    """
    progress(_ACTIVITY, 0, len(terms))
    base = base_language(language)
    judge = Judge(base)
    wordings = [wording_of(term, base) for term in terms]
    asked = set(range(len(terms)) if among is None else among)
    repeats = list(_repeats(wordings, judge, asked))
    wanted = {number for number, group in enumerate(repeats) if not asked.isdisjoint(group)}
    matches = [
        Match(tuple(group), True, _sameness([wordings[index] for index in group]))
        for number, group in enumerate(repeats)
        if len(group) > 1 and number in wanted
    ]
    distinct = [wordings[group[0]] for group in repeats]
    for (first, second), reason in _near_pairs(distinct, wanted, judge, progress):
        matches.append(Match(tuple(sorted(repeats[first] + repeats[second])), False, reason))
    return sorted(matches)


def _repeats(wordings: Sequence[Wording], judge: Judge, asked: set[int]) -> Iterator[list[int]]:
    """The indexes of each distinct term."""
    for group in groups(wording.key for wording in wordings):
        first = wordings[group[0]]
        if len(group) == 1 or asked.isdisjoint(group):
            yield group
            continue
        for same in groups(judge.are_two_words(first, wordings[index]) for index in group):
            yield [group[position] for position in same]


def _sameness(wordings: Sequence[Wording]) -> str:
    terms = {wording.term for wording in wordings}
    if len(terms) == 1:
        return "the same term"
    if len({term.lower() for term in terms}) == 1:
        return "another case"
    if len({"".join(filter(str.isalnum, term.lower())) for term in terms}) == 1:
        return "other spacing or punctuation"
    if len({"".join(wording.words).lower() for wording in wordings}) == 1:
        return "with and without an article"
    return "other accents or umlaut spelling"


def _near_pairs(
    wordings: Sequence[Wording], wanted: set[int], judge: Judge, progress: Progress
) -> Iterator[tuple[Pair, str]]:
    judged: set[Pair] = set()
    matched: Counter[int] = Counter()
    for one, other in _candidates(wordings, wanted, judge, progress):
        pair = (one, other) if one < other else (other, one)
        if pair in judged or wanted.isdisjoint(pair):
            continue
        judged.add(pair)
        if max(matched[one], matched[other]) >= _MOST_MATCHES_A_TERM:
            continue
        if reason := judge.difference(wordings[pair[0]], wordings[pair[1]]):
            matched.update(pair)
            yield pair, reason


def _candidates(
    wordings: Sequence[Wording], wanted: set[int], judge: Judge, progress: Progress
) -> Iterator[Pair]:
    """Plurals and spellings come first, so that typos never crowd them out."""
    language = judge.language

    def bag_of_stems(wording: Wording) -> str:
        words = [plain(word, language) for word in judge.telling_words(wording) if word != "of"]
        if len(words) == 1:
            return judge.stem(words[0])
        return " ".join(sorted(judge.stem(without_ing(word)) for word in words))

    indexes: tuple[Callable[[Wording], str], ...] = (
        lambda wording: judge.stem(wording.key),
        bag_of_stems,
        lambda wording: skeleton(judge.standard(wording.key), language),
        lambda wording: fold("".join(wording.words)),
    )
    # The bar's first half is for these indexes, and its second for single letters.
    total = len(wordings) * 2
    for number, key_of in enumerate(indexes, 1):
        yield from sharing_a_key([key_of(wording) for wording in wordings])
        progress(_ACTIVITY, len(wordings) * number // len(indexes), total)
    done = len(wordings)
    near_lengths = {len(wordings[number].key) + more for number in wanted for more in (0, 1)}
    edits = EditIndex([wording.key for wording in wordings])
    is_doubtful = cache(lambda number: judge.may_be_mistyped(wordings[number]))
    for length, count in edits.lengths().items():
        if length in near_lengths:
            yield from (pair for pair in edits.pairs(length) if any(map(is_doubtful, pair)))
        done += count
        progress(_ACTIVITY, done, total)
    progress(_ACTIVITY, total, total)
