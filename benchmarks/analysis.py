"""Measure `kptk phrases` and `kptk themes`, for the tables of docs/analysis.md."""

import json
import os
import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

import keyphrase_toolkit as kptk
from benchmarks import pages
from benchmarks.harness import ROOT, Harness, common_options
from benchmarks.systems import peak_megabytes
from keyphrase_toolkit.analysis.counts import count_concepts
from keyphrase_toolkit.analysis.groups import read_groups
from keyphrase_toolkit.analysis.labelled import read_labelled
from keyphrase_toolkit.analysis.periods import read_periods
from keyphrase_toolkit.analysis.phrases import difference_table, phrase_table, trend_table
from keyphrase_toolkit.analysis.themes import assignment_table, find_themes
from keyphrase_toolkit.analysis.writing import table_writer
from keyphrase_toolkit.runtime.workers import thread_settings
from keyphrase_toolkit.text.keys import scoring_key
from keyphrase_toolkit.text.languages import ENGLISH

SETS = ("acm-cr", "theses-en")
NUMBERS = (10, 20, 40)
RISING, OWN = "quantum annealing", "tidal turbines"
SHUFFLES = 200
SIZES = (12_500, 100_000)


def findings(harness: Harness, split: str) -> str:
    rows = []
    for name in SETS:
        chance = random.Random(0)
        documents = list(islice(kptk.read_corpus(harness.split(name, split)), 1000))
        years = [int(chance.triangular(2010, 2025, 2025)) for _ in documents]
        groups = chance.choices("ABCD", [5, 3, 1, 1], k=len(documents))
        for row, (year, group) in enumerate(zip(years, groups, strict=True)):
            shares = {RISING: 0.2 * ((year - 2010) / 14) ** 3, OWN: 0.15 if group == "C" else 0.01}
            added = [f" We discuss {p}." for p, share in shares.items() if chance.random() < share]
            text = documents[row].text + "".join(added)
            documents[row] = replace(documents[row], text=text, keyphrases=())
        labelled = read_labelled(kptk.label(documents, preset="fast"), documents)
        counts = count_concepts(labelled, recurring=True)
        trends = trend_table(counts, read_periods(years, "year"))
        differences = difference_table(counts, read_groups(groups, "group"))
        no_trend = no_difference = 0
        for _ in range(SHUFFLES):
            chance.shuffle(years)
            chance.shuffle(groups)
            no_trend += not any(r["trend"] for r in trend_table(counts, read_periods(years, "")))
            shuffled = difference_table(counts, read_groups(groups, ""))
            no_difference += not any(row["significant"] for row in shuffled)
        firsts = (f"{t[0]['phrase']}, q = {t[0]['q_value']:.0e}" for t in (trends, differences))
        rows.append([name, *firsts, *(f"{n} of {SHUFFLES}" for n in (no_trend, no_difference))])
    header = ["", "First trend", "First difference", "Shuffled: no trend", "no difference"]
    return pages.table(header, rows)


def themes(harness: Harness, split: str) -> str:
    rows = []
    for name in SETS:
        documents = list(kptk.read_corpus(harness.split(name, split)))
        texts = harness.without_gold(f"{name}-{split}", documents)
        peer, predictions = (
            harness.work / f"{n}-{name}-{split}.json" for n in ("bertopic", "fast")
        )
        if not peer.exists():
            script = Path(__file__).with_name("themes_bertopic.py")
            _cpu_seconds(harness.peers / "bin" / "python", script, texts, peer, *map(str, NUMBERS))
        bertopic = json.loads(peer.read_text())
        command = sys.executable, "-m", "keyphrase_toolkit"
        seconds = _cpu_seconds(*command, "extract", texts, "--preset", "fast", "--out", predictions)
        seconds += _cpu_seconds(*command, "themes", predictions, "--corpus", texts)
        counts = count_concepts(read_labelled(predictions, texts))
        weights = TfidfVectorizer(
            stop_words="english", min_df=2, max_df=0.95, sublinear_tf=True
        ).fit_transform(f"{d.title} {d.text}" for d in documents)
        own = len(set(bertopic["own"]))
        runs = [(own, f"{own}, BERTopic's choice", bertopic["own"])]
        runs += [(number, str(number), bertopic["fixed"][str(number)]) for number in NUMBERS]
        for row, (number, shown, of_peer) in enumerate(runs):
            factors = NMF(number, init="nndsvda", max_iter=400, random_state=0)
            of_nmf = factors.fit_transform(weights).argmax(axis=1)
            systems = find_themes(counts, number).of_document, np.array(of_peer), of_nmf
            scores = (f"{_sharing_a_keyword(documents, labels):.2f}" for labels in systems)
            rows.append(
                [name, shown, *scores, "" if row else f"{seconds / bertopic['seconds']:.2f}"]
            )
    return pages.table(["", "Themes", "kptk", "BERTopic", "NMF", "kptk's time ÷ BERTopic's"], rows)


