"""The pipeline that ranks a vocabulary's terms, whether they stand in the text or not."""

import re
from operator import itemgetter

import numpy as np

from keyphrase_toolkit.core.document import FIELDS
from keyphrase_toolkit.core.keyphrase import Span
from keyphrase_toolkit.ranking.candidates import Candidates, feature, objects
from keyphrase_toolkit.ranking.pipeline import Linear, Pipeline, Pipelines
from keyphrase_toolkit.ranking.selection import Shortlist, Size, Where, best_first, merge
from keyphrase_toolkit.ranking.steering.evidence import index_for, matches_of
from keyphrase_toolkit.ranking.steering.terms import Kind
from keyphrase_toolkit.text.analysis import Analysis, apart
from keyphrase_toolkit.text.keys import scoring_key

VOCABULARY, SYNONYM, WORDS, MEANING, LINKED = "vocabulary", "synonym", "words", "meaning", "linked"
"""The values of `source`: the text has the label; another name; a name's words, apart or inside
compounds; words that mean the same; the term's neighbours in the vocabulary."""

_LETTERS_AND_DIGITS = re.compile(r"[^\W_]+")
_MOST_WORDS = 0.75

# Chosen on the valid splits of tib-de and tib-en, but for `named_neighbours`: they have no links.
# A stored subject model reads this score, and every feature of `evidence.py` but `meaning` by a
# transformer: a change to one needs a new name.
SENSE = Linear(
    {
        "bias": -11.3,
        "named_early": 1.3,
        "named_alone": 1.1,
        "homonyms": -0.3,
        "doubt": -2.5,
        "parts_in_title": 1.6,
        "parts_in_text": 2.6,
        "parts_repeated": 1.2,
        "rarity": 2.0,
        "log_holding_names": -0.25,
        "meaning": 4.0,
        "named_neighbours": 1.0,
    }
)


@feature
def has_words(candidates: Candidates) -> np.ndarray:
    return np.array([a.word_count > 0 for a in candidates.batch.analyses])[candidates.owners]


@feature
def lexical_source(candidates: Candidates) -> np.ndarray:
    """What the text itself shows of the term; empty if that is little."""
    shown = [
        candidates["present"] & (candidates["is_named"] > 0),
        candidates["is_named"] > 0,
        candidates["present"] | (candidates["parts_in_text"] >= _MOST_WORDS),
        candidates["named_neighbours"] > 0,
    ]
    return np.select(shown, [VOCABULARY, SYNONYM, WORDS, LINKED], "").astype(object)


@feature
def subject_source(candidates: Candidates) -> np.ndarray:
    weak = np.where(candidates["meant_by_text"] != 0, MEANING, WORDS)
    return np.where(candidates["lexical_source"] == "", weak, candidates["lexical_source"])


def as_phrases(candidates: Candidates) -> Candidates:
    """Give each term the fields of a keyphrase. It is present where the text has its label."""
    batch, index = candidates.batch, index_for(candidates.batch)
    terms = [index.terms[row] for row in candidates["term"]]
    keys, spans = [index.key(term.label) for term in terms], []
    for owner, row, term, key in zip(
        candidates.owners, candidates["term"], terms, keys, strict=True
    ):
        analysis = batch.analyses[owner]
        places = apart(
            place
            for name, found in matches_of(batch)[owner].items()
            if index.rows[name] == row and index.kinds[name] == Kind.LABEL
            for place in found
        )
        if not places and analysis.contains(key, term.label):
            spans.append(_places_by_stems(term.label, analysis))
        else:
            spans.append(tuple(map(analysis.span_at, places)))
    return candidates.with_columns(
        text=[term.label for term in terms],
        key=keys,
        concept=[index.concept(term.label) for term in terms],
        term_id=[term.id for term in terms],
        spans=objects(spans),
        present=np.array(list(map(bool, spans))),
    )


def _places_by_stems(label: str, analysis: Analysis) -> tuple[Span, ...]:
    """Return where either key finds a label, as "Marketing" in "Online-Marketing"."""
    language, wanted = analysis.language, _LETTERS_AND_DIGITS.findall(label)
    if places := analysis.occurrences(language.phrase_key(label)):
        return tuple(map(analysis.span_at, places))
    spans: list[Span] = []
    for key in (language.word_key, lambda word: scoring_key(word, language)):
        stems = list(map(key, wanted))
        for field in FIELDS if stems and not spans else ():
            words = list(_LETTERS_AND_DIGITS.finditer(getattr(analysis.document, field)))
            keys, row = [key(word[0]) for word in words], 0
            while row < len(keys):
                if is_found := keys[row : row + len(stems)] == stems:
                    spans.append(Span(field, words[row].start(), words[row + len(stems) - 1].end()))
                row += len(stems) if is_found else 1
    return tuple(spans)


SUBJECTS = Pipeline(
    sources=("named_terms", "terms_by_stems", "terms_by_meaning", "linked_terms"),
    variants={"key_hash": "term", "source": "subject_source"},
    pruning=(Where("has_words"), merge),
    scorer=SENSE,
    selection=(Shortlist(Size(), itemgetter("score")), as_phrases, best_first),
    count=5,
)


class SubjectPipelines(Pipelines):
    """A trained model's. One pipeline stands for both, and takes the place of `SUBJECTS`."""
