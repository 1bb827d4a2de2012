"""The phrase bank: what a corpus's own text says about its phrases."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from operator import length_hint
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa

from keyphrase_toolkit.core.document import Document, as_documents, fingerprint
from keyphrase_toolkit.core.errors import SettingError, StorageError
from keyphrase_toolkit.core.options import Folder, Options
from keyphrase_toolkit.core.settings import check_count
from keyphrase_toolkit.index.lookup import MISSING
from keyphrase_toolkit.runtime.progress import progress_bar
from keyphrase_toolkit.runtime.workers import Workers
from keyphrase_toolkit.storage.atomic import write_errors
from keyphrase_toolkit.storage.folder import (
    MANIFEST,
    FolderFormat,
    FolderWriter,
    SavedFolder,
    save_folder,
)
from keyphrase_toolkit.storage.scratch import Scratch
from keyphrase_toolkit.text.keys import KEY_VERSION
from keyphrase_toolkit.text.language import LANGUAGES
from keyphrase_toolkit.text.languages import language_for
from keyphrase_toolkit.text.languages.detection import LanguageCheck
from phrase_bank.generator.stored import StoredGenerator
from phrase_bank.presets import PRESETS
from phrase_bank.settings import BankSettings
from phrase_bank.shards import Shard, mined_shards
from phrase_bank.tables import BankTables, repeated
from phrase_bank.vectors import PhraseVectors

BANK_FORMAT = FolderFormat("phrase bank", 3, "Make one with `kptk bank build`")

# Up to this many phrases, those seen once are embedded too, so that `search` finds them.
_SMALL_BANK = 20_000


@dataclass(frozen=True)
class BankPhrase:
    """`text` is the commonest spelling. The counts include uses inside longer noun phrases."""

    text: str
    key: str
    documents: int
    occurrences: int


@dataclass(frozen=True)
class SearchHit(BankPhrase):
    similarity: float


class Added(NamedTuple):
    added: int
    skipped: int
    """Documents whose title and text the bank already held."""


class PhraseBank:
    """A corpus's phrases with their counts and vectors. It is made by `build` or `load`.

    It holds its documents' text, and never their keyphrases.

    >>> bank = PhraseBank.build(["The heat pump failed."], preset="fast")
    >>> bank.add(["We mend heat pumps.", "The heat pump failed."])
    Added(added=1, skipped=1)
    """

    def __init__(
        self,
        settings: BankSettings,
        shards: list[Shard],
        tables: BankTables,
        vectors: PhraseVectors,
        scratch: Scratch,
    ) -> None:
        self.settings = settings
        self.language = language_for(settings.language)
        self._shards = shards
        self.tables = tables
        self.vectors = vectors
        self._scratch = scratch
        self._format_version = BANK_FORMAT.version
        self.generators: dict[str, StoredGenerator] = {}
        self._stored_as: dict[Path, bytes] = {}

    @classmethod
    def build(
        cls,
        documents: Iterable[str | Document],
        *,
        preset: str = "default",
        language: str = "en",
        embedding_model: Folder | None = None,
        spacy_model: Folder | None = None,
        embed_rare: bool = True,
        workers: int | None = None,
        ray: str | None = None,
        device: str = "auto",
        scratch: Folder | None = None,
        progress: bool = True,
    ) -> Self:
        """Learn a bank from unlabelled documents, reading them once.

        Args:
            documents: Strings or `Document`s, such as those of `read_corpus`.
            preset, language, embedding_model, spacy_model, device: As for `extract`.
            embed_rare: False leaves phrases seen once without vectors even in a small bank. That
                is quicker, and only hides them from `search`.
            workers, ray, progress: As for `label`.
            scratch: Where a large bank waits for `save`; by default the temporary folder.

        >>> texts = ["The heat pump failed.", "We mend heat pumps."]
        >>> PhraseBank.build(texts, preset="fast").get("Heat-pump").documents
        2
        """
        options = Options.of(
            preset=preset,
            language=language,
            embedding_model=embedding_model,
            spacy_model=spacy_model,
        )
        pool = Workers(workers, ray)
        bank = cls.empty(BankSettings.of(options, embed_rare=embed_rare), device, scratch)
        bank.grow(documents, pool, device, progress=progress)
        return bank

    @classmethod
    def empty(cls, settings: BankSettings, device: str, scratch: Folder | None = None) -> Self:
        """Return a bank of no documents. Its models fail now, if at all, not after the mining."""
        settings.tagger()
        vectors = PhraseVectors.none(settings.embedder(device).dimensions)
        return cls(settings, [], BankTables.derive([], Scratch()), vectors, Scratch(scratch))

    @classmethod
    def load(cls, path: Folder) -> Self:
        """Open the folder that `save` or `kptk bank build` wrote."""
        folder = SavedFolder(Path(path), BANK_FORMAT)
        with folder.reading(MANIFEST):
            manifest = folder.manifest
            settings = BankSettings(**manifest["settings"])
            if not isinstance(settings.embedding_model, str):
                raise ValueError("it names no embedding model")
            if (
                manifest["key_version"] != KEY_VERSION
                or settings.language not in LANGUAGES
                or not {settings.preset, *manifest.get("generators", ())} <= set(PRESETS)
            ):
                raise StorageError(
                    f"{path} has a phrase key, language or preset that this release does not know",
                    "Upgrade kptk",
                )
            shards = [Shard.read(folder, number) for number in range(manifest["shards"])]
            tables = BankTables.read(folder)
            if sum(len(shard.documents) for shard in shards) != len(tables.fingerprints):
                raise ValueError("its shards and its tables differ in their documents")
            bank = cls(settings, shards, tables, PhraseVectors.read(folder), Scratch(path))
            bank._format_version = manifest["format_version"]
            for preset in manifest.get("generators", ()):
                bank.generators[preset] = StoredGenerator.read(folder, preset, bank.language)
        bank._stored_as[Path(path).resolve()] = folder.manifest_bytes
        return bank

    def save(self, path: Folder) -> None:
        """Write to a new folder, or over a bank. A failure or a kill leaves the old one whole."""

        def write(folder: FolderWriter) -> None:
            for number, shard in enumerate(self._shards_as_written()):
                shard.write(folder, number)
            self.tables.write(folder)
            self.vectors.write(folder)
            for preset, generator in generators.items():
                generator.write(folder, preset)

        generators = dict(sorted(self.generators.items()))
        description: dict[str, Any] = {
            "key_version": KEY_VERSION,
            "settings": asdict(self.settings),
            "shards": len(self._shards),
        }
        if generators:
            description["generators"] = {name: g.description() for name, g in generators.items()}
        place = Path(path).resolve()
        self._stored_as[place] = save_folder(
            Path(path), BANK_FORMAT, description, write, replacing=self._stored_as.get(place)
        )
        self._format_version = BANK_FORMAT.version

    def add(
        self,
        documents: Iterable[str | Document],
        *,
        workers: int | None = None,
        ray: str | None = None,
        device: str = "auto",
        progress: bool = True,
    ) -> Added:
        """Take in more documents, with the result of one build over all. `save` stores them."""
        return self.grow(documents, Workers(workers, ray), device, progress=progress)

    def grow(
        self,
        documents: Iterable[str | Document],
        workers: Workers,
        device: str,
        *,
        progress: bool,
        check_language: bool = True,
    ) -> Added:
        """Do as `add` does. Documents that are about to be labelled need no `check_language`."""
        embedder, languages = self.settings.embedder(device), LanguageCheck(self.language)
        seen: set[int] = set()
        skipped = 0

        def new_documents() -> Iterator[Document]:
            nonlocal skipped
            for document in as_documents(documents):
                languages.count([document] if check_language else [])
                mark = fingerprint(document)
                if mark in seen or self.tables.holds(mark):
                    skipped += 1
                    bar.update()
                else:
                    seen.add(mark)
                    yield document

        shards = self._shards_as_written()
        with progress_bar("Mining", "documents", length_hint(documents), show=progress) as bar:
            for shard, full in mined_shards(new_documents(), self.settings, workers, bar.update):
                shards.append(self._spilled(shard, len(shards)) if full else shard)
        if seen:
            tables = BankTables.derive(shards, self._scratch)
            everything = self.settings.embed_rare and len(tables.phrases) <= _SMALL_BANK
            rows = np.flatnonzero(repeated(tables.phrases) | everything)
            earlier = (self.tables, self.vectors)
            vectors = PhraseVectors.build(tables, rows, embedder, earlier, progress=progress)
            self._shards, self.tables, self.vectors = shards, tables, vectors
        languages.warn()
        return Added(len(seen), skipped)

    def _shards_as_written(self) -> list[Shard]:
        return [shard.in_todays_format() for shard in self._shards]

    def _spilled(self, shard: Shard, number: int) -> Shard:
        with write_errors(self._scratch.parent):
            return shard.spilled(self._scratch.folder, number)

    def info(self) -> dict[str, Any]:
        """Return the bank's sizes and settings, as `kptk bank info --json` prints them."""
        return {
            "documents": len(self.tables.fingerprints),
            "phrases": len(self.tables.phrases),
            "repeated_phrases": int(repeated(self.tables.phrases).sum()),
            "embedded_phrases": len(self.vectors.index),
            "preset": self.settings.preset,
            "language": self.settings.language,
            "embedding_model": self.settings.embedding_model,
            "spacy_model": self.settings.spacy_model,
            "format_version": self._format_version,
            "generators": {
                preset: generator.info(self.tables.fingerprints)
                for preset, generator in sorted(self.generators.items())
            },
        }

    def search(self, query: str, top_k: int = 10) -> list[SearchHit]:
        """Return the phrases nearest in meaning to a query, nearest first."""
        check_count("top_k", top_k)
        if not isinstance(query, str) or not query.strip():
            raise SettingError("the query is empty", "Give a word, a phrase or a sentence")
        embedder = self.settings.embedder()
        self.vectors.check_model(embedder)
        vector = embedder.embed([Document(query).text.lower()])
        [cosines], [rows] = self.vectors.nearest(vector, top_k)
        cosines, rows = cosines[rows != MISSING], rows[rows != MISSING]
        hits = [
            SearchHit(**asdict(phrase), similarity=round(float(cosine), 4))
            for phrase, cosine in zip(self._phrases_at(rows), cosines, strict=True)
        ]
        return sorted(hits, key=lambda hit: (-hit.similarity, hit.key))

    def get(self, phrase: str) -> BankPhrase | None:
        """Return a phrase's entry, by any of its variants."""
        rows = self.tables.rows_of([self.language.phrase_key(phrase)])
        return None if rows[0] == MISSING else self._phrases_at(rows)[0]

    def phrases(self) -> Iterator[BankPhrase]:
        """Yield every phrase, from the one in most documents down."""
        order = np.argsort(-self.tables.counts["documents"], kind="stable")
        for first in range(0, len(order), 1000):
            yield from self._phrases_at(order[first : first + 1000])

    def _phrases_at(self, rows: np.ndarray) -> list[BankPhrase]:
        columns = self.tables.phrases.select(["text", "key", "documents", "occurrences"])
        return [BankPhrase(**row) for row in columns.take(rows).to_pylist()]

    def document_table(self) -> pa.Table:
        """Return the documents' `id`, `title`, `text` and `fingerprint`, in order of coming."""
        return pa.concat_tables(shard.documents for shard in self._shards or [Shard.of([])])

    def documents(self, rows: np.ndarray) -> Iterator[Document]:
        columns = self.document_table().select(["id", "title", "text"])
        for row in rows:  # `take` would first join the shards, and so read them all
            yield Document(**columns.slice(row, 1).to_pylist()[0])
