"""Plain text as HTML, with some of its ranges tinted."""

import html
from collections.abc import Sequence


def marked_up(text: str, ranges: Sequence[tuple[int, int, str]]) -> str:
    """Each range, in order, gets a class of the theme's."""
    pieces, position = list[str](), 0
    for start, end, kind in ranges:
        if (start := max(start, position)) < end:
            pieces += [html.escape(text[position:start]), f'<span class="{kind}">{html.escape(text[start:end])}</span>']
            position = end
    return f'<span style="white-space: pre-wrap">{"".join(pieces)}{html.escape(text[position:])}</span>'