def scale(harness: Harness, split: str) -> str:
    sources = [harness.split(name, "train") for name in ("acm-cr", "theses-en", "tib-en")]
    documents = list(islice(kptk.read_corpus(*sources), max(SIZES)))
    random.Random(0).shuffle(documents)
    rows = []
    for size in SIZES:
        corpus, predictions = (harness.work / f"{n}-{size}.jsonl" for n in ("corpus", "stand-ins"))
        with corpus.open("w") as texts, predictions.open("w") as lines:
            for number, document in enumerate(documents[:size]):
                cells = {"id": number, "year": 2000 + number % 25, "group": number % 20}
                print(
                    json.dumps(cells | {"title": document.title, "text": document.text}), file=texts
                )
                others = [p for d in documents[max(number - 3, 0) : number] for p in d.keyphrases]
                phrases = list(_stand_ins(document, others))
                print(json.dumps({"id": number, "keyphrases": phrases}), file=lines)
        job = f"from benchmarks.analysis import both; both({str(predictions)!r}, {str(corpus)!r})"
        printed = subprocess.check_output([sys.executable, "-c", job], cwd=ROOT, env=_one_thread())
        concepts, *seconds, megabytes = json.loads(printed)
        each = (f"{1000 * total / size:.1f}" for total in seconds)
        rows.append([f"{size:,}", f"{concepts:,}", *each, f"{megabytes / 1000:.2f}"])
    header = ["Documents", "Concepts", "`phrases`, ms a document", "`themes`", "Peak memory, GB"]
    return pages.table(header, rows)


def both(predictions: str, corpus: str) -> None:
    """Do the work of both commands on one count, and print the CPU time that each would take."""
    write, out = table_writer(Path("table.csv")), Path(corpus).with_suffix(".csv")
    labelled = read_labelled(predictions, corpus, columns=["year", "group"])
    counts = count_concepts(labelled, recurring=True)
    counted = time.process_time()
    with out.open("wb") as stream:
        write(phrase_table(counts), stream)
        write(trend_table(counts, read_periods(labelled.cells["year"], "year")), stream)
        write(difference_table(counts, read_groups(labelled.cells["group"], "group")), stream)
        listed = time.process_time()
        write(assignment_table(find_themes(counts.predicted), labelled.documents), stream)
    seconds = listed, counted + time.process_time() - listed
    print(json.dumps([len(counts.concepts), *seconds, peak_megabytes()]))


def _stand_ins(document: kptk.Document, others: Sequence[str]) -> Iterator[dict[str, Any]]:
    """Yield as much as kptk would write: ten phrases with offsets, and up to ten without."""
    pairs = re.finditer(r"(?<= )([a-z]{4,}) ([a-z]{4,})(?=[ ,])", document.text)
    plain = (pair for pair in pairs if ENGLISH.function_words.isdisjoint(pair.groups()))
    for pair in islice(plain, 10):
        span = {"field": "text", "start": pair.start(), "end": pair.end()}
        yield {"text": pair[0], "score": 0.5, "present": True, "spans": [span]}
    for text in [*document.keyphrases, *others][:10]:
        yield {"text": text, "score": 0.5, "spans": []}


def _sharing_a_keyword(documents: Sequence[kptk.Document], labels: np.ndarray) -> float:
    """Return the percentage of the pairs within themes that share an author's keyword."""
    keys = CountVectorizer(analyzer=lambda d: map(scoring_key, d.keyphrases)).fit_transform(
        documents
    )
    pairs = np.triu(labels[:, None] == labels, 1)
    return 100 * ((keys @ keys.T).toarray() > 0)[pairs].mean()


def _one_thread() -> dict[str, str]:
    return os.environ | thread_settings(1)


def _cpu_seconds(*command: str | Path) -> float:
    before = os.times()
    subprocess.run(command, env=_one_thread(), stdout=subprocess.DEVNULL, check=True)
    return sum(os.times()[2:4]) - sum(before[2:4])


def main() -> None:
    jobs = {job.__name__: job for job in (findings, themes, scale)}
    parser = common_options(__doc__, choose_systems=False)
    parser.add_argument("--only", nargs="+", choices=jobs, default=list(jobs))
    parser.add_argument("--split", default="test", help="valid prints, and changes no page")
    args = parser.parse_args()
    harness = Harness(args.data, args.work.resolve(), args.peers.absolute(), 1)
    harness.work.mkdir(parents=True, exist_ok=True)
    for name in args.only:
        blocks = {name: jobs[name](harness, args.split)}
        pages.show(blocks)
        if args.split == "test":
            pages.publish(blocks, [ROOT / "docs" / "analysis.md"])


if __name__ == "__main__":
    main()
