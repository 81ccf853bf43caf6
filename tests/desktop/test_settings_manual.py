"""The manual's page of settings is made from their declarations."""

from stillroom.core.paths import RESOURCES
from stillroom.state.settings import SETTINGS, manual, values


def test_the_manual_has_every_setting_as_it_is_declared(workspace, owner):
    assert (RESOURCES.parent / "docs" / "settings.md").read_text(encoding="utf-8") == manual()
    assert {each.name for each in SETTINGS} == values(workspace, owner).keys()
