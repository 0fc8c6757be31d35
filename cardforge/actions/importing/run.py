"""Bringing an editor's file into a deck, old or new, as one change."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, groupby

from cardforge.actions.editing.suggest import completed, edited, placeholder_note, reference_decks
from cardforge.actions.history.differences import Result
from cardforge.actions.importing.earlier_imports import merge_table, remember
from cardforge.actions.importing.plan import ImportPlan, Settle
from cardforge.balance.dealing import deal
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck, new_row
from cardforge.model.errors import CardforgeError, counted, nearest
from cardforge.model.fields import Row
from cardforge.model.game import Game, Kind
from cardforge.model.progress import Progress, silent
from cardforge.store.draft import Draft
from cardforge.tables.records import Record, Table
from cardforge.workspace import Workspace

_AT_HOME = ("en", "de")

Reader = Callable[[Kind, str | None], Table]
"""Reads the rows for a kind of deck in a language."""


@dataclass(frozen=True)
class NewDeck:
    game: str
    kind: Kind
    language: str | None
    keys: dict[str, object] = field(default_factory=dict)
    """Further keys of its section in game.toml."""


def read_for_new_deck(
    catalog: Catalog, game: str | None, read: Reader, language: str | None
) -> tuple[NewDeck, Table]:
    """Of the kinds of deck that may be meant, takes the first whose columns the file has."""
    readings: list[tuple[Game, Kind, Table]] = []
    refusals = []
    for home, kind in _candidates(catalog, game):
        try:
            readings.append((home, kind, read(kind, language)))
        except CardforgeError as refusal:
            refusals.append(refusal)
    if not readings:
        raise refusals[0]
    home, kind, table = max(readings, key=lambda each: _fit(each[1], each[2]))
    source = table.grid.source
    if not (table.records or table.problems):
        raise CardforgeError(f"{source}: has a header but no rows", *table.grid.reading.advice)
    if language is None and not table.problems:
        terms = [str(record.values.get(kind.label, "")) for record in table.records]
        language = language_told_by(terms if kind.role("term") else [], table)
    if table.records and table.unused_columns > max(1, len(table.records[0].values)):
        table.notes.append(
            f"the deck has no field for {counted(table.unused_columns, 'column')}; "
            "`cardforge new GAME FILE` makes a game from a file's own columns"
        )
    return NewDeck(home.name, kind, language), table


def language_told_by(texts: Sequence[str], table: Table) -> str:
    """The language that leads clearly, or English or German if they lead at all. Else asks."""
    from cardforge.words.languages.recognition import recognise

    language, likeliest = recognise(texts) if texts else (None, ())
    if language is None and likeliest and likeliest[0] in _AT_HOME:
        language = likeliest[0]
    is_plain = all(letter.isascii() for text in texts[:200] for letter in text if letter.isalpha())
    if language is None and (likeliest or not is_plain):
        choice = " or ".join(f"--lang {code}" for code in likeliest) or "--lang CODE"
        raise CardforgeError(f"{table.grid.source}: cannot tell its language; name it: {choice}")
    table.notes.append(f"took the language to be {language or 'en'} (--lang names another)")
    return language or "en"


def _candidates(catalog: Catalog, game_name: str | None) -> list[tuple[Game, Kind]]:
    if game_name:
        game = catalog.game(game_name)
        tables = {spec.kind.name for spec in game.specs.values() if spec.is_table}
        if kinds := [(game, kind) for kind in game.kinds.values() if kind.name not in tables]:
            return kinds
        raise CardforgeError(f"content/{game.name}/game.toml: declares no kind of deck")
    for game in catalog.games.values():
        for kind in game.kinds.values():
            if kind.has_four_terms:
                return [(game, kind)]
    raise CardforgeError(
        "no game here has four-term cards; name the new deck's game with --game, "
        "or make one with `cardforge new GAME FILE`"
    )


def _fit(kind: Kind, table: Table) -> tuple[bool, int]:
    values = table.records[0].values if table.records else {}
    return not kind.lacking(values), len(values)


@dataclass(frozen=True)
class ImportOptions:
    language: str | None = None
    game: str | None = None
    extends: str | None = None
    mark: str | None = None
    prune: bool = False
    dry_run: bool = False
    settle: Settle | None = None


def import_table(
    workspace: Workspace,
    deck_name: str,
    read: Reader,
    options: ImportOptions,
    progress: Progress = silent,
) -> tuple[Result, Table]:
    """Merges rows into a deck. Gives what changed, and what was read."""
    new_deck, table = _read(workspace.store.read(), deck_name, read, options)
    source, prune = table.grid.source, options.prune

    def declared(draft: Draft) -> Deck:
        if new_deck and deck_name not in draft.specs:
            game, kind, language = new_deck.game, new_deck.kind, new_deck.language
            draft.create_deck(deck_name, game, kind, language, **new_deck.keys)
        for key, value in {"language": options.language, "mark": options.mark}.items():
            if value not in (None, getattr(draft.spec(deck_name), key)):
                draft.set_keys(draft.spec(deck_name), **{key: value})
        return draft.deck(deck_name)

    def merged(deck: Deck, catalog: Catalog) -> tuple[Deck, ImportPlan]:
        merge = merge_table(workspace, deck, table, prune, options.settle)
        table.refuse_if_faulty(f"content/{deck.spec.game}/game.toml")
        return applied(deck, merge, progress, catalog), merge

    # Suggesting and dealing take time, so they hold the lock only if someone wrote meanwhile.
    summary = f"import {deck_name} {source}{' --prune' if prune else ''}"
    with workspace.change(summary, dry_run=True) as rehearsal:
        seen = declared(rehearsal)
        others = _snapshot(rehearsal, seen, table)
    _number_after_base(table, seen)
    after, merge = merged(seen, others)
    with workspace.change(summary, options.dry_run) as draft:
        deck = declared(draft)
        if deck != seen or draft.taken_numbers(deck_name) != others.taken_numbers(deck_name):
            after, merge = merged(deck, draft)
        draft.put(after)
        remember(draft, merge, deck, after)
    table.grid.reading.warnings += _still_rejected(after, table)
    result = replace(
        Result.of(draft),
        counts={"repeated": merge.repeats, "missing": merge.missing, "pool": len(after.pool)},
        notes=[*(f"{source}: {note}" for note in table.notes), *_notes(after, merge)],
    )
    return result, table


def applied(
    deck: Deck, merge: ImportPlan, progress: Progress = silent, catalog: Catalog | None = None
) -> Deck:
    """The deck with a merge's rows, suggestions for what the new ones lack, and cards for them."""
    updates = {id: edited(deck.spec, deck.by_id[id], each) for id, each in merge.updates.items()}
    taken = catalog.taken_numbers(deck.name) if catalog else set()
    added = completed(deck.spec, list(_new_rows(deck, merge.additions, taken)), progress, catalog)
    deck = deck.with_rows([*deck.updated(updates).without(merge.removals).rows, *added])
    card = deck.kind.role("card")
    lacks_cards = card and any(card not in record.values for record in merge.additions)
    cards_to_be = len(deck.in_play.rows) // deck.kind.rows_per_card
    has_room = deck.spec.cards is None or cards_to_be <= deck.spec.cards
    is_due = lacks_cards and has_room and deck.pool
    return deal(deck, taken=taken, progress=progress) if is_due else deck


