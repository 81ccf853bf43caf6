"""Every setting, declared once. The window's forms, `stillroom settings` and `docs/settings.md` are made from these."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from stillroom.accounts.own_account import LOCK_MINUTES, USUAL_LOCK_MINUTES
from stillroom.core.errors import NotFound
from stillroom.core.fields import converted
from stillroom.core.principal import Principal
from stillroom.core.text import on_or_off
from stillroom.evidence.reranking import COHERE_KEY
from stillroom.knowledge.search.options import MAX_TOP_K, PRESETS, Expansion, Fusion, Mode, Reranker, SearchOptions
from stillroom.llm.options import LIMITS, ModelOptions
from stillroom.workspace import Workspace


class Group(StrEnum):
    MODEL = "The model"
    SEARCH = "Search"
    ACCOUNT = "Your account"


@dataclass(frozen=True)
class Setting:
    name: str
    group: Group
    label: str
    about: str = ""
    """What the manual adds to the label, as Markdown."""
    numbers: tuple[float, float, float] | None = None
    """The least, the most, and a step."""
    zero: str = ""
    """What the least stands for."""
    choices: Mapping[Any, str] = field(default_factory=dict)

    @property
    def word(self) -> str:
        return self.name.replace("_", "-")


_SHARE = (0, 1, 0.05)
SETTINGS = (
    Setting(
        "context",
        Group.MODEL,
        "Context size, in tokens",
        "What is used of it takes [memory](models.md#memory)",
        (*LIMITS["context"], 1024),
    ),
    Setting(
        "temperature",
        Group.MODEL,
        "Temperature",
        "Regenerate uses at least 0.7. A thought is sampled as the catalogue or the GGUF advises, or else at 0.6",
        (*LIMITS["temperature"], 0.1),
    ),
    Setting(
        "idle_minutes",
        Group.MODEL,
        "Free its memory after this many idle minutes",
        "It is loaded again when you start to type",
        (*LIMITS["idle_minutes"], 5),
        "Never",
    ),
    Setting(
        "token_budget",
        Group.MODEL,
        "The most that it reads of the passages, in tokens",
        "",
        (*LIMITS["token_budget"], 100),
    ),
    Setting(
        "summarise",
        Group.MODEL,
        "Have it summarise passages that exceed that (slow)",
        "Otherwise they are cut to their best sentences",
    ),
    Setting(
        "reasoning",
        Group.MODEL,
        "Let a reasoning model think before it answers",
        "For 1,024 tokens or 30 seconds, whichever is more. It does not for a single fact or a Yes or No, "
        "unless you choose **Look further**",
    ),
    Setting("gpu", Group.MODEL, "Use the GPU, if this build can"),
    Setting(
        "preset",
        Group.SEARCH,
        "Results",
        choices={each: f"{each.capitalize()}: up to {count} passages" for each, (count, _) in PRESETS.items()},
    ),
    Setting("top_k", Group.SEARCH, "Top k, however weak the passages", "", (0, MAX_TOP_K, 1), "As the preset has it"),
    Setting("min_score", Group.SEARCH, "Minimum score", "", _SHARE),
    Setting(
        "mode", Group.SEARCH, "Mode", choices={Mode.HYBRID: "Hybrid", Mode.VECTOR: "Vector", Mode.FULLTEXT: "Full text"}
    ),
    Setting(
        "fusion", Group.SEARCH, "Fusion", choices={Fusion.WEIGHTED: "Weighted scores", Fusion.RRF: "Reciprocal ranks"}
    ),
    Setting("vector_weight", Group.SEARCH, "Weight of meaning", "", _SHARE),
    Setting("keyword_weight", Group.SEARCH, "Weight of keywords", "", _SHARE),
    Setting(
        "expansion",
        Group.SEARCH,
        "Have the model try other wordings",
        choices={Expansion.OFF: "Never", Expansion.WHEN_WEAK: "When the results are weak", Expansion.ALWAYS: "Always"},
    ),
    Setting(
        "reranker",
        Group.SEARCH,
        "Reranker",
        choices={
            Reranker.NONE: "None",
            Reranker.CROSS_ENCODER: "A small local model (English)",
            Reranker.CHAT_MODEL: "The chat model (very slow)",
            Reranker.COHERE: "Cohere, over the network",
        },
    ),
    Setting(
        "stemming",
        Group.SEARCH,
        "Match other forms of an English word: “renew” finds “renewal”",
        "It holds for the whole library",
    ),
    Setting("cohere_key", Group.SEARCH, "Cohere API key", "Give `-` to type it in, or `off`. It is never shown"),
    Setting(
        "lock_minutes",
        Group.ACCOUNT,
        "Lock after this many idle minutes",
        "",
        (LOCK_MINUTES[0], LOCK_MINUTES[-1], 5),
        "Never",
    ),
)
_DEFAULTS = asdict(ModelOptions()) | asdict(SearchOptions())
_DEFAULTS |= {"stemming": True, "cohere_key": False, "lock_minutes": USUAL_LOCK_MINUTES}
_WHERE = {
    Group.MODEL: "An admin sets these for everyone, under **Advanced model settings**. See [Models](models.md).",
    Group.SEARCH: "[Search](search.md) says what they do.",
    Group.ACCOUNT: "See [Accounts](accounts.md).",
}


def named(word: str) -> Setting:
    if setting := next((each for each in SETTINGS if word in (each.word, each.name)), None):
        return setting
    raise NotFound(f"There is no setting “{word}”. The settings are: {', '.join(each.word for each in SETTINGS)}.")


def values(workspace: Workspace, user: Principal) -> dict[str, Any]:
    """By each one's name. Of a secret, only whether it is set."""
    found = asdict(workspace.models.options(user)) | asdict(workspace.finder.options(user))
    found |= {"stemming": workspace.indexing.stemming(user), "lock_minutes": workspace.account.lock_minutes(user)}
    return found | {"cohere_key": workspace.preferences(user).secrets.has(COHERE_KEY)}


