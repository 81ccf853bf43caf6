"""Made-up contracts that are much alike."""

PARTIES = "Alder Birchwood Corvid Dunmore Elgin Fenwick Garnet Halcyon Ives Juniper".split()
FOR_CONVENIENCE = "Either party may terminate this Agreement for convenience on 45 days of written notice."
ASSIGNMENT = "The Distributor may not transfer its rights to a third party without the written consent of the Maker."


def contract(party, ending="This Agreement ends after two years."):
    return f"""DISTRIBUTION AGREEMENT

This Agreement is made on 3 May 2021 between {party} Ltd (the "Maker") and Quay Traders (the "Distributor").

1. Definitions

1.1 "Territory" means Norway and Iceland.

2. Sales

2.1 The Distributor shall promote the products in the Territory at its own cost.

3. Stock

3.1 The Distributor shall keep a stock of 400 units.

4. Payment

4.1 The Maker sends an invoice each month.

4.2 The Distributor shall pay each invoice within {20 + len(party)} days, failing which section 7.1 applies.

5. Reports

5.1 The Distributor shall send a sales report each quarter.

6. Conduct

6.1 The Distributor shall not:

(a) alter the packaging of the products;

(b) sell by auction, unless the Maker has agreed.

7. Interest

7.1 Overdue amounts bear interest of 6% a year.

23. Term

23.1 {ending}

24. Assignment

24.1 {ASSIGNMENT}
"""


def add_contracts(library, count=10):
    """Only Birchwood's can be ended for convenience."""
    endings = {"Birchwood": (FOR_CONVENIENCE,)}
    files = (
        library.write(f"{party} distribution agreement.txt", contract(party, *endings.get(party, ())))
        for party in PARTIES[:count]
    )
    library.add(*files)
