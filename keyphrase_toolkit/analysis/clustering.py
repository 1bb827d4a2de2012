"""Documents as points, and the clusters that they form."""

import warnings

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.special import softmax
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from keyphrase_toolkit.analysis.counts import Counts

_DIMENSIONS = 50
_PHRASE_WEIGHT = 0.7
_FITTED, _COMPARED = 20_000, 2_000
"""The most documents from which clusters are learned, and from which their number is chosen."""
_STARTS = 10
_TEMPERATURES = np.geomspace(0.08, 0.02, 40, dtype=np.float32)
_MOST_BY_DEFAULT = 30


def document_vectors(counts: Counts) -> np.ndarray:
    """Return unit vectors by latent semantic analysis of the documents' words and phrases.

    That of a document that shares neither with any other is zero.
    """
    phrases = counts.held + counts.chosen + counts.suggested
    blocks = [_weighted(counts.terms, sublinear=True), _PHRASE_WEIGHT * _weighted(phrases)]
    weights = csr_array(hstack(blocks), dtype=np.float32)
    placed = np.flatnonzero(np.diff(weights.indptr))
    vectors = np.zeros((weights.shape[0], _DIMENSIONS), np.float32)
    if len(placed):
        *_, axes = randomized_svd(weights[_sample(placed, _FITTED)], _DIMENSIONS, random_state=0)
        reduced = normalize(weights[placed] @ axes.T)
        # What all the documents have in common tells no two apart.
        vectors[placed, : len(axes)] = normalize((reduced - reduced.mean(axis=0)).round(5))
    return vectors


def centres_of(vectors: np.ndarray, number: int | None) -> np.ndarray:
    """Return the centres of spherical k-means: `number`, unless too few vectors are distinct."""
    vectors = _sample(vectors, _FITTED)
    distinct = len(np.unique(vectors, axis=0))
    if number is None:
        number = _clearest_number(_sample(vectors, _COMPARED), min(distinct - 1, _most(vectors)))
    return _spherical_k_means(vectors, min(number, distinct), _STARTS)


def _most(vectors: np.ndarray) -> int:
    return min(round(1.25 * len(vectors) ** 0.5), _MOST_BY_DEFAULT)


def _clearest_number(vectors: np.ndarray, most: int) -> int:
    """Return the number of clusters with the best silhouette."""

    def silhouette(number: int) -> float:
        labels = (vectors @ _spherical_k_means(vectors, number, 2).T).argmax(axis=1)
        return silhouette_score(vectors, labels, metric="cosine") if labels.any() else -1

    numbers = [n for n in range(2, most + 1) if n <= 12 or n % 3 == 0]
    return max(numbers, key=silhouette, default=2)


def _spherical_k_means(vectors: np.ndarray, number: int, starts: int) -> np.ndarray:
    """Refine k-means by deterministic annealing, which lets smaller clusters draw a little more.

    Otherwise the vague documents gather in one large cluster that is about nothing.
    """
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # of copies among the documents
        k_means = KMeans(number, n_init=starts, random_state=0).fit(vectors)
    centres = normalize(k_means.cluster_centers_)
    for temperature in _TEMPERATURES:
        shares = softmax(vectors @ centres.T / temperature, axis=1)
        shares = normalize(shares / shares.sum(axis=0).clip(1e-3) ** 2, "l1")
        centres = normalize(shares.T @ vectors)
    has_all = len(np.unique((vectors @ centres.T).argmax(axis=1))) == number
    return centres if has_all else normalize(k_means.cluster_centers_)


def _weighted(counts: csr_array, *, sublinear: bool = False) -> csr_array:
    """Return TF-IDF weights for the columns that two or more documents have."""
    shared = counts[:, np.flatnonzero((counts > 0).sum(axis=0) > 1)].astype(np.float32)
    if not shared.nnz:
        return shared
    return csr_array(TfidfTransformer(sublinear_tf=sublinear).fit_transform(shared))


def _sample(rows: np.ndarray, size: int) -> np.ndarray:
    if len(rows) <= size:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), size, replace=False))]
