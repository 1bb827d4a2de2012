"""Which phrases may be taken from other documents, so that nothing private moves between them."""

import numpy as np

from keyphrase_toolkit.core.keys import phrase_key
from phrase_bank.mining.miner import MinedDocument
from phrase_bank.tables import BankTables

LEAST_DOCUMENTS = 3

# Spread over all that hold a phrase, this many show whether they are copies of each other.
_DOCUMENTS_COMPARED = 12


class BorrowingRules:
    def __init__(self, tables: BankTables) -> None:
        self._tables = tables
        self._shared: dict[int, bool] = {}

    def frequent_enough(self, rows: np.ndarray) -> np.ndarray:
        return self._tables.counts["alone"][rows] >= LEAST_DOCUMENTS

    def may_borrow(self, row: int, text: str, borrower: MinedDocument) -> bool:
        return not self._brings_a_name(row, text, borrower) and self._is_shared(row)

    def _brings_a_name(self, row: int, text: str, borrower: MinedDocument) -> bool:
        """One customer may write many times, so no count makes a name or a number safe."""
        counts = self._tables.counts
        tagged_as_name = 2 * counts["has_name"][row] > counts["documents"][row]
        words = text.split()
        marked = [word for word in words if not word.islower() or any(map(str.isdigit, word))]
        suspects = marked or (words if tagged_as_name else [])
        return not all(stem in borrower.stems for stem in phrase_key(" ".join(suspects)).split())

    def _is_shared(self, row: int) -> bool:
        """Whether enough documents hold it that are not near-copies of each other."""
        if row not in self._shared:
            holders = self._tables.phrase_documents
            documents = holders.indices[holders.indptr[row] : holders.indptr[row + 1]]
            spread = documents[:: max(len(documents) // _DOCUMENTS_COMPARED, 1)]
            self._shared[row] = self._tables.neighbours.distinct(spread).sum() >= LEAST_DOCUMENTS
        return self._shared[row]
