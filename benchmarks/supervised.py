"""Quality and speed of the supervised tier.

    python -m benchmarks.supervised DATA [--parts quality inspec speed]

It trains the models and scores the sets that --work lacks, and rewrites those tables of the docs.
The speed needs a quiet machine, and `make peers`.
"""

import json
import random
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import keyphrase_toolkit as kptk
from benchmarks.harness import BIG_CORPUS, FIVE_SETS, Harness, common_options
from benchmarks.pages import publish, show, table
from benchmarks.speed import LABELLED_DOCUMENTS
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.core.settings import NETWORKS
from keyphrase_toolkit.runtime.progress import batches
from keyphrase_toolkit.supervised.extractor import extractor_of
from keyphrase_toolkit.supervised.model import JOINT, RANKER, SupervisedModel
from keyphrase_toolkit.supervised.model import NETWORKS as NETWORKS_ALONE
from keyphrase_toolkit.supervised.sources import ModelParts

BEAM = 5
VALID_DOCUMENTS = 600
TAGGER_DOCUMENTS = 12_000
"""Of each set."""


class Request(NamedTuple):
    """Which of a model's parts are used, and how. With no `most` phrases, the model decides."""

    parts: tuple[str, ...]
    ranked_by: str = NETWORKS_ALONE
    tags_alone: bool = False
    beam: int = 1
    most: int | None = None


PRESENT = {
    "tagger": Request(("tagger",)),
    "tagger and memory": Request(("tagger", "memory")),
    "ranker": Request(("tagger", "memory"), RANKER),
    "together": Request(("tagger", "memory"), JOINT),
}
ABSENT = {
    "generator": Request(("generator",)),
    "generator, beam": Request(("generator",), beam=BEAM),
    "memory": Request(("memory",)),
    "generator and memory": Request(("generator", "memory")),
    "ranker": Request(("memory",), RANKER),
    "together, no generator": Request(("memory",), JOINT),
    "together": Request(("generator", "memory"), JOINT),
    "together, beam": Request(("generator", "memory"), JOINT, beam=BEAM),
}

Lists = list[list[kptk.Keyphrase]]


class Row(NamedTuple):
    name: str
    request: Request
    measure: str
    convention: str = "default"


def rows_for(kind: str, requests: dict[str, Request], cut: str) -> list[Row]:
    """By the paper's measure, and by the yardstick's with lists filled to ten."""
    return [
        *(Row(f"F1@M: {n}", r, f"{kind} F1@M", "divheads") for n, r in requests.items()),
        *(Row(f"{cut}: {n}", r._replace(most=10), f"{kind} {cut}") for n, r in requests.items()),
    ]


TABLES = {
    "present": [
        Row("F1@M: tags alone", Request(("tagger",), tags_alone=True), "present F1@M", "divheads"),
        *rows_for("present", PRESENT, "F1@5"),
    ],
    "absent": rows_for("absent", ABSENT, "R@10"),
}


def big_model(harness: Harness, minutes: Sequence[float | None]) -> Path:
    """A run for each part, which goes on from the one before."""
    valid = kptk.read_corpus(*(harness.split(name, "valid") for name in ("acm-cr", "inspec")))
    chosen = random.Random(0).sample(list(valid), VALID_DOCUMENTS)

    def trained(name: str, documents: Iterable[kptk.Document], **options: Any) -> Path:
        if not (harness.work / name / "manifest.json").exists():
            kptk.train(documents, harness.work / name, valid=chosen, baseline=False, **options)
        return harness.work / name

    tagger = trained(
        "tagger",
        tagger_documents(harness),
        only="tagger",
        settings={"validations": 4},
        max_minutes=minutes[0],
    )
    generator = trained(
        "generator", harness.big_corpus(), only="generator", init=tagger, max_minutes=minutes[1]
    )
    return trained("model", harness.big_corpus(), only=RANKER, init=generator)


def tagger_documents(harness: Harness) -> Iterator[kptk.Document]:
    """A CPU has time for a part of the big corpus, which the largest set would fill alone."""
    for name in BIG_CORPUS:
        documents = list(kptk.read_corpus(harness.split(name, "train")))
        yield from random.Random(0).sample(documents, min(len(documents), TAGGER_DOCUMENTS))


def labelled(
    model: SupervisedModel, gold: Sequence[kptk.Document], requests: Iterable[Request]
) -> dict[Request, Lists]:
    """What `SupervisedExtractor` gives for each request, from one run of each network."""
    lists: dict[Request, Lists] = {request: [] for request in requests}
    extractor = extractor_of(model, Options())
    for documents in batches((replace(document, keyphrases=()) for document in gold), 64):
        batch = extractor.batch(documents)
        for request, found in lists.items():
            tagger, generator, memory = (
                getattr(model, name) if name in request.parts else None
                for name in (*NETWORKS, "memory")
            )
            parts = ModelParts(tagger, generator, memory, not request.tags_alone, request.beam)
            present, absent = model.alternatives(parts)[request.ranked_by]
            found += (present if tagger else absent).phrases(batch.changed(parts), request.most)
    for found in lists.values():
        results = map(kptk.LabelledDocument, gold, map(tuple, found))
        if broken := list(fragments(results)):
            sys.exit(f"{len(broken):,} spans cut a word, such as {broken[0]!r}")
    return lists


