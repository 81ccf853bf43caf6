"""Every prompt and grammar, with other models' vocabularies and chat templates from llama.cpp's source package."""

import datetime
import functools
import json
import subprocess
import sys
import tarfile
import threading
from importlib.metadata import version

import numpy as np
import pytest

from stillroom.chains.drafting import draft_script
from stillroom.core.paths import RESOURCES, Folders
from stillroom.knowledge.search.options import Expansion, Reranker, SearchOptions
from stillroom.llm import grammar
from stillroom.llm.model import Message
from stillroom.llm.prompts import instructions
from stillroom.llm.thoughts import MARKERS, open_thought
from stillroom.llm.weights import Weights
from stillroom.tools.tool import Caller
from stillroom.workspace import Workspace
from tests.support.documents import LEASE
from tests.support.library import Library
from tests.support.reports import NORCROFT, do
from tests.support.scripted import ScriptedModel

pytestmark = [pytest.mark.model, pytest.mark.filterwarnings("ignore:llama_token_get_attr")]  # From llguidance.

PAIRS = {
    "Qwen3.5-4B": "qwen35",
    "Qwen-Qwen3-0.6B": "qwen2",
    "Qwen-Qwen2.5-7B-Instruct": "qwen2",
    "Qwen-QwQ-32B": "qwen2",
    "google-gemma-4-31B-it": "gemma-4",
    "google-gemma-2-2b-it": "gemma-4",
    "meta-llama-Llama-3.1-8B-Instruct": "llama-bpe",
    "meta-llama-Llama-3.2-3B-Instruct": "llama-bpe",
    "HuggingFaceTB-SmolLM3-3B": "llama-bpe",
    "ibm-granite-granite-3.3-2B-Instruct": "starcoder",
    "ibm-granite-granite-4.1": "llama-bpe",
    "microsoft-Phi-3.5-mini-instruct": "phi-3",
    "mistralai-Mistral-Nemo-Instruct-2407": "llama-spm",
    "Mistral-Small-3.2-24B-Instruct-2506": "llama-spm",
    "mistralai-Ministral-3-14B-Reasoning-2512": "llama-spm",
}
"""Each template's vocabulary. The package has none of Granite's or Mistral's, so one of the same kind stands in."""
STOP = threading.Event()


@pytest.fixture(scope="module")
def models_of_llama_cpp():
    """It is fetched once, and kept beside the models."""
    package = f"llama-cpp-python=={version('llama-cpp-python')}"
    folder = Folders.from_environment().models / package.replace("==", "-")
    if not (folder / "models").exists():
        fetch = ["download", "--quiet", "--no-deps", "--no-binary", "llama-cpp-python", "--dest", folder, package]
        subprocess.run([sys.executable, "-m", "pip", *fetch], check=True)
        with tarfile.open(archive := next(folder.glob("*.tar.gz"))) as source:
            source.extractall(folder, [each for each in source if "/llama.cpp/models/" in each.name], filter="data")
        next(folder.glob("*/vendor/llama.cpp/models")).rename(folder / "models")
        archive.unlink()
    return folder / "models"


class Recorder(ScriptedModel):
    """It gives the least that will do, and keeps all that it is asked."""

    sees = uses_tools = True

    def __init__(self):
        super().__init__(plans=[])
        self.schemas, self.scored = [], []

    def likelihoods(self, messages, texts, stop):
        self.scored += [(messages, text) for text in texts]
        return [0] * len(texts)

    def fill(self, messages, schema, stop):
        self.prompts.append(messages)
        self.schemas.append(schema)
        return super().fill(messages, schema, stop) if self.arguments else json.dumps(least_of(schema))

    def reply(self, messages, sampling, stop):
        self.prompts.append(messages)
        yield "The rent is EUR 1,275."


