"""Gathering the state of a workspace's games, and writing it as one HTML page."""

from dataclasses import replace
from datetime import date
from pathlib import Path

from cardforge.games.activity.calibration import Calibration, calibrate
from cardforge.games.activity.evidence import gather
from cardforge.games.everest import setup as everest
from cardforge.games.everest.simulation import Summary
from cardforge.games.sitting import USUAL_PLAYERS, Sitting, numbered_players
from cardforge.kit.artwork import Artwork
from cardforge.model.catalog import Catalog
from cardforge.model.errors import CardforgeError
from cardforge.model.files import replacing
from cardforge.report.contents import Report, StoredGame
from cardforge.report.page import render
from cardforge.workspace import calibrating, checking
from cardforge.workspace.core import Workspace, bundled_folder
from cardforge.workspace.playtests import Playtest, stored_games
from cardforge.workspace.simulating import Run, simulate_everest

_ENDINGS = (".html", ".htm")


def write_report(ws: Workspace, path: Path, run: Run, seed: int = 0) -> Report:
    """`run` says how many bot games of Everest to play for each variant; 0 leaves them out."""
    # A slip such as `-o cardforge.db` must not cost the file.
    if path.suffix.lower() not in _ENDINGS:
        raise CardforgeError(f"{path}: the report is a web page, so its name must end in .html")
    report = gathered(ws, run, seed)
    with replacing(path) as scratch:
        scratch.write_bytes(render(report).encode("utf-8", "replace"))
    return report


def gathered(ws: Workspace, run: Run, seed: int = 0) -> Report:
    catalog = ws.read()
    playtests = list(stored_games(ws))
    folders = ws.templates_dir, bundled_folder() / "templates"
    mountain = _everest(ws, catalog)
    return Report(
        made=date.today(),
        catalog=catalog,
        art={name: Artwork(folders, game, "en", False) for name, game in catalog.games.items()},
        findings=checking.check(ws, catalog, progress=run.progress),
        codes=checking.all_codes(),
        games=[StoredGame(each.number, each.started, each.match) for each in reversed(playtests)],
        calibrations=_calibrations(ws, catalog, playtests),
        everest=mountain,
        climbs=_climbs(ws, run, seed) if mountain and run.games else [],
    )


def _calibrations(ws: Workspace, catalog: Catalog, playtests: list[Playtest]) -> list[Calibration]:
    games = calibrating.peoples_games(playtests)
    found = []
    for deck in filter(calibrating.has_timed_terms, map(catalog.deck, catalog.deck_names)):
        if (evidence := gather(deck, games)).games:
            try:
                found.append(calibrate(evidence))
            except CardforgeError as error:
                ws.notify(f"warning: the report has no times: {error}")
    return found


def _everest(ws: Workspace, catalog: Catalog) -> everest.Setup | None:
    """A game that cannot be set up is no reason to withhold the findings, which say why."""
    if "everest" not in catalog.games:
        return None
    try:
        return everest.from_catalog(catalog, USUAL_PLAYERS)
    except CardforgeError as error:
        ws.notify(f"warning: the report has no mountain: {error}")
        return None


def _climbs(ws: Workspace, run: Run, seed: int) -> list[Summary]:
    standard = Sitting("everest", numbered_players(USUAL_PLAYERS), seed=seed)
    variants = [replace(standard, variants=(name,)) for name in everest.VARIANTS]
    return simulate_everest(ws, [standard, *variants], "greedy", replace(run, warn=False)).ours
