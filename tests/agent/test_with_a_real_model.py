"""The agent on smollm2-1.7b, which the tests use where it is installed but do not download."""

from contextlib import closing

import pytest

from stillroom.core.paths import Folders
from stillroom.llm.local import LocalModel
from stillroom.tools.approval import Decision
from stillroom.tools.tool import Caller
from tests.support.documents import LEASE, pdf

pytestmark = [pytest.mark.model, pytest.mark.timeout(1200)]


@pytest.fixture
def path():
    if not (path := Folders.from_environment().models / "smollm2-1.7b.gguf").exists():
        pytest.skip("smollm2-1.7b is not installed")
    return path


def test_the_trial_gives_the_tools_badge_only_to_the_model_that_earns_it(workspace, owner, path, small_model, tmp_path):
    for name, target, badges in (("large", path, ("tools",)), ("small", small_model, ())):
        (link := tmp_path / f"{name}.gguf").symlink_to(target)
        assert workspace.models.add(owner, link).badges == badges


def test_everyday_requests(library, web, path):
    library.put("lease.md", LEASE, source="Home")
    library.put("agreement.pdf", pdf(), source="Work")
    with closing(LocalModel("smollm2-1.7b", path, uses_tools=True)) as model:
        options = {"model": model, "approve": lambda _: Decision.ONCE}

        # Scenario 17: even with leave to use the web, a question about the documents does not.
        assert "1,275" in library.ask("What is the current rent?", **options)[1].text
        assert web.requests == []

        # Scenario 12.
        chat, _ = library.ask("Summarise the lease", **options)
        assert "2,550" in library.ask("and the deposit?", chat=chat, **options)[1].text

        request = "Search our docs for the deposit, check the web, read the best page and save a summary to my vault"
        _, answer = library.ask(request, **options)
        done = [call.tool_name for call in answer.tools if call.status == "ok"]
        assert done[-3:] == ["web_search", "read_url", "save_to_vault"]


def test_a_question_is_answered_through_an_mcp_tool_and_one_through_the_calculator(library, connect, everything, path):
    library.put("lease.md", LEASE)
    connect("all", "mcp", "stdio", command=(*everything, "stdio"))
    with closing(LocalModel("smollm2-1.7b", path, uses_tools=True)) as model:
        for question, tool, wanted in (
            ("Use the get-sum tool to add 4821 and 1379.", "all__get-sum", "6200"),
            ("What is 4821 times 1379?", "calculator", "6648159"),
        ):
            _, answer = library.ask(question, model=model, approve=lambda _: Decision.ONCE)
            assert (answer.tools[-1].tool_name, wanted in answer.text.replace(",", "")) == (tool, True), answer.text


def test_the_three_templates_run_and_the_agent_calls_one(library, workspace, owner, path):
    library.put("lease.md", LEASE)
    library.put("orders.csv", "Country,Total\nSpain,10\nPeru,25\nSpain,37\n")
    with closing(LocalModel("smollm2-1.7b", path, uses_tools=True)) as model:
        for name, inputs, wanted in (
            ("summarise_topic", {"topic": "the rent"}, "1,275"),
            ("explain_table", {"document": "orders.csv", "question": "What is the sum of the totals for Spain?"}, "47"),
            ("translate", {"text": "Thank you very much.", "language": "French"}, "merci"),
        ):
            output = workspace.chains.call(Caller(owner, model=model), name, inputs).result["output"]
            assert wanted in (output if isinstance(output, str) else output["content"]).lower()
        assert "días" in library.ask("Translate 'good morning' into Spanish", model=model)[1].text
