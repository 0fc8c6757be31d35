"""Reads a file as the decks of a new game: which sheets, which fields, and their declarations."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import tomlkit

from cardforge.actions.importing.run import language_told_by
from cardforge.actions.new_game.contents import cost_among, for_the_back
from cardforge.actions.new_game.doubts import read_sheet
from cardforge.actions.new_game.emoji import missing_emoji
from cardforge.actions.new_game.sheet_choice import only_sheet
from cardforge.checks.lints.garbled import ungarbled
from cardforge.model.deck import Deck, new_row
from cardforge.model.errors import CardforgeError, counted, did_you_mean, listed, quoted
from cardforge.model.fields import Field, as_text, tidy
from cardforge.model.game import FORMAT
from cardforge.model.game_file import parse_game
from cardforge.model.questions import Answer
from cardforge.store.draft import refuse_language
from cardforge.tables.formats.toml import toml_item, toml_key
from cardforge.tables.formats.workbook import sheet_grids
from cardforge.tables.grid import DateCell, NumberCell, UnusableCell
from cardforge.tables.read import ReadOptions
from cardforge.tables.readings.card_titles import means
from cardforge.tables.readings.cell_cleanup import categories_filled_down, lists_divided
from cardforge.tables.readings.column_matcher import Column
from cardforge.tables.readings.inference import Inferred, infer, is_failed
from cardforge.tables.readings.reading import Reading
from cardforge.tables.records import Table, read_records


class NewOptions(NamedTuple):
    reading: ReadOptions = ReadOptions()
    sheets: Sequence[str] = ()
    deck: str | None = None
    token: str | None = None
    """The shape of its pieces, if they are no cards."""

    def with_answer(self, answer: Answer) -> "NewOptions":
        pairs = zip(answer[::2], answer[1::2], strict=True)
        sheets = self.sheets or [value for flag, value in pairs if flag == "--sheet"]
        return self._replace(reading=self.reading.with_answer(answer), sheets=sheets)


class Plan(NamedTuple):
    """One deck, with a kind of its own."""

    declarations: str
    deck: Deck
    found: list[Inferred]
    table: Table


def planned(game: str, data: bytes, source: str, options: NewOptions) -> list[Plan]:
    """Plans a deck for each sheet, or raises an `OpenQuestion`."""
    refuse_language(options.reading.language)
    sheets: Sequence[str | None] = [*dict.fromkeys(options.sheets)] or [
        only_sheet(sheet_grids(data, source), source, may_be_several=not options.deck)
    ]
    if options.deck and sheets[1:]:
        raise CardforgeError("--deck names one deck", cure="give it one --sheet at a time")
    if options.sheets and not sheet_grids(data, source):
        raise CardforgeError(f"{source}: is no workbook, so it has no sheets")
    how = options.reading._replace(mappings=())
    readings = [read_sheet(data, source, how._replace(sheet=x), not sheets[1:]) for x in sheets]
    others = [quoted(each) for each in sheet_grids(data, source) if each not in sheets]
    if others and sheets[0] and (sheets[1:] or not options.sheets):
        readings[0] = readings[0].noting(f"did not read {listed(others)} (--sheet names another)")
    titles = [tidy(title) for each in readings for title in each.titles]
    for text in options.reading.mappings:
        if not any(_mapped(each, [text]) for each in readings):
            hint = did_you_mean(column := text.rpartition("=")[0], filter(None, titles))
            cause = f"has no column {quoted(column)}; {hint}" if "=" in text else "needs a ="
            raise CardforgeError(f"{source}: --map {quoted(text)}: {cause}")
    names: list[tuple[str, str | None]]
    if sheets[1:]:
        own = ["-".join(re.findall(r"[^\W_]+", (each or "").lower())) for each in sheets]
        own = [each if own.count(each) == 1 else f"{each}{n}" for n, each in enumerate(own, 1)]
        names = [
            (f"{game}-{each}"[:60], _title(x or "")) for each, x in zip(own, sheets, strict=True)
        ]
    else:
        deck = options.deck or game
        names = [(deck, None if deck == game else _title(deck.removeprefix(f"{game}-")))]
    pairs = zip(names, readings, strict=True)
    return [_plan(game, name, title, reading, options) for (name, title), reading in pairs]


def game_heading(game: str) -> str:
    """Writes the top of `game.toml`."""
    return tomlkit.dumps({"format": FORMAT, "title": _title(game)})


def _mapped(reading: Reading, mappings: Sequence[str]) -> dict[int, str]:
    """Finds the places of the columns that each `COLUMN=FIELD` names, by title or number."""
    return {
        place: name.strip()
        for column, _, name in (each.rpartition("=") for each in mappings)
        for place, title in enumerate(reading.titles)
        if column and tidy(column).lower() in (tidy(title).lower(), str(place + 1))
    }


def _plan(game: str, name: str, title: str | None, reading: Reading, options: NewOptions) -> Plan:
    if long := [x.number for x in reading.body if "".join(x.cells[len(reading.titles) :]).strip()]:
        lacking = max(len(line.cells) for line in reading.body) - len(reading.titles)
        reading = replace(reading, titles=[*reading.titles, *[""] * lacking]).noting(
            f"found more cells than titles in line {long[0]}; is a separator unquoted?"
        )
    found, reading = infer(reading, _mapped(reading, options.reading.mappings))
    kind_name = (options.token and "token") or "card" if name == game else name
    declared = _kind_declared(kind_name, name, found, options.token)
    kind = parse_game(game, declared).kinds[kind_name]
    columns = {at: Column(kind.fields[each.field.name]) for at, each in reading.columns.items()}
    reading = lists_divided(categories_filled_down(replace(reading, columns=columns)))
    table = read_records(_with_usable_cells(reading), kind)
    table.refuse_if_faulty()
    table.warnings += _doubts(found, table)
    types = {each.field.type for each in found}
    if "integer" in types and "copies" not in types:
        table.notes.append("took each row for one card (--map COLUMN=copies names a count)")
    language = options.reading.language or _language(found, table)
    keys: dict[str, object] = {"kind": kind_name, "title": title, "language": language}
    shape = not options.sheets[1:] and options.reading.shape
    chosen = {"--sheet": options.sheets and table.grid.sheet, "--shape": shape}
    if answer := [word for pair in chosen.items() if pair[1] for word in pair]:  # For `import`.
        keys["answers"] = toml_item({Path(table.grid.source).name: answer})
    declared += (
        f"\n# A deck of that kind. Its cards are in {name}.csv, beside this file.\n"
        f"[decks.{toml_key(name)}]\n{tomlkit.dumps({k: v for k, v in keys.items() if v})}"
    )
    spec = parse_game(game, declared).specs[name]
    rows = [new_row(spec.kind, record.values) for record in table.records]
    return Plan(declared, Deck(spec, rows), found, table)


def _with_usable_cells(reading: Reading) -> Reading:
    """Takes a date as it is shown, mends garbled text, and empties what its field refuses."""
    warnings = list(reading.grid.warnings)
    for place, (field, _) in reading.columns.items():
        cells, causes = zip(*(_usable(cell, field) for cell in reading.cells(place)), strict=True)
        if any(causes) or any(isinstance(cell, UnusableCell) for cell in reading.cells(place)):
            reading = reading.with_cells(place, cells)
        if odd := [(x.number, why) for x, why in zip(reading.body, causes, strict=True) if why]:
            more = f" (and {len(odd) - 1:,} more)" if odd[1:] else ""
            warnings.append(f"{reading.grid.place(odd[0][0])}: {odd[0][1]}{more}")
    return replace(reading, grid=replace(reading.grid, warnings=tuple(warnings)))


def _usable(cell: str, field: Field) -> tuple[str, str]:
    if isinstance(cell, DateCell):
        text = cell.shown or cell[:]
        return text, f"{field.name} is {quoted(text)}, which the sheet holds as a date"
    text = cell.bare if field.is_numeric and isinstance(cell, NumberCell) else cell[:]
    if is_failed(cell) or (text.strip() and not field.accepts(text)):
        return "", f"left out {quoted(cell)}, which {field.name} cannot hold"
    meant = ungarbled(text, field) or text
    return meant, "" if meant == text else f"mended the garbled letters of {quoted(meant)}"


def _doubts(found: Sequence[Inferred], table: Table) -> Iterator[str]:
    """Says what the cards will lack."""
    source = table.grid.source
    if untitled := [each.places[0] + 1 for each in found[1:] if each.title.startswith("column ")]:
        yield (
            f"{source}: {counted(len(untitled), 'column')} without a title, labelled by "
            f"number; add titles, or name each as in --map {untitled[0]}=cost"
        )
    name = next((each for each in found if means(each.field.name, "name")), found[0])
    if lines := [x.line for x in table.records if x.values[name.field.name] is None]:
        cards = counted(len(lines), "card")
        yield f"{table.grid.place(lines[0])}: {name.title} is empty, on {cards} in all"


def _language(found: Sequence[Inferred], table: Table) -> str | None:
    """Tells the cards' language. Made-up names tell none, and a game prints without."""
    worded = [e.field.name for e in found if not e.field.is_numeric and not e.is_picture]
    texts = [as_text(record.values[name]) for record in table.records[:200] for name in worded]
    with suppress(CardforgeError):
        return language_told_by([text[:200] for text in texts if text], table)
    table.notes.append("could not tell its language, and so gave it none (--lang names one)")
    return None


