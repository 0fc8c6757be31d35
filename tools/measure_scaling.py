"""Times `cardforge check` on decks of 2,200, 22,000 and 220,000 terms, for docs/methods.md."""

import argparse
import json
import os
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from itertools import count, islice, product
from pathlib import Path
from statistics import median
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from cardforge.words.languages import language_of
from cardforge.words.lexicon import Lexicon

RUNS_BY_SIZE = {2_200: 3, 22_000: 3, 220_000: 1}


def commonest(language: str) -> Iterator[str]:
    """So many words of one language are crowded with plurals and misspellings."""
    return (word for word, _ in Lexicon(language_of(language)).by_frequency() if word.isalpha())


def compounds(language: str) -> Iterator[str]:
    """Two common words at random, closed up in German."""
    words, choose = list(islice(commonest(language), 200, 20_000)), random.Random(0).choice
    gap = "" if language == "de" else " "
    while True:
        yield choose(words) + gap + choose(words)


def numbered(_language: str) -> Iterator[str]:
    return (f"word{number:05}" for number in count())


def prefixed(_language: str) -> Iterator[str]:
    """Each is one letter away from dozens of others."""
    return ("Dampfschiff" + "".join(end) for end in product(ascii_lowercase, repeat=4))


LISTS: dict[str, tuple[Callable[[str], Iterator[str]], str]] = {
    "commonest-en": (commonest, "en"),
    "commonest-de": (commonest, "de"),
    "compounds-en": (compounds, "en"),
    "compounds-de": (compounds, "de"),
    "numbered": (numbered, "en"),
    "prefixed": (prefixed, "de"),
}


def cardforge(folder: str, *arguments: str) -> tuple[float, bytes]:
    """CPU seconds, and the output."""
    before = os.times()
    command = [sys.executable, "-m", "cardforge", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    if done.returncode > 1:
        sys.exit(done.stderr.decode())
    after = os.times()
    user = after.children_user - before.children_user
    return user + after.children_system - before.children_system, done.stdout


def timed_check(terms: Iterator[str], language: str, runs: int) -> tuple[float, int]:
    """The median of the runs, and how many findings there are."""
    with TemporaryDirectory() as folder:
        # With the splits given as suggested, the import spends no minutes on them.
        rows = "".join(f"{term},{term},split\n" for term in terms)
        Path(folder, "terms.csv").write_text(f"term,split,suggested\n{rows}", "utf-8")
        cardforge(folder, "init")
        cardforge(folder, "import", "big", "terms.csv", "--lang", language)
        checks = [cardforge(folder, "check", "big", "--format", "json") for _ in range(runs)]
    return median(seconds for seconds, _ in checks), len(json.loads(checks[0][1])["findings"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", metavar="LIST", nargs="*", help=f"of {', '.join(LISTS)}")
    for name in parser.parse_args().names or LISTS:
        make, code = LISTS[name]
        for size, times in RUNS_BY_SIZE.items():
            seconds, found = timed_check(islice(make(code), size), code, times)
            print(f"{name}: {size:,} terms in {seconds:.2f} s, {found:,} findings", flush=True)
