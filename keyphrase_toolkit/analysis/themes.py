"""Themes: clusters of documents, each with the phrases that go together in them."""

import warnings
from collections.abc import Sequence
from numbers import Integral
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from keyphrase_toolkit.analysis.clustering import centres_of, document_vectors
from keyphrase_toolkit.analysis.counts import Counts
from keyphrase_toolkit.analysis.incidence import Rows
from keyphrase_toolkit.analysis.tables import Table, listed, rounded
from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import KptkWarning, SettingError, spelled

MOST_THEMES = 500
_IN_NAME, _IN_TABLE, _TYPICAL = 3, 12, 3
_HEADING = 100


class Theme(NamedTuple):
    name: str
    concepts: list[int]
    """The columns of those that belong to it more than to any other, the most telling first."""
    size: int
    typical: list[int]
    """The positions of the documents nearest its centre."""


class Themes(NamedTuple):
    themes: list[Theme]
    """The largest first. There are none if the documents have too little in common."""
    of_document: np.ndarray
    """A position in `themes`, or -1 for a document that shares no word with another."""
    members: csr_array
    """A row for each theme, with 1 for each of its documents."""
    similarity: np.ndarray
    """Each document's cosine with the centre of its theme."""
    vectors: np.ndarray


def check_theme_count(number: int | None) -> None:
    if number is not None and not (isinstance(number, Integral) and 1 <= number <= MOST_THEMES):
        option = spelled("themes")
        raise SettingError(
            f"{option} is {number!r}", f"Give a whole number from 1 to {MOST_THEMES}, or none"
        )


def find_themes(counts: Counts, number: int | None = None) -> Themes:
    """Return `number` themes, or as many as stand out most clearly."""
    check_theme_count(number)
    # With more threads, the order of sums would vary, and so might a document's theme.
    with threadpool_limits(1):
        vectors = document_vectors(counts)
        placed = vectors.any(axis=1)
        of_document, similarity = np.full(len(vectors), -1), np.zeros(len(vectors))
        if placed.any():
            cosines = vectors[placed] @ centres_of(vectors[placed], number).T
            of_document[placed] = _by_size(cosines.argmax(axis=1))
            similarity[placed] = cosines.max(axis=1)
    found = of_document.max() + 1
    if number and 0 < found < number:
        message = f"the documents differ enough for only {found} of the {number} themes."
        warnings.warn(message, KptkWarning, stacklevel=2)
    rows = [np.flatnonzero(of_document == theme) for theme in range(found)]
    members = Rows(rows).matrix(len(vectors))
    themes = [
        Theme(
            _name(counts, telling) or f"theme {position + 1}",
            own,
            len(held),
            held[np.argsort(-similarity[held], kind="stable")[:_TYPICAL]].tolist(),
        )
        for position, (held, (own, telling)) in enumerate(
            zip(rows, concepts_of_themes(counts, members), strict=True)
        )
    ]
    return Themes(themes, of_document, members, similarity, vectors)


def theme_table(counts: Counts, found: Themes, documents: Sequence[Document]) -> Table:
    themes = found.themes
    typical = [[documents[row] for row in theme.typical] for theme in themes]
    return Table(
        {
            "theme": range(1, len(themes) + 1),
            "name": [theme.name for theme in themes],
            "documents": [theme.size for theme in themes],
            "share": rounded(found.members.sum(axis=1) / len(documents)),
            "phrases": [
                listed(counts.concepts[column].phrase for column in theme.concepts[:_IN_TABLE])
                for theme in themes
            ],
            "typical_ids": [listed(document.id for document in of) for of in typical],
            "typical_titles": [" | ".join(map(_heading, of)) for of in typical],
        }
    )


def assignment_table(found: Themes, documents: Sequence[Document]) -> Table:
    numbers = found.of_document.tolist()
    return Table(
        {
            "id": [document.id for document in documents],
            "theme": [number + 1 for number in numbers],
            "name": [found.themes[number].name if number >= 0 else "" for number in numbers],
            "similarity": found.similarity.round(3) + 0.0,
            "title": map(_heading, documents),
        }
    )


def _by_size(labels: np.ndarray) -> np.ndarray:
    """Number the clusters from the largest, and those of one size by their first documents."""
    _, firsts, labels, sizes = np.unique(labels, True, True, True)
    return np.lexsort((firsts, -sizes)).argsort()[labels]


def concepts_of_themes(counts: Counts, members: csr_array) -> list[tuple[list[int], list[int]]]:
    """Return each theme's own concepts, and those that may name it, the most telling first."""
    cells = (members @ counts.held).tocoo()
    (theme, column), inside = cells.coords, cells.data
    held, chosen = counts.held.sum(axis=0)[column], counts.chosen.sum(axis=0)[column]
    share = inside / members.sum(axis=1)[theme]
    lift = share / (held / (members.shape[1] + 1))
    # A concept's part in the theme's divergence from the corpus, less if it is seldom a keyphrase.
    scores = share * np.log(lift) * (chosen / held) ** 0.5
    topical = np.isin(column, counts.topical)
    order = np.lexsort((column, -scores, ~topical))
    order = order[scores[order] > 0]
    is_best = np.zeros(len(column), bool)
    is_best[order[np.unique(column[order], return_index=True)[1]]] = True
    found = []
    for number in range(members.shape[0]):
        of_theme = order[theme[order] == number]
        own = of_theme[is_best[of_theme] & topical[of_theme] & (inside[of_theme] > 1)]
        telling = np.concatenate([own, of_theme[~np.isin(of_theme, own)][:_IN_TABLE]])
        kept = own if len(own) >= _IN_NAME else telling[is_best[telling]]
        found.append((column[kept].tolist(), column[telling].tolist()))
    return found


def _name(counts: Counts, columns: Sequence[int]) -> str:
    """Join the first few phrases, but for one that holds an earlier one or is part of it."""
    named: dict[str, str] = {}
    for concept in map(counts.concepts.__getitem__, columns):
        if not any(concept.concept in other or other in concept.concept for other in named):
            named[concept.concept] = concept.phrase
        if len(named) == _IN_NAME:
            break
    return ", ".join(named.values())


def _heading(document: Document) -> str:
    heading = " ".join((document.title.strip() or document.text[: 4 * _HEADING]).split())
    return heading if len(heading) <= _HEADING else heading[: _HEADING - 1] + "…"
