"""Starting and resuming games, and keeping them as they are played."""

import uuid
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from cardforge.actions.checking import linting
from cardforge.actions.playtesting.playtests import (
    overviews,
    playtest_store,
    stored_game,
    stored_games,
)
from cardforge.checks.findings import SEVERITIES, Finding
from cardforge.checks.lints import counts
from cardforge.checks.scope import Scope
from cardforge.model.catalog import Catalog
from cardforge.model.errors import CardforgeError, quoted
from cardforge.play.config import PEOPLE, SCRIPT, GameConfig
from cardforge.play.match import AnyMatch, Match, Step, as_stored
from cardforge.play.playtest import AnyPlaytest
from cardforge.play.script import run_script
from cardforge.plugins import plugin_of, referee_of
from cardforge.words.wording import ENGLISH, languages_of
from cardforge.workspace import Workspace

_MOST_WARNINGS = 8


class LiveGame:
    """A live game, which `save` brings into step with the database."""

    def __init__(self, ws: Workspace, match: AnyMatch, stored: AnyPlaytest | None = None) -> None:
        self.match = match
        self.number = stored.number if stored else None
        self.warnings: list[str] = []
        self._ws = ws
        self.uid = stored.uid if stored else uuid.uuid4().hex
        self._saved: list[Step[Any]] = list(match.steps)
        self._saved_config = match.referee.config

    def play_script(self, text: str, source: str) -> None:
        """Plays a script. The lines before an illegal one are kept, like those of any game."""
        self.match.run_bots()
        before = list(self.match.steps)
        try:
            run_script(self.match, text, source)
        finally:
            if self.match.steps != before:
                self._credit_script(before)
                self.save()
        self.save()

    def _credit_script(self, before: list[Step[Any]]) -> None:
        """Marks a script's play as no evidence; what people did before it stays so."""
        match, referee, config = self.match, self.match.referee, self.match.referee.config
        kept = _in_common(before, match.steps)
        verbs = {step.action.verb for step in match.steps[kept:] if match.is_a_persons(step)}
        if config.source == SCRIPT:
            referee.config = replace(config, peoples_steps=min(config.peoples_steps, kept))
        elif verbs - set(referee.remarks):
            peoples = kept if config.source == PEOPLE else 0
            referee.config = replace(config, source=SCRIPT, peoples_steps=peoples)
            if peoples:
                self._ws.notify(
                    f"warning: a script has played on in game {self.number}; what people played "
                    "until now still counts as evidence, and nothing after it does"
                )

    def save(self) -> None:
        if self._ws.root is None:
            return
        from cardforge.store.database.playtests import SavedGame

        config, steps = self.match.referee.config, self.match.steps
        keep = _in_common(self._saved, steps)
        actions = [as_stored(step.action) for step in steps[keep:]]
        if self.number is None:
            started = datetime.now(UTC).isoformat(timespec="seconds")
            record = SavedGame(self.uid, config.game, started, config.to_json(), actions)
            self.number = playtest_store(self._ws).add(record)
        elif actions or keep < len(self._saved):
            setup = None if config is self._saved_config else config.to_json()
            playtest_store(self._ws).revise(self.uid, setup, len(self._saved), keep, actions)
        self._saved, self._saved_config = list(steps), config

    def prepare(self, catalog: Catalog, warnings: Iterable[str]) -> None:
        referee = self.match.referee
        games = stored_games(self._ws, referee.config.game)
        tested = filter(None, (each.peoples_part() for each in games if each.uid != self.uid))
        self.warnings = [*warnings, *referee.prepare(catalog, tested)]
        for warning in self.warnings:
            self._ws.notify(referee.say_frame("warning_line", warning=warning))
        self.match.settle()


def _in_common(old: list[Step[Any]], new: list[Step[Any]]) -> int:
    return sum(one is other for one, other in zip(old, new, strict=False))


def speak(ws: Workspace, match: AnyMatch, language: str | None, by_script: bool = False) -> None:
    """Gives the referee that language, or else that of the game's first deck that has one."""
    config = match.referee.config
    folder = ws.templates_dir.parent / "content" / config.game
    if language is None:
        specs = ws.declared().specs
        own = (specs[name].language for name in config.decks if name in specs)
        language = next(filter(None, own), ENGLISH)
    else:
        offered = languages_of(type(plugin_of(config.game)).__module__, folder)
        if not {language.lower(), language.lower().partition("-")[0]} & {*map(str.lower, offered)}:
            raise CardforgeError(
                f"the referee of {config.game} speaks {', '.join(offered) or ENGLISH}, not "
                f"{quoted(language)}; `cardforge translate {config.game} --lang CODE` adds one"
            )
    if not by_script:
        match.referee.speak(language, folder)


def new_game(ws: Workspace, config: GameConfig, language: str | None = None) -> LiveGame:
    referee = referee_of(config.game)
    referee.check(config)
    catalog = ws.read()
    config = referee.configure(config, catalog)
    live = LiveGame(ws, Match(referee(config)))
    speak(ws, live.match, language, config.source == SCRIPT)
    say, findings = live.match.referee.say_frame, play_warnings(ws, catalog, config.decks)
    warnings = [] if ws.root else [say("unkept")]
    if findings and say.language != ENGLISH:
        warnings.append(say("findings"))
    live.prepare(catalog, warnings + findings)
    return live


def play_warnings(ws: Workspace, catalog: Catalog, decks: Iterable[str]) -> list[str]:
    """Words the gravest of the findings that bear on play: the counts, and the game's own."""
    found: list[Finding] = []
    for deck in map(catalog.deck, decks):
        own = plugin_of(deck.spec.game).lints()
        found += linting.run(Scope(catalog, deck, ws.templates_dir), [*own, counts.find])
    found = linting.unwaived(catalog, list(dict.fromkeys(found)))
    found.sort(key=lambda finding: SEVERITIES.index(finding.severity))
    lines = [f"{finding.deck}: {finding.message}" for finding in found]
    more = ["`cardforge check` lists more"] if len(lines) > _MOST_WARNINGS else []
    return lines[:_MOST_WARNINGS] + more


def resumed_game(
    ws: Workspace,
    game: str | None,
    number: int | None,
    by_script: bool,
    language: str | None = None,
) -> LiveGame:
    """Resumes game `number`, or the latest unfinished one, people's own before a trial."""
    catalog = ws.read()
    if number is None:
        unfinished = [each for each in overviews(ws, game) if not each["over"]]
        if not unfinished:
            which = f"game of {game}" if game else "game"
            raise CardforgeError(f"there is no unfinished {which} to resume")
        own = [each for each in unfinished if not by_script and each["source"] != SCRIPT]
        number = (own or unfinished)[-1]["number"]
    stored = stored_game(ws, number)
    if game not in (None, stored.config.game):
        raise CardforgeError(f"game {number} is one of {stored.config.game}, not of {game}")
    if stored.config.paper:
        raise CardforgeError(f"game {number} is a score sheet; import a longer one to add to it")
    live = LiveGame(ws, stored.match, stored)
    is_trial = stored.config.source == SCRIPT and not by_script
    speak(ws, live.match, language, by_script)
    trial = live.match.referee.say_frame("scripted", number=stored.number)
    try:
        live.prepare(catalog, [trial] if is_trial else [])
    except CardforgeError as error:
        raise CardforgeError(f"game {stored.number} cannot go on: {error}") from None
    return live
