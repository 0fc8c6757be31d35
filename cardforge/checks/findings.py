"""What a check reports."""

from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "warning", "hint"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "hint")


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
