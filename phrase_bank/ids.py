"""A bank's documents by their ids: those to remove, and those that new ones replace.

An id that several documents share removes them only on request, since they may be unrelated. One
that kptk made up from a position replaces nothing.
"""

import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from numbers import Integral
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from keyphrase_toolkit.core.document import Document, InventedId, fingerprint
from keyphrase_toolkit.core.errors import CorpusError, KptkWarning, spelled
from phrase_bank.section import Section

_MOST_LISTED = 5


class Held(NamedTuple):
    """One of a bank's documents. `row` counts within its language."""

    language: str
    row: int
    id: str
    fingerprint: int


def named(
    sections: Iterable[Section],
    ids: Iterable[str | Iterable[str]],
    *,
    missing_ok: bool,
    all_matches: bool,
) -> list[Held]:
    """Return the documents of ids that a user gave, singly or in lists."""
    wanted = list(dict.fromkeys(_as_strings(ids)))
    found = list(_with_ids(sections, wanted))
    counts = Counter(held.id for held in found)
    if not missing_ok and (unknown := [id for id in wanted if id not in counts]):
        raise CorpusError(
            f"the bank has no document with {_listed(unknown)}",
            "Nothing was removed. A repeated text is held under its first id alone; "
            f"{spelled('missing_ok', True)} passes over unknown ids",
        )
    if not all_matches:
        _refuse_shared([id for id, count in counts.items() if count > 1], "removes")
    return found


def outdated(
    sections: Sequence[Section],
    documents: Iterable[Document],
    as_stored: Callable[[Document], Document],
    *,
    all_matches: bool,
) -> list[Held]:
    """Return the held documents whose id comes again, with another title or text."""
    versions: dict[str, tuple[int, ...]] = defaultdict(tuple)
    nameless = 0
    for document in documents:
        if isinstance(document.id, InventedId):
            nameless += 1
        else:
            versions[document.id] += (fingerprint(document),)
    _check_named(nameless, len(versions))
    found = list(_with_ids(sections, versions))
    counts = Counter(held.id for held in found)
    # An id is clear if it comes as often as it is held, as when a whole corpus is given again.
    shared = {id for id, count in counts.items() if count > len(versions[id])}
    found = [held for held in found if held.fingerprint not in versions[held.id]]
    # A title in another language is stored in part. Finding that out is too slow to do for all.
    suspects = {held.id for held in found}
    for document in documents if suspects else ():
        if document.id in suspects and not isinstance(document.id, InventedId):
            versions[document.id] += (fingerprint(as_stored(document)),)
    found = [held for held in found if held.fingerprint not in versions[held.id]]
    if not all_matches:
        _refuse_shared(sorted(shared.intersection(held.id for held in found)), "replaces")
    return found


def warn_of_taken(sections: Iterable[Section], ids: Collection[str]) -> None:
    """Tell of new documents that may be edits of held ones."""
    if taken := list(dict.fromkeys(held.id for held in _with_ids(sections, ids))):
        _warn(
            f"the bank already had another text under {_listed(taken)}, and now has both. "
            f"Adding with {spelled('replace', True)} and {spelled('all_matches', True)} keeps "
            "only the new one."
        )


def _with_ids(sections: Iterable[Section], ids: Collection[str]) -> Iterator[Held]:
    wanted = pa.array(list(ids), pa.large_string())
    for section in sections:
        table = section.document_table().select(["id", "fingerprint"])
        chosen = pc.is_in(table["id"], wanted).to_numpy()
        columns = table.filter(chosen).to_pydict().values()
        for cells in zip(np.flatnonzero(chosen).tolist(), *columns, strict=True):
            yield Held(section.settings.language, *cells)


def _as_strings(ids: Iterable[object]) -> Iterator[str]:
    for given in ids:
        is_list = isinstance(given, Iterable) and not isinstance(given, str | bytes)
        for id in given if is_list else [given]:  # type: ignore[attr-defined]
            if not isinstance(id, str | Integral):
                raise CorpusError(
                    f"an id is {type(id).__name__}, not a string", "Pass the documents' ids"
                )
            yield Document(id=str(id)).id  # with the same characters replaced


def _check_named(nameless: int, others: int) -> None:
    if nameless and not others:
        raise CorpusError(
            f"{spelled('replace', True)} goes by ids, and these documents have none",
            f"Give each its id, or name their column with {spelled('id_field')}",
        )
    if nameless:
        _warn(f"{nameless:,} document(s) have no id, and so replace nothing.")


def _refuse_shared(ids: Sequence[str], verb: str) -> None:
    if ids:
        raise CorpusError(
            f"the bank has several documents with {_listed(ids)}",
            f"Nothing was changed; {spelled('all_matches', True)} {verb} them all",
        )


def _listed(ids: Sequence[str]) -> str:
    shown = ", ".join(repr(id[:60]) for id in ids[:_MOST_LISTED])
    more = f" and {len(ids) - _MOST_LISTED:,} more" if len(ids) > _MOST_LISTED else ""
    return f"the id{'s' * (len(ids) > 1)} {shown}{more}"


def _warn(message: str) -> None:
    warnings.warn(message, KptkWarning, stacklevel=1)
