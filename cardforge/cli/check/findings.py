"""Shows findings and their repairs, as text and as JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from cardforge.checks.findings import SEVERITIES, Finding
from cardforge.model.errors import and_more, counted, listed, quoted
from cardforge.terminal.columns import table
from cardforge.terminal.output import Json
from cardforge.terminal.safe import styled

_COLORS = {"error": "red", "warning": "yellow", "hint": "cyan"}
_SHOWN = {"error": 25, "warning": 20, "hint": 3}
"""How many findings of one code are listed without --all."""
_JSON_KEYS = ("code", "severity", "deck", "ids", "terms", "message", "card", "file", "line")


def finding_line(finding: Finding) -> str:
    """Gives `file:line: severity code: message`, which editors and CI logs turn into a link."""
    place = ":".join(str(part) for part in (finding.file or finding.deck, finding.line) if part)
    label = styled(f"{finding.severity} {finding.code}", fg=_COLORS[finding.severity])
    return f"{place}: {label}: {finding.message}"


def finding_as_json(finding: Finding) -> Json:
    return {key: getattr(finding, key) for key in _JSON_KEYS} | {"fixable": bool(finding.fix)}


def report_lines(findings: Sequence[Finding], in_full: bool) -> Iterator[str]:
    """Lists each run of one code, then what to do about it, and at the end the counts."""
    runs = [
        list(run)
        for _, run in groupby(findings, lambda each: (each.deck, each.severity, each.code))
    ]
    for run in runs:
        most = None if in_full else _SHOWN[run[0].severity]
        block, notes = _shortened([*map(finding_line, run)], most)
        yield block
        for cure in dict.fromkeys(finding.cure for finding in run if finding.cure):
            notes.append(cure.replace("DECK", run[0].deck))
        yield "".join(styled(f"  {note}\n", dim=True) for note in notes)
    if len(runs) > 1 and len(findings) > _SHOWN["error"]:
        yield table(
            ["deck", "severity", "code", "findings"],
            ([run[0].deck, run[0].severity, run[0].code, len(run)] for run in runs),
        )
        yield ""
    counts = Counter(finding.severity for finding in findings)
    summary = ", ".join(counted(counts[severity], severity) for severity in SEVERITIES)
    yield f"{summary}." if findings else "No findings."


def _shortened(lines: list[str], most: int | None) -> tuple[str, list[str]]:
    """Gives the first lines as a block, and a note about the others if there are several."""
    if most is not None and len(lines) <= most + 1:
        most = None
    return "\n".join(lines[:most]), and_more(len(lines), most, hint="; --all lists them")


def fixed_lines(fixed: Sequence[Finding], in_full: bool) -> Iterator[str]:
    if not fixed:
        return
    block, notes = _shortened([*map(_repair, fixed)], None if in_full else _SHOWN["error"])
    yield block
    if any(finding.card and None in finding.fix.values() for finding in fixed):
        notes.append("The cards that lost a term were filled from the pool and from each other.")
    notes.append(f"Fixed {counted(len(fixed), 'finding')}; `cardforge undo` takes that back.")
    yield "".join(f"  {note}\n" for note in notes)


def _repair(finding: Finding) -> str:
    results = []
    for id, term in dict(zip(finding.ids[::-1], finding.terms[::-1], strict=True)).items():
        if id in finding.fix:
            values = finding.fix[id]
            new = " ".join(f"{name}={value}" for name, value in (values or {}).items())
            results.append(new or f"removed {quoted(term)}")
    label = styled(f"fixed {finding.code}", fg="green")
    return f"{finding.file}: {label}: {finding.message} -> {listed(results)}"
