"""Accepting findings, with a reason."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cardforge.actions.checking.linting import all_codes, lints_for, run, whole_scope
from cardforge.checks.findings import Code, Finding
from cardforge.checks.lints import duplicates
from cardforge.checks.lints.same_idea import CONTAINED_TERM, SYNONYM
from cardforge.checks.scope import Scope
from cardforge.checks.waivers import Waivers
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, counted, did_you_mean, listed, quoted
from cardforge.model.fields import BadValue
from cardforge.model.game import WAIVERS
from cardforge.model.query import select
from cardforge.workspace import Workspace


def waive(
    workspace: Workspace,
    deck_name: str,
    code_name: str,
    query: Sequence[str],
    reason: str,
    thesaurus: Path | None = None,
) -> list[Finding]:
    """Waives the findings of one code that concern the matching rows, and returns them."""
    code, reason = _waivable(code_name), _reason(reason)
    with workspace.change(" ".join(["waive", deck_name, code.name, *query])) as draft:
        deck = draft.deck(deck_name)
        scope = whole_scope(
            workspace, draft, deck_name, (), thesaurus, all_synonyms=code is SYNONYM
        )
        findings = _matching(scope, code, query)
        if not findings and code in (*duplicates.find.codes, CONTAINED_TERM, SYNONYM):
            findings = _matching(replace(scope, against=_siblings(draft, deck)), code, query)
        if code is SYNONYM and not scope.thesaurus:
            raise CardforgeError("name the thesaurus that found it, with --thesaurus FILE")
        if not findings:
            about = f" for {quoted(' '.join(query))}" if query else ""
            raise CardforgeError(
                f"{deck_name} has no {code.name}{about}; `check {deck_name}` lists its findings"
            )
        draft.put(Waivers(draft.waivers(deck.spec.game)).adding(findings, reason))
    return findings


def _waivable(name: str) -> Code:
    codes = all_codes()
    if name not in codes:
        raise CardforgeError(
            f"there is no finding code {quoted(name)}; {did_you_mean(name, codes)}"
        )
    if not codes[name].waivable:
        cure = codes[name].cure or "the card would not print"
        cure = "`check --fix` repairs it" if codes[name].fixable else cure
        raise CardforgeError(f"{name} cannot be waived: {cure}")
    return codes[name]


def _reason(typed: str) -> str:
    try:
        return str(WAIVERS.fields["reason"].parse(typed))
    except BadValue as cause:
        raise CardforgeError(f"--{cause}; say in a few words why this is all right") from None


def _matching(scope: Scope, code: Code, query: Sequence[str]) -> list[Finding]:
    deck = scope.deck
    ids = set(map(deck.id_of, select(deck, query)))
    lints = [lint for lint in lints_for(deck.spec.game) if code in lint.codes]
    findings = [finding for finding in run(scope, lints) if finding.code == code.name]
    whole_deck = [finding for finding in findings if not finding.ids]
    if query:
        return [finding for finding in findings if not ids.isdisjoint(finding.ids)] or [
            finding for finding in whole_deck if ids and query[0] in finding.subject
        ]
    if len(findings) > 1 and not whole_deck:
        examples = listed([quoted(finding.terms[0]) for finding in findings], most=3)
        raise CardforgeError(
            f"{deck.name} has {counted(len(findings), f'{code.name} finding')} ({examples}); "
            f"pick with a query, or take them all with not:{deck.kind.key}:"
        )
    return whole_deck or findings


def _siblings(catalog: Catalog, deck: Deck) -> list[Deck]:
    """Lists the decks that this one may have been checked against."""
    specs = (catalog.spec(name) for name in catalog.deck_names if name != deck.name)
    return [catalog.deck(spec.name) for spec in specs if spec.kind.role("term")]
