"""Learns hardness and fitting modes from word vectors, and writes cardforge/words/models/traits-*.

The regression is linear, so each word's share can be worked out here and the vectors left behind.
The model `any`, for all other languages, learns from the German deck by its terms' shape alone.
"""

import json
import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
import spacy
from sklearn.linear_model import Ridge

from cardforge.words.languages import MODELS, language_of
from cardforge.words.lexicon import Lexicon, lexicon_of
from cardforge.words.splits.splitter import suggest_split
from cardforge.words.suggestions.traits import (
    MODES,
    RECORD,
    STEPS_PER_UNIT,
    known_words,
    shape_of,
    word_hash,
)
from tools.word_data import EXAMPLES, TRAINED, labelled_lists, read_without_comments, shipped_deck

VECTORS = {"en": "en_core_web_lg", "de": "de_core_news_lg"}
COMMONEST_WORDS = {"en": 50_000, "de": 80_000}
# A deck's points hold within a mode, while the single words are rated as if nobody may speak, which
# adds 0.8 to those for `explain`. The scale halfway between them suited our lists best.
HALFWAY = 0.4
# Bare lists are mostly single words, which the examples have and the decks lack.
EXAMPLE_WEIGHT = 3
OTHER_LANGUAGE_WEIGHT = 10
# A regression keeps close to the mean. Stretched so, its points spread about as the decks' do.
STRETCH = {"en": 1.25, "de": 1.25, "any": 1.5}

Labelled = tuple[str, str, float, float]
"""Split, mode, hardness and weight."""


def labelled_terms(language: str) -> Iterator[Labelled]:
    def hardness(points: int, mode: str, for_explaining: float) -> float:
        return points + for_explaining * (mode == "explain") - HALFWAY / len(MODES)

    for row in shipped_deck(language):
        yield row["split"], row["mode"], hardness(int(row["points"]), row["mode"], HALFWAY), 1
    text = read_without_comments(EXAMPLES / f"terms-{language}.txt")
    for mode, level, words in re.findall(r"^(\w+) (\d):(.*(?:\n .*)*)", text, re.MULTILINE):
        for word in words.split():
            yield word, mode, hardness(int(level), mode, -HALFWAY), EXAMPLE_WEIGHT
    for code, _, labels in labelled_lists(EXAMPLES):
        for term, (mode, points) in labels.items() if code == language else ():
            yield suggest_split(term, code), mode, hardness(points, mode, HALFWAY), EXAMPLE_WEIGHT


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


def fitted(name: str, features: list[list[float]], terms: list[Labelled]) -> np.ndarray:
    """Gives a row of weights for each trait, and last in it the constant."""
    targets = [
        [3 + (hardness - 3) * STRETCH[name], *(mode == each for each in MODES)]
        for _, mode, hardness, _ in terms
    ]
    model = Ridge(alpha=2).fit(features, targets, [weight for *_, weight in terms])
    return np.column_stack([model.coef_, model.intercept_])


def write_shape_weights(name: str, weights: np.ndarray) -> None:
    text = json.dumps(weights.round(4).tolist())
    (MODELS / f"traits-{name}.json").write_text(f"{text}\n", "utf-8")


def write_model(lexicon: Lexicon) -> None:
    code, vectors = lexicon.language.code, word_vectors(lexicon)
    size, terms = len(next(iter(vectors.values()))), list(labelled_terms(code))
    features = []
    for split, *_ in terms:
        words = known_words(split, lexicon, vectors.__contains__)
        meaning = np.mean([vectors[word] for word in words] or [np.zeros(size)], axis=0)
        features.append([*meaning, *shape_of(split, lexicon.language, len(words))])
    weights = fitted(code, features, terms)
    scores = np.array(list(vectors.values())) @ weights[:, :size].T
    steps = np.clip(np.round(scores * STEPS_PER_UNIT), -127, 127).astype(int).tolist()
    records = (RECORD.pack(word_hash(word), *row) for word, row in zip(vectors, steps, strict=True))
    (MODELS / f"traits-{code}.bin").write_bytes(b"".join(sorted(records)))
    write_shape_weights(code, weights[:, size:])


def write_model_for_any_language() -> None:
    """Learns from uncut terms, since most languages get no splits.

    English is left out: its commonest words are often abstract, so it teaches nothing of frequency.
    German words are long, so lists in languages without meanings set the level.
    """
    terms = [(row["term"], row["mode"], float(row["points"]), 1.0) for row in shipped_deck("de")]
    features = [list(shape_of(term, language_of("de"), 0)) for term, *_ in terms]
    for code, _, labels in labelled_lists(EXAMPLES):
        for term, (mode, points) in () if code in TRAINED else labels.items():
            terms.append((term, mode, points, OTHER_LANGUAGE_WEIGHT))
            features.append(list(shape_of(term, language_of(code), 0)))
    write_shape_weights("any", fitted("any", features, terms))


if __name__ == "__main__":
    for code in TRAINED:
        write_model(lexicon_of(language_of(code)))
    write_model_for_any_language()
