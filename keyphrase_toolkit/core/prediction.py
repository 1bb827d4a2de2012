"""Any tool's keyphrases for one document, as evaluation sees them."""

from dataclasses import dataclass
from typing import NamedTuple


class PredictedPhrase(NamedTuple):
    text: str
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Prediction:
    """Phrases come best first. With no id, it belongs to the document at the same position."""

    id: str | None
    phrases: tuple[PredictedPhrase, ...]
