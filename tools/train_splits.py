"""Trains the networks that judge cuts, and writes them to cardforge/words/models."""

import json
from collections.abc import Iterator
from pathlib import Path

from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from cardforge.words.languages import MODELS, language_of
from cardforge.words.splits.cuts import FEATURES, Cutter, cutter_of
from cardforge.words.splits.splitter import cut_places, suggest_split
from tools.word_data import TRAINED, folder_argument, is_held_out, own_splits, public_splits

Example = tuple[tuple[float, ...], bool]


def examples(folder: Path, language: str) -> Iterator[Example]:
    cutter = cutter_of(language_of(language))
    for word, split in sorted(own_splits(language).items()):
        yield from with_every_cut(cutter, word.lower(), set(cut_places(split)), is_part=False)
    for word, split in public_splits(folder, language).items():
        if not is_held_out(word):
            yield from with_main_cut(cutter, word.lower(), set(cut_places(split)))


def with_every_cut(cutter: Cutter, word: str, places: set[int], is_part: bool) -> Iterator[Example]:
    for cut in cutter.cuts(word, is_part):
        yield cut.features, cut.place in places
        if cut.place in places:
            before = {place for place in places if place < cut.place}
            after = {place - cut.place for place in places if place > cut.place}
            yield from with_every_cut(cutter, cut.first, before, is_part=True)
            yield from with_every_cut(cutter, cut.last, after, is_part=True)


def with_main_cut(cutter: Cutter, word: str, places: set[int]) -> Iterator[Example]:
    """A cut far from the main one may be right too, so it teaches nothing."""
    for cut in cutter.cuts(word, is_part=False):
        if not places or any(abs(cut.place - place) < 3 for place in places):
            yield cut.features, cut.place in places


def train(labelled: list[Example]) -> dict[str, object]:
    features, labels = zip(*labelled, strict=True)
    scaler = StandardScaler().fit(features)
    network = MLPClassifier((12,), solver="lbfgs", alpha=8, max_iter=5000, random_state=0)
    network.fit(scaler.transform(features), labels)
    # The scaling is folded into the first layer, so that the product needs none.
    weights = network.coefs_[0].T / scaler.scale_
    biases = network.intercepts_[0] - weights @ scaler.mean_
    return {
        "features": FEATURES,
        "hidden": [rounded([*row, bias]) for row, bias in zip(weights, biases, strict=True)],
        "output": rounded([*network.coefs_[1][:, 0], *network.intercepts_[1]]),
    }


def rounded(weights: list[float]) -> list[float]:
    return [round(float(weight), 4) for weight in weights]


def write_models(folder: Path, language: str) -> None:
    model = train(list(examples(folder, language)))
    (MODELS / f"splits-{language}.json").write_text(json.dumps(model) + "\n", "utf-8")
    # Emptied first, so that the network answers alone.
    exceptions = MODELS / f"splits-{language}.txt"
    exceptions.write_text("", "utf-8")
    own = own_splits(language).items()
    wrong = sorted(split.lower() for word, split in own if suggest_split(word, language) != split)
    exceptions.write_text("".join(f"{split}\n" for split in wrong), "utf-8")


if __name__ == "__main__":
    data = folder_argument(__doc__, "the public splits")
    for code in TRAINED:
        write_models(data, code)
