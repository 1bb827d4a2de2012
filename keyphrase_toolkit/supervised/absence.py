"""Whether a document lacks a phrase."""

from collections.abc import Iterable, Iterator

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.evaluation.metrics import Gold
from keyphrase_toolkit.supervised.wording import Wording
from keyphrase_toolkit.text.keys import scoring_key


class Absence:
    """A phrase that either key finds in the text is not absent."""

    def __init__(self, document: Document, wording: Wording) -> None:
        self.gold = Gold(document, wording.language)
        self._keys = f" {wording.key_at((0, len(wording)))} "

    def of(self, key: str, text: str) -> bool:
        if f" {key} " in self._keys:
            return False
        scored = self.gold.key_of(text)
        return bool(scored) and not self.gold.holds(scored)


def distinct(phrases: Iterable[Keyphrase]) -> Iterator[Keyphrase]:
    """Without those that repeat an earlier one by the scoring key."""
    seen = set()
    for phrase in phrases:
        if (key := scoring_key(phrase.text)) not in seen:
            seen.add(key)
            yield phrase
