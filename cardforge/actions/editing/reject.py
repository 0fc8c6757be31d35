"""Rejects rows, and spares their duplicates."""

from cardforge.checks.lints.rejected import returned
from cardforge.checks.waivers import Waivers
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.fields import Row, as_text, tidy
from cardforge.model.game import NOTE, REJECTED, STATUS
from cardforge.store.draft import Draft


def rejecting(deck: Deck, row: Row, reason: str) -> Row:
    """Gives the values that reject a row. An earlier note follows the reason."""
    status, note = needed(deck, STATUS), needed(deck, NOTE)
    if not (reason := tidy(reason)):
        raise CardforgeError("the reason is empty; say in a few words what is wrong with the term")
    earlier = [each for each in as_text(row[note]).split("; ") if each]
    text = "; ".join(dict.fromkeys([*reason.split("; "), *earlier]))
    return {status: REJECTED, note: deck.kind.fields[note].parse(text)}


def needed(deck: Deck, column: str) -> str:
    """Gives the name of the `status`, `tags` or `note` field, which an old workspace lacks."""
    kind = deck.kind
    name = kind.role("status") if column == STATUS else column
    if name and name in kind.fields:
        return name
    line = '{ type = "status" }' if column == STATUS else "{ printed = false }"
    cure = f"add `{column} = {line}` to its fields in content/{deck.spec.game}/game.toml"
    if kind.has_four_terms:
        cure = f"run `cardforge upgrade`, or {cure}"
    raise CardforgeError(f"{deck.name} has no {column} column; {cure}")


def spare_duplicates(draft: Draft, before: Deck, after: Deck) -> list[str]:
    """Waives `rejected-term` for each term that stays while its duplicate is rejected.

    Gives a note for each, since the editor may not have known of it.
    """
    earlier = [(before, row) for row in before.rows if before.is_rejected(row)]
    known = {before.id_of(row) for _, row in earlier}
    rejected = [(after, row) for row in after.without(known).rows if after.is_rejected(row)]
    if not (rejected and (found := list(returned(after, after.in_play.rows, rejected)))):
        return []
    were_back = {each.ids for each in returned(after, after.in_play.rows, earlier)}
    spared = [each for each in found if each.ids not in were_back]
    waivers = Waivers(draft.waivers(after.spec.game))
    draft.put(waivers.adding(spared, "It stayed when its duplicate was rejected"))
    terms = dict.fromkeys(each.terms[0] for each in spared)
    return [f"{quoted(term)} is much the same, and stays in play" for term in terms]
