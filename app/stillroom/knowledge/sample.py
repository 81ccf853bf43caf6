"""A few made-up documents, to try Stillroom on before adding one's own."""

from pathlib import Path

from stillroom.core.paths import RESOURCES

SOURCE = "Sample library"
QUESTIONS = (
    "What was the total revenue in 2025?",
    "How much notice ends the 2025 hosting agreement?",
    "Compare hosting-agreement-2024.pdf with hosting-agreement-2025.pdf",
)


def files() -> list[Path]:
    return sorted((RESOURCES / "sample").iterdir())
