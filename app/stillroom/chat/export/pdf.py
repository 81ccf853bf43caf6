"""HTML that loads nothing, as a PDF."""

import io

import pymupdf

from stillroom.core.errors import InvalidInput

_MARGIN = 56
_MOST_PAGES = 5000
_STYLE = """
body { font-family: sans-serif; font-size: 10pt; line-height: 1.35; }
h1 { font-size: 18pt; } h2 { font-size: 13pt; margin-top: 18pt; } h3 { font-size: 10pt; }
blockquote { margin: 0 0 6pt 12pt; color: #444; font-style: italic; }
pre { white-space: pre-wrap; font-size: 9pt; }
table { border-collapse: collapse; } th, td { border: 0.5pt solid #aaa; padding: 3pt; text-align: left; }
"""


def as_pdf(html: str, title: str) -> bytes:
    story, paper = pymupdf.Story(html, _STYLE), pymupdf.paper_rect("a4")
    writer, more = pymupdf.DocumentWriter(file := io.BytesIO()), True
    for _ in range(_MOST_PAGES):
        more, _ = story.place(pymupdf.Rect(_MARGIN, _MARGIN, paper.width - _MARGIN, paper.height - _MARGIN))
        story.draw(writer.begin_page(paper))
        writer.end_page()
        if not more:
            break
    writer.close()
    if more:
        raise InvalidInput(f"It does not fit on {_MOST_PAGES:,} pages. Export it as DOCX.")
    with pymupdf.Document(stream=file.getvalue()) as document:
        document.set_metadata({"title": title, "creator": "Stillroom"})
        document.subset_fonts()
        return bytes(document.tobytes(garbage=3, deflate=True))
