"""What a template can ask about a card. Values are looked up, never evaluated."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from cardforge.model.errors import did_you_mean, quoted
from cardforge.model.fields import Field, as_text, members
from cardforge.model.game import DeckSpec
from cardforge.model.terms import BAR, spelled
from cardforge.printing.typesetting.shaping import SOFT_HYPHEN, SPLIT

Scope = Mapping[str, Any]
"""A row's fields, and the keys below, which no field can be called."""
ROW, ROWS, NUMBER, CODE = "#row", "#rows", "#number", "#code"
ITEM, INDEX, COUNT = "#item", "#index", "#count"
MARK, DRAFT = "#mark", "#draft"

# Apostrophes, unseen breaks, and the accents of Latin letters.
_NOT_IN_A_SLUG = re.compile(f"['’{SPLIT}{SOFT_HYPHEN}]|(?<=[a-z])[\u0300-\u036f]+")
_EMPHASIS = "|".join(rf"(?<![*\\])\*{{{n}}}\{{[^{{}}]*\}}\*{{{n}}}(?!\*)" for n in (1, 2, 3))
_BRACES = r"\{\{|\}\}|\{[^{}]*\}|[{}]"
_TAG = re.compile(r"</?(b|strong|i|em|br|p|u|span|font|color|size|div)\b[^<>]*>|%n", re.IGNORECASE)
_TAG_MARKUP = {"b": "**", "strong": "**", "i": "*", "em": "*", "br": "\n", "p": "\n", "": "\n"}


class Value(NamedTuple):
    reads: frozenset[str]
    """The keys of the scope on which it depends."""
    text: Callable[[Scope], str]
    field: Field | None = None


def constant(text: str) -> Value:
    return Value(frozenset(), lambda scope: text)


def _variable(key: str, field: Field | None = None) -> Value:
    return Value(frozenset([key]), lambda scope: as_text(scope[key]), field)


class Values:
    """The values known at one place in a template. Its methods raise ValueError with the cause."""

    def __init__(self, known: Mapping[str, Value], words: Mapping[str, str]) -> None:
        self._known = known
        self._words = words

    @classmethod
    def of_deck(cls, spec: DeckSpec, words: Mapping[str, str], ink: str) -> "Values":
        known = {
            "ink": constant(ink),
            "mark": _variable(MARK),
            "deck.mark": _variable(MARK),
            "card.number": _variable(NUMBER),
            "card.code": _variable(CODE),
            "deck.name": constant(spec.name),
            "deck.title": constant(spec.title),
            "deck.language": constant(spec.language or ""),
            **{f"words.{key}": constant(word) for key, word in words.items()},
        }
        for name, field in spec.kind.fields.items():
            known[name] = _variable(name, field)
            if field.type == "list":
                known[f"{name}.count"] = _count(name)
            elif field.type == "split":
                known[name] = _split_term(spec.kind.role("term") or name, name)
        return cls(known, words)

    def in_repeat(self, over_list: bool) -> "Values":
        item = {"item": _variable(ITEM)} if over_list else {}
        place = {"index": _variable(INDEX), "count": _variable(COUNT)}
        return Values({**place, **self._known, **item}, self._words)

    def named(self, name: str) -> Value:
        if name not in self._known:
            raise ValueError(f"names the value {quoted(name)}; {did_you_mean(name, self._known)}")
        return self._known[name]

    def phrase(self, text: str, is_markup: bool = False) -> Value:
        """Reads text with values in braces."""
        pieces = re.split(f"({_EMPHASIS}|{_BRACES})" if is_markup else f"({_BRACES})", text)
        parts = [self._part(piece) for piece in pieces if piece]
        if len(parts) == 1:
            return parts[0]
        reads = frozenset().union(*(part.reads for part in parts))
        return Value(reads, lambda scope: "".join([part.text(scope) for part in parts]))

    def _part(self, piece: str) -> Value:
        if piece in ("{", "}"):
            raise ValueError(f"has a lone {piece}; write {piece * 2} to print one")
        if piece in ("{{", "}}"):
            return constant(piece[0])
        if re.fullmatch(_EMPHASIS, piece):  # Stars round nothing would print as stars.
            stars, inner = piece[: piece.index("{")], self._part(piece.strip("*"))
            return Value(inner.reads, lambda scope: (t := inner.text(scope)) and stars + t + stars)
        if not piece.startswith("{"):
            return constant(piece)
        name = piece[1:-1].strip()
        return self.named(name) if name in self._known else self._filtered(*name.split(":"))

    def _filtered(self, name: str, *filters: str) -> Value:
        value = self.named(name.strip())
        known = {"words": self._translated, "slug": _slugged, "html": _from_html, "file": _file}
        for each in map(str.strip, filters):
            if each not in known:
                raise ValueError(f"has the filter {quoted(each)}; {did_you_mean(each, known)}")
            value = known[each](value)
        return value

    def _translated(self, value: Value) -> Value:
        is_list = value.field is not None and value.field.type == "list"

        def text(scope: Scope) -> str:
            entries = members(value.text(scope)) if is_list else [value.text(scope)]
            return " + ".join(self._words.get(entry, entry) for entry in entries)

        return Value(value.reads, text)


def _slugged(value: Value) -> Value:
    def text(scope: Scope) -> str:
        letters = unicodedata.normalize("NFKD", value.text(scope).casefold())
        plain = unicodedata.normalize("NFC", _NOT_IN_A_SLUG.sub("", letters))
        words = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in plain)
        return "-".join(words.split())

    return Value(value.reads, text)


def _file(value: Value) -> Value:
    return Value(value.reads, lambda scope: re.split(r"[/\\]", value.text(scope))[-1])


def _from_html(value: Value) -> Value:
    """Turns the tags that other card tools read, and Squib's `%n`, into markup."""
    from html import unescape

    def text(scope: Scope) -> str:
        marked = _TAG.sub(
            lambda tag: _TAG_MARKUP.get((tag[1] or "").lower(), ""), value.text(scope)
        )
        # Stars count only where they touch their word.
        return unescape(re.sub(r"\*\*( *)(.+?)( *)\*\*", r"\1**\2**\3", marked)).strip()

    return Value(value.reads, text)


def _count(name: str) -> Value:
    return Value(frozenset([name]), lambda scope: str(len(members(scope[name]))))


def _split_term(term: str, split: str) -> Value:
    def text(scope: Scope) -> str:
        marked: str = scope[split] or ""
        # A split that does not spell its term must not change what the card says.
        if spelled(marked) != scope[term]:
            return as_text(scope[term])
        return SPLIT.join(filter(None, marked.split(BAR))) if BAR in marked else marked

    return Value(frozenset([term, split]), text)
