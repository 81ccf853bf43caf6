"""A spreadsheet, and a scripted model that chooses what to do with its rows."""

from tests.support.scripted import ScriptedModel

SHIPMENTS = """Ref,Carrier,Region,Crates,Fee,Shipped,Notes
S-1,Lund Freight,North,12,"€1,200.50",5 March 2023,Rush order
S-2,Okoye Haulage,South,7,€300.00,17 April 2023,
S-3,Lund Freight,North East,30,€950.00,2 January 2024,Damaged in Lausanne
S-4,Ferris & Sons,North,30,€80.25,9 February 2024,Sent on to the USA
S-5,Okoye Haulage,North,1,€410.00,28 February 2024,
S-6,Lund Freight,South,4,€95.00,1 July 2024,Refund pending
"""


def plan(operation, *where, **more):
    return {"operation": operation, **more, "where": list(where)}


def planning(*plans, replies=()):
    return ScriptedModel(*replies, plans=[["query_table"]] * len(plans), arguments=plans)
