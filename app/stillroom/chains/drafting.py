"""Have the model write a first version of a script."""

import re
import threading
from collections.abc import Sequence
from contextlib import closing

from stillroom.core.errors import InvalidInput
from stillroom.core.text import printable, shorten
from stillroom.llm.model import ChatModel, Message, Sampling
from stillroom.llm.prompts import instructions

_TOKENS = 500
_EXAMPLE = (
    (
        "Names: orders\nTask: Add up the totals of the orders",
        "const orders = env.state.orders;\nreturn orders.reduce((sum, order) => sum + order.total, 0);",
    ),
    (
        "Names: title, text\nTask: Count the lines of the text",
        'const text = env.state.text;\nreturn text.split("\\n").length;',
    ),
)


def draft_script(model: ChatModel, task: str, names: Sequence[str], stop: threading.Event) -> str:
    """`names` are those that the script has in `env.state`."""
    if not task.strip():
        raise InvalidInput("Say what the script should do.")
    messages = [Message("system", instructions("script"))]
    for asked, script in _EXAMPLE:
        messages += [Message("user", asked), Message("assistant", f"```js\n{script}\n```")]
    messages.append(Message("user", f"Names: {', '.join(names) or 'none'}\nTask: {shorten(task, 2000)}"))
    text = ""
    with closing(model.reply(messages, Sampling(_TOKENS), stop)) as reply:
        for piece in (piece for piece in reply if isinstance(piece, str)):
            if (text := text + piece).count("```") > 1:
                break
    fenced = re.search(r"```\w*\n(.*?)(?:```|$)", text, re.DOTALL)
    return printable(fenced[1] if fenced else text).strip()
