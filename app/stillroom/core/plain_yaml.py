"""Read YAML that a person has written."""

from typing import Any

from stillroom.core.errors import InvalidInput
from stillroom.core.text import one_line


def load_yaml(text: str, first_line: int = 1) -> Any:
    """Every value is text, so that `no` and `010` stay as written. An alias is refused, as it can multiply."""
    import yaml

    try:
        if any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text)):
            raise InvalidInput("Its YAML has an alias (*name). Write the value out, or put it in quotes.")
        return yaml.load(text, yaml.BaseLoader)
    except RecursionError:
        raise InvalidInput("Its YAML is nested too deeply.") from None
    except (yaml.YAMLError, ValueError) as error:  # Its own message quotes the line, which may hold a secret.
        mark = getattr(error, "problem_mark", None)
        place = f" in line {mark.line + first_line}" if mark else ""
        raise InvalidInput(
            f"It is not valid YAML{place}: {one_line(getattr(error, 'problem', 'a stray character'))}."
        ) from None
