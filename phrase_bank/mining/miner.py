"""A document's noun phrases: where they occur, and how they are spelled."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, compress

import numpy as np

from keyphrase_toolkit.core.document import FIELDS
from keyphrase_toolkit.index.lookup import numbered
from keyphrase_toolkit.index.sparse import bounds_of, ranges
from keyphrase_toolkit.text.analysis import Analysis, Occurrence, apart
from keyphrase_toolkit.text.grammar.base import Grammar, WordClass
from keyphrase_toolkit.text.grammar.complaints import NEGATING
from phrase_bank.mining.tagger import PosTagger

_LONGEST_CACHED = 16
_NO_PLACES = np.empty((0, 4), int)


def word_classes(
    analyses: Sequence[Analysis], forms: list[str], numbers: np.ndarray, tagger: PosTagger
) -> list[str]:
    """Return a letter for each word of each document. Its title and text are tagged apart.

    `numbers` has the place among `forms` of each word of the documents.
    """
    is_new = [tagger not in analysis.findings for analysis in analyses]
    new, bounds = list(compress(analyses, is_new)), bounds_of(map(len, analyses))
    fields = [
        forms for a in new for forms in (a.forms[: a.title_length], a.forms[a.title_length + 1 :])
    ]
    in_fields = np.repeat(np.array(is_new, bool), np.diff(bounds))
    in_fields[bounds[:-1] + np.array([a.title_length for a in analyses], int)] = False
    tags = tagger.tag_numbered(forms, numbers[in_fields], list(map(len, fields))) if new else []
    genres = [analysis.genre for analysis in new for _ in FIELDS]
    classes = list(map(tagger.language.grammar.classes_in, genres, fields, tags))
    for analysis, title, text in zip(new, classes[::2], classes[1::2], strict=True):
        analysis.findings[tagger] = f"{title}{WordClass.OTHER}{text}"
    return [analysis.findings[tagger] for analysis in analyses]


def places_in(grammar: Grammar, classes: Sequence[str]) -> np.ndarray:
    """Return a row for each `Place` in some documents, whose words are numbered through."""
    stretches, numbers = numbered(list(chain.from_iterable(map(grammar.stretches, classes))))
    distinct = stretches.to_pylist()
    found = [
        (_cached_places if len(s) <= _LONGEST_CACHED else _places)(grammar, s) for s in distinct
    ]
    bounds = bounds_of(map(len, found))
    counts = np.diff(bounds)[numbers]
    places = np.concatenate([_NO_PLACES, *found])[ranges(bounds[numbers], counts)]
    firsts = bounds_of(np.fromiter(map(len, distinct), int)[numbers])[:-1]
    places[:, :2] += np.repeat(firsts, counts)[:, None]
    return places


def _places(grammar: Grammar, stretch: str) -> np.ndarray:
    return np.array(grammar.places(stretch), int).reshape(-1, 4)


_cached_places = lru_cache(1 << 14)(_places)


def with_missed(
    analysis: Analysis, classes: str, key: str, tagged: list[Occurrence], runs: list[Occurrence]
) -> list[Occurrence]:
    """Add the runs that the tagger missed. A lone word must not be a verb or a pronoun."""
    if runs == tagged:
        return apart(tagged) if len(tagged) > 1 else tagged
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
