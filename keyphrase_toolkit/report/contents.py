"""What the page's scripts are given, as plain data."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from keyphrase_toolkit.report.entries import Entry, Mention
from keyphrase_toolkit.report.phrase_map import phrase_map
from keyphrase_toolkit.text.languages import Language


def page_contents(entries: Sequence[Entry], language: Language) -> dict[str, Any]:
    """A phrase is given by its position in "phrases"."""
    labels = _labels(entries)
    numbers = {key: number for number, key in enumerate(labels)}
    return {
        "language": language.code,
        "phrases": list(labels.items()),
        "map": [
            {"phrase": numbers[point.key], **point._asdict()}
            for point in phrase_map(entries, language)
        ],
        "documents": [
            {
                "id": document.id,
                "title": document.title,
                "text": document.text,
                "mentions": [_mention(mention, numbers) for mention in mentions],
            }
            for document, mentions in entries
        ],
    }


def _labels(entries: Sequence[Entry]) -> dict[str, str]:
    """Each key's commonest spelling; of equals, the one with the fewest capitals."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in entries:
        for mention in entry.mentions:
            spellings[mention.key][mention.claim.text] += 1
    return {
        key: min(counts, key=lambda text: (-counts[text], sum(map(str.isupper, text))))
        for key, counts in spellings.items()
    }


def _mention(mention: Mention, numbers: Mapping[str, int]) -> dict[str, Any]:
    claim = mention.claim
    details = {
        "score": None if claim.score is None else round(claim.score, 2),
        "source": claim.source or None,
        "term": claim.term_id or None,
        "verdict": mention.verdict,
    }
    return {
        "phrase": numbers[mention.key],
        "text": claim.text,
        "spans": [(span.field, span.start, span.end) for span in mention.spans],
        **{name: value for name, value in details.items() if value is not None},
    }
