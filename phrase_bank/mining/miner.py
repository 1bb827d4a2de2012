"""A document's noun phrases: where they occur, and how they are spelled."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress

from keyphrase_toolkit.core.document import FIELDS
from keyphrase_toolkit.text.analysis import Analysis, Occurrence
from keyphrase_toolkit.text.grammar.base import Place, WordClass
from keyphrase_toolkit.text.grammar.complaints import NEGATING
from keyphrase_toolkit.text.words import BREAK
from phrase_bank.mining.tagger import PosTagger


def word_classes(analyses: Sequence[Analysis], tagger: PosTagger) -> list[str]:
    """Return a letter for each word of each document. Its title and text are tagged apart."""
    fields = [
        forms
        for a in analyses
        for forms in (a.forms[: a.title_length], a.forms[a.title_length + 1 :])
    ]
    genres = [analysis.genre for analysis in analyses for _ in FIELDS]
    classes = list(map(tagger.language.grammar.classes, fields, tagger.tag(fields), genres))
    return list(map(WordClass.OTHER.join, zip(classes[::2], classes[1::2], strict=True)))


def keyed_places(analysis: Analysis, classes: str) -> tuple[list[str], list[Place]]:
    """Return every occurrence of a noun phrase, in order, with its key."""
    places, words = analysis.language.grammar.places(classes), analysis.keys
    keys = [
        words[start] if end - start == 1 else " ".join(filter(None, words[start:end]))
        for start, end, _, _ in places
    ]
    if 1 not in map(len, keys):
        return keys, places
    # R and C are languages, but most lone letters are variables, initials or list marks.
    kept = [
        len(key) != 1 or (analysis.forms[start] in ("C", "R") and classes[start] == WordClass.NAME)
        for key, (start, *_) in zip(keys, places, strict=True)
    ]
    return list(compress(keys, kept)), list(compress(places, kept))


def with_missed(
    analysis: Analysis, classes: str, key: str, tagged: list[Occurrence], runs: list[Occurrence]
) -> list[Occurrence]:
    """Add the runs that the tagger missed. A lone word must not be a verb or a pronoun."""
    if runs == tagged:
        return apart(tagged)
    runs = [run for run in runs if classes[run[0] - 1] not in NEGATING]
    if " " not in key:
        spellings = {analysis.forms[start].lower() for start, _ in tagged}
        spellings -= analysis.language.function_words
        runs = [
            (start, end)
            for start, end in runs
            if classes[start] != WordClass.VERB and analysis.forms[start].lower() in spellings
        ]
    return apart({*tagged, *runs})


def apart(occurrences: Iterable[Occurrence]) -> list[Occurrence]:
    """Return them in order, without those that overlap an earlier one."""
    kept: list[Occurrence] = []
    for occurrence in sorted(occurrences):
        if not kept or occurrence[0] >= kept[-1][1]:
            kept.append(occurrence)
    return kept


def spelling(analysis: Analysis, occurrence: Occurrence) -> str:
    return analysis.language.join(analysis.forms[occurrence[0] : occurrence[1]])


def best_spelled(analysis: Analysis, occurrences: Sequence[Occurrence]) -> Occurrence:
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
