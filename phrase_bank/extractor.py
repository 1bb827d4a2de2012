"""The unsupervised tier as an `Extractor`."""

import warnings
from collections.abc import Iterable, Sequence
from functools import cache

from keyphrase_toolkit.core.document import Document, as_document
from keyphrase_toolkit.core.errors import KptkWarning, SettingError
from keyphrase_toolkit.core.keyphrase import LabelledDocument
from keyphrase_toolkit.core.settings import (
    DEFAULT_ABSENT_K,
    DEFAULT_BOOST,
    DEFAULT_TOP_K,
    PRESETS,
    check_list_settings,
    check_positive,
)
from keyphrase_toolkit.core.steering import Steering
from keyphrase_toolkit.core.vocabulary import Terms
from keyphrase_toolkit.ranking.extractor import BatchExtractor
from keyphrase_toolkit.ranking.steering.steerer import Ranked, Steerer
from phrase_bank.bank import PhraseBank, generators_of, language_of, preset_for
from phrase_bank.candidates import Candidate
from phrase_bank.ranking import Generate, Ranking
from phrase_bank.scoring import Scorer


class UnsupervisedExtractor(BatchExtractor):
    """Labels documents against a bank as it is now; with no bank, each document on its own.

    `top_k` counts present phrases and `absent_k` absent ones. `preset` defaults to the bank's.
    `scorer` takes a document's `Candidate`s and returns a score from 0 to 1 for each; it replaces
    the preset's ranking of present phrases. `generator=False` leaves out the bank's generator, and
    `boost` multiplies the probability that it gives to each word of the document. The arguments
    from `diversity` on steer the lists; docs/steering.md explains them.
    """

    def __init__(
        self,
        bank: PhraseBank | None = None,
        *,
        preset: str | None = None,
        top_k: int = DEFAULT_TOP_K,
        absent_k: int = DEFAULT_ABSENT_K,
        min_score: float = 0.0,
        scorer: Scorer | None = None,
        generator: bool = True,
        boost: float = DEFAULT_BOOST,
        diversity: float = 0.0,
        seed_words: Iterable[str] = (),
        stop_phrases: Iterable[str] = (),
        min_words: int = 1,
        max_words: int | None = None,
        vocabulary: Terms | None = None,
        vocabulary_only: bool = False,
        device: str = "auto",
    ) -> None:
        check_list_settings(top_k, absent_k, min_score)
        check_positive("boost", boost)
        steering = Steering.of(
            diversity=diversity,
            seed_words=seed_words,
            stop_phrases=stop_phrases,
            min_words=min_words,
            max_words=max_words,
            vocabulary=vocabulary,
            vocabulary_only=vocabulary_only,
        )
        if bank is not None and not isinstance(bank, PhraseBank):
            raise SettingError(
                f"the bank is {type(bank).__name__}, not a PhraseBank",
                "Open a saved one with PhraseBank.load(folder)",
            )
        bank = bank or empty_bank("en", preset)
        self._language = language_of(bank)
        self._top_k, self._absent_k, self._min_score = top_k, absent_k, min_score
        preset = preset_for(bank, preset)
        generate = _generator_of(bank, preset, boost, device) if generator else None
        self._ranking = Ranking(bank, preset, scorer=scorer, generate=generate, device=device)
        self._embedder = self._ranking.embedder
        self._steerer: Steerer | None = None
        if steering:
            self._steerer = Steerer(
                steering,
                self._language,
                self._embedder,
                top_k=top_k,
                absent_k=absent_k,
                min_score=min_score,
            )

    def candidates(self, document: str | Document) -> list[Candidate]:
        """Every present candidate with its features, in order of first occurrence."""
        return self._ranking.candidates([as_document(document)])[0]

    def _label_batch(self, documents: list[Document]) -> list[LabelledDocument]:
        if self._steerer:
            return self._steerer.label(documents, self._ranked)
        lists = self._ranking.best(documents, self._top_k, self._absent_k)
        return [
            LabelledDocument(
                document, tuple(p for p in present + absent if p.score >= self._min_score)
            )
            for document, (present, absent) in zip(documents, lists, strict=True)
        ]

    def _ranked(self, documents: Sequence[Document], top_k: int, absent_k: int) -> list[Ranked]:
        return [Ranked(*lists) for lists in self._ranking.best(documents, top_k, absent_k)]


def _generator_of(bank: PhraseBank, preset: str, boost: float, device: str) -> Generate | None:
    generators = generators_of(bank)
    if preset in generators:
        from keyphrase_toolkit.runtime.device import choose_device
        from phrase_bank.generator.decoding import PhraseGenerator

        paper, device = preset == "paper", choose_device(device).type
        return PhraseGenerator(generators[preset], boost, paper=paper, device=device).generate
    if generators and preset in PRESETS:
        message = (
            f"the bank has no generator for the {preset} preset, so none is used. "
            f"`kptk bank train-generator --preset {preset}` trains one."
        )
        warnings.warn(message, KptkWarning, stacklevel=3)
    return None


def empty_bank(language: str, preset: str | None) -> PhraseBank:
    """Shared, so it must not be added to."""
    return _empty_bank(language, "fast" if str(preset).lower() == "fast" else "default")


@cache
def _empty_bank(language: str, preset: str) -> PhraseBank:
    return PhraseBank.build([], language=language, preset=preset)