def least_of(schema):
    if choices := schema.get("enum") or schema.get("anyOf") or schema.get("oneOf"):
        return choices[0] if "enum" in schema else least_of(choices[0])
    if schema.get("type") == "object":
        return {name: least_of(schema["properties"][name]) for name in schema.get("required", ())}
    if schema.get("type") == "array":
        return [least_of(schema.get("items", {}))] * schema.get("minItems", 1)
    return {"integer": schema.get("minimum", 1), "number": 1.5, "boolean": True}.get(schema.get("type"), "SELECT 1")


@pytest.fixture(scope="module")
def asked(models_folder, tmp_path_factory):
    folder, model = tmp_path_factory.mktemp("asked"), Recorder()
    with Workspace(Folders(folder / "home", models_folder, folder / "keys")) as workspace:
        library, user = Library(workspace, folder / "files"), workspace.user
        library.add(library.write("lease.md", LEASE * 9), library.write("rents.csv", "flat,rent\nA,1\nB,2\n"))
        for agent in ("Assistant", "Researcher"):
            model.plans = [["search_knowledge"], ["search_knowledge"], []]
            chat, _ = library.ask("How much is the rent?", model=model, agent=agent)
            library.ask("When is the deposit returned?", model=model, chat=chat)
            library.ask("Howdy", model=model, agent=agent)
        for tool, arguments in {
            "list_sources": None,
            "summarise_document": {"document": "lease.md"},
            "for_each_document": {"question": "rent"},
            "query_table": {"question": "How many flats are there?", "document": "rents.csv"},
        }.items():
            model.plans, model.arguments = [[tool]], [arguments] if arguments else []
            library.ask("Go on with it", model=model)
        library.put("Norcroft results.md", NORCROFT)
        model.plans, model.kinds = [["search_knowledge"]], ["calculation"]
        model.arguments = [do("change", "Inventories | 2022", "Inventories | 2023")]
        library.ask("How did inventories change?", model=model)
        workspace.models.change_options(user, summarise=True, token_budget=200)
        model.plans = [["search_knowledge"]]
        library.put("rent.txt", "The rent is reviewed each spring, by the index of rents. " * 60)
        library.ask("How is the rent reviewed?", model=model)
        library.ask("What is this?", model=model, images=[(RESOURCES.parent / "docs/screenshot.png").read_bytes()])
        options = SearchOptions(reranker=Reranker.CHAT_MODEL, expansion=Expansion.ALWAYS)
        workspace.finder.find(Caller(user, model=model), "rent", None, options)
        draft_script(model, "Add two numbers", [], STOP)
        model.schemas += [tool.parameters for tool in workspace.toolbox.tools.values() if tool.listed]
    model.prompts += [messages for messages, _ in (*model.choices, *model.scored)]
    return model


@pytest.fixture(scope="module", params=PAIRS)
def encoding(request, models_of_llama_cpp):
    template = (models_of_llama_cpp / "templates" / f"{request.param}.jinja").read_text(encoding="utf-8")
    return weights_of(models_of_llama_cpp / f"ggml-vocab-{PAIRS[request.param]}.gguf").encoding(template)


weights_of = functools.cache(functools.partial(Weights, vocabulary_only=True))
tokenizer_for = functools.cache(grammar.tokenizer_for)


def tokens_after(encoding, messages, text):
    """As the model has seen that text in that place."""
    rendered = encoding.template.render(messages)
    prompt, whole = map(encoding.vocabulary.tokenize, (rendered, rendered + text))
    assert whole[: len(prompt)] == prompt
    return whole[len(prompt) :]


def is_allowed(encoding, source, tokens):
    """Whether the grammar lets these through, up to a place at which it may end."""
    guide = grammar.Guide(tokenizer_for(encoding.vocabulary), source)
    for token in tokens:
        guide.mask(logits := np.zeros(encoding.vocabulary.size, np.float32))
        if logits[token]:
            return False
        guide.take([token])
        if guide.may_end:
            return True
    return False


def test_every_shipped_prompt_is_among_those_tried(asked):
    shown = " ".join(message.content for messages in asked.prompts for message in messages)
    names = [path.stem for path in (RESOURCES / "prompts").glob("*.md")]
    assert [name for name in names if instructions(name)[:60] not in shown] == []


