"""What a server does, apart from HTTP."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from keyphrase_toolkit.api.extractors import make_extractor
from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import SettingError
from keyphrase_toolkit.core.keyphrase import LabelledDocument
from keyphrase_toolkit.core.options import Folder
from keyphrase_toolkit.corpus.vocabulary import read_options
from keyphrase_toolkit.server.closeness import close_hits
from keyphrase_toolkit.text.language import LANGUAGES
from keyphrase_toolkit.text.languages.detection import is_readable
from phrase_bank.bank import PhraseBank

_WARM_UP = "A tidal turbine turns in the estuary."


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
        self.vocabulary = self._extractor.options.vocabulary
        self._extractor.extract(Document(_WARM_UP, language=self._extractor.language.code))
        self.search(_WARM_UP, 1)
        sizes = self._bank and {name: self._bank.info()[name] for name in ("documents", "phrases")}
        self.facts: dict[str, Any] = {
            "mode": chosen.tier,
            "preset": self._extractor.preset,
            "language": self._extractor.language.code,
            "languages": list(filter(self._reads, LANGUAGES)),
            "finds_language": not self._extractor.languages.is_one,
            "bank": sizes,
            "vocabulary": self.vocabulary is not None,
            "subjects": self._extractor.options.subjects,
        }
        """With no paths, which are the operator's own affair."""

    def label(self, documents: Sequence[Document], **options: Any) -> list[LabelledDocument]:
        """Label the documents, with `options` overruling the server's own."""
        return list(self._extractor.changed(**options).label(documents, progress=False))

    def search(self, query: str, top_k: int, *, close: bool = False) -> list[dict[str, Any]]:
        if self._bank is None:
            return []
        bank = self._bank
        hits = close_hits(bank, query, top_k) if close else bank.search(query, top_k)
        return list(map(asdict, hits))

    def _reads(self, language: str) -> bool:
        try:
            self._extractor.changed(language=language)
        except SettingError:
            return False
        return is_readable(language)
