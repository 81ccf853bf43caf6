"""The kinds of question. A new one is a file with its `KIND`, and a line here."""

from stillroom.solvers import draft, fact, figure, general, page, sections, several, sheet, yes_no

KINDS = (
    fact.KIND,
    figure.FIGURE,
    figure.CALCULATION,
    yes_no.KIND,
    sections.KIND,
    several.KIND,
    draft.KIND,
    page.KIND,
)
ATTEMPTS = (sheet.attempt,)
"""Tried before the kind is asked for, since the documents' own form decides. Each gives None if it does not apply."""
GENERAL = general.KIND
"""For a request that fits no other, and for a model that cannot be trusted to tell them apart."""
