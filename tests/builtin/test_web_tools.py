"""The web tools, against servers on loopback. No other address is ever contacted."""

import contextlib
import re
import socket
import threading

import psutil
import pytest

from stillroom.core.errors import AccessDenied
from stillroom.network import addresses, fetch, gate
from stillroom.network.services import duckduckgo
from stillroom.tools.approval import Decision
from stillroom.tools.tool import Caller
from tests.support.library import wait_until


@pytest.fixture
def call(workspace, owner, web, monkeypatch):
    connect = socket.create_connection

    def only_loopback(address, *arguments, **options):
        assert address[0] == "127.0.0.1"
        return connect(address, *arguments, **options)

    monkeypatch.setattr(socket, "create_connection", only_loopback)
    monkeypatch.setattr(addresses, "resolve", {"intranet.test": ["10.1.2.3"], "wiki.test": ["127.0.0.1"]}.__getitem__)

    def call(name, stop=None, **arguments):
        return workspace.toolbox.call(
            Caller(owner, lambda _: Decision.ONCE, stop or threading.Event()), name, arguments
        )

    return call


def test_a_search_gives_eight_results(call, web):
    results = call("web_search", query="deposit law").result["results"]
    assert (len(results), results[0]) == (
        8,
        {"title": "Result 0", "url": f"{web.url}/article?0", "snippet": "Snippet 0."},
    )
    assert [b"q=deposit+law" in request.body for request in web.requests] == [True]


@pytest.mark.parametrize(("status", "cause"), [(202, "a robot's"), (429, "rate limit")])
def test_a_search_that_is_turned_away_says_why(call, web, status, cause):
    web.search_status = status
    result = call("web_search", query="x")
    assert result.status == "failed"
    assert cause in result.summary


def test_a_search_is_sent_by_the_client_of_ddgs_and_vault_mode_ends_it(call, web, workspace, owner, monkeypatch):
    def searching():
        return [each for each in psutil.Process().children() if duckduckgo.__name__ in "".join(_command_of(each))]

    def interrupt():
        wait_until(lambda: web.requests and searching())
        workspace.switches.set_vault_mode(owner, True)

    monkeypatch.setattr(duckduckgo, "SEARCH_URL", f"{web.url}/slow")
    (thread := threading.Thread(target=interrupt)).start()
    assert call("web_search", query="x").status == "denied"
    thread.join()
    wait_until(lambda: not searching(), 5)
    assert "Stillroom" not in web.requests[0].headers["User-Agent"]
    assert [(each.host, each.purpose) for each in workspace.contacts.all(owner)] == [("127.0.0.1", "web_search")]


def _command_of(process):
    with contextlib.suppress(psutil.Error):
        return process.cmdline()
    return []


def test_pages_pdfs_and_long_texts_are_read(call, web):
    page = call("read_url", url=f"{web.url}/redirect?/article").result
    assert (page["title"], page["url"]) == ("Deposit rules", f"{web.url}/article")
    assert ("within 30 days" in page["text"], "Shop" in page["text"]) == (True, False)
    assert "120 days" in call("read_url", url=f"{web.url}/paper").result["text"]
    long = call("read_url", url=f"{web.url}/long").result
    assert (len(long["text"]), long["truncated"]) == (10_000, True)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("{web}/missing", "404"),
        ("{web}/redirect", "redirects more than"),
        ("{web}/long", "larger than"),
        ("{web}/slow", "no complete answer|timed out"),
        ("{web}/picture", "neither a web page"),
        ("{web}/redirect?file:///etc/hostname", "not an http"),
        ("file:///etc/hostname", "not an http"),
        ("http://name:secret@wiki.test/", "not an http"),
    ],
)
def test_a_failure_names_its_cause(call, web, monkeypatch, url, cause):
    monkeypatch.setattr(fetch, "MAX_BYTES", 1000)
    monkeypatch.setattr(gate, "TIMEOUT_SECONDS", 1 if "slow" in url else 30)
    result = call("read_url", url=url.format(web=web.url))
    assert result.status == "failed"
    assert re.search(cause, result.summary)


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.0.0.1",
        "172.16.0.1",
        "192.168.1.1",
        "169.254.1.1",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "::",
        "fe80::1",
        "fc00::1",
        "fec0::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "2002:a00:1::",
        "::a00:1",
    ],
)
def test_the_rule_knows_private_addresses(address):
    addresses.require_public("host", ["93.184.215.14", "2606:2800:21f::1"])
    with pytest.raises(AccessDenied):
        addresses.require_public("host", ["93.184.215.14", address])


def test_a_private_address_is_denied_by_name_and_after_a_redirect(call, web, workspace, owner):
    by_name = web.url.replace("127.0.0.1", "wiki.test")
    for target in ("http://intranet.test/", by_name):
        assert call("read_url", url=f"{web.url}/redirect?{target}").status == "denied"
    workspace.switches.set_private_hosts(owner, [])
    web.requests.clear()
    assert [call("read_url", url=f"{url}/article").status for url in (web.url, by_name)] == ["denied", "denied"]
    assert web.requests == []

    workspace.switches.set_private_hosts(owner, ["WIKI.test"])
    assert call("read_url", url=f"{by_name}/article").status == "ok"
    assert web.requests[0].headers["Host"] == by_name.removeprefix("http://")


@pytest.mark.parametrize("status", ["cancelled", "denied"])
def test_stop_and_vault_mode_end_a_call_under_way(call, web, workspace, owner, status):
    stop = threading.Event()

    def interrupt():
        wait_until(lambda: web.requests)
        stop.set() if status == "cancelled" else workspace.switches.set_vault_mode(owner, True)

    (thread := threading.Thread(target=interrupt)).start()
    assert call("read_url", stop, url=f"{web.url}/slow").status == status
    thread.join()


def test_vault_mode_also_refuses_downloads(workspace, owner, hub):
    workspace.switches.set_vault_mode(owner, True)
    with pytest.raises(AccessDenied, match="Vault Mode"):
        list(workspace.models.pull(owner, "granite-4.1-3b"))
    assert hub.requests == []
