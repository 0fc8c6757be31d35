"""Building a game's whole print-and-play kit."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cardforge.actions.printing.cards import lay_out, write_cards
from cardforge.actions.printing.earlier import keep_earlier
from cardforge.actions.printing.languages import decks_in, game_languages
from cardforge.actions.printing.settings import kept_settings, print_options
from cardforge.kit.artwork import Artwork
from cardforge.kit.boxes import THICKNESS, THICKNESSES, box_document
from cardforge.kit.guide import PrintJob, guide
from cardforge.kit.plan import Cards, Contents, Document, KitPlan, Part, blanks_of
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck, how_to_get_cards, is_addition
from cardforge.model.errors import CardforgeError, did_you_mean, quoted
from cardforge.model.files import read_toml_text, replacing
from cardforge.model.game import EDITIONS, DeckSpec, Game
from cardforge.model.progress import Progress, silent
from cardforge.plugins import plugin_of
from cardforge.printing.graphics.drawing import Box, Page
from cardforge.printing.pdf.document import write_pdf
from cardforge.printing.templates.faces import Layout, marked_as_draft
from cardforge.printing.typesetting.shaping import MissingGlyph
from cardforge.printing.typesetting.text import Overflow
from cardforge.words.wording import FOLDER, own_languages
from cardforge.workspace import Workspace, bundled_folder

Options = Mapping[str, str | bool | None]
"""Print options as given on the command line; the workspace's settings supply the rest."""


class KitFile(NamedTuple):
    game: str
    language: str
    path: Path
    title: str
    pages: int = 0
    sheets: int = 0


def plan(
    workspace: Workspace,
    catalog: Catalog,
    names: Sequence[str] = (),
    language: str | None = None,
    options: Options | None = None,
) -> list[KitPlan]:
    """Plans a kit for each name, or else for every game and board.

    One that lacks `language` comes in its own.
    """
    boards = {name: _later_boards(game) for name, game in catalog.games.items()}
    names = names or [each for game in boards for each in (game, *boards[game])]
    for name in names:
        if others := [each for each in boards.get(name, ()) if each not in names]:
            workspace.notify(
                f"{name} has more boards, each with a kit: `cardforge build {' '.join(others)}`"
            )
    subjects = [_subject(catalog, name) for name in dict.fromkeys(names)]
    games = [game for game, _ in subjects]
    settings = print_options(workspace, None, **(options or {}))
    content = workspace.content_folder.path
    folders = workspace.templates_dir, bundled_folder() / "templates"
    layouts: dict[tuple[str, str | None], Layout] = {}

    def layout_of(deck: Deck) -> Layout:
        if (key := (deck.name, deck.spec.language)) not in layouts:
            own = print_options(workspace, deck.name, **(options or {}))
            layouts[key] = lay_out(workspace, deck, own)
        return layouts[key]

    return [
        KitPlan(
            catalog,
            game,
            code,
            decks_in(catalog, game, code, content),
            settings.paper,
            Artwork(folders, game, code, settings.ink == "low"),
            content / game.name,
            layout_of,
            next(subject for each, subject in subjects if each is game),
        )
        for game, code in game_languages(games, content, language, workspace.notify)
    ]


def _later_boards(game: Game) -> list[str]:
    """Names the boards that are not in the game's own kit."""
    return [other.name for table in game.tables[:1] for other in game.alternatives(table)]


def _subject(catalog: Catalog, name: str) -> tuple[Game, DeckSpec | None]:
    """Finds what a name stands for, and narrows its game to what goes into that kit."""
    specs = {spec.name: spec for g in catalog.games.values() for spec in (*g.decks, *g.tables)}
    if name in catalog.games:
        game, subject = catalog.game(name), None
        unwanted = _later_boards(game)
    elif subject := specs.get(name):
        game = catalog.game(subject.game)
        wanted = {name, *(_played_on(game, subject) if subject.is_table else ())}
        unwanted = [spec.name for spec in (*game.decks, *game.tables) if spec.name not in wanted]
    else:
        catalog.require_whole()
        hint = did_you_mean(name, [*catalog.games, *specs])
        raise CardforgeError(f"there is no game, deck or board {quoted(name)}; {hint}")
    kept = {name: spec for name, spec in game.specs.items() if name not in unwanted}
    return game._replace(specs=kept), subject


def _played_on(game: Game, board: DeckSpec) -> list[str]:
    """Names a board's decks, and for each kind that it leaves open the game's first."""
    specs = [*(game.specs[name] for name in board.decks), *game.decks]
    return [*board.decks, *{spec.kind.name: spec.base_name for spec in reversed(specs)}.values()]


