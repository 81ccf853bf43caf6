"""Made-up leases, and a scripted model that copies a review's values from them."""

import json
import re
import threading

from stillroom.core.column import parsed_column
from stillroom.reviews.verifying import Spot
from tests.support.scripted import ScriptedModel

RENT, ENDS = parsed_column("amount:How much is the rent?"), parsed_column("date:When does the lease end?")
PETS = parsed_column("yes-no:May the tenant keep a dog?")
_PATTERNS = {"rent": r"(?<=rent is )\w+ [\d,]+", "end": r"(?<=ends on )[^.]+", "landlord": r"(?<=landlord is )[^.]+"}


def lease(rent, ends="1 March 2027", pets="The tenant may keep a dog."):
    clauses = ["The landlord is Quay Estates.", f"The rent is {rent} a month.", f"The lease ends on {ends}.", pets]
    return "LEASE\n\n" + "\n\n".join(f"{number}. {text}" for number, text in enumerate(clauses, 1))


def add_leases(library, source="Documents"):
    texts = {
        "alder.txt": lease("EUR 900"),
        "birch.txt": lease("EUR 1,250", "the 30th day of June, 2026", "The garden is shared."),
        "cedar.txt": lease("USD 700", "3/4/2028"),
        "dune.txt": "LEASE\n\n1. The keys are with the porter.",
    }
    library.add(*(library.write(name, text) for name, text in texts.items()), source=source)


class Copyist(ScriptedModel):
    """It notes each value that it is asked for, and calls `meanwhile` before it answers."""

    def __init__(self, *replies, meanwhile=lambda stop: None, **script):
        super().__init__(*replies, odds=self.odds_for, **script)
        self.meanwhile, self.asked = meanwhile, []

    def odds_for(self, prompt):
        excerpts, _, question = prompt.rpartition("\n\n")
        is_yes = "may keep a dog" in excerpts if "dog" in question else True
        return [0.99, 0.01, 0] if is_yes else [0.01, 0.99, 0]

    def fill(self, messages, schema, stop):
        if "answer" not in schema.get("properties", ()):
            return super().fill(messages, schema, stop)
        excerpts, _, question = messages[-1].content.rpartition("\n\n")
        self.asked.append((re.match(r"(?:From|Email) (.*):", excerpts)[1], question.partition("? ")[0]))
        self.meanwhile(stop)
        pattern = next(each for word, each in _PATTERNS.items() if word in question)
        return json.dumps({"answer": next(iter(re.findall(pattern, excerpts)), "not stated")})

    def decide(self, messages, schema, stop):
        """No formula fits, as the leases have no tables."""
        self.arguments += [] if "answer" in schema.get("properties", ()) else [{"operation": "none", "of": []}]
        return super().decide(messages, schema, stop)


def fill(workspace, model=None, name="Leases"):
    model = model or Copyist()
    workspace.models.open = lambda *_: model
    list(workspace.filling.fill(workspace.user, name, threading.Event()))
    return model


def values(workspace, name="Leases"):
    table = workspace.reviews.table(workspace.user, name)
    return {row.name: [table.shown(row, column) for column in table.columns] for row in table.rows}


def spot(workspace, document, column=0, name="Leases"):
    table = workspace.reviews.table(workspace.user, name)
    return Spot.of(table, next(row for row in table.rows if row.name == document), table.columns[column])


def state(workspace, document, column=0):
    found = spot(workspace, document, column)
    return workspace.reviews.table(workspace.user, "Leases").state(found.row, found.column)
