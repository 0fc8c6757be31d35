"""Finds terms that are the same, or as good as."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, compress, count
from operator import ne
from typing import NamedTuple

from cardforge.model.progress import Progress, silent
from cardforge.model.terms import fold
from cardforge.words.duplicates.likeness import Judge
from cardforge.words.duplicates.plurals import may_be_inflected
from cardforge.words.languages import language_of
from cardforge.words.normal_form import NormalForm, normal_form

Pair = tuple[int, int]

Rank = Callable[[int], tuple[bool, float]]
"""How surely the key at a position is spelled right."""

_NEIGHBOURS = 6
_LIKELIEST = 2
_SHORTEST = 4

_ACTIVITY = "Looking for duplicates"
_MOST_MATCHES_A_TERM = 3
_MOST_VARIANTS = 30
_FEW, _MANY = 10, 5_000
_SHORT = 8
# Another number is no typo. With each digit written twice, it is never one letter away.
_DIGITS_TWICE = str.maketrans({digit: digit * 2 for digit in "0123456789"})


def groups(keys: Iterable[Hashable]) -> list[list[int]]:
    """Lists the positions of each distinct key, in the order of first appearance."""
    positions = defaultdict(list)
    for position, key in enumerate(keys):
        positions[key].append(position)
    return list(positions.values())


def sharing_a_key(keys: Sequence[Hashable]) -> Iterator[Pair]:
    """Pairs the positions with equal keys; in a crowd, each only with its nearest neighbours."""
    for crowd in _crowds(keys):
        for place, position in enumerate(crowd):
            for earlier in crowd[max(0, place - _NEIGHBOURS) : place]:
                yield earlier, position


def slips_sharing_a_key(keys: Sequence[Hashable], rank: Rank) -> Iterator[Pair]:
    """Pairs each position with the best known of its crowd, which a slip is a slip for."""
    for crowd in _crowds(keys):
        if len(crowd) > _LIKELIEST + 1:
            crowd.sort(key=rank, reverse=True)
        for place, known in enumerate(crowd[:_LIKELIEST], 1):
            for position in crowd[place:]:
                yield known, position


def _crowds(keys: Sequence[Hashable]) -> Iterable[list[int]]:
    """Does as `groups`, but without the keys that stand alone, which are most."""
    first_by_key: dict[Hashable, int] = {}
    firsts = list(map(first_by_key.setdefault, keys, count()))
    crowds: dict[int, list[int]] = {}
    for position in compress(count(), map(ne, firsts, count())):
        first = firsts[position]
        crowds.setdefault(first, [first]).append(position)
    return crowds.values()


class EditIndex:
    """Finds keys that are one letter apart, a length at a time so that memory stays small."""

    def __init__(self, keys: Sequence[str], rank: Rank) -> None:
        self._rank = rank
        self._by_length: dict[int, dict[str, int]] = defaultdict(dict)
        for position, key in enumerate(keys):
            self._by_length[len(key)][key] = position

    def lengths(self) -> dict[int, int]:
        """Counts the keys of each length that is worth searching."""
        return {size: len(keys) for size, keys in self._by_length.items() if size >= _SHORTEST}

    def pairs(self, length: int) -> Iterator[Pair]:
        """Pairs the keys of this length with a letter changed, a letter dropped or two swapped."""
        keys, shorter = self._by_length[length], self._by_length.get(length - 1, {})
        positions = list(keys.values())
        before: list[str] = []
        for at in range(length):
            cut = [key[:at] + key[at + 1 :] for key in keys]
            rests = set(cut)
            if len(rests) < len(cut):
                changed = slips_sharing_a_key(cut, lambda place: self._rank(positions[place]))
                yield from ((positions[one], positions[other]) for one, other in changed)
            for place in compress(count(), map(shorter.__contains__, cut)):
                yield shorter[cut[place]], positions[place]
            # Two keys with swapped letters are equal once each has lost a different one.
            for key in compress(keys, map(rests.__contains__, before)):
                if key[at - 1] < key[at]:
                    swapped = key[: at - 1] + key[at] + key[at - 1] + key[at + 1 :]
                    if swapped in keys:
                        yield keys[key], keys[swapped]
            before = cut


class Duplicate(NamedTuple):
    indexes: tuple[int, ...]
    exact: bool
    """True for a duplicate, false for a near-duplicate."""
    reason: str


def find_duplicates(
    terms: Sequence[str],
    language: str | None,
    progress: Progress = silent,
    among: Collection[int] | None = None,
) -> list[Duplicate]:
    """Finds a match for each group of duplicates, and one for each near pair with its repeats.

    With `among`, only the matches that involve one of those indexes.
    """
    progress(_ACTIVITY, 0, len(terms))
    judge = Judge(language_of(language))
    # In alphabetical order, a word and its plural are neighbours even in a crowd of one stem.
    order = sorted(_worth_comparing(terms, among), key=lambda index: fold(terms[index]))
    forms = [normal_form(terms[index], judge.language) for index in order]
    asked = {place for place, index in enumerate(order) if among is None or index in among}
    repeats = list(_repeats(forms, judge, asked))
    wanted = {number for number, group in enumerate(repeats) if not asked.isdisjoint(group)}

    def indexes(places: list[int]) -> tuple[int, ...]:
        return tuple(sorted(order[place] for place in places))

    matches = [
        Duplicate(indexes(group), True, judge.sameness([forms[place] for place in group]))
        for number, group in enumerate(repeats)
        if len(group) > 1 and number in wanted
    ]
    distinct = [forms[group[0]] for group in repeats]
    for (first, second), reason in _near_pairs(distinct, wanted, judge, progress):
        matches.append(Duplicate(indexes(repeats[first] + repeats[second]), False, reason))
    return sorted(matches)


def matches_between(
    terms: Sequence[str], known: Sequence[str], language: str | None
) -> Iterator[tuple[int, int, str]]:
    """Finds each term that repeats a known one in any spelling: both indexes, and how."""
    size, seen = len(terms), set()
    among = range(size, size + len(known))
    matches = find_duplicates([*terms, *known], language, among=among) if terms and known else []
    for match in sorted(matches, key=lambda match: not match.exact):
        for one, other in combinations(match.indexes, 2):
            if one < size <= other and (one, other) not in seen:
                seen.add((one, other))
                yield one, other - size, match.reason


def _worth_comparing(terms: Sequence[str], among: Collection[int] | None) -> Iterable[int]:
    """Rules out most terms of a large deck after an edit, without taking them apart.

    Two that are alike share three letters in a row, unless both are short: `mouse` and `mice`.
    """
    if not among or len(among) > _FEW or len(terms) < _MANY:
        return range(len(terms))
    letters = [fold(term).replace(" ", "").replace("-", "") for term in terms]
    asked = [letters[index] for index in among]
    runs = {each[at : at + 3] for each in asked for at in range(max(1, len(each) - 2))}
    has_a_run = re.compile("|".join(map(re.escape, runs))).search
    longest = _SHORT if min(map(len, asked)) <= _SHORT else 0
    return [at for at, each in enumerate(letters) if len(each) <= longest or has_a_run(each)]


def _repeats(forms: Sequence[NormalForm], judge: Judge, asked: set[int]) -> Iterator[list[int]]:
    """Gives the places of each distinct term.

    Forms with one key are one term only if the same others are in doubt beside them. So `Band` is
    no repeat of `der Band` where there is `das Band` too.
    """
    for group in groups(form.key for form in forms):
        if len(group) == 1 or asked.isdisjoint(group):
            yield group
            continue
        variants = list(dict.fromkeys(forms[place] for place in group))[:_MOST_VARIANTS]
        doubts = (tuple(not judge.doubt(forms[at], each) for each in variants) for at in group)
        for same in groups(doubts):
            yield [group[position] for position in same]


def _near_pairs(
    forms: Sequence[NormalForm], wanted: set[int], judge: Judge, progress: Progress
) -> Iterator[tuple[Pair, str]]:
    judged: set[Pair] = set()
    matches = [0] * len(forms)
    for one, other in _candidates(forms, wanted, matches, judge, progress):
        if matches[one] == _MOST_MATCHES_A_TERM or matches[other] == _MOST_MATCHES_A_TERM:
            continue
        pair = (one, other) if one < other else (other, one)
        if pair in judged or wanted.isdisjoint(pair):
            continue
        judged.add(pair)
        if reason := judge.difference(forms[pair[0]], forms[pair[1]]):
            matches[one] += 1
            matches[other] += 1
            yield pair, reason


def _candidates(
    forms: Sequence[NormalForm],
    wanted: set[int],
    matches: Sequence[int],
    judge: Judge,
    progress: Progress,
) -> Iterator[Pair]:
    """Gives the pairs to judge: plurals and spellings first, lest typos crowd them out.

    `matches` counts each term's matches so far: a slip that is explained needs no second guess.
    """
    # The bar's first half is for the indexes of whole words, and its second for single letters.
    done, total = len(forms), len(forms) * 2
    closed = [judge.word("".join(form.words)) for form in forms]
    progress(_ACTIVITY, done // 2, total)
    rank = cache(lambda number: judge.standing(forms[number]))
    is_doubtful = cache(lambda number: judge.may_be_mistyped(forms[number]))

    def may_be_a_slip(number: int) -> bool:
        return not matches[number] and is_doubtful(number)

    for one, other in sharing_a_key([word.stem for word in closed]):
        if may_be_inflected(closed[one].folded, closed[other].folded, judge.language):
            yield one, other
    yield from sharing_a_key([word.standard for word in closed])
    yield from sharing_a_key([word.folded for word in closed])
    if any(len(form.words) > 1 for form in forms):
        yield from sharing_a_key([judge.bag_of_stems(form) for form in forms])
        yield from sharing_a_key([judge.as_one_word(form) for form in forms])
    for one, other in slips_sharing_a_key([word.skeleton for word in closed], rank):
        if not (matches[one] and matches[other]):
            yield one, other
    progress(_ACTIVITY, done, total)
    letters = [word.lower.casefold().translate(_DIGITS_TWICE) for word in closed]
    near_lengths = {len(letters[number]) + more for number in wanted for more in (0, 1)}
    edits = EditIndex(letters, rank)
    for length, terms in edits.lengths().items():
        for one, other in edits.pairs(length) if length in near_lengths else ():
            if may_be_a_slip(one) or may_be_a_slip(other):
                yield one, other
        done += terms
        progress(_ACTIVITY, done, total)
    progress(_ACTIVITY, total, total)
