"""A few web pages, a search engine's result page and a reranking service, on loopback."""

import json
import threading

from tests.support.documents import pdf
from tests.support.server import LoopbackServer

ARTICLE = """<html><head><title>Deposit rules</title></head><body><nav><a href="/">Home</a> <a href="/x">Shop</a></nav>
<article><h1>Deposit rules</h1><p>A landlord must protect a deposit in an approved scheme within 30 days of receiving
it. The scheme holds the money until the tenancy ends, and settles any dispute free of charge.</p>
<p>A court can order a landlord who fails to do so to pay the tenant compensation. The rule applies to every assured
tenancy, whether it is written down or not, and cannot be set aside by agreement.</p></article></body></html>"""
HTML = {"Content-Type": "text/html; charset=utf-8"}


class LoopbackWeb(LoopbackServer):
    def __init__(self):
        super().__init__()
        self.search_status = 200
        self.pages = {}
        """Further ones: for each path, its type and its bytes."""
        self.release = threading.Event()

    def respond(self, request):
        path, _, query = request.path.partition("?")
        match path:
            case _ if path in self.pages:
                request.reply(200, self.pages[path][1], {"Content-Type": self.pages[path][0]})
            case "/search":
                results = (
                    f'<div class="body"><h2>Result {n}</h2><a href="{self.url}/article?{n}">Snippet {n}.</a></div>'
                    for n in range(12)
                )
                request.reply(self.search_status, f"<html><body>{''.join(results)}</body></html>".encode(), HTML)
            case "/rerank":  # It likes the last passage best.
                count = len(json.loads(request.body)["documents"])
                results = [{"index": n, "relevance_score": float(n == count - 1)} for n in reversed(range(count))]
                request.reply(self.search_status, json.dumps({"results": results}).encode())
            case "/article":
                request.reply(200, ARTICLE.encode(), HTML)
            case "/paper":
                request.reply(200, pdf(), {"Content-Type": "application/octet-stream"})
            case "/long":
                request.reply(200, b"A long text. " * 5000, {"Content-Type": "text/plain"})
            case "/picture":
                request.reply(200, b"\x89PNG", {"Content-Type": "image/png"})
            case "/redirect":
                request.reply(302, headers={"Location": query or "/redirect"})
            case "/slow":
                self.release.wait(20)
            case _:
                request.reply(404)
