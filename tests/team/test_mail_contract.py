"""Messages and the records of papers, in the library and in a team's store."""

import pytest

from stillroom.core.bib_record import BibRecord
from stillroom.core.mail import MailRole, names_in
from stillroom.knowledge.mail import in_threads
from stillroom.knowledge.search.options import Mode
from tests.support.mail import mbox, negotiation
from tests.support.papers import write_papers


@pytest.fixture(params=["local", "team"])
def store(request, library):
    return library if request.param == "local" else request.getfixturevalue("firm").admin


@pytest.fixture(params=["mailbox", "single files"])
def inbox(request, store):
    if request.param == "mailbox":
        store.put("inbox.mbox", mbox(negotiation()))
    else:
        store.add(*(store.write(f"{at}.eml", each.as_bytes()) for at, each in enumerate(negotiation())))
    return store


def test_messages_are_found_once_by_their_authors_and_days_and_in_threads(inbox):
    """Scenarios 55 and 56."""
    (hit,) = inbox.search("drone", Mode.FULLTEXT)
    assert hit.role is MailRole.MESSAGE
    assert "Eva Lund, 2024-04-22, “Method”" in hit.place
    assert {names_in(each.envelope.sender) for each in inbox.search("from:bob fee")} == {"Bob Tan"}
    assert [each.part_date for each in inbox.search("fee after:2024-04-10", Mode.FULLTEXT)] == ["2024-04-19"]

    mail, user = inbox.workspace.mail, inbox.owner
    messages = mail.messages(user, mail.holders(user))
    counts = {"from:ann date:May": 2, "to:eva": 3, "cc:eva": 1, 'until:"3 April 2024"': 2, "welding": 1, "from:zed": 0}
    assert {query: len(mail.matching(user, messages, query)) for query in counts} == counts
    assert [(each[0].subject, len(each)) for each in in_threads(messages)] == [
        ("Broken gate", 3),
        ("Method", 4),
        ("Survey fee", 3),
    ]
    assert in_threads(messages)[0][0].attachments == ("estimate.txt",)


def test_a_quote_is_searched_where_its_original_is_missing(store):
    store.put("inbox.mbox", mbox(negotiation()[4:7]))
    (hit,) = store.search("drone", Mode.FULLTEXT)
    assert hit.role is MailRole.QUOTE
    assert (names_in(hit.envelope.sender), hit.part_date) == ("Eva Lund", "2024-04-22")


def test_a_corrected_record_names_its_paper_and_outlasts_a_new_version(store):
    store.add(*write_papers(store))
    record = BibRecord("Salt and Rain", ("Oduya, Finn",), 2020)
    store.workspace.bibliography.correct(store.owner, "1043.pdf", record)
    assert store.search("coastal salt")[0].place == "Oduya (2020), 1043.pdf, page 1"
    changed = store.put("1043.pdf", (store.folder / "1043.pdf").read_bytes() + b"\n")
    assert changed.record == record
