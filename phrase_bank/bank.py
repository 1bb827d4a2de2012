"""The phrase bank: what a corpus's own text says about its phrases."""

import heapq
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import product
from operator import length_hint
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from keyphrase_toolkit.core.document import Document, InventedId, as_documents, fingerprint
from keyphrase_toolkit.core.errors import KptkWarning, ModelError, SettingError, spelled
from keyphrase_toolkit.core.options import Folder, Options
from keyphrase_toolkit.core.settings import check_count
from keyphrase_toolkit.index.lookup import MISSING
from keyphrase_toolkit.runtime.progress import Again, progress_bar
from keyphrase_toolkit.runtime.workers import Workers
from keyphrase_toolkit.storage.atomic import is_staged, write_errors
from keyphrase_toolkit.storage.folder import (
    MANIFEST,
    FolderFormat,
    FolderWriter,
    SavedFolder,
    save_folder,
)
from keyphrase_toolkit.storage.scratch import Scratch
from keyphrase_toolkit.text.kept import KeptAnalyses
from keyphrase_toolkit.text.keys import KEY_VERSION
from keyphrase_toolkit.text.language import LANGUAGE_NAMES, LanguageChoice
from keyphrase_toolkit.text.languages.detection import LanguageCheck, misread, reading_of
from phrase_bank.generator.leftovers import run_folder, runs_discarded
from phrase_bank.ids import Held, named, outdated, warn_of_taken
from phrase_bank.presets import PRESETS
from phrase_bank.section import Section, too_new
from phrase_bank.settings import BankSettings
from phrase_bank.shards import Shard, mined_shards

BANK_FORMAT = FolderFormat("phrase bank", 4, "Make one with `kptk bank build`")

Make = Callable[[BankSettings, str], Section]
"""Gives an empty section, for settings and a device."""

_SUMMED = ("documents", "phrases", "repeated_phrases", "embedded_phrases", "acronyms")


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


class _Counts(NamedTuple):
    added: int
    skipped: int
    """Documents whose title and text the bank already held."""


class Added(_Counts):
    """It unpacks as `added, skipped`."""

    replaced = 0
    """Held documents that gave way to new ones."""


