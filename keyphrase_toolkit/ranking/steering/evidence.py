"""The sources of a vocabulary's terms, and the features by which a term is judged.

A candidate's `term` is its row in the `TermIndex`.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from keyphrase_toolkit.index.lookup import values_at
from keyphrase_toolkit.index.sparse import cells_of, largest, values_in
from keyphrase_toolkit.ranking.batch import Batch, per_batch
from keyphrase_toolkit.ranking.candidates import Candidates, feature, owners_of
from keyphrase_toolkit.ranking.pipeline import source
from keyphrase_toolkit.ranking.steering.meaning import TermVectors, term_vectors
from keyphrase_toolkit.ranking.steering.stems import name_stems, stem_counts
from keyphrase_toolkit.ranking.steering.terms import Kind, TermIndex, index_of, qualifier_of
from keyphrase_toolkit.text.analysis import Analysis, Occurrence

_BY_STEMS, _BY_MEANING = 50, 30
_COMMON_WORD = 5e-5
_USUAL_RELATEDNESS, _CLOSE, _CLOSE_WEIGHT = 0.3, 0.45, 5
_OPENING = 1500
"""The characters that a transformer is given, which is more than it reads."""


def index_for(batch: Batch) -> TermIndex:
    return index_of(batch.options.vocabulary, batch.language)


def proposing(batch: Batch, rows: list[np.ndarray]) -> Candidates:
    """Return a table of these terms for each document."""
    return Candidates(batch, owners_of(rows), term=np.concatenate(rows).astype(int))


def best_cells(scores: csr_array, count: int) -> list[np.ndarray]:
    """Return the columns of each row's highest cells; ties go to the earlier."""
    best = []
    for a, b in pairwise(scores.indptr.tolist()):
        values, columns = scores.data[a:b], scores.indices[a:b]
        kept = values >= values[largest(values, count)[-1:]]  # all that tie with the last
        best.append(columns[kept][np.lexsort((columns[kept], -values[kept]))][:count])
    return best


# The places that name a term


class Naming(NamedTuple):
    """How a document names a term. All is 0 for one that it does not name."""

    is_named: float = 0
    named_in_title: float = 0
    log_namings: float = 0
    named_early: float = 0
    named_alone: float = 0
    """The share of its places that lie inside no longer name."""
    homonyms: float = 0
    """The log of how many terms those places name."""
    other_case: float = 0
    """The share of its places in small letters, where only a capital would mark a noun."""
    common_abroad: float = 0
    """Its label is of another language, and a common word in this one: the German "Held"."""
    only_modifies: float = 0
    """It is one word that recurs, always before the same other: "Siegel" in "Siegel forms"."""


@per_batch
def matches_of(batch: Batch) -> list[dict[int, list[Occurrence]]]:
    return list(map(index_for(batch).matches, batch.analyses))


@per_batch
def namings_of(batch: Batch) -> list[dict[int, Naming]]:
    index = index_for(batch)
    return [_namings(index, *pair) for pair in zip(batch.analyses, matches_of(batch), strict=True)]


def _namings(
    index: TermIndex, analysis: Analysis, matches: dict[int, list[Occurrence]]
) -> dict[int, Naming]:
    places: dict[int, set[Occurrence]] = defaultdict(set)
    kinds: dict[int, set[int]] = defaultdict(set)
    for name, occurrences in matches.items():
        row = int(index.rows[name])
        places[row].update(occurrences)
        kinds[row].add(int(index.kinds[name]))
    sharing = Counter(place for found in places.values() for place in found)
    inner = {
        (first, last)
        for start, end in sharing
        for first in range(start, end)
        for last in range(first + 1, end + 1)
        if last - first < end - start
    }
    language = index.language
    namings = {}
    for row, found in places.items():
        first, label = min(found)[0], index.terms[row].label
        is_foreign = index.has_foreign_labels and kinds[row] == {Kind.LABEL} and label.isalpha()
        small = sum(analysis.forms[end - 1].islower() for _, end in found) / len(found)
        namings[row] = Naming(
            is_named=1,
            named_in_title=first < analysis.title_length,
            log_namings=math.log(len(found)),
            named_early=1 / (1 + first / 20),
            named_alone=len(found - inner) / len(found),
            homonyms=math.log(min(sharing[place] for place in found)),
            other_case=small * (language.code == "de" and not label.islower()),
            common_abroad=is_foreign and language.frequency(label.lower()) > _COMMON_WORD,
            only_modifies=_only_modifies(found, analysis),
        )
    return namings


def _only_modifies(places: set[Occurrence], analysis: Analysis) -> bool:
    if len(places) < 2 or any(end - start > 1 or end == len(analysis) for start, end in places):
        return False
    following = {analysis.forms[end].lower() for _, end in places}
    return len(following) == 1 and any(analysis.terms_in(following))


