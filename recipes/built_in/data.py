"""The labelled English sets that the built-in model learns from, split so that nothing leaks.

The data folder holds `SET/SPLIT.jsonl.gz`. Test splits are read for their titles and texts alone,
to keep their near-copies out of training.
"""

import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from heapq import nsmallest
from itertools import chain, filterfalse, islice
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from keyphrase_toolkit.core.document import Document, stable_hash


class Plan(NamedTuple):
    genre: str
    source: str = "train"
    """The split that is trained on."""
    held_out: int = 0
    """How many of its documents serve as valid; with 0, the valid split does."""
    reserved: int = 0


PLANS = {
    "acm-cr": Plan("computing", reserved=6000),
    "inspec": Plan("computing", reserved=500),
    "krapivin": Plan("computing", held_out=300, reserved=500),
    "semeval": Plan("computing", held_out=128),
    "theses-en": Plan("theses", reserved=2500),
    "biomed-en": Plan("biomedicine", "valid", held_out=400, reserved=300),
    "stackexchange": Plan("forum", "valid", held_out=800, reserved=1200),
    "news-en": Plan("news", held_out=25),
}
TEST_SPLITS = ("*/test.jsonl.gz", "news-en/valid.jsonl.gz")
CACHE = Path.home() / ".cache" / "kptk-recipes"

# A whole paper is compared by its opening, which is where its abstract stands.
_COMPARED_CHARACTERS = 2000
_RARE_WORDS, _SHARED_WORDS = 16, 3
_COPY_OVERLAP = 0.6
_WORD = re.compile(r"[a-z]{4,}")
_NOT_A_LETTER = re.compile(r"[\W\d_]+")


@dataclass(frozen=True)
class LabelledSet:
    """`reserved` is the part of `train` that the suggester's first stage never learns from."""

    genre: str
    train: list[Document]
    valid: list[Document]
    reserved: list[Document] = field(default_factory=list)

    @property
    def unreserved(self) -> list[Document]:
        reserved = {document.id for document in self.reserved}
        return [document for document in self.train if document.id not in reserved]


def labelled_sets(data: Path, cache: Path = CACHE) -> dict[str, LabelledSet]:
    """Return each set of `PLANS`. Documents stand in the order of a hash of their ids.

    No training document is a near-copy of a valid or a test document of any set, and no
    unreserved one is a near-copy of a reserved one. The search for copies takes over a minute, so
    the ids that pass it are kept in the folder `cache`.
    """
    pools, valid = {}, {}
    for name, plan in PLANS.items():
        pool = _labelled(data / name / f"{plan.source}.jsonl.gz")
        valid[name] = pool[: plan.held_out] or _labelled(data / name / "valid.jsonl.gz")
        pools[name] = pool[plan.held_out :]
    saved = _cache_file(data, cache)
    if not saved.exists():
        tests = sorted(path for pattern in TEST_SPLITS for path in data.glob(pattern))
        ids = _training_ids(pools, chain(*map(_unlabelled, tests), *valid.values()))
        cache.mkdir(parents=True, exist_ok=True)
        saved.with_suffix(".part").write_text(json.dumps(ids))
        saved.with_suffix(".part").replace(saved)
    kept = {name: set(ids) for name, ids in json.loads(saved.read_text()).items()}
    sets = {}
    for name, plan in PLANS.items():
        train = [document for document in pools[name] if document.id in kept[name]]
        sets[name] = LabelledSet(plan.genre, train, valid[name], train[: plan.reserved])
    return sets


def _training_ids(
    pools: dict[str, list[Document]], held_out: Iterable[Document]
) -> dict[str, list[str]]:
    kept_out = NearCopies()
    kept_out.add(held_out)
    passing = {name: filterfalse(kept_out.has, pool) for name, pool in pools.items()}
    reserved = {name: list(islice(passing[name], PLANS[name].reserved)) for name in pools}
    kept_out.add(chain(*reserved.values()))
    return {name: [each.id for each in chain(reserved[name], passing[name])] for name in pools}


def _cache_file(data: Path, cache: Path) -> Path:
    """Return a path that changes with the data and with the rules of the split."""
    files = sorted(data.glob("*/*.jsonl.gz"))
    sums = [(path.parent.name, path.name, crc32(path.read_bytes())) for path in files]
    rules = (PLANS, TEST_SPLITS, _COMPARED_CHARACTERS, _RARE_WORDS, _SHARED_WORDS, _COPY_OVERLAP)
    return cache / f"training-ids-{stable_hash(repr((sums, rules))):016x}.json"


class NearCopies:
    """Documents, and a test for others with the same title or mostly the same words."""

    def __init__(self) -> None:
        self._titles: set[str] = set()
        self._words: list[set[str]] = []
        self._counts: Counter[str] = Counter()
        self._by_rare_word: dict[str, list[int]] = defaultdict(list)

    def add(self, documents: Iterable[Document]) -> None:
        first = len(self._words)
        for document in documents:
            self._titles.add(_title(document))
            self._words.append(_words(document))
        self._titles.discard("")
        self._counts.update(chain.from_iterable(self._words[first:]))
        for row, words in enumerate(self._words[first:], first):
            for word in nsmallest(_RARE_WORDS, sorted(words), key=self._counts.__getitem__):
                self._by_rare_word[word].append(row)

    def has(self, document: Document) -> bool:
        if _title(document) in self._titles:
            return True
        words = _words(document)
        shared = Counter(chain.from_iterable(filter(None, map(self._by_rare_word.get, words))))
        others = (self._words[row] for row, count in shared.items() if count >= _SHARED_WORDS)
        return any(
            2 * len(words & other) >= _COPY_OVERLAP * (len(words) + len(other)) for other in others
        )


def _title(document: Document) -> str:
    return _NOT_A_LETTER.sub("", document.title.lower())


def _words(document: Document) -> set[str]:
    return set(_WORD.findall(f"{document.title} {document.text[:_COMPARED_CHARACTERS]}".lower()))


def _records(path: Path) -> Iterator[tuple[str, str, str, list[str]]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            yield str(row["id"]), row["title"], row["text"], row["keyphrases"]


def _unlabelled(path: Path) -> Iterator[Document]:
    return (Document(text, title=title) for _, title, text, _ in _records(path))


def _labelled(path: Path) -> list[Document]:
    documents = (
        Document(text, title=title, id=name, keyphrases=tuple(phrases))
        for name, title, text, phrases in _records(path)
    )
    return sorted(documents, key=lambda document: stable_hash(document.id))
