"""Dealing and mending a deck's cards, each as one change."""

from cardforge.checks import dealing
from cardforge.checks.moves import Outcome, outcome
from cardforge.model.progress import Progress, silent
from cardforge.workspace.core import Workspace


def deal(
    workspace: Workspace,
    deck_name: str,
    *,
    everything: bool = False,
    seed: int = 0,
    dry_run: bool = False,
    progress: Progress = silent,
) -> Outcome:
    with workspace.change(f"deal {deck_name}{' --all' * everything}", dry_run) as draft:
        before = draft.deck(deck_name)
        after = dealing.deal(before, everything=everything, seed=seed, progress=progress)
        draft.put(after)
    return outcome(before, after)
