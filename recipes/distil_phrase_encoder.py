"""Distil the English embedding model into its own first layers and a projection, for phrases.

    python recipes/distil_phrase_encoder.py DATA

A ridge regression takes a phrase's mean states in those layers to the whole model's vector. The
phrases are noun phrases of the sets' texts, and common words. No keyphrase is read.
"""

import argparse
import random
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import safetensors.numpy
import wordfreq
from sklearn.linear_model import Ridge

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.settings import DEFAULT_EMBEDDING_MODEL
from keyphrase_toolkit.index.bert import DISTILLED_LAYERS, SHIPPED_PROJECTION
from keyphrase_toolkit.index.embedding import load_embedder, unit

# The split, and the range of its documents.
SETS = {
    "acm-cr": ("train", 0, 1_000),
    "theses-en": ("train", 0, 1_000),
    "biomed-en": ("valid", 300, 1_000),
    "stackexchange": ("valid", 500, 2_000),
    "news-en": ("train", 0, 200),
}
EACH, HELD_OUT, SHRINKAGE = 10_000, 0.05, 20.0


def phrases_of(data: Path, each: int) -> list[str]:
    """Return as many phrases of each set, and common words, in a random order."""
    chance, phrases = random.Random(0), wordfreq.top_n_list("en", each)
    for name, (split, start, end) in SETS.items():
        documents = islice(kptk.read_corpus(data / name / f"{split}.jsonl.gz"), start, end)
        bank = kptk.PhraseBank.build(documents, preset="fast", language="en")
        found = [phrase.text.lower() for phrase in bank.phrases()]
        phrases += chance.sample(found, min(each, len(found)))
    distinct = sorted(set(phrases))
    return chance.sample(distinct, len(distinct))


def distil(phrases: Sequence[str], out: Path) -> float:
    """Write the projection, and return the mean cosine with the model on held-out phrases."""
    model = load_embedder(DEFAULT_EMBEDDING_MODEL, "cpu")._model
    means, vectors = model.layer_means(phrases, DISTILLED_LAYERS), model.encode(phrases, None)
    held = round(HELD_OUT * len(phrases))
    fitted = Ridge(SHRINKAGE).fit(means[held:], vectors[held:])
    parts = {"weight": fitted.coef_, "bias": fitted.intercept_}
    safetensors.numpy.save_file(
        {n: np.ascontiguousarray(p, np.float16) for n, p in parts.items()}, out
    )
    return float((unit(fitted.predict(means[:held])) * vectors[:held]).sum(axis=1).mean())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="a folder of SET/SPLIT.jsonl.gz")
    parser.add_argument("--out", type=Path, default=SHIPPED_PROJECTION)
    args = parser.parse_args()
    phrases = phrases_of(args.data, EACH)
    print(f"{len(phrases):,} phrases; held-out cosine {distil(phrases, args.out):.3f}")


if __name__ == "__main__":
    main()
