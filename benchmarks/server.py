"""Eight clients against `kptk serve` for a minute: its rate, its delays, and any wrong answer."""

import argparse
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

import httpx
import numpy as np

import keyphrase_toolkit as kptk
from benchmarks import pages

_DOCUMENTS = 200
_SECONDS_BETWEEN_CHECKS = 0.2


class Outcome(NamedTuple):
    seconds: float
    status: int
    right: bool


@contextmanager
def serving(bank: Path) -> Iterator[httpx.Client]:
    command = [sys.executable, "-m", "keyphrase_toolkit", "serve", "--bank", str(bank), "--port=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            told = server.stderr.readline() if server.stderr else ""
            if not (url := re.match(r"Serving on (\S+)", told)):
                sys.exit(told)
            with httpx.Client(base_url=url[1], timeout=60, trust_env=False) as client:
                yield client
        finally:
            server.terminate()


def timed(ask: Callable[[], httpx.Response], is_right: Callable[[Any], bool]) -> Outcome:
    start = time.monotonic()
    answer = ask()
    seconds = time.monotonic() - start
    return Outcome(seconds, answer.status_code, answer.is_success and is_right(answer.json()))


def unscored(line: dict[str, Any]) -> list[dict[str, Any]]:
    """A score's last digits depend on the batch, and so does the order of near-ties."""
    phrases = [phrase | {"score": None} for phrase in line["keyphrases"]]
    return sorted(phrases, key=lambda phrase: phrase["key"])


def extract(client: httpx.Client, expected: kptk.LabelledDocument) -> Outcome:
    body = {"title": expected.document.title, "text": expected.document.text}
    return timed(
        lambda: client.post("/extract", json=body),
        lambda line: unscored(line) == unscored(expected.to_dict()),
    )


def check_health(client: httpx.Client) -> Outcome:
    time.sleep(_SECONDS_BETWEEN_CHECKS)
    return timed(lambda: client.get("/health"), lambda health: health["status"] == "ok")


def row(route: str, outcomes: list[Outcome]) -> list[str]:
    wrong = sum(outcome.status == 200 and not outcome.right for outcome in outcomes)
    statuses = Counter(outcome.status for outcome in outcomes)
    counts = [len(outcomes), len(outcomes) - statuses[200], wrong]
    delays = 1000 * np.percentile([outcome.seconds for outcome in outcomes], [50, 95, 100])
    return [route, *(f"{figure:,.0f}" for figure in (*counts, *delays))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bank", type=Path)
    parser.add_argument("corpus", type=Path, help=f"its first {_DOCUMENTS} documents are sent")
    parser.add_argument("--clients", type=int, default=8)
    parser.add_argument("--seconds", type=float, default=60)
    args = parser.parse_args()
    documents = list(islice(kptk.read_corpus(args.corpus), _DOCUMENTS))
    turns = cycle(list(kptk.label(documents, bank=args.bank)))

    with serving(args.bank) as client, ThreadPoolExecutor(args.clients) as pool:
        end = time.monotonic() + args.seconds

        def repeatedly(ask: Callable[[], Outcome]) -> list[Outcome]:
            return [ask() for _ in iter(lambda: time.monotonic() < end, False)]

        clients = [
            pool.submit(repeatedly, lambda: extract(client, next(turns)))
            for _ in range(args.clients)
        ]
        checks = repeatedly(lambda: check_health(client))
        answers = [outcome for future in clients for outcome in future.result()]
    header = ["", "requests", "not 200", "wrong", "median ms", "95th percentile ms", "longest ms"]
    print(pages.table(header, [row("`/extract`", answers), row("`/health`", checks)]))
    sys.exit(not all(outcome.right for outcome in answers + checks))


if __name__ == "__main__":
    main()
