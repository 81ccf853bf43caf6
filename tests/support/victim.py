"""A process that adds, deletes, chats and backs up all at once, and says what is confirmed, until it is killed."""

import itertools
import json
import os
import random
import sys
import threading
import time
import traceback
from pathlib import Path

from stillroom.agent.events import Finished
from stillroom.chat.chat import Started
from stillroom.storage import sealing
from stillroom.workspace import Workspace
from tests.support.library import Library
from tests.support.scripted import ScriptedModel

PASSPHRASE = "a long passphrase"
ANSWER = "The rent is late."


def content(name):
    return "\n\n".join(f"Clause {n} of {name} is on the rent. " * 12 for n in range(random.Random(name).randint(1, 9)))


def say(*words):
    os.write(1, json.dumps(words).encode() + b"\n")


def main(round, folder):
    sealing.COST.update(iterations=1, lanes=1, memory_cost=8)
    workspace, chance = Workspace(), random.Random(round)
    library, user = Library(workspace, folder / "files"), workspace.user
    workspace.sources.find_or_create(user, "Documents")
    workspace.embedder.embed(["Load it now"])

    def add(number):
        name = f"{round}-{number}.txt"
        (receipt,) = library.submit(library.write(name, content(name)), source=chance.choice(["Documents", "My vault"]))
        say("added", receipt.document_id, name)
        if number % 3 == 2:
            time.sleep(0.3)

    def delete(number):
        if len(ids := sorted(workspace.documents.names(user))) > 4:
            say("deleting", id := chance.choice(ids))
            workspace.documents.delete(user, id)
            say("deleted", id)
        time.sleep(0.1 if len(ids) < 30 else 0)

    def chat(number):
        for event in workspace.chat.ask(user, f"Is the rent late, {number}?", model=ScriptedModel(ANSWER)):
            if isinstance(event, Started):
                say("asked", chat := event.chat)
            elif isinstance(event, Finished):
                say("answered", chat, event.answer.text)
        time.sleep(0.2)

    def back_up(number):
        list(workspace.backups.write(user, folder / "backup", PASSPHRASE))
        say("backed up")
        time.sleep(0.2)

    def repeat(work):
        try:
            for number in itertools.count():
                work(number)
        except Exception:
            say("error", traceback.format_exc())

    say("ready")
    for work in (add, delete, chat, back_up):
        threading.Thread(target=repeat, args=(work,)).start()


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
