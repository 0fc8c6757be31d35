"""Where on a new game's card each column belongs."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from cardforge.model.fields import Field
from cardforge.tables.readings.column_matcher import plain

# Each is matched against a whole title, without its spaces and accents.
COST = re.compile(
    r"(card|play|mana|energy|gold|coin)?(costs?|price)(value)?|mana|kosten|preis|co[us]t[eo]?"
)
_TYPE = re.compile(r"(card|karten)?(type?|kind|category|kategorie|class|suit|tipo|categori[ae])")
_SUBTYPE = re.compile(r"sub(type|category|class)s?|untertyp")
_COLOR = re.compile(
    r"(card|frame|border|background|bg|html|hex)?(colou?r|farbe|couleur)(code|hex)?"
)
BACK = re.compile(r"(card|text|image)?(back|ruckseite|verso|reverse)(side)?(text|image|art|title)?")
_FOOTNOTE = re.compile(
    r"(card|set)?(id|ref|no|nr|code)|nummer|index|card(number|num)|artist|illustrator|version"
)
_FLAVOUR = re.compile(r".*(flavou?r|quote|zitat).*|lore(text)?")
_RULES = re.compile(
    r"(card|front)?(rules?|effects?|effekt|desc(ription)?|beschreibung|body|front|)(text)?"
)
_REPEATED = re.compile(r" \(\d+\)$")
_BLANKS = ("-", "--", "–", "—", "~", "n/a", "null")
_LONGEST_NAME, _LONGEST_TYPE, _LONGEST_FACT, _LONGEST_STAT, _LONGEST_COST = 60, 30, 26, 6, 4


@dataclass(frozen=True, eq=False)
class Content:
    """A column, and the different values that the cards have in it."""

    field: Field
    title: str
    values: Sequence[str]
    is_name: bool
    picture: Mapping[str, str] | None = None
    """For a column that names pictures, the `file` and `fallback` of its element."""

    @cached_property
    def blanks(self) -> list[str]:
        """The values that say that a card has none."""
        return ["", *(each for each in self.values if each.lower() in _BLANKS)]

    @cached_property
    def longest(self) -> int:
        return max(map(len, self.values), default=0)

    @property
    def is_flavour(self) -> bool:
        return self.is_titled(_FLAVOUR)

    @property
    def is_rules(self) -> bool:
        """Whether its title says no more than that it is the card's text."""
        is_untitled = self.title.startswith("column ") and self.longest > _LONGEST_FACT
        return self.is_titled(_RULES) or self.is_titled(BACK) or is_untitled

    @property
    def is_prose(self) -> bool:
        is_long = self.longest > _LONGEST_FACT and self.field.type != "list"
        return not self.field.is_numeric and (is_long or self.is_rules or self.is_flavour)

    @property
    def is_stat(self) -> bool:
        """Whether it is a number or the like, which says nothing without its title."""
        if _REPEATED.search(self.title):  # It belongs with its neighbour in the sheet.
            return False
        is_short = self.longest <= _LONGEST_STAT and self.field.type != "list"
        return self.field.is_numeric or (is_short and not self.is_prose and not self.picture)

    @property
    def is_type(self) -> bool:
        return self.is_titled(_TYPE)

    def is_titled(self, titles: re.Pattern[str]) -> bool:
        return bool(titles.fullmatch(plain(self.field.name)))


class Places:
    """Shares the columns out among the parts of a card. The first of them names it."""

    def __init__(self, contents: Sequence[Content]) -> None:
        self.empty = [each for each in contents if not each.values]
        """Columns that have yet to be filled in."""
        contents = [each for each in contents if each.values]
        self.back = [each for each in contents[1:] if each.is_titled(BACK)]
        self.body = [each for each in contents if each not in self.back]
        """What has no place of its own."""
        self.footnotes = [
            each
            for each in self.body[1:]
            if (each.is_titled(_FOOTNOTE) or each.title == "#") and each.longest <= _LONGEST_FACT
        ][:3]
        self.body = [each for each in self.body if each not in self.footnotes]
        # Alone, a name fills the card.
        self.name = self._take(self.body[:1], _LONGEST_NAME) if self.body[1:] else None
        self.cost = self._take(self._titled(COST), _LONGEST_COST)
        colors = self._titled(_COLOR)
        choices = [each for each in self.body if each.field.choices and each.longest > 2]
        kinds = [each for each in choices if not _are_codes(each) and not _are_answers(each)]
        types = sorted(self._titled(_TYPE), key=lambda each: "typ" not in each.field.name)
        self.type = self._take([*types, *kinds], _LONGEST_TYPE)
        self.subtype = self.type and self._take(self._titled(_SUBTYPE), _LONGEST_TYPE)
        self.color = next(filter(None, [*colors, self.type]), None)
        """The column that gives each card its colour."""
        self._take([each for each in colors if _are_codes(each)], _LONGEST_FACT)

    def _titled(self, titles: re.Pattern[str]) -> list[Content]:
        return [each for each in self.body if each.is_titled(titles) and not each.picture]

    def _take(self, candidates: Sequence[Content], longest: int) -> Content | None:
        for each in candidates:
            if each.longest <= longest and not each.picture and each.field.type != "list":
                self.body.remove(each)
                return each
        return None


def _are_codes(content: Content) -> bool:
    return all(re.fullmatch("#[0-9A-Fa-f]{6}", each) for each in content.values)


def _are_answers(content: Content) -> bool:
    return bool({each.lower() for each in content.values} & {"yes", "true", "false", "ja"})
