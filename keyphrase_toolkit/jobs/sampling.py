"""A few documents that stand for a whole corpus."""

import heapq
from collections.abc import Iterable, Iterator, Sequence

from keyphrase_toolkit.core.document import Document, fingerprint
from keyphrase_toolkit.corpus.files import is_empty
from keyphrase_toolkit.text.languages import Language

_CHARACTERS_READ = 1500
_TRIALS = 20


def distinct(documents: Iterable[Document]) -> Iterator[Document]:
    """Leave out the empty documents, and all but the first of those with the same content."""
    seen = set()
    for document in documents:
        if not is_empty(document) and (content := fingerprint(document)) not in seen:
            seen.add(content)
            yield document


def random_sample(documents: Iterable[Document], size: int) -> list[Document]:
    """Return distinct documents in the order of their hashes, whatever the corpus's own order."""
    return heapq.nsmallest(size, distinct(documents), key=fingerprint)


def varied_sample(documents: Sequence[Document], size: int, language: Language) -> list[Document]:
    """Return documents that are each like many others, and unlike those before them.

    These are the seeds of greedy k-means++ on TF-IDF vectors. A larger sample begins with the
    smaller one.
    """
    if size >= len(documents):
        return list(documents)
    from sklearn.cluster import kmeans_plusplus
    from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

    def stems(document: Document) -> list[str]:
        return language.phrase_key(f"{document.title} {document.text}"[:_CHARACTERS_READ]).split()

    hashing = HashingVectorizer(analyzer=stems, n_features=1 << 15, alternate_sign=False, norm=None)
    vectors = TfidfTransformer(sublinear_tf=True).fit_transform(hashing.transform(documents))
    _, seeds = kmeans_plusplus(vectors, size, random_state=0, n_local_trials=_TRIALS)
    # A seed comes twice once only copies of the earlier ones are left.
    rows = list(dict.fromkeys([*seeds.tolist(), *range(len(documents))]))
    return [documents[row] for row in rows[:size]]
