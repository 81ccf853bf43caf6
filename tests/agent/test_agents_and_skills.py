"""Agents and skills: their files, and what they do to a turn."""

from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stillroom.agent.specs.skills import Category, Skill
from stillroom.agent.specs.spec import AgentSpec, read_spec
from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.text import one_line
from tests.support.documents import LEASE
from tests.support.scripted import ScriptedModel


@pytest.fixture
def write(workspace, owner):
    def write(name, head, body="You are terse."):
        (workspace.agents.folder(owner) / name).write_text(f"---\n{head}\n---\n{body}\n")

    return write


def test_what_is_shipped_is_sound(workspace, owner):
    skills = workspace.skills.all(owner)
    assert {skill.category for skill in skills} == set(Category)
    assert (workspace.setups.problems(owner), workspace.setups.named(owner, None, [s.id for s in skills]).problems) == (
        [],
        (),
    )


def test_the_first_file_is_the_default_and_a_change_holds_for_the_next_question(library, write):
    library.put("lease.md", LEASE)
    model = ScriptedModel("1,275.", "1,275.", plans=[])
    for prompt in ("You are a pirate.", "You are a judge."):
        write("0.md", "name: First\ntools: [search_knowledge, list_sources, mcp]", prompt)
        library.ask("How much is the rent?", model=model)
        assert model.prompts[-1][0].content.startswith(prompt)
    assert model.choices[0][1].options == ("search_knowledge", "list_sources")


@pytest.mark.parametrize(
    ("head", "cause"),
    [
        ("name: [unclosed", "not valid YAML"),
        ("tools: []", "needs a name"),
        ("name: A\ntools: {a: b}", "list of names"),
        ("name: A\ntools: []\npipeline: magic", "pipeline must be"),
        ("name: A\ntools: []\nsearch: {top_k: many}", "whole number"),
        ("name: A\ntools: []\nsearch: {depth: 2}", "no search setting"),
        ("name: &a A\ntools: [*a]", "alias"),
        ("name: A\ntools: " + "[" * 2000 + "]" * 2000, "nested"),
    ],
    ids=range(8),
)
def test_a_broken_file_is_named_and_the_rest_work(workspace, owner, write, head, cause):
    write("0-broken.md", head)
    loaded = workspace.agents.load(owner)
    assert (loaded.agents[0].name, "0-broken.md" in loaded.broken[0], cause in loaded.broken[0]) == (
        "Assistant",
        True,
        True,
    )


def test_an_agent_has_only_its_own_tools_and_an_unknown_one_is_named(library, workspace, owner, write):
    write("sums.md", "name: Sums\ntools: calculator, abacus")
    model = ScriptedModel(plans=[["calculator"], ["create_source"]], arguments=[{"expression": "6*7"}, {"name": "X"}])
    chat, answer = library.ask("Six sevens?", model=model, agent="SUMS")
    assert (answer.text, [call.tool_name for call in answer.tools], answer.coverage) == (
        "6\\*7 = 42",
        ["calculator"],
        None,
    )
    assert answer.notice == "Sums names a tool that does not exist: abacus."
    assert library.ask("Make a source", model=model, chat=chat)[1].tools[0].status == "denied"

    workspace.agents.delete(owner, "Sums")
    assert "Assistant answered" in library.ask("Hello", model=ScriptedModel("Hello."), chat=chat)[1].notice
    with pytest.raises(NotFound, match="There are: Assistant"):
        library.ask("Hello", agent="Sums")


def test_a_misspelt_key_is_named(workspace, owner, write):
    write("a.md", "name: A\ntools: []\nsource: [Home]\nsearch: null\nauthor: Me")
    assert workspace.setups.problems(owner) == ["A has “source”, which is ignored. Is sources meant?"]


def test_sources_search_settings_and_the_qa_pipeline(library, write):
    library.put("lease.md", LEASE, source="Home")
    library.put("office.md", LEASE.replace("1,275", "9,900"), source="Office")
    write("home.md", "name: Home\ntools: [builtin]\npipeline: qa\nsources: [Home]\nsearch: {top-k: 1}")
    model = ScriptedModel("1,275.", plans=[["delete_source"]])
    _, answer = library.ask("How much is the rent?", model=model, agent="home")
    assert ([each.source for each in answer.passages], model.choices) == (["Home"], [])
    with pytest.raises(InvalidInput, match="uses only these sources"):
        library.ask("How much is the rent?", model=model, agent="home", sources=["Office"])


def test_a_skill_stays_with_its_chat_and_skips_tools_without_credentials(library, workspace, owner, write):
    library.put("lease.md", LEASE)
    write("plain.md", "name: Plain\ntools: [search_knowledge, tavily_search]")
    skill = workspace.skills.save(owner, Skill("", "Rhyme", "Answer in rhyme.", ("brave_search", "calculator")))
    model = ScriptedModel("1,275.", "1,275.", plans=[["search_knowledge"]] * 2)
    chat, _ = library.ask("How much is the rent?", model=model, agent="plain", skills=["rhyme"])
    workspace.credentials.set(owner, "brave-key", "a-key")
    library.ask("How much is the rent?", model=model, chat=chat)
    first, second = (set(choice.options) for _, choice in model.choices)
    assert (first, second - first) == ({"search_knowledge", "tavily_search", "calculator"}, {"brave_search"})
    assert model.prompts[1][-1].content.endswith("Answer in rhyme.")

    for wrong in (replace(skill, id=""), workspace.skills.find(owner, "table")):
        with pytest.raises(InvalidInput):
            workspace.skills.save(owner, wrong)


def test_each_user_has_their_own_and_there_is_always_one(workspace, owner, join):
    saved = workspace.agents.save(owner, AgentSpec("", "../Mine"))
    workspace.skills.save(owner, Skill("", "Mine", "Be brief."))
    ann = join("ann")
    assert "Mine" not in str([ann.workspace.agents.load(ann.owner), ann.workspace.skills.all(ann.owner)])
    for agent in workspace.agents.load(owner).agents:
        workspace.agents.delete(owner, agent.id)
    assert (saved.id, [each.name for each in workspace.agents.load(owner).agents]) == ("mine", ["Assistant"])


WORDS = st.text(min_size=1, max_size=20).map(one_line).filter(bool) | st.sampled_from(
    ["no", "010", "*a", "---", "a: b"]
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(WORDS, st.lists(WORDS, unique=True, max_size=3))
def test_what_is_saved_is_read_back(tmp_path, name, tools):
    spec = AgentSpec("a", name, "One\n---\nTwo", tuple(tools), search={"mode": "vector"}, others={"author": name})
    (tmp_path / "a.md").write_text(spec.as_file(), encoding="utf-8")
    assert read_spec(tmp_path / "a.md") == spec
