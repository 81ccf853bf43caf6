"""The wait that Stillroom expects for a model, beside that of real answers about the sample library.

python -m tests.benchmarks.waits MODEL-ID...
"""

import statistics
import sys

from tests.benchmarks.plans import CASES, sample_library

QUESTIONS = [request for request, tools in CASES.items() if not tools and request.endswith("?")][:5]


def main(models):
    with sample_library() as workspace:
        workspace.models.measure_speed(workspace.user)
        for model in (each for each in workspace.models.all(workspace.user) if each.id in models):
            answers = [list(workspace.chat.ask(workspace.user, each, model=model.id))[-1].answer for each in QUESTIONS]
            taken = statistics.median(answer.seconds for answer in answers)
            print(f"{model.id}: expected {model.seconds} s, and the median of {len(answers)} took {taken:.1f} s")


if __name__ == "__main__":
    main(sys.argv[1:])