def _kind_declared(kind: str, deck: str, found: Sequence[Inferred], token: str | None) -> str:
    fields = [each.field for each in sorted(found, key=lambda each: each.places)]
    fields += [] if any(each.type == "copies" for each in fields) else [Field("copies", "copies")]
    look = {"front": f"{deck}-front"}
    if not token or for_the_back(found):
        look["back"] = f"{deck}-back"
    lines = [
        "\n# A kind of deck: its look (files in templates/), and the field that names a card.",
        f"[kinds.{toml_key(kind)}]",
        tomlkit.dumps(look | {"label": found[0].field.name}),
        "# The columns. A type is text (if none is given), integer, number, choice, or list, whose",
        "# entries are joined by +. A choice takes only the values listed: add new ones here.",
        "# `copies` says how often a card is printed, and `aliases` are other titles for `import`.",
        f"[kinds.{toml_key(kind)}.fields]",
        tomlkit.dumps({each.name: toml_item(_settings(each)) for each in fields}),
    ]
    if cost := cost_among([each for each in fields if each.is_numeric]):
        lines += [f"[kinds.{toml_key(kind)}.balance]", tomlkit.dumps({"cost": cost.name})]
    return "\n".join(lines)


def _settings(field: Field) -> dict[str, object]:
    settings: dict[str, object] = {} if field.type == "text" else {"type": field.type}
    lists = {"choices": field.choices, "also": field.also, "aliases": field.aliases}
    settings |= {key: list(entries) for key, entries in lists.items() if entries}
    return settings if field.printed else settings | {"printed": False}


def _title(name: str) -> str:
    for emoji in missing_emoji(name):
        name = name.replace(emoji, "")
    return " ".join(word[0].upper() + word[1:] for word in re.findall(r"[^-_ ]+", name))
