"""The fast preset beside YAKE, on two workers, from cold, and on ten times the input.

    python -m benchmarks.scale DATA [--parts yake workers cold tenfold]

It needs a quiet machine, and rewrites those tables in the docs. Each process has one
thread.
"""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from itertools import islice
from statistics import median

from benchmarks.harness import Cost, Harness, common_options
from benchmarks.pages import publish, show, table

DOCUMENTS = 5000
SHARED_DOCUMENTS = 20_000
COLD_RUNS = 5


def yake(harness: Harness) -> str:
    documents = harness.without_gold("timed", islice(harness.unseen_abstracts(), DOCUMENTS))
    systems = {
        "YAKE": "yake",
        "`fast`, big bank, present phrases only": "kptk-fast-present",
        "`fast`, big bank, and ten absent phrases": "kptk-fast-bank",
        "`fast`, no bank given, and ten absent phrases": "kptk-fast",
    }
    predictions = harness.work / "timed.jsonl"
    costs = {
        name: harness.label(system, documents, predictions) for name, system in systems.items()
    }
    return _rates(costs, DOCUMENTS)


def workers(harness: Harness) -> str:
    costs = {f"`--workers {n}`": _extract(harness, SHARED_DOCUMENTS, n) for n in (1, 2)}
    one, two = ((harness.work / f"by-{n}.jsonl").read_bytes() for n in (1, 2))
    if one != two:
        sys.exit("Two workers gave other bytes than one.")
    return _rates(costs, SHARED_DOCUMENTS)


def cold(harness: Harness) -> str:
    kptk = [sys.executable, "-m", "keyphrase_toolkit", "extract", "-", "--preset", "fast"]
    commands = {
        "`import keybert`": [str(harness.python_of("keybert")), "-c", "import keybert"],
        "`kptk extract - --preset fast`, one sentence": kptk,
    }
    runs = [list(map(_seconds, commands.values())) for _ in range(COLD_RUNS)]
    seconds = list(map(median, zip(*runs, strict=True)))
    rows = [
        [name, f"{taken:.2f}", f"{taken / seconds[0]:.2f}"]
        for name, taken in zip(commands, seconds, strict=True)
    ]
    return table(["", "seconds", "ratio"], rows)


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
    options = [f"--bank={harness.bank('fast')}", f"--workers={processes}", f"--out={out}"]
    return harness.command("extract", documents, *options)


def _seconds(command: Sequence[str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, input=b"A turbine turns in the tide.", capture_output=True, check=True)
    return time.perf_counter() - started


def _rates(costs: dict[str, Cost], documents: int) -> str:
    unit = next(iter(costs.values())).seconds
    rows = [
        [name, f"{documents / cost.seconds:.0f}", f"{unit / cost.seconds:.2f}"]
        for name, cost in costs.items()
    ]
    return table([f"{documents:,} abstracts", "a second", "ratio"], rows)


PARTS: dict[str, Callable[[Harness], str]] = {
    part.__name__: part for part in (yake, workers, cold, tenfold)
}


def main() -> None:
    parser = common_options(__doc__, choose_systems=False)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    args = parser.parse_args()
    harness = Harness(args.data, args.work.resolve(), args.peers.absolute(), 1)
    harness.prepare_bank(["kptk-fast-bank"], keep=True)
    for part in args.parts:
        blocks = {f"fast-{part}": PARTS[part](harness)}
        show(blocks)
        publish(blocks)


if __name__ == "__main__":
    main()
