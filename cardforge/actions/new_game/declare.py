"""A spreadsheet becomes a game, or more decks of one: their declarations, cards and templates."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from pathlib import Path
from statistics import median

from cardforge.actions.history.differences import Result
from cardforge.actions.new_game import templates
from cardforge.actions.new_game.colors import PALETTE
from cardforge.actions.new_game.contents import Content, Places, for_the_back
from cardforge.actions.new_game.pictures import SheetPictures
from cardforge.actions.new_game.plans import NewOptions, Plan, game_heading, planned
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, listed, quoted
from cardforge.model.fields import Value, as_text
from cardforge.model.questions import Answer, Ask, OpenQuestion, unanswered, with_tried_choices
from cardforge.printing.sizes import CARD_SIZES, Size
from cardforge.printing.templates.faces import find_problems
from cardforge.store.draft import refuse_name
from cardforge.workspace import Workspace

_SIZES = (CARD_SIZES["standard"], CARD_SIZES["tarot"], Size(89, 127), Size(148, 210))
_CARDS_TRIED = 12


def new_game(
    workspace: Workspace,
    game: str,
    data: bytes,
    source: str,
    options: NewOptions,
    dry_run: bool,
    ask: Ask = unanswered,
) -> tuple[Result, list[Plan]]:
    """Makes the game or its decks as one change. Pictures are looked for near the file `source`."""
    catalog = workspace.store.read()
    if not (is_known := game in catalog.games):
        refuse_name(game, "game", catalog.games)
    elif not options.deck and not options.sheets[1:]:
        raise CardforgeError(
            f"there is a game '{game}' already",
            cure="--deck NAME adds a deck, and `cardforge import DECK FILE` takes in changes",
        )
    if options.deck:
        refuse_name(options.deck, "deck", catalog.specs)
    plans = _answered(game, data, source, options, ask)
    pictures = SheetPictures(workspace.templates_dir, game, Path(source).parent)
    notes: list[str] = []
    with workspace.change(f"new {game} {source}", dry_run) as draft:
        heading = "" if is_known else game_heading(game)
        decks = len(draft.games[game].decks) if is_known else 0
        draft.declare_decks(game, heading + "".join(each.declarations for each in plans))
        for number, plan in enumerate(plans, decks):
            draft.put(draft.deck(plan.deck.name).with_rows(plan.deck.rows))
            contents = _contents(plan, pictures)
            accent = PALETTE[number % len(PALETTE)]
            for name, text in _templates(plan, contents, options.token, accent):
                if (workspace.templates_dir / f"{name}.toml").exists():
                    raise CardforgeError(
                        f"templates/{name}.toml is in the way; choose another name"
                    )
                draft.write_file(f"templates/{name}.toml", text.encode())
            place = f"{source}, {plan.table.grid.sheet}" if plans[1:] else source
            notes += [f"{place}: {note}" for note in (*plan.table.notes, *_unshown(plan, contents))]
        for path, content in pictures.files.items():
            draft.write_file(f"templates/{path}", content)
        if not dry_run:
            pictures.copy()
    counts = {"cards": sum(each.deck.card_count for each in plans)}
    return replace(Result.of(draft), counts=counts, notes=notes + pictures.notes), plans


def _answered(game: str, data: bytes, source: str, options: NewOptions, ask: Ask) -> list[Plan]:
    def sample(answer: Answer) -> list[str]:
        """Gives the first name of each deck, and then the next."""
        decks = [each.deck for each in planned(game, data, source, options.with_answer(answer))]
        rounds = zip_longest(*(map(each.label_of, each.rows) for each in decks))
        return [name for names in rounds for name in names if name is not None]

    try:
        return planned(game, data, source, options)
    except OpenQuestion as question:
        answer = ask(with_tried_choices(question, sample))
        return planned(game, data, source, options.with_answer(answer))


def _contents(plan: Plan, pictures: SheetPictures) -> list[Content]:
    """Lists what the cards show. The picture that varies most is large, and others are icons."""
    shown, files, backs = dict[str, Content](), set[str](), for_the_back(plan.found)
    for each in plan.found:
        name = each.field.name
        if each.field.printed and each.field.type != "copies":
            values = [*filter(None, dict.fromkeys(as_text(row[name]) for row in plan.deck.rows))]
            is_name = not shown and len(values) * 4 >= len(plan.deck.rows)
            shown[name] = Content(each.field, each.title, values, is_name, name in backs)
            files |= {name} if each.is_picture else set()
    has_picture, by_variety = False, sorted(shown.values(), key=lambda each: -len(each.values))
    for content in by_variety:
        name = content.field.name
        may_be_art = content.values and content.is_titled("art") and not content.is_name
        if name in files or may_be_art:
            is_icon = has_picture and not content.is_back
            is_idle = is_icon and len({row[name] for row in plan.deck.rows}) < 2
            if not is_idle and (keys := pictures.keys(name, content.values, may_lack=not is_icon)):
                shown[name] = replace(content, picture=keys, is_icon=is_icon)
                has_picture |= not content.is_back
            elif name in files and len(shown) > 1:
                del shown[name]
    # Files may also be named after the cards, or after another column.
    worded = [x for x in by_variety if x.values[2:] and not (x.is_back or x.field.is_numeric)]
    for content in [] if has_picture else worded:
        if keys := pictures.keys(content.field.name, content.values, may_lack=False):
            if not content.is_name and median(x.count("_") for x in content.values):  # A mere key.
                shown.pop(content.field.name, None)
            return [*shown.values(), replace(content, picture=keys, is_name=False)]
    return list(shown.values())


def _templates(
    plan: Plan, contents: Sequence[Content], token: str | None, accent: str
) -> Iterator[tuple[str, str]]:
    kind, places = plan.deck.kind, Places(contents)
    if token:
        front = [each for each in contents if each.values and each not in places.back]
        width = max(map(templates.token_width, (front, places.back)))
        for name, side in ((kind.front, front), (kind.back, places.back or front)):
            if name:
                yield name, templates.token_side(token, side, width, accent)
    else:
        size = _smallest_that_fits(plan.deck, partial(templates.card_front, places, accent))
        if size != _SIZES[0]:
            plan.table.notes.append(f"made the cards {size} mm, so that the fullest fits")
        yield str(kind.front), templates.card_front(places, accent, size)
        yield str(kind.back), templates.card_back(places, accent)


def _smallest_that_fits(deck: Deck, front: Callable[[Size], str]) -> Size:
    """Tries the sizes on the fullest cards, and takes the first on which the fewest overflow."""
    rows = sorted(deck.rows, key=lambda row: -sum(map(_room, row.values())))[:_CARDS_TRIED]
    rows += [max(deck.rows, key=lambda row: _room(row[name])) for name in deck.kind.fields]
    fullest = deck.with_rows({deck.id_of(row): {**row, "copies": 1} for row in rows}.values())
    overflowing = {}
    with tempfile.TemporaryDirectory() as folder:
        for size in _SIZES:
            for name in (deck.kind.front, deck.kind.back):
                Path(folder, f"{name}.toml").write_text(front(size), "utf-8")
            problems = find_problems(fullest, Path(folder))
            overflowing[size] = len({each.card for each in problems if each.code == "overflow"})
            if not overflowing[size]:
                break
    return min(overflowing, key=overflowing.__getitem__)


def _room(value: Value) -> int:
    """Counts a value's letters, and half a line for the end of each."""
    return sum(len(line) + 20 for line in as_text(value).splitlines())


def _unshown(plan: Plan, contents: Sequence[Content]) -> Iterator[str]:
    shown = {"copies", *(each.field.name for each in contents)}
    left = (each.field.name for each in plan.found if each.field.name not in shown)
    if idle := [plan.deck.label_of(row) for row in plan.deck.rows if row["copies"] == 0]:
        yield f"stored, not printed, with 0 copies: {listed([*map(quoted, idle)], most=3)}"
    if names := [name for name in left if any(row[name] for row in plan.deck.rows)]:
        yield f"stored, not shown (remarks, code, links, more pictures): {', '.join(names)}"
