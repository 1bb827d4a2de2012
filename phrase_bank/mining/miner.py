"""A document's noun phrases: where they occur, and how they are spelled."""

from collections.abc import Sequence
from itertools import compress

from keyphrase_toolkit.core.document import FIELDS
from keyphrase_toolkit.text.analysis import Analysis, Occurrence, apart
from keyphrase_toolkit.text.grammar.base import Place, WordClass
from keyphrase_toolkit.text.grammar.complaints import NEGATING
from phrase_bank.mining.tagger import PosTagger


def word_classes(analyses: Sequence[Analysis], tagger: PosTagger) -> list[str]:
    """Return a letter for each word of each document. Its title and text are tagged apart."""
    fields = [
        forms
        for a in analyses
        for forms in (a.forms[: a.title_length], a.forms[a.title_length + 1 :])
    ]
    genres = [analysis.genre for analysis in analyses for _ in FIELDS]
    classes = list(map(tagger.language.grammar.classes_in, genres, fields, tagger.tag(fields)))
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
