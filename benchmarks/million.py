"""A bank of a million documents: building it, adding to it and labelling with it.

    python -m benchmarks.million DATA [--documents 1000000] [--keep]

It takes about an hour and 12 GB of disk, and rewrites its table in the docs.
"""

import json
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count, islice
from pathlib import Path

import keyphrase_toolkit as kptk
from benchmarks.harness import Cost, Harness, common_options, megabytes_of
from benchmarks.pages import publish, show, table
from keyphrase_toolkit.core.document import stable_hash

DOCUMENTS = 1_000_000
LABELLED = 5000
_LONG_WORD = re.compile("[a-z]{6,}")


def made_up(corpus: Sequence[kptk.Document]) -> Iterator[kptk.Document]:
    """The corpus, and then copies without end, whose vocabulary keeps growing.

    Each copy joins other halves of the texts, and renames another quarter of the long words.
    """
    yield from corpus
    for copy in count(1):

        @cache
        def renamed(word: str, copy: int = copy) -> str:
            prefix = f"{chr(97 + copy % 26)}o{chr(97 + copy // 26 % 26)}a"
            return word if stable_hash(prefix + word) % 4 else prefix + word

        for row, document in enumerate(corpus):
            first, other = (d.text.split(". ") for d in (document, corpus[row - copy]))
            text = ". ".join(first[: len(first) // 2] + other[len(other) // 2 :])
            title, text = (
                _LONG_WORD.sub(lambda m: renamed(m[0]), t) for t in (document.title, text)
            )
            yield kptk.Document(text, title=title, id=f"{copy}-{row}")


def built(harness: Harness, documents: Iterator[kptk.Document], bank: Path, keep: bool) -> Cost:
    kept = bank.with_suffix(".json")
    if not (keep and kept.exists()):
        corpus = harness.without_gold("million", documents)
        cost = harness.command(
            "bank", "build", corpus, "--out", bank, "--preset=fast", "--overwrite"
        )
        kept.write_text(json.dumps(cost))
    return Cost(*json.loads(kept.read_text()))


def main() -> None:
    parser = common_options(__doc__, choose_systems=False)
    parser.add_argument("--documents", type=int, default=DOCUMENTS)
    parser.add_argument("--keep", action="store_true", help="use the bank of an earlier run")
    args = parser.parse_args()
    harness = Harness(args.data, args.work.resolve(), args.peers, 1)
    bank, grown = harness.work / "million-bank", harness.work / "grown-bank"
    corpus = list(harness.big_corpus())
    building = built(harness, islice(made_up(corpus), args.documents), bank, args.keep)
    facts = kptk.PhraseBank.load(bank).info()

    rest = islice(made_up(corpus), args.documents, None)
    more = harness.without_gold("more", islice(rest, args.documents // 100))
    shutil.rmtree(grown, ignore_errors=True)
    adding = harness.command("bank", "add", shutil.copytree(bank, grown), more)
    shutil.rmtree(grown)

    harness.prepare_bank(["kptk-fast-bank"], keep=True)
    timed = harness.without_gold("timed", islice(harness.unseen_abstracts(), LABELLED))
    small, large = (
        harness.run(
            sys.executable, "label", "kptk-fast", timed, harness.work / "timed.jsonl", folder
        )
        for folder in (harness.bank("fast"), bank)
    )
    size = f"{facts['phrases']:,} phrases, {megabytes_of(bank) / 1000:.1f} GB"
    jobs = {
        f"build {facts['documents']:,} documents ({size})": (building, building),
        "add 1% more": (adding, building),
        f"label {LABELLED:,} abstracts with the big corpus's bank": (small, small),
        "the same with this bank": (large, small),
    }
    rows = [
        [
            name,
            f"{cost.seconds:,.0f}",
            f"{cost.seconds / unit.seconds:.3f}",
            f"{cost.megabytes:,.0f}",
        ]
        for name, (cost, unit) in jobs.items()
    ]
    blocks = {"million": table(["`fast`, one core", "seconds", "ratio", "peak MB"], rows)}
    show(blocks)
    if args.documents == DOCUMENTS:
        publish(blocks)


if __name__ == "__main__":
    main()
