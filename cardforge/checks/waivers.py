"""Findings that an editor has accepted. A waiver names terms by their text, not by their ids."""

import hashlib
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

from cardforge.checks.findings import Code, Finding
from cardforge.model.deck import Deck, new_row
from cardforge.model.errors import quoted
from cardforge.model.fields import Row, as_text

STALE_WAIVER = Code(
    "stale-waiver",
    "warning",
    "A waiver matches no finding any more.",
    fixable=True,
    waivable=False,
)

_LONGEST_SUBJECT = 1_000
_AGAINST = re.compile(r" \(against (\S+)\)$")

_Key = tuple[str, str, str]


def subject_against(subject: str, deck_name: str) -> str:
    return f"{subject} (against {deck_name})"


def against_of(subject: str) -> str | None:
    """Names the other deck, if the subject is of a finding between two."""
    return match[1] if (match := _AGAINST.search(subject)) else None


class Waivers:
    """One game's `waivers.csv`."""

    def __init__(self, table: Deck) -> None:
        self.table = table
        self._rows = {_key_of_row(row): row for row in table.rows}

    def covers(self, finding: Finding) -> bool:
        return bool(self._rows) and _key(finding) in self._rows

    def adding(self, findings: Iterable[Finding], reason: str) -> Deck:
        """Gives the table with these findings waived; one that was waived gets the new reason."""
        rows = dict(self.table.by_id)
        for key, finding in {_key(finding): finding for finding in findings}.items():
            values = {"deck": finding.deck, "code": finding.code, "terms": key[2] or None}
            row = self._rows.get(key) or new_row(self.table.kind, values)
            rows[self.table.id_of(row)] = {**row, "reason": reason}
        return self.table.with_rows(rows.values())

    def stale(
        self, findings: Iterable[Finding], decks: Mapping[str, Collection[str]]
    ) -> Iterator[Finding]:
        """Finds the waivers of these decks that cover none of their findings.

        With each deck come those that it was checked against.
        """
        in_use = set(map(_key, findings)) if self._rows else set()
        for row in self.table.rows:
            deck, _, subject = key = _key_of_row(row)
            other = against_of(subject)
            if deck in decks and key not in in_use and (not other or other in decks[deck]):
                about = f" for {quoted(subject)}" if subject else ""
                message = f"{deck} has no {row['code']}{about} any more"
                fix = {self.table.id_of(row): None}
                finding = STALE_WAIVER.finding(self.table, [row], message, fix=fix)
                yield replace(finding, cure="the same `check` with `--fix` removes it")


def _key(finding: Finding) -> _Key:
    subject = finding.subject
    if len(subject) > _LONGEST_SUBJECT:
        digest = hashlib.blake2b(subject.encode(), digest_size=8).hexdigest()
        subject = f"{subject[:200]}...{digest}...{subject[-200:]}"
    return finding.deck, _waived_as(finding.code), subject


def _key_of_row(row: Row) -> _Key:
    return as_text(row["deck"]), _waived_as(as_text(row["code"])), as_text(row["terms"])


def _waived_as(code: str) -> str:
    """Lets a waiver of two terms hold whether they count as duplicates or as near ones."""
    return code.removeprefix("near-")
