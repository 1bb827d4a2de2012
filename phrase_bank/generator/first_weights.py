"""A generator's first vectors, from those of the embedding model."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize, pad


def main_directions(embedded: np.ndarray, size: int) -> Tensor:
    """Return the vectors centred, cut down to `size` dimensions, and at unit length."""
    vectors = torch.from_numpy(embedded)
    vectors = vectors - vectors.mean(dim=0)
    _, directions = torch.linalg.eigh(vectors.T @ vectors)
    reduced = vectors @ directions[:, -size:]
    return normalize(pad(reduced, (0, size - reduced.shape[1])), dim=1)
