"""How processor time and peak memory grow when the input is ten times as large.

    python -m benchmarks.growth DATA [--model MODEL] [--tiers unsupervised supervised]

It rewrites each tier's table in the docs. It counts the processor time of one thread, so the
machine need not be quiet.
"""

import argparse
import multiprocessing
import os
import re
import resource
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import keyphrase_toolkit as kptk
from benchmarks.pages import publish, show, table

TIERS = ("unsupervised", "supervised")
PAPER_CHARACTERS = 50_000
CORPUS_ABSTRACTS = 200
FACTOR = 10
_WARM_UP = ["A turbine turns in the estuary.", "The barrage holds back the spring tide."]


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    added_megabytes: float
    """By how much the work raised the peak that loading the models had set."""


def long_document(abstracts: Sequence[str], characters: int) -> list[str]:
    """Each paragraph has a new subject, so it has more distinct phrases than a real book has."""
    return ["\n\n".join(abstracts)[:characters]]


def endless_sentence(abstracts: Sequence[str], characters: int) -> list[str]:
    return [" ".join(re.findall(r"\w+", " ".join(abstracts).lower()))[:characters]]


def corpus(abstracts: Sequence[str], count: int) -> list[str]:
    return list(abstracts[:count])


class Case(NamedTuple):
    name: str
    make: Callable[[Sequence[str], int], list[str]]
    size: int
    unit: str


DOCUMENTS = (
    Case("a document", long_document, PAPER_CHARACTERS, "characters"),
    Case("one endless sentence", endless_sentence, PAPER_CHARACTERS, "characters"),
)
CORPUS = Case("a corpus", corpus, CORPUS_ABSTRACTS, "abstracts")


def measure(texts: list[str], model: Path | None) -> Cost:
    """With no model this is `kptk extract` with no bank, which first learns one from the input."""
    label: Callable[[list[str]], Iterable[kptk.LabelledDocument]] = partial(
        kptk.SupervisedExtractor.load(model, device="cpu").label if model else kptk.label,
        progress=False,
    )
    list(label(_WARM_UP))
    loaded, started = _peak_megabytes(), time.process_time()
    for _ in label(texts):
        pass
    return Cost(time.process_time() - started, _peak_megabytes(), _peak_megabytes() - loaded)


def measure_apart(texts: list[str], model: Path | None) -> Cost:
    """In a process of its own, so that no job warms a cache or sets a peak for another."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measure, texts, model).result()


def growth(abstracts: Sequence[str], cases: Sequence[Case], model: Path | None) -> str:
    header = ["", "processor seconds", "× the smaller", "peak MB", "of which added"]
    return table(header, [row for case in cases for row in _rows(abstracts, case, model)])


def _rows(abstracts: Sequence[str], case: Case, model: Path | None) -> Iterator[list[str]]:
    smaller = None
    for size in (case.size, FACTOR * case.size):
        name = f"{case.name} of {size:,} {case.unit}"
        print(name, file=sys.stderr, flush=True)
        cost = measure_apart(case.make(abstracts, size), model)
        ratio = f"{cost.seconds / smaller.seconds:.1f}" if smaller else ""
        memory = (f"{size:,.0f}" for size in (cost.megabytes, cost.added_megabytes))
        yield [name, f"{cost.seconds:.2f}", ratio, *memory]
        smaller = cost


def _peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder of SET/SPLIT.jsonl.gz")
    parser.add_argument("--model", type=Path, help="a supervised model, to measure that tier too")
    parser.add_argument("--tiers", nargs="+", choices=TIERS)
    args = parser.parse_args()
    tiers = args.tiers or (TIERS if args.model else TIERS[:1])
    if "supervised" in tiers and not args.model:
        parser.error("the supervised tier needs --model")
    source = args.data / "acm-cr" / "train.jsonl.gz"
    if not source.exists():
        sys.exit(f"{source} is missing. docs/reference/benchmarks.md says how to make it.")
    abstracts = [d.text for d in islice(kptk.read_corpus(source), FACTOR * CORPUS_ABSTRACTS)]
    # Threads that wait for each other spin, and that would count as work.
    os.environ.update({f"{name}_NUM_THREADS": "1" for name in ("OMP", "MKL", "OPENBLAS", "RAYON")})
    jobs = {"unsupervised": ((*DOCUMENTS, CORPUS), None), "supervised": (DOCUMENTS, args.model)}
    for tier in tiers:
        blocks = {f"{tier}-growth": growth(abstracts, *jobs[tier])}
        show(blocks)
        publish(blocks)


if __name__ == "__main__":
    main()
