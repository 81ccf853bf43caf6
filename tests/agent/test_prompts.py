"""What the model is given to read."""

from dataclasses import replace

import pytest

from stillroom.agent.actions.tool_shortlist import ALWAYS_LISTED
from tests.support.documents import LEASE
from tests.support.scripted import ScriptedModel

RENT = "How much is the rent?"
FLATS = "".join(
    f"# Flat {n}\n" + f"The rent of flat {n} is {n}00 a month. It is paid by transfer. " * 9 + "\n" for n in range(5)
)


def test_a_faster_machine_reads_more_but_never_beyond_the_budget(library, workspace, owner):
    library.put("flats.md", FLATS)

    def read(speed):
        model = ScriptedModel("100.")
        model.reading_speed = speed
        library.ask(RENT, model=model)
        return len(model.prompts[0][-1].content)

    slow, fast = read(30), read(3000)
    workspace.models.change_options(owner, token_budget=200)
    assert slow < read(3000) < 1100 < fast


def test_a_row_comes_with_its_headers(library):
    rows = "".join(f"| Grade {n} of the firm's staff | {n}50 |\n" for n in range(12))
    library.put("rates.md", f"| Role | Hourly rate |\n|---|---|\n{rows}| Notary | 777 |\n")
    library.ask("What does a notary cost?", model=(model := ScriptedModel("777.")))
    assert ("Role | Hourly rate" in (prompt := model.prompts[0][-1].content), "Notary | 777" in prompt) == (True, True)


def test_most_turns_only_add_to_the_prompt_before_and_old_ones_are_dropped(library):
    library.put("lease.md", LEASE)
    model, chat = ScriptedModel(*[f"The rent is 1,275 ({n})." for n in range(12)]), None
    for _ in range(12):
        chat, _ = library.ask(RENT, chat=chat, model=model)
    starts = [[message.content for message in prompt[:-1]] for prompt in model.prompts]
    assert [n for n in range(1, 12) if starts[n][: len(starts[n - 1])] != starts[n - 1]] == [6, 10]
    assert max(map(len, starts)) == 11


def test_a_later_round_starts_as_the_one_before(library):
    library.put("lease.md", LEASE)
    arguments = [{"sourceId": "Documents"}, {"documentId": "lease.md"}, {"claim": "Cats are allowed"}]
    model = ScriptedModel(plans=[["list_documents", "find_related", "cite_check"]], arguments=arguments)
    library.ask("List, relate and check the lease", model=model)
    result = model.argument_prompts[1].partition("\n\nDocuments:")[0]
    assert (result.startswith("Result of list_documents"), model.argument_prompts[2].startswith(result)) == (True, True)


def test_among_many_tools_the_relevant_few_come_after_the_fixed_prompt(library, workspace):
    jobs = {"get_weather": "Give the weather forecast", "send_fax": "Send a fax", "roll_dice": "Roll some dice"}
    plain = workspace.toolbox.tools["list_sources"]
    workspace.toolbox.register(
        *(replace(plain, name=name, description=job, is_extra=True) for name, job in jobs.items())
    )
    model = ScriptedModel("Hm.", "Hm.", plans=[])
    for request in ("Will it rain tomorrow? Get the forecast", "Fax this to Bergen"):
        library.ask(request, model=model)
    assert [choice.options[ALWAYS_LISTED:] for _, choice in model.choices] == [("get_weather",), ("send_fax",)]
    first, second = ([*messages[:-1], messages[-1].content[: messages[-1].fixed]] for messages, _ in model.choices)
    assert (first == second, "fax" in str(second)) == (True, False)


@pytest.mark.parametrize(("likelihood", "full_choices"), [(0.9, 0), (0.05, 1)])
def test_the_examples_are_read_only_if_the_model_is_unsure_of_a_plain_question(library, likelihood, full_choices):
    library.put("lease.md", LEASE)
    model = ScriptedModel("1,275.", plans=[["search_knowledge"]])
    model.likelihoods = lambda *_: [likelihood]
    assert library.ask("What about the late fee on the rent?", model=model)[1].citations
    assert len(model.choices) == full_choices


def test_passages_beyond_the_budget_are_summarised_if_the_user_wants(library, workspace, owner):
    library.put("flats.md", FLATS)
    workspace.models.change_options(owner, token_budget=200, summarise=True, temperature=0.3)
    model = ScriptedModel(*["A short note."] * 5, "The rent of flat 3 is 300.")
    _, answer = library.ask(RENT, model=model)
    assert (model.prompts[-1][-1].content.count("A short note."), model.samplings[-1].temperature) == (5, 0.3)
    assert "flat 3" in answer.citations[0].quote