def sources(kits: Sequence[KitPlan]) -> list[str]:
    """Names the decks and tables that these kits are made from, and that must pass the check."""
    decks = [deck.name for kit in kits for deck in kit.decks]
    specs = (spec for each in kits for spec in each.game.specs.values())
    tables = [spec.name for spec in specs if spec.is_table and spec.kind is not EDITIONS]
    return list(dict.fromkeys(decks + tables))


def card_thickness(workspace: Workspace, given: str | None) -> float | None:
    """Reads a card's millimetres from the command line, else from `cardforge.toml`, if at all."""
    table = kept_settings(workspace).table("build")
    table.allow("thickness")
    if given is None and "thickness" not in table.values:
        return None
    text = str(table.get("thickness", float)) if given is None else given
    thinnest, thickest = THICKNESSES
    with suppress(ValueError):
        if thinnest <= (value := float(text.removesuffix("mm").replace(",", "."))) <= thickest:
            return value
    cause = f"must be the millimetres of one card, from {thinnest} to {thickest}, not "
    if given is None:
        raise table.error("thickness", cause + quoted(text))
    raise CardforgeError(f"--thickness {cause}{quoted(text)}")


def build(
    workspace: Workspace,
    kits: Sequence[KitPlan],
    options: Options | None = None,
    progress: Progress = silent,
    thickness: float | None = None,
) -> list[KitFile]:
    """Writes each kit to its `place`. Checking the decks first is up to the caller.

    No file takes the place of an old one until all are drawn.
    """
    files: dict[Path, KitFile] = {}
    with ExitStack() as pending:

        @cache
        def scratch_for(path: Path) -> Path:
            scratch = pending.enter_context(replacing(path))
            scratch.touch()  # so that a folder closed to us is reported by the file's real name
            return scratch

        for kit in kits:
            writer = _KitWriter(workspace, kit, options or {}, progress, scratch_for)
            with _blaming_words(kit):
                files |= {f.path: f for f in writer.write_all(thickness) if f.path not in files}
    return list(files.values())


def build_for_tabletop(
    workspace: Workspace,
    kits: Sequence[KitPlan],
    base_url: str | None = None,
    progress: Progress = silent,
) -> list[KitFile]:
    """Writes each kit to `output/GAME/tts/`. Its saved object is listed before its images."""
    from cardforge.actions.printing.tabletop import write_game

    files: list[KitFile] = []
    for kit in kits:
        folder = workspace.output_dir / kit.place / "tts"
        with _blaming_words(kit):
            contents = _contents(kit, workspace.notify)
            *images, saved = write_game(kit, contents, folder, base_url, progress)
        files += (KitFile(kit.game.name, kit.language, p, kit.title) for p in (saved, *images))
    return files


@contextmanager
def _blaming_words(kit: KitPlan) -> Iterator[None]:
    try:
        yield
    except (Overflow, MissingGlyph) as cause:
        place, what = f"content/{kit.game.name}/game.toml", "a title or name"
        if kit.language in own_languages(kit.folder):
            place, what = f"content/{kit.game.name}/{FOLDER}/{kit.language}.toml", "a text"
        raise CardforgeError(
            f"{place}: {what} cannot be set in the kit: {cause}; "
            "change it, or give the card front a fallback font"
        ) from None


def _contents(kit: KitPlan, notify: Callable[[str], None]) -> Contents:
    """Gathers what the game adds to its decks."""
    if kit.subject and not kit.subject.is_table:
        if not (deck := kit.decks[0]).cards:
            raise CardforgeError(f"{deck.name} has no cards yet; {how_to_get_cards(deck)}")
        return Contents(facts=kit.how_to_use(deck))
    contents = plugin_of(kit.game.name).kit(kit) or Contents()
    for notice in _notices(kit, contents):
        notify(notice)
    files = {file.name.lower(): file for file in kit.folder.glob("*")}
    language = kit.language.lower()
    names = (f"rules{code}.md" for code in (f"-{language}", f"-{language.partition('-')[0]}", ""))
    if not (file := next((files[each] for each in names if each in files), None)):
        return contents
    from cardforge.kit.markdown_rules import markdown_rules

    source = f"content/{kit.game.name}/{file.name}"
    listed = kit.inventory(contents.blanks, *contents.listed)
    rules = markdown_rules(kit, read_toml_text(file, source), source, listed)
    return replace(contents, rules=rules)