def _read(
    catalog: Catalog, name: str, read: Reader, options: ImportOptions
) -> tuple[NewDeck | None, Table]:
    spec = catalog.specs.get(name)
    if spec and options.extends not in (None, spec.extends):
        raise CardforgeError(
            f"{name} exists already; --extends is for a new deck, so choose another name, "
            f"or set `extends` in content/{spec.game}/game.toml"
        )
    model = spec or (catalog.spec(options.extends) if options.extends else None)
    if model is None:
        new_deck, table = read_for_new_deck(catalog, options.game, read, options.language)
        if similar := nearest(name, catalog.specs, cutoff=0.85):
            table.notes.append(f"{name} is a new deck; did you mean '{similar}'?")
        return new_deck, table
    if options.game and catalog.game(options.game).name != model.game:
        raise CardforgeError(f"{model.name} is a deck of {model.game}; leave --game out")
    table = read(model.kind, language := options.language or model.language)
    if spec:
        return None, table
    if model.is_table:
        raise CardforgeError(f"--extends {model.name}: that is a table, and has no cards")
    if not options.mark:
        table.notes.append("without --mark TEXT, nothing on its cards tells the expansion apart")
    keys = {"extends": model.name, "first_card": catalog.next_card(model.name)}
    return NewDeck(model.game, model.kind, language, keys), table


