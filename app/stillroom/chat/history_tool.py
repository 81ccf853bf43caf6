"""The tool that looks through the user's earlier chats."""

from datetime import date
from typing import Any

from stillroom.builtin.scope import Scope
from stillroom.chat.conversations import Conversations
from stillroom.core.text import bullets, counted, shorten
from stillroom.evidence.attribution import strip_markers
from stillroom.knowledge.terms import keyword_scores
from stillroom.tools.arguments import parameters, text
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool

SEARCH_HISTORY = "search_history"
_TURNS_SEARCHED, _TURNS_RETURNED = 5000, 5
_CHARACTERS = 400


def history_tool(scope: Scope, conversations: Conversations) -> Tool:
    def search_history(caller: Caller, arguments: dict[str, Any]) -> Step:
        query = arguments["query"]

        def run() -> Output:
            said = conversations.said_within(caller.principal, scope.ids(caller), _TURNS_SEARCHED)
            texts = [f"{each.question} {each.answer}" for each in said]
            scores = keyword_scores([query], texts)[0] if said else []
            best = sorted((at for at, score in enumerate(scores) if score > 0), key=lambda at: -scores[at])
            found = [said[at] for at in best[:_TURNS_RETURNED]]
            rows = [
                {"chat": each.title, "date": date.fromtimestamp(each.asked).isoformat()}
                | {"question": shorten(each.question, _CHARACTERS)}
                | {"answer": shorten(strip_markers(each.answer), _CHARACTERS)}
                for each in found
            ]
            summary = f"Found {counted(len(rows), 'earlier answer')} for “{shorten(query, 80)}”."
            listing = bullets(f"{row['date']}, “{row['question']}”: {row['answer']}" for row in rows)
            quoted = tuple({id for each in found for id in each.document_ids})
            return Output(summary, {"turns": rows}, listing=listing, conclusive=not rows, documents=quoted)

        return Step(f"search earlier chats for “{shorten(query, 80)}”", run)

    return Tool(
        SEARCH_HISTORY,
        "Recall what was said in earlier chats",
        parameters({"query": text("The topic")}),
        frozenset({Effect.NONE}),
        search_history,
    )
