"""Tools made from a request."""

import json
import threading
from dataclasses import replace
from urllib.parse import parse_qs, unquote, urlsplit
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillroom.connectors.http import templates
from stillroom.connectors.http.examples import examples
from stillroom.connectors.wording import parameter_line, read_parameter
from stillroom.core.errors import AccessDenied, InvalidInput
from stillroom.tools.approval import Decision
from stillroom.tools.tool import Caller

AWKWARD = st.text(st.sampled_from("\"\\/&=?#%+<>'{} é.a"), min_size=1) | st.just("{{ v }}")


@given(AWKWARD.filter(lambda text: text not in (".", "..")))
def test_no_value_leaves_its_place(value):
    values = {"v": value, "n": 3}
    url = urlsplit(templates.url_of("http://host/a/{{v}}/b?q={{ v }}&none={{ unset }}&n={{n}}", values))
    assert (url.netloc, list(map(unquote, url.path.split("/"))), url.fragment) == ("host", ["", "a", value, "b"], "")
    assert parse_qs(url.query, keep_blank_values=True) == {"q": [value], "n": ["3"]}
    body = templates.body_of('{"a": {{ v }}, "b": "\\"{{ v }}!", "n": {{n}}, "u": {{unset}}}', templates.JSON, values)
    assert json.loads(body) == {"a": value, "b": f'"{value}!', "n": 3}
    assert parse_qs(templates.body_of("a={{v}}&b=1", templates.FORM, values)) == {"a": [value], "b": ["1"]}
    tag = ElementTree.fromstring(templates.body_of("<a b='{{v}}'>{{v}}</a>", templates.XML, values))
    assert (tag.text, tag.get("b"), len(tag)) == (value, value, 0)


@pytest.fixture
def orders(connect, endpoint):
    endpoint.replies["*"] = lambda request: (200, {"you sent": request.headers["Authorization"]})
    lines = ("id The order", "note? A note", "tags?:array", "count:integer=2 How many")
    assert [read_parameter(parameter_line(read_parameter(line))) for line in lines] == list(map(read_parameter, lines))
    return connect(
        "orders",
        "http",
        "PUT",
        url=endpoint.url + "/orders/{{ id }}?tag={{ tags }}",
        secrets={"Authorization": "Bearer abcdefgh", "X-Note": "{{ note }}"},
        body='{"count": {{ count }}}',
        description="Change an order",
        parameters=tuple(map(read_parameter, lines)),
    )


def test_the_request_is_the_one_approved_and_its_key_does_not_come_back(orders, endpoint, use):
    result = use("orders", id="7/8", note="Süß", tags=["a", "b"])
    (sent,), (asked,) = endpoint.requests, use.asked
    assert (sent.command, sent.path, sent.body) == ("PUT", "/orders/7%2F8?tag=a&tag=b", b'{"count": 2}')
    assert asked.text == f'PUT {endpoint.url}{sent.path}\nX-Note: Süß\n\n{{"count": 2}}'
    assert (sent.headers["Content-Type"], result.result["data"]) == ("application/json", {"you sent": "[secret]"})
    for wrong in ({"id": ".."}, {"id": "1", "note": "a\nHost: b"}, {"id": "1", "count": "many"}):
        assert use("orders", **wrong).status == "failed"
    assert len(endpoint.requests) == 1


def test_an_error_is_told_and_a_redirect_is_not_followed(orders, endpoint, use, web):
    endpoint.replies["*"] = (409, {"error": "It has been shipped"})
    assert "HTTP 409" in (summary := use("orders", id="1").summary)
    assert "shipped" in summary
    endpoint.replies["*"] = (307, {}, {"Location": web.url})
    assert (use("orders", id="1").status, web.requests) == ("failed", [])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"url": "http://{{ id }}.example.org/{{ tags }}", "secrets": {}}, "not in its host"),
        ({"url": "file:///{{ id }}{{ tags }}{{ note }}", "secrets": {}}, "not an http"),
        ({"body": '{"count": {{ count }}'}, "not valid JSON"),
        ({"body": "{{ count }} {{ other }}"}, "no such parameter"),
        ({"body": ""}, "count has no place"),
        ({"url": "http://127.0.0.1:9/{{ id }}?{{ tags }}"}, "no value for Authorization"),
        ({"name": "calculator"}, "is taken"),
        ({"name": "a__b"}, "name"),
        ({"secrets": {"A": "b\r\nC: d"}}, "line break"),
    ],
)
def test_a_mistake_in_the_definition_is_named(orders, workspace, owner, change, cause):
    with pytest.raises(InvalidInput, match=cause):
        workspace.connections.add(owner, replace(orders, **change), threading.Event())


def test_the_opensearch_examples_send_its_query_language(workspace, owner, endpoint, use):
    endpoint.replies["/logs/_search"] = (200, {"hits": {"total": {"value": 2}}})
    for example in examples().values():
        workspace.connections.add(owner, replace(example, url=f"{endpoint.url}/logs/_search"), threading.Event())
    assert use("opensearch_search", query='disk "full"').result["data"]["hits"]["total"]["value"] == 2
    assert use("opensearch_aggregation", field="level.keyword").status == "ok"
    search, counts = (json.loads(request.body) for request in endpoint.requests)
    assert search == {"size": 5, "query": {"simple_query_string": {"query": 'disk "full"'}}}
    assert (counts["size"], counts["aggs"]) == (0, {"counts": {"terms": {"field": "level.keyword", "size": 10}}})


def test_a_connection_is_its_users_alone_but_an_admin_can_switch_off_its_kind(orders, join, workspace, owner, use):
    ann = join("ann")
    assert ann.workspace.toolbox.find(ann.owner, "orders") is None
    with pytest.raises(InvalidInput, match="no value for Authorization"):
        ann.workspace.connections.add(ann.owner, orders, threading.Event())
    with pytest.raises(AccessDenied):
        ann.workspace.toolbox.switch(ann.owner, "http", False)
    for name, refusal in (("orders", "You have switched"), ("http", "An admin has switched")):
        workspace.toolbox.switch(owner, name, False)
        assert refusal in use("orders", id="1").summary


def test_a_mock_replies_in_turn_is_marked_and_sends_nothing(orders, endpoint, workspace, owner, library):
    workspace.toolbox.overrides.set_mock(owner, "orders", ["Shipped", "Lost"])
    workspace.toolbox.overrides.set_mock(owner, "send_email", ["Sent"])
    results = [workspace.toolbox.call(Caller(owner), "orders", {"id": "1"}) for _ in range(3)]
    assert [each.result["text"] for each in results] == ["Shipped", "Lost", "Shipped"]
    assert (results[0].summary, results[0].notices[0][:5], endpoint.requests) == ("Mock reply of orders.", "Mock:", [])
    assert list(workspace.audit.entries(owner))[-1].details == {"mock": "yes"}
    sent = workspace.toolbox.call(Caller(owner), "send_email", {"to": "a@b.c", "subject": "A", "body": "B"})
    assert (sent.status, sent.changed) == ("ok", False)
    workspace.toolbox.overrides.set_mock(owner, "orders", [])
    assert "mock" not in workspace.toolbox.call(Caller(owner, lambda _: Decision.ONCE), "orders", {"id": "1"}).result
