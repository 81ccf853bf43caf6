"""A chain's definition, versions, bounds and record, and its place at the gate and in a chat."""

import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillroom.chains.definition import Case, from_data
from stillroom.chains.files import as_yaml, read_chain, templates
from stillroom.chains.store import Version
from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.plain_yaml import dump_yaml, load_yaml
from stillroom.tools import allowance
from stillroom.tools.tool import Caller, Effect
from tests.support.chains import chain_of
from tests.support.documents import LEASE
from tests.support.scripted import ScriptedModel

GO = threading.Event()
ENDLESS = "{name: spin, type: javascript, code: 'while (true) {}'}"
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(10**9), 10**9)
    | st.sampled_from([1.5, "no", "010", "1e3", "null", "", "{{ a }}", "a\n b \n"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["name", "type", "inputs", "actions", "datasets", "default", "on", "1"]), inner, max_size=4
        )
    ),
    max_leaves=12,
)


def script(code):
    return f'actions: [{{name: a, type: javascript, code: "{code}"}}]'


@given(JSON)
def test_any_value_survives_yaml_and_any_shape_is_read_or_refused(value):
    assert load_yaml(dump_yaml(value), typed=True) == value
    try:
        from_data(value | {"name": "a"} if isinstance(value, dict) else value)
    except InvalidInput as error:
        assert str(error).endswith(".")  # noqa: PT017


def test_the_templates_are_sound_deployed_and_readable(workspace, owner, tmp_path):
    assert [(each.latest, each.live) for each in workspace.chains.all(owner)] == [(1, 1)] * 3
    for chain in templates():
        (tmp_path / "a.yaml").write_text(as_yaml(chain), encoding="utf-8")
        assert (read_chain(tmp_path / "a.yaml"), workspace.chains.problems(owner, chain, GO)) == (chain, [])
        assert "prompt: |" in as_yaml(chain)
    workspace.chains.delete(owner, "translate")
    assert len(workspace.chains.all(owner)) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- a list", "At the top: "),
        ("name: job\nactoins: []", "At actoins: "),
        ("name: job\ninputs: [{name: a}, {name: b, defualt: 1}]", "At inputs > 2 > defualt: "),
        (
            "name: job\nactions: [{name: a, type: loop, actions: [{name: [b]}]}]",
            "At actions > 1 > actions > 1 > name: ",
        ),
        ("name: job\ndatasets: {usual: [{inputs: 3}]}", "At datasets > usual > 1 > inputs: "),
    ],
)
def test_a_file_of_the_wrong_shape_is_refused_with_the_place(tmp_path, text, message):
    (tmp_path / "a.yaml").write_text(text, encoding="utf-8")
    with pytest.raises(InvalidInput, match=message):
        read_chain(tmp_path / "a.yaml")


def test_a_file_may_leave_values_empty_and_name_a_dataset_by_a_year(tmp_path):
    text = (
        "name: job\ndescription:\ninputs:\nactions: [{name: a, type: model, prompt: x}]\ndatasets: {2024: [{inputs: }]}"
    )
    (tmp_path / "a.yaml").write_text(text, encoding="utf-8")
    chain = read_chain(tmp_path / "a.yaml")
    assert (chain.description, chain.inputs, chain.actions[0].settings) == ("", (), {"prompt": "x"})
    assert [each.inputs for each in chain.datasets["2024"]] == [{}]


def test_mistakes_are_found_before_a_run(workspace, owner):
    chain = chain_of(
        """
        actions:
        - {name: early, type: model, prompt: '{{ late }}', skills: [juggling]}
        - {name: late, type: javascript, code: 'let let'}
        - {name: late, type: magic}
        - {name: a b, type: search, query: '{{ 9 ** }}', cuont: 3}
        - {name: call, type: tool, tool: calculator}
        - {name: ask, type: table, document: a, sqlite: b, sql: 'SELECT {{ early }}'}
        - {name: again, type: loop, until: done, max: 999}
        - name: both
          type: parallel
          actions: [{name: left, type: model, prompt: x}, {name: right, type: model, prompt: '{{ left }}'}]
        """
    )
    found = "\n".join(map(str, workspace.chains.problems(owner, chain, GO)))
    for words in (
        *(
            "early: Its prompt: “late” is neither",
            "no skill “juggling”",
            "late: Its code: Line 1",
            "late: Two",
            "no type “magic”",
        ),
        *(
            "a b: A name",
            "Line 1 of the template",
            "no setting “cuont”",
            "needs the arguments: expression",
            "exactly one of",
        ),
        *(
            "is not a template",
            "“done” is neither",
            "from 1 to 50",
            "again: It needs at least one",
            "right: Its prompt: “left”",
        ),
    ):
        assert words in found
    workspace.chains.save(owner, chain)
    with pytest.raises(InvalidInput, match="has mistakes"):
        workspace.chains.deploy(owner, "job", GO)
    with pytest.raises(InvalidInput, match="is taken"):
        workspace.chains.save(owner, chain_of(script(1), "url_fetch"))


def test_versions_never_change_and_the_agent_has_the_live_one(workspace, owner, use, join):
    chains = workspace.chains
    for number in (1, 2, 3):
        chains.save(owner, chain_of(script(number)))
        assert number == 3 or chains.deploy(owner, "job", GO) == number
    assert workspace.toolbox.find(owner, "job") is None
    with pytest.raises(NotFound, match="Its latest is 2"):
        chains.get(owner, "job")
    for number in (2, 1):
        chains.promote(owner, f"job@{number}")
        assert use("job").result["output"] == number
    assert [chains.call(Caller(owner), f"job@{each}", {}).result["output"] for each in ("live", "latest", "draft")] == [
        1,
        2,
        3,
    ]
    ann = join("ann")
    assert (ann.workspace.toolbox.find(ann.owner, "job"), ann.workspace.chains.runs.all(ann.owner)) == (None, [])


