"""Suggests points for each term by itself, and modes in a mix that can be dealt into cards."""

from collections import Counter
from collections.abc import Sequence

from cardforge.model.progress import Progress, silent
from cardforge.words.suggestions.traits import MODES, Traits, traits_of
from cardforge.words.workers import for_each_term

_TERMS_PER_CARD = 4
_MODE_SLACK = 4


def suggest_modes_and_points(
    splits: Sequence[str],
    language: str | None,
    modes: Sequence[str | None],
    points: Sequence[int | None],
    progress: Progress = silent,
) -> list[tuple[str, int]]:
    """Gives each term a mode and points. Those that are given stand."""
    lacking = [index for index in range(len(splits)) if not modes[index] or points[index] is None]
    unrated = [splits[index] for index in lacking]
    traits = for_each_term(traits_of, unrated, language, progress, "Suggesting modes and points")
    rated = dict(zip(lacking, traits, strict=True))
    new_modes = _modes({index: rated[index] for index in lacking if not modes[index]}, modes)
    return [
        (mode or new_modes[index], rated[index].points if given is None else given)
        for index, (mode, given) in enumerate(zip(modes, points, strict=True))
    ]


def _modes(traits: dict[int, Traits], given: Sequence[str | None]) -> dict[int, str]:
    """Gives each term its best mode; then a scarce mode takes those that lose least by it."""
    chosen = {index: term.best_mode for index, term in traits.items()}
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
