"""A batch of documents ranked against a bank, by one preset."""

from collections.abc import Callable, Sequence
from functools import partial

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.index.static_embedding import StaticEmbedder
from keyphrase_toolkit.runtime.garbage import collector_paused
from phrase_bank.absent import AbsentPhrases
from phrase_bank.bank import PhraseBank, contents_of, language_of
from phrase_bank.candidates import Candidate
from phrase_bank.context import Context, Generated, document_vectors
from phrase_bank.estimates import EstimatingEmbedder
from phrase_bank.mining.miner import MinedDocument, mine
from phrase_bank.paper_absent import PaperAbsentPhrases
from phrase_bank.present import PresentPhrases
from phrase_bank.privacy import PrivacyRules
from phrase_bank.quick.absent import best_absent
from phrase_bank.quick.batch import Batch
from phrase_bank.quick.present import best_present
from phrase_bank.scoring import Scorer, paper_scores
from phrase_bank.vectors import PhraseVectors

Lists = tuple[list[Keyphrase], list[Keyphrase]]
"""Present phrases and absent ones."""
Generate = Callable[[Sequence[MinedDocument]], list[list[Generated]]]


class Ranking:
    def __init__(
        self,
        bank: PhraseBank,
        preset: str,
        *,
        scorer: Scorer | None = None,
        generate: Generate | None = None,
        estimated: bool = False,
        device: str = "auto",
    ) -> None:
        """`estimated` gives up some accuracy to run without the embedding model."""
        settings, tables, vectors = contents_of(bank)
        settings = settings.serving(preset)
        self._paper, fast = preset == "paper", preset == "fast"
        self._scorer = scorer or (paper_scores if self._paper else None)
        self._needs_neighbours = not self._paper or scorer is not None
        self._tables, self._generate = tables, generate
        self._tagger, self._rules = settings.tagger(), PrivacyRules(tables)
        self.embedder = embedder = settings.embedder(device)
        # The fast preset makes its vectors as it goes, which is how any bank can serve it.
        vectors = PhraseVectors.none(embedder.dimensions) if fast else vectors.on(embedder.device)
        vectors.check_model(embedder)
        if estimated:
            embedder = EstimatingEmbedder(embedder, tables, vectors, language_of(bank))
            self._vectors_of = embedder.of_documents
        else:
            self._vectors_of = partial(document_vectors, embedder=embedder)
        self._present = PresentPhrases(tables, vectors, embedder)
        self._absent = (
            PaperAbsentPhrases(tables, vectors, embedder)
            if self._paper
            else AbsentPhrases(tables, vectors, embedder, self._rules)
        )

    @collector_paused()
    def best(self, documents: Sequence[Document], top_k: int, absent_k: int) -> list[Lists]:
        if isinstance(self.embedder, StaticEmbedder):
            return self._best_quickly(documents, self.embedder, top_k, absent_k)
        contexts = self._read(documents, absent=absent_k > 0, neighbours=self._needs_neighbours)
        present, absent = self._best_present(contexts, top_k), self._best_absent(contexts, absent_k)
        return list(zip(present, absent, strict=True))

    def candidates(self, documents: Sequence[Document]) -> list[list[Candidate]]:
        contexts = self._read(documents, absent=False, neighbours=True)
        return self._present.candidates(contexts, plain=self._paper)

    def _best_quickly(
        self, documents: Sequence[Document], embedder: StaticEmbedder, top_k: int, absent_k: int
    ) -> list[Lists]:
        batch = Batch(mine(documents, self._tagger), self._tables, embedder)
        present: list[list[Keyphrase]] = [[] for _ in documents]
        absent = best_absent(batch, self._rules, absent_k) if absent_k else present
        if self._scorer:
            present = self._best_present(
                self._read(documents, absent=False, neighbours=True), top_k
            )
        elif top_k:
            present = best_present(batch, top_k)
        return list(zip(present, absent, strict=True))

    def _read(
        self, documents: Sequence[Document], *, absent: bool, neighbours: bool
    ) -> list[Context]:
        """The two flags say what will be needed. Only the paper generates present phrases."""
        mined = mine(documents, self._tagger)
        generate = self._generate if absent or self._paper else None
        generated = generate(mined) if generate else [[] for _ in mined]
        parts = zip(mined, self._vectors_of(mined), generated, strict=True)
        return [Context(*own, self._tables, neighbours) for own in parts]

    def _best_present(self, contexts: list[Context], count: int) -> list[list[Keyphrase]]:
        if not count:
            return [[] for _ in contexts]
        if self._scorer:
            return self._present.by_scorer(contexts, count, self._scorer, plain=self._paper)
        return self._present.by_default(contexts, count)

    def _best_absent(self, contexts: list[Context], count: int) -> list[list[Keyphrase]]:
        # A text with no noun phrase gives no ground for a guess.
        wanted = [context for context in contexts if count and context.mined.phrases]
        ranked = iter(self._absent.best(wanted, count))
        return [next(ranked, []) if context.mined.phrases else [] for context in contexts]
