"""Learns hardness and fitting modes from word vectors, and writes cardforge/words/models/traits-*.

The regression is linear, so each word's share can be worked out here and the vectors left behind.
"""

import json
import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
import spacy
from sklearn.linear_model import Ridge

from cardforge.words.languages import language_of
from cardforge.words.lexicon import Lexicon, lexicon_of
from cardforge.words.network import MODELS
from cardforge.words.suggestions.modes_and_points import MODES
from cardforge.words.suggestions.traits import (
    RECORD,
    STEPS_PER_UNIT,
    known_words,
    shape_of,
    word_hash,
)
from tools.word_data import EXAMPLES, TRAINED, read_without_comments, shipped_deck

VECTORS = {"en": "en_core_web_lg", "de": "de_core_news_lg"}
COMMONEST_WORDS = {"en": 50_000, "de": 80_000}
# A deck's points hold within a mode; these put them on the one scale of the examples.
HARDER_BY_MODE = {"draw": -0.3, "explain": 0.8, "pantomime": 0.0}
# Bare lists are mostly single words, which the examples have and the decks lack.
EXAMPLE_WEIGHT = 10


def labelled_terms(language: str) -> Iterator[tuple[str, str, float, float]]:
    """Split, mode, hardness and weight."""
    for row in shipped_deck(language):
        yield row["split"], row["mode"], int(row["points"]) + HARDER_BY_MODE[row["mode"]], 1
    text = read_without_comments(EXAMPLES / f"terms-{language}.txt")
    for mode, level, words in re.findall(r"^(\w+) (\d):(.*(?:\n .*)*)", text, re.MULTILINE):
        for word in words.split():
            yield word, mode, int(level), EXAMPLE_WEIGHT


def word_vectors(lexicon: Lexicon) -> dict[str, np.ndarray]:
    """Of common dictionary words, centred and of length 1."""
    vocabulary = spacy.load(VECTORS[lexicon.language.code]).vocab
    vectors = {}
    for word, _ in islice(lexicon.by_frequency(), COMMONEST_WORDS[lexicon.language.code]):
        # wordfreq writes ss for ß.
        for spelling in {word, word.replace("ss", "ß")}:
            for form in entries(spelling, lexicon):
                if form.isalpha() and vocabulary.has_vector(form):
                    vectors[form] = vocabulary.get_vector(form)
    mean = np.mean([unit(vector) for vector in vectors.values()], axis=0)
    return {word: unit(unit(vector) - mean) for word, vector in vectors.items()}


def entries(word: str, lexicon: Lexicon) -> list[str]:
    """English has one entry whatever the case; German has `Essen` and `essen`."""
    if lexicon.language.code == "en":
        lemmas = lexicon.lemmas(word)
        return [word] if word in lemmas or (lemmas and word.endswith(("ing", "ed"))) else []
    forms = [form for form in (word, word.capitalize()) if lexicon.lemma(form)]
    return [form for form in forms if form.istitle() or lexicon.lemma(form) == form]


def unit(vector: np.ndarray) -> np.ndarray:
    return vector / np.linalg.norm(vector)


def write_model(lexicon: Lexicon) -> None:
    vectors = word_vectors(lexicon)
    size = len(next(iter(vectors.values())))
    features, targets, weights = [], [], []
    for split, mode, hardness, weight in labelled_terms(lexicon.language.code):
        words = known_words(split, lexicon, vectors.__contains__)
        meaning = np.mean([vectors[word] for word in words] or [np.zeros(size)], axis=0)
        features.append([*meaning, *shape_of(split, lexicon, len(words))])
        targets.append([hardness, *(mode == each for each in MODES)])
        weights.append(weight)
    model = Ridge(alpha=4).fit(features, targets, weights)
    scores = np.array(list(vectors.values())) @ model.coef_[:, :size].T
    steps = np.clip(np.round(scores * STEPS_PER_UNIT), -127, 127).astype(int).tolist()
    records = (RECORD.pack(word_hash(word), *row) for word, row in zip(vectors, steps, strict=True))
    (MODELS / f"traits-{lexicon.language.code}.bin").write_bytes(b"".join(sorted(records)))
    shape = np.column_stack([model.coef_[:, size:], model.intercept_]).round(4).tolist()
    (MODELS / f"traits-{lexicon.language.code}.json").write_text(json.dumps(shape) + "\n", "utf-8")


if __name__ == "__main__":
    for code in TRAINED:
        write_model(lexicon_of(language_of(code)))
