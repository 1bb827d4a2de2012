"""Quality and speed of the supervised tier.

    python -m benchmarks.supervised DATA [--parts quality inspec speed]

It trains the models that --work lacks, and rewrites those tables of the docs. The speed needs a
quiet machine, and `make peers`.
"""

import json
import sys
import time
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from statistics import mean
from typing import Any

import keyphrase_toolkit as kptk
from benchmarks.harness import FIVE_SETS, NAMES, Harness, common_options
from benchmarks.pages import publish, show, table
from benchmarks.quality import result_of
from benchmarks.speed import LABELLED_DOCUMENTS

SETS = (*FIVE_SETS, "acm-cr", "stackexchange")
WHOLE_PAPERS = "semeval-full"
# By a row's name: the extractor's options, the measure, and its convention.
ROWS: dict[str, tuple[dict[str, Any], str, str]] = {
    "F1@M, `divheads` convention": ({}, "present F1@M", "divheads"),
    "the same by tags alone (`--preset paper`)": ({"preset": "paper"}, "present F1@M", "divheads"),
    "F1@M": ({}, "present F1@M", "default"),
    "F1@5, `--top-k 10`": ({"top_k": 10}, "present F1@5", "default"),
    "F1@10, `--top-k 10`": ({"top_k": 10}, "present F1@10", "default"),
}

Lists = list[tuple[kptk.Keyphrase, ...]]


def big_model(harness: Harness, minutes: float) -> Path:
    folder = harness.work / "model"
    if not (folder / "manifest.json").exists():
        valid = kptk.read_corpus(*(harness.split(name, "valid") for name in ("acm-cr", "inspec")))
        kptk.train(harness.big_corpus(), folder, valid=valid, max_minutes=minutes)
    return folder


def labelled(model: Path, gold: Path, **options: Any) -> Lists:
    texts = [kptk.Document(d.text, title=d.title) for d in kptk.read_corpus(gold)]
    results = list(kptk.SupervisedExtractor.load(model, **options).label(texts))
    if broken := list(fragments(results)):
        sys.exit(f"{len(broken):,} spans in {gold} cut a word, such as {broken[0]!r}")
    return [result.keyphrases for result in results]


def fragments(results: Iterable[kptk.LabelledDocument]) -> Iterable[str]:
    """Judged by the characters beside each span, and not by kptk's own idea of a word."""
    for result in results:
        for span in (span for phrase in result.keyphrases for span in phrase.spans):
            text = f" {getattr(result.document, span.field)} "
            if any(text[edge : edge + 2].isalnum() for edge in (span.start, span.end)):
                yield text[span.start : span.end + 2]


def quality(harness: Harness, minutes: float) -> dict[str, str]:
    model = big_model(harness, minutes)
    made: dict[tuple[str, str], Lists] = {}

    def lists(name: str, options: dict[str, Any]) -> Lists:
        if (key := (name, str(options))) not in made:
            made[key] = labelled(model, harness.split(name, "test"), **options)
        return made[key]

    rows = []
    for row, (options, measure, convention) in ROWS.items():
        figures = {
            name: kptk.evaluate(
                lists(name, options), harness.split(name, "test"), convention=convention
            )[measure]
            for name in (*SETS, *[WHOLE_PAPERS] * ("top_k" in options))
        }
        cells = [mean(figures[name] for name in FIVE_SETS), *figures.values()]
        rows.append(
            [row, *(f"{cell:.1f}" for cell in cells), *[""] * (WHOLE_PAPERS not in figures)]
        )

    leads = []
    harness.prepare_bank(["kptk-bank"], keep=True)
    for system in ("kptk", "kptk-bank"):
        theirs = result_of(harness, system, "acm-cr", "test", resume=True)
        lead = kptk.compare(lists("acm-cr", {"top_k": 10}), theirs.predictions, theirs.gold)
        at_five = lead["present F1@5"]
        interval = f"{at_five.low:.1f} to {at_five.high:.1f}"
        leads.append([NAMES[system], f"{at_five.b:.1f}", f"{at_five.difference:+.1f}", interval])
    return {
        "supervised-quality": table(["present", "mean of five", *SETS, WHOLE_PAPERS], rows),
        "supervised-lead": table(
            ["acm-cr", "present F1@5", "the model's lead", "95% interval"], leads
        ),
        "supervised-curve": curve(model),
    }


def curve(model: Path) -> str:
    lines = (model / "training" / "tagger" / "log.jsonl").read_text().splitlines()
    log = list(map(json.loads, lines))
    rows = [
        ["steps", *(f"{entry['step']:,}" for entry in log)],
        ["valid present F1@M", *(f"{entry['valid_f1']:.1f}" for entry in log)],
    ]
    return table(["minutes of steps", *(f"{entry['seconds'] / 60:.0f}" for entry in log)], rows)


def inspec(harness: Harness, minutes: float) -> dict[str, str]:
    model, gold = harness.work / "inspec-model", harness.split("inspec", "test")
    started = time.monotonic()
    kptk.train(harness.split("inspec", "train"), model, max_minutes=10, overwrite=True)
    taken = (time.monotonic() - started) / 60
    rows = [
        [row, f"{kptk.evaluate(labelled(model, gold, **options), gold, convention=name)[of]:.1f}"]
        for row, (options, of, name) in ROWS.items()
    ]
    return {"supervised-inspec": table([f"present, after {taken:.1f} minutes", "inspec"], rows)}


def speed(harness: Harness, minutes: float) -> dict[str, str]:
    abstracts = list(islice(kptk.read_corpus(harness.split("acm-cr", "valid")), LABELLED_DOCUMENTS))
    files = harness.without_gold("timed", abstracts), harness.work / "timed.jsonl"
    model = big_model(harness, minutes)
    costs = {
        "kptk, supervised": harness.run(sys.executable, "label", "kptk-supervised", *files, model),
        "KeyBERT": harness.label("keybert", *files),
    }
    rows = [
        [
            name,
            f"{len(abstracts) / cost.seconds:.1f}",
            f"{costs['KeyBERT'].seconds / cost.seconds:.2f}",
            f"{cost.start_up:.1f}",
            f"{cost.megabytes:,.0f}",
        ]
        for name, cost in costs.items()
    ]
    header = ["", "abstracts a second", "× KeyBERT", "start-up, s", "peak MB"]
    return {"supervised-speed": table(header, rows)}


PARTS = {"quality": quality, "inspec": inspec, "speed": speed}


def main() -> None:
    parser = common_options(__doc__, choose_systems=False)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--max-minutes", type=float, default=90, help="for the big model")
    args = parser.parse_args()
    args.systems = ["keybert"] if "speed" in args.parts else []
    harness = Harness.of(args)
    for part in args.parts:
        blocks = PARTS[part](harness, args.max_minutes)
        show(blocks)
        publish(blocks)


if __name__ == "__main__":
    main()
