"""Running the checks over a workspace."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from cardforge.actions.checking.damage import DAMAGED_EDITION, damaged_editions
from cardforge.actions.checking.thesauri import thesaurus_for
from cardforge.checks.findings import SEVERITIES, Code, Finding
from cardforge.checks.lints import LINTS, SLOW, counts, load_lints, same_idea
from cardforge.checks.scope import Lint, Scope
from cardforge.checks.waivers import STALE_WAIVER, Waivers
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError
from cardforge.model.game import EDITIONS, WAIVERS, waivers_name
from cardforge.model.progress import Progress, silent
from cardforge.plugins import all_plugins, plugin_of
from cardforge.workspace import Workspace


def check(
    workspace: Workspace,
    catalog: Catalog,
    deck_names: Iterable[str] = (),
    *,
    against: Iterable[str] = (),
    thesaurus: Path | None = None,
    all_synonyms: bool = False,
    progress: Progress = silent,
) -> list[Finding]:
    """Finds what no waiver covers, by deck, gravest first, then by code and line.

    A game's name stands for its decks and tables, and no name for everything.
    """
    names = _expanded(catalog, deck_names) or list(catalog.specs)
    others = [_deck_of_terms(catalog, name) for name in dict.fromkeys(against)]
    scopes = [
        whole_scope(workspace, catalog, name, others, thesaurus, all_synonyms, progress)
        for name in names
        if catalog.spec(name).kind not in (WAIVERS, EDITIONS)
    ]
    found = list(dict.fromkeys(finding for scope in scopes for finding in run(scope)))
    stale = _stale_waivers(catalog, names, scopes, found)
    damaged = damaged_editions(catalog, names)
    return _in_order(workspace, catalog, [*unwaived(catalog, found), *stale, *damaged])


def whole_scope(
    workspace: Workspace,
    catalog: Catalog,
    deck_name: str,
    others: Iterable[Deck] = (),
    thesaurus: Path | None = None,
    all_synonyms: bool = False,
    progress: Progress = silent,
) -> Scope:
    """Gives all of a deck, as `check` sees it. An expansion is compared with its family."""
    deck = catalog.deck(deck_name)
    family = catalog.family(deck_name) if deck.spec.extends else []
    against = {each.name: each for each in (*family, *others) if each.name != deck_name}
    scope = Scope(catalog, deck, workspace.templates_dir, [*against.values()], progress=progress)
    thesaurus = thesaurus_for(workspace, deck, thesaurus)
    return replace(scope, thesaurus=thesaurus, all_synonyms=all_synonyms)


def findings_about(
    workspace: Workspace,
    catalog: Catalog,
    deck_name: str,
    ids: Collection[str],
    fields: Collection[str] | None = None,
    is_bulk: bool = False,
) -> list[Finding]:
    """Finds the errors and warnings that concern these rows, quickly and without their lines.

    If only some `fields` changed, the slow lints that do not look at them are spared. After a bulk
    edit, the slowest all are.
    """
    only = frozenset(ids)
    if not only:
        return []
    deck, family = catalog.deck(deck_name), catalog.family(deck_name)
    changed = {f.type for f in deck.kind.fields.values() if fields is None or f.name in fields}
    lints = lints_for(deck.spec.game, but=SLOW if is_bulk else ())
    lints = [lint for lint in lints if not lint.reads or changed & {*lint.reads}]
    found = run(Scope(catalog, deck, workspace.templates_dir, family, only), lints)
    return [
        finding
        for finding in unwaived(catalog, found)
        if finding.severity != "hint"
        and finding.deck == deck_name
        and not only.isdisjoint(finding.ids)
    ]


def declared_counts(catalog: Catalog, deck_name: str) -> list[Finding]:
    """Finds the counts of `game.toml` that the deck misses."""
    return unwaived(catalog, list(counts.declared(catalog.deck(deck_name))))


def run(scope: Scope, lints: Iterable[Lint] | None = None) -> list[Finding]:
    """Runs the lints, or all of the game's, without heeding waivers."""
    chosen = lints_for(scope.deck.spec.game) if lints is None else lints
    return [finding for lint in chosen for finding in lint.find(scope)]


def lints_for(game: str, but: Collection[str] = ()) -> list[Lint]:
    return [*load_lints(name for name in LINTS if name not in but), *plugin_of(game).lints()]


def all_codes() -> dict[str, Code]:
    lints = [*load_lints(LINTS), *(lint for plugin in all_plugins() for lint in plugin.lints())]
    codes = [code for lint in lints for code in lint.codes]
    return {code.name: code for code in (*codes, STALE_WAIVER, DAMAGED_EDITION)}


def unwaived(catalog: Catalog, findings: Sequence[Finding]) -> list[Finding]:
    waivers = {
        deck: Waivers(catalog.waivers(catalog.spec(deck).game))
        for deck in {finding.deck for finding in findings}
    }
    codes = all_codes() if any(each.table.rows for each in waivers.values()) else {}
    return [
        finding
        for finding in findings
        if not (waivers[finding.deck].covers(finding) and codes[finding.code].waivable)
    ]


def _expanded(catalog: Catalog, names: Iterable[str]) -> list[str]:
    specs, expanded = catalog.specs, []
    for name in names:
        is_game = name in catalog.games and name not in specs
        expanded += list(catalog.games[name].specs) if is_game else [catalog.spec(name).name]
    return list(dict.fromkeys(expanded))


def _deck_of_terms(catalog: Catalog, name: str) -> Deck:
    if not catalog.spec(name).kind.role("term"):
        raise CardforgeError(f"--against {name}: that deck has no terms to compare")
    return catalog.deck(name)


def _stale_waivers(
    catalog: Catalog, names: Sequence[str], scopes: Sequence[Scope], found: Sequence[Finding]
) -> list[Finding]:
    compared = {scope.deck.name: [each.name for each in scope.against] for scope in scopes}
    # Without a thesaurus and `--all`, nothing tells whether a waived synonym is still one.
    unasked = [
        (s.deck.name, same_idea.SYNONYM.name)
        for s in scopes
        if not (s.thesaurus and s.all_synonyms)
    ]
    stale: list[Finding] = []
    for game in dict.fromkeys(catalog.spec(name).game for name in names):
        table, judged = catalog.waivers(game), dict(compared)
        table = table.with_rows(r for r in table.rows if (r["deck"], r["code"]) not in unasked)
        if waivers_name(game) in names:
            gone = {str(row["deck"]) for row in table.rows} - set(catalog.game(game).specs)
            judged |= {name: [] for name in gone}
        stale += Waivers(table).stale(found, judged)
    return stale


def _in_order(workspace: Workspace, catalog: Catalog, findings: list[Finding]) -> list[Finding]:
    with_rows = {finding.deck for finding in findings if finding.ids}
    lines = {deck: workspace.content_folder.lines(catalog.spec(deck)) for deck in with_rows}
    placed = [
        replace(each, line=lines[each.deck].get(each.ids[0])) if each.ids else each
        for each in findings
    ]
    decks = {name: place for place, name in enumerate(catalog.specs)}
    codes = {name: place for place, name in enumerate(all_codes())}

    def order(finding: Finding) -> tuple[int, ...]:
        severity = SEVERITIES.index(finding.severity)
        return decks[finding.deck], severity, codes[finding.code], finding.line or 0

    return sorted(placed, key=order)
