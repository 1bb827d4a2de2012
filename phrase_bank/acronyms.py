"""The acronyms that have one meaning in a bank's corpus, and whose long forms are not private.

A long form reaches other documents as their concept, so the privacy rules hold for it. They are
eased in one way: one document is enough for a long form of common lower-case words.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from keyphrase_toolkit.index.lookup import MISSING, values_at
from keyphrase_toolkit.storage.folder import FolderWriter, SavedFolder
from keyphrase_toolkit.text.concepts import phrase_concept
from keyphrase_toolkit.text.concepts.english import is_dictionary_word
from keyphrase_toolkit.text.languages import ENGLISH, Language
from phrase_bank.privacy import are_enough, is_shared
from phrase_bank.shards import Shard
from phrase_bank.tables import BankTables

_LEAST_AGREEMENT = 0.9
# An acronym that most writers leave undefined has a meaning that they take for granted.
_MOST_USERS_PER_DEFINITION = 50
_COMMON_WORD = 3e-6
_WORD = re.compile(r"[^\W_]+")


class _Definition(NamedTuple):
    document: int
    long: str
    opens: bool


def learn_acronyms(
    shards: Sequence[Shard], tables: BankTables, language: Language
) -> dict[str, str]:
    """Map short forms, singular and as written, to long forms. The shards' cuts change nothing."""
    by_short, first = defaultdict(list), 0
    for shard in shards:
        columns = shard.mapped("definitions").to_pydict().values()
        for document, short, long, opens in zip(*columns, strict=True):
            by_short[short].append(_Definition(first + document, long, opens))
        first += len(shard.documents)
    shorts = sorted(by_short)
    rows = tables.rows_of([language.word_key(short) for short in shorts])
    long_forms = {}
    for short, users in zip(shorts, values_at(tables.counts["documents"], rows), strict=True):
        agreed = _agreed(by_short[short], language)
        documents = np.array(sorted({definition.document for definition in agreed}))
        if (
            agreed
            and users <= _MOST_USERS_PER_DEFINITION * len(documents)
            and _is_supported(short, documents, tables, language)
            and (long_form := _shareable(agreed, documents, tables, language))
        ):
            long_forms[short] = long_form
    return long_forms


def read_acronyms(folder: SavedFolder) -> dict[str, str]:
    if "acronyms" not in folder.manifest["files"]:
        return {}
    columns = folder.table("acronyms").to_pydict()
    return dict(zip(columns["short"], columns["long"], strict=True))


def write_acronyms(folder: FolderWriter, long_forms: Mapping[str, str]) -> None:
    if long_forms:
        columns = {"short": list(long_forms), "long": list(long_forms.values())}
        folder.table("acronyms", pa.table(columns))


def _agreed(definitions: list[_Definition], language: Language) -> list[_Definition]:
    """Return those of the concept that nearly all the defining documents give, if there is one."""
    texts = {definition.long for definition in definitions}
    if len({text.lower() for text in texts}) == 1:
        return definitions
    concepts = {text: phrase_concept(text, language.code) for text in texts}
    votes = Counter(concept for _, concept in {(d.document, concepts[d.long]) for d in definitions})
    [(best, count)] = votes.most_common(1)
    is_agreed = count >= _LEAST_AGREEMENT * votes.total()
    return [d for d in definitions if is_agreed and concepts[d.long] == best]


def _is_supported(
    short: str, documents: np.ndarray, tables: BankTables, language: Language
) -> bool:
    """Two letters, or a word, may stand for much else. With no capitals, a word is just a word."""
    if len(short) > 2 and not _is_common(short.lower(), language):
        return True
    return short[1:] != short[1:].lower() and are_enough(tables, documents)


def _shareable(
    definitions: list[_Definition], documents: np.ndarray, tables: BankTables, language: Language
) -> str | None:
    """Return the commonest spelling that shows no name or number, if it is safe to share."""
    spellings = Counter(_as_inside_a_sentence(definition, language) for definition in definitions)
    plain = [
        text
        for text in spellings
        if not any(language.is_marked(word) for word in _WORD.findall(text))
    ]
    if not plain:
        return None
    text = min(plain, key=lambda text: (-spellings[text], text))
    if all(word.islower() and _is_common(word, language) for word in _WORD.findall(text)):
        return text
    [row], counts = tables.rows_of([language.phrase_key(text)]), tables.counts
    if row == MISSING:
        # With no entry to say that it is no name, only lower case can.
        return text if text.islower() and are_enough(tables, documents) else None
    if 2 * counts["has_name"][row] > counts["documents"][row]:
        return None
    is_safe = are_enough(tables, documents) or is_shared(tables, tables.phrase_documents, row)
    return text if is_safe else None


def _as_inside_a_sentence(definition: _Definition, language: Language) -> str:
    text = definition.long
    if definition.opens and language.capitals_mark_names:
        lowered = text[0].lower() + text[1:]
        if _is_common(_WORD.findall(lowered)[0], language):
            return lowered
    return text


def _is_common(word: str, language: Language) -> bool:
    """Frequencies do not tell words from names, but English has a dictionary that does."""
    return language.frequency(word) >= _COMMON_WORD and (
        language is not ENGLISH or is_dictionary_word(word)
    )