@source
def named_terms(batch: Batch) -> Candidates:
    return proposing(batch, [np.array(list(namings), int) for namings in namings_of(batch)])


@feature
def naming(candidates: Candidates) -> np.ndarray:
    """A column for each field of `Naming`, each of which is also a feature of its own."""
    namings, unnamed = namings_of(candidates.batch), Naming()
    pairs = zip(candidates.owners.tolist(), candidates["term"].tolist(), strict=True)
    cells = [namings[owner].get(term, unnamed) for owner, term in pairs]
    return np.array(cells, np.float32).reshape(-1, len(unnamed))


def _column_of(name: str, column: int) -> Callable[[Candidates], np.ndarray]:
    return lambda candidates: candidates[name][:, column]


feature.update({name: _column_of("naming", n) for n, name in enumerate(Naming._fields)})


# Its words, wherever they stand


class Shares(NamedTuple):
    """For each document and name, the share of the name's stems that the document has."""

    words_in_title: csr_array
    words_in_text: csr_array
    parts_in_title: csr_array
    parts_in_text: csr_array
    parts_repeated: csr_array
    """Each stem counts by the log of how often it stands there."""


@per_batch
def stems_in(batch: Batch) -> tuple[list[Counter[str]], list[Counter[str]]]:
    """Return the stems of each title, and of each whole document."""
    titles = [stem_counts(a.forms[: a.title_length], batch.language) for a in batch.analyses]
    return titles, [stem_counts(a.forms, batch.language) for a in batch.analyses]


@per_batch
def shares_of(batch: Batch) -> Shares:
    stems = name_stems(index_for(batch))
    titles, texts = map(stems.counts, stems_in(batch))
    shares = Shares(
        titles.sign() @ stems.words,
        texts.sign() @ stems.words,
        titles.sign() @ stems.parts,
        texts.sign() @ stems.parts,
        texts.log1p() @ stems.parts,
    )
    for matrix in shares:
        matrix.sort_indices()
    return shares


@source
def terms_by_stems(batch: Batch) -> Candidates:
    index, shares = index_for(batch), shares_of(batch)
    rough = (shares.parts_repeated + shares.parts_in_title) * shares.parts_in_text
    rough.data *= np.sqrt(name_stems(index).rarities[rough.indices])
    return proposing(batch, [index.rows[n] for n in best_cells(rough, max(_BY_STEMS, batch.count))])


@feature
def best_name(candidates: Candidates) -> np.ndarray:
    """The term's name of which the document has most, or -1 if it has none in this language."""
    by_term = names_by_term(index_for(candidates.batch))
    cells, sizes = cells_of(by_term, candidates["term"])
    names, rows = by_term.indices[cells], np.repeat(np.arange(len(candidates)), sizes)
    best = np.full(len(candidates), -1)
    if len(names):
        shares = shares_of(candidates.batch)
        held = sum(
            s[candidates.owners[rows], names]
            for s in (shares.parts_in_text, shares.parts_repeated / 100)
        )
        order = np.lexsort((-index_for(candidates.batch).kinds[names], held))
        best[rows[order]] = names[order]
    return best


@feature
def name_kind(candidates: Candidates) -> np.ndarray:
    return values_at(index_for(candidates.batch).kinds, candidates["best_name"], Kind.LABEL)


@feature
def by_synonym(candidates: Candidates) -> np.ndarray:
    """Where the labels are in another language, synonyms are the usual way, and so no doubt."""
    is_foreign = index_for(candidates.batch).has_foreign_labels
    return (candidates["name_kind"] == Kind.SYNONYM) & (not is_foreign)


@feature
def lacks_qualifier(candidates: Candidates) -> np.ndarray:
    """Whether the text has "Mercury", but no word of the qualifier of "Mercury (Planet)"."""
    batch, index = candidates.batch, index_for(candidates.batch)
    lacks, texts = candidates["name_kind"] == Kind.UNQUALIFIED, stems_in(batch)[1]
    for row in np.flatnonzero(lacks):
        term, stems = index.terms[candidates["term"][row]], texts[candidates.owners[row]]
        qualifiers = " ".join(map(qualifier_of, (term.label, *term.synonyms)))
        lacks[row] = not any(stem in stems for stem in index.key(qualifiers).split())
    return lacks


@feature
def doubt(candidates: Candidates) -> np.ndarray:
    """How far the text seems to mean something else by the name: 1 is likely, and 2 is sure."""
    halves = [candidates[name] / 2 for name in ("by_synonym", "common_abroad")]
    wholes = [candidates[name] for name in ("lacks_qualifier", "other_case", "only_modifies")]
    # A word of another language that only modifies one of this is somebody's name.
    is_foreign = index_for(candidates.batch).has_foreign_labels & (
        candidates["name_kind"] == Kind.LABEL
    )
    return np.maximum.reduce(wholes + halves) + is_foreign * candidates["only_modifies"]


