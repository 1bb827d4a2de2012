"""Training the built-in model's ranker on the pipeline's own candidates and features."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import NamedTuple

import numpy as np
import torch
from sklearn.cluster import KMeans
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.settings import BUILT_IN_VECTORS
from keyphrase_toolkit.evaluation.metrics import Gold
from keyphrase_toolkit.index.embedding import Embedder
from keyphrase_toolkit.index.static_embedding import load_static_embedder, unit
from keyphrase_toolkit.ranking.candidates import Candidates
from keyphrase_toolkit.ranking.pipeline import Pipeline
from keyphrase_toolkit.runtime.progress import document_batches
from keyphrase_toolkit.supervised.built_in.ranker import Ranker, side_by_side

# Documents are read in groups of these sizes, each with its own texts as the bank; 0 has no bank.
BANK_SIZES = (30, 0, 3, 150, 0, 10, 600, 0, 60, 2000)
_WITH_NO_BANK = 400
_BATCH = 1024

SILVER = "model-labelled"
SHARES = {
    "acm-cr": 3,
    "inspec": 1.4,
    "krapivin": 1.5,
    "theses-en": 2,
    "biomed-en": 0.7,
    "stackexchange": 1.5,
    "news-en": 0.25,
    SILVER: 2,
}
"""Of each batch. A small set is not drawn so often as to be learned by heart."""
POSTS = "stackexchange"
GENEROUS = ("inspec",)
"""Its indexers give thrice the phrases that authors do. A bias that is not kept takes that up."""


@dataclass(frozen=True)
class Design:
    """A network's inputs and size, and how it is trained."""

    numbers: tuple[str, ...]
    offset: str
    vectors: tuple[str, ...] = ()
    widths: tuple[int, int] = (128, 32)
    steps: int = 4000
    rate: float = 3e-3
    decay: float = 0.2
    dropout: float = 0.25
    """Of each vector's cells."""
    blind: float = 0.4
    """The share of phrases that are shown with no vectors, so that the rest must do."""


class Examples(NamedTuple):
    """A row for each candidate."""

    numbers: np.ndarray
    vectors: np.ndarray
    offset: np.ndarray
    right: np.ndarray
    documents: np.ndarray

    def take(self, rows: np.ndarray) -> "Examples":
        return Examples(*(column[rows] for column in self))


def tables_of(
    documents: Sequence[kptk.Document], pipeline: Pipeline, embedder: Embedder | None = None
) -> Iterator[Candidates]:
    """Yield the candidates of each batch, against banks of every size."""
    done = 0
    for size in cycle(BANK_SIZES):
        group = documents[done : done + (size or min(_WITH_NO_BANK, len(documents) // 12 + 1))]
        if not group:
            return
        done += len(group)
        bank = (
            kptk.PhraseBank.build(group, preset="fast", embed_rare=False, progress=False)
            if size
            else None
        )
        extractor = kptk.UnsupervisedExtractor(bank, preset="fast")
        for documents_at_once in document_batches(group, 128):
            batch = extractor.batch(documents_at_once)
            yield pipeline.candidates(batch.changed(embedder=embedder or batch.embedder))


def examples_of(tables: Iterator[Candidates], design: Design) -> Examples:
    parts, done = [], 0
    for table in tables:
        golds = [Gold(analysis.document) for analysis in table.batch.analyses]
        if len(table):
            phrases = zip(map(golds.__getitem__, table.owners), table["text"], strict=True)
            none = [np.empty((len(table), 0))]
            parts.append(
                Examples(
                    side_by_side([table[name] for name in design.numbers]),
                    side_by_side([table[name] for name in design.vectors] + none).astype(
                        np.float16
                    ),
                    table[design.offset].astype(np.float32),
                    np.array(
                        [gold.key_of(text) in gold.wanted["present"] for gold, text in phrases]
                    ),
                    table.owners + done,
                )
            )
        done += len(golds)
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def train_ranker(sets: Mapping[str, Examples], design: Design) -> Ranker:
    """Draw each set's examples by its share of `SHARES`."""
    torch.manual_seed(0)
    random, names = np.random.default_rng(0), list(sets)
    numbers, vectors = (part.shape[1] for part in sets[names[0]][:2])
    first, second = nn.Linear(numbers + vectors, design.widths[0]), nn.Linear(*design.widths)
    last = nn.Linear(design.widths[1], 1)
    layers = nn.Sequential(first, nn.ReLU(), second, nn.ReLU(), last, nn.Flatten(0))
    nn.init.zeros_(last.weight)
    generosity = nn.Parameter(torch.zeros(()))
    optimiser = torch.optim.AdamW([*layers.parameters(), generosity], weight_decay=design.decay)

    counts = [round(_BATCH * SHARES[name] / sum(map(SHARES.__getitem__, names))) for name in names]
    is_generous = torch.from_numpy(np.repeat([name in GENEROUS for name in names], counts))
    for step in range(design.steps):
        rows = (
            random.integers(len(sets[n].right), size=c) for n, c in zip(names, counts, strict=True)
        )
        drawn = zip(*map(Examples.take, sets.values(), rows), strict=True)
        batch = Examples(*map(np.concatenate, drawn))
        shown = torch.rand(len(batch.right), 1) >= design.blind
        cells = (torch.rand(vectors) >= design.dropout) / (1 - design.dropout)
        inputs = [torch.from_numpy(batch.numbers), torch.from_numpy(batch.vectors) * cells * shown]
        log_odds = torch.from_numpy(batch.offset) + layers(torch.cat(inputs, 1))
        right = torch.from_numpy(batch.right).float()
        binary_cross_entropy_with_logits(log_odds + generosity * is_generous, right).backward()
        optimiser.param_groups[0]["lr"] = design.rate * min(step / 50, 1 - step / design.steps)
        optimiser.step()
        optimiser.zero_grad()

    weights = {}
    for name, layer in {"first": first, "second": second, "last": last}.items():
        weights[name] = layer.weight.detach().numpy().T.squeeze().copy()
        weights[f"{name}_bias"] = layer.bias.detach().numpy()
    if design.vectors:
        weights["centroids"] = np.hstack(list(map(_centroids, sets.values())))
        # Posts are short and on any subject, so even familiar ones lie far from every centroid.
        weights["allowance_for_posts"] = np.array([0.15 * (POSTS in sets)], np.float32)
    return Ranker((*design.numbers, *design.vectors), design.offset, weights)


def _centroids(examples: Examples) -> np.ndarray:
    """Return a column for each cluster of a set's documents. Their vector is the last of a row."""
    firsts = np.unique(examples.documents, return_index=True)[1][:3000]
    vectors = examples.vectors[firsts, -load_static_embedder(BUILT_IN_VECTORS).dimensions :]
    clusters = KMeans(np.clip(len(firsts) // 10, 1, 16), n_init=1, random_state=0)
    return unit(clusters.fit(vectors.astype(np.float32)).cluster_centers_).T


WORDS = Design(
    numbers=("places", "bank_statistics", "word_statistics", "word_classes", "centrality"),
    vectors=("word_vectors", "shipped_document_vector"),
    offset="hand_set_log_odds",
)
TRANSFORMER = Design(
    numbers=("transformer_view",), offset="word_log_odds", widths=(16, 8), steps=1500, decay=0.5
)
GENERAL = Design(
    numbers=("places", "bank_statistics", "general_view"),
    offset="unsupervised_log_odds",
    widths=(32, 16),
    steps=2000,
    decay=0.5,
)
