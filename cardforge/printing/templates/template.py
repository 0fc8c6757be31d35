"""Reads a template, merged with those that it extends, into a checked tree of elements."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from cardforge.model.errors import CardforgeError, did_you_mean, quoted
from cardforge.model.fields import as_text, members
from cardforge.model.game import DeckSpec
from cardforge.model.settings import Settings
from cardforge.printing.graphics.drawing import Color
from cardforge.printing.sizes import CARD_SIZES, PRINTABLE, Size
from cardforge.printing.templates.assets import Assets, Unavailable
from cardforge.printing.templates.properties import (
    BY_TYPE,
    COMMON,
    PARENTS,
    REQUIRED,
    Names,
    Reader,
    read_color,
    read_pair,
)
from cardforge.printing.templates.values import COUNT, INDEX, ITEM, ROWS, Scope, Value, Values
from cardforge.printing.tokens import SHAPES, TOKEN_SIZE, Token
from cardforge.printing.typesetting.fonts import Font
from cardforge.printing.typesetting.shaping import Family
from cardforge.words.wording import card_words

_DEEPEST = 20
_RECTANGLE = "rectangle"
# The value of such a key is replaced as a whole, although it is a table.
_WHOLE = ("when", "unless")


class Choice(NamedTuple):
    by: Value
    options: Mapping[str, Any]


class Condition(NamedTuple):
    value: Value
    accepted: frozenset[str]

    def holds(self, scope: Scope) -> bool:
        return self.value.text(scope) in self.accepted


class Repeat(NamedTuple):
    """A repeat over the card's `rows`, the entries of a `list`, or a `number` of times."""

    over: str
    value: Value

    def entries(self, scope: Scope) -> tuple[int, list[str]]:
        """Tells how often, and for a list with what."""
        if self.over == "list":
            return len(entries := members(self.value.text(scope))), entries
        return max(0, int(self.value.text(scope) or 0)), []


class Element(NamedTuple):
    type: str
    table: Settings
    """Its place, for messages."""
    properties: Mapping[str, Any]
    when: tuple[Condition, ...]
    unless: tuple[Condition, ...]
    repeat: Repeat | None
    children: tuple["Element", ...]

    def chosen(self, scope: Scope) -> dict[str, Any] | None:
        """Gives the properties with every choice made, or None if the element is not drawn."""
        chosen = {}
        for key, value in self.properties.items():
            if not isinstance(value, Choice):
                chosen[key] = value
            elif (option := value.by.text(scope)) in value.options or "else" in value.options:
                chosen[key] = value.options.get(option, value.options.get("else"))
        is_drawn = (
            all(each.holds(scope) for each in self.when)
            and not (self.unless and all(each.holds(scope) for each in self.unless))
            and not chosen.get("hidden")
            and (self.type not in REQUIRED or REQUIRED[self.type] in chosen)
        )
        return chosen if is_drawn else None

    @property
    def switches(self) -> frozenset[str]:
        """The keys of the scope on which `chosen` depends."""
        values = [each.by for each in self.properties.values() if isinstance(each, Choice)]
        values += [condition.value for condition in (*self.when, *self.unless)]
        return frozenset().union(*(value.reads for value in values))

    @property
    def reads(self) -> frozenset[str]:
        """The keys of the scope on which its drawing depends."""
        reads = frozenset().union(*(child.reads for child in self.children))
        if self.repeat:
            reads -= {INDEX, COUNT, ITEM} if self.repeat.over == "list" else {INDEX, COUNT}
            reads |= self.repeat.value.reads
        for value in self.properties.values():
            options = value.options.values() if isinstance(value, Choice) else [value]
            reads = reads.union(*(each.reads for each in options if isinstance(each, Value)))
        return reads | self.switches


class Template(NamedTuple):
    size: Size
    elements: tuple[Element, ...]
    family: Family
    symbols: Mapping[str, str]
    language: str | None
    has_low_ink: bool
    has_own_size: bool
    token: Token | None
    """None for a rectangle."""

    @property
    def reads(self) -> frozenset[str]:
        return frozenset().union(*(element.reads for element in self.elements))


