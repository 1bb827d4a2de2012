"""Which keyphrases the suggester may offer, and how each is spelled."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

from wordfreq import zipf_frequency

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.text.languages import ENGLISH

LEAST_DOCUMENTS = 5
LONGEST_LABEL = 5
"""In words."""

# Brackets, colons and the like mark a placeholder, a class code or several phrases run together.
_READABLE = re.compile(r"\.?[^\W_]+(?:(?:[-/.'& ]| & )[^\W_]+)*(?:\+\+|#)?")
# What two sets write for a number, and the sample keywords of ACM's template for papers.
_PLACEHOLDER = re.compile(r"\bdigit\b|^acm proceedings$|^text tagging$", re.IGNORECASE)
_GLOSS = re.compile(r"\s*\([A-Za-z-]+\)$")
_FRENCH_LEAD = 0.7
"""In powers of ten: how much commoner in French than in English a French label's words are."""
_LEAST_SIGHTINGS, _LOWER_CASE_SHARE = 2, 0.15


@cache
def label_of(phrase: str) -> tuple[str, str] | None:
    """Return a gold phrase's key and spelling, or None if it is not fit to be offered."""
    text = _GLOSS.sub("", phrase.strip(" .;,"))
    if not _READABLE.fullmatch(text) or _PLACEHOLDER.search(text):
        return None
    key = ENGLISH.phrase_key(text)
    words = [word for word in text.lower().split() if word not in ENGLISH.function_words]
    is_phrase = any(map(str.isalpha, "".join(words))) and 0 < len(key.split()) <= LONGEST_LABEL
    return (key, text) if is_phrase else None


def gold_keys(document: Document) -> list[str]:
    return list(dict(filter(None, map(label_of, document.keyphrases))))


def common_labels(documents: Iterable[Document], least: int = LEAST_DOCUMENTS) -> dict[str, str]:
    """Return the spelling, by key, of each English label that `least` documents were given."""
    given: dict[str, list[tuple[str, Document]]] = defaultdict(list)
    # One list on many documents comes from a template, so a list counts once unless it is short.
    lists: set[frozenset[str]] = set()
    for document in documents:
        keys = frozenset(gold_keys(document))
        if len(keys) > 2 and keys in lists:
            continue
        lists.add(keys)
        for key, text in dict(filter(None, map(label_of, document.keyphrases))).items():
            given[key].append((text, document))
    labels = {key: _spelling(uses) for key, uses in sorted(given.items()) if len(uses) >= least}
    return {key: text for key, text in labels.items() if not _is_french(text, given[key])}


def _spelling(uses: list[tuple[str, Document]]) -> str:
    """Return the commonest wording. Keywords are cased at will, so running text decides."""
    wording = _commonest(text.lower() for text, _ in uses)
    texts = [document.text for _, document in uses[:200]]
    text = _as_in_texts(wording, texts)
    if text is None:
        written = [text for text, _ in uses if text.lower() == wording]
        cased = _commonest([text for text in written if text != wording] or written)
        text = " ".join(
            _as_in_texts(word.lower(), texts) or (word if _is_acronym(word) else word.lower())
            for word in cased.split()
        )
    same_key = ENGLISH.phrase_key(text) == ENGLISH.phrase_key(uses[0][0])
    return text if same_key else _commonest(text for text, _ in uses)


def _as_in_texts(wording: str, texts: list[str]) -> str | None:
    sightings = [seen for text in texts if (seen := _sighting(wording, text))]
    if len(sightings) < _LEAST_SIGHTINGS:
        return None
    is_common_noun = sightings.count(wording) >= _LOWER_CASE_SHARE * len(sightings)
    return wording if is_common_noun else _commonest(sightings)


def _sighting(wording: str, text: str) -> str | None:
    """Return the wording as the text first writes it inside a sentence, if its case tells."""
    lowered = text.lower()
    start = lowered.find(f" {wording}") + 1
    end = start + len(wording)
    tells = start > 1 and text[:1].isupper() and len(lowered) == len(text)
    if not tells or text[start - 2] in ".?!:" or text[end : end + 1].isalpha():
        return None
    # Words have capitals for other reasons inside a longer name, and before their acronym.
    before = text[: start - 1].rpartition(" ")[2]
    is_part = (
        before[:1].isupper() or text[end + 1 : end + 2].isupper() or text[end : end + 2] == " ("
    )
    return None if is_part and text[start:end].istitle() else text[start:end]


def _is_acronym(word: str) -> bool:
    has_inner_capital = any(part[1:] != part[1:].lower() for part in word.split("-"))
    return has_inner_capital and (len(word) <= 4 or not word.isupper())


def _is_french(text: str, uses: list[tuple[str, Document]]) -> bool:
    if text[:1].isupper() and " " not in text:  # English running text has it as a name
        return False
    leads = [zipf_frequency(word, "fr") - zipf_frequency(word, "en") for word in text.split()]
    lead = sum(leads) / len(leads)
    # Words that the two languages share are French in an order that no English text has.
    is_unseen = len(leads) > 1 and not any(text.lower() in each.text.lower() for _, each in uses)
    french_titles = sum(not document.title.isascii() for _, document in uses) / len(uses)
    return lead > (-0.2 if is_unseen and french_titles > 0.5 else _FRENCH_LEAD)


def _commonest(texts: Iterable[str]) -> str:
    return Counter(texts).most_common(1)[0][0]
