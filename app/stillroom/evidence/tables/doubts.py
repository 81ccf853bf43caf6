"""Hold a plan against its question: each condition should come from it, and all that it names should be used."""

from stillroom.core.structure import Holds
from stillroom.evidence.checking.odds import UNSURE, is_unsure
from stillroom.evidence.tables.plan import Operation, Plan, Test
from stillroom.evidence.tables.ties import Ties, overlaps


def doubt_about(plan: Plan, question: str, ties: Ties, rows: int) -> str:
    """`rows` is how many its conditions hold for. What an earlier question named need not be used."""
    conditions = (*plan.where, *plan.sides)
    used = [each.span for each in conditions if each.span]
    values = (
        each.span
        for each in ties.conditions
        if each.is_found and each.test is Test.IS and each.column.kind is not Holds.NUMBER
    )
    numbers = ((each.start, each.end) for each in ties.numbers if each.written and plan.top not in each.written)
    named = [span for span in (*values, *numbers) if span and span[1] <= len(question)]
    if stranger := next((span for span in ties.strangers if span[1] <= len(question)), None):
        return f"“{question[slice(*stranger)]}” is in no cell and in no column's title."
    if unused := next((span for span in named if not overlaps(span, used)), None):
        return f"The question names “{question[slice(*unused)]}”, and no condition uses that."
    if invented := next((each for each in conditions if not each.span), None):
        return f"The question has no word of the condition on {invented.column.title}, so the model has inferred it."
    if not rows:
        return "No row meets the conditions, so one of them may be wrong."
    fixed = {each.column for each in plan.where if each.test is Test.IS and [each] in plan.alternatives}
    result = plan.show if plan.operation is Operation.LOOK_UP else [plan.measure] * (plan.operation is Operation.TOTAL)
    if result and all(each and each.column in fixed for each in result):
        return "It only repeats what the question names."
    return UNSURE if is_unsure(plan.odds) else ""
