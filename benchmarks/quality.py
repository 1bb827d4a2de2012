"""Exact-match quality on labelled sets, printed as a Markdown table.

    python benchmarks/quality.py DATA/inspec/test.jsonl.gz ... --setup own
    python benchmarks/quality.py DATA/inspec/test.jsonl.gz ... --setup bank --bank BANK

Setups: `own` learns a bank from each set's texts, as `kptk extract` does with no --bank; `single`
gives `kptk.extract` one document at a time; `bank` uses a given bank.
"""

import argparse
from collections.abc import Iterable
from pathlib import Path
from statistics import mean

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.keys import scoring_key
from keyphrase_toolkit.corpus.writing import write_json_lines

MEASURES = ("present F1@5", "present F1@10", "absent R@10")


def split_by_presence(
    phrases: Iterable[str], document: kptk.Document
) -> tuple[list[str], list[str]]:
    content = f" {scoring_key(document.title)} | {scoring_key(document.text)} "
    present: list[str] = []
    absent: list[str] = []
    for key in filter(None, dict.fromkeys(map(scoring_key, phrases))):
        (present if f" {key} " in content else absent).append(key)
    return present, absent


def measure(results: Iterable[kptk.LabelledDocument]) -> list[float]:
    """Means over the documents that have gold of the kind. A short list counts as padded."""
    at_5, at_10, recall = [], [], []
    for result in results:
        present, absent = split_by_presence((p.text for p in result.keyphrases), result.document)
        gold_present, gold_absent = split_by_presence(result.document.keyphrases, result.document)
        if gold_present:
            hits = [key in gold_present for key in present]
            at_5.append(2 * sum(hits[:5]) / (5 + len(gold_present)))
            at_10.append(2 * sum(hits[:10]) / (10 + len(gold_present)))
        if gold_absent:
            recall.append(sum(key in gold_absent for key in absent[:10]) / len(gold_absent))
    return [100 * mean(values or [0]) for values in (at_5, at_10, recall)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--setup", choices=["own", "single", "bank"], default="own")
    parser.add_argument("--bank", type=Path)
    parser.add_argument("--preset", default="default")
    parser.add_argument("--save", type=Path, help="a folder for the predictions")
    args = parser.parse_args()
    if (args.setup == "bank") != bool(args.bank):
        parser.error("--setup bank and --bank go together")

    print("|set|", "|".join(MEASURES), "|\n|---|---|---|---|", sep="")
    rows = []
    for path in args.sets:
        documents = list(kptk.read_corpus(path))
        if args.setup == "single":
            results = [
                kptk.LabelledDocument(document, tuple(kptk.extract(document, preset=args.preset)))
                for document in documents
            ]
        else:
            results = list(kptk.label(documents, bank=args.bank, preset=args.preset, absent_k=10))
        if args.save:
            args.save.mkdir(parents=True, exist_ok=True)
            with (args.save / f"{path.parent.name}.jsonl").open("w", encoding="utf-8") as out:
                write_json_lines(results, out)
        rows.append(measure(results))
        print(
            f"|{path.parent.name}|", *(f"{figure:.1f}|" for figure in rows[-1]), sep="", flush=True
        )
    print("|mean|", *(f"{mean(column):.1f}|" for column in zip(*rows, strict=True)), sep="")


if __name__ == "__main__":
    main()
