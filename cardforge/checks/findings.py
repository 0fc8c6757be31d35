"""What a check reports."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from cardforge.model.deck import Deck
from cardforge.model.fields import Row

Severity = Literal["error", "warning", "hint"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "hint")

Fix = Mapping[str, Row | None]
"""New values by row id; None removes the row."""


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Severity
    deck: str
    ids: tuple[str, ...]
    """The rows concerned; none for a finding about the whole deck."""
    terms: tuple[str, ...]
    message: str
    card: int | None = None
    file: str | None = None
    line: int | None = None
    subject: str = ""
    """What a waiver names, so that it lapses when this changes: as a rule, the terms."""
    fix: Fix = field(default_factory=dict, compare=False)
    cure: str = ""


class Code(NamedTuple):
    """One kind of finding. Its name never changes, since scripts and waivers hold it."""

    name: str
    severity: Severity
    meaning: str
    cure: str = ""
    """What to do, where the message does not say. `DECK` stands for the deck's name."""
    fixable: bool = False
    waivable: bool = True

    def finding(
        self,
        deck: Deck,
        rows: Sequence[Row],
        message: str,
        *,
        severity: Severity | None = None,
        subject: str | None = None,
        fix: Fix | None = None,
    ) -> Finding:
        ids, terms = tuple(map(deck.id_of, rows)), tuple(map(deck.label_of, rows))
        return Finding(
            code=self.name,
            severity=severity or self.severity,
            deck=deck.name,
            ids=ids,
            terms=terms,
            message=message,
            card=card_of(deck, rows[0]) if rows else None,
            file=deck.spec.source,
            subject=subject_of(terms if all(terms) else ids) if subject is None else subject,
            fix=fix or {},
            cure="`check DECK --fix` repairs this" if fix else self.cure,
        )


def subject_of(terms: Sequence[str]) -> str:
    return " | ".join(sorted(terms))


def card_of(deck: Deck, row: Row) -> int | None:
    column = deck.kind.role("card")
    return int(number) if column and (number := row[column]) is not None else None


def place_of(deck: Deck, row: Row) -> str:
    """Gives `card 17`, `pool`, `held` or `rejected`; nothing in a deck that is not dealt."""
    if deck.is_set_aside(row):
        return str(deck.status_of(row))
    if not deck.kind.role("card"):
        return ""
    return "pool" if (card := card_of(deck, row)) is None else f"card {card}"


def fails(findings: Sequence[Finding], *, strict: bool = False) -> bool:
    """Tells whether the findings fail a check, which hints never do."""
    failing = ("error", "warning") if strict else ("error",)
    return any(finding.severity in failing for finding in findings)
