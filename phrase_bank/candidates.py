"""A document's present candidates and their features. Scoring them is another step."""

import math
from collections.abc import Container
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from keyphrase_toolkit.core.keyphrase import Span
from keyphrase_toolkit.index.lookup import MISSING, find_rows, values_at
from keyphrase_toolkit.text.grammar.base import NOUNS
from keyphrase_toolkit.text.languages import ENGLISH, Language
from phrase_bank.context import Context
from phrase_bank.mining.miner import MinedDocument, MinedPhrase, Occurrence
from phrase_bank.sources import BANK, GENERATOR

# Embedding is most of the cost, and candidates below this place hardly ever reach the top ten.
SHORTLIST = 24

Number = TypeVar("Number", float, np.ndarray)

_COUNTS = ("documents", "plain", "alone", "in_title")
# With no title, the first words play its part.
OPENING_WORDS = 12
# Words below 2.5 on the Zipf scale (once in three million) are all equally rare.
_RARE_WORD = 10**-6.5
# Nineteen forum posts in twenty reach this share of asking words, and one abstract in seventy.
_ASKING_SHARE = 0.02


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidate:
    """A phrase of a document, with what a scorer may weigh.

    What comes from the bank leaves the document itself out, so it makes no difference whether
    the bank holds it.
    """

    text: str
    key: str
    spans: tuple[Span, ...]
    words: int
    """Without the function words inside it, except in English."""
    count: int
    """Occurrences in the document, also inside longer phrases."""
    position: int
    """Words and marks before the first occurrence."""
    in_title: bool
    """With no title: among the first twelve words."""
    has_acronym: bool
    """The text abbreviates it, as in "heart rate (HR)"."""
    conversational: bool
    """The document reads as a post or a ticket does, with "I", "my" and questions."""
    document_words: int
    bank_documents: int
    document_frequency: int
    """How many of the bank's documents hold it."""
    commonness: float
    """For a single word, powers of ten by which general text uses it more than a rare word."""
    completeness: float
    """1 if it is a whole noun phrase here; for a part of one, how often it is whole in the bank.

    A loose phrase, such as two nouns joined by "de la", nears 1 as it recurs.
    """
    title_rate: float
    """The share of the documents holding it that have it in their title, smoothed."""
    neighbour_share: float
    """The weighted share of the most similar documents that hold it."""
    source: str = BANK
    """`generator` if the noun-phrase pattern missed it."""
    similarity: float = 0.0
    """The cosine of its vector and the document's."""
    relatedness: float = 0.0
    """`similarity`, rescaled so that unrelated texts get about 0 with any model."""


def find_candidates(context: Context, *, plain: bool) -> list[Candidate]:
    """Everything but the two features that need vectors. `plain` keeps to AutoKeyGen's pattern."""
    mined, tables = context.mined, context.tables
    phrases = {key: phrase for key, phrase in mined.phrases.items() if phrase.plain or not plain}
    generated = _generated_besides(phrases, context) if plain else {}
    phrases |= generated
    rows = tables.rows_of(list(phrases))
    voted, votes = context.votes
    columns = zip(
        phrases.items(),
        (context.in_bank & (rows != MISSING)).tolist(),
        *(values_at(tables.counts[name], rows).tolist() for name in _COUNTS),
        values_at(votes, find_rows(voted, rows)).tolist(),
        strict=True,
    )
    conversational = _is_conversational(mined)
    candidates = []
    for (key, phrase), own, documents, as_plain, alone, in_titles, neighbour_share in columns:
        occurrences = phrase.occurrences if key in generated else mined.all_occurrences(key)
        first, text = occurrences[0], mined.best_spelling(occurrences)
        documents -= own
        if not plain and is_unfit(mined, phrase, unknown=documents <= 0):
            continue
        in_titles -= own and mined.in_title(phrase.occurrences[0])
        recurrences = len(occurrences) - 1 + max(documents, 0) + mined.in_title(first)
        completeness = 1.0 if phrase.alone else wholeness(alone, documents)
        firmness = mined.grammar.firmness(mined.classes[slice(*phrase.occurrences[0])])
        candidates.append(
            Candidate(
                text=text,
                key=key,
                spans=tuple(map(mined.span, occurrences)),
                words=_length(mined, first, text),
                count=len(occurrences),
                position=first.start - (not mined.in_title(first)),
                in_title=first.start < (mined.title_end or OPENING_WORDS + 1),
                has_acronym=any(is_abbreviated(mined, o) for o in occurrences),
                conversational=conversational,
                document_words=mined.length,
                bank_documents=context.other_documents,
                document_frequency=max(as_plain - own if plain and phrase.plain else documents, 0),
                commonness=commonness(key, text, mined.language),
                completeness=min(completeness, cohesion(firmness, recurrences)),
                title_rate=title_rate(max(in_titles, 0), documents),
                neighbour_share=neighbour_share,
                source=GENERATOR if key in generated else BANK,
            )
        )
    return candidates


