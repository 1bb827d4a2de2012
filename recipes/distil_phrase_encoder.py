"""Distil the English embedding model into its own first layers and a projection, for phrases.

    python recipes/distil_phrase_encoder.py DATA

A ridge regression takes a phrase's mean states in those layers to the whole model's vector. The
phrases are noun phrases of the sets' texts, and common words. An estimate is then given the length
at which its products with documents' vectors are nearest to the model's. No keyphrase is read.
"""

import argparse
import random
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import torch
import wordfreq
from safetensors.torch import save_file
from sklearn.linear_model import Ridge

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.settings import DEFAULT_EMBEDDING_MODEL
from keyphrase_toolkit.index.bert import DISTILLED_LAYERS, SHIPPED_PROJECTION, BertEncoder
from keyphrase_toolkit.index.embedding import Embedder
from phrase_bank.features.vectors import PASSAGE_WORDS

# The split, and the range of its documents.
SETS = {
    "acm-cr": ("train", 0, 1_000),
    "theses-en": ("train", 0, 1_000),
    "biomed-en": ("valid", 300, 1_000),
    "stackexchange": ("valid", 500, 2_000),
    "news-en": ("train", 0, 200),
}
EACH, HELD_OUT, SHRINKAGE = 10_000, 0.05, 20.0
MEASURING_DOCUMENTS = 60


def phrases_of(sets: Sequence[Sequence[kptk.Document]]) -> list[str]:
    """Return as many phrases of each set, and common words, in a random order."""
    chance, phrases = random.Random(0), wordfreq.top_n_list("en", EACH)
    for documents in sets:
        bank = kptk.PhraseBank.build(documents, preset="fast", language="en")
        found = [phrase.text.lower() for phrase in bank.phrases()]
        phrases += chance.sample(found, min(EACH, len(found)))
    distinct = sorted(set(phrases))
    return chance.sample(distinct, len(distinct))


def fit_projection(model: BertEncoder, phrases: Sequence[str]) -> float:
    """Give the model a projection, and return the mean cosine with it on held-out phrases."""
    means, vectors = model.layer_means(phrases, DISTILLED_LAYERS), model.encode(phrases, None)
    held = round(HELD_OUT * len(phrases))
    fitted = Ridge(SHRINKAGE).fit(means[held:], vectors[held:])
    parts = {"weight": fitted.coef_, "bias": fitted.intercept_, "length": [1]}
    model.projection = {n: torch.tensor(part).half().contiguous() for n, part in parts.items()}
    return float((model.encode_distilled(phrases[:held]) * vectors[:held]).sum(axis=1).mean())


def fit_length(model: BertEncoder, documents: Sequence[kptk.Document]) -> float:
    """Scale the estimates by least squares, over the documents' candidates."""
    exact, estimated = [], []
    for result in kptk.label(documents, preset="fast", language="en", top_k=20, absent_k=0):
        words = f"{result.document.title} {result.document.text}".split()
        [passage] = model.encode([" ".join(words[:PASSAGE_WORDS])], None)
        if phrases := [phrase.text.lower() for phrase in result.keyphrases]:
            exact += (model.encode(phrases, None) @ passage).tolist()
            estimated += (model.encode_distilled(phrases) @ passage).tolist()
    model.projection["length"] *= np.dot(exact, estimated) / np.dot(estimated, estimated)
    return float(model.projection["length"])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="a folder of SET/SPLIT.jsonl.gz")
    parser.add_argument("--out", type=Path, default=SHIPPED_PROJECTION)
    args = parser.parse_args()
    sets = [
        list(islice(kptk.read_corpus(args.data / name / f"{split}.jsonl.gz"), start, end))
        for name, (split, start, end) in SETS.items()
    ]
    model, phrases = Embedder(DEFAULT_EMBEDDING_MODEL)._model, phrases_of(sets)
    cosine = fit_projection(model, phrases)
    length = fit_length(model, [d for documents in sets for d in documents[:MEASURING_DOCUMENTS]])
    save_file(model.projection, args.out)
    print(f"{len(phrases):,} phrases; held-out cosine {cosine:.3f}; length {length:.2f}")


if __name__ == "__main__":
    main()
