"""Times the search for duplicates in 2,200, 22,000 and 220,000 terms, each in a new process."""

import random
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice

from cardforge.words.duplicates import find_duplicates
from cardforge.words.languages import WITH_LEXICON
from cardforge.words.lexicon import Lexicon

SIZES = (2_200, 22_000, 220_000)
RUNS = 3


def real_words(language: str) -> list[str]:
    """The hard case: so many words of one language are crowded with look-alikes."""
    words = (word for word, _ in Lexicon(language).by_frequency() if word.isalpha())
    return list(islice(words, SIZES[-1]))


def phrases(language: str) -> list[str]:
    """Two common words each, closed up in German."""
    words, choose = real_words(language)[200:20_000], random.Random(0).choice
    gap = "" if language == "de" else " "
    return [choose(words) + gap + choose(words) for _ in range(SIZES[-1])]


def seconds(terms: list[str], language: str) -> float:
    start = time.process_time()
    find_duplicates(terms, language)
    return time.process_time() - start


if __name__ == "__main__":
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for code in WITH_LEXICON:
            for make in (phrases, real_words):
                terms = make(code)
                samples = [random.Random(0).sample(terms, size) for size in SIZES]
                times = [
                    min(pool.submit(seconds, sample, code).result() for _ in range(RUNS))
                    for sample in samples
                ]
                print(code, make.__name__, *(f"{each:.2f} s" for each in times), sep="\t")
