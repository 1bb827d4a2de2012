"""Which of a search's hits are related to the query. Even nonsense has nearest phrases."""

import numpy as np

from keyphrase_toolkit.index.lookup import MISSING
from keyphrase_toolkit.index.static_embedding import StaticEmbedder
from keyphrase_toolkit.text.languages import Language
from phrase_bank.bank import PhraseBank, SearchHit
from phrase_bank.section import Section

_RELATED, _RELATED_TO_RARE_WORDS = 0.5, 0.6
_COMMON_WORD = 1e-6


def close_hits(bank: PhraseBank, query: str, top_k: int) -> list[SearchHit]:
    hits = bank.search(query, top_k * len(bank.held))
    return [hit for hit in hits if any(_is_close(hit, query, own) for own in bank.held)][:top_k]


def _is_close(hit: SearchHit, query: str, section: Section) -> bool:
    if section.tables.rows_of([hit.key])[0] == MISSING:
        return False
    embedder = section.settings.embedder()
    relatedness = float(embedder.relatedness(np.array(hit.similarity)))
    if _is_understood(query, hit, section.language):
        return relatedness >= _RELATED
    # Word vectors know a rare word only by its pieces, so any jumble is near some acronym.
    return relatedness >= _RELATED_TO_RARE_WORDS and not isinstance(embedder, StaticEmbedder)


def _is_understood(query: str, hit: SearchHit, language: Language) -> bool:
    """Whether over half of the query's words are common ones, or it shares one with the hit."""
    words = [word.lower() for word in language.words_of(query) if language.word_key(word)]
    words = [word for word in words if word not in language.function_words] or words
    if not set(hit.key.split()).isdisjoint(language.phrase_key(" ".join(words)).split()):
        return True
    common = [language.frequency(word) >= _COMMON_WORD for word in words if not word.isdigit()]
    return 2 * sum(common) > len(common)
