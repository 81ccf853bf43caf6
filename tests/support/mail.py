"""Write mail as the usual programs do: with a signature, and with the earlier message quoted in one of their styles."""

import html
import textwrap
from dataclasses import dataclass, field
from datetime import datetime
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid


@dataclass
class Mail:
    sender: str
    to: str
    when: str
    subject: str
    words: str
    cc: str = ""
    answers: "Mail | None" = None
    style: str = "angle"
    """Of its quote: "angle" for lines that begin with that sign, "outlook" for a block of headers, or "html"."""
    signature: str = ""
    attached: dict = field(default_factory=dict)
    id: str = field(default_factory=lambda: make_msgid(domain="example.org"))

    @property
    def time(self):
        return datetime.fromisoformat(f"{self.when}+00:00")

    @property
    def own_text(self):
        wrapped = "\n".join(textwrap.fill(line, 72) for line in self.words.split("\n"))
        return f"{wrapped}\n\n{self.signature}".strip()

    @property
    def text(self):
        if not (earlier := self.answers):
            return self.own_text
        if self.style == "outlook":
            headers = f"From: {earlier.sender}\nSent: {earlier.time:%A, %B %d, %Y %I:%M %p}\nTo: {earlier.to}"
            headers = f"-----Original Message-----\n{headers}\nSubject: {earlier.subject}"
            return f"{self.own_text}\n\n{headers}\n\n{earlier.text}"
        return f"{self.own_text}\n\n{earlier.introduction}\n{textwrap.indent(earlier.text, '> ', lambda _: True)}"

    @property
    def introduction(self):
        return f"On {self.time:%a, %d %b %Y at %H:%M}, {self.sender} wrote:"

    def as_bytes(self):
        message, earlier = EmailMessage(), self.answers
        headers = {"From": self.sender, "To": self.to, "Cc": self.cc, "Date": format_datetime(self.time)}
        headers |= {"Subject": self.subject, "Message-ID": self.id, "In-Reply-To": earlier.id if earlier else ""}
        for name, value in headers.items():
            if value:
                message[name] = value
        message.set_content(self.text)
        if self.style == "html":
            quote = f"<div>{html.escape(earlier.introduction)}</div><blockquote>{_html(earlier.text)}</blockquote>"
            message.add_alternative(_html(self.own_text) + quote, "html")
        for name, content in self.attached.items():
            message.add_attachment(content.encode(), "application", "octet-stream", filename=name)
        return message.as_bytes()


def mbox(mails):
    return b"".join(b"From someone Mon Jan  1 00:00:00 2024\n" + each.as_bytes() + b"\n" for each in mails)


def _html(text):
    return "".join(f"<p>{html.escape(each)}</p>".replace("\n", "<br>") for each in text.split("\n\n"))


ANN, BOB, EVA = "Ann Roos <ann@example.org>", "Bob Tan <bob@example.net>", "Eva Lund <eva@example.org>"


def negotiation():
    """A fee is offered, accepted and changed, each reply quoting all before it. Then there is a dispute."""
    signed = {"signature": "-- \nBob Tan\nTan Surveys, Harbour Road"}
    offer = Mail(BOB, ANN, "2024-04-02T09:00", "Survey fee", "Our fee for the survey is EUR 4,000.", **signed)
    accepted = Mail(ANN, BOB, "2024-04-03T10:00", "Re: Survey fee", "We accept the fee of EUR 4,000.", EVA, offer)
    words = "The site is larger than we thought, so the fee for the survey is now EUR 4,600."
    changed = Mail(BOB, ANN, "2024-04-19T11:00", "Re: Survey fee", words, "", accepted, "outlook", **signed)
    idea = Mail(EVA, ANN, "2024-04-22T08:00", "Method", "I propose that we photograph the roof with a drone.")
    replies = [idea]
    for day, (sender, style) in enumerate(((ANN, "angle"), (BOB, "outlook"), (ANN, "html")), 23):
        replies.append(
            Mail(sender, EVA, f"2024-04-{day}T08:00", "Re: Method", f"Seen on day {day}.", "", replies[-1], style)
        )
    damage = Mail(ANN, BOB, "2024-05-03T08:00", "Broken gate", "Your van broke our gate last Wednesday.")
    damage.attached = {"estimate.txt": "Welding the gate costs EUR 380."}
    denial = Mail(BOB, ANN, "2024-05-06T08:00", "Re: Broken gate", "We deny that it was our van.", "", damage, **signed)
    threat = Mail(ANN, BOB, "2024-05-10T08:00", "Re: Broken gate", "We will sue on 3 June.", "", denial)
    return [offer, accepted, changed, *replies, damage, denial, threat]
