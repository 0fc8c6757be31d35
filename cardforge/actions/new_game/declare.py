"""A spreadsheet becomes a game: its declaration, its first deck and templates that print it."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import tomlkit

from cardforge.actions.history.differences import Result
from cardforge.actions.importing.run import language_told_by
from cardforge.actions.new_game.pictures import SheetPictures
from cardforge.actions.new_game.templates import Content, starter_back, starter_front
from cardforge.model.deck import Deck, new_row
from cardforge.model.errors import CardforgeError, counted, quoted
from cardforge.model.fields import Field, as_text
from cardforge.model.game_file import FORMAT, NAME_RULE, is_language, is_name, parse_game
from cardforge.model.questions import Answer, Ask, OpenQuestion, unanswered, with_tried_choices
from cardforge.printing.templates.faces import find_problems
from cardforge.tables.formats.toml import toml_item, toml_key
from cardforge.tables.read import ReadOptions, read_file
from cardforge.tables.readings.cell_cleanup import categories_filled_down, lists_divided
from cardforge.tables.readings.column_matcher import ANY_CARD, Column
from cardforge.tables.readings.inference import Inferred, infer
from cardforge.tables.records import Table, read_records
from cardforge.workspace import Workspace

_MOST_CARDS_TRIED = 2_000


def new_game(
    workspace: Workspace,
    name: str,
    data: bytes,
    source: str,
    options: ReadOptions,
    dry_run: bool,
    ask: Ask = unanswered,
) -> tuple[Result, Table]:
    """Makes the game as one change. Pictures are looked for beside the file `source`."""
    _refuse_name(workspace, name)

    def sample(answer: Answer) -> list[str]:
        deck = planned(name, data, source, options.with_answer(answer))[1]
        return [*map(deck.label_of, deck.rows)]

    try:
        declarations, deck, found, table = planned(name, data, source, options)
    except OpenQuestion as question:
        answer = ask(with_tried_choices(question, sample))
        declarations, deck, found, table = planned(name, data, source, options.with_answer(answer))
    pictures = SheetPictures(workspace.templates_dir, name, Path(source).parent)
    contents = [
        Content(
            each.field,
            each.title,
            values,
            pictures.keys(each.field, values) if each.is_picture else None,
        )
        for each in found
        if each.field.printed and each.field.type != "copies"
        if (values := sorted({as_text(row[each.field.name]) for row in deck.rows} - {""}))
    ]
    front, shown = _front_that_fits(deck, contents)
    files = {f"{name}-front.toml": front.encode(), f"{name}-back.toml": starter_back().encode()}
    files |= pictures.placeholder()
    with workspace.change(f"new {name} {source}", dry_run) as draft:
        draft.create_game(name, declarations)
        draft.put(draft.deck(name).with_rows(deck.rows))
        for path, content in files.items():
            draft.write_file(f"templates/{path}", content)
        if not dry_run:
            pictures.copy()
    notes = [f"{source}: {note}" for note in table.notes] + pictures.notes
    notes += _left_out(name, found, contents, shown)
    return replace(Result.of(draft), counts={"cards": deck.card_count}, notes=notes), table


def planned(
    name: str, data: bytes, source: str, options: ReadOptions
) -> tuple[str, Deck, list[Inferred], Table]:
    """The text of game.toml, the first deck, its fields, and what was read."""
    if options.language is not None and not is_language(options.language):
        raise CardforgeError(f"{quoted(options.language)} is not a language code such as en or de")
    found, table = _read(name, data, source, options)
    declarations = _declarations(name, found, options.language or _language(found, table))
    spec = parse_game(name, declarations).specs[name]
    deck = Deck(spec, [new_row(spec.kind, record.values) for record in table.records])
    return declarations, deck, found, table


def _refuse_name(workspace: Workspace, name: str) -> None:
    if not is_name(name):
        raise CardforgeError(f"{quoted(name)} cannot be a game's name; {NAME_RULE}")
    if name in workspace.store.read().games:
        raise CardforgeError(
            f"there is a game '{name}' already; choose another name, "
            "or bring the file's changes in with `cardforge import DECK FILE`"
        )
    for side in ("front", "back"):
        if (workspace.templates_dir / f"{name}-{side}.toml").exists():
            raise CardforgeError(f"templates/{name}-{side}.toml is in the way; choose another name")


def _read(
    name: str, data: bytes, source: str, options: ReadOptions
) -> tuple[list[Inferred], Table]:
    found, reading = infer(read_file(data, source, ANY_CARD, options))
    kind = parse_game(name, _declarations(name, found, None)).specs[name].kind
    columns = {at: Column(kind.fields[each.field.name]) for at, each in reading.columns.items()}
    reading = lists_divided(categories_filled_down(replace(reading, columns=columns)))
    table = read_records(reading, kind)
    table.refuse_if_faulty()
    return found, table


def _language(found: Sequence[Inferred], table: Table) -> str | None:
    """Made-up names tell none, and a game prints without."""
    worded = [e.field.name for e in found if not e.field.is_numeric and not e.is_picture]
    texts = [as_text(record.values[name]) for record in table.records[:200] for name in worded]
    with suppress(CardforgeError):
        return language_told_by([text[:200] for text in texts if text], table)
    table.notes.append("could not tell its language, and so gave it none (--lang names one)")
    return None


def _declarations(name: str, found: Sequence[Inferred], language: str | None) -> str:
    fields = [each.field for each in sorted(found, key=lambda each: each.places)]
    fields += [] if any(each.type == "copies" for each in fields) else [Field("copies", "copies")]
    words = name.replace("-", " ").replace("_", " ").split()
    title = " ".join(word[0].upper() + word[1:] for word in words)
    label = found[0].field.name
    lines = [
        tomlkit.dumps({"format": FORMAT, "title": title}),
        "# A kind of deck: its look (two files in templates/), and the field that names a card.",
        "[kinds.card]",
        tomlkit.dumps({"front": f"{name}-front", "back": f"{name}-back", "label": label}),
        "# The columns. A type is text (if none is given), integer, number, choice, or list, whose",
        "# entries are joined by +. A choice takes only the values listed: add new ones here.",
        "# `copies` says how often a card is printed, and `aliases` are other titles for `import`.",
        "[kinds.card.fields]",
        tomlkit.dumps({each.name: toml_item(_settings(each)) for each in fields}),
        f"# A deck of that kind. Its cards are in {name}.csv, beside this file.",
        f"[decks.{toml_key(name)}]",
        tomlkit.dumps({"kind": "card"} | ({"language": language} if language else {})),
    ]
    return "\n".join(lines)


def _settings(field: Field) -> dict[str, object]:
    settings: dict[str, object] = {} if field.type == "text" else {"type": field.type}
    settings |= {"choices": list(field.choices)} if field.choices else {}
    settings |= {"aliases": list(field.aliases)} if field.aliases else {}
    return settings if field.printed else settings | {"printed": False}


def _front_that_fits(deck: Deck, contents: list[Content]) -> tuple[str, list[Content]]:
    """The starter only estimates, so the real layout has the last word. May hide `contents`."""
    crowded: set[str] = set()
    by_length = sorted(deck.rows, key=lambda row: -sum(map(len, map(as_text, row.values()))))
    blank = dict.fromkeys(deck.kind.fields) | {"copies": 1}
    with tempfile.TemporaryDirectory() as folder:

        def faults(shown: Sequence[Content]) -> set[str]:
            names = ["id", *(each.field.name for each in shown if not each.picture)]
            rows = (blank | {n: row[n] for n in names} for row in by_length[:_MOST_CARDS_TRIED])
            return {problem.code for problem in find_problems(deck.with_rows(rows), Path(folder))}

        Path(folder, f"{deck.name}-back.toml").write_text(starter_back(), "utf-8")
        while True:
            kept = [each for each in contents if each.field.name not in crowded]
            front, shown = starter_front(kept, contents)
            Path(folder, f"{deck.name}-front.toml").write_text(front, "utf-8")
            by_content = {each: faults([each]) for each in shown} if faults(shown) else {}
            overflowing = [each for each in by_content if "overflow" in by_content[each]]
            unsettable = [each for each in by_content if "missing-glyph" in by_content[each]]
            if overflowing:
                crowded.add(overflowing[-1].field.name)
            elif unsettable and contents[0] not in unsettable and not faults([]):
                contents[:] = [
                    replace(e, is_hidden=True) if e in unsettable else e for e in contents
                ]
            else:  # Cards without their names are no use, so `print` is left to ask for a font.
                return front, shown


def _left_out(
    name: str, found: Sequence[Inferred], contents: Sequence[Content], shown: Sequence[Content]
) -> Iterator[str]:
    if crowded := [each.field.name for each in contents if each not in shown]:
        yield (
            f"templates/{name}-front.toml has no room for {counted(len(crowded), 'field')}, "
            f"stored but not shown: {', '.join(crowded)}"
        )
    if hidden := [each.field.name for each in shown if each.is_hidden]:
        yield (
            f"the fonts lack characters of {', '.join(hidden)}, so templates/{name}-front.toml "
            "hides it; name a fallback font or [symbols] there, and delete `hidden = true`"
        )
    printable = {"copies", *(each.field.name for each in contents)}
    if silent := [each.field.name for each in found if each.field.name not in printable]:
        yield f"stored but not shown, being empty or for the designer alone: {', '.join(silent)}"
