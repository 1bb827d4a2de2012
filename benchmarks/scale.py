"""Whole commands beside the peers, on two workers, from cold, and on ten times the input.

    python -m benchmarks.scale DATA [--parts yake keybert workers cold tenfold] [--earlier CHECKOUT]

It needs a quiet machine, and rewrites those tables in the docs. Each process has one thread.
With --earlier, the default preset's start is set against that of another checkout.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from statistics import median

import keyphrase_toolkit as kptk
from benchmarks.harness import NAMES, ROOT, Cost, Harness, common_options
from benchmarks.pages import publish, show, table
from keyphrase_toolkit.runtime.workers import thread_settings

COMPARED_DOCUMENTS = 8000
DOCUMENTS = 5000
SHARED_DOCUMENTS = 20_000
COLD_RUNS = 3
# A peer's time is linear in the documents, so it reads only every so many.
PEER_STEPS = {"yake": 4, "keybert-vectorizers": 16}
EXTRACT = [sys.executable, "-m", "keyphrase_toolkit", "extract", "-"]


def yake(harness: Harness) -> str:
    bank = f"--bank={_fast_bank(harness)}"
    commands = {
        "`fast`, no bank given": ["--preset=fast"],
        "`fast`, big bank, present phrases only": [bank, "--absent-k=0"],
        "the built-in model, `fast`, no bank given": ["--preset=fast", "--mode=supervised"],
    }
    return _beside(harness, "yake", commands)


def keybert(harness: Harness) -> str:
    return _beside(harness, "keybert-vectorizers", {"`default`, no bank given": ["--device=cpu"]})


def workers(harness: Harness) -> str:
    costs = {f"`--workers {n}`": _extract(harness, SHARED_DOCUMENTS, n) for n in (1, 2)}
    one, two = ((harness.work / f"by-{n}.jsonl").read_bytes() for n in (1, 2))
    if one != two:
        sys.exit("Two workers gave other bytes than one.")
    return _rates(costs, SHARED_DOCUMENTS)


def cold(harness: Harness) -> str:
    importing = [str(harness.python_of("keybert")), "-c", "import keybert"]
    return _starts(
        {
            "`import keybert`": (importing, ROOT),
            "`kptk extract - --preset fast`, one sentence": ([*EXTRACT, "--preset=fast"], ROOT),
        }
    )


def cold_beside(earlier: Path) -> str:
    described = ["git", "-C", str(earlier), "rev-parse", "--short", "HEAD"]
    commit = subprocess.run(described, capture_output=True, check=True, text=True).stdout.strip()
    name = "`kptk extract -`, one sentence"
    return _starts({f"{name}, at {commit}": (EXTRACT, earlier), name: (EXTRACT, ROOT)})


def tenfold(harness: Harness) -> str:
    """The few are every tenth of the many, since the corpus opens with its shorter abstracts."""
    few, many = (_extract(harness, 10 * DOCUMENTS, 1, every) for every in (10, 1))
    rows = [
        [f"{DOCUMENTS:,}", f"{few.seconds:.0f}", f"{few.megabytes:,.0f}"],
        [f"{10 * DOCUMENTS:,}", f"{many.seconds:.0f}", f"{many.megabytes:,.0f}"],
        ["ratio", f"{many.seconds / few.seconds:.1f}", f"{many.megabytes / few.megabytes:.2f}"],
    ]
    return table(["abstracts", "seconds", "peak MB"], rows)


def _extract(harness: Harness, count: int, processes: int, every: int = 1) -> Cost:
    documents = harness.without_gold("timed", islice(harness.big_corpus(), 0, count, every))
    out = harness.work / f"by-{processes}.jsonl"
    options = [f"--bank={_fast_bank(harness)}", f"--workers={processes}", f"--out={out}"]
    return harness.command("extract", documents, *options)


def _fast_bank(harness: Harness) -> Path:
    harness.prepare_bank(["kptk-fast-bank"], keep=True)
    return harness.bank("fast")


def _beside(harness: Harness, peer: str, commands: Mapping[str, Sequence[str]]) -> str:
    """Set `kptk extract` with each list of options against a peer. Start-up counts for both."""
    others = [("biomed-en", "valid"), ("biomed-en", "test"), ("theses-en", "test")]
    unseen = chain(
        harness.unseen_abstracts(), kptk.read_corpus(*(harness.split(*o) for o in others))
    )
    abstracts, out = list(islice(unseen, COMPARED_DOCUMENTS)), harness.work / "timed.jsonl"
    sample = abstracts[:: PEER_STEPS[peer]]
    cost = harness.label(peer, harness.without_gold("timed", sample), out)
    seconds = cost.start_up + cost.seconds * len(abstracts) / len(sample)
    costs = {f"{NAMES[peer]}, scaled from {len(sample):,}": cost._replace(seconds=seconds)}
    documents = harness.without_gold("timed", abstracts)
    for name, options in commands.items():
        costs[name] = harness.command("extract", documents, *options, f"--out={out}")
    return _rates(costs, len(abstracts))


def _starts(commands: Mapping[str, tuple[Sequence[str], Path]]) -> str:
    """Each command comes with the folder to run it in, where Python looks first for a package."""
    runs = [[_seconds(*command) for command in commands.values()] for _ in range(COLD_RUNS)]
    seconds = list(map(median, zip(*runs, strict=True)))
    rows = [
        [name, f"{taken:.2f}", f"{taken / seconds[0]:.2f}"]
        for name, taken in zip(commands, seconds, strict=True)
    ]
    return table(["", "seconds", "ratio"], rows)


def _seconds(command: Sequence[str], folder: Path) -> float:
    started, sentence = time.perf_counter(), b"A turbine turns in the tide."
    settings = os.environ | thread_settings(1)
    subprocess.run(
        command, input=sentence, capture_output=True, check=True, cwd=folder, env=settings
    )
    return time.perf_counter() - started


def _rates(costs: dict[str, Cost], documents: int) -> str:
    unit = next(iter(costs.values())).seconds
    rows = [
        [name, f"{documents / cost.seconds:.0f}", f"{unit / cost.seconds:.2f}"]
        for name, cost in costs.items()
    ]
    return table([f"{documents:,} abstracts", "a second", "ratio"], rows)


PARTS: dict[str, Callable[[Harness], str]] = {
    part.__name__: part for part in (yake, keybert, workers, cold, tenfold)
}


def main() -> None:
    parser = common_options(__doc__, choose_systems=False)
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=list(PARTS))
    parser.add_argument("--earlier", type=Path, help="a checkout of an earlier commit")
    args = parser.parse_args()
    harness = Harness(args.data, args.work.resolve(), args.peers.absolute(), 1)
    for part in args.parts:
        _report("default-keybert" if part == "keybert" else f"fast-{part}", PARTS[part](harness))
    if args.earlier:
        _report("default-cold", cold_beside(args.earlier))


def _report(mark: str, block: str) -> None:
    show({mark: block})
    publish({mark: block})


if __name__ == "__main__":
    main()
