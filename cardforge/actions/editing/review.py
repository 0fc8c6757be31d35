"""A sitting of `review`: its queue of terms, and the decisions on them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from cardforge.actions.checking.linting import findings_about, run, unwaived
from cardforge.actions.editing.reject import needed
from cardforge.actions.editing.rows import matching
from cardforge.actions.editing.sittings import Sitting
from cardforge.actions.editing.suggest import edited
from cardforge.balance.targets import Targets
from cardforge.checks.findings import Finding
from cardforge.checks.lints import card_balance, splits
from cardforge.checks.lints.unconfirmed import GUESSED_MODE
from cardforge.checks.scope import Scope
from cardforge.model.catalog import Catalog
from cardforge.model.errors import CardforgeError
from cardforge.model.fields import Row, Value, as_text
from cardforge.model.game import APPROVED, HELD, STATUS
from cardforge.model.terms import BAR
from cardforge.words.splits.splitter import suggest_split
from cardforge.words.suggestions.traits import MODES, traits_of
from cardforge.workspace import Workspace

# Quick enough to ask again after every key; no key changes what the other lints look at.
_LIVE_LINTS = (splits.find, card_balance.find)
_LIVE_CODES = {code.name for lint in _LIVE_LINTS for code in lint.codes}


class Review:
    def __init__(
        self, workspace: Workspace, catalog: Catalog, deck_name: str, query: Sequence[str]
    ) -> None:
        self._workspace, self._catalog = workspace, catalog
        self.deck = self._start = catalog.deck(deck_name)
        if not self.deck.kind.role("term"):
            raise CardforgeError(
                f"{deck_name} has no terms to review; `cardforge edit` opens its rows"
            )
        unconfirmed = list(filter(self.deck.suggested_in, self.deck.in_play.rows))
        rows = matching(self.deck, query) if query else unconfirmed
        self._findings: defaultdict[str, list[Finding]] = defaultdict(list)
        ids = list(map(self.deck.id_of, rows))
        for finding in findings_about(workspace, catalog, deck_name, ids):
            if finding.code not in (*_LIVE_CODES, GUESSED_MODE.name):
                for id in finding.ids:
                    self._findings[id].append(finding)
        self.queue = [self.deck.id_of(row) for row in sorted(rows, key=self._certainty)]
        self.decisions: dict[str, Row] = {}
        """By id, the fields that differ from the deck as it was."""
        self._steps: list[Row] = []
        self.sitting = Sitting.begin(workspace, self.deck.name)

    def findings(self, id: str) -> list[Finding]:
        scope = Scope(self._catalog, self.deck, self._workspace.templates_dir, only={id})
        live = [each for each in run(scope, _LIVE_LINTS) if id in each.ids]
        return self._findings[id] + unwaived(self._catalog, live)

    def change(self, id: str, values: Row) -> None:
        before = self.deck.by_id[id]
        self._put(edited(self.deck.spec, before, values))
        if self.deck.by_id[id] != before:
            self._steps.append(before)

    def accept(self, id: str, chosen: Mapping[str, Value] = {}) -> None:
        """Confirms what is suggested. A term set aside in this sitting goes back to its card."""
        kind = self.deck.kind
        values: dict[str | None, Value] = {
            kind.role("suggested"): None,
            kind.role("status"): APPROVED,
        }
        if card := kind.role("card"):
            values[card] = self._start.by_id[id][card]
        self.change(id, {name: value for name, value in values.items() if name} | {**chosen})

    def hold(self, id: str) -> None:
        self.change(id, {needed(self.deck, STATUS): HELD})

    def take_back(self) -> str | None:
        """Takes back the last step, and returns the id of its row."""
        if not self._steps:
            return None
        self._put(row := self._steps.pop())
        return self.deck.id_of(row)

    def leaves_cards_to_mend(self) -> bool:
        deck, targets = self.deck, Targets.of(self.deck)
        has_holes = any(len(card.rows) < deck.kind.rows_per_card for card in deck.cards)
        return has_holes or bool(targets and any(card_balance.misses(deck, targets, deck.cards)))

    def _put(self, row: Row) -> None:
        id = self.deck.id_of(row)
        self.deck = self.deck.updated({id: row})
        was = self._start.by_id[id]
        self.decisions[id] = {
            name: new for name, new in self.deck.by_id[id].items() if new != was[name]
        }
        self.sitting.note(id, was, self.deck.by_id[id])

    def _certainty(self, row: Row) -> tuple[bool, float]:
        """Ranks terms with findings first, then those whose suggestions were narrowly chosen."""
        deck, suggested = self.deck, self.deck.suggested_in(row)
        split, language = deck.split_of(row), deck.spec.language
        doubt = float(len(suggested))
        if "mode" in suggested and (mode := as_text(row["mode"])) in MODES:
            traits = traits_of(split, language)
            doubt += max(traits.fit(each) for each in MODES if each != mode) - traits.fit(mode)
        if deck.kind.role("split") in suggested and BAR in split:
            doubt += suggest_split(deck.label_of(row), language, only_sure=True) != split
        return not self._findings[deck.id_of(row)], -doubt
