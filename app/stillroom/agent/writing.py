"""Stream the model's answer into the draft."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

from stillroom.agent.events import AgentEvent, Reasoning
from stillroom.agent.markup import MarkupFilter
from stillroom.agent.prompt import ANSWER_TOKENS
from stillroom.agent.turn import Draft, Request
from stillroom.core.errors import StillroomError
from stillroom.core.text import printable
from stillroom.llm.model import ChatModel, Ending, Message, Sampling, Thought

CUT_OFF = "The answer reached its length limit, and was cut off."
LOOPED = "The model kept repeating itself, so the answer was cut off."
_PLAIN_WORDS = "\n\nNo tool can be called now. Answer in plain sentences."


def write_answer(model: ChatModel, messages: list[Message], request: Request, draft: Draft) -> Iterator[AgentEvent]:
    """A model that replies with nothing, or only with a tool call, gets one more try."""
    insisting = [*messages[:-1], replace(messages[-1], content=messages[-1].content + _PLAIN_WORDS)]
    sampling = Sampling(ANSWER_TOKENS, request.options.temperature, request.options.reasoning)
    draft.by_model = True
    for prompt in (messages, insisting):
        markup = MarkupFilter()
        draft.begin("Reading")
        with closing(model.reply(prompt, sampling, request.caller.stop)) as reply:
            for piece in reply:
                draft.begin("Thinking" if isinstance(piece, Thought) else "Writing")
                if isinstance(piece, Ending):
                    draft.ending = piece
                    if piece.cut_off:
                        draft.notices.append(LOOPED if piece.looped else CUT_OFF)
                elif isinstance(piece, Thought):
                    draft.reasoning += (thought := printable(piece.text))
                    yield Reasoning(thought)
                elif text := markup.feed(printable(piece)):
                    yield draft.write(text)
                if markup.found:
                    break
                if draft.listings and "\n" in draft.text:  # It has begun to retell the list that follows anyway.
                    draft.text = draft.text.partition("\n")[0]
                    return
        if text := markup.flush().rstrip():
            yield draft.write(text)
        if draft.text:
            return
    raise StillroomError("The model gave no answer. Try again, or put the question another way.")
