"""Put another figure in place of an input of a saved calculation, and work it out again."""

from dataclasses import replace

from stillroom.agent.events import Answer
from stillroom.chat.conversations import Conversations
from stillroom.core.calculation import Calculation, Figure
from stillroom.core.errors import NotFound
from stillroom.core.principal import Principal
from stillroom.evidence.figures.wording import as_table, told


def swap_input(
    conversations: Conversations, principal: Principal, chat: str, turn: int, old: Figure, new: Figure
) -> Answer:
    """The user has settled any doubt by choosing. Later answers that built on this one stay as they are."""
    answer = next((each.answer for each in conversations.turns(principal, chat) if each.id == turn), None)
    before = answer.calculation if answer else None
    if not (answer and before and old in before.formula.figures and new in before.candidates):
        raise NotFound("That answer has changed, or no longer has those figures.")
    candidates = tuple(old if each == new else each for each in before.candidates)
    written = told(after := Calculation(before.formula.swapped(old, new), candidates))
    answer = replace(answer, text=written.text, citations=written.citations, marks=written.marks)
    conversations.revise_turn(principal, turn, answer := replace(answer, calculation=after, table=as_table(after)))
    return answer
