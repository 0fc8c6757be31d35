"""Brings an editor's file into a deck, old or new, as one change: read, decide, plan, write."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, groupby

from cardforge.actions.checking.nearest import notes_on_new_terms
from cardforge.actions.editing.suggest import completed, edited
from cardforge.actions.history.differences import Result
from cardforge.actions.importing.answers import settled
from cardforge.actions.importing.export import exported_from
from cardforge.actions.importing.plan import ImportPlan, ImportPlanner, Settle
from cardforge.actions.importing.taken_out import leave_out
from cardforge.balance.dealing import deal
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck, how_to_get_cards, new_row
from cardforge.model.errors import CardforgeError, counted, nearest
from cardforge.model.fields import Row
from cardforge.model.game import DeckSpec, Game, Kind
from cardforge.model.progress import Progress, silent
from cardforge.model.questions import Ask, Offer, OpenQuestion, unanswered
from cardforge.store.draft import refuse_language, refuse_name
from cardforge.tables.read import ReadOptions
from cardforge.tables.records import Record, Table
from cardforge.workspace import Workspace

_AT_HOME = ("en", "de")

Reader = Callable[[Kind, ReadOptions], Table]
"""Reads the rows for a kind of deck."""


@dataclass(frozen=True)
class ImportOptions:
    reading: ReadOptions
    file: str = ""
    """The name under which the deck remembers an answer."""
    game: str | None = None
    extends: str | None = None
    mark: str | None = None
    title: str | None = None
    keeps_out: bool = False
    """Whether a term that was taken out of the deck stays out."""
    is_shipped: bool = False
    """Whether the file is a shipped deck's, and so knows nothing of its owner's edits."""
    prune: bool = False
    dry_run: bool = False
    check_removal: Callable[[str], None] | None = None
    """Is told of a large removal, and raises unless it is meant."""
    settle: Settle | None = None
    ask: Ask = unanswered


def import_table(
    workspace: Workspace,
    deck_name: str,
    read: Reader,
    options: ImportOptions,
    progress: Progress = silent,
) -> tuple[Result, Table]:
    """Merges rows into a deck. Gives what changed, and what was read."""
    catalog = workspace.store.read()
    is_new = deck_name not in catalog.specs
    earlier = () if is_new else catalog.spec(deck_name).answers.get(options.file, ())
    attempt = partial(_read, catalog, deck_name, read, options)
    spec, table, answer = settled(attempt, options.reading, options.ask, earlier, catalog)
    _refuse_other_language(catalog, spec, table)
    _number_after_base(table, spec)

    def planned(catalog: Catalog) -> tuple[ImportPlan, Deck]:
        deck = catalog.deck(deck_name)
        plan = _plan(workspace, deck, table, options)
        table.refuse_if_faulty(f"content/{spec.game}/game.toml")
        if options.check_removal and (loss := plan.large_loss(deck, table.grid.source)):
            options.check_removal(loss)
        return plan, applied(deck, plan, catalog, progress)

    # Suggesting and dealing take time, so they hold the lock only if someone wrote meanwhile.
    seen = _declaring(catalog, spec)
    before = seen.deck(deck_name), seen.taken_numbers(deck_name)
    plan, after = planned(seen)
    summary = f"import {deck_name} {table.grid.source}{' --prune' if options.prune else ''}"
    with workspace.change(summary, options.dry_run) as draft:
        if is_new and deck_name not in draft.specs:
            keys = {"extends": spec.extends, "first_card": spec.first_card}
            draft.create_deck(deck_name, spec.game, spec.kind, spec.language, **keys)
        given = {"language": options.reading.language, "mark": options.mark, "title": options.title}
        for key, value in given.items():
            if value not in (None, getattr(draft.spec(deck_name), key)):
                draft.set_keys(draft.spec(deck_name), **{key: value})
        if options.file and answer not in ((), earlier):
            answers = {**draft.spec(deck_name).answers, options.file: answer}
            draft.set_keys(draft.spec(deck_name), answers=answers)
        if (draft.deck(deck_name), draft.taken_numbers(deck_name)) != before:
            plan, after = planned(draft)
        draft.put(after)
        if plan.remember:
            plan.remember(draft, after)
    table.warnings += _still_rejected(after, table)
    new = [row for id, row in after.by_id.items() if id not in before[0].by_id]
    related = notes_on_new_terms(workspace, [after, *seen.family(deck_name)], new)
    result = replace(
        Result.of(draft),
        counts={
            "repeated": plan.repeats,
            "left_out": plan.left_out,
            "missing": plan.missing,
            "pool": len(after.pool),
        },
        preview=_declaring(catalog, after.spec, after.rows) if options.dry_run else None,
        notes=[
            *(f"{table.grid.source}: {note}" for note in table.notes),
            *_notes(after, plan),
            *related,
        ],
    )
    return result, table


def _read(
    catalog: Catalog, name: str, read: Reader, options: ImportOptions, how: ReadOptions
) -> tuple[DeckSpec, Table]:
    """Reads the file, and decides how the deck will be declared once it is in."""
    spec = catalog.specs.get(name)
    if spec and options.extends not in (None, spec.extends):
        raise CardforgeError(
            f"{name} exists already; --extends is for a new deck, so choose another name, "
            f"or set `extends` in content/{spec.game}/game.toml"
        )
    if spec is None:
        refuse_name(name, "deck", catalog.specs)
    refuse_language(how.language)
    model = spec or (catalog.spec(options.extends) if options.extends else None)
    if model is None:
        spec, table = _read_for_new_deck(catalog, name, read, options, how)
    elif options.game and catalog.game(options.game).name != model.game:
        raise CardforgeError(f"{model.name} is a deck of {model.game}; leave --game out")
    else:
        table = read(model.kind, how._replace(language=how.language or model.language))
        if not (spec or options.mark):
            table.notes.append(
                "without --mark TEXT, nothing on its cards tells the expansion apart"
            )
        spec = spec or _expansion(catalog, name, model)
    language, mark = how.language or spec.language, options.mark or spec.mark
    return spec._replace(language=language, mark=mark, title=options.title or spec.title), table


def _expansion(catalog: Catalog, name: str, base: DeckSpec) -> DeckSpec:
    if base.is_table:
        raise CardforgeError(f"--extends {base.name}: that is a table, and has no cards")
    return DeckSpec(name, base.game, base.kind, f"{name}.csv", base.title, base.language)._replace(
        card_total=base.card_total,
        extends=base.name,
        base=base.base or base,
        first_card=catalog.next_card(base.name),
    )


def _read_for_new_deck(
    catalog: Catalog, name: str, read: Reader, options: ImportOptions, how: ReadOptions
) -> tuple[DeckSpec, Table]:
    """Reads the file for each kind of deck that may be meant, and takes the one that fits best."""
    language = how.language
    readings: list[tuple[Game, Kind, Table]] = []
    refusals = []
    for home, kind in _candidates(catalog, options.game):
        try:
            readings.append((home, kind, read(kind, how)))
        except CardforgeError as refusal:
            refusals.append(refusal)
    if not readings:
        raise refusals[0]
    home, kind, table = max(readings, key=lambda each: _fit(each[1], each[2]))
    source = table.grid.source
    if not (table.records or table.problems):
        raise CardforgeError(f"{source}: has a header but no rows", advice=table.advice)
    if language is None and not table.problems:
        language = language_told_by(table.labels(kind) if kind.role("term") else [], table)
        if language not in _AT_HOME:  # Its headings may name modes in that language.
            told, table = table.notes[-1], read(kind, how._replace(language=language))
            table.notes.append(told)
    if table.records and table.unused_columns > max(1, len(table.records[0].values)):
        table.notes.append(
            f"the deck has no field for {counted(table.unused_columns, 'column')}; "
            "`cardforge new GAME FILE` makes a game from a file's own columns"
        )
    if similar := nearest(name, catalog.specs, cutoff=0.85):
        table.notes.append(f"{name} is a new deck; did you mean '{similar}'?")
    return DeckSpec(name, home.name, kind, f"{name}.csv", home.title, language), table


def language_told_by(texts: Sequence[str], table: Table) -> str:
    """Names the language that leads clearly, or English or German if they lead. Else asks."""
    from cardforge.words.languages.recognition import recognise

    language, likeliest = recognise(texts) if texts else (None, ())
    if language is None and likeliest and likeliest[0] in _AT_HOME:
        language = likeliest[0]
    is_plain = all(letter.isascii() for text in texts[:200] for letter in text if letter.isalpha())
    cause = f"{table.grid.source}: cannot tell its language"
    if language is None and likeliest:
        raise OpenQuestion(cause, [Offer(("--lang", x), f"in the language {x}") for x in likeliest])
    if language is None and not is_plain:
        raise CardforgeError(cause, cure="name it: --lang CODE")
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
        "no game here has four-term cards",
        cure="name the new deck's game with --game, or make one with `cardforge new GAME FILE`",
    )


def _fit(kind: Kind, table: Table) -> tuple[bool, int]:
    values = table.records[0].values if table.records else {}
    return not kind.lacking(values), len(values)


def _declaring(catalog: Catalog, spec: DeckSpec, rows: Sequence[Row] | None = None) -> Catalog:
    """Gives the catalog as it will be with the deck so declared, and perhaps with these rows."""
    game = catalog.game(spec.game)
    games = {**catalog.games, game.name: game._replace(specs={**game.specs, spec.name: spec})}
    if rows is None:
        rows = catalog.deck(spec.name).rows if spec.name in catalog.specs else []
    return Catalog(games, lambda each: rows if each is spec else catalog.deck(each.name).rows)


def _plan(workspace: Workspace, deck: Deck, table: Table, options: ImportOptions) -> ImportPlan:
    if not any(record.fingerprint for record in table.records):
        plan = ImportPlanner(deck, table).plan(options.prune)
        if options.is_shipped and plan.updates:
            raise CardforgeError(
                f"{table.grid.source}: is a shipped deck, and would overwrite any edits of yours "
                f"in {counted(len(plan.updates), 'row')} of {deck.name}",
                cure="`cardforge upgrade --terms` keeps them, and --prefer file does not",
            )
        if options.keeps_out and plan.additions and deck.kind.role("term") and deck.rows:
            leave_out(plan, deck, workspace, table.grid.source)
        return plan
    from cardforge.actions.importing.three_way import plan_export

    return plan_export(workspace, deck, table, options.prune, options.settle)


def applied(deck: Deck, plan: ImportPlan, catalog: Catalog, progress: Progress = silent) -> Deck:
    """Carries out a plan, with suggestions for what the new rows lack, and cards for them."""
    updates = {id: edited(deck.spec, deck.by_id[id], each) for id, each in plan.updates.items()}
    taken = catalog.taken_numbers(deck.name)
    added = completed(deck.spec, list(_new_rows(deck, plan.additions, taken)), progress, catalog)
    deck = deck.with_rows([*deck.updated(updates).without(plan.removals).rows, *added])
    card = deck.kind.role("card")
    lacks_cards = card and any(card not in record.values for record in plan.additions)
    cards_to_be = len(deck.in_play.rows) // deck.kind.rows_per_card
    has_room = deck.spec.cards is None or cards_to_be <= deck.spec.cards
    is_due = lacks_cards and has_room and deck.pool
    return deal(deck, taken=taken, progress=progress) if is_due else deck


def _refuse_other_language(catalog: Catalog, spec: DeckSpec, table: Table) -> None:
    """Refuses the export of a deck in another language, unless it begins this one."""
    source = exported_from(catalog, table)
    if source and source.name != spec.name and spec.name in catalog.specs:
        deck, key = catalog.deck(spec.name), spec.kind.key
        is_akin = any(each.values.get(key) in deck.by_id for each in table.records)
        if deck.rows and not is_akin and source.language != spec.language:
            raise CardforgeError(
                f"{table.grid.source}: is an export of {source.name}, and {spec.name} is in "
                "another language",
                cure="if its terms are meant for this deck, add --map card= --map fingerprint=",
            )


def _number_after_base(table: Table, spec: DeckSpec) -> None:
    """Renumbers the cards of an expansion's file that counts them from 1."""
    card, first = spec.kind.role("card"), spec.first_card
    if not (card and first and spec.extends) or any(r.fingerprint for r in table.records):
        return
    numbered = [record.values for record in table.records if record.values.get(card)]
    if any(int(values[card] or 0) < first for values in numbered):
        for values in numbered:
            values[card] = int(values[card] or 0) + first - 1
        table.notes.append(f"its card 1 is card {first:,}, after those of {spec.extends}")


