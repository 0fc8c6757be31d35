"""Where on a new game's card each column belongs."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

from cardforge.actions.new_game.colors import NAMED_COLORS
from cardforge.actions.new_game.emoji import missing_emoji, spelled_length
from cardforge.model.fields import Field
from cardforge.tables.readings.card_table import GROUP_MARK
from cardforge.tables.readings.card_titles import means
from cardforge.tables.readings.inference import Inferred

_REPEATED = re.compile(r" \(\d+\)$")
_BETWEEN_WORDS = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z][a-z])(?=[A-Z][a-z])")
_BLANKS = ("-", "--", "–", "—", "~", "n/a", "null", "none")
_LONGEST_NAME, _LONGEST_TYPE, _LONGEST_FACT, _LONGEST_STAT, _LONGEST_COST = 60, 30, 26, 9, 4
# The letters that each place has room for at the smallest legible size.
_LONGEST_CAPTION, _LONGEST_ON_BADGE, _LONGEST_FOOTNOTE = 15, 11, 18


def cost_among(fields: Sequence[Field]) -> Field | None:
    """Finds a card's price: the column that is just called so, or the only one like `Mana`."""
    costs = [each for each in fields if means(each.name, "cost")]
    others = [each for each in fields if means(each.name, "kind_of_cost")]
    return costs[0] if costs else others[0] if len(others) == 1 else None


def for_the_back(columns: Sequence[Inferred]) -> set[str]:
    """Names fields such as `Back text`, `Answer (back)`, and `Back cost` beside `Front cost`.

    The first column names the card, and so stays in front.
    """
    has_sides = any("front" in each.field.name.split("_") for each in columns)
    return {
        each.field.name
        for each in columns[1:]
        for title in (each.field.name, *re.split(r"[(:]", each.title))
        if means(title, "back") or (has_sides and "back" in title.split("_"))
    }


@dataclass(frozen=True, eq=False)
class Content:
    """A column, and the different values that the cards have in it."""

    field: Field
    title: str
    values: Sequence[str]
    is_name: bool
    is_back: bool
    picture: Mapping[str, str] | None = None
    """For a column that names pictures, the `file` and `fallback` of its element."""
    is_icon: bool = False
    """Whether its picture stands among the numbers, since another has the large place."""

    @cached_property
    def blanks(self) -> list[str]:
        """The values that say that a card has none."""
        words = (*_BLANKS, "0") if self.longest > _LONGEST_FACT else _BLANKS
        return ["", *(each for each in self.values if each.lower().strip("_") in ("", *words))]

    @cached_property
    def longest(self) -> int:
        return max(map(spelled_length, self.values), default=0)

    @cached_property
    def emoji(self) -> dict[str, str]:
        return missing_emoji(" ".join([self.title, *self.values]))

    @cached_property
    def caption(self) -> str:
        """Its title as a card shows it."""
        words = _BETWEEN_WORDS.sub(" ", self.title).strip(" :@") or self.title
        return words[0].upper() + words[1:]

    @property
    def own_caption(self) -> str:
        """Its caption without the upper title, which it shares with its neighbours."""
        return self.caption.rpartition(GROUP_MARK)[2]

    @property
    def is_untitled(self) -> bool:
        return bool(re.fullmatch(r"column \d+", self.title))

    @property
    def is_numbered(self) -> bool:
        return self.title[-1].isdigit() and not self.is_untitled

    @property
    def is_flavour(self) -> bool:
        return self.is_titled("flavour")

    @property
    def is_note(self) -> bool:
        return self.is_titled("note")

    @property
    def is_rules(self) -> bool:
        """Whether its title says no more than that it is the card's text."""
        is_untitled = self.is_untitled and self.longest > _LONGEST_FACT
        return self.is_titled("rules", "back") or is_untitled

    @property
    def is_prose(self) -> bool:
        is_long = self.longest > _LONGEST_FACT and self.field.type != "list"
        return not self.field.is_numeric and (is_long or self.is_rules or self.is_flavour)

    @property
    def is_stat(self) -> bool:
        """Whether it is a number or the like, and fits a small plate together with its title."""
        if self.is_icon:
            return True
        # One whose title is repeated belongs with its neighbour in the sheet.
        if _REPEATED.search(self.title) or spelled_length(self.own_caption) > _LONGEST_CAPTION:
            return False
        longest = _LONGEST_STAT + 3 * self.field.is_numeric
        is_other = self.field.type == "list" or self.is_prose or self.is_note or self.picture
        return self.longest <= longest and not is_other

    @property
    def is_footnote(self) -> bool:
        is_short = len(self.caption) + self.longest < _LONGEST_FOOTNOTE
        return is_short and (self.is_titled("footnote") or self.title == "#")

    @property
    def is_type(self) -> bool:
        return self.is_titled("type")

    def is_titled(self, *meanings: str) -> bool:
        return means(self.field.name, *meanings)


