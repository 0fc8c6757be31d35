"""Reads `game.toml`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from cardforge.model.errors import did_you_mean
from cardforge.model.fields import ROLES, TYPES, BadValue, Field, tidy
from cardforge.model.game import (
    APPROVED,
    EDITIONS,
    EDITIONS_FILE,
    FORMAT,
    HELD,
    REJECTED,
    TAGS,
    WAIVERS,
    Balance,
    DeckSpec,
    Game,
    Kind,
    Pricing,
    editions_name,
    waivers_name,
)
from cardforge.model.settings import Settings

GAME_FILE = "game.toml"
NAME_RULE = "use up to 60 letters, digits, - and _, starting with a letter or digit"

_NAME = re.compile(r"[^\W_][\w-]{0,59}")
_FIELD_NAME = re.compile(r"[^\W\d_]\w*")
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[A-Za-z0-9]{2,8})*")
_BOOKKEEPING = ("card", "copies", "suggested", "status")
_STATUSES = {
    APPROVED: ("approve", "ok", "freigegeben"),
    HELD: ("hold", "on hold", "zurückgestellt"),
    REJECTED: ("reject", "abgelehnt"),
}
_LONGEST_MARK = 12
_OF_RELATIVES = ("extends", "mark", "first_card", "source", "query")
_OF_DECKS = (
    "kind",
    "title",
    "file",
    "language",
    "cards",
    "card_total",
    "counts",
    "answers",
    *_OF_RELATIVES,
)
_LEAST = {"card": 1, "copies": 0}


def game_of(path: str) -> str:
    """Names the game that a path under `content/` belongs to."""
    return path.partition("/")[0]


def game_file_of(path: str) -> str:
    """Gives the path of a game's `game.toml`, from the game's name or any of its paths."""
    return f"{game_of(path)}/{GAME_FILE}"


def is_game_file(path: str) -> bool:
    return path.endswith(f"/{GAME_FILE}")


def is_name(text: str) -> bool:
    """Tells whether `text` is safe as a deck's name, which is also its file's."""
    return bool(_NAME.fullmatch(text))


def is_language(text: str) -> bool:
    return bool(_LANGUAGE.fullmatch(text))


@lru_cache(maxsize=32)  # One command looks at the files several times.
def parse_game(name: str, text: str) -> Game:
    top = Settings.parse(text, f"content/{name}/{GAME_FILE}")
    if (format := top.get("format", int, 1)) > FORMAT:
        raise top.error("format", "is newer than this cardforge reads; upgrade cardforge")
    top.allow("format", "title", "kinds", "decks", "tables")
    title = top.get("title", str, name.capitalize())
    kinds = {kind: _kind(kind, table) for kind, table in top.tables("kinds")}

    waivers = DeckSpec(waivers_name(name), name, WAIVERS, "waivers.csv", title, is_table=True)
    specs: dict[str, DeckSpec] = {}
    for section in ("decks", "tables"):
        for deck, table in top.tables(section):
            if not is_name(deck):
                raise top.error(f"{section}.{deck}", f"is not a usable name; {NAME_RULE}")
            table.allow(*_OF_DECKS, *(("decks", "rules") if section == "tables" else ()))
            spec = _deck(deck, name, title, table, kinds)
            for played in spec.decks:
                if played not in (known := top.table("decks").values):
                    raise table.error("decks", f"names '{played}'; {did_you_mean(played, known)}")
            for other in (*specs.values(), waivers):
                if other.name == deck or other.file.casefold() == spec.file.casefold():
                    raise top.error(f"{section}.{deck}", f"shares a name or file with {other.name}")
            specs[deck] = spec._replace(is_table=section == "tables")
    tables = dict(top.tables("decks"))
    specs |= {deck: _with_base(specs[deck], specs, tables) for deck in tables}
    editions = DeckSpec(editions_name(name), name, EDITIONS, EDITIONS_FILE, title, is_table=True)
    every = (*specs.values(), waivers, editions)
    stored = {each.name: each._replace(format=format) for each in every}
    return Game(name, title, kinds, stored, format)


def recoded_kinds(old: Game, new: Game) -> Iterator[str]:
    """Says where a new printed column has changed every card's code, and how to keep the codes."""
    for name, kind in new.kinds.items():
        was = old.kinds.get(name)
        if was and not kind.code and set(was.coded) < set(kind.coded):
            added = ", ".join(each for each in kind.coded if each not in was.coded)
            names = ", ".join(f'"{each}"' for each in was.coded)
            yield (
                f"the new column {added} changes the code in the corner of every card; "
                f"`code = [{names}]` under [kinds.{name}] keeps the printed codes"
            )