def _generated_besides(known: Container[str], context: Context) -> dict[str, MinedPhrase]:
    keys = (phrase.key for phrase in context.generated if phrase.key not in known)
    return {key: MinedPhrase(found) for key in keys if (found := context.mined.find(key))}


def _length(mined: MinedDocument, occurrence: Occurrence, text: str) -> int:
    if mined.language is ENGLISH:
        return text.count(" ") + 1
    forms = mined.forms[occurrence.start : occurrence.end]
    return sum(form.lower() not in mined.language.function_words for form in forms) or 1


def wholeness(alone: Number, documents: Number) -> Number:
    return (alone + 0.5) / (documents + 3)


def title_rate(in_titles: Number, documents: Number) -> Number:
    return (in_titles + 0.5) / (documents + 5)


def cohesion(firmness: Number, recurrences: Number) -> Number:
    """Grammar cannot tell "reconnaissance de la parole" from "fin de la réunion", but use can."""
    return (recurrences + firmness) / (recurrences + 1)


def commonness(key: str, text: str, language: Language) -> float:
    if " " in key:
        return 0.0
    excess = math.log10(max(language.frequency(text.lower()) / _RARE_WORD, 1))
    # The word list cannot tell WHO from who, or C++ from c.
    is_coined = not text.isalpha() or (text.lower() != text.upper() and not text[1:].islower())
    return min(excess, 1.5) if is_coined else excess


def _is_conversational(mined: MinedDocument) -> bool:
    asking = sum(form.lower() in mined.language.asking_words for form in mined.forms)
    return asks_enough(asking, mined)


def asks_enough(asking_words: int, mined: MinedDocument) -> bool:
    return asking_words >= max(_ASKING_SHARE * mined.length, 2)


def is_unfit(mined: MinedDocument, phrase: MinedPhrase, *, unknown: bool) -> bool:
    """`unknown` means that no other document of the bank has it."""
    return _is_vague(mined, phrase) or (unknown and _runs_past_the_subject(mined, phrase))


def _is_vague(mined: MinedDocument, phrase: MinedPhrase) -> bool:
    """A "new method" is no term, though "best practice" may be if the text keeps using it."""
    if phrase.alone or len(phrase.occurrences) > 1:
        return False
    start, end = phrase.occurrences[0]
    return any(form.lower() in mined.language.vague_modifiers for form in mined.forms[start:end])


def _runs_past_the_subject(mined: MinedDocument, phrase: MinedPhrase) -> bool:
    """A headline hides its verb ("Village hall switches on"), but the text shows its subject."""
    if mined.language is not ENGLISH:  # elsewhere a verb does not look like a plural
        return False
    start, end = phrase.occurrences[-1]
    if (
        end >= mined.title_end
        or any(own in NOUNS for own in mined.classes[:start])
        or not mined.forms[end - 1].islower()
        or mined.forms[end] in (":", "-", "of")
        or mined.keys[end - 1] in mined.keys[mined.title_end :]
    ):
        return False
    subject = mined.phrases.get(" ".join(filter(None, mined.keys[start : end - 1])))
    return subject is not None and subject.alone > 0 and not mined.in_title(subject.occurrences[-1])


def is_abbreviated(mined: MinedDocument, occurrence: Occurrence) -> bool:
    match mined.forms[occurrence.end : occurrence.end + 3]:
        case ["(", short, ")"]:
            return short[0].lower() == mined.forms[occurrence.start][0].lower()
    return False
