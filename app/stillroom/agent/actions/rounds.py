"""Up to five rounds of tool calls."""

import json
from collections.abc import Sequence, Set
from dataclasses import replace
from functools import partial

from stillroom.agent.actions.planning import Planner, arguments_prompt, mark_sources
from stillroom.agent.events import Working
from stillroom.agent.prompt import describe_result
from stillroom.agent.recorder import Notice, Recorded
from stillroom.agent.request import Request
from stillroom.agent.retrieval import Retrieved
from stillroom.builtin.web import WEB_SEARCH
from stillroom.core.errors import InvalidInput
from stillroom.extract.formats import SHEETS, format_named
from stillroom.llm.model import ChatModel
from stillroom.solvers.steps import call_in_view
from stillroom.tools.tool import Effect, Origin, Tool, ToolResult, ToolStatus
from stillroom.tools.toolbox import Toolbox

MAX_ROUNDS = 5
_RESULT_CHARACTERS = 1800
_CLOSE = 0.5


class Rounds:
    """The plan is made from the user's words alone.

    After seeing results the model may call more, but only tools that change and send nothing. What a document or a
    page says thus cannot even propose a deletion; and if it could, the gate would still ask.
    """

    def __init__(
        self, toolbox: Toolbox, planner: Planner, model: ChatModel, request: Request, found: Retrieved
    ) -> None:
        self._toolbox = toolbox
        self._planner = planner
        self._model = model
        self._request = request
        self._found = found
        self._results: list[ToolResult] = []
        self._made = set[str]()

    def plan(self, source_names: Sequence[str], answering: Set[str]) -> list[str]:
        caller, question = self._request.caller, mark_sources(self._request.question, source_names)
        # The model cannot know that a few passages are only a part of a table.
        if any(format_named(best.document) in SHEETS for best in self._found.passages[:1]):
            question += " (in a spreadsheet)"
        offered, covered = self._offered(), max((each.relevance for each in self._found.passages), default=0.0)
        earlier = " ".join(f"{each.question} {each.answer}" for each in self._request.history[-1:])
        plan = partial(
            self._planner.plan,
            self._model,
            offered=offered,
            most=MAX_ROUNDS,
            stop=caller.stop,
            earlier=earlier,
            covered=covered,
            answering=answering,
        )
        # Nor can it know that a public company's affairs are in the library.
        if (planned := plan(question))[:1] == [WEB_SEARCH] and covered >= _CLOSE:
            return plan(f"{question} (the user's documents cover this)")
        return planned

    def hints_at_a_tool(self, source_names: Sequence[str], answering: Set[str]) -> bool:
        """As far as can be told without the chat model. A request that names a source always does."""
        question, stop = self._request.question, self._request.caller.stop
        if mark_sources(question, source_names) != question:
            return True
        return self._planner.hints_at_a_tool(question, self._offered(), self._found.passages, answering, stop)

    def would_write(self, planned: Sequence[str]) -> bool:
        return any(tool.name in planned and Effect.WRITES in tool.effects for tool in self._offered())

    def run(self, planned: Sequence[str]) -> Recorded[list[ToolResult]]:
        """Return how each step ended. One that fails gets a second round, in which the model sees the error."""
        waiting = list(planned)
        if len(planned) > 1:  # A later step needs the result.
            self._request = replace(self._request, caller=replace(self._request.caller, may_defer=False))
        ended: list[ToolResult] = []
        failure: ToolResult | None = None
        for _ in range(MAX_ROUNDS):
            if not (failure or (waiting := waiting or self._more())):
                break
            result = yield from self._call(failure.tool_name if failure else waiting.pop(0))
            if result and result.status is ToolStatus.FAILED and not failure:
                failure = result
                continue
            result, failure = result or failure, None
            if result:
                ended.append(result)
                if result.status is not ToolStatus.OK:
                    break  # Later steps would rest on a result that does not exist.
            elif not waiting:
                break  # A model that repeats itself has finished.
        if waiting:
            yield Notice(f"These planned steps were not carried out: {', '.join(waiting)}.")
        return [*ended, failure] if failure else ended

    def _call(self, name: str) -> Recorded[ToolResult | None]:
        """None if the very same call has been made already."""
        yield Working(f"Preparing {name}")
        try:
            arguments = self._arguments(name)
        except InvalidInput as error:
            if (tool := self._toolbox.find(self._request.caller.principal, name)) and tool.origin is Origin.BUILT_IN:
                raise
            return ToolResult(name, ToolStatus.FAILED, f"Did not call {name}. {error}", {"error": str(error)})
        identity = _identity(name, arguments)
        if identity in self._made:
            return None
        self._made.add(identity)
        # The search that opened the turn need not run again, but later steps have yet to see what it found.
        result = next(
            (call for call in self._found.calls if _identity(call.tool_name, call.arguments) == identity), None
        )
        result = result or (yield from call_in_view(self._toolbox, self._request.caller, name, arguments))
        self._results.append(result)
        return result

    def _more(self) -> list[str]:
        caller, used = self._request.caller, {result.tool_name for result in self._results}
        offered = self._offered()
        harmless = [
            tool
            for tool in offered
            if tool.effects == {Effect.NONE} and not (tool.is_slow or tool.is_extra or tool.name in used)
        ]
        if not harmless or (last := self._results[-1]).changed or last.deferred or last.read_in_full or last.table:
            return []
        if (tool := self._toolbox.find(caller.principal, last.tool_name)) and tool.is_extra:
            return []  # The library has been searched already, and a small model would only wander off into it.
        done = [f"{result.tool_name}: {result.summary}" for result in self._results]
        return self._planner.plan(
            self._model, self._request.question, offered, 1, caller.stop, among=harmless, done=done
        )

    def _offered(self) -> list[Tool]:
        caller = self._request.caller
        return [tool for tool in self._toolbox.offered(caller.principal) if caller.may_use(tool)]

    def _arguments(self, name: str) -> str:
        request, user = self._request, self._request.caller.principal
        tool = self._toolbox.find(user, name)
        if tool is None or not tool.parameters.get("properties") or self._toolbox.lacks(user, tool):
            return "{}"
        stop, hints = request.caller.stop, tool.hints(request.caller, request.question)
        if tool.narrowed:
            tool = replace(tool, parameters=tool.narrowed(request.caller, request.question))
        room = self._model.load(stop).context * 3 // 4
        earlier = request.history[-1] if request.history else None
        for share in (1, 0.3, 0.1):
            results = [describe_result(result, int(_RESULT_CHARACTERS * share)) for result in self._results]
            prompt = arguments_prompt(tool, request.question, earlier if share == 1 else None, results, hints)
            if self._model.count(prompt, stop) <= room:
                return self._model.fill(prompt, tool.parameters, stop)
        raise InvalidInput("The request is too long for this model to use a tool on. Shorten it.")


def _identity(name: str, arguments: object) -> str:
    try:
        return name + json.dumps(json.loads(arguments) if isinstance(arguments, str) else arguments, sort_keys=True)
    except ValueError:
        return f"{name}{arguments}"
