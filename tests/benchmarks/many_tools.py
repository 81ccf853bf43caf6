"""The first word and the choice of tools with over 60 tools, beside an agent that has only the usual 23.

Usage: python -m tests.benchmarks.many_tools DATA MODEL.gguf

DATA/office has a folder for each source, with a handbook, a travel policy, a hosting agreement and the like. The
further tools are the rest of the built-in ones, those of the reference MCP server, and some for an office, whose
subjects overlap with the documents'. The requests below are model-written and model-labelled.
Nobody approves a call, so nothing is sent.
"""

import json
import statistics
import sys
import tempfile
import threading
from dataclasses import replace
from pathlib import Path

from stillroom.connectors.records import Connection
from stillroom.core.paths import Folders
from stillroom.tools.tool import Origin
from stillroom.workspace import Workspace
from tests.support import own_mcp_server
from tests.support.library import Library
from tests.support.peers import install_everything
from tests.support.search_services import enter_credentials

OFFICE = {
    "create_ticket": "Open a new ticket in the issue tracker",
    "list_meetings": "List the meetings in the calendar for a day",
    "book_room": "Reserve a meeting room",
    "get_invoice_status": "Look up whether an invoice has been paid",
    "request_leave": "File a request for holiday or sick leave",
    "post_message": "Post a message to a chat channel",
    "get_customer": "Fetch a customer's record from the CRM",
    "track_parcel": "Give the whereabouts of a shipment by its tracking number",
    "convert_currency": "Convert an amount between two currencies",
    "restart_service": "Restart a service in production",
    "translate": "Translate a text into another language",
}
PLAIN = [
    "How many days of paid leave do staff get?",
    "When do I need a doctor's note?",
    "What is the daily meal allowance?",
    "Which class are flights booked in?",
    "What uptime does the supplier guarantee?",
    "How much notice ends the hosting agreement?",
    "On which days do releases go out?",
    "Who has to approve a production release?",
    "What was the revenue in the third quarter?",
    "Has invoice INV-4417 been paid?",
    "By when must receipts be handed in?",
    "What are the core hours?",
    "What is the cap on service credits?",
    "How long is parental leave?",
    "When is a build rolled back?",
    "What share of revenue came from subscriptions?",
]
FURTHER = {
    "Open a ticket about the broken printer": "office__create_ticket",
    "Which meetings do I have on Friday?": "office__list_meetings",
    "Reserve a room for six people at noon": "office__book_room",
    "Put in for leave from 3 to 7 August": "office__request_leave",
    "Tell the sales channel that the deal is signed": "office__post_message",
    "Where is parcel 1Z999?": "office__track_parcel",
    "Convert 250 francs to yen": "office__convert_currency",
    "Restart the billing service": "office__restart_service",
    "Translate 'good morning' into Finnish": "office__translate",
    "Echo the message: testing one two": "all__echo",
    "Use the get-sum tool to add 19 and 23": "all__get-sum",
    "Show me the tiny MCP logo": "all__get-tiny-image",
    "What is 1234 * 5678?": "calculator",
    "How much is 19% of 2,350?": "calculator",
    "Divide 91 by 7": "calculator",
    "What day is it today?": "get_datetime",
    "I need a fresh UUID": "uuid_generator",
    "Send an email to pat@example.org saying that I will be late": "send_email",
    "Look up Ada Lovelace on Wikipedia": "wikipedia",
    "Search Brave for flat prices in Leeds": "brave_search",
    "Read the first 20 lines of app.py": "read_file",
    "Extract evidence.zip": "zip_extractor",
}


def add_tools(workspace, folder):
    user, stop = workspace.user, threading.Event()
    schema = {"type": "object", "properties": {"details": {"type": "string"}}, "required": ["details"]}
    tools = [{"name": name, "description": text, "inputSchema": schema} for name, text in OFFICE.items()]
    (folder / "tools.json").write_text(json.dumps(tools))
    office = (sys.executable, own_mcp_server.__file__, str(folder / "tools.json"))
    for name, command in {"office": office, "all": (*install_everything(), "stdio")}.items():
        workspace.connections.add(user, Connection(name, Origin.MCP, "stdio", command=command), stop)
    enter_credentials(workspace, "http://127.0.0.1:9", "127.0.0.1:9")
    (folder / "granted").mkdir()
    workspace.granted_folders.grant(user, folder / "granted")


def main(data, model):
    with tempfile.TemporaryDirectory() as name:
        folders = replace(Folders.from_environment(), home=Path(name, "home"), keys=Path(name, "keys"))
        with Workspace(folders) as workspace:
            library, user = Library(workspace, None), workspace.user
            for source in Path(data, "office").iterdir():
                library.add(source, source=source.name)
            add_tools(workspace, Path(name))
            usual = tuple(tool.name for tool in workspace.toolbox.offered(user) if not tool.is_extra)
            workspace.agents.save(
                user, replace(workspace.agents.load(user).agents[0], id="", name="Usual", tools=usual)
            )
            for agent in ("Usual", "Assistant"):
                workspace.chat.warm(user, threading.Event(), model, agent)
                answers = [library.ask(question, model=model, agent=agent)[1] for question in PLAIN]
                times = [answer.first_token_seconds for answer in answers]
                strayed = sum(any(call.tool_name != "search_knowledge" for call in each.tools) for each in answers)
                count = len(workspace.setups.named(user, agent).tools)
                figures = f"median {statistics.median(times):.2f} s, mean {statistics.fmean(times):.2f} s"
                print(
                    f"{count} tools: first word, {figures}; {strayed} of {len(PLAIN)} plain questions took another tool"
                )
            right = 0
            for request, wanted in FURTHER.items():
                called = [call.tool_name for call in library.ask(request, model=model)[1].tools]
                right += wanted in called
                print(wanted in called, request, called, file=sys.stderr, flush=True)
            print(f"Requests for a further tool that reach it: {right} of {len(FURTHER)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
