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
from keyphrase_toolkit.runtime.workers import thread_settings

ROOT = Path(__file__).parent.parent
FIVE_SETS = ("inspec", "nus", "semeval", "krapivin", "kp20k")
BIG_CORPUS = ("acm-cr", "inspec", "krapivin")
NAMES = {
    "kptk": "kptk",
    "kptk-bank": "kptk, big bank",
    "kptk-generator": "kptk, big bank and generator",
    "kptk-alone": "kptk, one document at a time",
    "kptk-paper": "kptk, `paper` preset",
    "kptk-fast": "kptk, `fast` preset",
    "kptk-fast-bank": "kptk, `fast` preset, big bank",
    "kptk-built-in": "kptk, built-in model (trained on labels)",
    "kptk-built-in-fast": "kptk, built-in model, `fast` (trained on labels)",
    "keybert-vectorizers": "KeyBERT + KeyphraseVectorizers",
    "pytextrank": "PyTextRank",
    "yake": "YAKE",
    "keybert": "KeyBERT",
}
BIG_BANK_PRESETS = {
    **dict.fromkeys(("kptk-bank", "kptk-generator"), "default"),
    **dict.fromkeys(("kptk-fast-bank", "kptk-fast-present"), "fast"),
}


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


def megabytes_of(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.glob("*.*")) / 1e6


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

    def bank(self, preset: str) -> Path:
        return self.work / f"{preset}-bank"

    def split(self, name: str, split: str) -> Path:
        path = self.data / name / f"{split}.jsonl.gz"
        if not path.exists():
            sys.exit(f"{path} is missing. docs/reference/benchmarks.md says how to make it.")
        return path

    def big_corpus(self) -> Iterable[kptk.Document]:
        return kptk.read_corpus(*(self.split(name, "train") for name in BIG_CORPUS))

    def unseen_abstracts(self) -> Iterable[kptk.Document]:
        """For timing alone. None of them is in the big corpus."""
        tests = (self.split(name, "test") for name in ("acm-cr", *FIVE_SETS))
        return kptk.read_corpus(self.split("acm-cr", "valid"), *tests)

    def without_gold(self, name: str, documents: Iterable[kptk.Document]) -> Path:
        """No system is ever handed a file that holds the answers."""
        path = self.work / "documents" / f"{name}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        records = ({"id": d.id, "title": d.title, "text": d.text} for d in documents)
        with path.open("w", encoding="utf-8") as out:
            out.writelines(f"{json.dumps(record)}\n" for record in records)
        return path

    def python_of(self, system: str) -> Path:
        return self.peers / "bin" / "python" if system in systems.PEERS else Path(sys.executable)

    def label(self, system: str, documents: Path, predictions: Path) -> Cost:
        predictions.parent.mkdir(parents=True, exist_ok=True)
        bank = [self.bank(BIG_BANK_PRESETS[system])] if system in BIG_BANK_PRESETS else []
        return self.run(self.python_of(system), "label", system, documents, predictions, *bank)

    def build_bank(self, preset: str) -> Cost:
        corpus = self.without_gold("big", self.big_corpus())
        return self.run(sys.executable, "build", corpus, self.bank(preset), preset)

    def prepare_bank(self, systems: Sequence[str], *, keep: bool) -> None:
        """Builds and trains what these systems need; with `keep`, only what is missing."""
        for preset in {BIG_BANK_PRESETS[name] for name in systems if name in BIG_BANK_PRESETS}:
            if not (keep and self.bank(preset).exists()):
                self.build_bank(preset)
        if "kptk-generator" in systems and not self._has_generator():
            print(self.run(sys.executable, "train", self.bank("default")), file=sys.stderr)

    def _has_generator(self) -> bool:
        return "default" in kptk.PhraseBank.load(self.bank("default")).info()["generators"]

    def command(self, *arguments: Path | str) -> Cost:
        return self.run(sys.executable, "kptk", *arguments)

    def run(self, python: Path | str, *arguments: Path | str) -> Cost:
        """Each job has a process of its own, so that none warms a cache for another."""
        print(*arguments, file=sys.stderr, flush=True)
        finished = subprocess.run(
            [python, systems.__file__, *arguments],
            env=os.environ | thread_settings(self.threads),
            stdout=subprocess.PIPE,
            check=True,
        )
        return Cost(**json.loads(finished.stdout.splitlines()[-1]))