def _with_base(
    spec: DeckSpec,
    specs: dict[str, DeckSpec],
    tables: dict[str, Settings],
    below: tuple[str, ...] = (),
) -> DeckSpec:
    """Fills what an expansion does not set from its base, so that it shuffles in unseen."""
    table = tables[spec.name]
    if spec.extends is None:
        return spec
    if spec.extends not in tables:
        raise table.error("extends", f"is '{spec.extends}', but {spec.game} has no such deck")
    if spec.name in below:
        raise table.error("extends", f"goes round in a circle: {' > '.join((*below, spec.name))}")
    base = _with_base(specs[spec.extends], specs, tables, (*below, spec.name))
    if base.kind is not spec.kind:
        raise table.error("extends", f"names a deck of {base.kind.name}, not of {spec.kind.name}")
    inherited = (key for key in ("title", "language", "card_total") if key not in table)
    return spec._replace(base=base.base or base, **{key: getattr(base, key) for key in inherited})


def _deck(name: str, game: str, title: str, table: Settings, kinds: dict[str, Kind]) -> DeckSpec:
    kind = next(iter(kinds)) if len(kinds) == 1 and "kind" not in table else table.get("kind", str)
    if kind not in kinds:
        raise table.error("kind", f"is '{kind}'; {did_you_mean(kind, kinds)}")
    file = table.get("file", str, f"{name}.csv")
    if not (file.endswith(".csv") and is_name(file.removesuffix(".csv"))):
        raise table.error("file", "must name a .csv file in the game's own folder")
    language = table.get("language", str, None)
    if language is not None and not is_language(language):
        raise table.error("language", "must be a code such as en, de or pt-BR")
    total = table.get_list("card_total", int)
    if "card_total" in table and (len(total) != 2 or total[0] > total[1]):
        raise table.error("card_total", "must be [lowest, highest]")
    if len(mark := tidy(table.get("mark", str, ""))) > _LONGEST_MARK or not mark.isprintable():
        raise table.error("mark", f"must be up to {_LONGEST_MARK} printable characters")
    if not 1 <= table.get("first_card", int, 1) < 10**9:
        raise table.error("first_card", "must be from 1 to 999,999,999")
    counts, answers = table.table("counts"), table.table("answers")
    source = table.values.get("source")
    return DeckSpec(
        name=name,
        game=game,
        kind=kinds[kind],
        file=file,
        title=table.get("title", str, title),
        has_title=table.get("title", str, title) != title,
        language=language,
        cards=table.get("cards", int, None),
        card_total=(total[0], total[1]) if total else None,
        counts={query: counts.get(query, int) for query in counts.values},
        answers={file: answers.get_list(file, str) for file in answers.values},
        extends=table.get("extends", str, None),
        mark=mark or None,
        first_card=table.get("first_card", int, None),
        derived_from=(source,) if isinstance(source, str) else table.get_list("source", str),
        query=table.get_list("query", str),
        decks=table.get_list("decks", str),
        rules=table.table("rules").values,
    )


