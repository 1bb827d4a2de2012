"""The CPU time to write a report, and for Chromium to open and search it.

    python -m benchmarks.report DATA [--documents 10000] [--work FOLDER]

It rewrites its table in the docs, unless --documents is given.
"""

import argparse
import json
import resource
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable, Sequence
from itertools import islice, pairwise
from pathlib import Path

from playwright.sync_api import sync_playwright

import keyphrase_toolkit as kptk
from benchmarks.harness import ROOT
from benchmarks.pages import publish, show, table
from keyphrase_toolkit.text.analysis import Analysis

DOCUMENTS = 10_000
PHRASES = 15
QUERIES = ("learning", "neural network", "e", "wireless sensor energy", "no-such-word")
PAGE = ROOT / "docs" / "report.md"
_PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
_SEARCH = """query => {
    const box = document.getElementById("search");
    box.value = query;
    box.dispatchEvent(new Event("input"));
}"""


def made_up_phrases(document: kptk.Document) -> list[kptk.Keyphrase]:
    """Half of the gold, and then pairs of the document's words."""
    words = [word for word in document.text.split() if word.isalpha() and len(word) > 3]
    pairs = (f"{a} {b}" for a, b in pairwise(words))
    texts = [*document.keyphrases[::2], *(pair for pair in pairs if pair in document.text)]
    analysis, phrases = Analysis.of(document).compact, []
    for text in texts[:PHRASES]:
        key = kptk.phrase_key(text)
        spans = tuple(map(analysis.span_at, analysis.occurrences(key)))
        phrases.append(kptk.Keyphrase(text, key, 0.5, bool(spans), "bank", spans))
    return phrases


def write_inputs(documents: Sequence[kptk.Document], work: Path) -> None:
    lines: dict[str, list[object]] = {"corpus": [], "spans": [], "lists": []}
    for number, d in enumerate(documents):
        phrases = tuple(made_up_phrases(d))
        record = {"id": d.id, "title": d.title, "text": d.text, "keyphrases": d.keyphrases}
        lines["corpus"].append({**record, "year": 2000 + number % 20, "group": "ABC"[number % 3]})
        lines["spans"].append(kptk.LabelledDocument(d, phrases).to_dict())
        lines["lists"].append({"id": d.id, "keyphrases": [phrase.text for phrase in phrases]})
    for name, rows in lines.items():
        (work / f"{name}.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in rows))


def seconds_to_write(predictions: Path, corpus: Path, out: Path) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = used()
    arguments = ["report", str(predictions), f"--corpus={corpus}", f"--out={out}"]
    arguments += ["--by=group", "--over=year"]
    subprocess.run([sys.executable, "-m", "keyphrase_toolkit", *arguments], check=True)
    return used() - start


def seconds_in_browser(chromium: str, report: Path) -> dict[str, float]:
    """Return the CPU time of the page's main thread, until each result is drawn."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_default_timeout(0)
        page.goto(report.as_uri())
        page.locator("#cards > *").first.wait_for()
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable")

        def used() -> float:
            page.evaluate(_PAINTED)
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

        def seconds(action: Callable[..., object], *arguments: str) -> float:
            start = used()
            action(*arguments)
            return used() - start

        opening = seconds(lambda: (page.reload(), page.locator("#cards > *").first.wait_for()))
        searches = [seconds(page.evaluate, _SEARCH, query) for query in QUERIES]
        page.evaluate(_SEARCH, "")
        click = seconds(page.locator("#ranking a").first.dispatch_event, "click")
    return {
        "open it": opening,
        "the first search": searches[0],
        "a later search (median)": statistics.median(searches[1:]),
        "list the commonest phrase's documents": click,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder of SET/SPLIT.jsonl.gz")
    parser.add_argument("--documents", type=int)
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "benchmarks" / "report")
    args = parser.parse_args()
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH.")
    work = args.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    abstracts = kptk.read_corpus(args.data / "acm-cr" / "train.jsonl.gz")
    write_inputs(list(islice(abstracts, args.documents or DOCUMENTS)), work)
    corpus, out = work / "corpus.jsonl", work / "report.html"
    seconds = {
        "write it from plain lists": seconds_to_write(work / "lists.jsonl", corpus, out),
        "write it from kptk's JSON Lines": seconds_to_write(work / "spans.jsonl", corpus, out),
        **seconds_in_browser(chromium, out),
    }
    rows = [[name, f"{taken:.{1 if taken >= 1 else 2}f}"] for name, taken in seconds.items()]
    header = [f"A report of {out.stat().st_size / 1e6:.1f} MB", "CPU seconds"]
    blocks = {"report-speed": table(header, rows)}
    show(blocks)
    if args.documents is None:
        publish(blocks, [PAGE])


if __name__ == "__main__":
    main()
