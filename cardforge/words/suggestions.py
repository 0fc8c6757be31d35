"""Suggests a mode and points for terms that have none."""

from collections.abc import Sequence

MODES = ("draw", "explain", "pantomime")


def suggest_modes_and_points(
    splits: Sequence[str],
    language: str | None,
    modes: Sequence[str | None],
    points: Sequence[int | None],
) -> list[tuple[str, int]]:
    by_length = sorted(range(len(splits)), key=lambda index: len(splits[index]))
    ranks = {index: rank for rank, index in enumerate(by_length)}
    return [
        (
            modes[index] or MODES[ranks[index] % 3],
            points[index] or 1 + int(5 * (ranks[index] + 0.5) / len(splits)),
        )
        for index in range(len(splits))
    ]
