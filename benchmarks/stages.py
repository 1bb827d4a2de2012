"""Where each preset's time goes, with the big corpus's bank, and on each device that there is.

    OMP_NUM_THREADS=1 python -m benchmarks.stages DATA [--model MODEL]

On a machine with no GPU, and with no --model, it rewrites its table in the docs.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

import keyphrase_toolkit as kptk
from benchmarks.harness import Harness, common_options
from benchmarks.pages import publish, show, table
from keyphrase_toolkit.index.bert import BertEncoder
from keyphrase_toolkit.index.neighbours import NeighbourIndex
from keyphrase_toolkit.index.static_embedding import StaticEmbedder
from keyphrase_toolkit.index.vector_index import VectorIndex
from keyphrase_toolkit.runtime.device import devices_here
from phrase_bank.mining.fast_tagger import FastTagger

DOCUMENTS = {"fast": 5000, "default": 500, "paper": 500, "supervised": 500}
STAGES: dict[str, list[tuple[type, str]]] = {
    "tags": [(FastTagger, "tag_numbered")],
    "vectors": [(BertEncoder, "encode"), (StaticEmbedder, "word_vectors")],
    "search": [(NeighbourIndex, "search"), (VectorIndex, "nearest")],
}
MODELS = ("tags", "vectors")


@contextmanager
def timing(spent: Counter[str]) -> Iterator[None]:
    """In nanoseconds by stage, and by "all". No stage calls another."""

    def timed(stage: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            started = time.perf_counter_ns()
            result = function(*arguments)
            spent[stage] += time.perf_counter_ns() - started
            return result

        return call

    with ExitStack() as stack:
        for stage, methods in STAGES.items():
            for owner, name in methods:
                stack.enter_context(patch.object(owner, name, timed(stage, getattr(owner, name))))
        started = time.perf_counter_ns()
        yield
        spent["all"] = time.perf_counter_ns() - started


def row(extractor: kptk.Extractor, documents: list[kptk.Document]) -> list[str]:
    extractor.extract("A turbine turns in the estuary.")
    spent: Counter[str] = Counter()
    with timing(spent):
        for _ in extractor.label(documents):
            pass
    parts = [spent[stage] for stage in STAGES]
    times = [*parts, spent["all"] - sum(parts), spent["all"]]
    in_models = sum(spent[stage] for stage in MODELS)
    ratio = f"{spent['all'] / in_models:.1f}" if in_models else ""
    return [*(f"{taken / 1e6 / len(documents):.1f}" for taken in times), ratio]


def main() -> None:
    parser = common_options(__doc__, choose_systems=False)
    parser.add_argument("--model", type=Path, help="time a supervised model too")
    args = parser.parse_args()
    harness = Harness(args.data, args.work.resolve(), args.peers, args.threads)
    harness.prepare_bank(["kptk-bank"], keep=True)
    bank = kptk.PhraseBank.load(harness.bank("default"))
    makers: dict[str, Callable[..., kptk.Extractor]] = {
        preset: partial(kptk.UnsupervisedExtractor, bank, preset=preset, generator=False)
        for preset in ("fast", "default", "paper")
    }
    if args.model:
        makers["supervised"] = partial(kptk.SupervisedExtractor.load, args.model)
    abstracts = list(islice(harness.unseen_abstracts(), max(DOCUMENTS.values())))
    rows = [
        [f"`{name}`, {device}", *row(make(device=device), abstracts[: DOCUMENTS[name]])]
        for name, make in makers.items()
        for device in (["cpu"] if name == "fast" else devices_here())
    ]
    header = ["ms an abstract", *STAGES, "the rest", "all", "× its models alone"]
    blocks = {"stages": table(header, rows)}
    show(blocks)
    if devices_here() == ["cpu"] and not args.model:
        publish(blocks)


if __name__ == "__main__":
    main()
