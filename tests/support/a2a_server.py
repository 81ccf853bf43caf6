"""An agent built on a2a-sdk. The first word of a message says how it replies."""

import asyncio
import threading

import uvicorn
from a2a.helpers import new_task_from_user_message, new_text_message, new_text_part
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill
from starlette.applications import Starlette

from tests.support.library import wait_until
from tests.support.peers import free_port


class Clerk(AgentExecutor):
    def __init__(self):
        self.contexts = []

    async def execute(self, context, queue):
        self.contexts.append(context.context_id)
        word, _, rest = context.get_user_input().partition(" ")
        if word == "say":
            await queue.enqueue_event(new_text_message(rest, context_id=context.context_id))
            return
        if not (task := context.current_task):
            await queue.enqueue_event(task := new_task_from_user_message(context.message))
        updater = TaskUpdater(queue, task.id, task.context_id)
        if word == "fail":
            await updater.failed(updater.new_agent_message([new_text_part("The archive is closed.")]))
        elif word == "ask":
            await updater.requires_input(updater.new_agent_message([new_text_part("Which year?")]))
        else:
            await updater.start_work()
            await asyncio.sleep(0.05)
            await updater.add_artifact([new_text_part(f"{'Resumed' if context.current_task else 'Done'}: {rest}")])
            await updater.complete()

    async def cancel(self, context, queue):
        raise NotImplementedError


class A2aServer:
    def __init__(self, binding="JSONRPC", version="1.0"):
        port, self.clerk = free_port(), Clerk()
        self.url = f"http://127.0.0.1:{port}"
        card = AgentCard(
            name="Clerk",
            description="Looks up court files.",
            version="1",
            supported_interfaces=[
                AgentInterface(url=f"{self.url}/a2a", protocol_binding=binding, protocol_version=version)
            ],
            capabilities=AgentCapabilities(),
            default_input_modes=["text/plain"],
            default_output_modes=["text/plain"],
            skills=[AgentSkill(id="dates", name="Dates", description="Tells the dates of hearings", tags=["court"])],
        )
        handler = DefaultRequestHandler(self.clerk, InMemoryTaskStore(), card)
        routes = [*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/a2a", enable_v0_3_compat=True)]
        app = Starlette(routes=[*routes, *create_rest_routes(handler, path_prefix="/a2a")])
        self._server = uvicorn.Server(uvicorn.Config(app, "127.0.0.1", port, log_config=None, ws="none"))

    def __enter__(self):
        self._thread = threading.Thread(target=self._server.run)
        self._thread.start()
        wait_until(lambda: self._server.started)
        return self

    def __exit__(self, *_):
        self._server.should_exit = True
        self._thread.join()
