"""Runs a function over a long list of terms, on several cores."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from cardforge.model.progress import Progress, silent
from cardforge.system.parallel import all_cores, parallel_map

Answer = TypeVar("Answer")

_TERMS_PER_JOB = 4000
_MOST_JOBS = 8  # Each holds a lexicon of its own in memory.
_WARM_UP = 100
_CHUNK_SIZE = 500


def for_each_term(
    function: Callable[..., Answer],
    terms: Sequence[str],
    language: str | None,
    progress: Progress = silent,
    activity: str = "",
) -> list[Answer]:
    """Gives `function(term, language)` for each term. It must stand at the top of a module."""
    # These first, so that a lexicon that is not yet in the cache is built only once.
    answers = {term: function(term, language) for term in terms[:_WARM_UP]}
    # Neighbours in the alphabet begin alike, so each process looks up fewer word parts.
    rest = sorted(set(terms) - answers.keys())
    jobs = min(all_cores(), _MOST_JOBS, len(terms) // _TERMS_PER_JOB)
    results = parallel_map(partial(function, language=language), rest, jobs, _CHUNK_SIZE)
    for done, answer in enumerate(results):
        if done % _CHUNK_SIZE == 0:
            progress(activity, done * len(terms) // len(rest), len(terms))
        answers[rest[done]] = answer
    return [answers[term] for term in terms]