@lru_cache(maxsize=8)
def names_by_term(index: TermIndex) -> csr_array:
    names = np.arange(len(index.texts))
    return csr_array((names + 1, (index.rows, names)), shape=(len(index.terms), len(names)))


@feature
def shares(candidates: Candidates) -> np.ndarray:
    """A column for each field of `Shares`, and then for `rarity` and `log_holding_names`."""
    stems, names = name_stems(index_for(candidates.batch)), candidates["best_name"]
    cells, has = np.zeros((len(candidates), len(Shares._fields) + 2), np.float32), names >= 0
    if has.any():
        owners, names = candidates.owners[has], names[has]
        found = [values_in(matrix, owners, names) for matrix in shares_of(candidates.batch)]
        cells[has] = np.stack(
            [*found, np.log1p(stems.rarities[names]), np.log(stems.holders[names])], 1
        )
    return cells


feature.update(
    {
        name: _column_of("shares", n)
        for n, name in enumerate([*Shares._fields, "rarity", "log_holding_names"])
    }
)


# Its meaning


def vectors_for(batch: Batch) -> TermVectors | None:
    return term_vectors(index_for(batch), batch.embedder)


@per_batch
def _document_vectors(batch: Batch, terms: TermVectors) -> tuple[np.ndarray, np.ndarray]:
    """Return a vector for each title, and for each whole document."""
    documents, end = [a.document for a in batch.analyses], None if terms.is_static else _OPENING
    wholes = terms.embedder.embed([f"{d.title}. {d.text[:end]}".lstrip(". ") for d in documents])
    titles = terms.embedder.embed([d.title[:end] for d in documents])
    return np.where([[bool(d.title.strip())] for d in documents], titles, wholes), wholes


@source
def terms_by_meaning(batch: Batch) -> Candidates:
    return nearest_terms(batch, vectors_for(batch))


def nearest_terms(batch: Batch, terms: TermVectors | None) -> Candidates:
    if terms is None:
        return Candidates(batch, [])
    cosines = np.add(*_document_vectors(batch, terms)) @ terms.vectors.T
    return proposing(batch, [largest(row, max(_BY_MEANING, batch.count)) for row in cosines])


@feature
def meanings(candidates: Candidates) -> np.ndarray:
    return relatedness_to(candidates, vectors_for(candidates.batch))


def relatedness_to(candidates: Candidates, terms: TermVectors | None) -> np.ndarray:
    """Return how related each term is to the title, and to the document; 0 with no vectors."""
    if terms is None:
        return np.zeros((len(candidates), 2), np.float32)
    vectors = terms.vectors[candidates["term"]]
    cosines = [
        np.einsum("ij,ij->i", vectors, documents[candidates.owners])
        for documents in _document_vectors(candidates.batch, terms)
    ]
    return terms.embedder.relatedness(np.stack(cosines, axis=1))


feature.update(
    {name: _column_of("meanings", n) for n, name in enumerate(["meant_by_title", "meant_by_text"])}
)


@feature
def meaning(candidates: Candidates) -> np.ndarray:
    """Their mean, less what is usual among candidates, so that it is 0 with no vectors too."""
    meant, terms = candidates["meanings"].mean(axis=1), vectors_for(candidates.batch)
    if terms is None:
        return meant
    # A transformer's nearest terms may be right with no word in common; word vectors' seldom are.
    closeness = 0 if terms.is_static else _CLOSE_WEIGHT * (meant - _CLOSE).clip(min=0)
    return meant - _USUAL_RELATEDNESS + closeness


# Its neighbours in the vocabulary


@lru_cache(maxsize=8)
def links_of(index: TermIndex) -> csr_array:
    """Return 1 where one term is broader or narrower than another, or related to it."""
    row_of, size = index.row_of, len(index.terms)
    ends = np.array([(row_of[a], row_of[b]) for a, b in index.vocabulary.links], int).reshape(-1, 2)
    links = csr_array((np.ones(len(ends), np.float32), tuple(ends.T)), shape=(size, size))
    return (links + links.T).sign()


@per_batch
def _named_neighbours(batch: Batch) -> csr_array:
    named, links = named_terms(batch), links_of(index_for(batch))
    cells = np.ones(len(named), np.float32), (named.owners, named["term"])
    return (csr_array(cells, shape=(len(batch), links.shape[0])) @ links).sorted_indices()


@source
def linked_terms(batch: Batch) -> Candidates:
    """The terms that lie beside several of those that are named."""
    counts = _named_neighbours(batch)
    return proposing(batch, best_cells(counts * (counts > 1), _BY_MEANING))


@feature
def named_neighbours(candidates: Candidates) -> np.ndarray:
    return np.log1p(_named_neighbours(candidates.batch)[candidates.owners, candidates["term"]])
