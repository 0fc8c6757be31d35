"""Tells when a term has been replaced, and what of its row then holds no more."""

from collections.abc import Collection

from cardforge.model.fields import Row, as_text
from cardforge.model.game import APPROVED, DeckSpec
from cardforge.model.terms import fold


def reopened(spec: DeckSpec, old: Row, new: Row, given: Collection[str] = ()) -> Row:
    """Takes back what was judged of a term that another has replaced, but for the fields given."""
    kind, term = spec.kind, spec.kind.role("term")
    if not (term and _is_other_word(as_text(old[term]), as_text(new[term]), spec.language)):
        return new
    if (status := kind.role("status")) and status not in given and old[status] == APPROVED:
        new = {**new, status: None}
    judged = (kind.balance.mode, kind.balance.points) if kind.balance else ()
    return kind.suggesting(new, {n: new[n] for n in judged if new.get(n) and n not in given})


def _is_other_word(old: str, new: str, code: str | None) -> bool:
    """Tells a new word from a corrected typo, another spelling or a plural."""
    if fold(old) == fold(new):
        return False
    from rapidfuzz.distance import OSA

    from cardforge.words.duplicates.finder import find_duplicates
    from cardforge.words.duplicates.spellings import Word
    from cardforge.words.languages import language_of

    if find_duplicates([old, new], code):
        return False
    is_close = OSA.distance(fold(old), fold(new)) <= (1 if len(new) < 7 else 2)
    dropped = set(old.split()) - set(new.split())
    return not is_close or all(Word(each, language_of(code)).standing.listed for each in dropped)
