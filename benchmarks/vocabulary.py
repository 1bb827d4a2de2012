"""How much a large vocabulary slows extraction, as ratios within one run. It needs a quiet machine.

    python -m benchmarks.vocabulary DATA [--terms 30000] [--documents 512] [--model MODEL]

The terms are the commonest keyphrases of the big corpus, so that documents name many of them.
Each has one rarer keyphrase as its synonym. The variants take turns, batch by batch.
"""

import csv
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

import keyphrase_toolkit as kptk
from benchmarks.harness import Harness, common_options
from benchmarks.pages import table
from keyphrase_toolkit.core.settings import DEFAULT_EMBEDDING_MODEL
from keyphrase_toolkit.corpus.vocabulary import read_vocabulary
from keyphrase_toolkit.index.embedding import load_embedder
from keyphrase_toolkit.runtime.progress import LABELLING_BATCH, batches


def write_vocabulary(harness: Harness, size: int) -> Path:
    counts = Counter(text.lower() for d in harness.big_corpus() for text in d.keyphrases)
    phrases = list(
        {kptk.phrase_key(text): text for text, _ in counts.most_common(3 * size)}.values()
    )
    path = harness.work / "vocabulary.csv"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = zip(range(size), phrases[:size], [*phrases[size:], *[""] * size], strict=False)
        csv.writer(file).writerows([("id", "term", "synonyms"), *rows])
    return path


def seconds_in_turns(
    extractors: dict[str, kptk.Extractor], documents: list[kptk.Document]
) -> dict[str, float]:
    seconds = dict.fromkeys(extractors, 0.0)
    for batch in batches(documents, LABELLING_BATCH):
        for name, extractor in extractors.items():
            load_embedder(DEFAULT_EMBEDDING_MODEL).forget_phrases()  # none warms another's cache
            start = time.perf_counter()
            list(extractor.label(batch))
            seconds[name] += time.perf_counter() - start
    return seconds


def main() -> None:
    parser = common_options(__doc__, choose_systems=False)
    parser.add_argument("--terms", type=int, default=30_000)
    parser.add_argument("--documents", type=int, default=512)
    parser.add_argument("--model", type=Path, help="time a supervised model, not a bank")
    args = parser.parse_args()
    harness = Harness(args.data, args.work, args.peers, args.threads)
    path = write_vocabulary(harness, args.terms)
    documents = list(islice(kptk.read_corpus(harness.split("acm-cr", "valid")), args.documents))

    import torch

    torch.set_num_threads(args.threads)
    make: Callable[..., kptk.Extractor] = (
        partial(kptk.SupervisedExtractor.load, args.model)
        if args.model
        else partial(kptk.UnsupervisedExtractor, kptk.PhraseBank.build(documents, embed_rare=False))
    )
    extractors = {"no vocabulary": make()}
    extractors["no vocabulary"].extract(documents[0])

    start = time.perf_counter()
    vocabulary = read_vocabulary(path)
    extractors["`--vocabulary`"] = make(vocabulary=vocabulary)
    extractors["`--vocabulary`"].extract(documents[0])
    once = time.perf_counter() - start
    extractors["`--vocabulary-only`"] = make(vocabulary=vocabulary, vocabulary_only=True)

    seconds = seconds_in_turns(extractors, documents)
    rows = [
        [name, f"{len(documents) / taken:.1f}", f"{taken / seconds['no vocabulary']:.2f}"]
        for name, taken in seconds.items()
    ]
    print(table(["", "abstracts a second", "time, as a ratio"], rows))
    print(f"\nOnce for each run: {once:.1f} s to read and index {len(vocabulary.terms):,} terms.")


if __name__ == "__main__":
    main()
