"""The manual's links lead somewhere, and its Python names exist."""

import functools
import pkgutil
import re

from stillroom.core.paths import RESOURCES

ROOT = RESOURCES.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@functools.cache
def prose_of(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_every_link_leads_to_a_file_and_its_heading():
    broken = []
    for page in PAGES:
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose_of(page)):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []


def test_the_readme_lists_every_page():
    assert [each.name for each in PAGES[1:] if f"(docs/{each.name})" not in prose_of(PAGES[0])] == []


def test_every_public_python_name_exists(workspace):
    rows = [line for line in prose_of(ROOT / "docs/python.md").splitlines() if line.startswith("|")]
    parts = [name for row in rows if "stillroom." not in row for name in re.findall(r"`([a-z_]+)`", row)]
    assert "chat" in parts
    assert [name for name in parts if not hasattr(workspace, name)] == []
    assert all(map(pkgutil.resolve_name, re.findall(r"`(stillroom\.[\w.]+)`", "".join(rows))))
