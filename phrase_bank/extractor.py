"""The unsupervised tier as an `Extractor`."""

import warnings
from functools import cache, partial
from typing import Any

from keyphrase_toolkit.core.document import Document, as_document
from keyphrase_toolkit.core.errors import KptkWarning, SettingError, spelled
from keyphrase_toolkit.core.options import Options, takes_options
from keyphrase_toolkit.ranking.concepts import CorpusAcronyms
from keyphrase_toolkit.ranking.extractor import PipelineExtractor
from keyphrase_toolkit.ranking.pipeline import Pipelines
from keyphrase_toolkit.ranking.registry import import_modules
from keyphrase_toolkit.text.language import check_same_language
from phrase_bank.bank import PhraseBank
from phrase_bank.candidates import Candidate, as_objects, scores_by
from phrase_bank.parts import BankParts, Generate
from phrase_bank.presets import PRESETS
from phrase_bank.privacy import PrivacyRules
from phrase_bank.settings import BankSettings
from phrase_bank.vectors import PhraseVectors

import_modules("phrase_bank.sources")
import_modules("phrase_bank.features")


class UnsupervisedExtractor(PipelineExtractor):
    """Labels documents against a bank as it is now; with no bank, each document on its own.

    Args:
        bank: A `PhraseBank`.
        **options: The options of `extract`, such as `preset`, `top_k` and `scorer`.

    >>> extractor = UnsupervisedExtractor(preset="fast", top_k=1)
    >>> extractor.extract("Tidal turbines turn in the estuary.")[0].text
    'Tidal turbines'
    """

    @takes_options
    def __init__(self, bank: PhraseBank | None = None, **options: Any) -> None:
        chosen = Options.of(bank=bank, **{"mode": "unsupervised"} | options)
        self.bank = bank = bank_for(chosen)
        settings = bank.settings.serving(chosen.preset)
        preset, embedder = PRESETS[settings.preset], settings.embedder(chosen.device)
        # Static vectors are made as they are needed, which is how any bank can serve them.
        none = PhraseVectors.none(embedder.dimensions) if preset.static else None
        vectors = none or bank.vectors.on(embedder.device)
        vectors.check_model(bank.tables, embedder)
        generate = _generator_of(bank, settings.preset, chosen) if chosen.generator else None
        parts = BankParts(
            bank.tables, vectors, settings.tagger(), PrivacyRules(bank.tables), generate
        )
        present = preset.present
        if chosen.scorer:
            present = preset.candidates.changed(scorer=partial(scores_by, chosen.scorer))
        pipelines = Pipelines(present, preset.absent)
        acronyms = CorpusAcronyms(bank.acronyms)
        super().__init__(
            chosen, settings.preset, pipelines, bank.language, embedder, parts, acronyms
        )

    def candidates(self, document: str | Document) -> list[Candidate]:
        """Return every present candidate with its features, in order of first occurrence."""
        batch = self.batch([as_document(document)])
        return as_objects(PRESETS[self.preset].candidates.candidates(batch))


def bank_for(options: Options) -> PhraseBank:
    """Return the options' bank once it is checked, or else a shared and empty one."""
    bank = options.bank
    if bank is None:
        return _empty_bank(BankSettings.of(options), options.device)
    if not isinstance(bank, PhraseBank):
        raise SettingError(
            f"the bank is {type(bank).__name__}, not a PhraseBank",
            "Open a saved one with PhraseBank.load(folder)",
        )
    if options.embedding_model or options.spacy_model:
        raise SettingError(
            "a bank is always used with the models that built it",
            f"Leave out {spelled('embedding_model')} and {spelled('spacy_model')}, or give them "
            "when the bank is built",
        )
    check_same_language(options.language, bank.language.code, "the bank")
    return bank


@cache
def _empty_bank(settings: BankSettings, device: str) -> PhraseBank:
    return PhraseBank.empty(settings, device)


def _generator_of(bank: PhraseBank, preset: str, options: Options) -> Generate | None:
    if preset in bank.generators:
        from keyphrase_toolkit.runtime.device import choose_device
        from phrase_bank.generator.decoding import PhraseGenerator

        return PhraseGenerator(
            bank.generators[preset],
            options.boost,
            whole_beam=PRESETS[preset].whole_beam,
            device=choose_device(options.device).type,
        ).generate
    if bank.generators and not PRESETS[preset].static:
        message = (
            f"the bank has no generator for the {preset} preset, so none is used. "
            f"`kptk bank train-generator --preset {preset}` trains one."
        )
        warnings.warn(message, KptkWarning, stacklevel=3)
    return None
