"""What a bank holds in one language. Keys, counts and neighbours never cross languages."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import numpy as np
import pyarrow as pa

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import KptkWarning, StorageError
from keyphrase_toolkit.index.embedding import Embedder
from keyphrase_toolkit.runtime.progress import progress_bar
from keyphrase_toolkit.storage.folder import FolderWriter, SavedFolder
from keyphrase_toolkit.storage.scratch import Scratch
from keyphrase_toolkit.text.language import LANGUAGES
from keyphrase_toolkit.text.languages import Language, language_for
from phrase_bank.acronyms import learn_acronyms, read_acronyms, write_acronyms
from phrase_bank.generator.stored import StoredGenerator
from phrase_bank.presets import PRESETS
from phrase_bank.settings import BankSettings
from phrase_bank.shards import Shard
from phrase_bank.subtraction import without
from phrase_bank.tables import BankTables, repeated
from phrase_bank.vectors import PhraseVectors

# Up to this many phrases, those seen once are embedded too, so that `search` finds them.
_SMALL_BANK = 20_000


@dataclass(frozen=True, eq=False)
class Section:
    settings: BankSettings
    shards: Sequence[Shard]
    tables: BankTables
    vectors: PhraseVectors
    acronyms: dict[str, str] = field(default_factory=dict)
    """The long form of each acronym that has one meaning in the corpus."""
    generators: dict[str, StoredGenerator] = field(default_factory=dict)

    @classmethod
    def empty(cls, settings: BankSettings, device: str) -> Self:
        """Return one of no documents. Its models fail now, if at all, not after the mining."""
        settings.tagger()
        vectors = PhraseVectors.none(settings.embedder(device).dimensions)
        return cls(settings, [], BankTables.derive([], Scratch()), vectors)

    @classmethod
    def read(cls, folder: SavedFolder) -> Self:
        manifest = folder.manifest
        settings, presets = BankSettings(**manifest["settings"]), manifest.get("generators", ())
        if not isinstance(settings.embedding_model, str):
            raise ValueError("it names no embedding model")
        if settings.language not in LANGUAGES or not {settings.preset, *presets} <= set(PRESETS):
            raise too_new(folder)
        shards = [Shard.read(folder, number) for number in range(manifest["shards"])]
        tables, language = BankTables.read(folder), language_for(settings.language)
        if sum(len(shard.documents) for shard in shards) != len(tables.fingerprints):
            raise ValueError("its shards and its tables differ in their documents")
        vectors, acronyms = PhraseVectors.read(folder), read_acronyms(folder)
        generators = {name: StoredGenerator.read(folder, name, language) for name in presets}
        return cls(settings, shards, tables, vectors, acronyms, generators)

    def write(self, folder: FolderWriter) -> None:
        for number, shard in enumerate(self.shards):
            shard.in_todays_format().write(folder, number)
        self.tables.write(folder)
        self.vectors.write(folder)
        write_acronyms(folder, self.acronyms)
        for preset, generator in sorted(self.generators.items()):
            generator.write(folder, preset)

    def description(self) -> dict[str, Any]:
        """Return its entries in the manifest."""
        generators = {name: g.description() for name, g in sorted(self.generators.items())}
        entries = {"settings": asdict(self.settings), "shards": len(self.shards)}
        return entries | ({"generators": generators} if generators else {})

    @property
    def language(self) -> Language:
        return language_for(self.settings.language)

    @property
    def size(self) -> int:
        return len(self.tables.fingerprints)

    def shards_without(
        self, rows: Sequence[int], spilled: Callable[[Shard], Shard], *, progress: bool
    ) -> Iterator[Shard]:
        """Yield the shards less the documents at `rows`. `spilled` takes one out of memory."""
        leaving = np.zeros(self.size, bool)
        leaving[rows] = True
        ends = np.cumsum([len(shard.documents) for shard in self.shards], dtype=int)
        with progress_bar("Removing", "documents", len(rows), show=progress) as bar:
            for shard, flags in zip(self.shards, np.split(leaving, ends), strict=False):
                if not flags.any():
                    yield shard
                elif not flags.all():
                    rest = without(shard, flags, self.settings)
                    yield spilled(rest) if shard.files and len(self.shards) > 1 else rest
                bar.update(int(flags.sum()))

    def with_shards(
        self, shards: Sequence[Shard], embedder: Embedder, scratch: Scratch, *, progress: bool
    ) -> Self:
        """Return it with other shards, and with all that is derived from them."""
        shards = [shard.in_todays_format().with_definitions(self.language) for shard in shards]
        tables = BankTables.derive(shards, scratch)
        everything = self.settings.embed_rare and len(tables.phrases) <= _SMALL_BANK
        rows = np.flatnonzero(repeated(tables.phrases) | everything)
        earlier = (self.tables, self.vectors)
        vectors = PhraseVectors.build(tables, rows, embedder, earlier, progress=progress)
        acronyms = learn_acronyms(shards, tables, self.language)
        generators = self._generators_for(tables) if self.generators else {}
        return type(self)(self.settings, shards, tables, vectors, acronyms, generators)

    def _generators_for(self, tables: BankTables) -> dict[str, StoredGenerator]:
        """Drop those that know a document which has left: weights cannot unlearn it."""
        documents = np.setdiff1d(self.tables.fingerprints, tables.fingerprints)
        terms = np.setdiff1d(self.tables.neighbours.term_hashes, tables.neighbours.term_hashes)
        kept = {p: g for p, g in self.generators.items() if not g.knows_any(documents, terms)}
        for preset in sorted(self.generators.keys() - kept.keys()):
            message = (
                f"the generator for the {preset} preset learned from text that is now removed, so "
                f"it is removed too. `kptk bank train-generator --preset {preset} --language "
                f"{self.settings.language}` trains another."
            )
            warnings.warn(message, KptkWarning, stacklevel=1)
        return kept

    def info(self) -> dict[str, Any]:
        return {
            "documents": self.size,
            "phrases": len(self.tables.phrases),
            "repeated_phrases": int(repeated(self.tables.phrases).sum()),
            "embedded_phrases": len(self.vectors.index),
            "acronyms": len(self.acronyms),
            "embedding_model": self.settings.embedding_model,
            "spacy_model": self.settings.spacy_model,
            "generators": {
                preset: generator.info(self.tables.fingerprints)
                for preset, generator in sorted(self.generators.items())
            },
        }

    def document_table(self) -> pa.Table:
        """Return the documents' `id`, `title`, `text` and `fingerprint`, in order of coming."""
        return pa.concat_tables(shard.documents for shard in self.shards or [Shard.of([])])

    def documents(self, rows: np.ndarray) -> Iterator[Document]:
        columns = self.document_table().select(["id", "title", "text"])
        for row in rows:  # `take` would first join the shards, and so read them all
            yield Document(**columns.slice(row, 1).to_pylist()[0])


def too_new(folder: SavedFolder) -> StorageError:
    return StorageError(
        f"{folder.path} has a phrase key, language or preset that this release does not know",
        "Upgrade kptk",
    )