def test_its_effects_are_its_steps_and_each_step_asks_for_itself(deploy, workspace, owner, web, use):
    deploy("actions: [{name: hits, type: web_search, query: law}]", "inner")
    deploy(
        "actions: [{name: made, type: tool, tool: create_source, arguments: {name: New}},"
        " {name: b, type: tool, tool: inner}]"
    )
    assert workspace.toolbox.get(owner, "job").effects == {Effect.NETWORK, Effect.WRITES}
    denied = workspace.toolbox.call(Caller(owner), "job", {})
    assert (denied.status, denied.summary.endswith("Before that: Created the source New."), web.requests) == (
        "denied",
        True,
        [],
    )
    assert (len(use("inner").result["output"]), [each.tool_name for each in use.asked]) == (8, ["web_search"])
    workspace.switches.set_vault_mode(owner, True)
    names = {tool.name for tool in workspace.toolbox.offered(owner)}
    assert (names & {"job", "inner", "translate"}, use("job").status) == ({"translate"}, "denied")


def test_after_the_vault_a_step_asks_whatever_was_allowed(deploy, workspace, owner, web, use):
    saved = use("save_to_vault", title="Code", content="The locker code is 4417.").result
    list(workspace.documents.wait(owner, saved["sourceId"], [saved["documentId"]]))
    workspace.permissions.grant(owner, "web_search", "127.0.0.1", None)
    deploy(
        "actions: [{name: a, type: search, query: locker code}, {name: b, type: web_search, query: '{{ a[0].text }}'}]"
    )
    assert (workspace.toolbox.call(Caller(owner), "job", {}).status, web.requests) == ("denied", [])


def test_depth_steps_and_time_are_bounded_and_stop_works(deploy, run, use, workspace, owner, monkeypatch):
    deploy(script(1), "other")
    deploy("actions: [{name: a, type: tool, tool: other}]")
    deploy("actions: [{name: a, type: tool, tool: job}]", "other")
    assert "at most 5 deep" in use("job").summary
    monkeypatch.setattr(allowance, "MAX_STEPS", 10)
    assert (
        "at most 10 steps" in run(f"actions: [{{name: b, type: loop, until: 'false', max: 50, {script(1)}}}]").summary
    )
    failing = "{name: bad, type: tool, tool: calculator, arguments: {expression: 1/0}}"
    assert "At bad: " in run(f"actions: [{{name: a, type: parallel, actions: [{ENDLESS}, {failing}]}}]").summary
    with monkeypatch.context() as patch:
        patch.setattr(allowance, "MAX_SECONDS", 0.3)
        assert "within 0.3 seconds" in run(f"actions: [{ENDLESS}]").summary
    threading.Timer(0.3, (stop := threading.Event()).set).start()
    assert workspace.toolbox.call(Caller(owner, stop=stop), "job", {}).status == "cancelled"
    assert [each.status for each in workspace.chains.runs.all(owner, "job", 2)] == ["cancelled", "failed"]


def test_a_run_is_recorded_until_its_document_is_deleted(run, library, workspace, owner):
    document = library.put("lease.md", LEASE)
    chain = """
        inputs: [{name: q}]
        actions: [{name: a, type: search, query: '{{ q }}'}, {name: b, type: javascript, code: 'console.log(7); 8'}]
        """
    run(chain, q="rent")
    (listed,) = workspace.chains.runs.all(owner)
    found = workspace.chains.runs.get(owner, listed.id)
    assert (found.inputs, found.output, "1,275" in str(found.steps[0].output), found.steps[1].log[-1]) == (
        {"q": "rent"},
        8,
        True,
        "7",
    )
    workspace.documents.delete(owner, document.id)
    assert "1,275" not in str(workspace.data.personal(owner).run("SELECT * FROM chain_runs"))


def test_cases_pass_or_not(workspace, owner):
    chain = chain_of("inputs: [{name: n, type: integer}]\n" + script("({twice: env.state.n * 2, words: 'It is Even'})"))
    cases = [
        Case({"n": 2}, {"twice": 4}),
        Case({"n": 2}, {"words": "even"}),
        Case({"n": 2}),
        Case({"n": 2}, {"twice": 5}),
        Case({"n": 2}, {"words": "eve"}),
        Case({}),
    ]
    passed = [each.passed for each in workspace.chains.test(Caller(owner), Version(chain, None), cases)]
    assert passed == [True] * 3 + [False] * 3


def test_in_a_chat_a_message_is_the_answer_and_is_cited(library):
    library.put("lease.md", LEASE)
    model = ScriptedModel("The monthly rent is EUR 1,275.", plans=[["summarise_topic"]], arguments=[{"topic": "rent"}])
    _, answer = library.ask("Brief me on the rent", model=model)
    assert answer.text == "The monthly rent is EUR 1,275 [1]."
    assert [mark.is_unchecked for mark in answer.marks] == [True]  # It is in other words, and no checker is installed.


@pytest.mark.parametrize(
    "part", ["{type: video}", "{type: link, url: 'file:///etc'}", "{type: table, columns: [a], rows: [[1, 2]]}"]
)
def test_a_bad_part_is_named(run, part):
    assert "Part 1 of the message" in run(f"{script(1)}\noutput: {{role: assistant, parts: [{part}]}}").summary