def _still_rejected(deck: Deck, table: Table) -> Iterator[str]:
    """Warns of each bare term that meets its rejected row. No row changes, so no lint sees it."""
    from cardforge.checks.lints.rejected import story

    rejected = {row[deck.kind.label]: row for row in deck.rows if deck.is_rejected(row)}
    for record in table.records if rejected else ():
        row, status = rejected.get(record.values.get(deck.kind.label)), deck.kind.role("status")
        if row and not (record.values.get(deck.kind.key) or record.values.get(status or "")):
            yield f"rejected-term: {story(deck, row)}"


def _new_rows(deck: Deck, records: list[Record], of_family: set[int]) -> Iterator[Row]:
    """Makes rows of the records. A line with a whole card but no number becomes the next card."""
    card = deck.kind.role("card") or ""
    taken = (values.get(card) for values in (*deck.rows, *(each.values for each in records)))
    last = max((int(number) for number in taken if number), default=(deck.spec.first_card or 1) - 1)
    numbers = (number for number in count(last + 1) if number not in of_family)
    for _, group in groupby(records, key=lambda record: record.line):
        line = list(group)
        is_card = len(line) == len(line[0].card_mates) and not line[0].values.get(card)
        place = {card: next(numbers)} if card and is_card else {}
        yield from (new_row(deck.kind, {**record.values, **place}) for record in line)


def _notes(deck: Deck, plan: ImportPlan) -> Iterator[str]:
    if plan.repeats:
        yield f"{counted(plan.repeats, 'repeated row')} taken once"
    if plan.new_ids:
        yield f"gave {counted(plan.new_ids, 'row')} a new id in place of the file's"
    yield from plan.notes
    if plan.additions and deck.pool:
        yield f"{counted(len(deck.pool), 'term')} left in the pool; {how_to_get_cards(deck)}"
    if plan.additions and any(map(deck.suggested_in, deck.rows)):
        yield f"`cardforge review {deck.name}` confirms the suggested values"
