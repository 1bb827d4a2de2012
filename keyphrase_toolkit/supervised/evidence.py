"""What speaks for each candidate phrase of a document, as named columns of numbers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.index.lookup import MISSING, find_rows, values_at
from keyphrase_toolkit.index.sparse import largest
from keyphrase_toolkit.supervised.absence import Absence
from keyphrase_toolkit.supervised.generator import drafts
from keyphrase_toolkit.supervised.memory import LEAST_DOCUMENTS, LabelMemory, Votes
from keyphrase_toolkit.supervised.profiles import Profiles, profiles_of
from keyphrase_toolkit.supervised.wording import Wording

SOURCE = "memory"

_MOST_RECALLED = 300
# Below these, a share of the votes and a probability say no more than having none.
_LEAST_SHARE, _LEAST_CHANCE = 1e-3, 1e-4
_LEAST_SIMILARITY, _BARELY_RELATED = 0.01, 0.02
_OF_WORDS = (
    *("words in text", "all in text", "rarest use", "mean use", "words in title"),
    *("last in text", "pair in text", "single", "long"),
)


class Evidence(NamedTuple):
    """The phrases' scores are still to be set."""

    phrases: list[Keyphrase]
    columns: dict[str, np.ndarray]


def present_evidence(tagged: Sequence[Keyphrase], memory: LabelMemory, votes: Votes) -> Evidence:
    scores = np.array([phrase.score for phrase in tagged]).clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE)
    rows = memory.rows_of([phrase.key for phrase in tagged])
    columns = _of_labels(rows, memory, votes)
    single = np.array([" " not in phrase.key for phrase in tagged], dtype=float)
    columns |= {"single": single, "single and common": single * columns["documents"]}
    return Evidence(list(tagged), {"tagger": logit(scores), **columns})


def absent_evidence(
    written: Sequence[drafts.Written],
    memory: LabelMemory,
    votes: Votes,
    wording: Wording,
    absence: Absence,
) -> Evidence:
    """For the neighbours' labels, those whose words the text has, and what the generator wrote.

    A label keeps its own spelling.
    """
    by_key = {own.key: own for own in written}
    recalled = _spellings(votes.rows[largest(votes.shares, _MOST_RECALLED)], memory)
    texts = recalled | _spellings(memory.scattered(wording), memory)
    sources = dict.fromkeys(texts, SOURCE)
    rows = memory.rows_of(list(by_key))
    texts = {own.key: own.text for own in written} | texts | _spellings(rows, memory)
    for key in by_key:
        sources[key] = f"{drafts.SOURCE}+{SOURCE}" if key in recalled else drafts.SOURCE

    keys = [key for key in sources if absence.of(key, texts[key])]
    rows = memory.rows_of(keys)
    profiles = profiles_of(rows, memory, wording)
    chances = np.array([by_key[key].chance if key in by_key else 0.0 for key in keys])
    columns = _of_labels(rows, memory, votes) | _of_words(keys, wording) | _of_profiles(profiles)
    columns |= {
        "votes and words": columns["votes"] * columns["words in text"],
        "votes for words": _votes_for_words(keys, memory, votes),
        "written": np.sign(chances),
        "chance": np.log1p(chances / _LEAST_CHANCE),
    }
    # Or the document's own copy in the memory could be what brought a label in.
    kept = [
        row
        for row, key in enumerate(keys)
        if key in recalled or key in by_key or profiles.documents[row] >= LEAST_DOCUMENTS
    ]
    phrases = [Keyphrase(texts[key], key, 0.0, False, sources[key]) for key in keys]
    return Evidence([phrases[row] for row in kept], {n: own[kept] for n, own in columns.items()})


def _spellings(rows: np.ndarray, memory: LabelMemory) -> dict[str, str]:
    keys, texts = (memory.labels[n].take(rows[rows != MISSING]) for n in ("key", "text"))
    return dict(zip(keys.to_pylist(), texts.to_pylist(), strict=True))


def _of_labels(rows: np.ndarray, memory: LabelMemory, votes: Votes) -> dict[str, np.ndarray]:
    voted = find_rows(votes.rows, rows)
    documents, absent = (values_at(memory.column(name), rows) for name in ("documents", "absent"))
    return {
        "base": np.ones(len(rows)),
        "votes": np.log1p(values_at(votes.shares, voted) / _LEAST_SHARE),
        "voters": np.log1p(values_at(votes.voters, voted)),
        "nearest": values_at(votes.nearest, voted),
        "known": np.sign(documents),
        "documents": np.log1p(documents),
        "often absent": np.log((absent + 1) / (documents - absent + 1)),
    }


def _of_profiles(profiles: Profiles) -> dict[str, np.ndarray]:
    documents, similarity, lift = profiles
    return {
        "lift": lift,
        "similarity": np.log1p(similarity / np.maximum(documents, 1) / _LEAST_SIMILARITY),
        # As if five more of its documents had been barely related.
        "proven similarity": np.log((similarity / _BARELY_RELATED + 5) / (documents + 5)),
    }


def _votes_for_words(keys: Sequence[str], memory: LabelMemory, votes: Votes) -> np.ndarray:
    """Those of each phrase's weakest word, in whatever labels."""
    shares: defaultdict[str, float] = defaultdict(float)
    voted = memory.labels["key"].take(votes.rows).to_pylist()
    for key, share in zip(voted, votes.shares.tolist(), strict=True):
        for word in set(key.split()):
            shares[word] += share
    weakest = np.array([min(shares[word] for word in key.split()) for key in keys])
    return np.log1p(weakest / _LEAST_SHARE)


def _of_words(keys: Sequence[str], wording: Wording) -> dict[str, np.ndarray]:
    stems = wording.key_at((0, len(wording))).split()
    counts, pairs = Counter(stems), set(pairwise(stems))
    title = set(wording.key_at((0, wording.title_length)).split())
    cells = np.zeros((len(keys), len(_OF_WORDS)))
    for row, words in enumerate(map(str.split, keys)):
        uses = [min(counts[word], 9) ** 0.5 for word in words]
        cells[row] = (
            sum(map(bool, uses)) / len(words),
            all(uses),
            min(uses),
            sum(uses) / len(words),
            sum(word in title for word in words) / len(words),
            uses[-1] > 0,
            not pairs.isdisjoint(pairwise(words)),
            len(words) == 1,
            max(len(words) - 2, 0),
        )
    return dict(zip(_OF_WORDS, cells.T, strict=True))
