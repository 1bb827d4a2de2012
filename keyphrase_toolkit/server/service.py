"""What a server does, apart from HTTP."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from keyphrase_toolkit.api.extractors import make_extractor
from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.keyphrase import LabelledDocument
from keyphrase_toolkit.core.options import Folder
from keyphrase_toolkit.corpus.vocabulary import read_options
from phrase_bank.bank import PhraseBank

_WARM_UP = Document("A tidal turbine turns in the estuary.")


class Service:
    """Labels with the model, or else the bank, or else each document on its own.

    Everything is loaded here, so a fault shows at the start and the first request is not slow.
    It is for one thread at a time.
    """

    def __init__(
        self, bank: Folder | None = None, model: Folder | None = None, **options: Any
    ) -> None:
        self._bank = None if bank is None else PhraseBank.load(bank)
        # Beside a model, a bank is only searched.
        chosen = read_options(bank=self._bank if model is None else None, model=model, **options)
        self._extractor = make_extractor(chosen)
        self._extractor.extract(_WARM_UP)
        self.search(_WARM_UP.text, 1)
        sizes = self._bank and {name: self._bank.info()[name] for name in ("documents", "phrases")}
        self.facts: dict[str, Any] = {
            "mode": chosen.tier,
            "preset": self._extractor.preset,
            "language": self._extractor.language.code,
            "bank": sizes,
            "vocabulary": chosen.vocabulary is not None,
        }
        """With no paths, which are the operator's own affair."""

    def label(self, documents: Sequence[Document], **options: Any) -> list[LabelledDocument]:
        """Label the documents, with `options` overruling the server's own."""
        return list(self._extractor.changed(**options).label(documents, progress=False))

    def search(self, query: str, top_k: int) -> list[dict[str, Any]]:
        return [] if self._bank is None else list(map(asdict, self._bank.search(query, top_k)))
