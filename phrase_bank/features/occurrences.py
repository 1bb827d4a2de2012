"""Features of a present phrase in its own document.

`tagged` are the occurrences that the grammar found. Once `by_concept` has run, they are all.
"""

import math
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import chain
from operator import itemgetter

import numpy as np

from keyphrase_toolkit.core.document import Genre
from keyphrase_toolkit.core.settings import CACHED_WORDS
from keyphrase_toolkit.index.sparse import bounds_of
from keyphrase_toolkit.index.word_table import WordTable
from keyphrase_toolkit.ranking.batch import Batch, per_batch
from keyphrase_toolkit.ranking.candidates import Candidates, feature, objects
from keyphrase_toolkit.text.analysis import Analysis, Occurrence
from keyphrase_toolkit.text.grammar.base import NOUNS
from keyphrase_toolkit.text.grammar.complaints import COMPLAINING
from keyphrase_toolkit.text.grammar.tags import NAMES
from keyphrase_toolkit.text.languages import ENGLISH, Language
from phrase_bank.mining.miner import with_missed
from phrase_bank.parts import mentions_of

# With no title, the first words play its part.
_OPENING_WORDS = 12
# Words below 2.5 on the Zipf scale (once in three million) are all equally rare.
_RARE_WORD = 10**-6.5
OPENING = 10
"""A word weighs one over its place plus this."""


@feature
def occurrences(candidates: Candidates) -> np.ndarray:
    """The tagged ones, and those that the tagger missed."""
    batch, found = candidates.batch, []
    keys, tagged = candidates["key"].tolist(), candidates["tagged"].tolist()
    documents = zip(
        batch.analyses, mentions_of(batch).classes, candidates.by_document(), strict=True
    )
    for analysis, classes, rows in documents:
        runs = analysis.runs(keys[rows], batch.language.grammar.longest)
        for key, places in zip(keys[rows], tagged[rows], strict=True):
            found.append(with_missed(analysis, classes, key, places, runs[key]))
    return objects(found)


@feature
def first(candidates: Candidates) -> np.ndarray:
    return _pairs(map(itemgetter(0), candidates["tagged"]))


@feature
def first_named(candidates: Candidates) -> np.ndarray:
    return _pairs(map(itemgetter(0), candidates["named"]))


@feature
def count(candidates: Candidates) -> np.ndarray:
    return np.fromiter(map(len, candidates["tagged"]), int)


@feature
def title_length(candidates: Candidates) -> np.ndarray:
    return mentions_of(candidates.batch).title_lengths[candidates.owners]


@feature
def position(candidates: Candidates) -> np.ndarray:
    starts = candidates["first"][:, 0]
    return starts - (starts >= candidates["title_length"])


@feature
def log_earliness(candidates: Candidates) -> np.ndarray:
    return np.log(OPENING / (candidates["first"][:, 0] + OPENING))


@feature
def in_title(candidates: Candidates) -> np.ndarray:
    lengths = candidates["title_length"]
    return candidates["first"][:, 0] < np.where(lengths, lengths, _OPENING_WORDS + 1)


@feature
def has_acronym(candidates: Candidates) -> np.ndarray:
    mentions, found = mentions_of(candidates.batch), np.zeros(len(candidates), bool)
    has_brackets = np.array(["(" in analysis.forms for analysis in mentions.analyses])
    rows = np.flatnonzero(has_brackets[candidates.owners])
    cells = (rows.tolist(), candidates.owners[rows].tolist(), candidates["tagged"][rows])
    for row, owner, places in zip(*cells, strict=True):
        forms = mentions.analyses[owner].forms
        for start, end in places:
            if end + 2 < len(forms) and forms[end] == "(" and forms[end + 2] == ")":
                found[row] |= forms[end + 1][0].lower() == forms[start][0].lower()
    return found


@feature
def log_prominence(candidates: Candidates) -> np.ndarray:
    return np.log(candidates["count"] + candidates["in_title"] + 2 * candidates["has_acronym"])


@feature
def words(candidates: Candidates) -> np.ndarray:
    """The phrase's length, without the function words inside it except in English."""
    starts, ends = in_batch(candidates, "first_named")
    before = bounds_of(_word_traits(candidates.batch)[0])
    return np.maximum(before[ends] - before[starts], 1)


@feature
def several_words(candidates: Candidates) -> np.ndarray:
    return candidates["words"] > 1


@feature
def extra_words(candidates: Candidates) -> np.ndarray:
    return candidates["words"] - 1


@feature
def recurring_term(candidates: Candidates) -> np.ndarray:
    """Whether it has several words and occurs again, which a chance run of words seldom does."""
    return candidates["several_words"] & (candidates["count"] > 1)


@feature
def rarest_stem_count(candidates: Candidates) -> np.ndarray:
    """How often the document uses the least used of the phrase's words."""
    return np.array(
        [min(map(a.stems.__getitem__, key.split())) for a, key in candidates.each("key")]
    )


@feature
def log_word_uses(candidates: Candidates) -> np.ndarray:
    return np.log(candidates["rarest_stem_count"].clip(min=1))


@feature
def commonness(candidates: Candidates) -> np.ndarray:
    """For a single word, powers of ten by which general text uses it more than a rare word."""
    values, single = np.zeros(len(candidates)), candidates["single"]
    language = candidates.batch.language
    values[single] = [_commonness(text, language) for text in candidates["text"][single]]
    return values


