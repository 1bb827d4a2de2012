"""SKOS and SKOS-XL vocabularies. Nothing that a file refers to is fetched."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

from rdflib import DCTERMS, OWL, RDF, SKOS, BNode, Graph, Literal, Namespace

from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.entries import Entries, parsing

_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
_ROLES = {"prefLabel": "label", "altLabel": "synonyms", "hiddenLabel": "synonyms"}
_RELATIONS = {
    "related": SKOS.broader | SKOS.narrower | SKOS.related,
    "replaced by": DCTERMS.isReplacedBy | ~DCTERMS.replaces,
    "deprecated": OWL.deprecated,
}
_NO_CONCEPTS = (SKOS.ConceptScheme, SKOS.Collection, SKOS.OrderedCollection)
# Relative ids would otherwise hold the file's own place.
_BASE = "file:///"

# It logs a traceback for each ill-formed date, and kptk reads only labels.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)


def _read(syntax: str, name: str, stream: IO[bytes], named: Columns) -> Entries:
    """Yield each concept as a record of a table, with columns such as `label@en`."""
    graph = Graph(store="SimpleMemory")
    with parsing(name):
        content = stream.read().removeprefix(b"\xef\xbb\xbf")
        graph.parse(data=content, format=syntax, publicID=_BASE)
    left_out = {subject for kind in _NO_CONCEPTS for subject in graph.subjects(RDF.type, kind)}
    concepts: dict[Any, dict[str, list[str]]] = defaultdict(dict)
    for concept, role, label in _labels(graph):
        if concept not in left_out:
            language = (label.language or "").partition("-")[0].lower()
            column = f"{role}@{language}" if language else role
            concepts[concept].setdefault(column, []).append(str(label))
    for column, relation in _RELATIONS.items():
        for concept, other in sorted(graph.subject_objects(relation), key=str):
            concepts[concept].setdefault(column, []).append(_id_of(other))
    records = [(_id_of(concept), sorted(cells.items())) for concept, cells in concepts.items()]
    for term_id, cells in sorted(records):
        if any(column.startswith(("label", "replaced")) for column, _ in cells):
            yield term_id, {"id": term_id, **dict(cells)}


def _id_of(node: Any) -> str:
    return "" if isinstance(node, BNode) else str(node).removeprefix(_BASE)


def _labels(graph: Any) -> Iterator[tuple[Any, str, Any]]:
    """Yield the labels sorted, since a graph has no order. "en" comes before "en-GB"."""
    for name, role in _ROLES.items():
        pairs = graph.subject_objects(SKOS[name] | _XL[name] / _XL.literalForm)
        literals = (pair for pair in pairs if isinstance(pair[1], Literal))
        for concept, label in sorted(literals, key=lambda p: (p[1].language or "", str(p[1]))):
            yield concept, role, label


read_turtle = partial(_read, "turtle", "Turtle")
read_triples = partial(_read, "nt", "N-Triples")
read_rdf_xml = partial(_read, "xml", "RDF/XML")
