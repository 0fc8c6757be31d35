"""A column of a deck. Its type owns the parsing of its values."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from cardforge.model.errors import CardforgeError, did_you_mean, quoted
from cardforge.model.limits import MAX_CELL_LENGTH, MAX_COPIES, MAX_TERM_LENGTH, MAX_TEXT_LENGTH
from cardforge.model.terms import BAR, fold

Value = str | int | float | None
Row = Mapping[str, Value]

# A kind of deck has at most one field of each role, and cardforge gives that field a meaning.
ROLES = ("term", "split", "card", "copies", "suggested", "status")
TYPES = ("text", "integer", "number", "choice", "list", *ROLES)
JOINER = "+"

_NUMBER = re.compile(r"[+-]?(\d{1,15}([.,]\d{0,15})?|[.,]\d{1,15})([eE][+-]0\d)?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_TAG_DIVIDERS = re.compile("[,;]")
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
_MEANINGLESS = re.compile("[\u200b\u2060\ufeff]")
_BREAKING_SPACES = re.compile("[^\\S\u00a0\u2007\u202f]+")
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class BadValue(CardforgeError):
    """A value that its field cannot hold. The message is the cause, without the place."""


class OutOfRange(BadValue):
    """A number past the `min` or `max` that game.toml gives a field."""

    def __init__(self, field: str, text: str, bound: str) -> None:
        super().__init__(f"{field} is {text}, but must be {bound}")
        self.field = field


@dataclass(frozen=True)
class Field:
    name: str
    type: str = "text"
    required: bool = False
    printed: bool = True
    """Whether a change to this field outdates a printed card."""
    default: Value = None
    minimum: int | None = None
    maximum: int | None = None
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    """Each allowed value, with the other words that editors use for it."""
    aliases: tuple[str, ...] = ()
    """Other headers under which editors keep this column."""
    also: tuple[str, ...] = ()
    """What may stand in the place of a number, such as `X`."""
    is_tags: bool = False
    """Whether it is a list whose entries may also be typed with commas between them."""

    @property
    def is_numeric(self) -> bool:
        return self.type in ("integer", "number", "card", "copies")

    def parse(self, typed: str) -> Value:
        """Gives the value that an editor means by `typed`. Raises BadValue."""
        if len(typed) > MAX_CELL_LENGTH:
            raise self._too_long(len(typed))
        text = tidy_lines(typed) if self.type == "text" and self.name != "id" else tidy(typed)
        if not text:
            if self.required and self.default is None:
                raise BadValue(f"{self.name} is empty")
            return self.default
        if self.is_numeric:
            for word in self.also:
                if word.lower() == text.lower():
                    return word
            return self._number(text.strip("xX× ") or text if self.type == "copies" else text)
        if self.choices:
            return self._choice(text)
        return self._text(text)

    def accepts(self, typed: str) -> bool:
        try:
            self.parse(typed)
        except BadValue:
            return False
        return True

    def _number(self, text: str) -> int | float:
        if not _NUMBER.fullmatch(text):
            raise BadValue(f"{self.name} is {quoted(text)}, which is not a number")
        if _THOUSANDS.fullmatch(text) and (self.type != "number" or "," in text):
            raise BadValue(
                f"{self.name} is {quoted(text)}, which can be read two ways; "
                "write it without a thousands separator"
            )
        number = float(text.replace(",", "."))
        if self.type != "number" and not number.is_integer():
            raise BadValue(f"{self.name} is {quoted(text)}, which is not a whole number")
        if self.minimum is not None and number < self.minimum:
            raise OutOfRange(self.name, text, f"at least {self.minimum:,}")
        if self.type == "copies" and number > MAX_COPIES:
            raise BadValue(f"{self.name} is {text}, past the limit of {MAX_COPIES:,} copies a card")
        if self.maximum is not None and number > self.maximum:
            raise OutOfRange(self.name, text, f"at most {self.maximum:,}")
        return int(number) if number.is_integer() else number

    def _choice(self, text: str) -> str:
        if choice := self._choice_by_word.get(fold(text)):
            return choice
        raise BadValue(f"{self.name} is {quoted(text)}; {did_you_mean(text, self.choices)}")

    @cached_property
    def _choice_by_word(self) -> dict[str, str]:
        return {
            fold(word): choice
            for choice, aliases in self.choices.items()
            for word in (*aliases, choice)
        }

    @property
    def _limit(self) -> int:
        return MAX_TERM_LENGTH if self.type in ("term", "split") else MAX_TEXT_LENGTH

    def _too_long(self, length: int) -> BadValue:
        return BadValue(f"{self.name} has {length:,} characters, past the limit of {self._limit:,}")

    def _text(self, text: str) -> str:
        if len(text) > self._limit and (length := len(text.replace(BAR, ""))) > self._limit:
            raise self._too_long(length)
        if not text.isprintable() and _CONTROL.search(text):
            raise BadValue(f"{self.name} is {quoted(text)}, which holds a control character")
        if self.type in ("list", "suggested"):
            entries = members(_TAG_DIVIDERS.sub(JOINER, text) if self.is_tags else text)
            if not entries:
                raise BadValue(f"{self.name} is {quoted(text)}, which names nothing")
            return JOINER.join(entries)
        return text


def tidy(text: str) -> str:
    """Drops stray spaces and invisible marks, and composes accents."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def tidy_lines(text: str) -> str:
    """Does as `tidy`, but keeps line breaks, no-break spaces and soft hyphens."""
    if text.isascii() and text.isprintable():
        return tidy(text)
    lines = unicodedata.normalize("NFC", _MEANINGLESS.sub("", text)).splitlines()
    kept = "\n".join(_BREAKING_SPACES.sub(" ", line).strip() for line in lines).strip()
    return kept if tidy(kept) else ""


def as_text(value: Value) -> str:
    return "" if value is None else str(value)


def members(value: Value) -> list[str]:
    """Lists the entries of a list value: `rope+axe` has two."""
    return [entry.strip() for entry in as_text(value).split(JOINER) if entry.strip()]
