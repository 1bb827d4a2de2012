"""Training the built-in model's ranker on the pipeline's own candidates and features."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

import keyphrase_toolkit as kptk
from keyphrase_toolkit.evaluation.metrics import Gold
from keyphrase_toolkit.ranking.candidates import Candidates
from keyphrase_toolkit.ranking.pipeline import Pipeline
from keyphrase_toolkit.runtime.progress import document_batches
from keyphrase_toolkit.supervised.built_in.features import BUCKETS
from keyphrase_toolkit.supervised.built_in.network import Network, side_by_side

# Documents are read in groups of these sizes, each with its own texts as the bank; 0 has no bank.
BANK_SIZES = (30, 0, 3, 150, 0, 10, 600, 0, 60, 2000)
_WITH_NO_BANK = 400


@dataclass(frozen=True)
class Design:
    """A network's inputs and size, and how it is trained."""

    numbers: tuple[str, ...]
    offset: str
    vectors: tuple[str, ...] = ()
    hashed: str | None = None
    widths: tuple[int, int] = (128, 32)
    embedding: int = 12
    epochs: float = 4
    rate: float = 3e-3
    decay: float = 0.05
    dropout: float = 0.15
    """Of each vector's cells."""
    blind: float = 0.25
    """The share of phrases that are shown with no vectors or words, so that the rest must do."""


class Examples(NamedTuple):
    """A row for each candidate."""

    numbers: np.ndarray
    vectors: np.ndarray
    hashes: np.ndarray
    offset: np.ndarray
    right: np.ndarray
    documents: np.ndarray

    def take(self, rows: np.ndarray) -> "Examples":
        return Examples(*(column[rows] for column in self))


def tables_of(
    documents: Sequence[kptk.Document], pipeline: Pipeline, preset: str = "fast"
) -> Iterator[Candidates]:
    """Yield the candidates of each batch, against banks of every size."""
    done = 0
    for size in cycle(BANK_SIZES):
        group = documents[done : done + (size or min(_WITH_NO_BANK, len(documents) // 12 + 1))]
        if not group:
            return
        done += len(group)
        bank = (
            kptk.PhraseBank.build(group, preset=preset, embed_rare=False, progress=False)
            if size
            else None
        )
        extractor = kptk.UnsupervisedExtractor(bank, preset=preset)
        yield from (pipeline.candidates(extractor.batch(b)) for b in document_batches(group, 128))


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
                    (table[design.hashed] if design.hashed else none[0]).astype(np.int32),
                    table[design.offset].astype(np.float32),
                    np.array(
                        [gold.key_of(text) in gold.wanted["present"] for gold, text in phrases]
                    ),
                    table.owners + done,
                )
            )
        done += len(golds)
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


class _Trained(nn.Module):
    def __init__(self, design: Design, examples: Examples, sets: int) -> None:
        super().__init__()
        self.design = design
        width = (
            sum(part.shape[1] for part in examples[:2])
            + examples.hashes.shape[1] * design.embedding
        )
        self.embeddings = nn.Embedding(BUCKETS, design.embedding, sparse=True)
        self.first, self.second = nn.Linear(width, design.widths[0]), nn.Linear(*design.widths)
        self.last, self.generosity = nn.Linear(design.widths[1], 1), nn.Parameter(torch.zeros(sets))
        for weights in (self.embeddings.weight, self.last.weight):
            nn.init.zeros_(weights)

    def forward(self, batch: Examples) -> torch.Tensor:
        numbers, vectors, hashes, offset = map(torch.from_numpy, batch[:4])
        seeing = torch.rand(len(numbers), 1) >= self.design.blind
        words = self.embeddings(hashes) * (torch.rand(*hashes.shape, 1) > 2 * self.design.dropout)
        cells = torch.rand(vectors.shape[1]) >= self.design.dropout
        lexical = torch.cat(
            [
                vectors.float() * cells / (1 - self.design.dropout),
                words.flatten(1) / (1 - 2 * self.design.dropout),
            ],
            1,
        )
        hidden = self.second(self.first(torch.cat([numbers, lexical * seeing], 1)).relu()).relu()
        return offset + self.last(hidden)[:, 0]


def train_ranker(
    sets: Mapping[str, Examples],
    shares: Mapping[str, float],
    generous: Sequence[str],
    design: Design,
) -> Network:
    """Draw each set's examples by its share. `generous` sets get a bias that is not kept."""
    torch.manual_seed(0)
    random, names = np.random.default_rng(0), list(sets)
    model = _Trained(design, sets[names[0]], len(names))
    dense = [p for name, p in model.named_parameters() if not name.startswith("embeddings")]
    optimisers = [torch.optim.AdamW(dense, design.rate, weight_decay=design.decay)]
    optimisers += (
        [torch.optim.Adagrad(model.embeddings.parameters(), 0.3, initial_accumulator_value=1e-5)]
        if design.hashed
        else []
    )
    counts = [max(round(1024 * shares[name] / sum(shares[n] for n in names)), 1) for name in names]
    owner = torch.from_numpy(np.repeat(np.arange(len(names)), counts))
    is_generous = torch.tensor([name in generous for name in names])
    # A small set is drawn many times over, and its words would be learned by heart.
    steps = int(design.epochs * sum(len(examples.right) for examples in sets.values()) / 1024)
    for step in range(steps):
        drawn = (
            sets[n].take(random.integers(len(sets[n].right), size=c))
            for n, c in zip(names, counts, strict=True)
        )
        batch = Examples(*map(np.concatenate, zip(*drawn, strict=True)))
        log_odds = model(batch) + (model.generosity * is_generous)[owner]
        nn.functional.binary_cross_entropy_with_logits(
            log_odds, torch.from_numpy(batch.right).float()
        ).backward()
        optimisers[0].param_groups[0]["lr"] = design.rate * min(step / 50, 1 - step / steps)
        for optimiser in optimisers:
            optimiser.step()
            optimiser.zero_grad()
    return _exported(model, design)


def _exported(model: _Trained, design: Design) -> Network:
    weights = {}
    for name in ("first", "second", "last"):
        layer = getattr(model, name)
        weights[name], weights[f"{name}_bias"] = (
            layer.weight.detach().numpy().T.squeeze().copy(),
            layer.bias.detach().numpy(),
        )
    if design.hashed:  # stored as bytes, with their scale moved into the first layer
        table = model.embeddings.weight.detach().numpy()
        step = np.abs(table).max() / 127 or 1
        weights["embeddings"] = (table / step).round().astype(np.int8)
        weights["first"][-5 * design.embedding :] *= step
    return Network((*design.numbers, *design.vectors), design.offset, design.hashed, weights)


WORDS = Design(
    numbers=("places", "bank_statistics", "word_statistics", "word_classes", "centrality"),
    vectors=("word_vectors", "shipped_document_vector"),
    hashed="word_hashes",
    offset="hand_set_log_odds",
)
