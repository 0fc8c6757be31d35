"""The labelled words that models are trained and measured on, and which are held out."""

import argparse
import csv
import re
import zlib
from itertools import accumulate
from pathlib import Path

from cardforge.model.terms import BAR, spelled

CHECKOUT = Path(__file__).parent.parent
EXAMPLES = CHECKOUT / "tools" / "examples"


def data_folder(description: str | None) -> Path:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help="holds the public data that docs/words.md lists")
    folder: Path = parser.parse_args().folder
    return folder


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


def shipped_deck(language: str) -> list[dict[str, str]]:
    return read_table(CHECKOUT / "content" / "activity" / f"activity-{language}.csv")


def is_held_out(word: str) -> bool:
    """A third of all words, by checksum, is never trained on."""
    return zlib.crc32(word.encode()) % 3 == 0


def public_splits(folder: Path, language: str) -> dict[str, str]:
    """Split by word. Most compounds here have only their main cut."""
    return {row["word"]: row["parts"] for row in read_table(folder / f"splits-{language}.tsv")}


def own_splits(language: str) -> dict[str, str]:
    """Split by word, with every cut, from the shipped deck and the examples."""
    examples = re.sub("#.*", "", (EXAMPLES / f"splits-{language}.txt").read_text("utf-8"))
    text = " ".join([examples, *(row["split"] for row in shipped_deck(language))])
    return {spelled(split): split for split in re.findall(r"(?:[^\W\d_]|\|)+", text)}


def cut_places(split: str) -> set[int]:
    return set(accumulate(map(len, split.split(BAR)[:-1])))
