"""What a few labelled documents add to a built-in model that was trained without their set.

    OMP_NUM_THREADS=1 python -m benchmarks.few_labels DATA

It rewrites its tables in docs/reference/benchmarks.md.
"""

import json
import os
import random
import subprocess
import sys
from functools import cache
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any

import keyphrase_toolkit as kptk
from benchmarks.harness import Harness, common_options
from benchmarks.pages import publish, show, table
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.corpus.columns import as_record
from keyphrase_toolkit.runtime.progress import LABELLING_BATCH, document_batches
from keyphrase_toolkit.supervised.built_in.model import BuiltInModel
from keyphrase_toolkit.supervised.built_in.ranker import Ranker
from keyphrase_toolkit.supervised.correction.ranker import UserRanker
from keyphrase_toolkit.supervised.extractor import extractor_of
from keyphrase_toolkit.supervised.model import SupervisedModel
from recipes.built_in.__main__ import word_examples
from recipes.built_in.data import labelled_sets
from recipes.built_in.ranker import WORDS, Examples, train_ranker

SPLITS = {
    "inspec": ("train", "test"),
    "biomed-en": ("valid", "test"),
    "theses-en": ("train", "test"),
    "stackexchange": ("valid", "test"),
    "news-en": ("train", "valid"),
}
"""For each set, the split that is drawn from and the one that is scored."""
SIZES, DRAWS, MOST_SCORED = (5, 20, 100, 500), 5, 500
QUICK: dict[str, Any] = {"only": "ranker", "baseline": False, "progress": False, "overwrite": True}


def start_without(name: str, harness: Harness) -> Path:
    """Return a model folder that holds just a word ranker trained on the other sets."""
    file, folder = harness.work / f"without-{name}.safetensors", harness.work / f"without-{name}"
    if not file.exists():
        others = {other: rows for other, rows in _examples(harness.data).items() if other != name}
        train_ranker(others, WORDS).save(file)
    ranker = UserRanker.untrained(BuiltInModel((Ranker.load(file),), None))
    SupervisedModel("fast", "en", ranker=ranker).save(folder)
    return folder


@cache
def _examples(data: Path) -> dict[str, Examples]:
    return word_examples(labelled_sets(data))


def draws_of(name: str, harness: Harness) -> dict[int, list[float]]:
    """Return present F1@5 for each draw of each size; for 0, that of the starting model."""
    pool, test = (list(kptk.read_corpus(harness.split(name, split))) for split in SPLITS[name])
    start, test = start_without(name, harness), test[:MOST_SCORED]
    reader = kptk.SupervisedExtractor(start)
    batches = list(map(reader.batch, document_batches(test, LABELLING_BATCH)))

    def score(folder: Path) -> float:
        model = extractor_of(SupervisedModel.load(folder), Options())
        present = model.pipelines.present
        lists = [found for b in batches for found in present.phrases(b.changed(*model.parts), 10)]
        return kptk.evaluate(lists, test, progress=False)["present F1@5"]

    scores, out = {0: [score(start)]}, harness.work / "few-labels"
    for size in (size for size in SIZES if size <= len(pool)):
        for draw in range(DRAWS):
            drawn = random.Random(draw).sample(pool, size)
            kptk.train(drawn, out, init=start, **QUICK)
            scores.setdefault(size, []).append(score(out))
        print(name, size, scores[0], scores[size], flush=True)
    return scores


def quality_table(harness: Harness) -> str:
    sets, rows = [draws_of(name, harness) for name in SPLITS], []
    for size in (0, *SIZES):
        means = [fmean(scores[size]) for scores in sets if size in scores]
        worst = min(min(scores[size]) - scores[0][0] for scores in sets if size in scores)
        cells = [f"{fmean(scores[size]):.1f}" if size in scores else "" for scores in sets]
        mean = f"{fmean(means):.1f}" if len(means) == len(sets) else ""
        rows.append([f"{size}", mean, *cells, f"{worst:+.1f}" if size else ""])
    return table(["labelled documents", "mean", *SPLITS, "worst draw's gain"], rows)


def time_table(harness: Harness) -> str:
    """Time both commands from start to exit, in turns."""
    records, model = harness.work / "hundred.jsonl", harness.work / "hundred-model"
    documents = islice(kptk.read_corpus(harness.split("theses-en", "valid")), 100)
    records.write_text("\n".join(json.dumps(as_record(d).cells) for d in documents))
    commands = {
        "train --only ranker": ["train", "--only", "ranker", "--out", model, "--overwrite"],
        "extract --model": ["extract", "--model", model],
    }
    seconds = dict.fromkeys(commands, 0.0)
    for name in [*commands] * DRAWS:
        started = os.times().children_user
        command = [sys.executable, "-m", "keyphrase_toolkit", *commands[name], records]
        subprocess.run([*map(str, command), "--preset", "fast"], check=True, capture_output=True)
        seconds[name] += (os.times().children_user - started) / DRAWS
    rows = [
        [f"`kptk {name}`", f"{taken:.1f}", f"{taken / seconds['extract --model']:.1f}"]
        for name, taken in seconds.items()
    ]
    return table(["100 abstracts, `fast`", "seconds of CPU", "ratio"], rows)


def main() -> None:
    args = common_options(__doc__, choose_systems=False).parse_args()
    harness = Harness(args.data, args.work.resolve(), args.peers, args.threads)
    blocks = {"few-labels-time": time_table(harness), "few-labels": quality_table(harness)}
    show(blocks)
    publish(blocks)


if __name__ == "__main__":
    main()
