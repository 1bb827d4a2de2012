"""kptk's speed beside KeyBERT's and YAKE's, in one run. Run it on a quiet machine.

pip install keybert yake        # into a scratch environment that also has kptk
python benchmarks/speed.py build CORPUS... --out BANK
python benchmarks/speed.py extract CORPUS --bank BANK
"""

import argparse
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.settings import DEFAULT_EMBEDDING_MODEL
from keyphrase_toolkit.engine.embedding import load_embedder


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def joined(document: kptk.Document) -> str:
    return f"{document.title}. {document.text}"


def build(corpora: list[Path], out: Path) -> None:
    """The whole command, start-up included, against YAKE's extraction alone."""
    import faiss  # noqa: F401 (its import is not part of opening a bank)
    import yake

    command = [sys.executable, "-m", "keyphrase_toolkit", "bank", "build", *map(str, corpora)]
    ours = seconds(lambda: subprocess.run([*command, "--out", str(out)], check=True))
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6
    load = kptk.PhraseBank.load
    print(f"build: {ours:.0f} s, peak {peak:.1f} GB; opening: {seconds(lambda: load(out)):.2f} s")

    texts = list(map(joined, kptk.read_corpus(*corpora)))
    extractor = yake.KeywordExtractor()
    theirs = seconds(lambda: [len(extractor.extract_keywords(text)) for text in texts])
    print(f"YAKE: {theirs:.0f} s, {theirs / ours:.2f} times as long")


def extract(corpus: Path, bank: Path, count: int) -> None:
    """Models are loaded before the clock starts, and no phrase vector is cached."""
    from keybert import KeyBERT

    documents = list(islice(kptk.read_corpus(corpus), count))
    texts = list(map(joined, documents))
    keybert = KeyBERT(DEFAULT_EMBEDDING_MODEL)
    runs: dict[str, Callable[[], object]] = {
        "KeyBERT, all at once": lambda: keybert.extract_keywords(texts),
        "KeyBERT, one at a time": lambda: list(map(keybert.extract_keywords, texts)),
        "kptk, learning a bank first": lambda: list(kptk.label(documents)),
        "kptk, with the given bank": lambda: list(kptk.label(documents, bank=bank)),
        "kptk, one at a time": lambda: list(map(kptk.extract, documents)),
    }
    for name, run in runs.items():
        load_embedder.cache_clear()
        kptk.extract("A warm-up sentence.")
        keybert.extract_keywords("A warm-up sentence.")
        print(f"{name}: {len(documents) / seconds(run):.1f} documents a second", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    building = commands.add_parser("build")
    building.add_argument("corpora", nargs="+", type=Path)
    building.add_argument("--out", required=True, type=Path)
    extracting = commands.add_parser("extract")
    extracting.add_argument("corpus", type=Path)
    extracting.add_argument("--bank", required=True, type=Path)
    extracting.add_argument("--documents", type=int, default=500)
    args = parser.parse_args()
    if args.command == "build":
        build(args.corpora, args.out)
    else:
        extract(args.corpus, args.bank, args.documents)


if __name__ == "__main__":
    main()
