"""What a user is told when the team's sources cannot serve in full."""

from stillroom.core.text import shorten
from stillroom.encoders.profile import EmbedderChoice

LEFT_OUT = "Team sources were left out."
ANOTHER_MODEL = (
    "This computer's search model is not the one that indexed it for the team, though it has the same name. "
    "Get the one that your colleagues have, or have the source rebuilt."
)


def lacking(choice: EmbedderChoice) -> str:
    name = shorten(choice.model, 100)
    return f"It uses the search model “{name}”, which this computer lacks. Choose that for a source here to get it."
