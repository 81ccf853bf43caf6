"""The instructions that are shipped in `resources/prompts`."""

import functools

from stillroom.core.paths import RESOURCES


@functools.cache
def instructions(name: str) -> str:
    return (RESOURCES / "prompts" / f"{name}.md").read_text(encoding="utf-8").strip()
