"""Tools that search and read the web."""

import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict
from typing import Any

from stillroom.core.citation import Passage
from stillroom.core.sentences import passage_spans
from stillroom.core.text import counted, shorten
from stillroom.extract.formats import format_named
from stillroom.network.addresses import host_of
from stillroom.network.fetch import check_address, fetch
from stillroom.network.gate import Network
from stillroom.network.services import duckduckgo
from stillroom.network.services.results import Result
from stillroom.network.switches import Switches
from stillroom.tools.arguments import parameters, text
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool
from stillroom.workers.worker import Worker

WEB_SEARCH = "web_search"
MAX_TEXT = 10_000
_PATIENCE_SECONDS = 30


def web_tools(network: Network, switches: Switches) -> list[Tool]:
    def web_search(caller: Caller, arguments: dict[str, Any]) -> Step:
        query = arguments["query"]

        def run() -> Output:
            found = duckduckgo.search(network, query, caller.stop)
            return as_output(query, found)

        return Step(f"search the web for “{shorten(query, 80)}”", run, query, [host_of(duckduckgo.SEARCH_URL)])

    def read_url(caller: Caller, arguments: dict[str, Any]) -> Step:
        url = arguments["url"].strip()
        hosts = [check_address(network, url)]

        def run() -> Output:
            page = fetch(network, url, "read_url", caller.stop, hosts.append)
            with closing(Worker("The page's reader", "stillroom.extract.web_page:PageReader")) as reader:
                given = (page.data, page.media_type, page.charset, MAX_TEXT)
                title, whole = reader.call("read", *given, stop=caller.stop, patience=_PATIENCE_SECONDS)
            content, cut = whole[:MAX_TEXT], len(whole) > MAX_TEXT
            parts = enumerate(passage_spans(content))
            passages = tuple(_passage(title, page.url, content[start:end], start, rank) for rank, (start, end) in parts)
            summary = f"Read {f'the first {MAX_TEXT:,} characters of ' if cut else ''}{shorten(page.url, 120)}."
            return Output(summary, {"url": page.url, "title": title, "truncated": cut, "text": content}, passages)

        return Step(f"read {shorten(url, 120)}", run, url, hosts)

    def tool(name: str, description: str, argument: dict[str, Any], prepare: Any, **more: Any) -> Tool:
        sends = frozenset({Effect.NETWORK})
        return Tool(name, description, parameters(argument), sends, prepare, enabled=switches.web_tools, **more)

    return [
        tool(
            WEB_SEARCH,
            "Search the internet, for news and other public facts",
            {"query": text("A few search words") | {"maxLength": 500}},
            web_search,
        ),
        tool(
            "read_url",
            "Read the web page at an address",
            {"url": text("The full http or https address")},
            read_url,
            can_begin=has_address,
            aliases=("url_fetch",),
        ),
    ]


def as_output(query: str, found: Sequence[Result]) -> Output:
    """A long text is cut into passages, like a page."""
    passages = tuple(
        _passage(each.title, each.url, each.snippet[start:end], start, rank)
        for rank, each in enumerate(found)
        if each.url.startswith(("http://", "https://"))
        for start, end in passage_spans(each.snippet[:MAX_TEXT])
    )
    summary = f"Found {counted(len(found), 'web result')} for “{shorten(query, 80)}”."
    return Output(summary, {"results": list(map(asdict, found))}, passages)


def has_address(request: str) -> bool:
    """A file's name looks like a host's."""
    return any(format_named(host) is None for host in re.findall(r"://|\w\.[A-Za-z]{2,}\b", request))


def _passage(title: str, url: str, content: str, start: int, rank: int) -> Passage:
    """Its score only says that earlier results, and the top of a page, tend to matter more."""
    return Passage(url, shorten(title or url, 100), "", "Web", None, "", content, start, 0.9**rank, None, url)
