"""A game of Activity in words."""

import math
from collections.abc import Sequence

from cardforge.games.activity.phrases import mode_in, names_in
from cardforge.games.activity.referee.state import ActivityState
from cardforge.model.terms import spelled
from cardforge.play.match import Step
from cardforge.words.wording import Wording


def result(say: Wording, names: Sequence[str], state: ActivityState) -> str:
    winners = [names[seat] for seat in state.winners]
    return say("story.wins", number=len(winners), names=names_in(say, winners), score=state.best)


def narrate(
    say: Wording, names: Sequence[str], step: Step[ActivityState], discreet: bool = False
) -> str:
    """Tells one step. If `discreet`, terms go by their numbers."""
    before, action, after = step
    sentences = [_deed(say, names, step, discreet)]
    if after.is_last_round and not before.is_last_round:
        sentences.append(say("story.line_crossed"))
    if len(after.past) > len(before.past) and action.verb in ("guessed", "violation"):
        sentences.append(say("story.no_term_left"))
    if after.over and (not before.over or action.verb in ("adjust", "correct-last")):
        sentences.append(f"{result(say, names, after)}.")
    return " ".join(sentences)


def _deed(say: Wording, names: Sequence[str], step: Step[ActivityState], discreet: bool) -> str:
    before, (verb, values), after = step
    if verb in ("join", "leave", "adjust"):
        seat = names.index(values[0]) if isinstance(values[0], str) else values[0]
        points = f"{values[1]:+}" if verb == "adjust" else ""
        return say(f"story.{verb}", name=names[seat], points=points, score=after.scores[seat])
    turn = after.turn if after.turn and not verb.endswith("-last") else after.past[-1]
    name = names[turn.performer]
    if verb in ("draw", "card", "redraw", "end"):
        return say(f"story.{verb}", name=name, card=turn.card.number, code=turn.card.code)
    if verb == "lost":
        terms = ", ".join(map(str, values[1])) or "-"
        return say("story.lost", seconds=f"{values[0]:g}", terms=terms)
    if verb == "wait":
        if before.turn and not before.turn.running:
            return say("story.sand_stands")
        key = "story.wait" if turn.running else "story.time_up"
        return say(key, name=name, seconds=f"{values[0]:g}")
    current = before.turn and before.turn.current
    number = current if current and verb in ("guessed", "violation") else values[0]
    attempt = turn.attempts[number - 1]
    term = say("story.term", term=spelled(attempt.term.split))
    term = say("story.numbered_term", term=number) if discreet else term
    if verb == "perform":
        mode = mode_in(say, attempt.term.mode) or say("story.any_mode")
        return say("story.perform", name=name, term=term, mode=mode, number=attempt.term.points)
    if verb == "violation":
        return say("story.violation", term=term)
    if verb == "guessed":
        return say(
            "story.guessed",
            number=len(values),
            names=names_in(say, [names[seat] for seat in values]),
            term=term,
            seconds=math.ceil(attempt.seconds),
            points=f"{attempt.term.points:+}",
            name=name,
        )
    if verb.startswith("correct"):
        guessers = [names[seat] for seat in attempt.guessers] or [say("story.nobody")]
        return say("story.correct", term=term, names=names_in(say, guessers))
    if verb.startswith("unflag"):
        text = say("story.unflag", term=term)
    elif verb.startswith("rate"):
        text = say(f"story.{values[1]}", term=term)
    else:
        key = "story.flag_note" if values[1] and not discreet else "story.flag"
        text = say(key, term=term, note=values[1])
    return text[:1].upper() + text[1:]
