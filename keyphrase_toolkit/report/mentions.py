"""A document as the report shows it: each phrase's spans, and whether it is in the gold."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from keyphrase_toolkit.analysis.occurrences import PhraseFinder, concept_for
from keyphrase_toolkit.analysis.predictions import PhraseDetails
from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.keyphrase import Span
from keyphrase_toolkit.evaluation.metrics import Gold
from keyphrase_toolkit.text.languages import Language

Outcome = Literal["hit", "extra", "missed"]


class Mention(NamedTuple):
    """A predicted phrase, or a gold one that was missed. With no spans, it is absent."""

    phrase: PhraseDetails
    concept: str
    spans: Sequence[Span]
    outcome: Outcome | None


class MarkedDocument(NamedTuple):
    document: Document
    language: Language
    mentions: list[Mention]


def mark_document(
    document: Document, phrases: Sequence[PhraseDetails], language: Language
) -> MarkedDocument:
    """Return the document with its predicted phrases, and the gold ones that were missed."""
    gold = Gold(document, language)
    finder = PhraseFinder(document, language)
    keys = [gold.key_of(phrase.text) for phrase in phrases]
    mentions = [
        Mention(phrase, concept_for(phrase, language), spans, outcome)
        for phrase, spans, outcome in zip(
            phrases, finder.spans_of(phrases), _outcomes(keys, gold), strict=True
        )
    ]
    missed = (PhraseDetails(text) for key, text in gold.spellings.items() if key not in keys)
    mentions += [
        Mention(phrase, concept_for(phrase, language), finder.find(phrase.text), "missed")
        for phrase in missed
    ]
    return MarkedDocument(document, language, mentions)


def _outcomes(keys: Sequence[str], gold: Gold) -> Iterator[Outcome | None]:
    """Yield each key's outcome: None for a repeat, a lone mark or a document with no gold."""
    seen = {""}
    for key in keys:
        if not gold.spellings or key in seen:
            yield None
        else:
            yield "hit" if key in gold.spellings else "extra"
        seen.add(key)
