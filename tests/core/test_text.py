"""Sentences, and text that stays text."""

import html

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from stillroom.core.sentences import sentence_spans
from stillroom.core.text import as_markdown, one_line, printable


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Who paid $3.5 m. to U.S. Steel in May.", "It was late."],
        ["5. Term and termination"],
        ["A line that is long enough to have been wrapped by\nan editor goes on.", "Next."],
        ["你好。", "再见。"],
        ["we paid acme inc. and others $ 4.5 million in 2019.", "the rest is due later.", "nothing else is owed."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


@given(st.text())
def test_sentences_cover_the_text_in_order(text):
    joined = "".join(text[start:end] for start, end in sentence_spans(text))
    assert "".join(joined.split()) == "".join(text.split())


def test_terminal_codes_and_lone_surrogates_are_blanked():
    assert printable("a\x1b[2Jb\ud800\0\n\t") == "a [2Jb  \n\t"


@given(st.text(alphabet="ab2._*`[]()<>!#&;~-+=\\ \n").filter(str.strip))
@example("2. Fees")
def test_escaped_markdown_renders_as_the_text_itself(text):
    rendered = MarkdownIt().render(as_markdown(text))
    assert html.unescape(rendered.removeprefix("<p>").removesuffix("</p>\n")) == one_line(text)
