"""The unsupervised tier as an `Extractor`."""

from collections.abc import Iterable, Iterator
from functools import cache
from operator import length_hint

from keyphrase_toolkit.core.document import Document, as_documents
from keyphrase_toolkit.core.errors import SettingError
from keyphrase_toolkit.core.keyphrase import Keyphrase, LabelledDocument
from keyphrase_toolkit.core.settings import (
    DEFAULT_ABSENT_K,
    DEFAULT_TOP_K,
    PRESETS,
    check_choice,
    check_list_settings,
)
from keyphrase_toolkit.engine.embedding import load_embedder
from keyphrase_toolkit.engine.progress import document_batches, progress_bar
from phrase_bank.absent import AbsentPhrases
from phrase_bank.bank import PhraseBank, contents_of
from phrase_bank.borrowing import BorrowingRules
from phrase_bank.candidates import Candidate
from phrase_bank.context import Context, read_against
from phrase_bank.mining.tagger import load_tagger
from phrase_bank.present import PresentPhrases
from phrase_bank.scoring import Scorer, paper_scores

_BATCH = 64


class UnsupervisedExtractor:
    """Labels documents against a bank as it is now; with no bank, each document on its own.

    `top_k` counts present phrases and `absent_k` absent ones. `preset` defaults to the bank's.
    `scorer` takes a document's `Candidate`s and returns a score from 0 to 1 for each; it replaces
    the preset's ranking of present phrases.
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
    ) -> None:
        check_list_settings(top_k, absent_k, min_score)
        if bank is not None and not isinstance(bank, PhraseBank):
            raise SettingError(
                f"the bank is {type(bank).__name__}, not a PhraseBank",
                "Open a saved one with PhraseBank.load(folder)",
            )
        settings, tables, vectors = contents_of(bank or _empty_bank())
        self._paper = check_choice("preset", preset or settings.preset, PRESETS) == "paper"
        self._top_k, self._absent_k, self._min_score = top_k, absent_k, min_score
        self._scorer = scorer or (paper_scores if self._paper else None)
        self._tables = tables
        self._tagger = load_tagger(settings.spacy_model)
        self._embedder = load_embedder(settings.embedding_model)
        vectors.check_model(self._embedder)
        self._present = PresentPhrases(tables, vectors, self._embedder)
        self._absent = AbsentPhrases(tables, vectors, self._embedder, BorrowingRules(tables))

    def extract(self, document: str | Document) -> list[Keyphrase]:
        """The keyphrases of one document: present ones first, each kind best first."""
        return list(self._label_batch(_only(document))[0].keyphrases)

    def label(
        self, documents: Iterable[str | Document], *, progress: bool = True
    ) -> Iterator[LabelledDocument]:
        """One result for each document, in order, reading only a batch ahead."""
        with progress_bar("Labelling", "documents", length_hint(documents), show=progress) as bar:
            for batch in document_batches(as_documents(documents), _BATCH):
                yield from self._label_batch(batch)
                bar.update(len(batch))

    def candidates(self, document: str | Document) -> list[Candidate]:
        """Every present candidate with its features, in order of first occurrence."""
        return self._present.candidates(self._read(_only(document)), plain=self._paper)[0]

    def _read(self, documents: list[Document]) -> list[Context]:
        return read_against(documents, self._tables, self._tagger, self._embedder)

    def _label_batch(self, documents: list[Document]) -> list[LabelledDocument]:
        contexts = self._read(documents)
        lists = zip(self._rank_present(contexts), self._rank_absent(contexts), strict=True)
        return [
            LabelledDocument(
                document, tuple(p for p in present + absent if p.score >= self._min_score)
            )
            for document, (present, absent) in zip(documents, lists, strict=True)
        ]

    def _rank_present(self, contexts: list[Context]) -> list[list[Keyphrase]]:
        if not self._top_k:
            return [[] for _ in contexts]
        if self._scorer:
            return self._present.by_scorer(contexts, self._top_k, self._scorer, plain=self._paper)
        return self._present.by_default(contexts, self._top_k)

    def _rank_absent(self, contexts: list[Context]) -> list[list[Keyphrase]]:
        # A text with no noun phrase gives no ground for a guess.
        wanted = [context for context in contexts if self._absent_k and context.mined.phrases]
        rank = self._absent.by_paper if self._paper else self._absent.by_default
        ranked = iter(rank(wanted, self._absent_k))
        return [next(ranked, []) if context.mined.phrases else [] for context in contexts]


@cache
def _empty_bank() -> PhraseBank:
    return PhraseBank.build([])


def _only(document: str | Document) -> list[Document]:
    if not isinstance(document, str | Document):
        raise SettingError(
            f"expected one string or Document, but got a {type(document).__name__}",
            "Use label() for several documents",
        )
    return list(as_documents([document]))
