"""Speed and peak memory of kptk and its peers, in one run. It needs a quiet machine.

    python -m benchmarks.speed DATA [--parts labelling bank evaluation]

With every system, it rewrites those tables of the docs. With --systems it only prints.
"""

import json
import random
import sys
from collections.abc import Callable, Sequence
from itertools import islice

import keyphrase_toolkit as kptk
from benchmarks.harness import NAMES, Cost, Harness, common_options, megabytes_of
from benchmarks.pages import publish, show, table
from benchmarks.plot import SPEEDS_FILE, redraw

LABELLED_DOCUMENTS = 500
# YAKE takes each document alone, so a sample gives its time for the whole corpus.
YAKE_SAMPLE = 5000
EVALUATED_DOCUMENTS = 20_000


def labelling(harness: Harness, systems: Sequence[str]) -> str:
    abstracts = list(islice(kptk.read_corpus(harness.split("acm-cr", "valid")), LABELLED_DOCUMENTS))
    documents = harness.without_gold("timed", abstracts)
    harness.prepare_bank(systems, keep=True)
    costs = {s: harness.label(s, documents, harness.work / "timed.jsonl") for s in systems}
    speeds = {system: len(abstracts) / cost.seconds for system, cost in costs.items()}
    if list(systems) == list(NAMES):
        (harness.work / SPEEDS_FILE).write_text(json.dumps(speeds))
    unit = "keybert" if "keybert" in speeds else systems[0]
    rows = [
        [NAMES[system], f"{speed:.1f}", f"{speed / speeds[unit]:.2f}", *_overheads(costs[system])]
        for system, speed in speeds.items()
    ]
    return table(["", "abstracts a second", f"× {NAMES[unit]}", "start-up, s", "peak MB"], rows)


def bank(harness: Harness, systems: Sequence[str]) -> str:
    building = {preset: harness.build_bank(preset) for preset in ("default", "fast")}
    opening = harness.run(sys.executable, "open", harness.bank("default"))
    corpus = list(harness.big_corpus())
    sample = random.Random(0).sample(corpus, min(YAKE_SAMPLE, len(corpus)))
    reading = harness.label(
        "yake", harness.without_gold("timed", sample), harness.work / "timed.jsonl"
    )
    jobs = {
        f"kptk builds and saves a `{preset}` bank of {len(corpus):,} abstracts "
        f"({megabytes_of(harness.bank(preset)):,.0f} MB)": cost
        for preset, cost in building.items()
    }
    jobs |= {
        f"YAKE reads them (scaled from {len(sample):,} drawn at random)": reading._replace(
            seconds=reading.seconds * len(corpus) / len(sample)
        ),
        "kptk opens the `default` bank, and checks its files": opening,
    }
    return _jobs_table(jobs)


def evaluation(harness: Harness, systems: Sequence[str]) -> str:
    """The lists are made up: half of the gold, and pairs of the document's words up to 20."""
    gold, predictions = harness.work / "timed-gold.jsonl", harness.work / "timed.jsonl"
    harness.work.mkdir(parents=True, exist_ok=True)
    documents = list(islice(harness.big_corpus(), EVALUATED_DOCUMENTS))
    with gold.open("w") as answers, predictions.open("w") as guesses:
        for number, document in enumerate(documents):
            words = document.text.split()
            pairs = map(" ".join, zip(words[::2], words[1::2], strict=False))
            record = {"id": number, "title": document.title, "text": document.text}
            print(json.dumps(record | {"keyphrases": document.keyphrases}), file=answers)
            guessed = [*document.keyphrases[::2], *pairs][:20]
            print(json.dumps({"id": number, "keyphrases": guessed}), file=guesses)
    cost = harness.run(sys.executable, "evaluate", predictions, gold)
    return _jobs_table({f"kptk scores {len(documents):,} lists of 20 phrases": cost})


def _jobs_table(jobs: dict[str, Cost]) -> str:
    rows = [[name, f"{cost.seconds:,.1f}", *_overheads(cost)] for name, cost in jobs.items()]
    return table(["", "seconds", "start-up, s", "peak MB"], rows)


def _overheads(cost: Cost) -> list[str]:
    return [f"{cost.start_up:.1f}", f"{cost.megabytes:,.0f}"]


PARTS: dict[str, Callable[[Harness, Sequence[str]], str]] = {
    "bank": bank,
    "labelling": labelling,
    "evaluation": evaluation,
}


def main() -> None:
    parser = common_options(__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    args = parser.parse_args()
    harness = Harness.of(args)
    for part in args.parts:
        blocks = {f"{part}-speed": PARTS[part](harness, args.systems)}
        show(blocks)
        if args.systems == list(NAMES):
            publish(blocks)
            redraw(harness.work)


if __name__ == "__main__":
    main()
