"""Tools for chains: a request of any method, and a crawl. Both keep to public addresses, like `read_url`."""

import json
from contextlib import closing
from functools import partial
from typing import Any

from stillroom.builtin.web import MAX_TEXT, as_output
from stillroom.core.errors import InvalidInput
from stillroom.core.text import counted, shorten
from stillroom.network import crawling
from stillroom.network.api import ApiRequest, send
from stillroom.network.fetch import Page, check_address
from stillroom.network.gate import Network, NetworkError
from stillroom.network.services.results import Result
from stillroom.network.switches import Switches
from stillroom.tools.arguments import parameters, text, whole
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool
from stillroom.workers.worker import Worker

HTTP_REQUEST, CRAWL_SITE = "http_request", crawling.PURPOSE
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
_PATIENCE_SECONDS = 30


def web_request_tools(network: Network, switches: Switches) -> list[Tool]:
    def http_request(caller: Caller, arguments: dict[str, Any]) -> Step:
        method, url, headers = arguments.get("method", "GET"), arguments["url"].strip(), arguments.get("headers", {})
        host, body = check_address(network, url), arguments.get("body", "")
        if not all(f"{name}{value}".isprintable() and name.lower() != "host" for name, value in headers.items()):
            raise InvalidInput("A header cannot have a line break, or be Host.")
        if not isinstance(body, str):
            body = json.dumps(body, ensure_ascii=False)
            headers = (
                headers if "content-type" in map(str.lower, headers) else headers | {"Content-Type": "application/json"}
            )
        request = ApiRequest(method, url, {name: str(value) for name, value in headers.items()}, body, only_public=True)

        def run() -> Output:
            reply = send(network, request, HTTP_REQUEST, caller.stop)
            reply.require_success()
            result = {"status": reply.status, "body": reply.text if reply.data is None else reply.data}
            return Output(f"{host} answered HTTP {reply.status}.", result, acted_outside=method != "GET")

        sent = "\n".join(
            [f"{method} {url}", *(f"{name}: {value}" for name, value in headers.items()), "", body]
        ).strip()
        return Step(f"send a {method} request to {host}", run, sent, [host], always_ask=method == "DELETE")

    def crawl_site(caller: Caller, arguments: dict[str, Any]) -> Step:
        url, pages = arguments["url"].strip(), arguments.get("pages", 10)

        def run() -> Output:
            with closing(Worker("The page's reader", "stillroom.extract.web_page:PageReader")) as reader:

                def read(page: Page) -> tuple[str, str, list[str]]:
                    given, call = (
                        (page.data, page.media_type, page.charset),
                        partial(reader.call, stop=caller.stop, patience=_PATIENCE_SECONDS),
                    )
                    title, content = call("read", *given, MAX_TEXT)
                    return title, content[:MAX_TEXT], call("links", *given)

                visits = list(crawling.crawl(network, url, pages, arguments.get("depth", 1), read, caller.stop))
            notices = tuple(f"{shorten(each.url, 120)} was not read. {each.problem}" for each in visits if each.problem)
            if not (found := [each for each in visits if not each.problem]):
                raise NetworkError(notices[0])
            passages = as_output("", [Result(each.title, each.url, each.text) for each in found]).passages
            rows = [{"url": each.url, "title": each.title, "text": each.text} for each in found]
            return Output(
                f"Read {counted(len(rows), 'page')} from {shorten(url, 120)}.",
                {"pages": rows},
                passages,
                notices=notices,
            )

        return Step(f"read up to {counted(pages, 'page')} of one site", run, url, [check_address(network, url)])

    address, sends = {"url": text("The full address")}, frozenset({Effect.NETWORK})
    headers = {"type": "object", "additionalProperties": {"type": ["string", "number"]}}
    request = parameters(address, {"method": {"enum": list(METHODS)}, "headers": headers, "body": {}})
    bounds = {
        "pages": whole("At most", 1, crawling.MAX_PAGES),
        "depth": whole("Links to follow", 0, crawling.MAX_DEPTH),
    }
    usual: dict[str, Any] = {"enabled": switches.web_tools, "listed": False}
    return [
        Tool(HTTP_REQUEST, "Send an HTTP request, for a chain", request, sends, http_request, **usual),
        Tool(
            CRAWL_SITE, "Read the pages of a site, for a chain", parameters(address, bounds), sends, crawl_site, **usual
        ),
    ]
