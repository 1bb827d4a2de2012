"""Terms that mean the same as a document's best phrases, though no synonym says so."""

from collections.abc import Sequence
from heapq import nlargest

from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.index.sparse import largest
from keyphrase_toolkit.ranking.steering.mapping import DocumentTerms
from keyphrase_toolkit.ranking.steering.meaning import TermVectors
from keyphrase_toolkit.ranking.steering.subjects import MEANING

_BEST_PHRASES, _NEAREST_TERMS = 3, 3
_LEAST_RELATEDNESS = 0.65
# Word vectors put a paraphrase in other words no nearer than this: its words mean less apart.
_LEAST_FOR_A_PARAPHRASE, _PARAPHRASE_WORDS = 0.44, 3
_DOUBT = 0.5


def implied_terms(
    terms: TermVectors, documents: Sequence[DocumentTerms], lists: Sequence[Sequence[Keyphrase]]
) -> list[list[Keyphrase]]:
    """Return at most one term for each of the best present phrases that are no terms."""
    asked = [
        (row, phrase)
        for row, phrases in enumerate(lists)
        for phrase in nlargest(_BEST_PHRASES, phrases, key=lambda p: (p.present, p.score))
        if phrase.present and phrase.term_id is None
    ]
    vectors = terms.embedder.embed_phrases([phrase.text.lower() for _, phrase in asked])
    implied: list[list[Keyphrase]] = [[] for _ in lists]
    for (row, phrase), cosines in zip(asked, vectors @ terms.vectors.T, strict=True):
        document, stems = documents[row], phrase.key.split()
        for nearest in largest(cosines, _NEAREST_TERMS):
            if document.lacks(term := terms.index.terms[nearest]):
                related = float(terms.embedder.relatedness(cosines[nearest]))
                is_paraphrase = (
                    terms.is_static
                    and len(stems) >= _PARAPHRASE_WORDS
                    and set(stems).isdisjoint(terms.index.key(term.label).split())
                )
                if related >= (_LEAST_FOR_A_PARAPHRASE if is_paraphrase else _LEAST_RELATEDNESS):
                    implied[row] += document.absent(
                        term, _DOUBT * phrase.score * min(related, 1), MEANING
                    )
                break
    return implied
