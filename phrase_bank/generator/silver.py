"""Silver labels: what a bank itself ranks best for each of its documents."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from keyphrase_toolkit.core.keyphrase import Keyphrase, LabelledDocument
from keyphrase_toolkit.runtime.progress import document_batches, progress_bar
from keyphrase_toolkit.storage.atomic import write_errors
from phrase_bank.bank import PhraseBank, documents_of
from phrase_bank.ranking import Ranking

EACH_KIND = 5

_BATCH = 128
# Enough of the paper's ranking for five to be left once nested phrases are dropped.
_PAPER_SHORTLIST = 30


def labelled_batches(
    bank: PhraseBank, preset: str, rows: np.ndarray
) -> Iterator[list[LabelledDocument]]:
    """The bank's documents at `rows`, with five present and five absent phrases at most."""
    ranking = Ranking(bank, preset, estimated=True)
    count = _PAPER_SHORTLIST if preset == "paper" else EACH_KIND
    for batch in document_batches(documents_of(bank, rows), _BATCH):
        lists = ranking.best(batch, count, count)
        if preset == "paper":
            lists = [(_not_nested(present), _not_nested(absent)) for present, absent in lists]
        yield [
            LabelledDocument(document, (*present, *absent))
            for document, (present, absent) in zip(batch, lists, strict=True)
        ]


def kept_labels(
    bank: PhraseBank,
    preset: str,
    rows: np.ndarray,
    file: Path,
    *,
    least: int,
    seconds: float,
    progress: bool,
) -> list[list[str]]:
    """Labels for the first of `rows`: those in `file`, and more, which are added to it.

    Once it has `least`, it stops when `seconds` have passed.
    """
    deadline = time.monotonic() + seconds
    with write_errors(file), file.open("a+b") as kept:
        labels = _whole_batches(file)[: len(rows)]
        with progress_bar(
            "Labelling", "documents", len(rows), show=progress, done=len(labels)
        ) as bar:
            for batch in labelled_batches(bank, preset, rows[len(labels) :]):
                lists = [[phrase.text for phrase in result.keyphrases] for result in batch]
                kept.write(json.dumps(lists).encode() + b"\n")
                kept.flush()
                labels += lists
                bar.update(len(batch))
                if len(labels) >= least and time.monotonic() > deadline:
                    break
    return labels


def _whole_batches(file: Path) -> list[list[str]]:
    """A line holds a batch. One that a kill cut short is removed."""
    labels: list[list[str]] = []
    size = 0
    with file.open("r+b") as lines:
        with suppress(ValueError, TypeError):
            for line in lines:
                labels += json.loads(line[: line.index(b"\n")])
                size += len(line)
        lines.truncate(size)
    return labels


def _not_nested(ranked: list[Keyphrase]) -> list[Keyphrase]:
    kept: list[Keyphrase] = []
    for phrase in ranked:
        if not any(_nested(phrase.key, better.key) for better in kept):
            kept.append(phrase)
    return kept[:EACH_KIND]


def _nested(key: str, other: str) -> bool:
    return f" {key} " in f" {other} " or f" {other} " in f" {key} "
