"""Moving an old workspace on to the newest format, as one change."""

from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path

from cardforge.actions.editing.decks import bundled_files
from cardforge.actions.history.editions import edition_dates, with_edition
from cardforge.actions.migrating.newer_terms import NewerTerms, merged, outdated_decks, take_waivers
from cardforge.actions.printing.record import printing_of
from cardforge.model.catalog import Catalog
from cardforge.model.game import FORMAT, NOTE, TAGS, Game, Kind
from cardforge.model.game_file import GAME_FILE
from cardforge.store.content.journal import digest
from cardforge.store.database.history import last_change
from cardforge.store.draft import Draft
from cardforge.workspace import Workspace

RELEASED = Path(__file__).with_name("released.txt")
"""A paragraph a release: the `release_line` of each template and picture that was new in it."""

_BEFORE = "before-upgrade"
_WAIVED_SINCE_2 = ("avoided-word", "contained-term")
_NEW_COLUMNS = {
    "status": {"type": "status"},
    TAGS: {"type": "list", "printed": False},
    NOTE: {"printed": False},
}


@dataclass
class Upgrade:
    change: int | None = None
    games: list[str] = field(default_factory=list)
    """Those whose files get the newest format."""
    columns: dict[str, list[str]] = field(default_factory=dict)
    """The new columns of each deck."""
    boards: list[str] = field(default_factory=list)
    """The shipped ones that were lacking."""
    added: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    """Shipped files that have a newer version, but that the user has changed."""
    began_as: dict[str, str] = field(default_factory=dict)
    """The shipped edition of each deck for which newer terms exist."""
    terms: dict[str, NewerTerms] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def upgrade(
    workspace: Workspace, dry_run: bool = False, terms: bool = False, shipped_wins: bool = False
) -> Upgrade:
    done, shipped = Upgrade(), Workspace(None).declared()
    with workspace.change("upgrade --terms" if terms else "upgrade", dry_run) as draft:
        for game in draft.games.values():
            if _raise_format(draft, game):
                done.games.append(game.name)
            for kind in game.kinds.values():
                if kind.has_four_terms:
                    _add_columns(draft, game, kind, done)
        _add_boards(draft, shipped, done)
        _refresh_files(workspace, draft, done)
        # The list of avoided words came with checks that find old terms too.
        codes = _WAIVED_SINCE_2 if any(path.endswith("/avoid.txt") for path in done.added) else ()
        for outdated in list(outdated_decks(draft, shipped)):
            done.began_as[outdated.name], news = outdated.edition, NewerTerms()
            if terms:
                deck, news = merged(draft, outdated, shipped_wins)
                news.before = _keep_as_edition(workspace, draft, deck.name)
                draft.put(deck)
                done.terms[deck.name] = news
            take_waivers(draft, shipped, outdated, news, codes)
    done.change = draft.change.number if draft.change else None
    return done


def release_line(path: str, data: bytes) -> str:
    """Gives a file's line in `released.txt`, whatever git has done to its line ends."""
    plain = data.replace(b"\r\n", b"\n")
    return f"{digest(plain)} {path}"


def _keep_as_edition(workspace: Workspace, draft: Draft, deck_name: str) -> str:
    """Names the deck as it is, so that `print --since` can give its update pack."""
    deck, taken = draft.deck(deck_name), edition_dates(draft, deck_name)
    names = chain([_BEFORE], (f"{_BEFORE}-{number}" for number in count(2)))
    name = next(each for each in names if each not in taken)
    table = draft.editions(deck.spec.game)
    draft.put(with_edition(table, deck, name, printing_of(workspace, deck)))
    return name


def _raise_format(draft: Draft, game: Game) -> bool:
    """Names the newest format and each card's coded fields. Tells whether either was lacking."""
    if game.format < FORMAT:
        draft.configure(game.name, (), {"format": FORMAT})
    uncoded = [
        kind for kind in game.kinds.values() if kind.front and kind.printed and not kind.code
    ]
    for kind in uncoded:
        draft.configure(game.name, ("kinds", kind.name), {"code": list(kind.printed)})
    return game.format < FORMAT or bool(uncoded)


def _add_columns(draft: Draft, game: Game, kind: Kind, done: Upgrade) -> None:
    taken = {name.lower() for name in kind.fields}
    if kind.role("status"):
        taken.add("status")
    elif "status" in taken:
        done.notes.append(
            f"content/{game.name}/{GAME_FILE}: {kind.name} has a status of its own; to hold and "
            'reject terms, give that or another field type = "status"'
        )
    if columns := {name: keys for name, keys in _NEW_COLUMNS.items() if name not in taken}:
        draft.configure(game.name, ("kinds", kind.name, "fields"), columns)
        for spec in game.specs.values():
            if spec.kind is kind:
                draft.put(draft.deck(spec.name))
                done.columns[spec.name] = list(columns)


def _add_boards(draft: Draft, shipped: Catalog, done: Upgrade) -> None:
    """Adds the boards that ship beside a game's first, but none that the user has deleted."""
    for game in (game for name, game in draft.games.items() if name in shipped.games):
        columns = {spec.kind.name: set(spec.kind.columns) for spec in game.tables}
        for spec in shipped.game(game.name).tables[1:]:
            board = shipped.deck(spec.name)
            past = chain(*draft.history.touches(spec.path, board.by_id).values())
            was_deleted = (last := last_change([*past], None)) and not last.undoes
            fits = columns.get(spec.kind.name, set()) >= set(spec.kind.columns)
            if fits and spec.name not in draft.specs and not was_deleted:
                draft.copy_table(spec.name, board, spec.title)
                done.boards.append(spec.name)


def _paths_if_received(workspace: Workspace, release: list[str]) -> list[str]:
    """Lists a release's files, if the workspace still has one of them as released."""
    paths = [line.partition(" ")[2] for line in release]
    found = ((path, workspace.content_folder.journal.read(path)) for path in paths)
    has_one = any(data and release_line(path, data) in release for path, data in found)
    return paths if has_one else []


def _refresh_files(workspace: Workspace, draft: Draft, done: Upgrade) -> None:
    shipped = bundled_files(draft.games)
    if not any(f"content/{game}/{GAME_FILE}" in shipped for game in draft.games):
        return
    releases = [part.splitlines() for part in RELEASED.read_text("utf-8").split("\n\n")]
    released = {line for lines in releases for line in lines}
    once_here = {path for lines in releases for path in _paths_if_received(workspace, lines)}
    for path, source in shipped.items():
        if path.startswith("content/") and path.endswith((".csv", GAME_FILE)):
            continue
        old, new = workspace.content_folder.journal.read(path), source.read_bytes()
        if old is None:
            if path not in once_here:  # Else the user has deleted it.
                draft.write_file(path, new)
                done.added.append(path)
        elif release_line(path, old) == release_line(path, new):
            continue
        elif release_line(path, old) in released:
            draft.write_file(path, new)
            done.replaced.append(path)
        elif release_line(path, new) not in released:
            done.kept.append(path)