def read_template(file: Settings, assets: Assets, spec: DeckSpec, ink: str) -> Template:
    top = with_ancestors(file, assets)
    top.allow("extends", "size", "shape", "colors", "low_ink", "fonts", "words", "symbols", "draw")
    words = card_words(
        assets.workspace / "content" / spec.game, spec.language or "", read_words(top)
    )
    family = read_typefaces(top.table("fonts"), assets, spec.language)
    names = Names(Values.of_deck(spec, words, ink), read_colors(top, ink), family)
    elements = tuple(_element(table, names) for _, table in top.tables("draw"))
    if not elements:
        raise top.error("draw", "is missing; add an element, such as [draw.title]")
    if (shape := top.get("shape", str, _RECTANGLE)) not in (_RECTANGLE, *SHAPES):
        raise top.error(
            "shape", f"is {quoted(shape)}; {did_you_mean(shape, [_RECTANGLE, *SHAPES])}"
        )
    usual = TOKEN_SIZE if shape in SHAPES else CARD_SIZES["standard"]
    size = Size(*read_pair(top, "size")) if "size" in top else usual
    if not size.is_printable:
        raise top.error("size", f"must be {PRINTABLE}")
    symbols = _symbols(top.table("symbols"))
    token = Token(shape, size) if shape in SHAPES else None
    has_low_ink, has_own_size = "low_ink" in top, "size" in top
    return Template(
        size, elements, family, symbols, spec.language, has_low_ink, has_own_size, token
    )


@contextmanager
def _blaming(table: Settings, key: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, Unavailable) as cause:
        raise table.error(key, str(cause)) from None


def read_words(top: Settings) -> dict[str, dict[str, str]]:
    return {code: {key: t.get(key, str) for key in t.values} for code, t in top.tables("words")}


def read_colors(top: Settings, ink: str) -> dict[str, Color | None]:
    table, low = top.table("colors"), top.table("low_ink")
    low.allow(*table.values)
    colors: dict[str, Color | None] = {}
    for name in table.values:
        colors[name] = read_color(table, name, colors)
    sparing = {name: read_color(low, name, colors) for name in low.values}
    return colors | sparing if ink == "low" else colors


def read_typefaces(table: Settings, assets: Assets, language: str | None) -> Family:
    fonts = {}
    for name, value in table.values.items():
        entries = value if isinstance(value, list) else [value]
        with _blaming(table, name):
            fonts[name] = [_font(entry, table, name, assets) for entry in entries]
    fallbacks = fonts.pop("fallback", [])
    return Family(fonts, fallbacks, language)


def _font(entry: object, table: Settings, name: str, assets: Assets) -> Font:
    if not isinstance(entry, dict):
        return assets.font(Settings({name: entry}, table.source, table.path).get(name, str))
    own = Settings(entry, table.source, f"{table.path}{name}.")
    own.allow("file", "weight")
    weight = entry.get("weight")
    return assets.font(
        own.get("file", str), weight if isinstance(weight, str) else own.get("weight", float, None)
    )


def _symbols(table: Settings) -> dict[str, str]:
    for symbol in table.values:
        if not symbol.strip("\ufe0f \n") or not table.get(symbol, str):
            raise table.error(quoted(symbol), 'must be text and an icon, as in "💡" = "idea"')
    return dict(table.values)


def _element(table: Settings, names: Names) -> Element:
    if "type" not in table:
        raise table.error("type", f"is missing; choose from {', '.join(BY_TYPE)}")
    if (type_name := table.get("type", str)) not in BY_TYPE:
        raise table.error("type", f"is {quoted(type_name)}; {did_you_mean(type_name, BY_TYPE)}")
    readers = COMMON | BY_TYPE[type_name]
    own = ["type", "when", "unless", *(["repeat"] if type_name == "group" else [])]
    children = [
        key
        for key, value in table.values.items()
        if type_name in PARENTS and _is_child(key, value, [*own, *readers])
    ]
    table.allow(*own, *readers, *children)
    if type_name in REQUIRED and REQUIRED[type_name] not in table:
        raise table.error(REQUIRED[type_name], "is missing")
    repeat = _repeat(table, names.values) if "repeat" in table else None
    values = names.values.in_repeat(repeat.over == "list") if repeat else names.values
    inner = names._replace(values=values)
    return Element(
        type=type_name,
        table=table,
        properties={
            key: _property(table, key, readers[key], names)
            for key in table.values
            if key not in (*own, *children)
        },
        when=_conditions(table.table("when"), names.values),
        unless=_conditions(table.table("unless"), names.values),
        repeat=repeat,
        children=tuple(_element(table.table(key), inner) for key in children),
    )


