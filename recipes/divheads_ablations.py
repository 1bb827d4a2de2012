"""Whether diversity heads pay: the paper's four generators, trained on an equal budget.

    python recipes/divheads_ablations.py TRAIN.jsonl TEST.jsonl --work build/ablations

All take the same steps over the same batches, and are scored alone, with no label memory. A stopped
run goes on from --work, so give it a new folder for other data or options.
"""

import argparse
import random
import sys
import tomllib
from collections.abc import Sequence
from pathlib import Path

import keyphrase_toolkit as kptk

VARIANTS = {
    "divheads": "DivHeads",
    "seq2set": "Seq2Set",
    "scaled-seq2set": "scaled Seq2Set",
    "seq2seq": "Seq2Seq",
}
BEAMS = {"greedy": 1, "beam": 5}
MEASURES = ("absent F1@M", "absent R@5")


def trained(variant: str, documents: Sequence[kptk.Document], args: argparse.Namespace) -> Path:
    folder = args.work / variant
    if not (folder / "manifest.json").exists():
        given = tomllib.loads(args.settings.read_text("utf-8-sig")) if args.settings else {}
        kptk.train(
            documents,
            folder,
            only="generator",
            backbone=args.backbone,
            settings={**given, "variant": variant, "max_steps": args.steps},
            device=args.device,
            baseline=False,
        )
    return folder


def report(args: argparse.Namespace) -> str:
    documents = [document for document in kptk.read_corpus(args.train) if document.keyphrases]
    documents = random.Random(0).sample(documents, min(args.documents, len(documents)))
    test = list(kptk.read_corpus(args.test))
    header = [f"{measure.split()[1]}, {name}" for name in BEAMS for measure in MEASURES]
    lines = [
        f"|absent (p against DivHeads)|{'|'.join(header)}|repeats, %|valid loss|",
        f"|---|{'--:|' * (len(header) + 2)}",
    ]
    first: dict[int, list[kptk.LabelledDocument]] = {}
    for variant, name in VARIANTS.items():
        folder, cells = trained(variant, documents, args), []
        for beam in BEAMS.values():
            extractor = kptk.SupervisedExtractor.load(
                folder, memory=False, beam=beam, device=args.device
            )
            results = list(extractor.label(test))
            against = first.setdefault(beam, results)
            for found in kptk.compare(
                results, against, test, measures=MEASURES
            ).differences.values():
                cells.append(f"{found.a:.1f}" + f" ({found.p:.2g})" * (results is not against))
        training = extractor.info()["generator"]["training"]
        cells += [f"{training['valid_repeats']:.0f}", f"{training['valid_loss']:.2f}"]
        lines.append(f"|{name}|{'|'.join(cells)}|")
        print(lines[-1], file=sys.stderr)
    return "\n".join(lines)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("train", type=Path, help="labelled documents to train on")
    parser.add_argument("test", type=Path, help="labelled documents to score on")
    parser.add_argument("--work", type=Path, required=True, help="a folder for the models")
    parser.add_argument("--steps", type=int, default=2000, help="for each model")
    parser.add_argument("--documents", type=int, default=sys.maxsize, help="at most so many")
    parser.add_argument("--backbone")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--settings", type=Path, help="the generator's, as TOML")
    try:
        print(report(parser.parse_args(arguments)))
    except (kptk.KptkError, OSError, tomllib.TOMLDecodeError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
