"""The kinds of question. A new one is a file with its `KIND`, and a line here."""

from stillroom.solvers import draft, figure, general, page, quote, sections, several, yes_no

KINDS = (
    quote.KIND,
    figure.FIGURE,
    figure.CALCULATION,
    yes_no.KIND,
    sections.KIND,
    several.KIND,
    draft.KIND,
    page.KIND,
)
GENERAL = general.KIND
"""For a request that fits no other, and for a model that cannot be trusted to tell them apart."""
