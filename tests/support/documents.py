"""Made-up documents, built as real files."""

import io

import docx
import pymupdf

AGREEMENT = [
    [
        ("1. Services", "The Supplier hosts the Customer's order system in two data centres, in Leeds and in Cardiff."),
        (
            "2. Service level",
            "The Supplier guarantees 99.95% uptime in each calendar month. Planned maintenance is announced five "
            "working days ahead, and does not count as downtime.",
        ),
    ],
    [
        ("3. Fees", "The monthly fee is GBP 18,400, invoiced in arrears. Invoices are payable within 45 days."),
        (
            "4. Service credits",
            "Each full hour of downtime beyond the guarantee earns a credit of 3% of the monthly fee. Credits are "
            "capped at half of that fee.",
        ),
    ],
    [
        (
            "5. Term and termination",
            "This agreement runs for 36 months from the start date. Either party may terminate it by giving 120 days "
            "of written notice. On termination the Supplier returns all Customer data, and then erases its copies.",
        ),
        (
            "6. Liability",
            "The Supplier's total liability is limited to GBP 750,000. It is not liable for lost profits.",
        ),
    ],
]

LEASE = """# Flat lease

## Rent
The rent is EUR 1,275 a month, due on the first working day.

## Deposit
The tenant pays a deposit of EUR 2,550, which is returned within 21 days of moving out.

## Pets
Cats are allowed. Dogs need the landlord's written consent.
"""


def pdf(pages=AGREEMENT, **save_options):
    """Each page is a list of (heading, paragraph)."""
    with pymupdf.open() as document:
        for sections in pages:
            page, top = document.new_page(), 72
            for heading, paragraph in sections:
                page.insert_text((72, top), heading, fontname="hebo", fontsize=14)
                page.insert_textbox((72, top + 14, 523, top + 150), paragraph, fontname="helv", fontsize=11)
                top += 170
        return document.tobytes(**save_options)


def word(build):
    """`build` fills a python-docx document."""
    document, output = docx.Document(), io.BytesIO()
    build(document)
    document.save(output)
    return output.getvalue()