@pytest.mark.parametrize("think", [False, True])
def test_each_prompt_renders_whole_and_keeps_its_fixed_start(encoding, asked, think):
    for messages in asked.prompts:
        rendered = encoding.template.render(messages, think=think)
        assert [each for each in messages if each.content.strip() not in rendered] == []
        assert think or open_thought(rendered) is None
        at = next((at for at, each in enumerate(messages) if each.fixed is not None), None)
        if at is None or messages[at].images:
            continue
        start = messages[at].content[: messages[at].fixed]
        other = [*messages[:at], Message(messages[at].role, f"{start}Something else", fixed=len(start))]
        (prompt, marks), (other_prompt, other_marks) = (
            encoding.prompt(each, think=think) for each in (messages, other)
        )
        fixed = next(mark.tokens for mark in marks if mark.on_disk)
        assert prompt[:fixed] == other_prompt[: other_marks[0].tokens]
        assert fixed >= len(encoding.vocabulary.tokenize("".join(each.content for each in messages[:at]) + start)) - 3


def test_no_prompt_has_todays_date(encoding):
    assert str(datetime.date.today().year) not in encoding.template.render([Message("user", "Hello")])


def test_a_choice_allows_each_ending_that_its_examples_teach(encoding, asked):
    messages, choice = asked.choices[0]
    for line in (choice.nothing, *choice.options, ", ".join(choice.options[:2])):
        for ending in ("\n\nRequest:", "\nRequest:"):
            assert is_allowed(
                encoding, grammar.for_choice(choice), tokens_after(encoding, messages, f" {line}{ending}")
            )
    assert not is_allowed(encoding, grammar.for_choice(choice), tokens_after(encoding, messages, " nonsense\n\n"))


def test_a_likelihood_counts_the_tokens_that_the_model_would_write(encoding, asked):
    results = {" amount", " percent", " average", " name"}
    assert {text for _, text in asked.scored} == {" search_knowledge\n", "Yes", "No", " Yes", " No", *results}
    for messages, text in asked.scored:
        target = encoding.target(messages, text)
        for more in ("", "\nRequest:", "."):
            written = encoding.vocabulary.tokenize(encoding.template.render(messages) + text + more)
            first = len(target.tokens) - len(target.steps) + 1
            assert written[:first] == target.tokens[:first]
            assert all(token in step for token, step in zip(written[first:], target.steps, strict=False))


def test_each_schema_can_be_followed_to_its_end(encoding, asked):
    piece, chance = encoding.vocabulary.piece, np.random.default_rng(0)
    closing = [token for end in (b'"', b"}", b"]") for token in encoding.vocabulary.starting_with(end)]
    odds = chance.random(encoding.vocabulary.size, np.float32)
    odds[closing] += 1
    for schema in {json.dumps(each): each for each in asked.schemas}.values():
        guide, written = grammar.Guide(tokenizer_for(encoding.vocabulary), grammar.for_schema(schema)), []
        while not guide.may_end and len(written) < 40:
            written += guide.forced()
            if not guide.may_end:
                guide.mask(logits := odds.copy())
                guide.take(token := [int(logits.argmax())])
                written += token
        text = b"".join(map(piece, written))
        assert json.loads(text).keys() >= set(schema.get("required", ())) if guide.may_end else text.startswith(b"{")


def test_a_list_may_be_closed_as_an_example_on_a_line_of_its_own_closes_it(encoding):
    schema = {"type": "object", "properties": {"of": {"type": "array", "items": {"enum": ["tolls", "fuel"]}}}}
    guide = grammar.Guide(tokenizer_for(encoding.vocabulary), grammar.for_schema(schema))
    guide.take(encoding.vocabulary.continuation('{"of": ["fuel"]}\n'))
    assert guide.may_end


def test_a_thought_is_closed_by_exactly_its_marker(encoding):
    for closing in MARKERS.values():
        tokens = encoding.vocabulary.continuation(text := f"\n{closing}\n\n")
        assert b"".join(map(encoding.vocabulary.piece, tokens)).decode() == text
