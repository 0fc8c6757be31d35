"""Measures duplicates, splits and suggested points, and prints the figures of docs/methods.md."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from operator import eq
from pathlib import Path
from statistics import correlation

from cardforge.model.terms import BAR, spelled
from cardforge.words.duplicates.finder import find_duplicates
from cardforge.words.duplicates.synonyms import Synonyms, Thesaurus
from cardforge.words.languages import language_of
from cardforge.words.misspellings import Speller
from cardforge.words.splits.splitter import cut_places, suggest_split
from cardforge.words.suggestions.modes_and_points import suggest_modes_and_points
from tools.word_data import (
    EXAMPLES,
    HELD_OUT,
    TRAINED,
    folder_argument,
    is_held_out,
    labelled_lists,
    listed_lines,
    own_splits,
    public_splits,
    read_table,
    read_without_comments,
    shipped_deck,
)

CUT = ("de", "en", "nl", "sv")


def share(outcomes: Iterable[bool]) -> str:
    counts = Counter(outcomes)
    return f"{counts[True]} of {counts.total()}" if counts else ""


def pair_figures(path: Path, language: str | None = None) -> tuple[str, str]:
    """Precision and recall."""
    outcomes = [
        (row["label"] == "same", bool(find_duplicates([row["a"], row["b"]], row["lang"])))
        for row in read_table(path)
        if row["kind"] != "synonym" and language in (None, row["lang"])
    ]
    precision = share(same for same, reported in outcomes if reported)
    return precision, share(reported for same, reported in outcomes if same)


def cut_figures(splits: Iterable[str], language: str) -> tuple[str, str]:
    """Main cuts found, and simple words cut."""
    outcomes = [
        (set(cut_places(split)), set(cut_places(suggest_split(spelled(split), language))))
        for split in splits
    ]
    found = share(true <= suggested for true, suggested in outcomes if true)
    return found, share(bool(suggested) for true, suggested in outcomes if not true)


def own_rows() -> Iterator[str]:
    """The table rows that need no outside data. A test finds each of them in the manual."""
    yield table_row("English and German", *pair_figures(HELD_OUT / "pairs.tsv"))
    for code in ("nl", "sv", "fr", "es"):
        yield table_row(language_of(code).name, *pair_figures(HELD_OUT / "plurals.tsv", code))
    for code in CUT:
        words = read_without_comments(HELD_OUT / f"words-{code}.txt").split()
        yield table_row(language_of(code).name, *cut_figures(words, code))
    for code in TRAINED:
        long = read_without_comments(HELD_OUT / f"long-{code}.txt").splitlines()
        exact = share(suggest_split(spelled(split), code) == split for split in long)
        yield table_row(f"{language_of(code).name}, three and four parts, cut exactly", exact, "")
    yield from point_rows()
    yield from misspelling_rows()


def point_rows(folder: Path = HELD_OUT) -> Iterator[str]:
    """Rates each labelled list as an import would, and compares."""
    for code, name, labels in labelled_lists(folder):
        splits, blank = [suggest_split(term, code) for term in labels], [None] * len(labels)
        modes, points = zip(*suggest_modes_and_points(splits, code, blank, blank), strict=True)
        true_modes, true_points = zip(*labels.values(), strict=True)
        yield table_row(
            f"{language_of(code).name}, {name}",
            share(abs(one - other) >= 2 for one, other in zip(points, true_points, strict=True)),
            f"{correlation(ranks(points), ranks(true_points)):.2f}",
            share(map(eq, modes, true_modes)),
        )


def misspelling_rows(folder: Path = HELD_OUT) -> Iterator[str]:
    """Counts the slips named with the right word, and the right terms that raise an alarm."""
    for code, items in listed_lines(read_without_comments(folder / "misspellings.txt")):
        speller, found, alarms = Speller(language_of(code)), [], []
        for term, _, right in (item.partition(" > ") for item in items):
            meant = [word for _, word in speller.slips_in(term)]
            (found if right else alarms).append(meant == [right] if right else bool(meant))
        yield table_row(language_of(code).name, share(found), share(alarms))


def table_row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |".replace("|  |", "| |")


def unseen(splits: Iterable[str], language: str) -> list[str]:
    trained = {word.lower() for word in own_splits(language)} if language in TRAINED else ()
    return [split for split in splits if spelled(split).lower() not in trained]


def measure_public_splits(folder: Path, code: str) -> None:
    held_out = [split for word, split in public_splits(folder, code).items() if is_held_out(word)]
    print(
        table_row(f"{language_of(code).name}, public", *cut_figures(unseen(held_out, code), code))
    )


def measure_synonyms(folder: Path, file: Path) -> None:
    thesaurus = Thesaurus(file, code := file.name.split("_")[1])

    def hints(terms: list[str]) -> set[frozenset[int]]:
        synonyms = Synonyms(terms, thesaurus)
        return {frozenset((at, to)) for at, term in enumerate(terms) for to in synonyms.of(term)}

    pairs = [row for row in read_table(folder / "synonyms.tsv") if row["lang"] == code]
    same, different = (
        share(bool(hints([row["a"], row["b"]])) for row in pairs if row["label"] == label)
        for label in ("same", "different")
    )
    in_deck = len(hints([row["term"] for row in shipped_deck(code)]))
    print(f"Synonyms, {code}: {same} found, {different} false, {in_deck} hints on the deck")


def measure_deck(language: str) -> None:
    rows = shipped_deck(language)
    exact = share(suggest_split(row["term"], language) == row["split"] for row in rows)
    uncut = [row["term"] for row in rows if BAR not in row["split"]]
    hints = share(suggest_split(term, language, only_sure=True) != term for term in uncut)
    matches = find_duplicates([row["term"] for row in rows], language)
    print(f"Deck, {language}: split exactly {exact}, hints {hints}, {len(matches)} duplicates")


def ranks(values: Sequence[int]) -> list[float]:
    """Ties share their mean rank."""
    ordered, counts = sorted(values), Counter(values)
    return [ordered.index(value) + counts[value] / 2 for value in values]


def measure_points(folder: Path) -> None:
    rows = read_table(folder / "difficulty-en.tsv")
    blank = [None] * len(rows)
    splits = [suggest_split(row["term"], "en") for row in rows]
    suggestions = suggest_modes_and_points(splits, "en", blank, blank)
    labelled = {row["term"].lower() for row in shipped_deck("en")}
    labelled |= set(read_without_comments(EXAMPLES / "terms-en.txt").lower().split())
    for name, keep in {
        "all": lambda term: True,
        "held out": is_held_out,
        "held out, and not among our labelled terms": lambda term: (
            is_held_out(term) and term.lower() not in labelled
        ),
    }.items():
        kept = [index for index, row in enumerate(rows) if keep(row["term"])]
        points = ranks([suggestions[index][1] for index in kept])
        levels = ranks([int(rows[index]["level"]) for index in kept])
        print(f"Points, {name}: Spearman {correlation(points, levels):.2f} ({len(kept)} terms)")


if __name__ == "__main__":
    data = folder_argument(__doc__, "the public data")
    print(*own_rows(), sep="\n")
    print(table_row("Our hard pairs, tuned on", *pair_figures(EXAMPLES / "pairs.tsv")))
    print(table_row("Public pairs, tuned on", *pair_figures(data / "pairs.tsv")))
    for code in ("de", "en", "sv"):
        measure_public_splits(data, code)
    for code in TRAINED:
        measure_deck(code)
    for file in sorted(data.glob("th_*.dat")):
        measure_synonyms(data, file)
    measure_points(data)
