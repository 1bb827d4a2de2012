"""Distil a sentence-transformers model into a vector for each of its tokens, for the fast preset.

    python recipes/distil_word_vectors.py --out keyphrase_toolkit/index/vectors_en

Each token goes through the model alone. No corpus is read. The folder that it writes can be given
to `kptk bank build --preset fast --embedding-model`.
"""

import argparse
from pathlib import Path

import numpy as np
import safetensors.numpy
import torch
import wordfreq
from sentence_transformers import SentenceTransformer

from keyphrase_toolkit.core.settings import DEFAULT_EMBEDDING_MODEL

# A word this common counts half. A piece of a word counts as a rare word does.
HALF_WEIGHT_FREQUENCY = 1e-4
BATCH = 512


@torch.inference_mode()
def token_vectors(model: SentenceTransformer) -> np.ndarray:
    opening, *_, closing = model.tokenizer("a")["input_ids"]
    vectors = []
    for tokens in torch.arange(len(model.tokenizer)).split(BATCH):
        ids = torch.stack([tokens * 0 + opening, tokens, tokens * 0 + closing], dim=1)
        features = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
        vectors.append(model(features)["sentence_embedding"])
    return torch.nn.functional.normalize(torch.cat(vectors)).numpy()


def reduced(vectors: np.ndarray, dimensions: int) -> np.ndarray:
    """What all tokens share would swamp a long sum, so they are centred first."""
    centred = vectors - vectors.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred).eigenvectors[:, ::-1]
    return centred @ axes[:, :dimensions]


def weight(token: str, language: str) -> float:
    word = token.lstrip("▁Ġ")
    if not word.removeprefix("##").isalpha():
        return 0.01
    frequency = 0 if word.startswith("##") else wordfreq.word_frequency(word, language)
    return HALF_WEIGHT_FREQUENCY / (HALF_WEIGHT_FREQUENCY + frequency)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_EMBEDDING_MODEL)
    parser.add_argument("--language", default="en")
    parser.add_argument("--dimensions", type=int, default=128)
    parser.add_argument("--out", required=True, type=Path)
    args = parser.parse_args()

    model = SentenceTransformer(args.model, device="cpu", model_kwargs={"use_safetensors": True})
    vectors = reduced(token_vectors(model.eval()), args.dimensions)
    tokens = model.tokenizer.convert_ids_to_tokens(list(range(len(vectors))))
    steps = np.abs(vectors).max(axis=1) / 127
    weights = steps * [weight(token, args.language) for token in tokens]
    tensors = {
        "embeddings": np.round(vectors / steps[:, None]).astype(np.int8),
        "weights": weights.astype(np.float32),
    }
    args.out.mkdir(parents=True, exist_ok=True)
    safetensors.numpy.save_file(tensors, args.out / "model.safetensors")
    model.tokenizer.backend_tokenizer.save(str(args.out / "tokenizer.json"), pretty=False)


if __name__ == "__main__":
    main()
