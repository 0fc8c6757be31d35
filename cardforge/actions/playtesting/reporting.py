"""Gathering the state of a workspace's games, and writing it as one HTML page."""

from datetime import date
from pathlib import Path

from cardforge.actions.checking import balancing, linting
from cardforge.actions.checking.damage import without_broken_games
from cardforge.actions.playtesting.playtests import stored_games
from cardforge.kit.artwork import Artwork
from cardforge.model.errors import CardforgeError
from cardforge.model.files import write_bytes
from cardforge.play.simulation import Run
from cardforge.plugins import all_plugins
from cardforge.printing.templates.faces import noun_of
from cardforge.report.contents import GameReport, Report
from cardforge.report.page import render
from cardforge.workspace import Workspace, bundled_folder

_ENDINGS = (".html", ".htm")


def write_report(
    ws: Workspace, path: Path, run: Run, board: str | None = None, shows_names: bool = False
) -> tuple[Report, list[GameReport]]:
    """Writes the page. `run` says how many bot games to play for each variant; 0 for none."""
    # A slip such as `-o cardforge.db` must not cost the file.
    if path.suffix.lower() not in _ENDINGS:
        raise CardforgeError(f"{path}: the report is a web page, so its name must end in .html")
    catalog = without_broken_games(ws, ws.read())
    folders = ws.templates_dir, bundled_folder() / "templates"
    report = Report(
        made=date.today(),
        catalog=catalog,
        art={name: Artwork(folders, game, "en", False) for name, game in catalog.games.items()},
        nouns={name: noun_of(catalog.deck(name), ws.templates_dir) for name in catalog.deck_names},
        findings=linting.check(ws, catalog, progress=run.progress),
        codes=linting.all_codes(),
        games=[each for each in stored_games(ws) if each.config.game not in catalog.broken][::-1],
        board=board,
        balances={
            name: balancing.summary(ws, name)
            for name, spec in catalog.specs.items()
            if spec.kind.balance
        },
        shows_names=shows_names,
    )
    games = [part for plugin in all_plugins() if (part := plugin.report(ws, report, run))]
    write_bytes(path, render(report, games).encode("utf-8", "replace"))
    return report, games
