"""A vocabulary from a list, a table or SKOS."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from keyphrase_toolkit.core.errors import CorpusError, SettingError
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.core.vocabulary import Term, Terms, Vocabulary, as_phrases, as_vocabulary
from keyphrase_toolkit.corpus.cells import cell_phrases, cell_text, split_cell
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.files import CorpusFile
from keyphrase_toolkit.corpus.formats import BY_SUFFIX, Format
from keyphrase_toolkit.corpus.formats.entries import Cells
from keyphrase_toolkit.corpus.names import plain
from keyphrase_toolkit.runtime.garbage import collector_paused

VocabularySource = str | PathLike[str] | Terms

_FORMATS = {
    **dict.fromkeys((".txt", ""), Format("a list", "term_list.read_term_list")),
    **dict.fromkeys((".csv", ".tsv"), Format("CSV", "term_list.read_term_table")),
    **dict.fromkeys((".xlsx", ".xlsm"), BY_SUFFIX[".xlsx"][0]),
    ".ttl": Format("Turtle", "skos.read_turtle", binary=True),
    ".nt": Format("N-Triples", "skos.read_triples", binary=True),
    **dict.fromkeys(
        (".rdf", ".xml", ".owl", ".skos"), Format("RDF/XML", "skos.read_rdf_xml", binary=True)
    ),
}
SUFFIXES = tuple(filter(None, _FORMATS))

# Without their spaces. Of two columns for ids or for terms, the one that matches earlier is taken.
_USUAL = {
    "id": (
        "(term|concept|subject|descriptor)(id|ui|uri|code)",
        "id|identifier",
        "ur[il]|iri",
        "code|notation|ui",
    ),
    "label": (
        "pref(erred)?(term|label|name)?s?",
        "terms?(name)?",
        "labels?",
        "descriptors?(name)?|(subject)?headings?",
        "names?|concepts?|subjects?|topics?",
        "keywords?|(key|stop)?phrases?|tags?",
    ),
    "synonyms": (
        "synonyms?|alias(es)?|variants?|abbreviations?|acronyms?|used?for|uf|alsoknownas"
        "|(alt(ernat(iv)?e)?|hidden|entry|nonpreferred|other)(term|label|name)s?",
    ),
    "links": ("(broader|narrower|related)(term|concept|id)?s?|bt|nt|rt|parents?(id)?",),
    "replacements": ("(dct:|dcterms:)?(is)?replacedby|replacements?|use(instead)?",),
    "deprecated": ("(owl:|is)?deprecated|obsolete",),
}
_RELATIONS = ("links", "replacements", "deprecated")
_YES = frozenset(["true", "yes", "y", "x", "1"])
_MOST_BYTES_UNCACHED = 200_000
_NAME = re.compile(r"(?:skos:)?(.+?)(?:\(s\))?(?: ?\d+)?(?:(?: ?[@(\[]| )([a-z]{2})[)\]]?)?")
_REPEATED = re.compile(r"\(column \d+\)$")
_UNNAMED = re.compile(r"column \d+")


def read_vocabulary(source: VocabularySource) -> Vocabulary:
    """Read a controlled vocabulary.

    Args:
        source: The path of a term list, a table or a SKOS file; a list of terms; or a
            dictionary from preferred terms to their synonyms.

    >>> [term.synonyms for term in read_vocabulary({"hypertension": ["high blood pressure"]}).terms]
    [('high blood pressure',)]
    """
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
    if path.stat().st_size <= _MOST_BYTES_UNCACHED or not os.access(path, os.R_OK):
        return _read(file)
    import pyarrow as pa  # slow to import, and not needed by every command

    from keyphrase_toolkit.storage.cache import cached_table

    with path.open("rb") as stream:
        content = hashlib.file_digest(stream, "sha256").hexdigest()
    table = cached_table([content, suffix], lambda: pa.table({"json": [_read(file).to_json()]}))
    with collector_paused():
        return Vocabulary.from_json(table["json"][0].as_py())


def _read(file: CorpusFile) -> Vocabulary:
    try:
        records = list(_records(file))
        vocabulary = _with_relations(list(_terms(file, records)), [cells for _, cells in records])
    except CorpusError as error:
        if isinstance(error.__cause__, UnicodeError):  # --encoding is the documents'
            raise CorpusError(error.cause, "Save it as UTF-8, or as .xlsx") from error
        raise
    if not vocabulary.terms:
        raise CorpusError(
            f"{file.path}: the file holds no term",
            "Give a term on each line or row, or SKOS concepts with a skos:prefLabel",
        )
    return vocabulary


def read_options(*, vocabulary: VocabularySource | None = None, **others: Any) -> Options:
    """Check options as users give them, and read the vocabulary if it is a file."""
    terms = None if vocabulary is None else read_vocabulary(vocabulary)
    return Options.of(vocabulary=terms, **others)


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
    mark = _synonym_separator([cells for _, cells in records])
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
            more = [s for code, s in synonyms if not code or term.language in ("", code)]
            yield term._replace(synonyms=(*term.synonyms, *more))


def _with_relations(terms: list[Term], records: Sequence[Cells]) -> Vocabulary:
    """Link the terms. A deprecated one is left out, and its names go to what replaces it."""
    cited: dict[str, dict[str, list[str]]] = {role: defaultdict(list) for role in _RELATIONS}
    for cells in records:
        if columns := [c for c in columns_among(tuple(cells)) if c.role in cited and cells[c.name]]:
            term_id, labels, _ = _names_in(cells, ";")
            for name, role, _ in columns:
                value = (
                    cells[name]
                    if isinstance(cells[name], list)
                    else split_cell(str(cells[name]), ";")
                )
                cited[role][term_id or next(iter(labels.values()), [""])[0]] += _phrases(value)
    if not any(cited.values()):
        return Vocabulary(tuple(terms))
    # A table may cite a term by its label.
    ids = {term.label: term.id for term in terms}
    ids |= {id: id for id in (*ids.values(), *(t.id for t in terms), *cited["replacements"]) if id}
    links, successors = (
        {id: [ids[o] for o in others if ids.get(o, id) != id] for id, others in cited[role].items()}
        for role in ("links", "replacements")
    )
    gone = {
        id for id, flags in cited["deprecated"].items() if _YES.intersection(map(str.lower, flags))
    }
    gone |= {id for id, later in successors.items() if later}
    current = {term.id for term in terms} - gone

    def replacements(old: str) -> list[str]:
        reached = [old]
        for id in reached:
            reached += [later for later in successors.get(id, ()) if later not in reached]
        return [id for id in reached if id in current]

    replaced = {old: replacements(old) for old in sorted(gone) if old}
    former: dict[tuple[str, str], list[str]] = defaultdict(list)
    for term in terms:
        for new in replaced.get(term.id, ()):
            former[new, term.language] += (term.label, *term.synonyms)
    pairs = {(min(a, b), max(a, b)) for a in links for b in links[a] if {a, b} <= current}
    return Vocabulary(
        tuple(
            term._replace(synonyms=(*term.synonyms, *former.get((term.id, term.language), ())))
            for term in terms
            if term.id in current
        ),
        tuple(sorted(pairs)),
        tuple((old, new) for old, later in replaced.items() for new in later),
    )


def _names_in(
    cells: Cells, mark: str
) -> tuple[str, dict[str, Sequence[str]], list[tuple[str, str]]]:
    """Return the id, the labels by language, and each synonym after its language."""
    term_id, labels, synonyms = "", {}, []
    for name, role, language in columns_among(tuple(cells)):
        value = cells[name]
        if role == "id":
            term_id = cell_text(cells, name).strip()
        elif role == "synonyms":
            found = _phrases(split_cell(value, mark) if isinstance(value, str) else value)
            synonyms += [(language, synonym) for synonym in found]
        elif role == "label" and (found := _phrases(value if isinstance(value, list) else [value])):
            labels[language] = found
    return term_id, labels, synonyms


def _phrases(value: Any) -> Sequence[str]:
    return as_phrases("a cell", cell_phrases(value))


def _synonym_separator(records: Sequence[Cells]) -> str:
    """Return what separates synonyms: no comma, if the file has another way to list them."""
    seen = set()
    for cells in records:
        columns = columns_among(tuple(cells))
        lists = [column for column in columns if column.role == "synonyms"]
        term = tuple(str(cells[name] or "") for name, role, _ in columns if role in ("id", "label"))
        texts = [str(cells[column.name]) for column in lists if cells[column.name]]
        if texts and (
            len(lists) > len({column.language for column in lists})
            or term in seen
            or not any(term)
            or any(mark in text for text in texts for mark in ";；|\n")
        ):
            return ";"
        seen.add(term)
    return ",，、"


class Column(NamedTuple):
    name: str
    role: str
    language: str


@dataclass(frozen=True)
class TermColumns(Columns):
    unheaded: list[str] = field(default_factory=list, compare=False)
    """What a reader took for the header of a lone column, but is its first term."""

    def roles_among(self, names: Iterable[str]) -> int:
        roles = {column.role for column in columns_among(tuple(names))}
        return len(roles) if "label" in roles else 0

    def text_among(self, names: Iterable[str]) -> list[str]:
        return [plain(c.name) for c in columns_among(tuple(names)) if c.role == "label"]

    def check_header(self, names: Iterable[str]) -> None:
        filled = list(filter(None, names))
        if self.roles_among(filled):
            return
        if len(filled) > 1:
            found = ", ".join(repr(name[:40]) for name in filled[:30])
            raise CorpusError(
                f"there is no column of terms; found {found}",
                'Name the columns in a header: "term" and, if there are any, "id" and "synonyms". '
                "A plain list, with a term on each line, goes in a .txt file",
            )
        self.unheaded.extend(filled)


@lru_cache(maxsize=256)
def columns_among(names: tuple[str, ...]) -> list[Column]:
    """Return every column of synonyms, and the likeliest of ids and of terms in each language."""
    ranked: list[tuple[int, Column]] = []
    before = None
    for name in names:
        if before and before[1].role == "synonyms" and _UNNAMED.fullmatch(name):
            before = 0, before[1]._replace(name=name)  # synonyms that run on past their header
        else:
            before = _recognised(name)
        ranked += [before] if before else []
    best: dict[object, Column] = {}
    for _, column in sorted(ranked, key=lambda pair: pair[0]):
        best.setdefault(column if column.role in ("synonyms", "links") else column[1:], column)
    return list(best.values())


def _recognised(name: str) -> tuple[int, Column] | None:
    whole = plain(_REPEATED.sub("", name))
    parts = _NAME.fullmatch(whole)
    for stem, language in [(whole, ""), *([parts.groups("")] if parts else [])]:
        for role, patterns in _USUAL.items():
            for rank, pattern in enumerate(patterns):
                if re.fullmatch(pattern, stem.replace(" ", "")):
                    return rank, Column(name, role, language)
    return None
