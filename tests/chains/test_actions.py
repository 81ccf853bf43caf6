"""Each kind of action."""

import json

import apsw
import pytest

from stillroom.chains import actions
from stillroom.network import crawling
from tests.support.documents import LEASE
from tests.support.scripted import ScriptedModel

ORDERS = "Country,Total\nSpain,10\nPeru,2.5\nSpain,30\n"
SPAIN = {"operation": "sum", "of": "order_total", "where": ["country is Spain"]}
TABLES = """CREATE TABLE people (name text); CREATE TABLE orders (country text, "Order total" numeric);
            INSERT INTO orders VALUES ('Spain', 10), ('Peru', 2.5), ('Spain', 30)"""


def test_the_library_the_model_and_a_script_hand_on_their_outputs(run, library):
    library.put("lease.md", LEASE)
    library.put("orders.csv", ORDERS)
    model = ScriptedModel("It is 1,275.", arguments=[{"high": True}, {"operation": "sum", "of": "total", "where": []}])
    result = run(
        """
        inputs: [{name: topic}, {name: times, type: integer, default: 2}]
        actions:
        - {name: found, type: search, query: '{{ topic }}', count: 1}
        - {name: said, type: model, prompt: 'Read: {{ found[0].text }}', skills: [bullet-points]}
        - {name: judged, type: model, prompt: '{{ said }}', schema: {high: boolean}}
        - {name: whole, type: file, document: lease.md}
        - {name: rows, type: dataset, document: orders.csv}
        - {name: own, type: dataset, dataset: Few}
        - {name: sum, type: table, document: orders.csv, question: What is the total}
        - {name: twice, type: tool, tool: calculator, arguments: {expression: '{{ sum.rows[0][0] }} * {{ times }}'}}
        - name: all
          type: javascript
          code: |
            const { judged, whole, rows, own, twice } = env.state;
            return [judged.high, whole.includes("Pets"), rows[1], own, twice.result];
        datasets: {Few: [{inputs: {topic: pets}}]}
        """,
        model,
        topic="monthly rent",
    )
    assert result.result["output"] == [True, True, {"country": "Peru", "total": 2.5}, [{"topic": "pets"}], "85"]
    assert "1,275" in (prompt := model.prompts[0][0].content)
    assert prompt.endswith('beginning with "- ".')
    called = [
        "search_knowledge",
        "language_model",
        "language_model",
        "fetch_catalog_document",
        "query_table",
        "query_table",
    ]
    logged = [each.action for each in library.workspace.audit.entries(library.owner) if each.action in {*called, "job"}]
    assert (sorted(logged), run.asked) == (sorted([*called, "job"]), [])


def test_a_long_value_passes_whole_from_step_to_step(run, library, workspace, owner):
    workspace.granted_folders.grant(owner, library.write("long.txt", "word\n" * 60_000).parent)
    chain = "actions: [{name: a, type: file, path: long.txt}, {name: b, type: javascript, code: env.state.a.length}]"
    assert run(chain).result["output"] == 300_000


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_a_database_is_asked_and_cannot_be_changed(run, library, workspace, owner, request, kind):
    if kind == "sqlite":
        workspace.granted_folders.grant(owner, (path := library.write("shop.db", "")).parent)
        (database := apsw.Connection(str(path))).execute(TABLES)
        where, place = "sqlite: shop.db", ":country"
    else:
        import psycopg

        workspace.credentials.set(owner, "postgres-url", address := request.getfixturevalue("postgres"))
        (database := psycopg.connect(address, autocommit=True)).execute(TABLES)
        where, place = "postgres: postgres", "%(country)s"

    def ask(settings, model=None, country="Peru"):
        return run(
            f"inputs: [{{name: country}}]\nactions: [{{name: a, type: table, {where}, {settings}}}]",
            model,
            country=country,
        )

    assert ask("question: What is the total of orders from Spain", ScriptedModel(arguments=[SPAIN])).result["output"][
        "rows"
    ] == [[40]]
    counting = (
        f"sql: 'SELECT count(*) AS n FROM orders WHERE country = {place}', parameters: {{country: '{{{{ country }}}}'}}"
    )
    assert [ask(counting, country=each).result["output"]["records"] for each in ("Peru", "x' OR '1'='1")] == [
        [{"n": 1}],
        [{"n": 0}],
    ]
    for sql in (
        "DELETE FROM orders",
        "SELECT 1; COMMIT; DROP TABLE orders",
        "WITH d AS (DELETE FROM orders RETURNING 1) SELECT * FROM d",
    ):
        assert ask(f"sql: '{sql}'").status == "failed"
    assert list(database.execute("SELECT count(*) FROM orders")) == [(3,)]
    assert bool(run.asked) == (kind == "postgres")
    database.close()


