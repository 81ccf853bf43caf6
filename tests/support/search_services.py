"""The search services, imitated on loopback as their documentation describes them."""

import json
from urllib.parse import parse_qsl

from tests.support.web import LoopbackWeb

KEY = "key-of-the-owner"
FACT = "A landlord must protect a deposit within 30 days."
PAGE = "https://example.org/deposits"


def enter_credentials(workspace, web, mail_server=""):
    values = dict.fromkeys(("tavily-key", "brave-key", "serper-key", "azure-key", "smtp-password"), KEY)
    values |= {"azure-endpoint": f"{web}/azure/", "azure-deployment": "model"}
    values |= {"smtp-server": mail_server, "smtp-from": "me@example.org", "smtp-user": "me"}
    for name, value in values.items():
        workspace.credentials.set(workspace.user, name, value)


class LoopbackServices(LoopbackWeb):
    """The query "nothing" finds nothing. `canned` is a status and a body to give instead."""

    canned = None

    def respond(self, request):
        path, _, query = request.path.partition("?")
        service, _, rest = path[1:].partition("/")
        if service not in ("tavily", "brave", "serper", "azure", "wikipedia"):
            return super().respond(request)
        asked = json.loads(request.body) if request.command == "POST" else dict(parse_qsl(query))
        status, data = self.canned or getattr(self, service)(request, rest, asked)
        return request.reply(status, data if isinstance(data, bytes) else json.dumps(data).encode())

    def tavily(self, request, path, asked):
        if request.headers["Authorization"] != f"Bearer {KEY}":
            return 401, {"detail": {"error": "Unauthorized: missing or invalid API key."}}
        if path == "extract":
            good = [{"url": url, "raw_content": FACT} for url in asked["urls"] if "gone" not in url]
            bad = [{"url": url, "error": "Not found"} for url in asked["urls"] if "gone" in url]
            return 200, {"results": good, "failed_results": bad}
        found = [{"title": "Deposits", "url": PAGE, "content": FACT, "score": 0.9}] * asked["max_results"]
        return 200, {"query": asked["query"], "results": found * (asked["query"] != "nothing")}

    def brave(self, request, path, asked):
        if request.headers["X-Subscription-Token"] != KEY or path != "res/v1/web/search":
            error = {"code": "SUBSCRIPTION_TOKEN_INVALID", "detail": "The provided subscription token is invalid."}
            return 422, {"type": "ErrorResponse", "error": error}
        found = {"web": {"results": [{"title": "Deposits", "url": PAGE, "description": FACT}] * int(asked["count"])}}
        return 200, {"type": "search"} | ({} if asked["q"] == "nothing" else found)

    def serper(self, request, path, asked):
        if request.headers["X-API-KEY"] != KEY:
            return 403, {"message": "Unauthorized.", "statusCode": 403}
        found = {
            "search": {"title": "Deposits", "link": PAGE, "snippet": FACT},
            "news": {"title": "Deposits", "link": PAGE, "snippet": FACT, "date": "1 day ago", "source": "The Post"},
            "images": {"title": "A key", "link": PAGE, "imageUrl": "https://example.org/key.png"},
            "places": {"title": "Town hall", "address": "1 High Street", "rating": 4.5, "cid": "77"},
        }[path]
        return 200, {"organic" if path == "search" else path: [found] * 10 * (asked["q"] != "nothing")}

    def azure(self, request, path, asked):
        if request.headers["api-key"] != KEY:
            return 401, {"error": {"code": "401", "message": "Access denied due to invalid subscription key."}}
        if (path, asked["model"], asked["tools"]) != ("openai/v1/responses", "model", [{"type": "web_search"}]):
            return 404, {"error": {"code": "DeploymentNotFound", "message": "The deployment does not exist."}}
        note = {"type": "url_citation", "start_index": 0, "end_index": len(FACT), "url": PAGE, "title": "Deposits"}
        has_searched = asked.get("tool_choice") == "required" and asked["input"] != "nothing"
        part = {"type": "output_text", "text": FACT, "annotations": [note] * has_searched}
        return 200, {
            "status": "completed",
            "output": [{"type": "web_search_call"}, {"type": "message", "content": [part]}],
        }

    def wikipedia(self, request, path, asked):
        pages = [{"index": n, "title": f"Article {n}", "fullurl": PAGE, "extract": FACT} for n in (2, 1)]
        return 200, {"batchcomplete": True} | ({} if asked["gsrsearch"] == "nothing" else {"query": {"pages": pages}})