class PhraseBank:
    """A corpus's phrases with their counts and vectors. It is made by `build` or `load`.

    It holds its documents' text, and never their keyphrases. Each language is kept apart.

    >>> bank = PhraseBank.build(["The heat pump failed."], preset="fast")
    >>> bank.add(["We mend heat pumps.", "The heat pump failed."])
    Added(added=1, skipped=1)
    """

    def __init__(
        self,
        sections: Iterable[Section],
        languages: LanguageChoice,
        embedding_model: str | None = None,
        scratch: Folder | None = None,
    ) -> None:
        self.sections = {section.settings.language: section for section in sections}
        """By language, in order of coming. There is at least one, which may be empty."""
        self.languages = languages
        self._embedding_model = embedding_model
        """The one that the user chose for all languages."""
        self._scratch = Scratch(scratch)
        self._format_version = BANK_FORMAT.version
        self._stored_as: dict[Path, bytes] = {}
        self._thinned: dict[Path, set[str]] = defaultdict(set)
        """For each place where it is stored, the languages that have lost documents since."""
        self._spills = 0

    @property
    def held(self) -> list[Section]:
        """The sections that have documents, the largest first."""
        return sorted((s for s in self.sections.values() if s.size), key=lambda s: -s.size)

    @property
    def main(self) -> Section:
        return next(iter(self.held or self.sections.values()))

    @property
    def acronyms(self) -> dict[str, str]:
        return self.main.acronyms

    @classmethod
    def build(
        cls,
        documents: Iterable[str | Document],
        *,
        preset: str = "default",
        language: str = "auto",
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
        bank = cls.empty(options, device, scratch, embed_rare=embed_rare)
        bank.grow(documents, pool, device, progress=progress)
        return bank

    @classmethod
    def empty(
        cls,
        options: Options,
        device: str,
        scratch: Folder | None = None,
        *,
        embed_rare: bool = False,
        make: Make = Section.empty,
    ) -> Self:
        """Return a bank of no documents."""
        settings = BankSettings.of(options, embed_rare=embed_rare)
        chosen = settings.embedding_model if options.embedding_model else None
        languages = LanguageChoice.of(options.language)
        return cls([make(settings, device)], languages, chosen, scratch)

    @classmethod
    def load(cls, path: Folder) -> Self:
        """Open the folder that `save` or `kptk bank build` wrote."""
        folder = SavedFolder(Path(path), BANK_FORMAT)
        with folder.reading(MANIFEST):
            manifest = folder.manifest
            others = manifest.get("other_languages", {})
            if manifest["key_version"] != KEY_VERSION:
                raise too_new(folder)
            views = [folder, *(folder.within(f"{code}-", others[code]) for code in others)]
            sections = list(map(Section.read, views))
            # A bank of an earlier release has one language.
            languages = LanguageChoice.of(manifest.get("languages", sections[0].settings.language))
            bank = cls(sections, languages, manifest.get("embedding_model"), path)
            bank._format_version = manifest["format_version"]
        bank._stored_as[Path(path).resolve()] = folder.manifest_bytes
        return bank

    def save(self, path: Folder, *, overwrite: bool = True) -> None:
        """Write to a new folder, or with `overwrite` over a bank, which a failure leaves whole."""

        def write(folder: FolderWriter) -> None:
            for code, section in self.sections.items():
                section.write(folder.within(self._prefix(code)))

        first, *others = self.sections.values()
        description: dict[str, Any] = {
            "key_version": KEY_VERSION,
            "languages": str(self.languages),
            "embedding_model": self._embedding_model,
            **first.description(),
            "other_languages": {s.settings.language: s.description() for s in others},
        }
        place = Path(path).resolve()
        opened = self._stored_as.get(place)
        runs = product(PRESETS, self._thinned[place])
        # First, since after a kill nothing would say that they hold a removed document's words.
        with runs_discarded(run_folder(place, *run, first.settings.language) for run in runs):
            self._stored_as[place] = save_folder(
                Path(path), BANK_FORMAT, description, write, replacing=opened, overwrite=overwrite
            )
        self._format_version = BANK_FORMAT.version
        del self._thinned[place]

    def add(
        self,
        documents: Iterable[str | Document],
        *,
        replace: bool = False,
        all_matches: bool = False,
        language: str | None = None,
        workers: int | None = None,
        ray: str | None = None,
        device: str = "auto",
        progress: bool = True,
    ) -> Added:
        """Take in more documents, with the result of one build over all. `save` stores them.

        `language` is theirs, as for `extract`; by default the one that the bank was built with.
        With `replace`, a held document is removed if its id comes with another title or text.
        An id that several share is refused, unless `all_matches` lets them all go.

        >>> bank = PhraseBank.build([Document("The heat pump failed.", id="a")], preset="fast")
        >>> bank.add([Document("The boiler failed.", id="a")], replace=True).replaced
        1
        """
        pool, replacing = Workers(workers, ray), None
        if replace:
            documents = list(documents) if isinstance(documents, Iterator) else documents
            replacing = self._outdated(documents, language, all_matches=all_matches)
        elif all_matches:
            raise SettingError(
                f"{spelled('all_matches', True)} says which documents to replace",
                f"Give {spelled('replace', True)} too",
            )
        return self.grow(
            documents, pool, device, progress=progress, language=language, replacing=replacing
        )

    def remove(
        self,
        *ids: str | Iterable[str],
        missing_ok: bool = False,
        all_matches: bool = False,
        device: str = "auto",
        progress: bool = True,
    ) -> int:
        """Forget documents, with the result of a build without them. `save` erases them on disk.

        It returns how many there were. A generator that learned from one goes with it.

        Args:
            ids: Ids, or lists of them.
            missing_ok: Whether to pass over an unknown id, which otherwise fails the whole call.
            all_matches: Whether to remove all the documents that share an id, or else to fail.
            device, progress: As for `build`.

        >>> bank = PhraseBank.build(["The heat pump failed.", "The roof leaks."], preset="fast")
        >>> bank.remove("2"), bank.get("roof")
        (1, None)
        """
        leaving = named(self.held, ids, missing_ok=missing_ok, all_matches=all_matches)
        self._change(self.sections, leaving, {}, device, progress=progress)
        return len(leaving)

    def grow(
        self,
        documents: Iterable[str | Document],
        workers: Workers,
        device: str,
        *,
        progress: bool,
        language: str | None = None,
        check_language: bool = True,
        replacing: list[Held] | None = None,
        kept: KeptAnalyses | None = None,
    ) -> Added:
        """Do as `add` does. Documents that are about to be labelled need no `check_language`."""
        choice = self.languages if language is None else LanguageChoice.of(language)
        sections, check = dict(self.sections), LanguageCheck()
        sizes = Counter({code: section.size for code, section in sections.items()})
        for section in self.held:  # so that a missing model shows before the mining
            section.settings.embedder(device)
        held, leaving = self.held, replacing or []
        gone = {document.fingerprint for document in leaving}
        seen: set[int] = set()
        ids: list[str] = []
        skipped = 0

        def new_documents() -> Iterator[tuple[BankSettings, Document]]:
            nonlocal skipped
            for given in as_documents(documents):
                reading = reading_of(given, choice, max(sizes, key=sizes.__getitem__))
                if check_language:
                    check.add(1, misread([given], [reading]))
                document, code = reading.without_other_title(given), reading.text
                mark = fingerprint(document)
                marks = {mark, mark if document is given else fingerprint(given)} - gone
                if mark in seen or any(s.tables.holds(m) for s in held for m in marks):
                    skipped += 1
                    bar.update()
                    continue
                seen.add(mark)
                sizes[code] += 1
                if held and replacing is None and not isinstance(document.id, InventedId):
                    ids.append(document.id)
                if code not in sections:
                    sections[code] = self.new_section(code, device)
                yield sections[code].settings, document

        new: dict[str, list[Shard]] = defaultdict(list)
        with progress_bar("Mining", "documents", length_hint(documents), show=progress) as bar:
            for code, shard, full in mined_shards(new_documents(), workers, bar.update, kept):
                new[code].append(self._spilled(shard) if full else shard)
        warn_of_taken(held, ids)
        self._change(sections, leaving, new, device, progress=progress)
        self.languages = self.languages.joined(choice).joined(LanguageChoice(tuple(sections)))
        check.warn()
        counts = Added(len(seen), skipped)
        counts.replaced = len(leaving)
        return counts

    def _outdated(
        self, documents: Iterable[str | Document], language: str | None, *, all_matches: bool
    ) -> list[Held]:
        choice = self.languages if language is None else LanguageChoice.of(language)

        def as_stored(document: Document) -> Document:
            reading = reading_of(document, choice, self.main.settings.language)
            return reading.without_other_title(document)

        given = Again(lambda: as_documents(documents))
        return outdated(self.held, given, as_stored, all_matches=all_matches)

    def _change(
        self,
        sections: Mapping[str, Section],
        leaving: list[Held],
        new: Mapping[str, list[Shard]],
        device: str,
        *,
        progress: bool,
    ) -> None:
        """Take the sections, less some documents and with new shards. A failure changes nothing."""
        changed = {}
        for code, section in sections.items():
            rows = [document.row for document in leaving if document.language == code]
            if not rows and code not in new:
                changed[code] = section
                continue
            embedder = section.settings.embedder(device)
            kept = section.shards_without(rows, self._spilled, progress=progress)
            shards = [*kept, *new.get(code, ())]
            if shards or not changed:  # the first stays, even if it is empty
                changed[code] = section.with_shards(
                    shards, embedder, self._scratch, progress=progress
                )
        for file in filter(is_staged, _files_of(sections) - _files_of(changed)):
            with suppress(OSError):  # Windows keeps a mapped file until the bank is closed
                file.unlink()
        for place in self._stored_as:
            self._thinned[place] |= {document.language for document in leaving}
        self.sections = changed

    def new_section(self, code: str, device: str, make: Make = Section.empty) -> Section:
        """Return an empty section for a language that has come up among the documents."""
        known = self.main.settings
        try:
            return make(known.in_language(code, self._embedding_model), device)
        except ModelError as error:
            # A few foreign records must not stop a run on a machine that cannot download.
            section = make(known.in_language(code, known.embedding_model), device)
            message = (
                f"{error.cause}. {LANGUAGE_NAMES[code]} is ranked with the embedding model of "
                f"{LANGUAGE_NAMES[known.language]} instead, and so perhaps less well."
            )
            warnings.warn(message, KptkWarning, stacklevel=2)
            return section

    def _prefix(self, code: str) -> str:
        """The first language's files have the names that those of a bank of one always had."""
        return "" if code == next(iter(self.sections)) else f"{code}-"

    def _spilled(self, shard: Shard) -> Shard:
        self._spills += 1
        with write_errors(self._scratch.parent):
            return shard.spilled(FolderWriter(self._scratch.folder), self._spills - 1)

    def info(self) -> dict[str, Any]:
        """Return the bank's sizes and settings, as `kptk bank info --json` prints them."""
        languages = {section.settings.language: section.info() for section in self.held}
        main = self.main.settings
        return {
            **{name: sum(facts[name] for facts in languages.values()) for name in _SUMMED},
            "preset": main.preset,
            "language": main.language,
            "embedding_model": main.embedding_model,
            "spacy_model": main.spacy_model,
            "format_version": self._format_version,
            "generators": languages[main.language]["generators"] if languages else {},
            "languages": languages,
        }

    def search(self, query: str, top_k: int = 10) -> list[SearchHit]:
        """Return the phrases nearest in meaning to a query, nearest first, in any language."""
        check_count("top_k", top_k)
        if not isinstance(query, str) or not query.strip():
            raise SettingError("the query is empty", "Give a word, a phrase or a sentence")
        hits = (hit for section in self.held for hit in _nearest(section, query, top_k))
        return sorted(hits, key=lambda hit: (-hit.similarity, hit.key))[:top_k]

    def get(self, phrase: str) -> BankPhrase | None:
        """Return a phrase's entry, by any of its variants, in the language that uses it most."""
        found = []
        for section in self.held:
            rows = section.tables.rows_of([section.language.phrase_key(phrase)])
            found += _phrases_at(section, rows[rows != MISSING])
        return max(found, key=lambda entry: entry.documents, default=None)

    def phrases(self) -> Iterator[BankPhrase]:
        """Yield every phrase, from the one in most documents down."""
        yield from heapq.merge(*map(_by_documents, self.held), key=lambda p: -p.documents)


def _files_of(sections: Mapping[str, Section]) -> set[Path]:
    shards = (shard for section in sections.values() for shard in section.shards)
    return {file for shard in shards for file in shard.files.values()}


def _nearest(section: Section, query: str, top_k: int) -> Iterator[SearchHit]:
    embedder = section.settings.embedder()
    section.vectors.check_model(section.tables, embedder)
    vector = embedder.embed([Document(query).text.lower()])
    [cosines], [rows] = section.vectors.nearest(vector, top_k)
    cosines, rows = cosines[rows != MISSING], rows[rows != MISSING]
    for phrase, cosine in zip(_phrases_at(section, rows), cosines, strict=True):
        yield SearchHit(**asdict(phrase), similarity=round(float(cosine), 4))


def _by_documents(section: Section) -> Iterator[BankPhrase]:
    order = np.argsort(-section.tables.counts["documents"], kind="stable")
    for first in range(0, len(order), 1000):
        yield from _phrases_at(section, order[first : first + 1000])


def _phrases_at(section: Section, rows: np.ndarray) -> list[BankPhrase]:
    columns = section.tables.phrases.select(["text", "key", "documents", "occurrences"])
    return [BankPhrase(**row) for row in columns.take(rows).to_pylist()]
