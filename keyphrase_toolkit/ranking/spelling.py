"""Which of its spellings in a document a present phrase is shown in."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from keyphrase_toolkit.ranking.candidates import Candidates, feature, objects
from keyphrase_toolkit.text.analysis import Analysis, Occurrence
from keyphrase_toolkit.text.words import BREAK


@feature
def best_spelled(candidates: Candidates) -> np.ndarray:
    """The occurrence whose spelling is shown."""
    return np.array([_best_spelled(*cells) for cells in candidates.each("named")])


@feature
def best_spelling(candidates: Candidates) -> np.ndarray:
    return objects(spelling(*cells) for cells in candidates.each("best_spelled"))


def spelling(analysis: Analysis, occurrence: Occurrence) -> str:
    start, end = occurrence
    forms = analysis.forms[start:end]
    has_mark = "" in analysis.keys[start:end] and "'s" not in forms
    return analysis.text_at(occurrence) if has_mark else analysis.language.join(forms)


def _best_spelled(analysis: Analysis, occurrences: Sequence[Occurrence]) -> Occurrence:
    """Return the first with the spelling that is commonest where capitals mean something."""
    if len(occurrences) == 1:
        return occurrences[0]
    spellings = [spelling(analysis, occurrence) for occurrence in occurrences]
    if len(set(spellings)) == 1:
        return occurrences[0]
    votes: Counter[str] = Counter()
    for text, (start, end) in zip(spellings, occurrences, strict=True):
        before = analysis.forms[start - 1]
        is_heading = text.isupper() and (end - start > 1 or before.isupper())
        opens = start < analysis.title_length or before in (".", "?", "!", ":", BREAK)
        votes[text] += 1 if is_heading else 10 if opens else 1000
    return occurrences[spellings.index(votes.most_common(1)[0][0])]
