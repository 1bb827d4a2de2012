"""A vocabulary from a list, a table or SKOS."""

import os
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from keyphrase_toolkit.core.errors import CorpusError, SettingError
from keyphrase_toolkit.core.steering import Steering
from keyphrase_toolkit.core.vocabulary import Term, Terms, Vocabulary, as_phrases, as_vocabulary
from keyphrase_toolkit.corpus.cells import cell_phrases, cell_text, split_cell
from keyphrase_toolkit.corpus.files import CorpusFile
from keyphrase_toolkit.corpus.formats import FORMATS, Format
from keyphrase_toolkit.corpus.formats.entries import Cells
from keyphrase_toolkit.corpus.term_columns import TermColumns, columns_among

VocabularySource = str | PathLike[str] | Terms

_FORMATS = {
    **dict.fromkeys((".txt", ""), Format("a list", "term_list", "read_term_list")),
    **dict.fromkeys((".csv", ".tsv"), Format("CSV", "term_list", "read_term_table")),
    **dict.fromkeys((".xlsx", ".xlsm"), FORMATS[".xlsx"]),
    ".ttl": Format("Turtle", "skos", "read_turtle", binary=True),
    ".nt": Format("N-Triples", "skos", "read_triples", binary=True),
    **dict.fromkeys(
        (".rdf", ".xml", ".owl", ".skos"), Format("RDF/XML", "skos", "read_rdf_xml", binary=True)
    ),
}
SUFFIXES = tuple(filter(None, _FORMATS))


def read_vocabulary(source: VocabularySource) -> Vocabulary:
    """From a file, a list of terms, or a dictionary from preferred terms to their synonyms."""
    if not isinstance(source, str | PathLike):
        return as_vocabulary(source)
    path = Path(source)
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if not is_file(path):
        raise CorpusError(f"{str(source)[:200]}: there is no such file", "Give a local file's path")
    if suffix not in _FORMATS:
        raise SettingError(
            f"{path}: kptk does not read terms from {suffix} files",
            f"Save it as one of {', '.join(SUFFIXES)}",
        )
    file = CorpusFile(path, str(path), path.name, suffix)
    try:
        terms = tuple(_terms(file, list(_records(file))))
    except CorpusError as error:
        if isinstance(error.__cause__, UnicodeError):  # --encoding is the documents'
            raise CorpusError(error.cause, "Save it as UTF-8, or as .xlsx") from error
        raise
    if not terms:
        raise CorpusError(
            f"{path}: the file holds no term",
            "Give a term on each line or row, or SKOS concepts with a skos:prefLabel",
        )
    return Vocabulary(terms)


def vocabulary_steering(source: VocabularySource | None, only: bool) -> Steering:
    """For the jobs that take a vocabulary, and no other steering."""
    vocabulary = None if source is None else read_vocabulary(source)
    return Steering(vocabulary=vocabulary, vocabulary_only=only)


def is_file(name: str | Path) -> bool:
    return os.path.isfile(name)  # noqa: PTH113 (`Path.is_file` raises for a very long name)


def _records(file: CorpusFile) -> Iterator[tuple[str, Cells]]:
    named = TermColumns()
    for place, cells in file.entries(_FORMATS[file.suffix], named, "utf-8-sig"):
        if isinstance(cells, CorpusError):
            raise file.located(cells, place)
        lone = [name for name in named.unheaded if name in cells]
        yield place, {"label": cells[lone[0]]} if lone else cells
    yield from (("", {"label": label}) for label in named.unheaded)


def _terms(file: CorpusFile, records: Sequence[tuple[str, Cells]]) -> Iterator[Term]:
    mark = _lone_mark([cells for _, cells in records])
    above: list[Term] = []
    for place, cells in records:
        term_id, labels, synonyms = _names_in(cells, mark)
        if labels:
            first = next(iter(labels.values()))[0]
            above = [
                Term(term_id or first, label, tuple(others), language)
                for language, (label, *others) in labels.items()
            ]
        elif not synonyms:
            continue
        elif not above or term_id not in ("", above[0].id):
            error = CorpusError("the row has synonyms but no term", "Fill in its preferred term")
            raise file.located(error, place)
        # A row of synonyms alone goes on from the one above, as under merged cells.
        for term in above:
            own = [s for language, s in synonyms if not language or term.language in ("", language)]
            yield term._replace(synonyms=(*term.synonyms, *own))


def _names_in(
    cells: Cells, mark: str
) -> tuple[str, dict[str, Sequence[str]], list[tuple[str, str]]]:
    """The id, the labels by language, and each synonym after its language."""
    term_id, labels, synonyms = "", {}, []
    for name, role, language in columns_among(tuple(cells)):
        value = cells[name]
        if role == "id":
            term_id = cell_text(cells, name).strip()
        elif role == "synonyms":
            found = _phrases(split_cell(value, mark) if isinstance(value, str) else value)
            synonyms += [(language, synonym) for synonym in found]
        elif found := _phrases(value if isinstance(value, list) else [value]):
            labels[language] = found
    return term_id, labels, synonyms


def _phrases(value: Any) -> Sequence[str]:
    return as_phrases("a cell", cell_phrases(value))


def _lone_mark(records: Sequence[Cells]) -> str:
    """A comma is part of "Pressure, High" if the file has another way to list several synonyms."""
    seen = set()
    for cells in records:
        columns = columns_among(tuple(cells))
        lists = [own for own in columns if own.role == "synonyms"]
        term = tuple(str(cells[own.name] or "") for own in columns if own.role != "synonyms")
        texts = [str(cells[own.name]) for own in lists if cells[own.name]]
        if texts and (
            len(lists) > len({own.language for own in lists})
            or term in seen
            or not any(term)
            or any(mark in text for text in texts for mark in ";|\n")
        ):
            return ";"
        seen.add(term)
    return ","
