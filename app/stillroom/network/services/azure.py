"""Web search through a model in Azure's Responses API. What comes back is that model's account, with its sources."""

import re

from stillroom.network.api import at, list_at, posting, text_at
from stillroom.network.gate import NetworkError
from stillroom.network.services.results import Asker, Result

_CAUSES = {400: "refused the request", 404: "knows no such endpoint or deployment"}


def search(asker: Asker, endpoint: str, deployment: str, key: str, query: str) -> tuple[str, list[Result]]:
    url = re.sub(r"(?<!/)(/openai(/.*)?|/)$", "", endpoint)  # The portal shows it in several forms.
    data = {"model": deployment, "input": query, "tools": [{"type": "web_search"}], "store": False}
    data["tool_choice"] = "required"  # Or the model may answer from memory.
    reply = asker.ask("Azure", posting(f"{url}/openai/v1/responses", data, {"api-key": key}, key), _CAUSES)
    parts = [part for item in list_at(reply, "output") for part in list_at(item, "content")]
    parts = [part for part in parts if at(part, "type") == "output_text"]
    if not parts and (why := text_at(reply, "error", "message") or text_at(reply, "incomplete_details", "reason")):
        raise NetworkError(f"Azure did not finish the search: {why}")
    results = []
    for part in parts:
        text, start = text_at(part, "text"), 0
        for note in list_at(part, "annotations"):
            if at(note, "type") == "url_citation" and isinstance(end := at(note, "end_index"), int):
                results.append(Result(text_at(note, "title"), text_at(note, "url"), text[start:end].strip(" .\n")))
                start = end
    return "\n\n".join(text_at(part, "text") for part in parts), results
