"""Subject indexing against Annif: F1@5 on term ids, and CPU time on one thread.

    python -m benchmarks.subjects DATA [--sets tib-de tib-en] [--records 0 1000 all]
        [--systems fast default annif] [--split test] [--terms N] [--publish]

Each run's figures are kept in the work folder, so a table can be filled a few runs at a time.
"""

import csv
import json
import os
import random
import shutil
import subprocess
import time
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any
from unittest.mock import patch

import keyphrase_toolkit as kptk
from benchmarks.harness import ROOT, Harness, common_options
from benchmarks.pages import publish, show, table
from keyphrase_toolkit.runtime.progress import LABELLING_BATCH
from keyphrase_toolkit.runtime.workers import thread_settings

PAGE = ROOT / "docs" / "subjects.md"
LANGUAGES = {"tib-de": "de", "tib-en": "en"}
RECORDS = {"0": "none", "1000": "1,000", "all": "the train split"}
SYSTEMS = {
    "fast": "kptk, `fast`",
    "default": "kptk, `default`",
    "mllm": "Annif, MLLM",
    "omikuji": "Annif, Omikuji Bonsai",
    "ensemble": "Annif, their ensemble",
}

Figures = dict[str, dict[str, float]]


def f1_at_5(found: Iterable[Sequence[str | None]], gold: Iterable[kptk.Document]) -> float:
    """Return the mean over the records, as Annif has it: a shorter list is not padded."""
    pairs = ((set(ids[:5]), set(d.keyphrases)) for ids, d in zip(found, gold, strict=True))
    return 100 * fmean(2 * len(ids & right) / (len(ids) + len(right)) for ids, right in pairs)


def records_of(harness: Harness, name: str, split: str, most: str = "all") -> list[kptk.Document]:
    """Fewer than all are taken at even steps, since the files are ordered by kind of record."""
    records = list(kptk.read_corpus(harness.split(name, split), keyphrases_field="subjects"))
    return records if most == "all" else records[:: len(records) // int(most)][: int(most)]


def vocabulary_of(harness: Harness, name: str) -> Path:
    return harness.data / name / "vocabulary.csv.gz"


def run_kptk(harness: Harness, name: str, records: str, preset: str, split: str) -> Figures:
    options: dict[str, Any] = {
        "vocabulary": vocabulary_of(harness, name),
        "language": LANGUAGES[name],
    }
    figures, gold = {}, records_of(harness, name, split)
    if records != "0":
        labelled = records_of(harness, name, "train", records)
        model, start = harness.work / f"{name}-{records}-{preset}", time.process_time()
        kptk.train(labelled, model, preset=preset, overwrite=True, baseline=False, **options)
        figures["minutes"], options = (time.process_time() - start) / 60, {"model": model}
    texts = [kptk.Document(d.text, title=d.title, id=d.id) for d in gold]
    results = kptk.label(texts, preset=preset, subjects=5, progress=False, **options)
    found = [[phrase.term_id for phrase in next(results).keyphrases]]
    start = time.process_time()  # as for Annif, loading is not timed
    found += [[phrase.term_id for phrase in result.keyphrases] for result in results]
    timed = len(texts) - min(LABELLING_BATCH, len(texts) - 1)
    return {
        preset: figures
        | {"f1": f1_at_5(found, gold), "rate": timed / (time.process_time() - start)}
    }


def run_annif(harness: Harness, name: str, records: str, split: str) -> Figures:
    folder, language = harness.work / f"annif-{name}-{records}", LANGUAGES[name]
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "vocabulary.ttl").open("w", encoding="utf-8") as out:
        out.write("@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n")
        for term in kptk.read_vocabulary(vocabulary_of(harness, name)).terms:
            names = [("prefLabel", term.label), *(("altLabel", s) for s in term.synonyms)]
            labels = (
                f"skos:{kind} {json.dumps(text, ensure_ascii=False)}@{language}"
                for kind, text in names
            )
            out.write(f"<{term.id}> a skos:Concept; {'; '.join(labels)} .\n")
    with (folder / "train.tsv").open("w", encoding="utf-8") as out:
        for d in records_of(harness, name, "train", records):
            text = " ".join(f"{d.title} {d.text}".split())
            out.write(f"{text}\t{' '.join(f'<{uri}>' for uri in d.keyphrases)}\n")
    gold = records_of(harness, name, split)
    harness.without_gold(folder.name, gold).replace(folder / "documents.jsonl")
    script = Path(__file__).with_name("annif_peer.py")
    command = [str(part) for part in (harness.peers / "bin" / "python", script, folder, language)]
    subprocess.run(command, env=os.environ | thread_settings(1), check=True)

    found, seconds = (
        json.loads((folder / f"{file}.json").read_text()) for file in ("suggestions", "seconds")
    )
    backends = {"mllm": ["mllm"], "omikuji": ["omikuji"], "ensemble": ["mllm", "omikuji"]}
    return {
        system: {
            "f1": f1_at_5(found[system], gold),
            "minutes": (seconds["vocabulary"] + sum(seconds[f"train {b}"] for b in used)) / 60,
            "rate": len(gold) / sum(seconds[f"label {b}"] for b in used),
        }
        for system, used in backends.items()
    }


