"""The short cut by which one edit is compared with a large deck finds what `check` does."""

import pytest

from cardforge.words.duplicates import finder

TERMS = [
    *("mouse", "mice", "ox", "the ox", "pine cone", "Pinecones", "salt and pepper"),
    *("pepper & salt", "skyscraper", "skyscarper", "harbour master", "harbor-master", "volcano"),
]


@pytest.mark.parametrize("index", range(len(TERMS)))
def test_it_rules_out_no_match(monkeypatch, index):
    whole = [each for each in finder.find_duplicates(TERMS, "en") if index in each.indexes]
    monkeypatch.setattr(finder, "_MANY", 0)
    assert finder.find_duplicates(TERMS, "en", among={index}) == whole
    assert whole or TERMS[index] == "volcano"
