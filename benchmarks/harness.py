"""What the benchmark commands share: their options, the data, and running a system."""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import keyphrase_toolkit as kptk
from benchmarks import systems

ROOT = Path(__file__).parent.parent
FIVE_SETS = ("inspec", "nus", "semeval", "krapivin", "kp20k")
BIG_CORPUS = ("acm-cr", "inspec", "krapivin")
NAMES = {
    "kptk": "kptk",
    "kptk-bank": "kptk, big bank",
    "kptk-generator": "kptk, big bank and generator",
    "kptk-alone": "kptk, one document at a time",
    "kptk-paper": "kptk, `paper` preset",
    "keybert-vectorizers": "KeyBERT + KeyphraseVectorizers",
    "pytextrank": "PyTextRank",
    "yake": "YAKE",
    "keybert": "KeyBERT",
}
WITH_BIG_BANK = ("kptk-bank", "kptk-generator")
_THREAD_SETTINGS = ("OMP", "MKL", "OPENBLAS", "BLIS", "RAYON")


class Cost(NamedTuple):
    start_up: float
    seconds: float
    megabytes: float


def common_options(
    description: str | None, *, choose_systems: bool = True
) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="a folder of SET/SPLIT.jsonl.gz")
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "benchmarks")
    parser.add_argument("--peers", type=Path, default=ROOT / ".peers", help="from `make peers`")
    parser.add_argument("--threads", type=int, default=2, help="for every system alike")
    if choose_systems:
        parser.add_argument("--systems", nargs="+", choices=NAMES, default=list(NAMES))
    return parser


@dataclass(frozen=True)
class Harness:
    data: Path
    work: Path
    peers: Path
    threads: int

    @classmethod
    def of(cls, args: argparse.Namespace) -> Self:
        harness = cls(args.data, args.work.resolve(), args.peers.absolute(), args.threads)
        if set(args.systems) & set(systems.PEERS) and not harness.python_of("yake").exists():
            sys.exit(f"{args.peers} holds no environment. Run `make peers`, or give --peers.")
        return harness

    @property
    def bank(self) -> Path:
        return self.work / "bank"

    def split(self, name: str, split: str) -> Path:
        path = self.data / name / f"{split}.jsonl.gz"
        if not path.exists():
            sys.exit(f"{path} is missing. docs/data.md says how to make it.")
        return path

    def big_corpus(self) -> Iterable[kptk.Document]:
        return kptk.read_corpus(*(self.split(name, "train") for name in BIG_CORPUS))

    def without_gold(self, name: str, documents: Iterable[kptk.Document]) -> Path:
        """No system is ever handed a file that holds the answers."""
        path = self.work / "documents" / f"{name}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        records = ({"id": d.id, "title": d.title, "text": d.text} for d in documents)
        path.write_text("".join(f"{json.dumps(record)}\n" for record in records), "utf-8")
        return path

    def python_of(self, system: str) -> Path:
        return self.peers / "bin" / "python" if system in systems.PEERS else Path(sys.executable)

    def label(self, system: str, documents: Path, predictions: Path) -> Cost:
        predictions.parent.mkdir(parents=True, exist_ok=True)
        bank = [self.bank] if system in WITH_BIG_BANK else []
        return self.run(self.python_of(system), "label", system, documents, predictions, *bank)

    def build_bank(self) -> Cost:
        return self.run(
            sys.executable, "build", self.without_gold("big", self.big_corpus()), self.bank
        )

    def prepare_bank(self, systems: Sequence[str], *, keep: bool) -> None:
        """Builds and trains what these systems need; with `keep`, only what is missing."""
        if set(systems) & set(WITH_BIG_BANK) and not (keep and self.bank.exists()):
            self.build_bank()
        if "kptk-generator" in systems and not self._has_generator():
            print(self.run(sys.executable, "train", self.bank), file=sys.stderr)

    def _has_generator(self) -> bool:
        return "default" in kptk.PhraseBank.load(self.bank).info()["generators"]

    def run(self, python: Path | str, *arguments: Path | str) -> Cost:
        """Each job has a process of its own, so that none warms a cache for another."""
        print(*arguments, file=sys.stderr, flush=True)
        threads = {f"{name}_NUM_THREADS": str(self.threads) for name in _THREAD_SETTINGS}
        finished = subprocess.run(
            [python, systems.__file__, *arguments],
            env=os.environ | threads,
            stdout=subprocess.PIPE,
            check=True,
        )
        return Cost(**json.loads(finished.stdout.splitlines()[-1]))
