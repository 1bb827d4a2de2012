"""A learned scorer: a small feed-forward network over named features. It runs in NumPy."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import safetensors.numpy
from scipy.special import expit

from keyphrase_toolkit.ranking.candidates import Candidates

# At these cosines of a document with the nearest cluster of training documents, this much trust.
_COSINES, _TRUST = (0.55, 0.75), (0.15, 0.9)


@dataclass(frozen=True, eq=False)
class Ranker:
    """Its log-odds are the `offset` feature plus what its layers make of the others."""

    features: tuple[str, ...]
    offset: str
    weights: Mapping[str, np.ndarray]

    @classmethod
    def load(cls, path: Path) -> Self:
        with safetensors.safe_open(path, "numpy") as file:
            features, offset = json.loads(file.metadata()["inputs"])
        return cls(tuple(features), offset, safetensors.numpy.load_file(path))

    def save(self, path: Path) -> None:
        inputs = json.dumps([self.features, self.offset])
        # safetensors writes an array's memory as it lies, so a transposed one must be copied.
        weights = {name: np.ascontiguousarray(array) for name, array in self.weights.items()}
        path.write_bytes(safetensors.numpy.save(weights, {"inputs": inputs}))

    def __call__(self, candidates: Candidates) -> np.ndarray:
        return expit(self.log_odds(candidates))

    def log_odds(self, candidates: Candidates) -> np.ndarray:
        hidden = side_by_side([candidates[name] for name in self.features])
        for layer in ("first", "second"):
            hidden = np.maximum(hidden @ self.weights[layer] + self.weights[f"{layer}_bias"], 0)
        correction = hidden @ self.weights["last"] + self.weights["last_bias"]
        return candidates[self.offset] + self._trust(candidates) * correction

    def _trust(self, candidates: Candidates) -> np.ndarray | float:
        """Return how far to follow the layers, which mislead on text unlike all that they saw."""
        if "centroids" not in self.weights:
            return 1.0
        cosines = (candidates["shipped_document_vector"] @ self.weights["centroids"]).max(axis=1)
        cosines += self.weights["allowance_for_posts"] * candidates["conversational"]
        return np.interp(cosines, _COSINES, _TRUST)


def side_by_side(columns: list[np.ndarray]) -> np.ndarray:
    """Return one row of numbers for each candidate."""
    return np.concatenate([c.reshape(len(c), -1) for c in columns], axis=1, dtype=np.float32)