def _notices(kit: KitPlan, contents: Contents) -> Iterator[str]:
    """Tells of whatever is missing from the kit, or is not in its language."""
    name, code = kit.game.name, kit.language
    spoken = contents.language or kit.say.language
    if spoken.partition("-")[0] != code.lower().partition("-")[0]:
        parts = "board and rules" if contents.language else "first page and box"
        advice = f"`cardforge translate {name} --lang {code}` begins a translation"
        if code in own_languages(kit.folder):
            advice = f"fill in content/{name}/{FOLDER}/{code}.toml"
        yield f"{name} has no {parts} in '{code}', so that kit has those in '{spoken}'; {advice}"
    for deck in kit.decks:
        own = kit.game.specs[deck.name].language
        has_text = any(deck.kind.fields[f].type in ("text", "term") for f in deck.kind.printed)
        if not deck.cards:
            yield f"{deck.name} has no cards yet, and is left out; {how_to_get_cards(deck)}"
        elif own not in (None, code) and (has_text or deck.spec.language != code):
            yield f"the kit in '{code}' has {deck.name}, whose rows are in '{own}'"


def _draft_page(page: Page) -> Page:
    printable = Box(0, 0, page.width, page.height).inset(2)
    return page._replace(items=tuple(marked_as_draft(page.items, printable)))


@dataclass(frozen=True)
class _KitWriter:
    """Writes the files of one kit."""

    workspace: Workspace
    kit: KitPlan
    options: Options
    progress: Progress
    scratch_for: Callable[[Path], Path]

    def write_all(self, thickness: float | None) -> Iterator[KitFile]:
        """Writes every part, and last the first page, which lists them."""
        kit, contents = self.kit, _contents(self.kit, self.workspace.notify)
        decks = [self._cards(deck, contents) for deck in kit.decks if deck.cards]
        entries = [self._write(part) for part in (*decks, *contents.parts)]
        # A folded card is two layers, glued together.
        is_folded = any(each.options and each.options.layout == "fold" for each in entries)
        thickness = thickness or (2 * THICKNESS if is_folded else THICKNESS)
        boxes = box_document(kit, decks, contents, thickness, self.workspace.notify)
        entries += (self._write(part) for part in (contents.rules, boxes) if part)
        entries.insert(0, self._write(guide(kit, entries, contents)))
        for entry in entries:
            path, title = self._path(entry.part), entry.part.title
            yield KitFile(kit.game.name, kit.language, path, title, entry.pages, entry.sheets)

    def _cards(self, deck: Deck, contents: Contents) -> Cards:
        kit, spec, blanks = self.kit, deck.spec, blanks_of(deck, contents.blanks)
        title = kit.with_count(deck)
        how = kit.say("deck.blanks", number=blanks) if blanks else kit.how_to_use(deck)
        is_translated = spec.language != kit.game.specs[deck.name].language
        name = f"{deck.name}-{kit.language}" if is_translated else deck.name
        return Cards(
            name,
            title,
            how,
            deck,
            deck.cards,
            blanks,
            optional=is_addition(deck) and not kit.is_of(deck),
        )

    def _write(self, part: Part) -> PrintJob:
        path = self._path(part)
        scratch = self.scratch_for(path)
        if isinstance(part, Document):
            title = f"{self.kit.title}: {part.title}"
            options = print_options(self.workspace, None, **self.options)
            inks = {"cmyk": options.cmyk, "profile": options.profile}
            pages = map(_draft_page, part.pages) if options.draft else part.pages
            write_pdf(scratch, pages, title, language=part.language, **inks)
            return PrintJob(part, path.name, len(part.pages), len(part.pages))
        options = print_options(self.workspace, part.deck.name, **self.options)
        options = options._replace(keeps_earlier=False)  # The scratch file is no earlier print.
        deck, cards, blanks = part.deck, part.cards, part.blanks
        printed = write_cards(
            self.workspace, deck, cards, options, scratch, blanks=blanks, progress=self.progress
        )
        keep_earlier(self.workspace, deck.spec.game, path, scratch)
        return PrintJob(part, path.name, printed.pages, printed.sheets, options)

    def _path(self, part: Part) -> Path:
        """Names a part's file. A deck keeps its name, even if it is called like another part."""
        taken = {spec.name.lower() for spec in self.kit.game.decks}
        name = part.name
        while name.lower() in taken and not (isinstance(part, Cards) and name == part.deck.name):
            name += "-kit"
        return self.workspace.output_dir / self.kit.place / f"{name}.pdf"
