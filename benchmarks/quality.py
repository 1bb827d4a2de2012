"""Exact-match quality of kptk and its peers.

    python -m benchmarks.quality DATA

With every system on every test set, it rewrites the quality tables of the docs. With --systems,
--sets or --split it only prints. The peers' predictions are kept in --work and used again.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean

import keyphrase_toolkit as kptk
from benchmarks.harness import BIG_BANK_PRESETS, FIVE_SETS, NAMES, Harness, common_options
from benchmarks.pages import publish, show, table
from benchmarks.plot import MEANS_FILE, redraw
from benchmarks.systems import PEERS

SETS = (*FIVE_SETS, "acm-cr", "stackexchange", "nus-full", "semeval-full")
MAIN_MEASURE = "present F1@5"
MEASURES = {"f1-at-5": MAIN_MEASURE, "f1-at-10": "present F1@10", "absent": "absent R@10"}
# The big corpus is of abstracts, and these are not presets but other ways to call `default`.
_FIVE_SETS_ONLY = (*BIG_BANK_PRESETS, "kptk-alone", "kptk-built-in", "kptk-built-in-fast")
_GENERATOR_PAIR = ("kptk-bank", "kptk-generator")


@dataclass(frozen=True)
class Result:
    predictions: Path
    gold: Path
    evaluation: kptk.Evaluation


Results = dict[str, dict[str, Result]]
"""By system, then by set."""
Lists = list[list[str]]


def result_of(harness: Harness, system: str, name: str, split: str, *, resume: bool) -> Result:
    gold = harness.split(name, split)
    predictions = harness.work / system / f"{name}-{split}.jsonl"
    if not (predictions.exists() and (resume or system in PEERS)):
        documents = harness.without_gold(f"{system}-{name}-{split}", kptk.read_corpus(gold))
        harness.label(system, documents, predictions)
        documents.unlink()
    return Result(predictions, gold, kptk.evaluate(predictions, gold))


def mean_of_five(by_set: dict[str, Result], measure: str) -> float | None:
    if not set(FIVE_SETS) <= set(by_set):
        return None
    return mean(by_set[name].evaluation[measure] for name in FIVE_SETS)


def figures_table(results: Results, sets: list[str], measure: str) -> str:
    rows = []
    for system, by_set in results.items():
        by_name = {name: result.evaluation.figures.get(measure) for name, result in by_set.items()}
        figures = map(by_name.get, sets)
        cells = ("" if f is None else f"{f:.1f}" for f in (mean_of_five(by_set, measure), *figures))
        rows.append([NAMES[system], *cells])
    return table([measure, "mean of five", *sets], rows)


def leads_table(results: Results, sets: list[str]) -> str:
    """The default preset against whichever peer is best on each set."""
    rows = []
    for name in sets:
        ours = results["kptk"][name]
        peers = {system: by_set[name] for system, by_set in results.items() if system in PEERS}
        best = max(peers, key=lambda system: peers[system].evaluation[MAIN_MEASURE])
        comparison = kptk.compare(
            ours.predictions, peers[best].predictions, ours.gold, measures=MAIN_MEASURE
        )
        lead = comparison[MAIN_MEASURE]
        interval = f"{lead.low:.1f} to {lead.high:.1f}"
        figures = [f"{lead.difference:+.1f}", interval, f"{lead.p:.4f}"]
        rows.append([name, f"{lead.documents:,}", NAMES[best], *figures])
    return table(["set", "documents", "best peer", "kptk's lead", "95% interval", "p"], rows)


def generator_table(results: Results) -> str:
    """What the generator adds to the big bank: on each set, and on their documents together."""
    pairs = {name: [results[s][name] for s in _GENERATOR_PAIR] for name in results["kptk-bank"]}
    jobs = {name: _joined([pair]) for name, pair in pairs.items()}
    rows = []
    for name, (gold, without, with_it) in (jobs | {"together": _joined(pairs.values())}).items():
        gain = kptk.compare(with_it, without, gold, measures="absent R@10")["absent R@10"]
        figures = [f"{gain.b:.1f}", f"{gain.a:.1f}", f"{gain.difference:+z.1f}"]
        interval = f"{gain.low:.1f} to {gain.high:.1f}"
        rows.append([name, f"{gain.documents:,}", *figures, interval, f"{gain.p:.4f}"])
    header = ["absent R@10", "documents", "bank", "with generator", "gain", "95% interval", "p"]
    return table(header, rows)


def _joined(pairs: Iterable[list[Result]]) -> tuple[list[kptk.Document], Lists, Lists]:
    """Gold and two systems' lists, in order. Ids are dropped, since they repeat between sets."""
    gold: list[kptk.Document] = []
    lists: tuple[Lists, Lists] = [], []
    for pair in pairs:
        gold += [replace(document, id="") for document in kptk.read_corpus(pair[0].gold)]
        for found, result in zip(lists, pair, strict=True):
            lines = result.predictions.read_text("utf-8").splitlines()
            found += [json.loads(line)["keyphrases"] for line in lines]
    return gold, *lists


def headline_table(results: Results) -> str:
    rows = [
        [NAMES[system], *(f"{mean_of_five(results[system], m):.1f}" for m in MEASURES.values())]
        for system in NAMES
        if system not in ("kptk-alone", "kptk-paper", "kptk-generator", "kptk-fast-bank")
    ]
    return table(["", *MEASURES.values()], rows)


def main() -> None:
    parser = common_options(__doc__)
    parser.add_argument("--sets", nargs="+", default=list(SETS))
    parser.add_argument("--split", default="test")
    parser.add_argument("--resume", action="store_true", help="keep kptk's predictions and bank")
    args = parser.parse_args()
    harness = Harness.of(args)
    harness.prepare_bank(args.systems, keep=args.resume)

    results: Results = {
        system: {
            name: result_of(harness, system, name, args.split, resume=args.resume)
            for name in args.sets
            if name in FIVE_SETS or system not in _FIVE_SETS_ONLY or args.sets != list(SETS)
        }
        for system in args.systems
    }
    blocks = {mark: figures_table(results, args.sets, m) for mark, m in MEASURES.items()}
    if "kptk" in results and set(results) & set(PEERS):
        blocks["leads"] = leads_table(results, args.sets)
    if set(_GENERATOR_PAIR) <= set(results):
        blocks["generator"] = generator_table(results)
    show(blocks)
    if (args.systems, args.sets, args.split) == (list(NAMES), list(SETS), "test"):
        publish(blocks | {"headline": headline_table(results)})
        means = {system: mean_of_five(by_set, MAIN_MEASURE) for system, by_set in results.items()}
        (harness.work / MEANS_FILE).write_text(json.dumps(means))
        redraw(harness.work)


if __name__ == "__main__":
    main()