def test_a_request_encodes_its_values_and_keeps_off_private_hosts(run, endpoint, workspace, owner):
    endpoint.replies["*"] = (200, {"id": 7})
    chain = f"""
        inputs: [{{name: v}}]
        actions:
        - {{name: a, type: http, method: POST, url: '{endpoint.url}/x?q={{{{ v }}}}', body: {{v: '{{{{ v }}}}'}}}}
        """
    assert (run(chain, v="a").status, endpoint.requests) == ("denied", [])
    workspace.switches.set_private_hosts(owner, ["127.0.0.1"])
    result, (sent,) = run(chain, v='a&b="c"'), endpoint.requests
    assert (result.result["output"], result.acted_outside) == ({"status": 200, "body": {"id": 7}}, True)
    assert (sent.path, json.loads(sent.body)) == ("/x?q=a%26b%3D%22c%22", {"v": 'a&b="c"'})
    assert [each.action for each in run.asked] == ["send a POST request to 127.0.0.1, for the chain job"]


def test_a_crawl_is_bounded_and_obeys_robots(run, web, endpoint, monkeypatch):
    def page(*links):
        return "text/html", (
            "<html><body><p>Words.</p>" + "".join(f"<a href='{each}'>x</a>" for each in links)
        ).encode()

    monkeypatch.setattr(crawling, "PAUSE_SECONDS", 0)
    web.pages |= {
        "/robots.txt": ("text/plain", b"User-agent: *\nDisallow: /*private"),
        "/a": page("/deeper"),
        "/deeper": page(),
    }
    web.pages["/"] = page("a#top", "/a", "/x/private", "/redirect?/private", endpoint.url, "mailto:a@b.c", "http://[")
    result = run(f"actions: [{{name: hits, type: web_search, query: x}}, {{name: a, type: crawl, url: '{web.url}/'}}]")
    assert [each["url"] for each in result.result["output"]] == [f"{web.url}/", f"{web.url}/a"]
    assert (
        not [each.path for each in web.requests if each.path.startswith(("/x", "/private", "/deeper"))]
        + endpoint.requests
    )
    assert len(run(f"actions: [{{name: a, type: crawl, url: '{web.url}/', pages: 1}}]").result["output"]) == 1
    endpoint.replies["*"] = (503, {})
    assert "robots.txt cannot be read" in run(f"actions: [{{name: a, type: crawl, url: '{endpoint.url}'}}]").summary


def test_a_loop_ends_at_its_condition_or_its_cap_and_branches_are_joined(run):
    chain = """
        inputs: [{name: goal, type: integer}]
        actions:
        - name: rounds
          type: loop
          until: size >= goal
          max: 4
          actions: [{name: size, type: javascript, code: '(env.state.size ?? 1) * 2'}]
        - name: both
          type: parallel
          actions:
          - {name: up, type: javascript, code: env.state.rounds + 1}
          - {name: down, type: javascript, code: env.state.size - 1}
        """
    met, capped = run(chain, goal=8), run(chain, goal=100)
    assert (met.result["output"], met.notices) == ({"up": 9, "down": 7}, ())
    assert (capped.result["output"]["up"], capped.notices) == (
        17,
        ("rounds ended after 4 rounds, without meeting its condition.",),
    )


def test_a_package_adds_an_action_and_a_helper_script(run, tmp_path, monkeypatch, library):
    library.write("site/shouting-1.dist-info/METADATA", "Name: shouting\nVersion: 1\n")
    library.write(
        "site/shouting-1.dist-info/entry_points.txt",
        "[stillroom.actions]\nshout = shouting:TOOL\nbroken = shouting:NOTHING\n"
        "[stillroom.javascript]\ntwice = shouting:HELPER",
    )
    module = library.write(
        "site/shouting.py",
        "from stillroom.tools.arguments import parameters, text\n"
        "from stillroom.tools.tool import Effect, Output, Step, Tool\n"
        "HELPER = 'function twice(text) { return text + text }'\n"
        "TOOL = Tool('shout', 'Shout', parameters({'words': text('Words')}), frozenset({Effect.NONE}),\n"
        "    lambda caller, given: Step('shout', lambda: Output('Shouted.', {'text': given['words'].upper()})))\n",
    )
    monkeypatch.syspath_prepend(module.parent)
    monkeypatch.setenv("PYTHONPATH", str(module.parent))
    actions.installed.cache_clear()
    try:
        chain = "actions: [{name: a, type: javascript, code: twice('ha')}, {name: b, type: shout, words: '{{ a }}!'}]"
        assert (run(chain).result["output"], list(actions.installed()[1])) == ({"text": "HAHA!"}, ["broken"])
        assert library.logged(action="shout") == [("owner", "shout", "ok")]
    finally:
        actions.installed.cache_clear()
