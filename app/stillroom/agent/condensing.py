"""Have the model summarise passages that together exceed the token budget. It reads them all, so this is slow."""

from collections.abc import Generator, Sequence

from stillroom.agent.events import AgentEvent, Working
from stillroom.agent.request import Request
from stillroom.core.citation import Passage
from stillroom.core.text import one_line, shorten
from stillroom.llm.model import ChatModel, Message, Sampling
from stillroom.llm.prompts import instructions
from stillroom.solvers.tuning import CHARACTERS_PER_TOKEN

_SUMMARY_TOKENS = range(30, 120)


def exceed_budget(passages: Sequence[Passage], request: Request) -> bool:
    return sum(len(passage.text) for passage in passages) > request.options.token_budget * CHARACTERS_PER_TOKEN


def condense(model: ChatModel, passages: Sequence[Passage], request: Request) -> Generator[AgentEvent, None, str]:
    stop, share = request.caller.stop, request.options.token_budget // len(passages)
    sampling, notes = Sampling(min(max(share, _SUMMARY_TOKENS.start), _SUMMARY_TOKENS.stop)), []
    for number, passage in enumerate(passages, 1):
        yield Working(f"Summarising passage {number} of {len(passages)}")
        asked = f"{passage.text[: model.load(stop).context]}\n\nQuestion: {shorten(request.question, 300)}"
        messages = [Message("system", instructions("condense")), Message("user", asked, fixed=0)]
        summary = "".join(piece for piece in model.reply(messages, sampling, stop) if isinstance(piece, str))
        notes.append(f"From {passage.document}:\n{one_line(summary)}")
    return "\n\n".join(notes)
