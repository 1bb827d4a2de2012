"""Near-duplicates: phrases of one list that lie inside each other, or name one concept."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from keyphrase_toolkit.core.document import Genre
from keyphrase_toolkit.ranking.candidates import Candidates
from keyphrase_toolkit.ranking.concepts import concept_of_text
from keyphrase_toolkit.ranking.selection import check
from keyphrase_toolkit.text.analysis import Analysis, Occurrence

# Whoever asks for more phrases than this wants recall, and gets the nested ones too.
_LONGEST_SHORT_LIST = 20
# A term takes the place of one of its words if it has this share of the word's uses.
_SHARE_OF_USES = 0.5
_DEFINITE = frozenset(["the", "this", "that", "these", "those"])
_NEGATIONS = ("no ", "not ", "without ")
# How often the longer of two nested phrases must occur for both to stay.
_LEAST_BESIDE_PHRASE, _LEAST_BESIDE_WORD = 2, 3


@dataclass(frozen=True)
class PresentConcepts:
    """Those of each document's present phrases, for the ranking of its absent ones."""

    concepts: list[set[str]]


def whole_terms(candidates: Candidates) -> Candidates:
    """Let a term change scores with a part of it that mostly stands for it."""
    keys, scores = candidates["key"].tolist(), candidates["score"].tolist()
    owners, occurrences = candidates.owners.tolist(), candidates["occurrences"].tolist()
    rows = {pair: row for row, pair in enumerate(zip(owners, keys, strict=True))}
    terms = [row for row, key in enumerate(keys) if " " in key]
    for term in sorted(terms, key=scores.__getitem__, reverse=True):
        best, analysis = term, candidates.batch.analyses[owners[term]]
        for key in _parts_of(keys[term]):
            part = rows.get((owners[term], key), term)
            stands_for = _part_stands_for if " " in key else _word_stands_for
            if scores[part] > scores[best] and stands_for(
                occurrences[part], occurrences[term], analysis
            ):
                best = part
        scores[term], scores[best] = scores[best], scores[term]
    return candidates.with_columns(score=np.array(scores))


def _parts_of(key: str) -> list[str]:
    stems = key.split()
    longer = (stems[start:end] for start, end in combinations(range(len(stems) + 1), 2))
    return stems if len(stems) == 2 else [" ".join(run) for run in longer]


def _part_stands_for(part: list[Occurrence], term: list[Occurrence], analysis: Analysis) -> bool:
    """Whether it only occurs inside a term that recurs, or inside a name."""
    start, end = term[-1]
    is_name = start > analysis.title_length and all(map(str.istitle, analysis.forms[start:end]))
    return len(part) <= len(term) and (len(term) > 1 or is_name)


def _word_stands_for(word: list[Occurrence], term: list[Occurrence], analysis: Analysis) -> bool:
    """After "oil spill", "the spill" is no use of its own: it is how a text refers back."""
    if analysis.genre == Genre.POST:  # posts are filed under single words
        return False
    is_head = any(end == term[0][1] for _, end in word)
    later = (start for start, _ in word if is_head and start >= term[0][1])
    referring = sum(analysis.forms[start - 1].lower() in _DEFINITE for start in later)
    recurs = len(term) > 1 or (referring > 1 and word[0][1] == term[0][1])
    return recurs and len(term) >= _SHARE_OF_USES * (len(word) - referring)


@check
def no_near_duplicate(candidates: Candidates, row: int, chosen: list[int]) -> bool:
    """Whether, of this phrase and any chosen one inside or around it, each has uses of its own."""
    options, keys = candidates.batch.options, candidates["key"]
    if (options.top_k or 0) > _LONGEST_SHORT_LIST:
        return True
    key = keys[row]
    for other in [n for n in chosen if key in keys[n] or keys[n] in key]:
        part, whole = (row, other) if len(key) < len(keys[other]) else (other, row)
        repeats = _repeats(candidates, part, whole)
        if repeats and not (options.steers and _outlives(candidates, other, part, whole)):
            return False
    return True


def _outlives(candidates: Candidates, chosen: int, part: int, whole: int) -> bool:
    """Whether the user's filters remove the chosen one, which must not take the other with it.

    A stop phrase does take a part that the text never has elsewhere.
    """
    uses, count = map(len, candidates["named"][[part, whole]])
    is_fragment = uses <= count and candidates["stopped"][whole]
    return not (is_fragment or candidates["allowed"][chosen])


def _repeats(candidates: Candidates, part: int, whole: int) -> bool:
    short, long = candidates["key"][[part, whole]]
    if short == long or f" {short} " not in f" {long} " or long.startswith(_NEGATIONS):
        return False
    uses, count = map(len, candidates["occurrences"][[part, whole]])
    if " " in short:
        return count < _LEAST_BESIDE_PHRASE or uses <= count
    if candidates.batch.analyses[candidates.owners[part]].genre == Genre.POST:
        return uses <= count
    return count < _LEAST_BESIDE_WORD or uses <= 2 * count or long.endswith(f" {short}")


@check
def new_concept(candidates: Candidates, row: int, chosen: list[int]) -> bool:
    """Whether an absent phrase is not just another spelling of a listed one."""
    batch, texts = candidates.batch, candidates["text"][[row, *chosen]]
    concept, *others = (concept_of_text(text, batch.language.code) for text in texts)
    present = (
        batch[PresentConcepts].concepts[candidates.owners[row]] if PresentConcepts in batch else ()
    )
    return concept not in others and concept not in present
