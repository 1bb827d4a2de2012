"""What labels the documents of one language, and how one extractor comes to have several."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, Protocol

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.core.vocabulary import Vocabulary
from keyphrase_toolkit.index.embedding import Embedder
from keyphrase_toolkit.ranking.batch import Batch
from keyphrase_toolkit.ranking.pipeline import Pipelines
from keyphrase_toolkit.ranking.steering.reranking import steered_phrases
from keyphrase_toolkit.text.language import LanguageChoice
from keyphrase_toolkit.text.languages import Language

# A title's phrases in another language mostly repeat the text's, so they come late and far apart.
_FIRST_TITLE_PLACE, _TITLE_STEP = 5, 4
# In most languages a word this short is an article, a preposition or the like.
_SHORT_WORD = re.compile(r"[^\W\d_]{1,3}")
_LONGEST_UNREAD = 50


class Reader(NamedTuple):
    """`parts` are what the pipelines' sources and features read, such as a bank or a model."""

    language: Language
    pipelines: Pipelines
    embedder: Embedder
    parts: tuple[object, ...]

    def batch(self, documents: Sequence[Document], options: Options) -> Batch:
        return Batch(documents, self.language, self.embedder, options, self.parts)

    def phrases(self, documents: Sequence[Document], options: Options) -> list[list[Keyphrase]]:
        if not options.steers:
            batch = self.batch(documents, options)
            return self.pipelines.phrases(batch, options.top_k, options.absent_k)
        if options.vocabulary:
            options = replace(options, vocabulary=_serving(options.vocabulary, self.language.code))
        return steered_phrases(
            documents, lambda some: self.batch(some, options), self.pipelines, options
        )


class Readers(Protocol):
    """Gives an extractor a reader for any language."""

    def choice(self, asked: str | None) -> LanguageChoice:
        """Return the languages to read in, when the user asks for these."""

    def held(self) -> Sequence[str]:
        """Return the codes of those that the documents are likely to be in."""

    def of_texts(self, code: str) -> Reader: ...

    def of_titles(self, code: str) -> Reader:
        """Return a light one, for a title whose text is in another language."""


PipelinesFor = Callable[[Language], Pipelines | None]


def with_title(
    phrases: Sequence[Keyphrase], of_title: Sequence[Keyphrase], count: int | None
) -> list[Keyphrase]:
    """Put a title's phrases among its text's. With no `count`, a model has decided on the list."""
    present = [phrase for phrase in phrases if phrase.present]
    if count is None and present:
        return list(phrases)
    held = {name for p in phrases for name in (p.text.casefold(), p.concept, p.term_id) if name}
    new = (p for p in of_title if held.isdisjoint((p.text.casefold(), p.concept, p.term_id)))
    for number, phrase in enumerate(phrase for phrase in new if phrase.present):
        place = _FIRST_TITLE_PLACE + number * _TITLE_STEP
        above, below = present[:place][-1:], present[place : place + 1]
        score = max([min(p.score for p in (phrase, *above)), *(p.score for p in below)])
        present.insert(place, replace(phrase, score=score))
    return [*present[:count], *(phrase for phrase in phrases if not phrase.present)]


def is_safe_unread(phrase: Keyphrase) -> bool:
    """Whether to keep a phrase of a language whose function words and bank are unknown."""
    words = phrase.text.split()
    has_short_edge = any(
        _SHORT_WORD.fullmatch(w) and not w.isupper() for w in (words[0], words[-1])
    )
    is_plain = phrase.present and not has_short_edge and len(phrase.text) <= _LONGEST_UNREAD
    return is_plain or (phrase.present and phrase.term_id is not None)


@lru_cache(maxsize=16)
def _serving(vocabulary: Vocabulary, code: str) -> Vocabulary:
    """Return the vocabulary or, if it has no term in a language, its first language's terms."""
    if any(term.language in (code, "") for term in vocabulary.terms):
        return vocabulary
    first = vocabulary.terms[0].language
    terms = (term._replace(language="") for term in vocabulary.terms if term.language == first)
    return replace(vocabulary, terms=tuple(terms))
