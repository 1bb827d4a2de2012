"""The features that a trained model's rescorers weigh, and the checks on its absent phrases."""

from collections import defaultdict
from itertools import pairwise

import numpy as np
from scipy.special import logit

from keyphrase_toolkit.index.lookup import MISSING, find_rows, values_at
from keyphrase_toolkit.ranking.candidates import Candidates, feature, objects
from keyphrase_toolkit.ranking.selection import check
from keyphrase_toolkit.supervised.memory import LEAST_DOCUMENTS, profiles_of
from keyphrase_toolkit.supervised.sources import GENERATOR, MEMORY, SUGGESTER, memory_of, votes_of
from keyphrase_toolkit.text.keys import scoring_key

# Below these, a share of the votes and a probability say no more than having none.
_LEAST_SHARE, _LEAST_PROBABILITY = 1e-3, 1e-4
_UNLISTED = 0.005
_LEAST_SIMILARITY, _BARELY_RELATED = 0.01, 0.02
WORD_MATCHES = (
    *("words in text", "all in text", "rarest use", "mean use", "words in title"),
    *("last in text", "pair in text", "long"),
)
"""The columns of `word_matches`, each of which is a feature too, after "label"."""


@feature
def tagger_log_odds(candidates: Candidates) -> np.ndarray:
    return logit(candidates["score"].clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY))


@feature
def floored_tagger_log_odds(candidates: Candidates) -> np.ndarray:
    """A phrase that the tagger did not list has those of about the last that it did."""
    return logit(candidates.get("score").clip(_UNLISTED, 1 - _UNLISTED))


@feature
def generator_log_probability(candidates: Candidates) -> np.ndarray:
    return np.log1p(candidates.get("probability") / _LEAST_PROBABILITY)


@feature
def generated(candidates: Candidates) -> np.ndarray:
    return np.sign(candidates.get("probability"))


@feature
def label(candidates: Candidates) -> np.ndarray:
    """The phrase's row among the memory's labels, or `MISSING`."""
    return find_rows(memory_of(candidates.batch).column("hash"), candidates["key_hash"])


@feature
def log_label_votes(candidates: Candidates) -> np.ndarray:
    return np.log1p(_voted(candidates, votes_of(candidates.batch).shares) / _LEAST_SHARE)


@feature
def log_voters(candidates: Candidates) -> np.ndarray:
    return np.log1p(_voted(candidates, votes_of(candidates.batch).voters))


@feature
def nearest_voter(candidates: Candidates) -> np.ndarray:
    return _voted(candidates, votes_of(candidates.batch).nearest)


@feature
def is_label(candidates: Candidates) -> np.ndarray:
    return candidates["label"] != MISSING


@feature
def log_label_documents(candidates: Candidates) -> np.ndarray:
    return np.log1p(_of_label(candidates, "documents"))


@feature
def often_absent(candidates: Candidates) -> np.ndarray:
    absent = _of_label(candidates, "absent")
    return np.log((absent + 1) / (_of_label(candidates, "documents") - absent + 1))


@feature
def single_and_common(candidates: Candidates) -> np.ndarray:
    return candidates["single"] * candidates["log_label_documents"]


@feature
def profile(candidates: Candidates) -> np.ndarray:
    """The three columns of `Profiles`."""
    batch, labels = candidates.batch, candidates["label"]
    documents = zip(batch.analyses, candidates.by_document(), strict=True)
    return np.hstack([profiles_of(labels[rows], memory_of(batch), a) for a, rows in documents]).T


@feature
def lift(candidates: Candidates) -> np.ndarray:
    return candidates["profile"][:, 2]


@feature
def label_similarity(candidates: Candidates) -> np.ndarray:
    documents, similarity, _ = candidates["profile"].T
    return np.log1p(similarity / np.maximum(documents, 1) / _LEAST_SIMILARITY)


@feature
def proven_similarity(candidates: Candidates) -> np.ndarray:
    """As if five more of the label's documents had been barely related."""
    documents, similarity, _ = candidates["profile"].T
    return np.log((similarity / _BARELY_RELATED + 5) / (documents + 5))


