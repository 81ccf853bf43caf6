"""Tools that use an outside search service."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from stillroom.builtin.web import MAX_TEXT, as_output, has_address
from stillroom.core.text import counted, shorten
from stillroom.knowledge.language import language_of
from stillroom.network.addresses import host_of
from stillroom.network.gate import Network, NetworkError
from stillroom.network.services import azure, brave, serper, tavily, wikipedia
from stillroom.network.services.results import Asker, Result
from stillroom.network.switches import Switches
from stillroom.tools.arguments import parameters, text, whole
from stillroom.tools.credentials import ServiceCredentials
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool

_RESULTS, _ARTICLES = 5, 3
_COUNT = {"count": whole("How many results", 1, 20)}


def service_tools(network: Network, switches: Switches, credentials: ServiceCredentials) -> list[Tool]:
    def searching(service: str, url: str, query: str, search: Callable[[], list[Result]]) -> Step:
        action = f"search {service} for “{shorten(query, 80)}”"
        return Step(action, lambda: as_output(query, search()), query, [host_of(url)])

    def search_wikipedia(caller: Caller, arguments: dict[str, Any]) -> Step:
        query, asker = arguments["query"], Asker(network, "wikipedia", caller.stop)
        language = arguments.get("language") or language_of(query) or "en"
        contact = credentials.get(caller.principal, "wikipedia-contact")
        search = partial(wikipedia.search, asker, language, query, _ARTICLES, contact)
        return searching("Wikipedia", wikipedia.URL.format(language=language), query, search)

    def tavily_search(caller: Caller, arguments: dict[str, Any]) -> Step:
        query, key = arguments["query"], credentials.get(caller.principal, "tavily-key")
        asker, count = Asker(network, "tavily_search", caller.stop), arguments.get("count", _RESULTS)
        return searching("Tavily", tavily.URL, query, partial(tavily.search, asker, key, query, count))

    def tavily_extract(caller: Caller, arguments: dict[str, Any]) -> Step:
        urls, key = arguments["urls"], credentials.get(caller.principal, "tavily-key")
        for url in urls:
            host_of(url)

        def run() -> Output:
            pages, failed = tavily.extract(Asker(network, "tavily_extract", caller.stop), key, urls)
            notices = tuple(
                f"Tavily could not read {shorten(u, 120)}: {shorten(why, 120)}" for u, why in failed.items()
            )
            if not pages:
                raise NetworkError(" ".join(notices) or "Tavily returned no page.")
            rows = [{"url": p.url, "truncated": len(p.snippet) > MAX_TEXT, "text": p.snippet[:MAX_TEXT]} for p in pages]
            summary, result = f"Read {counted(len(pages), 'page')} through Tavily.", {"pages": rows, "failed": failed}
            return Output(summary, result, as_output("", pages).passages, notices=notices)

        return Step(f"have Tavily read {counted(len(urls), 'page')}", run, "\n".join(urls), [host_of(tavily.URL)])

    def brave_search(caller: Caller, arguments: dict[str, Any]) -> Step:
        query, key = arguments["query"], credentials.get(caller.principal, "brave-key")
        asker, count = Asker(network, "brave_search", caller.stop), arguments.get("count", _RESULTS)
        return searching("Brave", brave.URL, query, partial(brave.search, asker, key, query, count))

    def serper_search(caller: Caller, arguments: dict[str, Any]) -> Step:
        query, key = arguments["query"], credentials.get(caller.principal, "serper-key")
        asker, count = Asker(network, "serper_search", caller.stop), arguments.get("count", _RESULTS)
        search = partial(serper.search, asker, key, query, count, arguments.get("type", "web"))
        return searching("Serper", serper.URL, query, search)

    def azure_web_search(caller: Caller, arguments: dict[str, Any]) -> Step:
        query, asker = arguments["query"], Asker(network, "azure_web_search", caller.stop)
        endpoint, deployment, key = (
            credentials.get(caller.principal, f"azure-{name}") for name in ("endpoint", "deployment", "key")
        )

        def run() -> Output:
            account, found = azure.search(asker, endpoint, deployment, key, query)
            output = as_output(query, found)
            notice = "The web passages are the words of Azure's model about those pages, not the pages' own."
            return replace(output, result={"text": account, **output.result}, notices=(notice,) * bool(found))

        return Step(f"search the web through Azure for “{shorten(query, 80)}”", run, query, [host_of(endpoint)])

    def tool(name: str, description: str, schema: dict[str, Any], prepare: Any, service: str = "") -> Tool:
        sends, lacks = frozenset({Effect.NETWORK}), partial(credentials.missing, service)
        return Tool(name, description, schema, sends, prepare, enabled=switches.web_tools, is_extra=True, lacks=lacks)

    language = text("Its two-letter code, if the user names an edition") | {"pattern": "^[a-z]{2,3}$", "maxLength": 3}
    kind = {"type": "string", "enum": list(serper.KINDS), "description": "What to look for"}
    urls = {"type": "array", "items": text("A full address"), "minItems": 1, "maxItems": tavily.MAX_URLS}
    extract = tool("tavily_extract", "Read web pages with Tavily", parameters({"urls": urls}), tavily_extract, "Tavily")
    return [
        tool(
            "wikipedia",
            "Look a topic up on Wikipedia",
            _query(wikipedia.MAX_QUERY, {"language": language}),
            search_wikipedia,
        ),
        tool("tavily_search", "Search the web with Tavily", _query(tavily.MAX_QUERY, _COUNT), tavily_search, "Tavily"),
        replace(extract, can_begin=has_address),
        tool("brave_search", "Search the web with Brave", _query(brave.MAX_QUERY, _COUNT), brave_search, "Brave"),
        tool(
            "serper_search",
            "Search Google for pages, news, images or places, with Serper",
            _query(500, {"type": kind} | _COUNT),
            serper_search,
            "Serper",
        ),
        tool("azure_web_search", "Search the web with Azure", _query(500, {}), azure_web_search, "Azure"),
    ]


def _query(longest: int, optional: dict[str, Any]) -> dict[str, Any]:
    return parameters({"query": text("A few search words") | {"maxLength": longest}}, optional)
