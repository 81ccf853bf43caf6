"""Made-up reports with tables, and a scripted model that chooses cells of them."""

from tests.support.scripted import ScriptedModel

NORCROFT = """# Norcroft results

Results for the quarter and the year (in millions, except per share amounts):

| | Three months ended | | Twelve months ended | |
|---|---|---|---|---|
| | 2023 | 2022 | 2023 | 2022 |
| Net sales | $1,100 | $980 | $4,210 | $3,900 |
| Gross profit | 440 | 370 | 1,684 | 1,482 |
| Diluted earnings per share | $0.61 | $0.55 | $2.40 | $2.15 |

## Position

Balance sheet (in millions):

| | 2023 | 2022 | 2021 |
|---|---|---|---|
| Inventories | $660 | $600 | $500 |
| Goodwill | (12) | — | 30 |

We sold the Leeds plant for €45 million, and bought a depot for $0.2 billion.
"""
FERRIS = """# Ferris results

Results (in thousands):

| | 2023 | 2022 |
|---|---|---|
| Net sales | $800,000 | $700,000 |
| Gross profit | 360,000 | 280,000 |
"""


def do(operation, *inputs):
    return {"operation": operation, "of": list(inputs)}


def choosing(*formulas):
    return ScriptedModel(kinds=["calculation"] * len(formulas), arguments=formulas)
