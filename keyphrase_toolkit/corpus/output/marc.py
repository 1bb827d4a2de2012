"""MARCXML: a free phrase is a field 653, and a vocabulary's term a field 650."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from functools import partial
from itertools import takewhile
from typing import IO, Any

import langcodes
from lxml import etree

from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.corpus.columns import Record
from keyphrase_toolkit.corpus.formats.marc import binary_records, record_elements
from keyphrase_toolkit.corpus.formats.xml_records import find_all, text_of
from keyphrase_toolkit.corpus.output.layout import Labelled, Table
from keyphrase_toolkit.corpus.output.records import (
    Piece,
    RecordFormat,
    not_among,
    one_line,
    write_records,
)
from keyphrase_toolkit.corpus.output.text import write_text

_NAMESPACE = "http://www.loc.gov/MARC21/slim"
_LEADER = "00000nam a22000003u 4500"  # language material in Unicode, at the abbreviated level
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)[\w.:-]+;")
# By how a term's URI begins: the second indicator of 650, and the source code that 7 asks for.
_THESAURI = {
    "id.loc.gov/authorities/subjects/": ("0", ""),
    "id.loc.gov/authorities/childrensSubjects/": ("1", ""),
    "id.nlm.nih.gov/mesh/": ("2", ""),
    "lod.nal.usda.gov/nalt/": ("3", ""),
    "aims.fao.org/aos/agrovoc/": ("7", "agrovoc"),
    "d-nb.info/gnd/": ("7", "gnd"),
    "eurovoc.europa.eu/": ("7", "eurovoc"),
    "id.worldcat.org/fast/": ("7", "fast"),
    "vocab.getty.edu/aat/": ("7", "aat"),
    "www.yso.fi/onto/yso/": ("7", "yso"),
    "zbw.eu/stw/": ("7", "stw"),
}
_SOURCE_NOT_SPECIFIED = ("4", "")


def write_marcxml(table: Table, results: Iterable[Labelled], out: IO[bytes]) -> None:
    splitters = {"MARCXML": _xml_pieces, "MARC 21": _binary_pieces}
    write_text(f'<?xml version="1.0" encoding="UTF-8"?>\n<collection xmlns="{_NAMESPACE}">\n', out)
    write_records(RecordFormat("MARC", splitters, _new_record), table, results, out)
    write_text("</collection>\n", out)


def _xml_pieces(stream: IO[bytes]) -> Iterator[Piece]:
    for _, record in record_elements(stream):
        above = takewhile(lambda e: e.tag is etree.Comment, record.itersiblings(preceding=True))
        yield from map(_serialised, reversed(list(above)))
        yield partial(_with_subjects, deepcopy(record))


def _binary_pieces(stream: IO[bytes]) -> Iterator[Piece]:
    for _, marc in binary_records(stream):
        if isinstance(marc, Exception):
            yield lambda phrases: ""  # a broken record has no form in XML
            continue
        leader = str(marc.leader)
        record = _record(f"{leader[:9]}a{leader[10:]}")  # it is Unicode now, if it was MARC-8
        for field in marc.fields:
            if field.is_control_field():
                _add(record, "controlfield", field.data or "", tag=field.tag)
            else:
                _add_field(record, field.tag, field.indicator1, field.indicator2, field.subfields)
        yield partial(_with_subjects, record)


def _new_record(source: Record, phrases: Sequence[Keyphrase]) -> str:
    document, record = source.document, _record(_LEADER)
    _add(record, "controlfield", one_line(document.id), tag="001")
    if source.language:
        code = langcodes.Language.get(source.language, normalize=False).to_alpha3("B")
        _add_field(record, "041", " ", " ", [("a", code)])
    fields = [("245", "0", "0", document.title), ("520", " ", " ", document.text)]
    fields += [("653", " ", " ", keyword) for keyword in document.keyphrases]
    for tag, first, second, value in fields:
        if text := one_line(value):
            _add_field(record, tag, first, second, [("a", text)])
    return _with_subjects(record, phrases)


def _with_subjects(record: Any, phrases: Sequence[Keyphrase]) -> str:
    """Return the record as XML, with a field for each phrase that no subject field has."""
    subjects = [field for field in find_all(record, "datafield") if _tag(field).startswith("6")]
    held = [(s.get("code"), text_of(s)) for field in subjects for s in find_all(field, "subfield")]
    ids = {_bare_id(value) for code, value in held if code == "0"}
    for phrase in not_among((value for code, value in held if code == "a"), phrases):
        heading, term_id = one_line(phrase.text), one_line(phrase.term_id or "")
        if not term_id:
            _put_in_order(record, _add_field(record, "653", " ", " ", [("a", heading)]))
        elif _bare_id(term_id) not in ids:
            known = (v for uri, v in _THESAURI.items() if _bare_id(term_id).startswith(uri))
            thesaurus, code = next(known, _SOURCE_NOT_SPECIFIED)
            # In a vocabulary with no ids, a term's label stands for its id.
            subfields = [("a", heading), ("2", code), ("0", term_id * (term_id != heading))]
            filled = [subfield for subfield in subfields if subfield[1]]
            _put_in_order(record, _add_field(record, "650", " ", thesaurus, filled))
    return _serialised(record)


def _bare_id(term_id: str) -> str:
    return re.sub(r"^(?:\(uri\)\s*)?https?://", "", term_id)


def _put_in_order(record: Any, new: Any) -> None:
    """Move the last field to its place by tag, with the white space that the others have."""
    fields = [field for field in record[:-1] if _tag(field).isdigit()]
    subjects = [field for field in fields if "600" <= _tag(field) <= _tag(new)]
    later = [field for field in fields if _tag(field) > _tag(new)]
    if subjects:
        record.insert(record.index(subjects[-1]) + 1, new)
    elif later:
        record.insert(record.index(later[0]), new)
    new.tail = record.text
    if (previous := new.getprevious()) is not None:
        new.tail, previous.tail = previous.tail, record.text


def _tag(field: Any) -> str:
    return field.get("tag") or ""


def _record(leader: str) -> Any:
    record = etree.Element("record")  # it takes the namespace of the collection around it
    _add(record, "leader", leader)
    return record


def _add_field(
    record: Any, tag: str, first: str, second: str, subfields: Iterable[tuple[str, str]]
) -> Any:
    field = _add(record, "datafield", "", tag=tag, ind1=first, ind2=second)
    for code, value in subfields:
        _add(field, "subfield", value, code=code)
    return field


def _add(parent: Any, name: str, text: str, **attributes: str) -> Any:
    values = {key: _NOT_IN_XML.sub(" ", value) for key, value in attributes.items()}
    child = etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, name), values)
    child.text = _NOT_IN_XML.sub(" ", text)
    return child


def _serialised(element: Any) -> str:
    """Return an element's XML. An entity becomes its character, since no DTD goes with it."""
    text = etree.tostring(element, encoding="unicode", with_tail=False)
    text = text.replace(f'<record xmlns="{_NAMESPACE}"', "<record", 1)  # the collection's
    return _ENTITY.sub(lambda entity: html.escape(html.unescape(entity[0])), text) + "\n"