class Places:
    """Shares the columns out among the parts of a card. The first of them names it."""

    def __init__(self, contents: Sequence[Content]) -> None:
        self.emoji = {k: name for each in contents for k, name in each.emoji.items()}
        self.empty = [each for each in contents if not each.values]
        """Columns that have yet to be filled in."""
        contents = [each for each in contents if each.values]
        self.back = [each for each in contents if each.is_back]
        self.body = [each for each in contents if each not in self.back]
        """What has no place of its own."""
        self.footnotes = [each for each in self.body[1:] if each.is_footnote and not each.picture][
            :2
        ]
        self.body = [each for each in self.body if each not in self.footnotes]
        # Alone, a name fills the card.
        names = [*self._titled("name"), *self.body[:1]] if self.body[1:] else []
        short = [x for x in names if median(map(spelled_length, x.values)) <= _LONGEST_NAME / 2]
        short = [each for each in short if not each.is_titled("rules")]  # A few long ones shrink.
        self.name = self._take(short, 3 * _LONGEST_NAME) or self._take(names, _LONGEST_NAME)
        self.body = [replace(x, is_name=False) for x in self.body] if self.name else self.body
        cost = cost_among([each.field for each in self.body])
        costs = [x for x in self.body if x.field is cost and len(x.caption) <= _LONGEST_ON_BADGE]
        self.cost = self._take(costs, _LONGEST_COST)
        colors = [*filter(_are_codes, self.body), *self._titled("color")]
        colors += [each for each in contents if _name_colors(each)]
        choices = [each for each in self.body if each.field.choices and each.longest > 2]
        kinds = [each for each in choices if _are_words(each) and not each.is_numbered]
        types = sorted(self._titled("type"), key=lambda each: "typ" not in each.field.name)
        self.type = self._take([*types, *kinds], _LONGEST_TYPE)
        self.subtype = self.type and self._take(self._titled("subtype"), _LONGEST_TYPE)
        self.color = next(filter(None, [*colors, self.type]), None)
        """The column that gives each card its colour."""
        self.body = [each for each in self.body if not _are_codes(each)] or self.body
        if self.name and self.name.is_name and self.type and not (self.body or self.cost):
            self.body = [self.name]  # The name fills the card, and its type heads it.
            self.name = None

    def _titled(self, meaning: str) -> list[Content]:
        return [each for each in self.body if each.is_titled(meaning) and not each.picture]

    def _take(self, candidates: Sequence[Content], longest: int) -> Content | None:
        for each in candidates:
            if each.longest <= longest and not each.picture and each.field.type != "list":
                self.body.remove(each)
                return each
        return None


def _are_codes(content: Content) -> bool:
    return all(re.fullmatch("#[0-9A-Fa-f]{6}", each) for each in content.values)


def _name_colors(content: Content) -> bool:
    are_known = {*map(str.lower, content.values)} <= NAMED_COLORS.keys()
    return not content.picture and (are_known or content.is_titled("color"))


def _are_words(content: Content) -> bool:
    """Tells values that could name types, as numbers and yes or no cannot."""
    values = {each.lower() for each in content.values}
    return all(x[0].isalpha() for x in values - {*content.blanks}) and not values & {
        "yes",
        "true",
        "false",
        "ja",
    }
