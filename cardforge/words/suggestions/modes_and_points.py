"""Suggests modes and points that suit the terms, in a mix that can be dealt into fair cards."""

from bisect import bisect
from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random
from statistics import NormalDist

from cardforge.model.progress import Progress, silent
from cardforge.words.languages import language_of
from cardforge.words.splits.splitter import suggest_split
from cardforge.words.suggestions.traits import Traits, traits_of
from cardforge.words.workers import for_each_term

MODES = ("draw", "explain", "pantomime")

# The share of terms with at most 1, 2, 3 and 4 points, as in the shipped decks.
_POINT_SHARES = (0.15, 0.375, 0.625, 0.85)
_USUAL_HARDNESS = NormalDist(3.1, 0.8)
_TERMS_PER_CARD = 4
_MODE_SLACK = 4


def rated_splits(
    terms: Sequence[str], language: str | None, progress: Progress = silent
) -> list[tuple[str, Traits]]:
    """Each term's split and its traits. Both need the same words, so one worker finds both."""
    return for_each_term(_rated_split, terms, language, progress, "Suggesting splits")


def _rated_split(term: str, language: str | None) -> tuple[str, Traits]:
    return (split := suggest_split(term, language)), traits_of(split, language)


def suggest_modes_and_points(
    splits: Sequence[str],
    language: str | None,
    modes: Sequence[str | None],
    points: Sequence[int | None],
    rated: Mapping[str, Traits] = {},
) -> list[tuple[str, int]]:
    """A mode and points for each term. Those that are given stand.

    `rated` holds the traits that are known already, by split.
    """
    lacking = [index for index in range(len(splits)) if not modes[index] or points[index] is None]
    if language_of(language).has_meanings:
        unrated = [splits[index] for index in lacking if splits[index] not in rated]
        found = zip(unrated, for_each_term(traits_of, unrated, language), strict=True)
        rated = {**rated, **dict(found)}
        traits = {index: rated[splits[index]] for index in lacking}
    else:
        traits = {index: _placeholder(splits[index]) for index in lacking}
    new_modes = _modes({index: traits[index] for index in lacking if not modes[index]}, modes)
    new_points = _points(
        {index: traits[index].hardness for index in lacking if points[index] is None}
    )
    return [
        (mode or new_modes[index], new_points[index] if given is None else given)
        for index, (mode, given) in enumerate(zip(modes, points, strict=True))
    ]


def _placeholder(split: str) -> Traits:
    """Drawn by lot, and always alike for one term, so that nothing passes for a judgement."""
    chance = Random(split)
    return Traits(_USUAL_HARDNESS.mean + chance.random() / 10, *(chance.random() for _ in MODES))


def _points(hardness: dict[int, float]) -> dict[int, int]:
    """By rank, so that any list has easy and hard terms; too few for a card, by the usual scale."""
    if len(hardness) < _TERMS_PER_CARD:
        shares = {index: _USUAL_HARDNESS.cdf(value) for index, value in hardness.items()}
    else:
        ranked = sorted(hardness, key=hardness.__getitem__)
        shares = {index: (rank + 0.5) / len(ranked) for rank, index in enumerate(ranked)}
    return {index: 1 + bisect(_POINT_SHARES, share) for index, share in shares.items()}


def _modes(traits: dict[int, Traits], given: Sequence[str | None]) -> dict[int, str]:
    """Each term's best mode; then a scarce mode takes the terms that lose least by changing."""
    chosen = {index: max(MODES, key=term.fit) for index, term in traits.items()}
    counts = Counter([*given, *chosen.values()])
    # Every card needs every mode, and a long list should have a third of each.
    least = max(len(given) // _TERMS_PER_CARD, len(given) // len(MODES) - _MODE_SLACK)
    # Pantomime chooses first: few terms can be acted, and any can be explained.
    for scarce in ("pantomime", "draw", "explain"):
        loss = {index: term.fit(chosen[index]) - term.fit(scarce) for index, term in traits.items()}
        for index in sorted(loss, key=loss.__getitem__):
            if counts[scarce] >= least:
                break
            if counts[chosen[index]] > least:
                counts[chosen[index]] -= 1
                counts[scarce] += 1
                chosen[index] = scarce
    return chosen
