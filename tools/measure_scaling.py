"""Times the search for duplicates in 2,200, 22,000 and 220,000 terms, each in a new process."""

import gc
import random
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice

from cardforge.words.duplicates import find_duplicates
from cardforge.words.languages import WITH_LEXICON
from cardforge.words.lexicon import Lexicon

SIZES = (2_200, 22_000, 220_000)


def commonest_words(language: str) -> list[str]:
    """The hard case: so many words of one language are crowded with plurals and misspellings."""
    words = (word for word, _ in Lexicon(language).by_frequency() if word.isalpha())
    return list(islice(words, SIZES[-1]))


def two_word_terms(language: str) -> list[str]:
    """Made of common words at random, and closed up in German."""
    words, choose = commonest_words(language)[200:20_000], random.Random(0).choice
    gap = "" if language == "de" else " "
    return [choose(words) + gap + choose(words) for _ in range(SIZES[-1])]


def timed(terms: list[str], language: str) -> tuple[float, int]:
    """CPU seconds, and how many matches were found."""
    gc.set_threshold(200_000)  # as the command line does
    start = time.process_time()
    matches = find_duplicates(terms, language)
    return time.process_time() - start, len(matches)


if __name__ == "__main__":
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for make in (two_word_terms, commonest_words):
            for code in WITH_LEXICON:
                terms = make(code)
                for size in SIZES:
                    seconds, found = pool.submit(timed, terms[:size], code).result()
                    print(
                        f"{make.__name__}, {code}: {size} in {seconds:.2f} s, {found} found",
                        flush=True,
                    )
