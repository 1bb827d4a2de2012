"""What a bank's suggester learns: to name a document's phrases when their words are hidden."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, normalize

from keyphrase_toolkit.core.document import stable_hash
from keyphrase_toolkit.index.embedding import Embedder
from keyphrase_toolkit.index.lookup import MISSING, find_rows, hashes_of
from keyphrase_toolkit.index.sparse import bounds_of, largest, values_in
from keyphrase_toolkit.text.languages import ENGLISH
from phrase_bank.features.occurrences import word_commonness
from phrase_bank.features.termhood import termhood_of
from phrase_bank.generator.first_weights import main_directions
from phrase_bank.generator.settings import SuggesterSettings
from phrase_bank.generator.suggester import known_terms, unit_rows
from phrase_bank.privacy import PrivacyRules
from phrase_bank.section import Section
from phrase_bank.shards import ALONE, IN_TITLE

# A term or a supplied label that fewer documents have cannot be learned.
_LEAST_DOCUMENTS = 2
_DRAWN = 3


class Lessons(NamedTuple):
    """The first three have a row for each document that has a label."""

    bags: csr_array
    labels: csr_array
    """How likely each phrase is to be asked for, up to a factor."""
    held: csr_array
    """Its labels and its other phrases, none of which is a wrong answer."""
    terms: np.ndarray
    phrases: pa.Table
    spelling: csr_array
    """Each phrase's terms."""


def make_lessons(
    section: Section,
    rows: np.ndarray,
    supplied: Sequence[Sequence[str]] | None,
    settings: SuggesterSettings,
) -> Lessons:
    """Return those of the bank's documents at `rows`, with their own phrases unless `supplied`."""
    tables, index = section.tables, section.tables.neighbours
    mentions = tables.document_phrases[rows]
    phrases, labels = _own(section, mentions) if supplied is None else _given(section, supplied)
    kept = np.sort(largest(labels.sum(axis=0), settings.phrases))
    phrases, labels = phrases.take(kept), labels[:, kept]
    hashes = phrases["hash"].to_numpy()
    held = labels + known_terms(mentions, tables.counts["hash"], hashes)

    vectors = index.by_document[rows]
    uses = np.bincount(vectors.indices, minlength=len(index.term_hashes))
    commonest = largest(uses, settings.terms)
    terms = index.term_hashes[np.sort(commonest[uses[commonest] >= _LEAST_DOCUMENTS])]
    stems = [set(key.split()) for key in phrases["key"].to_pylist()]
    columns = [find_rows(terms, hashes_of(some)) for some in stems]
    spelling = _ones([np.sort(some[some != MISSING]) for some in columns], len(terms))

    bags = known_terms(vectors, index.term_hashes, terms)
    taught = np.flatnonzero(labels.sum(axis=1))
    return Lessons(bags[taught], labels[taught], held[taught], terms, phrases, spelling)


def _own(section: Section, mentions: csr_array) -> tuple[pa.Table, csr_array]:
    """A title's phrase weighs 1, and another as often as titles have it. Terms weigh more."""
    tables, language = section.tables, section.language
    whole = np.unique(mentions.indices[mentions.data & ALONE > 0])
    rows = whole[PrivacyRules(tables).frequent_enough(whole)]
    phrases = tables.phrases.select(["hash", "key", "text"]).take(rows)
    log_odds = [
        (termhood_of(key) if language is ENGLISH else 0)
        - (0 if " " in key else word_commonness(text, language))
        for key, text in zip(phrases["key"].to_pylist(), phrases["text"].to_pylist(), strict=True)
    ]
    rates = (tables.counts["in_title"][rows] + 0.5) / (tables.counts["documents"][rows] + 5)
    found = mentions[:, rows]
    weights = np.where(found.data & IN_TITLE, 1, rates[found.indices]) * (found.data & ALONE > 0)
    weights *= np.exp(np.array(log_odds) / 2)[found.indices]
    return phrases, csr_array((weights, found.indices, found.indptr), shape=found.shape)


def _given(section: Section, supplied: Sequence[Sequence[str]]) -> tuple[pa.Table, csr_array]:
    key_of = section.language.phrase_key
    lists = [{key_of(text): " ".join(text.split()) for text in some} for some in supplied]
    uses = Counter(key for some in lists for key in some if key)
    keys = sorted((key for key in uses if uses[key] >= _LEAST_DOCUMENTS), key=stable_hash)
    spellings = Counter(pair for some in lists for pair in some.items())
    texts = {key: text for (key, text), _ in reversed(spellings.most_common())}
    columns = {key: column for column, key in enumerate(keys)}
    strings = {"key": keys, "text": [texts[key] for key in keys]}
    phrases = {"hash": hashes_of(keys)} | {n: pa.array(s, pa.string()) for n, s in strings.items()}
    given = [sorted(columns[key] for key in some if key in columns) for some in lists]
    return pa.table(phrases), _ones(given, len(keys))


