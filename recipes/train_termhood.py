"""Learn the termhood of English words and phrases from titles. No keyphrase is read.

    python recipes/train_termhood.py DATA

A logistic regression tells the noun phrases of a text that are also in its title from the others.
Their count, place and length are in it too, so that the words' weights hold only what is left.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import safetensors.numpy
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

import keyphrase_toolkit as kptk
from keyphrase_toolkit.index.sparse import bounds_of
from keyphrase_toolkit.ranking.candidates import Candidates
from keyphrase_toolkit.runtime.progress import document_batches
from phrase_bank.features.termhood import BUCKETS, SHIPPED_TERMHOOD, STEP, buckets_of
from phrase_bank.sources.noun_phrases import noun_phrases

# The split, and the range of its documents.
SETS = {
    "acm-cr": ("train", 0, 15_000),
    "tib-en": ("train", 0, 15_000),
    "theses-en": ("train", 0, 9_000),
    "inspec": ("train", 0, 1_000),
    "krapivin": ("train", 400, 2_000),
    "biomed-en": ("valid", 300, 1_000),
    "stackexchange": ("valid", 500, 5_000),
}
SHRINKAGE = 4.0
LEAST_USES = 5


def examples(documents: list[kptk.Document]) -> Iterator[tuple[list[str], np.ndarray, np.ndarray]]:
    """Yield the keys of each batch, their other features, and whether the title has them."""
    extractor = kptk.UnsupervisedExtractor(preset="fast")
    variants = extractor.pipelines.present.variants

    def phrases(some: list[kptk.Document]) -> Candidates:
        return noun_phrases(extractor.batch(some).changed(variants=variants))

    for batch in document_batches(documents, 128):
        titles, texts = (
            phrases([replace(d, text="") for d in batch]),
            phrases([replace(d, title="") for d in batch]),
        )
        titled = set(zip(titles.owners.tolist(), titles["key"], strict=True))
        right = np.array(
            [pair in titled for pair in zip(texts.owners.tolist(), texts["key"], strict=True)]
        )
        # A title that shares nothing with its text is mostly in another language.
        kept = np.isin(texts.owners, texts.owners[right])
        words = texts["words"]
        columns = [
            np.log(texts["count"]),
            texts["log_earliness"],
            np.log(texts["document_words"]) - 5,
            texts["alone"],
        ]
        columns += [words == 1, words == 2, words == 3, words > 3]
        yield texts["key"][kept].tolist(), np.column_stack(columns)[kept], right[kept]


def fit(keys: list[str], others: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Return a weight for each bucket."""
    distinct, rows = np.unique(np.array(keys, object), return_inverse=True)
    hashed = list(map(buckets_of, distinct))
    cells = np.concatenate(hashed)
    uses = np.bincount(cells, np.repeat(np.bincount(rows), list(map(len, hashed))), BUCKETS)
    used = np.flatnonzero(uses >= LEAST_USES)
    matrix = csr_array(
        (np.ones(len(cells)), cells, bounds_of(map(len, hashed))), (len(hashed), BUCKETS)
    )[:, used]
    # Each weight is searched for on the scale of its own error, which takes far fewer steps.
    scale = (0.05 * np.r_[uses[used], np.full(others.shape[1], len(rows))] + SHRINKAGE) ** -0.5

    def cost(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        lexical, rest = np.split(scaled * scale, [len(used)])
        odds = (matrix @ lexical)[rows] + others @ rest
        errors = expit(odds) - right
        loss = np.logaddexp(0, odds).sum() - odds @ right + SHRINKAGE * lexical @ lexical / 2
        by_key = np.bincount(rows, errors, len(hashed))
        return loss, scale * np.r_[by_key @ matrix + SHRINKAGE * lexical, errors @ others]

    found = minimize(
        cost, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options={"maxiter": 80}
    )
    weights = np.zeros(BUCKETS)
    weights[used] = (found.x * scale)[: len(used)]
    return weights


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder of SET/SPLIT.jsonl.gz")
    parser.add_argument("--out", type=Path, default=SHIPPED_TERMHOOD)
    args = parser.parse_args(arguments)
    documents = [
        kptk.Document(document.text, title=document.title)
        for name, (split, *extent) in SETS.items()
        for document in islice(kptk.read_corpus(args.data / name / f"{split}.jsonl.gz"), *extent)
    ]
    keys, others, right = zip(*examples(documents), strict=True)
    weights = fit(
        [key for some in keys for key in some], np.concatenate(others), np.concatenate(right)
    )
    steps = (weights / STEP).round().clip(-127, 127).astype(np.int8)
    buckets = np.flatnonzero(steps).astype(np.int32)
    safetensors.numpy.save_file({"buckets": buckets, "weights": steps[buckets]}, args.out)
    print(f"Wrote {len(buckets):,} weights to {args.out}")


if __name__ == "__main__":
    main()
