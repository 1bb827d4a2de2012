"""Labelling with no labels, from one text to a whole corpus."""

from collections.abc import Iterable, Iterator
from os import PathLike

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import SettingError
from keyphrase_toolkit.core.keyphrase import Keyphrase, LabelledDocument
from keyphrase_toolkit.core.language import check_language, check_same_language
from keyphrase_toolkit.core.settings import (
    DEFAULT_ABSENT_K,
    DEFAULT_BOOST,
    DEFAULT_TOP_K,
    check_list_settings,
    check_positive,
)
from keyphrase_toolkit.core.steering import Steering
from keyphrase_toolkit.corpus.reading import read_corpus
from keyphrase_toolkit.corpus.vocabulary import VocabularySource, read_vocabulary
from phrase_bank.bank import PhraseBank, add_quietly, language_of
from phrase_bank.extractor import UnsupervisedExtractor, empty_bank

Folder = str | PathLike[str]


def extract(
    document: str | Document,
    *,
    bank: PhraseBank | None = None,
    preset: str | None = None,
    top_k: int = DEFAULT_TOP_K,
    absent_k: int = DEFAULT_ABSENT_K,
    min_score: float = 0.0,
    generator: bool = True,
    boost: float = DEFAULT_BOOST,
    language: str | None = None,
    diversity: float = 0.0,
    seed_words: Iterable[str] = (),
    stop_phrases: Iterable[str] = (),
    min_words: int = 1,
    max_words: int | None = None,
    vocabulary: VocabularySource | None = None,
    vocabulary_only: bool = False,
) -> list[Keyphrase]:
    """The keyphrases of one text. With no bank there is no evidence for absent ones."""
    if isinstance(bank, PhraseBank):
        check_same_language(language, language_of(bank).code, "the bank")
    elif bank is None and language is not None:
        bank = empty_bank(check_language(language))
    return UnsupervisedExtractor(
        bank,
        preset=preset,
        top_k=top_k,
        absent_k=absent_k,
        min_score=min_score,
        generator=generator,
        boost=boost,
        diversity=diversity,
        seed_words=seed_words,
        stop_phrases=stop_phrases,
        min_words=min_words,
        max_words=max_words,
        vocabulary=None if vocabulary is None else read_vocabulary(vocabulary),
        vocabulary_only=vocabulary_only,
    ).extract(document)


def label(
    documents: Iterable[str | Document],
    *,
    bank: PhraseBank | Folder | None = None,
    preset: str | None = None,
    top_k: int = DEFAULT_TOP_K,
    absent_k: int = DEFAULT_ABSENT_K,
    min_score: float = 0.0,
    generator: bool = True,
    boost: float = DEFAULT_BOOST,
    language: str | None = None,
    embedding_model: Folder | None = None,
    spacy_model: Folder | None = None,
    diversity: float = 0.0,
    seed_words: Iterable[str] = (),
    stop_phrases: Iterable[str] = (),
    min_words: int = 1,
    max_words: int | None = None,
    vocabulary: VocabularySource | None = None,
    vocabulary_only: bool = False,
    progress: bool = True,
) -> Iterator[LabelledDocument]:
    """Label a corpus as `kptk extract` does: with no bank, learn one from the corpus first."""
    check_list_settings(top_k, absent_k, min_score)
    check_positive("boost", boost)
    steering = Steering.of(
        diversity=diversity,
        seed_words=seed_words,
        stop_phrases=stop_phrases,
        min_words=min_words,
        max_words=max_words,
        vocabulary=None if vocabulary is None else read_vocabulary(vocabulary),
        vocabulary_only=vocabulary_only,
    )
    if bank is None and isinstance(documents, Iterator):
        documents = read_corpus(documents)
    bank = bank_for(
        documents,
        bank,
        preset=preset,
        language=language,
        embedding_model=embedding_model,
        spacy_model=spacy_model,
        progress=progress,
    )
    extractor = UnsupervisedExtractor(
        bank,
        preset=preset,
        top_k=top_k,
        absent_k=absent_k,
        min_score=min_score,
        generator=generator,
        boost=boost,
        **vars(steering),
    )
    return extractor.label(documents, progress=progress)


def bank_for(
    documents: Iterable[str | Document],
    bank: PhraseBank | Folder | None,
    *,
    preset: str | None,
    language: str | None,
    embedding_model: Folder | None,
    spacy_model: Folder | None,
    progress: bool = True,
) -> PhraseBank:
    """The bank that was given, or else one learned from the documents."""
    if bank is None:
        learned = PhraseBank.build(
            [],
            preset=preset or "default",
            language="en" if language is None else language,
            embedding_model=embedding_model or None,
            spacy_model=spacy_model,
            embed_rare=False,
            progress=False,
        )
        add_quietly(learned, documents, progress=progress)
        return learned
    if embedding_model or spacy_model:
        raise SettingError(
            "a bank is always used with the models that built it",
            "Leave out --embedding-model and --spacy-model, or give them to `kptk bank build`",
        )
    opened = bank if isinstance(bank, PhraseBank) else PhraseBank.load(bank)
    check_same_language(language, language_of(opened).code, "the bank")
    return opened
