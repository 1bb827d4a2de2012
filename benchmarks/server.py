"""Clients against `kptk serve`: its rate beside the command's, its delays, and any wrong answer.

    python -m benchmarks.server BANK CORPUS...

Each document is sent once. Each worker has one thread; one worker, with its HTTP, has one core.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from itertools import chain, cycle, islice, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any, NamedTuple

import numpy as np

import keyphrase_toolkit as kptk
from benchmarks import pages
from keyphrase_toolkit.runtime.progress import batches
from keyphrase_toolkit.runtime.workers import thread_settings

_SECONDS_BETWEEN_CHECKS = 0.2


class Outcome(NamedTuple):
    seconds: float
    status: int
    body: bytes


@dataclass
class Cost:
    clock: float = 0
    processor: float = 0


@contextmanager
def running(*arguments: object, cost: Cost) -> Iterator[subprocess.Popen[str]]:
    """Run kptk, and note its time from start to end, with that of its workers."""
    command = [sys.executable, "-m", "keyphrase_toolkit", *map(str, arguments)]
    before, settings = os.times(), os.environ | thread_settings(1)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=settings) as process:
        if "--workers=1" in arguments and sys.platform == "linux":
            os.sched_setaffinity(process.pid, [max(os.sched_getaffinity(0))])
        yield process
    after = os.times()
    cost.clock, cost.processor = after.elapsed - before.elapsed, sum(after[2:4]) - sum(before[2:4])


def extract(lines: Sequence[bytes], flags: Sequence[object], folder: Path) -> Cost:
    (source := folder / "documents.jsonl").write_bytes(b"\n".join(lines))
    with running(
        "extract", source, *flags, "--out", folder / "out.jsonl", cost=(cost := Cost())
    ) as run:
        told = run.communicate()[1]
    if run.returncode:
        sys.exit(told)
    return cost


@contextmanager
def serving(flags: Sequence[object], cost: Cost) -> Iterator[str]:
    with running("serve", *flags, "--port=0", cost=cost) as server:
        try:
            told = server.stderr.readline() if server.stderr else ""
            if not (address := re.match(r"Serving on http://(\S+)", told)):
                sys.exit(told)
            yield address[1]
        finally:
            server.terminate()


def ask(connection: HTTPConnection, body: bytes | None) -> Outcome:
    """Post a document; with none, ask for the server's health."""
    start, route = time.monotonic(), ("POST", "/extract") if body else ("GET", "/health")
    connection.request(*route, body, {"Content-Type": "application/json"})
    answer = connection.getresponse()
    content = answer.read()
    return Outcome(time.monotonic() - start, answer.status, content)


def client(address: str, bodies: Iterator[bytes | None], pause: float = 0) -> list[Outcome]:
    outcomes = []
    with closing(HTTPConnection(address, timeout=600)) as connection:
        for body in bodies:
            outcomes.append(ask(connection, body))
            if pause:
                time.sleep(pause)
    return outcomes


def load(
    address: str, bodies: Sequence[bytes], clients: int, long: bytes | None
) -> dict[str, list[Outcome]]:
    unsent, done = iter(bodies), Event()

    def until_done(body: bytes | None) -> Iterator[bytes | None]:
        return takewhile(lambda _: not done.is_set(), cycle([body]))

    with ThreadPoolExecutor(clients + 2) as pool:
        beside = {
            "`/health`": pool.submit(client, address, until_done(None), _SECONDS_BETWEEN_CHECKS)
        }
        if long:
            beside["the long document"] = pool.submit(client, address, until_done(long))
        try:
            answers = list(chain(*pool.map(client, [address] * clients, [unsent] * clients)))
        finally:
            done.set()
    return {"`/extract`": answers, **{name: job.result() for name, job in beside.items()}}


def unscored(line: dict[str, Any]) -> list[dict[str, Any]]:
    """A score's last digits depend on the batch, and so does the order of near-ties."""
    phrases = [phrase | {"score": None} for phrase in line["keyphrases"]]
    return sorted(phrases, key=lambda phrase: phrase["key"])


def count_wrong(answers: list[Outcome], expected: list[dict[str, Any]]) -> int:
    bodies = (json.loads(outcome.body) for outcome in answers if outcome.status == 200)
    lines = (line for body in bodies for line in body.get("documents", [body]))
    return sum(unscored(line) != unscored(expected[int(line["id"])]) for line in lines)


def delays_row(route: str, outcomes: list[Outcome]) -> list[str]:
    counts = [len(outcomes), sum(outcome.status != 200 for outcome in outcomes)]
    delays = 1000 * np.percentile([outcome.seconds for outcome in outcomes], [50, 95, 100])
    return [route, *(f"{figure:,.0f}" for figure in (*counts, *delays))]


def rates_row(name: str, documents: int, command: float, server: float) -> list[str]:
    return [
        name,
        f"{documents / command:,.0f}",
        f"{documents / server:,.0f}",
        f"{command / server:.2f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bank", type=Path)
    parser.add_argument("corpus", type=Path, nargs="+")
    parser.add_argument("--documents", type=int, default=8000, help="the corpus's first")
    parser.add_argument("--clients", type=int, default=8)
    parser.add_argument("--per-request", type=int, default=1, metavar="N", help="documents")
    parser.add_argument("--workers", type=int, default=1, help="for the command too")
    parser.add_argument("--long", type=int, metavar="N", help="a further client sends N characters")
    args = parser.parse_args()
    documents = list(islice(kptk.read_corpus(*args.corpus), args.documents))
    records = ({"id": str(n), "title": d.title, "text": d.text} for n, d in enumerate(documents))
    lines = [json.dumps(record).encode() for record in records]
    bodies = lines
    if args.per_request > 1:
        bodies = [b'{"documents": [%b]}' % b",".join(b) for b in batches(lines, args.per_request)]
    text = "\n".join(document.text for document in documents)
    long = json.dumps({"text": text[: args.long]}).encode() if args.long else None
    flags = ["--bank", args.bank, f"--workers={args.workers}"]

    with TemporaryDirectory() as folder:
        command_start = extract(lines[:1], flags, Path(folder))
        command = extract(lines, flags, Path(folder))
        expected = list(map(json.loads, Path(folder, "out.jsonl").read_bytes().splitlines()))
    with serving(flags, server_start := Cost()) as address:
        client(address, iter(lines[:1]))
    with serving(flags, server := Cost()) as address:
        outcomes = load(address, bodies, args.clients, long)

    seconds = {
        "by the clock": (command.clock, server.clock),
        "by processor time": (command.processor, server.processor),
        "by processor time, less start-up": (
            command.processor - command_start.processor,
            server.processor - server_start.processor,
        ),
    }
    header = [f"{len(lines):,} documents, a second", "`kptk extract`", "`kptk serve`", "ratio"]
    print(pages.table(header, [rates_row(n, len(lines), *both) for n, both in seconds.items()]))
    header = ["", "requests", "not 200", "median ms", "95th percentile ms", "longest ms"]
    print(f"\n{pages.table(header, [delays_row(*item) for item in outcomes.items()])}")
    wrong = count_wrong(outcomes["`/extract`"], expected)
    print(f"\n{wrong} answers have other phrases than the command's.")
    sys.exit(bool(wrong) or any(o.status != 200 for some in outcomes.values() for o in some))


if __name__ == "__main__":
    main()
