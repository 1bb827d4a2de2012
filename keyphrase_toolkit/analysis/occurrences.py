"""Where a phrase stands in a document, if it comes with no offsets or with doubtful ones."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

import regex

from keyphrase_toolkit.analysis.predictions import PhraseDetails
from keyphrase_toolkit.core.document import FIELDS, Document, Field
from keyphrase_toolkit.core.keyphrase import Keyphrase, Span
from keyphrase_toolkit.text.acronyms import is_use_of
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.concepts import concept_of, phrase_concept
from keyphrase_toolkit.text.keys import scoring_key
from keyphrase_toolkit.text.languages import Language

_SCORED_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*+")
_SCORED_CHARACTER = regex.compile(r"\p{Han}|(?:(?!\p{Han})[\p{L}\p{N}]\p{M}*+)++")
_INSIDE_A_WORD = regex.compile(r"(?<=\p{Latin})\p{Ll}")
_NAME_WITH_A_SIGN = regex.compile(r"\w[+#]")


@lru_cache(maxsize=1 << 16)
def concept_or_text(text: str, language: Language) -> str:
    return phrase_concept(text, language.code) or text.strip()


def concept_for(phrase: PhraseDetails, language: Language) -> str:
    """Return the concept that kptk wrote, or else that of the phrase's text."""
    return phrase.concept or concept_or_text(phrase.text, language)


class PhraseFinder:
    """Finds phrases in one document."""

    def __init__(self, document: Document, language: Language) -> None:
        self.document, self.language = document, language

    def keyphrase(self, text: str, score: float, source: str) -> Keyphrase:
        """Return the phrase as an extractor would give it."""
        spans, key = tuple(self.find(text)), self.language.phrase_key(text)
        concept = concept_or_text(text, self.language)
        return Keyphrase(text, key, score, bool(spans), source, spans, concept=concept)

    def spans_of(self, phrases: Sequence[PhraseDetails]) -> list[Sequence[Span]]:
        """Return each phrase's spans. If one given span is wrong, all are found again."""
        is_unchanged = all(self._fits(span, phrase) for phrase in phrases for span in phrase.spans)
        trusted = {p for p in phrases if is_unchanged and (p.spans or p.is_absent)}
        return [p.spans if p in trusted else self.find(p.text) for p in phrases]

    def find(self, text: str) -> list[Span]:
        """Return the spans with the phrase's concept, else its key, else its scoring key."""
        if places := self._analysis.occurrences(self.language.phrase_key(text)):
            forms, concept = self._analysis.forms, concept_or_text(text, self.language)
            same = [p for p in places if concept_of(forms[slice(*p)], self.language) == concept]
            return list(map(self._analysis.span_at, same or places))
        key = scoring_key(text, self.language)
        # The scoring key would find C# in C++.
        if not key or _NAME_WITH_A_SIGN.search(text) or not self._analysis.contains(key, text):
            return []
        return [span for field in FIELDS for span in self._runs_of_stems(key, field)]

    def _fits(self, span: Span, phrase: PhraseDetails) -> bool:
        content = getattr(self.document, span.field)
        if not 0 <= span.start < span.end <= len(content):
            return False
        if phrase.term_id:  # the text may hold any synonym of a vocabulary's term
            return not any(_INSIDE_A_WORD.match(content, edge) for edge in (span.start, span.end))
        written, key = content[span.start : span.end], self.language.phrase_key
        return (
            written.lower() == phrase.text.lower()
            or key(written) == key(phrase.text)
            or concept_or_text(written, self.language)
            in (phrase.concept, concept_or_text(phrase.text, self.language))
            or bool(phrase.acronym and is_use_of(written.replace(" ", ""), phrase.acronym))
            or (written[0].isupper() and key(phrase.text).endswith(f" {key(written)}"))  # a surname
        )

    def _runs_of_stems(self, key: str, field: Field) -> Iterator[Span]:
        stems, words = self._scored_words[field]
        wanted = key.split()
        for first, stem in enumerate(stems):
            if stem == wanted[0] and stems[first : first + len(wanted)] == wanted:
                yield Span(field, words[first][0], words[first + len(wanted) - 1][1])

    @cached_property
    def _analysis(self) -> Analysis:
        return Analysis.of(self.document, self.language)

    @cached_property
    def _scored_words(self) -> dict[Field, tuple[list[str], list[tuple[int, int]]]]:
        """Return each field's stems, and the offsets of the word that gave each."""
        pattern = _SCORED_WORD if self.language.spaced else _SCORED_CHARACTER
        scored: dict[Field, tuple[list[str], list[tuple[int, int]]]] = {}
        for field in FIELDS:
            stems, words = scored[field] = [], []
            for word in pattern.finditer(getattr(self.document, field)):
                for stem in scoring_key(word[0], self.language).split():
                    stems.append(stem)
                    words.append(word.span())
        return scored
