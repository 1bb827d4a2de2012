"""When labelling pays: the tagger by the number of gold documents, with and without a silver start.

    python recipes/learning_curve.py TRAIN.jsonl TEST.jsonl --work build/curve

Each model sees only so many gold documents, those that it holds out included. The silver start is
trained on the unsupervised tier's phrases for other documents. A stopped run goes on from --work,
so give it a new folder for other data or options.
"""

import argparse
import random
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import keyphrase_toolkit as kptk

# Longer lists would tell the tagger that half of a document's nouns are keyphrases.
SILVER_PHRASES = 5


def without_gold(documents: Iterable[kptk.Document]) -> list[kptk.Document]:
    return [kptk.Document(document.text, title=document.title) for document in documents]


def figures(
    filled: Sequence[Sequence[kptk.Keyphrase]],
    decided: Sequence[Sequence[kptk.Keyphrase]],
    test: Sequence[kptk.Document],
) -> str:
    at_five = kptk.evaluate(filled, test)["present F1@5"]
    return f"{at_five:.1f} / {kptk.evaluate(decided, test)['present F1@M']:.1f}"


def model_figures(folder: Path, test: Sequence[kptk.Document]) -> str:
    def lists(top_k: int | None) -> list[Sequence[kptk.Keyphrase]]:
        extractor = kptk.SupervisedExtractor.load(folder, top_k=top_k)
        return [result.present for result in extractor.label(without_gold(test))]

    return figures(lists(10), lists(None), test)


def curve(args: argparse.Namespace) -> str:
    labelled = [document for document in kptk.read_corpus(args.train) if document.keyphrases]
    test = list(kptk.read_corpus(args.test))
    if len(labelled) < max(args.sizes):
        sys.exit(f"error: {args.train} has {len(labelled):,} labelled documents. Lower --sizes.")
    random.Random(0).shuffle(labelled)
    texts = without_gold(labelled[-args.silver_documents :])
    bank = kptk.PhraseBank.build(texts + without_gold(test))
    unsupervised = kptk.UnsupervisedExtractor(bank, top_k=SILVER_PHRASES, absent_k=0)

    def trained(name: str, documents: Sequence[kptk.Document], **options: Any) -> Path:
        folder = args.work / name
        if not (folder / "manifest.json").exists():
            shared = {"settings": args.settings, "max_minutes": args.max_minutes}
            kptk.train(documents, folder, only="tagger", baseline=False, **shared, **options)
        return folder

    silver_labels = (result.keyphrases for result in unsupervised.label(texts))
    silver = trained("silver", texts, silver=silver_labels, backbone=args.backbone)
    lists = [result.present for result in unsupervised.label(without_gold(test))]
    baseline = figures(lists, lists, test)
    lines = [
        "|gold documents: present F1@5 / F1@M|tagger|with a silver start|unsupervised|",
        "|--:|--:|--:|--:|",
        f"|0|–|{model_figures(silver, test)}|{baseline}|",
    ]
    for size in args.sizes:
        plain = trained(f"gold-{size}", labelled[:size], backbone=args.backbone)
        started = trained(f"silver-gold-{size}", labelled[:size], init=silver)
        cells = [model_figures(folder, test) for folder in (plain, started)]
        lines.append(f"|{size:,}|{'|'.join(cells)}|{baseline}|")
        print(lines[-1], file=sys.stderr)
    return "\n".join(lines)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("train", type=Path, help="labelled documents to draw from")
    parser.add_argument("test", type=Path, help="labelled documents to score on")
    parser.add_argument("--work", type=Path, required=True, help="a folder for the models")
    parser.add_argument("--sizes", nargs="+", type=int, default=[100, 1000, 10_000])
    parser.add_argument("--silver-documents", type=int, default=3000)
    parser.add_argument("--max-minutes", type=float, help="for each model")
    parser.add_argument("--backbone")
    parser.add_argument("--settings", type=Path, help="the tagger's, as TOML or JSON")
    try:
        print(curve(parser.parse_args(arguments)))
    except kptk.KptkError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
