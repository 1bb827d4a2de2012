"""A smaller suggester for a user's model: the labels nearest their subject, in fewer dimensions."""

from collections.abc import Sequence

import numpy as np

from keyphrase_toolkit.index.sparse import largest
from keyphrase_toolkit.supervised.built_in.suggester import DocumentWords, Suggester
from keyphrase_toolkit.text.analysis import Analysis

_LABELS, _STEMS, _DIMENSIONS = 3500, 6000, 64
_MOST_READ = 200
# A low power lets a label that suits many documents a little outweigh one that suits one well.
_POWER = 0.2
_BY_LABEL = "absent_bias label_bias label_facts label_stems typical_stems typical_weights"


def compressed(suggester: Suggester, analyses: Sequence[Analysis]) -> Suggester:
    """Return one of about a fifth of the size, for documents like these."""
    arrays = dict(suggester.arrays)
    bags = suggester.bags(list(map(DocumentWords.of, analyses[:_MOST_READ])))
    fit = np.exp(_POWER * (suggester.log_shares(bags)[0] + arrays["absent_bias"])).mean(axis=0)
    labels = np.sort(largest(fit, _LABELS))
    for name in _BY_LABEL.split():
        arrays[name] = arrays[name][labels]
    for name, lines in (("keys", suggester.keys), ("texts", suggester.texts)):
        arrays[name] = np.frombuffer("\n".join(lines[n] for n in labels).encode(), np.uint8)

    # What a stem adds to the average document: its weight there, times the root of its frequency.
    importance = arrays["idf"] * np.exp(-arrays["idf"] / 2)
    importance[bags.stems] *= 2
    stems = np.union1d(0, largest(importance, _STEMS))  # the vector of row 0 is nothing
    arrays["vector_rows"] = np.zeros(len(importance), np.uint16)
    arrays["vector_rows"][stems] = np.arange(len(stems))

    of_labels, of_stems = (
        arrays[f"{kind}_vectors"][rows] * arrays[f"{kind}_scales"][rows, None]
        for kind, rows in (("label", labels), ("stem", stems))
    )
    factors = _low_rank(of_labels, of_stems, importance[stems])
    for kind, vectors in zip(("label", "stem"), factors, strict=True):
        scales = (np.abs(vectors).max(axis=1) / 127).clip(min=1e-12)
        arrays[f"{kind}_vectors"] = np.rint(vectors / scales[:, None]).astype(np.int8)
        arrays[f"{kind}_scales"] = scales.astype(np.float32)
    return Suggester(arrays)


def _low_rank(
    labels: np.ndarray, stems: np.ndarray, importance: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return shorter vectors whose products stay nearest to those of the given ones."""
    weighted = stems * importance[:, None]
    root = np.linalg.cholesky(weighted.T @ weighted + 1e-6 * np.eye(stems.shape[1]))
    squares, axes = np.linalg.eigh(root.T @ (labels.T @ labels) @ root)
    axes, balance = axes[:, -_DIMENSIONS:], squares[-_DIMENSIONS:] ** 0.25
    return labels @ (root @ axes / balance), stems @ (np.linalg.solve(root.T, axes) * balance)