def change(workspace: Workspace, user: Principal, name: str, value: Any) -> None:
    """The value may be text, as a person types it."""
    if name == "stemming":
        workspace.indexing.set_stemming(user, converted(name, bool, value))
    elif name == "lock_minutes":
        workspace.account.set_lock_minutes(user, converted(name, int, value))
    elif name == "cohere_key":
        workspace.account.set_secret(user, COHERE_KEY, value)
    elif named(name).group is Group.MODEL:
        workspace.models.change_options(user, **{name: value})
    else:
        workspace.finder.change_options(user, **{name: value})


def shown(value: Any) -> str:
    return on_or_off(value) if isinstance(value, bool) else str(value)


def manual() -> str:
    """The page `docs/settings.md`. A test fails if that differs."""
    parts = ["# Settings", "Change a setting on the **Settings** page, or with `stillroom settings NAME VALUE`."]
    for group in Group:
        rows = (_manual_row(each) for each in SETTINGS if each.group is group)
        parts += [
            f"## {group}",
            _WHERE[group],
            "\n".join(["| Setting | Default | Takes | Meaning |", "|---|---|---|---|", *rows]),
        ]
    return "\n\n".join(parts) + "\n"


def _manual_row(setting: Setting) -> str:
    takes = ", ".join(f"`{each}`" for each in setting.choices) or (
        "" if setting.name == "cohere_key" else "`on`, `off`"
    )
    if setting.numbers:
        takes = f"{setting.numbers[0]:,} to {setting.numbers[1]:,}"
    meaning = ". ".join(filter(None, (setting.label, setting.zero and f"0: {setting.zero.lower()}", setting.about)))
    return f"| `{setting.word}` | {shown(_DEFAULTS[setting.name])} | {takes} | {meaning} |"
