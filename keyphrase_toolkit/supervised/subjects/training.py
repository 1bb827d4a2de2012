"""Training a subject model. Its ranker learns from records that the classifier has not seen."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.core.settings import BUILT_IN_VECTORS
from keyphrase_toolkit.core.vocabulary import as_vocabulary
from keyphrase_toolkit.index.static_embedding import load_static_embedder
from keyphrase_toolkit.ranking.batch import Batch
from keyphrase_toolkit.ranking.candidates import Candidates
from keyphrase_toolkit.ranking.steering.evidence import index_for
from keyphrase_toolkit.runtime.garbage import collector_paused
from keyphrase_toolkit.runtime.progress import LABELLING_BATCH, document_batches, progress_bar
from keyphrase_toolkit.supervised.built_in.ranker import Ranker, side_by_side
from keyphrase_toolkit.supervised.subjects.catalogue import Catalogue
from keyphrase_toolkit.supervised.subjects.classifier import Classifier
from keyphrase_toolkit.supervised.subjects.model import PRESETS, Rankers, SubjectModel
from keyphrase_toolkit.text.languages import Language

FEATURES = {
    "fast": (
        *("naming", "shares", "meanings", "by_synonym", "lacks_qualifier", "named_neighbours"),
        *("margin", "term_votes", "term_records", "companionship", "record_size"),
        *("sense_log_odds", "rough_log_odds", "standings"),
    ),
    "default": ("transformer_meanings", "log_odds", "term_records", "is_named", "parts_in_text"),
}
_MOST_RECORDS = {"fast": 4000, "default": 1000}
_FOLDS = 5
_HIDDEN, _STEPS, _EPOCHS, _ROWS, _RATE, _DECAY = 48, 300, 10, 512, 0.004, 0.3
# The ranker sees one in so many of the wrong terms that nothing speaks for, at so much the weight.
_HOPELESS, _ONE_IN = -5.5, 5


class Examples(NamedTuple):
    inputs: np.ndarray
    offsets: np.ndarray
    is_right: np.ndarray
    weights: np.ndarray


def train_subjects(
    documents: Sequence[Document],
    options: Options,
    language: Language,
    preset: str,
    earlier: SubjectModel | None,
    *,
    seed: int,
    progress: bool,
) -> SubjectModel:
    """The documents come in a random order, and have term ids for their keyphrases."""
    vocabulary, parts = as_vocabulary(options.vocabulary or ()), []
    embedder = load_static_embedder(BUILT_IN_VECTORS)  # none of this embeds
    with progress_bar("Reading", "records", len(documents), show=progress) as bar:
        for some in document_batches(documents, 4 * LABELLING_BATCH):
            with collector_paused():
                parts.append(Catalogue.of(Batch(some, language, embedder, options)))
            bar.update(len(some))
    if earlier:
        moves = earlier.moves_to(vocabulary)
        parts.append(earlier.catalogue if moves is None else earlier.catalogue.moved(moves))
    catalogue = Catalogue.joined(parts)

    def model_of(records: Catalogue) -> SubjectModel:
        return SubjectModel(
            vocabulary, language, records, Classifier.fit(records, progress=progress)
        )

    # A large catalogue needs one fold to hold out enough, and a small one needs them all.
    held = min(len(documents), _MOST_RECORDS["fast"])
    size = min(held, max(len(catalogue) // _FOLDS, 1))
    folds = np.array_split(np.arange(held), round(held / size)) if len(catalogue) > 1 else []
    others = [
        model_of(catalogue.take(np.delete(np.arange(len(catalogue)), rows))) for rows in folds
    ]
    rankers: tuple[Ranker, ...] = ()
    for name in PRESETS[: PRESETS.index(preset) + 1]:
        examples = []
        with progress_bar(
            "Ranking", "records", min(held, _MOST_RECORDS[name]), show=progress
        ) as bar:
            for rows, model in zip(folds, others, strict=True):
                unseen = [documents[row] for row in rows if row < _MOST_RECORDS[name]]
                extractor = replace(model, rankers=rankers).extractor(options, name)
                for some in document_batches(unseen, LABELLING_BATCH):
                    with collector_paused():
                        table = extractor.pipelines.present.candidates(extractor.batch(some))
                        examples += [_examples(table, name, rankers)] if len(table) else []
                    bar.update(len(some))
        rankers += (_fit_ranker(FEATURES[name], examples, np.random.default_rng(seed)),)
    return replace(model_of(catalogue), rankers=rankers)


def _examples(table: Candidates, preset: str, rankers: Sequence[Ranker]) -> Examples:
    offsets, terms = Rankers(rankers).log_odds(table), index_for(table.batch).terms
    pairs = [(a.document, terms[row].id) for a, row in table.each("term")]
    is_right = np.array([id in d.keyphrases for d, id in pairs])
    is_known = is_right | [not d.partial or id in d.rejected for d, id in pairs]
    is_hopeless = ~is_right & (offsets < _HOPELESS)
    kept = is_known & (~is_hopeless | (np.arange(len(table)) % _ONE_IN == 0))
    table = table.with_columns(log_odds=offsets)
    inputs = side_by_side([table[name] for name in FEATURES[preset]])
    return Examples(
        inputs[kept], offsets[kept], is_right[kept], np.where(is_hopeless, _ONE_IN, 1)[kept]
    )


def _fit_ranker(
    features: tuple[str, ...], batches: Sequence[Examples], random: np.random.Generator
) -> Ranker:
    """Fit by AdamW. The layers begin by adding nothing, and few examples leave them near that."""
    if not sum(batch.is_right.sum() for batch in batches):
        return Ranker((), "log_odds", {})
    inputs, offsets, is_right, weights = map(np.concatenate, zip(*batches, strict=True))
    centre, scale = inputs.mean(axis=0), inputs.std(axis=0).clip(min=0.1)
    inputs, shapes = (inputs - centre) / scale, [(inputs.shape[1], _HIDDEN), (_HIDDEN, _HIDDEN)]
    layers = [(random.standard_normal(s) * (2 / s[0]) ** 0.5).astype(np.float32) for s in shapes]
    layers.append(np.zeros((_HIDDEN, 1), np.float32))
    biases = [np.zeros(layer.shape[1], np.float32) for layer in layers]
    parameters = layers + biases
    means, squares = ([np.zeros_like(p) for p in parameters] for _ in range(2))
    steps = max(_EPOCHS * len(inputs) // _ROWS, min(_STEPS, int(is_right.sum())))
    for step in range(1, steps + 1):
        rows = random.integers(len(inputs), size=_ROWS)
        levels = [inputs[rows]]
        for layer, bias in zip(layers[:-1], biases, strict=False):
            levels.append(np.maximum(levels[-1] @ layer + bias, 0))
        chances = expit(offsets[rows] + (levels[-1] @ layers[-1] + biases[-1])[:, 0])
        error = ((chances - is_right[rows]) * weights[rows] / _ROWS).astype(np.float32)[:, None]
        of_layers: list[np.ndarray] = []
        of_biases: list[np.ndarray] = []
        for level, layer in zip(levels[::-1], layers[::-1], strict=True):
            of_layers.insert(0, level.T @ error)
            of_biases.insert(0, error.sum(axis=0))
            error = (error @ layer.T) * (level > 0)
        rate = _RATE * (1 - step / (steps + 1))
        for value, gradient, mean, square in zip(
            parameters, of_layers + of_biases, means, squares, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            spread = np.sqrt(square / (1 - 0.99**step)) + 1e-8
            value -= rate * (mean / (1 - 0.9**step) / spread + _DECAY * value * (value.ndim > 1))
    first = layers[0] / scale[:, None]
    arrays = {"first": first, "first_bias": biases[0] - centre @ first, "second": layers[1]}
    arrays |= {"second_bias": biases[1], "last": layers[2][:, 0], "last_bias": biases[2]}
    return Ranker(features, "log_odds", arrays)
