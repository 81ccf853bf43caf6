"""How a library runs its chat model."""

from dataclasses import dataclass

from stillroom.core.errors import InvalidInput

LIMITS = {"context": (1024, 131_072), "temperature": (0, 2), "idle_minutes": (0, 1440), "token_budget": (200, 32_000)}


@dataclass(frozen=True)
class ModelOptions:
    context: int = 4096
    temperature: float = 0.0
    reasoning: bool = True
    gpu: bool = True
    idle_minutes: int = 20
    """After this long the model leaves the memory. 0 is never."""
    token_budget: int = 1500
    """The most that the model reads of the passages, however fast the machine."""
    summarise: bool = False
    """Whether passages that exceed the budget are summarised by the model, rather than cut to their best sentences."""

    def __post_init__(self) -> None:
        for name, (least, most) in LIMITS.items():
            if not least <= getattr(self, name) <= most:
                raise InvalidInput(f"{name.replace('_', '-')} must be between {least:,} and {most:,}.")
