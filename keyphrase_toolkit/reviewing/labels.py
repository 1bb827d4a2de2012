"""What the user has decided. The file is the only state that lasts, and is always whole."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from keyphrase_toolkit.core.document import Document, fingerprint
from keyphrase_toolkit.corpus.cells import cell_phrases
from keyphrase_toolkit.corpus.columns import Record
from keyphrase_toolkit.jobs.labels_file import LABELLED_BY, read_labels, write_labels

_LISTS = ("keyphrases", "rejected", "suggested")


def key_of(document: Document) -> str:
    """A document goes by its content, since ids may repeat or change with the corpus's order."""
    return f"{fingerprint(document):016x}"


class Phrase(NamedTuple):
    text: str
    term_id: str | None = None


@dataclass(frozen=True)
class Judgement:
    """One document's labels. Until it is `done`, what was not judged is unknown."""

    document: Document
    suggested: tuple[Phrase, ...] = ()
    accepted: tuple[Phrase, ...] = ()
    rejected: tuple[Phrase, ...] = ()
    done: bool = False
    skipped: bool = False
    by_model: bool = False
    """Whether `kptk teach` wrote it, so that it is still to be reviewed."""
    others: Mapping[str, Any] = field(default_factory=dict)
    """The fields that a review does not change."""

    @classmethod
    def of(cls, record: Record) -> Self:
        document, cells, columns = record
        lists = [cells[name] for name in _LISTS if isinstance(cells.get(name), list)]
        items = [item for found in lists for item in found if isinstance(item, dict)]
        ids = {str(item.get("text")): str(item["term_id"]) for item in items if item.get("term_id")}
        texts = cell_phrases(cells.get("suggested")), document.keyphrases, document.rejected
        suggested, accepted, rejected = (tuple(Phrase(t, ids.get(t)) for t in ts) for ts in texts)
        own = [*_LISTS, columns.keyphrases, "partial", "skipped", LABELLED_BY, "instruction"]
        own += ["term_ids"] if ids else []
        others = {name: value for name, value in cells.items() if name not in own}
        done = not document.partial and bool(suggested or accepted or rejected)
        by_model = str(cells.get(LABELLED_BY)).startswith("model")
        skipped = cells.get("skipped") is True
        return cls(document, suggested, accepted, rejected, done, skipped, by_model, others)

    @property
    def is_open(self) -> bool:
        return self.by_model or not (self.done or self.skipped)

    @property
    def teaches(self) -> bool:
        return bool(self.accepted or self.rejected)

    def labelled(self, *, term_ids: bool = False) -> Document:
        def names(phrases: Iterable[Phrase]) -> tuple[str, ...]:
            return tuple((term_ids and phrase.term_id) or phrase.text for phrase in phrases)

        accepted, rejected = names(self.accepted), names(self.rejected)
        return replace(self.document, keyphrases=accepted, rejected=rejected, partial=not self.done)

    def cells(self) -> dict[str, Any]:
        document, lists = self.document, (self.accepted, self.rejected, self.suggested)
        # Two terms may share a label, so `train` and `evaluate` go by this list.
        term_ids = [phrase.term_id for phrase in self.accepted if phrase.term_id]
        return {
            **(self.others or {"id": document.id, "title": document.title, "text": document.text}),
            **{
                name: [phrase._asdict() if phrase.term_id else phrase.text for phrase in phrases]
                for name, phrases in zip(_LISTS, lists, strict=True)
            },
            **({"term_ids": term_ids} if term_ids else {}),
            "partial": not self.done,
            **({"skipped": True} if self.skipped else {}),
        }


class Line(NamedTuple):
    key: str
    judgement: Judgement
    cells: Mapping[str, Any]
    """As they were read, so that a record which the user does not touch stays as it is."""


class Labels:
    """The records of the file, in its order."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lines: list[Line] = []
        self._version: tuple[int, int] | None = None
        self._changes: list[tuple[Document, Line | None]] = []
        self.refresh()

    @property
    def can_undo(self) -> bool:
        return bool(self._changes)

    def by_key(self) -> dict[str, Judgement]:
        """Of two records with one text, the later counts."""
        return {line.key: line.judgement for line in self._lines}

    def refresh(self) -> None:
        """Read the file again if it was edited meanwhile. One that was removed is written anew."""
        if (version := self._version_on_disk()) not in (self._version, None):
            records = read_labels(self.path)
            self._lines = [Line(key_of(r.document), Judgement.of(r), r.cells) for r in records]
            self._version, self._changes = version, []

    def put(self, judgement: Judgement) -> None:
        key = key_of(judgement.document)
        old = self._swap(key, Line(key, judgement, judgement.cells()))
        self._changes.append((judgement.document, old))

    def undo(self) -> Document:
        """Take back the latest change, and return its document."""
        document, old = self._changes[-1]
        self._swap(key_of(document), old)
        return self._changes.pop()[0]

    def _swap(self, key: str, new: Line | None) -> Line | None:
        """Replace, add or remove a document's record, on disk first. Returns the old one."""
        lines = list(self._lines)
        place = max((n for n, line in enumerate(lines) if line.key == key), default=len(lines))
        old = lines[place] if place < len(lines) else None
        lines[place : place + 1] = [new] if new else []
        write_labels(self.path, (line.cells for line in lines))
        self._lines, self._version = lines, self._version_on_disk()
        return old

    def _version_on_disk(self) -> tuple[int, int] | None:
        status = self.path.stat() if self.path.exists() else None
        return (status.st_mtime_ns, status.st_size) if status else None
