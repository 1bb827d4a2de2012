"""The phrase bank: what a corpus's own text says about its phrases."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from operator import length_hint
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa

from keyphrase_toolkit.core.document import Document, as_documents, fingerprint
from keyphrase_toolkit.core.errors import SettingError, StorageError
from keyphrase_toolkit.core.settings import (
    BANK_PRESETS,
    check_choice,
    check_count,
    default_embedding_model,
)
from keyphrase_toolkit.index.lookup import MISSING
from keyphrase_toolkit.runtime.pretrained import lasting_name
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
from keyphrase_toolkit.text.language import LANGUAGES, check_language
from keyphrase_toolkit.text.languages import Language, language_for
from keyphrase_toolkit.text.languages.detection import LanguageCheck
from phrase_bank.generator.stored import StoredGenerator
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
    """Made by `build` or `load`. It holds its documents' text, and never their keyphrases."""

    def __init__(
        self,
        settings: BankSettings,
        shards: list[Shard],
        tables: BankTables,
        vectors: PhraseVectors,
        scratch: Scratch,
    ) -> None:
        self._settings = settings
        self._shards = shards
        self._tables = tables
        self._vectors = vectors
        self._scratch = scratch
        self._format_version = BANK_FORMAT.version
        self._generators: dict[str, StoredGenerator] = {}
        self._stored_as: dict[Path, bytes] = {}

    @classmethod
    def build(
        cls,
        documents: Iterable[str | Document],
        *,
        preset: str = "default",
        language: str = "en",
        embedding_model: str | PathLike[str] | None = None,
        spacy_model: str | PathLike[str] | None = None,
        embed_rare: bool = True,
        workers: int | None = None,
        ray: str | None = None,
        device: str = "auto",
        scratch: str | PathLike[str] | None = None,
        progress: bool = True,
    ) -> Self:
        """Learn a bank from unlabelled documents, reading them once.

        With no `embedding_model`, the language chooses one.

        `embed_rare=False` leaves phrases seen once without vectors even in a small bank. That is
        quicker, and only hides them from `search`.

        A large bank waits for `save` inside the folder `scratch`, or else the temporary one.
        """
        language, preset = check_language(language), check_choice("preset", preset, BANK_PRESETS)
        if embedding_model is None:
            embedding_model = default_embedding_model(language, preset)
        settings = BankSettings(
            preset,
            language,
            lasting_name(embedding_model),
            None if spacy_model is None else lasting_name(spacy_model),
            embed_rare,
        )
        pool = Workers(workers, ray)
        # Both models fail now, if at all, not after the mining.
        settings.tagger()
        vectors = PhraseVectors.none(settings.embedder(device).dimensions)
        bank = cls(settings, [], BankTables.derive([], Scratch()), vectors, Scratch(scratch))
        bank._add(documents, pool, device, progress=progress, census=True)
        return bank

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        folder = SavedFolder(Path(path), BANK_FORMAT)
        with folder.reading(MANIFEST):
            manifest = folder.manifest
            settings = BankSettings(**manifest["settings"])
            if not isinstance(settings.embedding_model, str):
                raise ValueError("it names no embedding model")
            if (
                manifest["key_version"] != KEY_VERSION
                or settings.language not in LANGUAGES
                or not {settings.preset, *manifest.get("generators", ())} <= set(BANK_PRESETS)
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
                bank._generators[preset] = StoredGenerator.read(folder, preset, language_of(bank))
        bank._stored_as[Path(path).resolve()] = folder.manifest_bytes
        return bank

    def save(self, path: str | PathLike[str]) -> None:
        """Write to a new folder, or over a bank. A failure or a kill leaves the old one whole."""

        def write(folder: FolderWriter) -> None:
            for number, shard in enumerate(self._shards_as_written()):
                shard.write(folder, number)
            self._tables.write(folder)
            self._vectors.write(folder)
            for preset, generator in generators.items():
                generator.write(folder, preset)

        generators = dict(sorted(self._generators.items()))
        description: dict[str, Any] = {
            "key_version": KEY_VERSION,
            "settings": asdict(self._settings),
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
        return self._add(documents, Workers(workers, ray), device, progress=progress, census=True)

    def _add(
        self,
        documents: Iterable[str | Document],
        workers: Workers,
        device: str,
        *,
        progress: bool,
        census: bool,
    ) -> Added:
        embedder, languages = self._settings.embedder(device), LanguageCheck(language_of(self))
        seen: set[int] = set()
        skipped = 0

        def new_documents() -> Iterator[Document]:
            nonlocal skipped
            for document in as_documents(documents):
                languages.count([document] if census else [])
                mark = fingerprint(document)
                if mark in seen or self._tables.holds(mark):
                    skipped += 1
                    bar.update()
                else:
                    seen.add(mark)
                    yield document

        shards = self._shards_as_written()
        with progress_bar("Mining", "documents", length_hint(documents), show=progress) as bar:
            for shard, full in mined_shards(new_documents(), self._settings, workers, bar.update):
                shards.append(self._spilled(shard, len(shards)) if full else shard)
        if seen:
            tables = BankTables.derive(shards, self._scratch)
            everything = self._settings.embed_rare and len(tables.phrases) <= _SMALL_BANK
            rows = np.flatnonzero(repeated(tables.phrases) | everything)
            earlier = (self._tables, self._vectors)
            vectors = PhraseVectors.build(tables, rows, embedder, earlier, progress=progress)
            self._shards, self._tables, self._vectors = shards, tables, vectors
        languages.warn()
        return Added(len(seen), skipped)

    def _shards_as_written(self) -> list[Shard]:
        return [shard.in_todays_format() for shard in self._shards]

    def _spilled(self, shard: Shard, number: int) -> Shard:
        with write_errors(self._scratch.parent):
            return shard.spilled(self._scratch.folder, number)

    def info(self) -> dict[str, Any]:
        return {
            "documents": len(self._tables.fingerprints),
            "phrases": len(self._tables.phrases),
            "repeated_phrases": int(repeated(self._tables.phrases).sum()),
            "embedded_phrases": len(self._vectors.index),
            "preset": self._settings.preset,
            "language": self._settings.language,
            "embedding_model": self._settings.embedding_model,
            "spacy_model": self._settings.spacy_model,
            "format_version": self._format_version,
            "generators": {
                preset: generator.info(self._tables.fingerprints)
                for preset, generator in sorted(self._generators.items())
            },
        }

    def search(self, query: str, top_k: int = 10) -> list[SearchHit]:
        """The phrases nearest in meaning to a query, nearest first."""
        check_count("top_k", top_k)
        if not isinstance(query, str) or not query.strip():
            raise SettingError("the query is empty", "Give a word, a phrase or a sentence")
        embedder = self._settings.embedder()
        self._vectors.check_model(embedder)
        vector = embedder.embed([Document(query).text.lower()])
        [cosines], [rows] = self._vectors.nearest(vector, top_k)
        cosines, rows = cosines[rows != MISSING], rows[rows != MISSING]
        hits = [
            SearchHit(**asdict(phrase), similarity=round(float(cosine), 4))
            for phrase, cosine in zip(self._phrases_at(rows), cosines, strict=True)
        ]
        return sorted(hits, key=lambda hit: (-hit.similarity, hit.key))

    def get(self, phrase: str) -> BankPhrase | None:
        """A phrase's entry, by any of its variants."""
        rows = self._tables.rows_of([language_of(self).phrase_key(phrase)])
        return None if rows[0] == MISSING else self._phrases_at(rows)[0]

    def phrases(self) -> Iterator[BankPhrase]:
        """Every phrase, from the one in most documents down."""
        order = np.argsort(-self._tables.counts["documents"], kind="stable")
        for first in range(0, len(order), 1000):
            yield from self._phrases_at(order[first : first + 1000])

    def _phrases_at(self, rows: np.ndarray) -> list[BankPhrase]:
        columns = self._tables.phrases.select(["text", "key", "documents", "occurrences"])
        return [BankPhrase(**row) for row in columns.take(rows).to_pylist()]


def contents_of(bank: PhraseBank) -> tuple[BankSettings, BankTables, PhraseVectors]:
    """For the rest of this package; not part of the public surface."""
    return bank._settings, bank._tables, bank._vectors


def language_of(bank: PhraseBank) -> Language:
    return language_for(bank._settings.language)


def add_quietly(
    bank: PhraseBank,
    documents: Iterable[str | Document],
    workers: Workers,
    device: str,
    *,
    progress: bool,
) -> None:
    """With no warning about their language, for documents that are about to be labelled too."""
    bank._add(documents, workers, device, progress=progress, census=False)


def generators_of(bank: PhraseBank) -> dict[str, StoredGenerator]:
    """By preset. It is the bank's own dictionary, so what is put in it is saved with the bank."""
    return bank._generators


def preset_for(bank: PhraseBank, asked: str | None) -> str:
    return bank._settings.serving(asked).preset


def columns_of(bank: PhraseBank) -> pa.Table:
    """The documents' `id`, `title`, `text` and `fingerprint`, in the order of their coming."""
    return pa.concat_tables(shard.documents for shard in bank._shards or [Shard.of([])])


def documents_of(bank: PhraseBank, rows: np.ndarray) -> Iterator[Document]:
    columns = columns_of(bank).select(["id", "title", "text"])
    for row in rows:  # `take` would first join the shards, and so read them all
        yield Document(**columns.slice(row, 1).to_pylist()[0])