def _snapshot(draft: Draft, deck: Deck, table: Table) -> Catalog:
    """The decks that bear on this one's new rows, to be used after the draft has closed."""
    may_borrow = not all(record.fingerprint for record in table.records)
    decks = [*draft.family(deck.name), *(reference_decks(draft, deck.spec) if may_borrow else ())]
    rows = {each.name: each.rows for each in decks}
    return Catalog(draft.games, lambda spec: rows.get(spec.name, ()))


def _number_after_base(table: Table, deck: Deck) -> None:
    """An expansion's file may count its cards from 1."""
    card, first = deck.kind.role("card"), deck.spec.first_card
    if not (card and first and deck.spec.extends) or any(r.fingerprint for r in table.records):
        return
    numbered = [record.values for record in table.records if record.values.get(card)]
    if any(int(values[card] or 0) < first for values in numbered):
        for values in numbered:
            values[card] = int(values[card] or 0) + first - 1
        table.notes.append(f"its card 1 is card {first:,}, after those of {deck.spec.extends}")


def _still_rejected(deck: Deck, table: Table) -> Iterator[str]:
    """A bare term that meets its own rejected row changes nothing, and so no lint would see it."""
    from cardforge.checks.lints.unwanted import story

    rejected = {row[deck.kind.label]: row for row in deck.rows if deck.is_rejected(row)}
    for record in table.records if rejected else ():
        row, status = rejected.get(record.values.get(deck.kind.label)), deck.kind.role("status")
        if row and not (record.values.get(deck.kind.key) or record.values.get(status or "")):
            yield f"rejected-term: {story(deck, row)}"


def _new_rows(deck: Deck, records: list[Record], of_family: set[int]) -> Iterator[Row]:
    """A line that holds a whole card of new terms, but no number, becomes the next card."""
    card = deck.kind.role("card") or ""
    taken = (values.get(card) for values in (*deck.rows, *(each.values for each in records)))
    last = max((int(number) for number in taken if number), default=(deck.spec.first_card or 1) - 1)
    numbers = (number for number in count(last + 1) if number not in of_family)
    for _, group in groupby(records, key=lambda record: record.line):
        line = list(group)
        is_card = len(line) == len(line[0].card_mates) and not line[0].values.get(card)
        place = {card: next(numbers)} if card and is_card else {}
        yield from (new_row(deck.kind, {**record.values, **place}) for record in line)


def _notes(deck: Deck, merge: ImportPlan) -> Iterator[str]:
    if merge.repeats:
        yield f"{counted(merge.repeats, 'repeated row')} taken once"
    if merge.new_ids:
        yield f"gave {counted(merge.new_ids, 'row')} a new id in place of the file's"
    yield from merge.notes
    if merge.stay_removed:
        yield f"left out {counted(merge.stay_removed, 'row')} removed since the export"
    yield from placeholder_note(deck.spec, [record.values for record in merge.additions])
    if merge.additions and deck.pool:
        can_deal = len(deck.pool) >= deck.kind.rows_per_card
        hint = f"`cardforge deal {deck.name}` makes cards" if can_deal else "too few for a card"
        yield f"{counted(len(deck.pool), 'term')} left in the pool, on no card ({hint})"
