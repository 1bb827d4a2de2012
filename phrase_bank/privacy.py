"""Which phrases may be taken from other documents, so that nothing private moves between them."""

from functools import lru_cache, partial

import numpy as np
from scipy.sparse import csr_array

from keyphrase_toolkit.index.lookup import MISSING, values_at
from keyphrase_toolkit.text.analysis import Analysis
from phrase_bank.tables import BankTables

LEAST_DOCUMENTS = 3

# Spread over all that hold a phrase, this many show whether they are copies of each other.
_DOCUMENTS_COMPARED = 12


class PrivacyRules:
    def __init__(self, tables: BankTables) -> None:
        self._tables, cache = tables, lru_cache(maxsize=1 << 16)
        self._phrase_is_shared = cache(partial(_is_shared, tables, tables.phrase_documents))
        self._term_is_shared = cache(partial(_is_shared, tables, tables.neighbours.by_term))

    def frequent_enough(self, rows: np.ndarray) -> np.ndarray:
        return values_at(self._tables.counts["alone"], rows) >= LEAST_DOCUMENTS

    def may_offer(self, row: int, key: str, text: str, analysis: Analysis) -> bool:
        """Return whether a phrase of the bank may be given to a document as an absent one."""
        return (
            not self._is_a_modifier(row, text)
            and not analysis.contains(key, text)
            and self.may_share(row, text, analysis)
        )

    def may_share(self, row: int, text: str, analysis: Analysis) -> bool:
        """Return whether it is safe to share. One with the row `MISSING` goes by its words."""
        if row == MISSING:
            return all(self._may_bring(word, analysis) for word in analysis.language.words_of(text))
        return not self._brings_a_name(row, text, analysis) and self._phrase_is_shared(row)

    def _is_a_modifier(self, row: int, text: str) -> bool:
        """Find a word such as "large-scale", which passes for a noun only now and then."""
        counts = self._tables.counts
        if "-" not in text or " " in text:
            return False
        return row == MISSING or 2 * counts["alone"][row] < counts["documents"][row]

    def _may_bring(self, word: str, analysis: Analysis) -> bool:
        key, index = analysis.language.phrase_key(word), self._tables.neighbours
        lacking = {stem: 1 for stem in key.split() if stem not in analysis.stems}
        if not lacking or word in analysis.language.function_words:
            return True
        return not self._brings_a_name(self._tables.rows_of([key])[0], word, analysis) and all(
            term != MISSING and self._term_is_shared(term) for term in index.term_rows(lacking)
        )

    def _brings_a_name(self, row: int, text: str, analysis: Analysis) -> bool:
        """Find a new name or number. One customer may write often, so no count makes it safe."""
        counts = self._tables.counts
        tagged_as_name = row != MISSING and 2 * counts["has_name"][row] > counts["documents"][row]
        language = analysis.language
        words = language.words_of(text)
        suspects = list(filter(language.is_marked, words))
        if tagged_as_name and not (suspects and language.capitals_mark_names):
            suspects = words
        stems = language.phrase_key(" ".join(suspects)).split() if suspects else []
        return not all(stem in analysis.stems for stem in stems)


def _is_shared(tables: BankTables, holders: csr_array, row: int) -> bool:
    """Return whether enough documents hold it that are not near-copies of each other."""
    documents = holders.indices[holders.indptr[row] : holders.indptr[row + 1]]
    spread = documents[:: max(len(documents) // _DOCUMENTS_COMPARED, 1)]
    return tables.neighbours.has_distinct(spread, LEAST_DOCUMENTS)
