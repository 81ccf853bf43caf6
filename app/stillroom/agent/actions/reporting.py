"""Tell the user what the tools have found or done."""

from collections.abc import Sequence
from dataclasses import dataclass

from stillroom.agent.composing import conclude, tell, write_from
from stillroom.agent.events import Outcome
from stillroom.agent.prose import DECLINED
from stillroom.agent.recorder import Composition, Notice, Recorded
from stillroom.agent.request import Request
from stillroom.agent.retrieval import Retrieved, interleave
from stillroom.builtin.checking import COMPARE
from stillroom.builtin.timeline import TIMELINE
from stillroom.builtin.web import WEB_SEARCH
from stillroom.core.citation import CitedText
from stillroom.core.text import as_markdown
from stillroom.llm.model import ChatModel
from stillroom.solvers.findings import Excerpts
from stillroom.solvers.means import SearchMeans
from stillroom.solvers.reading import best_of
from stillroom.solvers.steps import Stage
from stillroom.tools.tool import Effect, ToolResult, ToolStatus
from stillroom.tools.toolbox import Toolbox


@dataclass(frozen=True)
class Reporter:
    toolbox: Toolbox
    model: ChatModel
    request: Request
    means: SearchMeans

    def report(self, results: Sequence[ToolResult], found: Retrieved) -> Recorded[bool]:
        """Return False if they have come to nothing, and the library may still have the answer."""
        succeeded = [result for result in results if result.status is ToolStatus.OK]
        looked_up = [result for result in succeeded if result.parts or not result.changed]
        if not looked_up and not (found.passages and all(map(self._only_looks_up, results))):
            # What was changed or refused is told by code: a model's account of it cannot be trusted.
            yield from tell(Composition(CitedText("\n\n".join(as_markdown(result.summary) for result in results))))
            return True
        yield from (Notice(each.summary) for each in results if each not in succeeded or _has_no_events(each))
        looked_up = [each for each in looked_up if not _has_no_events(each)]
        if not looked_up or all(map(_compares_unrelated, looked_up)):
            return False
        passages = interleave(result.citations for result in looked_up)
        if (last := looked_up[-1]).conclusive:
            yield from conclude([each for each in looked_up if each.tool_name == last.tool_name], passages)
            return True
        yield Stage("Choosing sentences")
        ticked = self.request.caller.sources()
        in_scope = [each for each in passages if not each.source_id or ticked is None or each.source_id in ticked]
        excerpts = Excerpts(best_of(found.wordings, in_scope, self.means))
        about, to_report = Composition(passages=passages), [result for result in succeeded if not result.citations]
        if not (yield from write_from(excerpts, about, self.model, self.request, to_report)):
            yield from tell(Composition(CitedText(DECLINED), outcome=Outcome.NOT_FOUND, passages=passages))
        return True

    def _only_looks_up(self, result: ToolResult) -> bool:
        tool = self.toolbox.find(self.request.caller.principal, result.tool_name)
        if tool and tool.is_extra and (result.status is ToolStatus.FAILED or Effect.NETWORK in tool.effects):
            return not tool.changes_data
        return tool is None or tool.name == WEB_SEARCH or tool.effects == {Effect.NONE}


def _has_no_events(result: ToolResult) -> bool:
    return result.tool_name == TIMELINE and not result.result.get("events")


def _compares_unrelated(result: ToolResult) -> bool:
    """Documents that are no versions of each other differ everywhere, and are compared in substance instead."""
    return result.tool_name == COMPARE and result.result.get("are_versions") is False