def figure(row: Row, lists: dict[Request, Lists], gold: Sequence[kptk.Document]) -> float:
    evaluation = kptk.evaluate(lists[row.request], gold, convention=row.convention, progress=False)
    return evaluation[row.measure]


def fragments(results: Iterable[kptk.LabelledDocument]) -> Iterable[str]:
    """Judged by the characters beside each span, and not by kptk's own idea of a word."""
    for result in results:
        for span in (span for phrase in result.keyphrases for span in phrase.spans):
            text = f" {getattr(result.document, span.field)} "
            if any(text[edge : edge + 2].isalnum() for edge in (span.start, span.end)):
                yield text[span.start : span.end + 2]


def measured(harness: Harness, model: SupervisedModel, name: str) -> dict[str, float]:
    """One set's figures by row. They are kept in --work, for a stopped run."""
    kept = harness.work / f"supervised-{name}.json"
    if kept.exists():
        return json.loads(kept.read_text())
    gold = list(kptk.read_corpus(harness.split(name, "test")))
    rows = [row for rows in TABLES.values() for row in rows]
    lists = labelled(model, gold, [row.request for row in rows])
    found = {f"{row.measure} {row.name}": figure(row, lists, gold) for row in rows}
    print(name, found, file=sys.stderr)
    kept.write_text(json.dumps(found))
    return found


def quality(harness: Harness, minutes: Sequence[float | None]) -> dict[str, str]:
    model = SupervisedModel.load(big_model(harness, minutes))
    sets = [measured(harness, model, name) for name in FIVE_SETS]
    blocks = {}
    for kind, rows in TABLES.items():
        lines = []
        for row in rows:
            figures = [scores[f"{row.measure} {row.name}"] for scores in sets]
            lines.append([row.name, *(f"{cell:.1f}" for cell in (mean(figures), *figures))])
        blocks[f"supervised-{kind}"] = table([kind, "mean of five", *FIVE_SETS], lines)
    return blocks | {"generator-curve": curve(harness.work / "generator", "generator")}


def curve(model: Path, network: str) -> str:
    lines = (model / "training" / network / "log.jsonl").read_text().splitlines()
    log = list(map(json.loads, lines))
    rows = [
        ["steps", *(f"{entry['step']:,}" for entry in log)],
        ["valid loss", *(f"{entry['valid_loss']:.2f}" for entry in log)],
        ["valid F1@M", *(f"{entry['valid_f1']:.1f}" for entry in log)],
    ]
    return table([f"{network}: minutes", *(f"{entry['seconds'] / 60:.0f}" for entry in log)], rows)


def inspec(harness: Harness, minutes: Sequence[float | None]) -> dict[str, str]:
    folder, started = harness.work / "inspec-model", time.monotonic()
    documents = harness.split("inspec", "train")
    kptk.train(documents, folder, only="tagger", max_minutes=10, overwrite=True, baseline=False)
    taken = (time.monotonic() - started) / 60
    gold = list(kptk.read_corpus(harness.split("inspec", "test")))
    rows = rows_for("present", {"tagger": PRESENT["tagger"]}, "F1@5")
    rows.append(Row("F1@M, default convention", PRESENT["tagger"], "present F1@M"))
    lists = labelled(SupervisedModel.load(folder), gold, [row.request for row in rows])
    lines = [[row.name, f"{figure(row, lists, gold):.1f}"] for row in rows]
    return {"supervised-inspec": table([f"present, after {taken:.1f} minutes", "inspec"], lines)}


def speed(harness: Harness, minutes: Sequence[float | None]) -> dict[str, str]:
    abstracts = list(islice(kptk.read_corpus(harness.split("acm-cr", "valid")), LABELLED_DOCUMENTS))
    files = harness.without_gold("timed", abstracts), harness.work / "timed.jsonl"
    model = big_model(harness, minutes)
    costs = {
        "tagger alone": harness.run(sys.executable, "label", "kptk-tagger", *files, model),
        "all parts, greedy": harness.run(sys.executable, "label", "kptk-supervised", *files, model),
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
    parser.add_argument(
        "--max-minutes",
        nargs=2,
        type=float,
        default=[None, None],
        help="the tagger's, the generator's",
    )
    args = parser.parse_args()
    args.systems = ["keybert"] if "speed" in args.parts else []
    harness = Harness.of(args)
    for part in args.parts:
        blocks = PARTS[part](harness, args.max_minutes)
        show(blocks)
        publish(blocks)


if __name__ == "__main__":
    main()
