"""The unsupervised tier as an `Extractor`."""

import warnings
from copy import copy
from functools import cache, partial
from typing import Any

from keyphrase_toolkit.core.document import Document, as_document
from keyphrase_toolkit.core.errors import KptkWarning, SettingError, spelled
from keyphrase_toolkit.core.options import Options, takes_options
from keyphrase_toolkit.core.settings import BUILT_IN_VECTORS
from keyphrase_toolkit.ranking.concepts import CorpusAcronyms
from keyphrase_toolkit.ranking.extractor import PipelineExtractor
from keyphrase_toolkit.ranking.pipeline import Pipelines
from keyphrase_toolkit.ranking.readers import Reader
from keyphrase_toolkit.ranking.registry import import_modules
from keyphrase_toolkit.text.language import LanguageChoice, check_same_language
from phrase_bank.bank import PhraseBank
from phrase_bank.candidates import Candidate, as_objects, scores_by
from phrase_bank.parts import BankParts, Generate
from phrase_bank.presets import PRESETS
from phrase_bank.privacy import PrivacyRules
from phrase_bank.section import Section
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
        self.bank = bank_for(chosen)
        readers = BankReaders(self.bank, chosen)
        language, pipelines, embedder, parts = readers.of_texts(readers.likeliest)
        super().__init__(
            chosen, readers.preset, pipelines, language, embedder, *parts, readers=readers
        )

    def candidates(self, document: str | Document) -> list[Candidate]:
        """Return every present candidate with its features, in order of first occurrence."""
        reading = self.reading(document := as_document(document))
        read = [reading.without_other_title(document)]
        batch = self._reader(reading.text).batch(read, self.options)
        return as_objects(PRESETS[self.preset].candidates.candidates(batch))


class BankReaders:
    """A reader for each of a bank's languages. One for another has no other documents to go by."""

    def __init__(self, bank: PhraseBank, options: Options) -> None:
        self._bank, self._options = copy(bank), options  # as it is now
        self.preset = bank.main.settings.serving(options.preset).preset
        choice = self.choice(options.language)
        codes = (*self.held(), *bank.sections)
        self.likeliest = next((code for code in codes if code in choice), choice.first)

    def choice(self, asked: str | None) -> LanguageChoice:
        if self.held() and self._bank.languages.codes:
            check_same_language(asked, self._bank.languages.codes, "the bank")
        return self._bank.languages if asked is None else LanguageChoice.of(asked)

    def held(self) -> list[str]:
        return [section.settings.language for section in self._bank.held]

    def of_texts(self, code: str) -> Reader:
        section = self._bank.sections.get(code)
        section = section or self._bank.new_section(code, self._options.device, _empty_section)
        return _reader_of(section, self.preset, self._options)

    def of_titles(self, code: str) -> Reader:
        # A title has too few words for a model of its own to be worth loading.
        settings = BankSettings("fast", code, BUILT_IN_VECTORS, None, False)
        return _reader_of(_empty_section(settings, "cpu"), "fast", Options(generator=False))


def _reader_of(section: Section, preset_name: str, options: Options) -> Reader:
    settings, preset = section.settings.serving(preset_name), PRESETS[preset_name]
    embedder = settings.embedder(options.device)
    # Static vectors are made as they are needed, which is how any bank can serve them.
    none = PhraseVectors.none(embedder.dimensions) if preset.static else None
    vectors, tables = none or section.vectors.on(embedder.device), section.tables
    vectors.check_model(tables, embedder)
    generate = _generator_of(section, preset_name, options) if options.generator else None
    parts = BankParts(tables, vectors, settings.tagger(), PrivacyRules(tables), generate)
    present = preset.present
    if options.scorer:
        present = preset.candidates.changed(scorer=partial(scores_by, options.scorer))
    pipelines, acronyms = Pipelines(present, preset.absent), CorpusAcronyms(section.acronyms)
    return Reader(section.language, pipelines, embedder, (parts, acronyms))


def bank_for(options: Options) -> PhraseBank:
    """Return the options' bank once it is checked, or else an empty one."""
    bank = options.bank
    if bank is None:
        return PhraseBank.empty(options, options.device, make=_empty_section)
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
    if held := [section.settings.language for section in bank.held]:
        check_same_language(options.language, bank.languages.codes or held, "the bank")
    return bank


_empty_section = cache(Section.empty)


def _generator_of(section: Section, preset: str, options: Options) -> Generate | None:
    if preset in section.generators:
        from keyphrase_toolkit.runtime.device import choose_device
        from phrase_bank.generator.decoding import PhraseGenerator

        return PhraseGenerator(
            section.generators[preset],
            options.boost,
            whole_beam=PRESETS[preset].whole_beam,
            device=choose_device(options.device).type,
        ).generate
    if section.generators and not PRESETS[preset].static:
        message = (
            f"the bank has no generator for the {preset} preset, so none is used. "
            f"`kptk bank train-generator --preset {preset}` trains one."
        )
        warnings.warn(message, KptkWarning, stacklevel=5)
    return None
