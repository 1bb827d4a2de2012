"""Whether diversity heads pay: the paper's four generators, trained on an equal budget.

    python recipes/divheads_ablations.py TRAIN.jsonl TEST.jsonl --work build/ablations --seeds 0 1 2

With one seed, all take the same steps over the same batches. They are scored alone, with no label
memory. The paper's conditions are `--preset paper --heads independent --steps 0`, and want a GPU.
A stopped run goes on from --work, so give it a new folder for other data, settings or steps.

A figure is the mean over the seeds, ± its standard deviation. Each p is against the first row, by
a paired permutation test over documents, whose scores are first averaged over the seeds. So p
covers the luck of the documents, and ± that of training. Repeats and distinct phrases are those of
the units' greedy output on the validation documents. "given" is the number of phrases that a test
document gets from the first decoding, without present phrases and fragments.
"""

import argparse
import random
import sys
import tomllib
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.stats import permutation_test

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.settings import PRESETS
from keyphrase_toolkit.corpus.predictions import read_predictions
from keyphrase_toolkit.evaluation.comparison import RESAMPLES
from keyphrase_toolkit.evaluation.convention import choose_convention
from keyphrase_toolkit.evaluation.scoring import Evaluator
from keyphrase_toolkit.supervised.settings import GENERATOR_PRESETS, HEADS
from keyphrase_toolkit.text.languages import language_for

VARIANTS = {
    "divheads": "DivHeads",
    "seq2set": "Seq2Set",
    "scaled-seq2set": "scaled Seq2Set",
    "seq2seq": "Seq2Seq",
}
BEAMS = {"greedy": 1, "beam": 5}
MEASURES = ("F1@M", "R@5")


class Run(NamedTuple):
    """One model's results, by column."""

    scores: dict[str, np.ndarray]
    """A percentage for each document with absent gold."""
    facts: dict[str, float]


def trained(
    variant: str,
    heads: str,
    seed: int,
    documents: Sequence[kptk.Document],
    args: argparse.Namespace,
) -> Path:
    folder = args.work / f"{args.preset}-{variant}-{heads}-{seed}"
    if not (folder / "manifest.json").exists():
        chosen = {"variant": variant, "heads": heads, "max_steps": args.steps}
        kptk.train(
            documents,
            folder,
            only="generator",
            preset=args.preset,
            backbone=args.backbone,
            settings=args.settings | {"generator": args.settings.get("generator", {}) | chosen},
            seed=seed,
            device=args.device,
            baseline=False,
        )
    return folder


def scored(folder: Path, test: Sequence[kptk.Document], args: argparse.Namespace) -> Run:
    scores, given = dict[str, np.ndarray](), []
    for name in args.decodings:
        extractor = kptk.SupervisedExtractor.load(
            folder, memory=False, beam=BEAMS[name], device=args.device
        )
        results, info = list(extractor.label(test)), extractor.info()
        language = language_for(info["language"])
        evaluator = Evaluator(test, choose_convention("default"), None, language)
        _, measured = evaluator.score(read_predictions(results), progress=False)
        if measured.count("absent F1@M") < 2:
            sys.exit(f"error: {args.test} needs two documents with absent keyphrases.")
        scores |= {f"{m}, {name}": 100 * measured.parts(f"absent {m}")[0] for m in MEASURES}
        given.append(float(np.mean([len(result.absent) for result in results])))
    training = info["generator"]["training"]
    facts = {
        "repeats, %": training["valid_repeats"],
        "distinct": training["valid_distinct"],
        "given": given[0],
        "valid loss": training["valid_loss"],
    }
    return Run(scores, facts)


def p_value(gaps: np.ndarray) -> float:
    """Seeds do not multiply the documents, so each document has one gap."""
    options = {"n_resamples": RESAMPLES, "batch": 100, "rng": np.random.default_rng(0)}
    return float(permutation_test([gaps], np.mean, permutation_type="samples", **options).pvalue)


def cells(runs: Sequence[Run], first: Sequence[Run]) -> list[str]:
    found = []
    for column in runs[0].scores:
        ours, theirs = (np.array([run.scores[column] for run in some]) for some in (runs, first))
        spread = f" ± {ours.mean(axis=1).std(ddof=1):.1f}" if len(runs) > 1 else ""
        p = "" if runs is first else f" ({p_value((ours - theirs).mean(axis=0)):.2g})"
        found.append(f"{ours.mean():.1f}{spread}{p}")
    for name in runs[0].facts:
        mean = np.mean([run.facts[name] for run in runs])
        found.append(f"{mean:.{2 if name == 'valid loss' else 1}f}")
    return found


def report(args: argparse.Namespace) -> str:
    documents = [document for document in kptk.read_corpus(args.train) if document.keyphrases]
    documents = random.Random(0).sample(documents, min(args.documents, len(documents)))
    test, seeds = list(kptk.read_corpus(args.test)), list(dict.fromkeys(args.seeds))
    starts = args.heads or [GENERATOR_PRESETS[args.preset].heads]
    first: list[Run] = []
    lines = []
    for variant, heads in product(args.variants, starts):
        runs = [scored(trained(variant, heads, s, documents, args), test, args) for s in seeds]
        first = first or runs
        name = VARIANTS[variant] + f", {heads}" * (len(starts) > 1)
        lines.append(f"|{name}|{'|'.join(cells(runs, first))}|")
        print(lines[-1], file=sys.stderr)
    header = [*first[0].scores, *first[0].facts]
    return "\n".join([f"|absent (p)|{'|'.join(header)}|", f"|---|{'--:|' * len(header)}", *lines])


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("train", type=Path, help="labelled documents to train on")
    parser.add_argument("test", type=Path, help="labelled documents to score on")
    parser.add_argument("--work", type=Path, required=True, help="a folder for the models")
    parser.add_argument("--preset", choices=PRESETS, default="default")
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=list(VARIANTS))
    parser.add_argument("--heads", nargs="+", choices=HEADS, help="by default the preset's")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0])
    parser.add_argument("--decodings", nargs="+", choices=BEAMS, default=list(BEAMS))
    parser.add_argument("--steps", type=int, default=2000, help="for each model; 0 is all epochs")
    parser.add_argument("--documents", type=int, default=sys.maxsize, help="at most so many")
    parser.add_argument("--backbone")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--settings", type=Path, help="the generator's, as TOML")
    args = parser.parse_args(arguments)
    try:
        args.settings = tomllib.loads(args.settings.read_text("utf-8-sig")) if args.settings else {}
        print(report(args))
    except (kptk.KptkError, OSError, tomllib.TOMLDecodeError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
