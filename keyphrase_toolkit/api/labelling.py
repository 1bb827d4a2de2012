"""Labelling with no labels, from one text to a whole corpus."""

from collections.abc import Iterable, Iterator

from keyphrase_toolkit.api.method import Folder, Method
from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.keyphrase import Keyphrase, LabelledDocument
from keyphrase_toolkit.core.settings import (
    DEFAULT_ABSENT_K,
    DEFAULT_BOOST,
    DEFAULT_TOP_K,
    check_list_settings,
)
from keyphrase_toolkit.core.steering import Steering
from keyphrase_toolkit.corpus.reading import read_corpus
from keyphrase_toolkit.corpus.vocabulary import VocabularySource, read_vocabulary
from keyphrase_toolkit.runtime.workers import Workers
from keyphrase_toolkit.text.language import check_language, check_same_language
from phrase_bank.bank import PhraseBank, language_of
from phrase_bank.extractor import UnsupervisedExtractor, empty_bank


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
    device: str = "auto",
) -> list[Keyphrase]:
    """The keyphrases of one text. With no bank there is no evidence for absent ones."""
    if isinstance(bank, PhraseBank):
        check_same_language(language, language_of(bank).code, "the bank")
    elif bank is None and language is not None:
        bank = empty_bank(check_language(language), preset)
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
        device=device,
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
    workers: int | None = None,
    ray: str | None = None,
    device: str = "auto",
    progress: bool = True,
) -> Iterator[LabelledDocument]:
    """Label a corpus as `kptk extract` does: with no bank, learn one from the corpus first."""
    check_list_settings(top_k, absent_k, min_score)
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
    method = Method(
        bank=bank,
        preset=preset,
        top_k=top_k,
        absent_k=absent_k,
        min_score=min_score,
        generator=generator,
        boost=boost,
        device=device,
        language=language,
        embedding_model=embedding_model,
        spacy_model=spacy_model,
        steering=steering,
    )
    return method.label(documents, Workers(workers, ray), progress=progress)
