"""A trained model's parts as sources: the tagger, the generator and the label memory."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from keyphrase_toolkit.index.sparse import best_in_groups
from keyphrase_toolkit.index.votes import Votes
from keyphrase_toolkit.ranking.batch import Batch, per_batch
from keyphrase_toolkit.ranking.candidates import Candidates, owners_of
from keyphrase_toolkit.ranking.pipeline import source
from keyphrase_toolkit.supervised.memory import LabelMemory
from keyphrase_toolkit.supervised.threshold import MOST_CHOSEN

if TYPE_CHECKING:  # these import torch, which a model with no network does without
    from keyphrase_toolkit.supervised.generator.model import Generator
    from keyphrase_toolkit.supervised.generator.search import Generated
    from keyphrase_toolkit.supervised.tagger.model import Tagger

TAGGER, MEMORY, GENERATOR, SUGGESTER = "tagger", "memory", "generator", "suggester"
"""Values of `Keyphrase.source`."""
NO_NOUN_PHRASE = {"present": True, "wholes": 0, "alone": False, "plain": False}
"""The columns that the grammar gives, for a present phrase that it did not find."""

_MOST_RECALLED = 300
# Many of the tagger's best phrases are near-duplicates of each other.
_SPARE = 30


@dataclass(frozen=True)
class ModelParts:
    """Those that are in use. With no `ranker`, the tagger's phrases are read from its tags."""

    tagger: "Tagger | None"
    generator: "Generator | None"
    memory: LabelMemory | None
    ranker: bool = True
    beam: int = 1

    @property
    def absent_rescorer(self) -> str:
        return "memory" if self.generator is None else "beam" if self.beam > 1 else "greedy"


@source
def tagger(batch: Batch) -> Candidates:
    """The tagger's best phrases, best first."""
    parts, count = batch[ModelParts], max(batch.count + _SPARE, MOST_CHOSEN)
    assert parts.tagger
    most, lists = batch.cache.get((tagger, parts.ranker), (0, []))
    if most < count:  # longer lists serve a later call for shorter ones
        lists = parts.tagger.phrases(
            [a.compact for a in batch.analyses], count, ranker=parts.ranker
        )
        batch.cache[tagger, parts.ranker] = count, lists
    phrases = [phrase for phrases in lists for phrase in phrases]
    return Candidates(
        batch,
        owners_of(lists),
        key=[phrase.key for phrase in phrases],
        score=np.array([phrase.score for phrase in phrases]),
        tagged=[
            list(map(analysis.occurrence_at, phrase.spans))
            for analysis, phrases in zip(batch.analyses, lists, strict=True)
            for phrase in phrases
        ],
        source=TAGGER,
        **NO_NOUN_PHRASE,
    )


@source
def generator(batch: Batch) -> Candidates:
    """The generator's phrases that the document lacks."""
    lists = _generated(batch, batch[ModelParts].beam)
    phrases = [phrase for phrases in lists for phrase in phrases]
    return Candidates(
        batch,
        owners_of(lists),
        key=[phrase.key for phrase in phrases],
        text=[phrase.text for phrase in phrases],
        present=False,
        mean_probability=np.array([phrase.score for phrase in phrases]),
        probability=np.array([phrase.probability for phrase in phrases]),
        is_best_of_unit=np.array([phrase.leads for phrase in phrases], float),
        is_generated=1.0,
    )


@source
def neighbours_labels(batch: Batch) -> Candidates:
    """The labels for which the most similar training documents vote most."""
    votes = votes_of(batch)
    best = best_in_groups(votes.owners, votes.shares, _MOST_RECALLED)
    return _labels(batch, votes.owners[best], votes.rows[best]).with_columns(is_recalled=1.0)


@source
def scattered_labels(batch: Batch) -> Candidates:
    """The commonest labels whose words the text has."""
    rows = list(map(memory_of(batch).scattered, batch.analyses))
    return _labels(batch, owners_of(rows), np.concatenate(rows)).with_columns(is_scattered=1.0)


def memory_of(batch: Batch) -> LabelMemory:
    memory = batch[ModelParts].memory
    assert memory
    return memory


@per_batch
def votes_of(batch: Batch) -> Votes:
    return memory_of(batch).votes(batch.analyses)


@per_batch
def _generated(batch: Batch, beam: int) -> list[list["Generated"]]:
    from keyphrase_toolkit.supervised.generator.inputs import opening_of
    from keyphrase_toolkit.supervised.generator.search import absent_phrases

    model = batch[ModelParts].generator
    assert model
    openings = [
        opening_of(a.compact, model.backbone.splitter, model.settings)[0] for a in batch.analyses
    ]
    return [
        # Function words alone give no ground for a guess.
        absent_phrases(hypotheses, model.lexicon, analysis) if analysis.terms else []
        for analysis, hypotheses in zip(
            batch.analyses, model.hypotheses(openings, beam), strict=True
        )
    ]


def _labels(batch: Batch, owners: np.ndarray, rows: np.ndarray) -> Candidates:
    memory = memory_of(batch)
    keys, texts = (memory.labels[name].take(rows).to_pylist() for name in ("key", "text"))
    hashes = memory.column("hash")[rows]
    return Candidates(batch, owners, key=keys, text=texts, key_hash=hashes, present=False)
