"""What a server does, apart from HTTP."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, cast

from keyphrase_toolkit.api.method import Folder
from keyphrase_toolkit.api.tiers import Tier
from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.keyphrase import LabelledDocument
from phrase_bank.bank import PhraseBank

if TYPE_CHECKING:
    from keyphrase_toolkit.supervised.extractor import SupervisedExtractor

_KEPT_EXTRACTORS = 8
_WARM_UP = Document("A tidal turbine turns in the estuary.")


class Service:
    """Labels with the model, or else the bank, or else each document on its own.

    Everything is loaded here, so a fault shows at the start and the first request is not slow.
    `options` are the extractor's. It is for one thread at a time.
    """

    def __init__(self, bank: Folder | None, model: Folder | None, **options: Any) -> None:
        self._bank = None if bank is None else PhraseBank.load(bank)
        self._tier = Tier.open(self._bank if model is None else None, model, options)
        self._usual = self._tier.extractor()
        self._varied = lru_cache(_KEPT_EXTRACTORS)(partial(self._tier.varied, self._usual))
        self._usual.extract(_WARM_UP)
        if self._bank is not None:
            self._bank.search(_WARM_UP.text)
        self.facts = self._describe()

    def label(self, documents: Sequence[Document], **settings: Any) -> list[LabelledDocument]:
        """`settings` overrule the server's own. A list among them must be a tuple."""
        extractor = self._varied(**settings) if settings else self._usual
        return list(extractor.label(documents, progress=False))

    def search(self, query: str, top_k: int) -> list[dict[str, Any]]:
        return [] if self._bank is None else list(map(asdict, self._bank.search(query, top_k)))

    def _describe(self) -> dict[str, Any]:
        """With no paths, which are the operator's own affair."""
        if isinstance(self._tier.source, PhraseBank):
            mode, info = "unsupervised", self._tier.source.info()
        else:
            mode, info = "supervised", cast("SupervisedExtractor", self._usual).info()
        sizes = self._bank and {name: self._bank.info()[name] for name in ("documents", "phrases")}
        return {
            "mode": mode,
            "preset": self._tier.options.get("preset", info["preset"]).lower(),
            "language": info["language"],
            "bank": sizes,
            "vocabulary": self._tier.options["vocabulary"] is not None,
        }