def large_vocabulary(harness: Harness, size: int) -> str:
    """The first run prepares the vocabulary, and the others load it."""
    folder, chance = harness.work / "large-vocabulary", random.Random(0)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    terms = kptk.read_vocabulary(vocabulary_of(harness, "tib-en")).terms
    names = [term.synonyms[0] for term in terms if term.synonyms]
    rows = [(term.id, term.label, "|".join(term.synonyms)) for term in terms]
    rows += [(f"made-{n}", " ".join(chance.sample(names, 2)), "") for n in range(size - len(rows))]
    vocabulary = folder / "terms.csv"
    with vocabulary.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "term", "synonyms"), *rows])
    records, measured = records_of(harness, "tib-en", "valid"), []
    for name, count in (("the first run", 1), ("a later run", 1), ("a later run", 256)):
        documents, before = harness.without_gold("subjects", records[:count]), os.times()
        options = ["--subjects=5", "--preset=fast", "--language=en", "--workers=1"]
        with patch.dict(os.environ, KPTK_CACHE=str(folder)):
            cost = harness.command("extract", documents, *options, f"--vocabulary={vocabulary}")
        seconds = sum(os.times()[2:4]) - sum(before[2:4])
        measured.append([name, str(count), f"{seconds:.0f}", f"{cost.megabytes / 1000:.1f}"])
    return table([f"{size:,} terms", "records", "seconds", "GB at most"], measured)


def results_table(folder: Path) -> str:
    formats, rows = {"f1": ".1f", "minutes": ".1f", "rate": ".0f"}, []
    for records, system in product(RECORDS, SYSTEMS):
        files = [folder / f"{name}-{records}-{system}.json" for name in LANGUAGES]
        runs: list[dict[str, float]] = [
            json.loads(file.read_text()) if file.exists() else {} for file in files
        ]
        if any(runs):
            cells = [format(r[m], f) if m in r else "" for m, f in formats.items() for r in runs]
            rows.append([SYSTEMS[system], RECORDS[records], *cells])
    measures = ("F1@5", "minutes to train", "records a second")
    header = [f"{measure}, {code}" for measure in measures for code in LANGUAGES.values()]
    return table(["", "labelled records", *header], rows)


def main() -> None:
    parser = common_options(__doc__, choose_systems=False)
    systems = ["fast", "default", "annif"]
    parser.add_argument("--sets", nargs="*", choices=LANGUAGES, default=list(LANGUAGES))
    parser.add_argument("--records", nargs="+", choices=RECORDS, default=list(RECORDS))
    parser.add_argument("--systems", nargs="+", choices=systems, default=systems)
    parser.add_argument("--split", choices=["valid", "test"], default="test")
    parser.add_argument("--terms", type=int, help="time a vocabulary of this size too")
    parser.add_argument("--publish", action="store_true", help=f"write the table to {PAGE.name}")
    args = parser.parse_args()
    harness = Harness(args.data, args.work.resolve(), args.peers.absolute(), threads=1)
    kept = harness.work / f"subjects-{args.split}"
    kept.mkdir(parents=True, exist_ok=True)
    for name, records, system in product(args.sets, args.records, args.systems):
        if system != "annif":
            runs = run_kptk(harness, name, records, system, args.split)
        else:  # it has no backend that works untrained
            runs = run_annif(harness, name, records, args.split) if records != "0" else {}
        for run, figures in runs.items():
            (kept / f"{name}-{records}-{run}.json").write_text(json.dumps(figures))
    blocks = {"subjects": results_table(kept)}
    if args.terms:
        blocks["large vocabulary"] = large_vocabulary(harness, args.terms)
    (partial(publish, pages=[PAGE]) if args.publish else show)(blocks)


if __name__ == "__main__":
    main()
