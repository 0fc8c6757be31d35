"""Writes made-up terms: `make_terms.py COUNT FILE [--dealt | --pool | --bare] [--german]`.

They are all different, two in three are compounds, and every four of them make a fair card.
`--pool` gives an empty `card` column, which keeps `import` from dealing them.
"""

import csv
import random
import sys
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from wordfreq import top_n_list

FIELDS = ("term", "split", "mode", "points", "category", "suggested")
MODES = ("draw", "explain", "pantomime")
HANDS = ((1, 2, 4, 5), (2, 3, 3, 4), (1, 3, 3, 5))
PATTERNS = ("{}|{}", "{}|{}", "{} {}", "{}", "{}|{} {}", "{}|{}")


def splits(language: str) -> Iterator[str]:
    words = [
        word
        for word in top_n_list(language, 60_000)[300:]
        if 3 <= len(word) <= 7 and word.isascii() and word.isalpha()
    ]
    chance, seen = random.Random(1), set()
    for pattern in cycle(PATTERNS):
        split = pattern.format(*chance.sample(words, 3))
        split = split.capitalize() if language == "de" else split
        if (term := split.replace("|", "")) not in seen:
            seen.add(term)
            yield split


def write_terms(count: int, path: Path, language: str, dealt: bool, pool: bool) -> None:
    card_column = ["card"] if dealt or pool else []
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["id", *card_column, *FIELDS])
        for index, split in enumerate(islice(splits(language), count)):
            card, place = divmod(index, 4)
            mode, points = MODES[index % 3], HANDS[card // 3 % 3][place]
            term, number = split.replace("|", ""), [card + 1 if dealt else "" for _ in card_column]
            writer.writerow([f"t{index}", *number, term, split, mode, points, "made up", ""])


def write_bare_terms(count: int, path: Path, language: str) -> None:
    terms = (split.replace("|", "") for split in islice(splits(language), count))
    path.write_text("\n".join(terms) + "\n", "utf-8")


if __name__ == "__main__":
    wanted = int(sys.argv[1]), Path(sys.argv[2]), "de" if "--german" in sys.argv else "en"
    if "--bare" in sys.argv:
        write_bare_terms(*wanted)
    else:
        write_terms(*wanted, dealt="--dealt" in sys.argv, pool="--pool" in sys.argv)
