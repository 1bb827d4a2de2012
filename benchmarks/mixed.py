"""A shuffled mix of six languages under `auto`, against a run of each language alone.

    python -m benchmarks.mixed DATA

It rewrites its tables in the docs. With --valid it reads valid splits where there are any, and
only prints.
"""

import argparse
import random
import time
import warnings
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from pathlib import Path

import keyphrase_toolkit as kptk
from benchmarks.harness import ROOT
from benchmarks.pages import publish, show, table
from keyphrase_toolkit.text.language import LanguageChoice
from keyphrase_toolkit.text.languages.detection import reading_of

SETS = {
    "en": "inspec",
    "fr": "taln-fr",
    "de": "tib-de",
    "es": "wicc-es",
    "ru": "russia-today-ru",
    "zh": "csl-zh",
}
MEASURE = "present F1@5"


def documents_of(data: Path, name: str, count: int, *, valid: bool) -> list[kptk.Document]:
    path = data / name / "valid.jsonl.gz"
    corpus = kptk.read_corpus(path if valid and path.exists() else data / name / "test.jsonl.gz")
    return [replace(d, id=f"{name}:{d.id}") for d in islice(corpus, count)]


def labelled(documents: list[kptk.Document], language: str) -> list[kptk.LabelledDocument]:
    unlabelled = [replace(document, keyphrases=()) for document in documents]
    return list(kptk.label(unlabelled, preset="fast", language=language))


def mix_table(parts: dict[str, list[kptk.Document]]) -> str:
    mix = [document for documents in parts.values() for document in documents]
    random.Random(0).shuffle(mix)
    in_mix = {result.id: result for result in labelled(mix, "auto")}
    rows, right = [], 0
    for code, documents in parts.items():
        results = [in_mix[document.id] for document in documents]
        named = sum(result.language == code for result in results)
        right += named
        runs = (results, labelled(documents, code))
        scores = [f"{kptk.evaluate(run, documents, language=code)[MEASURE]:.1f}" for run in runs]
        rows.append([SETS[code], f"{len(documents):,}", f"{named / len(documents):.1%}", *scores])
    rows.append(["all", f"{len(mix):,}", f"{right / len(mix):.1%}", "", ""])
    return table(("set", "records", "named", "F1@5 in the mix", "F1@5 alone"), rows)


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def cost(documents: list[kptk.Document]) -> str:
    """A run reads each record's language twice: to learn the bank, and to label."""
    whole = seconds(lambda: labelled(documents, "auto"))
    # More texts than the detector remembers, so it does all the work again.
    detecting = seconds(lambda: [reading_of(d, LanguageChoice()) for d in documents * 2])
    header = ("English abstracts", "share of a `fast` run's time that finds their language")
    return table(header, [[f"{len(documents):,}", f"{detecting / whole:.1%}"]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder of SET/SPLIT.jsonl.gz")
    parser.add_argument("--records", type=int, default=500, help="of each set, at most")
    parser.add_argument("--valid", action="store_true")
    args = parser.parse_args()
    warnings.filterwarnings("ignore", ".*not to be in")
    parts = {
        code: documents_of(args.data, name, args.records, valid=args.valid)
        for code, name in SETS.items()
    }
    blocks = {"mixed": mix_table(parts)}
    blocks["mixed-cost"] = cost(documents_of(args.data, "acm-cr", 2000, valid=False))
    show(blocks)
    if not args.valid:
        publish(blocks, [ROOT / "docs" / "languages.md"])


if __name__ == "__main__":
    main()
