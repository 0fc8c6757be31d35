"""The labelled words that models are trained and measured on, and which are held out."""

import argparse
import csv
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from cardforge.model.terms import spelled

TOOLS = Path(__file__).parent
EXAMPLES = TOOLS / "examples"
HELD_OUT = TOOLS / "held_out"
TRAINED = ("de", "en")


def folder_argument(description: str | None, holds: str) -> Path:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help=f"holds {holds}; see docs/methods.md")
    folder: Path = parser.parse_args().folder
    return folder


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        if path.suffix == ".tsv":
            return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
        return list(csv.DictReader(file))


def read_without_comments(path: Path) -> str:
    return re.sub("#.*", "", path.read_text("utf-8")).strip()


def shipped_deck(language: str) -> list[dict[str, str]]:
    rows = read_table(TOOLS.parent / "content" / "activity" / f"activity-{language}.csv")
    return [row for row in rows if row["status"] != "rejected"]


def is_held_out(word: str) -> bool:
    """A third of the public words, by checksum, is never trained on."""
    return zlib.crc32(word.encode()) % 3 == 0


def public_splits(folder: Path, language: str) -> dict[str, str]:
    """Split by word. Most compounds here have only their main cut."""
    return {row["word"]: row["parts"] for row in read_table(folder / f"splits-{language}.tsv")}


def own_splits(language: str) -> dict[str, str]:
    """Split by word, with every cut."""
    splits = read_without_comments(EXAMPLES / f"splits-{language}.txt").split()
    return {spelled(split): split for split in splits}


def listed_lines(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each `label: one, another` with its items. An indented line continues the one above."""
    for label, items in re.findall(r"^([\w ]+): (.*(?:\n .*)*)", text, re.MULTILINE):
        yield label, [item.strip() for item in items.split(",")]


def labelled_lists(folder: Path) -> Iterator[tuple[str, str, dict[str, tuple[str, int]]]]:
    """Gives each list's language, name and labels, without terms that are labelled elsewhere."""
    text = read_without_comments(folder / "points.txt")
    tuned_on = [] if folder == EXAMPLES else list(labelled_lists(EXAMPLES))
    for language, name, lines in re.findall(r"\[(\w+) (\w+)\]([^\[]+)", text):
        trained = {term.lower() for code, _, each in tuned_on if code == language for term in each}
        if language in TRAINED:
            trained |= {row["term"].lower() for row in shipped_deck(language)}
            trained |= {*read_without_comments(EXAMPLES / f"terms-{language}.txt").lower().split()}
        labels = {
            term: (label.split()[0], int(label.split()[1]))
            for label, terms in listed_lines(lines)
            for term in terms
            if term.lower() not in trained
        }
        yield language, name, labels
