"""The control for each form of setting."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtWidgets import QWidget

from stillroom.chains.kinds import Field, Form
from stillroom.core.errors import InvalidInput
from stillroom.core.plain_yaml import dump_yaml, load_yaml
from stillroom.desktop.backend import Backend
from stillroom.desktop.chains.script_editor import ScriptEditor, code_box
from stillroom.desktop.controls import field
from stillroom.desktop.editing import text_box
from stillroom.desktop.forms import Choice, Number


@dataclass(frozen=True)
class Surroundings:
    """What every form of one chain shares."""

    backend: Backend
    tools: Callable[[], list[str]]
    names_before: Callable[[str], list[str]]
    edited: Callable[[], None]


@dataclass(frozen=True)
class Control:
    widget: QWidget
    get: Callable[[], Any]
    """None if it is empty. It may raise `InvalidInput`."""


def control_for(setting: Field, value: Any, around: Surroundings, action_name: Callable[[], str]) -> Control:
    name, text = setting.key, "" if value is None else str(value)
    if setting.form is Form.SCRIPT:
        script = ScriptEditor(around.backend, text, lambda: around.names_before(action_name()))
        script.edited.connect(around.edited)
        return Control(script, lambda: script.code.toPlainText() or None)
    if setting.form is Form.DATA:
        return data_control(name, value, setting.about, around.edited)
    if setting.form in (Form.TEXT, Form.SQL) or "\n" in text:
        box = text_box(name, text, min(10, max(3, text.count("\n") + 2)), setting.about)
        box.textChanged.connect(around.edited)
        return Control(box, lambda: box.toPlainText() or None)
    if setting.form is Form.NUMBER:
        number = Number(name, 0, setting.most, 1, zero=setting.about if setting.required else "As usual")
        number.put(value if type(value) is int and 0 < value <= setting.most else 0)
        number.edited.connect(around.edited)
        return Control(number, lambda: number.get() or None)
    if setting.form in (Form.CHOICE, Form.TOOL):
        options = setting.options or ("", *around.tools())
        choice = Choice(name, {each: each for each in (*options, *[text] * bool(text))})
        choice.put(text or options[0])
        choice.edited.connect(around.edited)
        return Control(choice, lambda: choice.get() or None)
    line = field(name, ", ".join(map(str, value)) if isinstance(value, list) else text)
    line.setPlaceholderText(setting.about)
    line.textChanged.connect(around.edited)
    if setting.form is Form.NAMES:
        return Control(line, lambda: [each.strip() for each in line.text().split(",") if each.strip()] or None)
    return Control(line, lambda: line.text().strip() or None)


def data_control(name: str, value: Any, hint: str, edited: Callable[[], None]) -> Control:
    """It is written as YAML or JSON, or is one template."""

    def get() -> Any:
        try:
            return typed if _is_template(typed := box.toPlainText().strip()) else load_yaml(typed, typed=True)
        except InvalidInput as error:
            raise InvalidInput(f"Its {name}: {error}") from None

    text = (
        "" if value is None else value if isinstance(value, str) and _is_template(value) else dump_yaml(value).strip()
    )
    box = code_box(name, text, min(12, max(2, text.count("\n") + 1)), hint)
    box.textChanged.connect(edited)
    return Control(box, get)


def _is_template(text: str) -> bool:
    return text.startswith(("{{", "{%"))
