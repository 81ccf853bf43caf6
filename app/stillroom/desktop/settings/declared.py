"""A form for some of the declared settings."""

from collections.abc import Callable
from typing import Any

from stillroom.desktop.forms import Choice, Form, Number, Switch
from stillroom.state.settings import Setting, named


def form_for(change: Callable[[str, Any], None], *names: str) -> Form:
    return Form(change, **{name: _control(named(name)) for name in names})


def _control(setting: Setting) -> Choice | Number | Switch:
    if setting.choices:
        return Choice(setting.label, setting.choices)
    if setting.numbers:
        return Number(setting.label, *setting.numbers, zero=setting.zero)
    return Switch(setting.label, setting.label)