def _kind(name: str, table: Settings) -> Kind:
    table.allow(
        "fields", "key", "label", "rows_per_card", "order", "front", "back", "balance", "code"
    )
    fields = {column: _field(column, entry) for column, entry in table.tables("fields")}
    if not fields:
        raise table.error("fields", "must name at least one field")
    types = [field.type for field in fields.values()]
    for role in ROLES:
        if types.count(role) > 1:
            raise table.error("fields", f"has more than one field of type '{role}'")
    if "split" in types and "term" not in types:
        raise table.error("fields", "has a split, so it needs a field of type 'term'")
    # A release had no status, so this leaves the lists of its games as they were.
    if "status" in types and TAGS in fields and fields[TAGS].type == "list":
        fields[TAGS] = replace(fields[TAGS], is_tags=True)
    term = next((field.name for field in fields.values() if field.type == "term"), None)
    label = table.get("label", str, term or next((n for n in fields if n != "id"), "id"))
    key = table.get("key", str, "id")
    if key == "id":
        fields = {"id": Field("id")} | fields | {"id": Field("id", printed=False)}
    order, code = table.get_list("order", str), table.get_list("code", str)
    for setting, columns in {"key": [key], "label": [label], "order": order, "code": code}.items():
        for column in columns:
            if column not in fields:
                raise table.error(setting, f"names '{column}'; {did_you_mean(column, fields)}")
    if key != "id":
        fields[key] = replace(fields[key], required=True)
    rows_per_card = table.get("rows_per_card", int, 1)
    if not 1 <= rows_per_card <= 100:
        raise table.error("rows_per_card", "must be from 1 to 100")
    if rows_per_card > 1 and "card" not in types:
        raise table.error("rows_per_card", "above 1 needs a field of type 'card'")
    is_priced = "cost" in table.table("balance") or "worth" in table.table("balance")
    if is_priced and rows_per_card > 1:
        raise table.error("balance", "can have a cost and a worth only for cards of one row")
    has_targets = "balance" in table and not is_priced
    return Kind(
        name=name,
        fields=fields,
        key=key,
        label=label,
        rows_per_card=rows_per_card,
        order=order,
        code=code,
        front=table.get("front", str, None),
        back=table.get("back", str, None),
        balance=_balance(table, fields) if has_targets else None,
        pricing=None if has_targets or rows_per_card > 1 else _pricing(table, fields),
    )


def _pricing(kind: Settings, fields: dict[str, Field]) -> Pricing | None:
    """Reads the price and the weights. A number that is called `cost` needs no declaring."""
    table = kind.table("balance")
    table.allow("cost", "worth")
    numbers = [name for name, field in fields.items() if field.type in ("integer", "number")]
    if (cost := table.get("cost", str, "cost")) not in numbers:
        if "balance" not in kind:
            return None
        raise table.error("cost", f"must name a field of numbers; {did_you_mean(cost, numbers)}")
    worth = table.table("worth")
    lists = [name for name, field in fields.items() if field.type == "list"]
    worth.allow(*(name for name in numbers + lists if name != cost))
    weights = {name: worth.get(name, float) for name in worth.values}
    return Pricing(cost, weights if "worth" in table else None)


def _balance(kind: Settings, fields: dict[str, Field]) -> Balance:
    for column, type_name in (("mode", "choice"), ("points", "integer")):
        name = kind.table("balance").get(column, str, column)
        if (name or column == "points") and getattr(fields.get(name), "type", "") != type_name:
            raise kind.error("balance", f"needs a field '{name}' of type '{type_name}'")
    table = kind.table("balance")
    defaults = Balance._field_defaults
    table.allow(*defaults)
    targets = {key: table.get(key, type(defaults[key])) for key in table.values}
    return Balance(**targets)


def _field(name: str, table: Settings) -> Field:
    if not _FIELD_NAME.fullmatch(name):
        raise table.error("type", "belongs to a field whose name is not letters, digits and _")
    table.allow(
        "type", "required", "printed", "default", "min", "max", "choices", "aliases", "also"
    )
    type_name = table.get("type", str, "text")
    if type_name not in TYPES:
        raise table.error("type", f"is '{type_name}'; {did_you_mean(type_name, TYPES)}")
    field = Field(
        name=name,
        type=type_name,
        required=table.get("required", bool, type_name == "term"),
        printed=table.get("printed", bool, type_name not in _BOOKKEEPING),
        default=1 if type_name == "copies" else None,
        minimum=table.get("min", int, _LEAST.get(type_name)),
        maximum=table.get("max", int, None),
        choices=_choices(table),
        aliases=table.get_list("aliases", str),
        also=table.get_list("also", str),
    )
    if field.also and type_name not in ("integer", "number"):
        raise table.error("also", 'needs type = "integer" or "number"')
    if (type_name == "choice") != bool(field.choices):
        raise table.error("choices", 'and type = "choice" go together')
    if type_name == "status":
        field = replace(field, choices=_STATUSES)
    if "default" not in table:
        return field
    try:
        return replace(field, default=field.parse(str(table.values["default"])))
    except BadValue as cause:
        raise table.error("default", f"does not fit: {cause}") from None


def _choices(table: Settings) -> dict[str, tuple[str, ...]]:
    """Reads a plain list, or a table that gives each choice its aliases."""
    if isinstance(table.values.get("choices"), dict):
        choices = table.table("choices")
        return {choice: choices.get_list(choice, str) for choice in choices.values}
    return dict.fromkeys(table.get_list("choices", str), ())
