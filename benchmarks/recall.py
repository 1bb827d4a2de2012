"""How many of the exact ten nearest phrases a compressed index finds.

    python -m benchmarks.recall DATA BANK...

Each bank's phrases are indexed both ways, however many they are. It only prints.
"""

import time
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import numpy as np

import keyphrase_toolkit as kptk
from benchmarks.harness import Harness, common_options
from benchmarks.pages import table
from keyphrase_toolkit.index import vector_index
from keyphrase_toolkit.index.lookup import MISSING
from keyphrase_toolkit.runtime.progress import batches

QUERIES = 500
NEAREST = 10


def row(folder: Path, titles: list[str]) -> list[str]:
    bank = kptk.PhraseBank.load(folder)
    settings, tables, stored = bank.main.settings, bank.main.tables, bank.main.vectors
    embedder = settings.embedder()
    if stored.index.is_compressed:
        texts = map(str.lower, tables.strings("text", stored.rows))
        vectors = np.concatenate(list(map(embedder.embed, batches(texts, 2048))))
    else:
        vectors = stored.of_rows(stored.rows)
    queries, found, seconds = embedder.embed(titles), [], []
    for most_exact in (len(vectors), 0):
        with patch.object(vector_index, "MOST_EXACT", most_exact):
            steps = (
                vector_index.Step(np.full(len(block), MISSING), block)
                for block in np.array_split(vectors, 100)
            )
            index = vector_index.VectorIndex.build(steps, *vectors.shape)
        started = time.perf_counter()
        found.append([index.nearest(query[None], NEAREST)[1][0] for query in queries])
        seconds.append(time.perf_counter() - started)
    recall = np.mean([np.isin(*pair).mean() for pair in zip(*found, strict=True)])
    times = (f"{1000 * taken / len(titles):.1f}" for taken in seconds)
    return [f"`{settings.preset}`", f"{len(vectors):,}", f"{recall:.3f}", *times]


def main() -> None:
    parser = common_options(__doc__, choose_systems=False)
    parser.add_argument("banks", type=Path, nargs="+")
    args = parser.parse_args()
    harness = Harness(args.data, args.work, args.peers, args.threads)
    titles = [d.title.lower() for d in islice(harness.unseen_abstracts(), QUERIES)]
    header = ["bank", "vectors", "recall@10", "exact, ms a query", "compressed, ms"]
    print(table(header, [row(folder, titles) for folder in args.banks]))


if __name__ == "__main__":
    main()
