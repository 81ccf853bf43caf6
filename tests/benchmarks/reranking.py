"""What each optional step of a search gains and costs on FinanceBench, beside the default search.

python -m tests.benchmarks.reranking DATA MODEL [COUNT]

The chat model is slow as a reranker, so it gets only COUNT of the questions.
"""

import json
import random
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

from stillroom.core.paths import Folders
from stillroom.knowledge.search.options import Expansion, Fusion, Reranker
from stillroom.workspace import Workspace
from tests.support.library import Library

WAYS = {
    "default": {},
    "RRF": {"fusion": Fusion.RRF},
    "cross-encoder": {"reranker": Reranker.CROSS_ENCODER},
    "expansion when weak": {"expansion": Expansion.WHEN_WEAK},
    "expansion always": {"expansion": Expansion.ALWAYS},
}


def score(library, name, cases, **options):
    found, times = 0, []
    for case in cases:
        started = time.monotonic()
        hits = library.search(case["question"], **options)
        times.append(time.monotonic() - started)
        pages = {(f"{case['doc_name']}.pdf", each["evidence_page_num"] + 1) for each in case["evidence"]}
        found += any((hit.document, hit.page) in pages for hit in hits)
    print(f"{name}: evidence page in the top 5 for {found} of {len(cases)}, median {median(times):.2f} s")


def main(data, model, count=16):
    cases = list(map(json.loads, Path(data, "financebench/questions.jsonl").read_text("utf-8").splitlines()))
    with tempfile.TemporaryDirectory() as folder:
        folders = replace(Folders.from_environment(), home=Path(folder, "home"), keys=Path(folder, "keys"))
        with Workspace(folders) as workspace:
            library = Library(workspace, Path(folder))
            library.add(Path(data, "financebench/pdfs"))
            workspace.models.use(library.owner, model)
            for name, options in WAYS.items():
                score(library, name, cases, **options)
            few = random.Random(0).sample(cases, int(count))
            score(library, "default", few)
            score(library, "chat model", few, reranker=Reranker.CHAT_MODEL)


if __name__ == "__main__":
    main(*sys.argv[1:])