@feature
def present_commonness(candidates: Candidates) -> np.ndarray:
    """The same for a present phrase, with no need to spell it."""
    starts, ends = in_batch(candidates, "first_named")
    batch = candidates.batch
    values = np.where(ends - starts == 1, _word_traits(batch)[1][starts], 0)
    if batch.language is ENGLISH:
        return values
    # A name that everybody knows is no vaguer for that.
    is_name = np.isin(mentions_of(batch).letters[starts], list(NAMES.encode()))
    return np.where(is_name, 0, values * batch.language.commonness_weight)


@feature
def document_words(candidates: Candidates) -> np.ndarray:
    return np.array([a.word_count for a in candidates.batch.analyses])[candidates.owners]


@feature
def conversational(candidates: Candidates) -> np.ndarray:
    """Whether the document is a post, with "I", "my" and questions."""
    return np.array([a.genre == Genre.POST for a in candidates.batch.analyses])[candidates.owners]


@feature
def informal(candidates: Candidates) -> np.ndarray:
    """Whether the document is a post, a ticket, a review or a transcript."""
    analyses = candidates.batch.analyses
    return np.array([analysis.genre != Genre.ARTICLE for analysis in analyses])[candidates.owners]


@feature
def complaint(candidates: Candidates) -> np.ndarray:
    """Whether it says what went wrong, in a ticket, a review or a transcript."""
    before = bounds_of(np.isin(mentions_of(candidates.batch).letters, list(COMPLAINING.encode())))
    starts, ends = in_batch(candidates, "first")
    complains = np.array(
        [a.genre not in (Genre.ARTICLE, Genre.POST) for a in candidates.batch.analyses]
    )
    return (before[ends] > before[starts]) & complains[candidates.owners]


@feature
def fit(candidates: Candidates) -> np.ndarray:
    """Whether the phrase is neither vague nor a headline's subject run together with its verb."""
    vague, verdicts = candidates.batch.language.vague_modifiers, []
    cells = candidates.with_columns(owner=candidates.owners).each(
        "owner", "tagged", "alone", "holders"
    )
    for analysis, owner, tagged, alone, holders in cells:
        start, end = tagged[-1]
        # A "new method" is no term, though "best practice" may be if the text keeps using it.
        if (
            not alone
            and len(tagged) == 1
            and not vague.isdisjoint(map(str.lower, analysis.forms[start:end]))
        ):
            verdicts.append(False)
        else:
            is_headline = end < analysis.title_length and not holders
            verdicts.append(
                not (is_headline and _runs_past_subject(candidates.batch, owner, tagged[-1]))
            )
    return np.array(verdicts)


def in_batch(candidates: Candidates, name: str) -> np.ndarray:
    """Return the starts and the ends of a column's occurrences, among all the batch's words."""
    return candidates[name].T + mentions_of(candidates.batch).first_words[candidates.owners]


def _pairs(places: Iterable[Occurrence]) -> np.ndarray:
    return np.fromiter(chain.from_iterable(places), int).reshape(-1, 2)


@per_batch
def _word_traits(batch: Batch) -> np.ndarray:
    """Return a column for each word of the batch, with the rows that `_traits_of` names."""
    forms, numbers = mentions_of(batch).numbered_forms
    return _traits_table(batch.language).rows(forms)[numbers].T


@cache
def _traits_table(language: Language) -> WordTable:
    return WordTable(lambda forms: np.array([_traits_of(form, language) for form in forms], float))


def _traits_of(form: str, language: Language) -> tuple[bool, float]:
    """Return whether a word adds to a phrase's length, and its commonness."""
    key, lower = language.word_key(form), form.lower()
    counts = bool(key) and (language is ENGLISH or lower not in language.function_words)
    is_single = key and (" " not in key or not language.spaced)
    return counts, _commonness(form, language) if is_single else 0


@lru_cache(CACHED_WORDS)
def _commonness(text: str, language: Language) -> float:
    excess = math.log10(max(language.frequency(text.lower()) / _RARE_WORD, 1))
    # The word list cannot tell WHO from who, or C++ from c.
    is_coined = not text.isalpha() or (text.lower() != text.upper() and not text[1:].islower())
    return min(excess, 1.5) if is_coined else excess


def _runs_past_subject(batch: Batch, owner: int, occurrence: Occurrence) -> bool:
    """A headline hides its verb ("Village hall switches on"), but the text shows its subject."""
    mentions, (start, end) = mentions_of(batch), occurrence
    analysis: Analysis = batch.analyses[owner]
    if (
        batch.language is not ENGLISH  # elsewhere a verb does not look like a plural
        or any(word_class in NOUNS for word_class in mentions.classes[owner][:start])
        or not analysis.forms[end - 1].islower()
        or analysis.forms[end] in (":", "-", "of")
        or analysis.keys[end - 1] in analysis.keys[analysis.title_length :]
    ):
        return False
    subject = mentions.find(owner, analysis.key_at((start, end - 1)))
    if subject is None:
        return False
    return bool(mentions.alone[subject] and not mentions.titled[mentions.bounds[subject + 1] - 1])