def _is_child(key: str, value: object, keys: list[str]) -> bool:
    """Tells an element from a key. One called `left` or `tile` is known by its `type`."""
    if not isinstance(value, dict) or key in ("when", "unless") or "by" in value:
        return False
    return "type" in value or key not in keys


def _property(table: Settings, key: str, read: Reader, names: Names) -> Any:
    given = table.values[key]
    if not (isinstance(given, dict) and "by" in given):
        with _blaming(table, key):
            return read(table, key, names)
    choice = table.table(key)
    with _blaming(choice, "by"):
        by = names.values.named(choice.get("by", str))
    if by.field and by.field.choices:
        choice.allow("by", "else", "", *by.field.choices)
    options = {each: _property(choice, each, read, names) for each in given if each != "by"}
    for each, option in options.items():
        if isinstance(option, Choice):
            raise choice.error(each, "is a choice within a choice; use `when` on two elements")
    return Choice(by, options)


def _conditions(table: Settings, values: Values) -> tuple[Condition, ...]:
    conditions = []
    for name, wanted in _flattened(table.values):
        with _blaming(table, name):
            value = values.named(name)
            listed = wanted if isinstance(wanted, list) else [wanted]
            conditions.append(Condition(value, frozenset(_accepted(v, value) for v in listed)))
    return tuple(conditions)


def _flattened(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Restores dotted names: TOML reads `items.count = 1` as a table within a table."""
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _accepted(wanted: Any, value: Value) -> str:
    if type(wanted) not in (str, int, float):
        raise ValueError(f"must be text in quotes or a number, not {quoted(wanted)}")
    text = as_text(wanted).removesuffix(".0") if type(wanted) is float else as_text(wanted)
    if text and value.field and value.field.choices and text not in value.field.choices:
        raise ValueError(f"is {quoted(text)}; {did_you_mean(text, value.field.choices)}")
    return text


def _repeat(table: Settings, values: Values) -> Repeat:
    given = table.values["repeat"]
    if given == "rows":
        return Repeat("rows", Value(frozenset([ROWS]), lambda scope: str(len(scope[ROWS]))))
    if type(given) is int:
        return Repeat("number", values.phrase(str(given)))
    with _blaming(table, "repeat"):
        value = values.named(table.get("repeat", str))
    if value.field is None or value.field.type not in ("list", "integer"):
        raise table.error("repeat", 'must be "rows", a number, or a list or whole-number field')
    return Repeat("list" if value.field.type == "list" else "number", value)


class InheritedSettings(Settings):
    """Settings from several files, whose errors name the file that gave the key."""

    def __init__(
        self, values: Mapping[str, Any], source: str, path: str, origins: Mapping[str, str]
    ) -> None:
        super().__init__(values, source, path)
        self._origins = origins

    def error(self, key: str, cause: str) -> CardforgeError:
        source = self._origins.get(self.path + key, self.source)
        return CardforgeError(f"{source}: {self.path}{key} {cause}")

    def table(self, key: str) -> "InheritedSettings":
        source = self._origins.get(self.path + key, self.source)
        return InheritedSettings(
            self.get(key, dict, {}), source, f"{self.path}{key}.", self._origins
        )


def with_ancestors(template: Settings, assets: Assets) -> Settings:
    chain = [template]
    while "extends" in (child := chain[-1]):
        try:
            parent = assets.template(child.get("extends", str))
        except Unavailable as cause:
            raise child.error("extends", str(cause)) from None
        if parent.source in (each.source for each in chain):
            circle = " > ".join(each.source for each in (*chain, parent))
            raise child.error("extends", f"goes round in a circle: {circle}")
        chain.append(parent)
    values: dict[str, Any] = {}
    origins: dict[str, str] = {}
    for each in reversed(chain):
        _merge(values, each, origins)
    return InheritedSettings(values, template.source, "", origins)


def _merge(values: dict[str, Any], table: Settings, origins: dict[str, str]) -> None:
    for key, value in table.values.items():
        origins[table.path + key] = table.source
        if not isinstance(value, dict):
            values[key] = value
            continue
        if table.path.count(".") > _DEEPEST:
            raise table.error(key, f"is nested more than {_DEEPEST} deep")
        if key in _WHOLE or "by" in value or not isinstance(values.get(key), dict):
            values[key] = {}
        _merge(values[key], table.table(key), origins)
