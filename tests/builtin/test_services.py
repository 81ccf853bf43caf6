"""The search services, against imitations, and email, against a real server."""

from importlib.metadata import version

import pytest

from stillroom.core.errors import InvalidInput
from stillroom.tools.approval import Decision
from stillroom.tools.tool import Caller
from tests.support.peers import Mail
from tests.support.search_services import FACT, KEY, PAGE, enter_credentials

KEYED = ["tavily_search", "brave_search", "serper_search", "azure_web_search"]
LETTER = {"to": "Kim <kim@example.org>", "subject": "Grüße", "body": "The hearing has moved.\n.\nRegards"}


@pytest.mark.parametrize("tool", KEYED)
def test_a_service_with_and_without_its_key(workspace, owner, web, use, tool):
    key = f"{tool.partition('_')[0]}-key"
    assert tool in [each.name for each in workspace.toolbox.offered(owner)]
    assert (key in use(tool, query="deposits").summary, use.asked, web.requests) == (True, [], [])

    enter_credentials(workspace, web.url)
    found = use(tool, query="deposits")
    assert (found.citations[0].url, found.citations[0].text.rstrip(".")) == (PAGE, FACT.rstrip("."))
    assert use(tool, query="nothing").summary.startswith("Found 0 web results")
    for canned, cause in (
        ((429, {}), "rate limit"),
        ((200, b"<html>"), "cannot be understood"),
        ((500, {"message": f"Could not look up {KEY}"}), "Could not look up [secret]"),
    ):
        web.canned = canned
        assert cause in use(tool, query="deposits").summary
    web.canned = None
    workspace.credentials.set(owner, key, "a-wrong-key")
    assert "refused the key" in use(tool, query="deposits").summary
    assert KEY not in f"{use.asked} {found} {list(workspace.audit.entries(owner))}"


def test_what_is_particular_to_each(workspace, web, use):
    enter_credentials(workspace, web.url)
    told = {
        kind: use("serper_search", query="x", type=kind, count=1).result["results"]
        for kind in ("news", "images", "places")
    }
    assert [each["snippet"] for (each,) in told.values()] == [
        f"The Post, 1 day ago, {FACT}",
        "A key, https://example.org/key.png",
        "Town hall, 1 High Street, rated 4.5",
    ]
    read = use("tavily_extract", urls=[PAGE, f"{PAGE}/gone"])
    assert (read.result["pages"][0]["text"], "gone: Not found" in read.notices[0]) == (FACT, True)
    assert use("tavily_extract", urls=[f"{PAGE}/gone"]).status == "failed"
    assert "50 words" in use("brave_search", query="a " * 51).summary
    assert use("url_fetch", url=f"{web.url}/article").tool_name == "read_url"
    web.canned = (432, {})
    assert "plan's limit" in use("tavily_search", query="x").summary


def test_wikipedia_is_asked_in_the_language_of_the_query(web, use):
    for query in ("Geschichte der Schweiz", "東京の歴史", "Albert Einstein"):
        assert [each["title"] for each in use("wikipedia", query=query).result["results"]] == ["Article 1", "Article 2"]
    assert use("wikipedia", query="nothing", language="fr").result == {"results": []}
    assert [request.path.split("/")[2] for request in web.requests] == ["de", "ja", "en", "fr"]
    assert use("wikipedia", query="x", language="a.b").status == "failed"
    web.canned = (200, {"error": {"code": "cirrussearch-too-busy-error", "info": "Search is too busy."}})
    assert "too busy" in use("wikipedia", query="x", language="en").summary


def test_wikipedia_is_told_who_asks_and_is_asked_less_often_without_a_contact(workspace, owner, web, use):
    ended = [use("wikipedia", query="x", language="en") for _ in range(11)]
    assert len(web.requests) == 10
    assert "wikipedia-contact" in ended[-1].summary
    workspace.credentials.set(owner, "wikipedia-contact", "me@example.org")
    assert use("wikipedia", query="x", language="en").status == "ok"
    named = [each.headers["User-Agent"] for each in web.requests[-2:]]
    assert named == [f"Stillroom/{version('stillroom')}", f"Stillroom/{version('stillroom')} (me@example.org)"]


def test_credentials_are_each_users_own_and_are_checked(workspace, owner, join):
    workspace.credentials.set(owner, "brave-key", f" {KEY}\n")
    ann = join("ann")
    assert (workspace.credentials.get(owner, "brave-key"), ann.workspace.credentials.has(ann.owner, "brave-key")) == (
        KEY,
        False,
    )
    with pytest.raises(InvalidInput, match="line break"):
        workspace.credentials.set(owner, "brave-key", "a\r\nX: b")


def test_the_whole_message_is_approved_every_time_and_then_sent(workspace, owner, mail, use):
    enter_credentials(workspace, "http://127.0.0.1:9", mail.address)
    assert workspace.toolbox.call(Caller(owner, lambda _: Decision.ALWAYS), "send_email", LETTER).status == "denied"
    result = use("send_email", **LETTER, cc="nobody@example.org")
    head = "From: me@example.org\nTo: kim@example.org\nCc: nobody@example.org\nSubject: Grüße"
    ((recipients, message),) = mail.messages
    assert use.asked[0].text == f"{head}\n\n{LETTER['body']}"
    assert (recipients, message["Subject"]) == (["kim@example.org"], "Grüße")
    assert message.get_content().splitlines() == LETTER["body"].splitlines()
    assert (result.changed, result.summary.endswith("refused nobody@example.org.")) == (True, True)
    assert [(each.host, each.purpose) for each in workspace.contacts.all(owner)] == [("127.0.0.1", "send_email")]

    assert use("send_email", **LETTER | {"to": "a@example.org\nBcc: b@example.org"}).status == "failed"
    use("send_email", **LETTER | {"subject": "Hi\nBcc: b@example.org =?utf-8?q?=0ABcc:_c@example.org?="})
    assert (mail.messages[-1][0], mail.messages[-1][1]["Bcc"]) == (["kim@example.org"], None)
    workspace.credentials.set(owner, "smtp-password", "wrong")
    assert (
        "refused to sign you in (535 5.7.8 Authentication credentials invalid)" in use("send_email", **LETTER).summary
    )


def test_nothing_is_sent_without_tls_that_can_be_trusted(workspace, tls, use, monkeypatch):
    with Mail() as plain, Mail(ssl_context=tls, auth_require_tls=False) as wrapped:
        enter_credentials(workspace, "http://127.0.0.1:9", plain.address)
        assert "does not offer TLS" in use("send_email", **LETTER).summary
        enter_credentials(workspace, "http://127.0.0.1:9", f"smtps://{wrapped.address}")
        assert use("send_email", **LETTER).status == "ok"
        monkeypatch.delenv("SSL_CERT_FILE")
        assert "cannot be trusted" in use("send_email", **LETTER).summary
        assert (len(plain.messages), len(wrapped.messages)) == (0, 1)
