"""Present candidates as objects, for a scorer that a user writes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields

import numpy as np

from keyphrase_toolkit.core.errors import SettingError
from keyphrase_toolkit.core.keyphrase import Span
from keyphrase_toolkit.ranking.candidates import Candidates
from phrase_bank.parts import BANK


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidate:
    """A phrase of a document, with what a scorer may weigh.

    What comes from the bank leaves the document itself out, so it makes no difference whether
    the bank holds it.

    >>> import keyphrase_toolkit as kptk
    >>> [kiln] = kptk.UnsupervisedExtractor(preset="fast").candidates("The kiln is a kiln.")
    >>> kiln.text, kiln.count, kiln.position
    ('kiln', 2, 1)
    """

    text: str
    key: str
    spans: tuple[Span, ...]
    words: int
    """Without the function words inside it, except in English."""
    count: int
    """Occurrences in the document, also inside longer phrases."""
    position: int
    """Words and marks before the first occurrence."""
    in_title: bool
    """With no title: among the first twelve words."""
    has_acronym: bool
    """The text abbreviates it, as in "heart rate (HR)"."""
    conversational: bool
    """The document reads as a post or a ticket does, with "I", "my" and questions."""
    document_words: int
    bank_documents: int
    document_frequency: int
    """How many of the bank's documents hold it."""
    commonness: float
    """For a single word, powers of ten by which general text uses it more than a rare word."""
    completeness: float
    """1 if it is a whole noun phrase here; for a part of one, how often it is whole in the bank.

    A loose phrase, such as two nouns joined by "de la", nears 1 as it recurs.
    """
    title_rate: float
    """The share of the documents holding it that have it in their title, smoothed."""
    neighbour_share: float
    """The weighted share of the most similar documents that hold it."""
    source: str = BANK
    """`generator` if the noun-phrase pattern missed it."""
    similarity: float = 0.0
    """The cosine of its vector and the document's."""
    relatedness: float = 0.0
    """`similarity`, rescaled so that unrelated texts get about 0 with any model."""


def as_objects(candidates: Candidates) -> list[Candidate]:
    names = [field.name for field in fields(Candidate)]
    # The feature `conversational` is for posts alone.
    columns = ["informal" if name == "conversational" else name for name in names]
    rows = candidates.each(*columns) if len(candidates) else ()
    return [Candidate(**dict(zip(names, cells, strict=True))) for _, *cells in rows]


def scores_by(
    scorer: Callable[[Sequence[Candidate]], Iterable[float]], candidates: Candidates
) -> np.ndarray:
    """Call a user's scorer with each document's candidates, and check what it returns."""
    phrases, column = as_objects(candidates), np.zeros(len(candidates))
    for rows in candidates.by_document():
        scores = [float(score) for score in scorer(phrases[rows])] if phrases[rows] else []
        if len(scores) != len(phrases[rows]) or not all(0 <= score <= 1 for score in scores):
            raise SettingError(
                f"the scorer gave {len(scores)} scores for {len(phrases[rows])} candidates, from "
                f"{min(scores, default=None)} to {max(scores, default=None)}",
                "Return one number from 0 to 1 for each candidate",
            )
        column[rows] = scores
    return column
