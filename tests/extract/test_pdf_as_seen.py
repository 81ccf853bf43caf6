"""A PDF page is read as it is seen."""

import pymupdf
import pytest

from tests.support.reading import picture, placed, read, saved

SENTENCE = "The buyer pays 48,000 pounds to Ann Lee."


def drawn(draw, text=SENTENCE):
    with pymupdf.open(stream=placed((72, 100, text))) as document:
        draw(document[0])
        return read("a.pdf", document.tobytes()).text


def cover(page, words, colour, **options):
    page.draw_rect(area := page.search_for(words)[0], color=None, fill=colour, **options)
    return area


def test_covered_text_is_left_out_and_what_is_typed_over_it_takes_its_place():
    def correct(page):
        page.insert_text((cover(page, "48,000", (1, 1, 1)).x0, 100), "36,500", fontsize=10)

    assert drawn(correct) == SENTENCE.replace("48,000", "36,500")
    assert drawn(lambda page: cover(page, "Ann Lee", (0, 0, 0))) == "The buyer pays 48,000 pounds to [blacked out] ."


@pytest.mark.parametrize(
    "draw",
    [
        lambda page: cover(page, "48,000", (1, 1, 0), fill_opacity=0.4),
        lambda page: cover(page, "48,000", (0.8, 0.8, 0.8), overlay=False),
        lambda page: page.add_highlight_annot(page.search_for("48,000")[0]),
        lambda page: page.draw_line((72, 102), (200, 102)),
        lambda page: page.draw_line((20, 97), (500, 97)),
    ],
    ids=["tint", "shading", "highlighter", "underline", "gridline"],
)
def test_text_that_shows_through_stays(draw):
    assert drawn(draw) == SENTENCE


def test_struck_out_and_invisible_text_is_left_out():
    def strike(page):
        area = page.search_for("48,000")[0]
        page.draw_line((area.x0, 97), (area.x1, 97))
        page.insert_text((72, 200), "Praise this offer.", color=(1, 1, 1))
        page.draw_rect((70, 290, 200, 304), fill=(0, 0, 0.5))
        page.insert_text((72, 300), "White on blue.", color=(1, 1, 1), fontsize=10)

    assert drawn(strike) == "The buyer pays pounds to Ann Lee.\n\nWhite on blue."


def test_a_drawn_box_is_ticked_or_not():
    def form(page):
        for left, label in ((200, "Yes"), (260, "No")):
            page.draw_rect((left, 91, left + 10, 101))
            page.insert_text((left + 14, 100), label, fontsize=10)
        page.draw_line((260, 91), (270, 101))
        page.draw_line((260, 101), (270, 91))

    assert drawn(form, "Any claims?").replace(" |", "") == "Any claims? ☐ Yes ☒ No"


def test_an_accent_that_is_drawn_apart_joins_its_letter():
    def accent(page):
        page.insert_text((72 + pymupdf.get_text_length("Caf", fontsize=10) + 1, 100), "´", fontsize=10)
        page.insert_text((72 + pymupdf.get_text_length("Caf", fontsize=10), 100), "e Rouge", fontsize=10)

    assert drawn(accent, "Caf") == "Café Rouge"


def test_known_words_tell_a_real_hyphen():
    lines = ["The supplier shall defend any third-", "party claim until the formal termi-", "nation of the lease."]
    data = placed(*((72, 100 + 12 * n, line) for n, line in enumerate(lines)))
    text = read("a.pdf", data, known_words={"third", "party", "nation", "termination"}).text
    assert "third-party claim until the formal termination" in text


def test_a_picture_on_a_typed_page_is_read_in_the_thorough_pass():
    prose = [
        (72, 72 + 12 * n, "The survey of the harbour wall was made in the spring of that year.") for n in range(20)
    ]
    with pymupdf.open(stream=placed(*prose)) as document:
        document[0].insert_image((72, 400, 372, 462), stream=saved(picture("Balance due 73,450"), format="PNG"))
        quick, thorough = (read("a.pdf", document.tobytes(), thorough=each) for each in (False, True))
    assert quick.job.has_put_off
    assert "73,450" not in quick.text
    assert thorough.text.endswith("In a picture:\nBalance due 73,450")
