"""The section on what `check` finds."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from cardforge.checks.findings import SEVERITIES, Finding
from cardforge.model.errors import counted
from cardforge.model.fields import as_text
from cardforge.report.contents import Report
from cardforge.report.markup import (
    Content,
    Markup,
    badge,
    card_link,
    command,
    note,
    own_words,
    panel,
    table,
    tag,
)


def section(report: Report) -> Iterator[Content]:
    by_deck = defaultdict(list)
    for finding in sorted(report.findings, key=lambda each: SEVERITIES.index(each.severity)):
        by_deck[finding.deck].append(finding)
    for deck, findings in by_deck.items():
        yield panel(deck, _groups(report, findings), aside=_tally(findings))
    if not by_deck:
        yield panel("Nothing to mend", note("Every deck passes every check."))
    if fixable := sum(bool(finding.fix) for finding in report.findings):
        yield note(command("check --fix"), f" repairs {fixable:,} of these.")
    yield _waivers(report)


def _tally(findings: Sequence[Finding]) -> Markup:
    counts = Counter(finding.severity for finding in findings)
    return tag(
        "span", (badge(each, counted(counts[each], each)) for each in SEVERITIES if counts[each])
    )


def _groups(report: Report, findings: Sequence[Finding]) -> Iterator[Markup]:
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.severity, finding.code].append(finding)
    for (severity, code), group in groups.items():
        meaning = report.codes[code].meaning.replace("`", "")
        title = badge(severity, len(group)), tag("b", code), tag("span.quiet", meaning)
        rows = map(_row, group)
        yield tag(
            "details",
            tag("summary", title),
            table(["Card", "Finding|wide", "Where|quiet"], rows, shown=3),
            open=severity != "hint",
        )


def _row(finding: Finding) -> list[Content]:
    file = (finding.file or "").rpartition("/")[2]
    where = f"{file}:{finding.line}" if finding.line else file
    return [card_link(finding.deck, finding.card), finding.message, where]


def _waivers(report: Report) -> Content:
    catalog = report.catalog
    rows = [
        [own_words(as_text(row[name])) for name in ("deck", "code", "terms", "reason")]
        for game in catalog.games
        for row in catalog.waivers(game).rows
    ]
    if not rows:
        return None
    title = badge("plain", len(rows)), tag("b", "accepted"), tag("span.quiet", "Waived, and why.")
    listing = table(["Deck|quiet", "Code|quiet", "Terms", "Reason|wide"], rows)
    return tag("div.panel.bare", tag("details", tag("summary", title), listing))