def _ones(rows: Sequence[Sequence[int] | np.ndarray], width: int) -> csr_array:
    columns = np.concatenate([[], *rows]).astype(np.int32)
    cells = np.ones(len(columns), np.float32), columns, bounds_of(map(len, rows))
    return csr_array(cells, shape=(len(rows), width))


class SuggesterTask:
    """The first `held_out` lessons are for validation."""

    def __init__(
        self,
        section: Section,
        lessons: Lessons,
        held_out: int,
        settings: SuggesterSettings,
        embedder: Embedder,
    ) -> None:
        self._section, self._lessons, self._held_out = section, lessons, held_out
        self._settings, self._embedder = settings, embedder
        self.lengths = [1] * (lessons.bags.shape[0] - held_out)
        size, phrases = settings.width, len(lessons.phrases)
        self.model = nn.ParameterDict(
            {
                "term_vectors": torch.zeros(len(lessons.terms), size),
                "mixing": torch.eye(size),
                "phrase_vectors": torch.zeros(phrases, size),
                "bias": torch.zeros(phrases),
            }
        )

    def initialise(self) -> None:
        """A phrase starts from its meaning, and a term from those of the phrases that have it."""
        lessons, tables = self._lessons, self._section.tables
        keys, texts = (lessons.phrases[name].to_pylist() for name in ("key", "text"))
        embedded = self._section.vectors.of_spellings(
            tables, tables.rows_of(keys), texts, self._embedder.embed
        )
        vectors, uses = main_directions(embedded, self._settings.width), lessons.labels.sum(axis=0)
        first = {
            "term_vectors": normalize(torch.from_numpy(lessons.spelling.T @ vectors.numpy())),
            "phrase_vectors": vectors,
            "bias": torch.from_numpy(np.log((uses + 0.1) / uses.sum())),
        }
        self.model.load_state_dict(self.model.state_dict() | first)

    def loss(self, rows: np.ndarray, random: np.random.Generator) -> Tensor:
        return self._loss(rows + self._held_out, random)

    def validate(self) -> dict[str, float]:
        random = np.random.default_rng(self._settings.seed)
        return {"valid_loss": self._loss(np.arange(self._held_out), random).item()}

    def trained(self) -> tuple[pa.Table, dict[str, np.ndarray]]:
        weights = {name: tensor.cpu().numpy() for name, tensor in self.model.state_dict().items()}
        return self._lessons.phrases, weights | {"terms": self._lessons.terms}

    def _loss(self, rows: np.ndarray, random: np.random.Generator) -> Tensor:
        """Ask each document for a few of its labels."""
        lessons, model = self._lessons, self.model
        labels = lessons.labels[rows].tocoo()
        totals = labels.sum(axis=1)[labels.row]
        drawn = random.random(labels.nnz) * totals < _DRAWN * labels.data
        cells = labels.row[drawn], labels.col[drawn]
        asked = csr_array((np.ones(drawn.sum()), cells), shape=labels.shape)
        bags = self._hiding(lessons.bags[rows], asked @ lessons.spelling, random)

        device, unasked = model["bias"].device, (lessons.held[rows].sign() - asked).nonzero()
        terms, bounds, owners, wanted, *others = (
            torch.from_numpy(part.astype(np.int64)).to(device)
            for part in (bags.indices, bags.indptr[:-1], *cells, *unasked)
        )
        shares = torch.from_numpy(bags.data).to(device)
        summed = embedding_bag(
            terms, model["term_vectors"], bounds, mode="sum", per_sample_weights=shares
        )
        logits = torch.addmm(model["bias"], summed @ model["mixing"], model["phrase_vectors"].T)
        with torch.no_grad():  # what is left out has no probability, and so no gradient
            logits[tuple(others)] = -1e4
        return -logits.float().log_softmax(1)[owners, wanted].sum() / max(len(wanted), 1)

    def _hiding(self, bags: csr_array, asked: csr_array, random: np.random.Generator) -> csr_array:
        is_asked = values_in(asked, *bags.tocoo().coords) > 0
        chances = np.where(is_asked, self._settings.hidden_terms, self._settings.dropped_terms)
        bags.data *= random.random(bags.nnz) >= chances
        bags.eliminate_zeros()
        return unit_rows(bags)