@feature
def word_matches(candidates: Candidates) -> np.ndarray:
    """How the words of an absent phrase occur in the text, as `WORD_MATCHES` names them."""
    cells: list[tuple[float, ...]] = []
    for analysis, rows in zip(candidates.batch.analyses, candidates.by_document(), strict=True):
        pairs = set(pairwise(analysis.key_at((0, len(analysis))).split()))
        title = set(analysis.key_at((0, analysis.title_length)).split())
        for words in map(str.split, candidates["key"][rows]):
            uses, size = [min(analysis.stems[word], 9) ** 0.5 for word in words], len(words)
            in_text = (sum(map(bool, uses)) / size, all(uses), min(uses), sum(uses) / size)
            in_title = sum(word in title for word in words) / size
            has_pair = not pairs.isdisjoint(pairwise(words))
            cells.append((*in_text, in_title, uses[-1] > 0, has_pair, max(size - 2, 0)))
    return np.array(cells, float)


for _column, _name in enumerate(WORD_MATCHES):
    feature[f"label {_name}".replace(" ", "_")] = lambda c, column=_column: c["word_matches"][
        :, column
    ]  # type: ignore[misc]


@feature
def votes_and_words(candidates: Candidates) -> np.ndarray:
    return candidates["log_label_votes"] * candidates["label_words_in_text"]


@feature
def votes_for_words(candidates: Candidates) -> np.ndarray:
    """The votes for the phrase's weakest word, in whatever labels."""
    batch, votes = candidates.batch, votes_of(candidates.batch)
    shares = [defaultdict[str, float](float) for _ in batch.analyses]
    keys = memory_of(batch).labels["key"].take(votes.rows).to_pylist()
    for owner, key, share in zip(votes.owners.tolist(), keys, votes.shares.tolist(), strict=True):
        for word in set(key.split()):
            shares[owner][word] += share
    phrases = zip(candidates.owners.tolist(), candidates["key"], strict=True)
    weakest = [min(map(shares[owner].__getitem__, key.split())) for owner, key in phrases]
    return np.log1p(np.array(weakest) / _LEAST_SHARE)


@feature
def supported(candidates: Candidates) -> np.ndarray:
    """False where only the document's own copy in the memory may have brought a label in."""
    proposed = sum(map(candidates.get, ("is_recalled", "is_generated", "suggested"))) > 0
    return proposed | (candidates["profile"][:, 0] >= LEAST_DOCUMENTS)


@feature
def proposing_parts(candidates: Candidates) -> np.ndarray:
    both = np.where(candidates.get("is_recalled"), f"{GENERATOR}+{MEMORY}", GENERATOR)
    is_suggested = (candidates.get("suggested") > 0) & (candidates.get("is_recalled") == 0)
    others = np.where(is_suggested, SUGGESTER, MEMORY)
    return objects(np.where(candidates.get("is_generated"), both, others).tolist())


def absent_as_labelled(candidates: Candidates) -> Candidates:
    """Spell each label as the memory does, and keep the phrases that the document lacks."""
    known, texts = candidates["is_label"], candidates["text"].copy()
    texts[known] = (
        memory_of(candidates.batch).labels["text"].take(candidates["label"][known]).to_pylist()
    )
    candidates = candidates.with_columns(text=texts)
    held = [analysis.contains(key, text) for analysis, key, text in candidates.each("key", "text")]
    return candidates.take(~np.array(held))


@check
def new_scoring_key(candidates: Candidates, row: int, chosen: list[int]) -> bool:
    key, *others = map(scoring_key, candidates["text"][[row, *chosen]])
    return key not in others


def _voted(candidates: Candidates, values: np.ndarray) -> np.ndarray:
    return values_at(
        values, votes_of(candidates.batch).find(candidates.owners, candidates["label"])
    )


def _of_label(candidates: Candidates, column: str) -> np.ndarray:
    return values_at(memory_of(candidates.batch).column(column), candidates["label"])
