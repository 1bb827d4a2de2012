"""The data that the page's scripts read. A phrase or a document is its position in its list."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from keyphrase_toolkit.analysis.counts import FEWEST_DOCUMENTS, Counts
from keyphrase_toolkit.analysis.groups import Groups
from keyphrase_toolkit.analysis.phrase_map import main_phrases, theme_map
from keyphrase_toolkit.analysis.phrases import difference_table, trend_table
from keyphrase_toolkit.analysis.statistics import find_trends
from keyphrase_toolkit.analysis.tables import Table
from keyphrase_toolkit.analysis.themes import theme_table
from keyphrase_toolkit.report.findings import Findings
from keyphrase_toolkit.report.mentions import MarkedDocument, Mention
from keyphrase_toolkit.text.languages import ENGLISH

_PHRASES_OF_THEME = 10
_ON_MAP, _MORE_FOR_A_THEME, _MOST_ON_MAP = 40, 3, 160
_DOUBTFUL_TRENDS, _DOUBTFUL_DIFFERENCES = 4, 5


def page_contents(marked: Sequence[MarkedDocument], findings: Findings) -> dict[str, Any]:
    questions, counts, themes, groups, periods = findings
    phrases, numbers = _phrases(marked, counts)
    tables = {"themes": _rows(theme_table(counts, themes, [item.document for item in marked]))}
    if periods:
        tables["trends"] = _rows(trend_table(counts, periods), "trend", _DOUBTFUL_TRENDS)
    if groups:
        differences = difference_table(counts, groups)
        tables["differences"] = _rows(differences, "significant", _DOUBTFUL_DIFFERENCES)
    on_map = min(_ON_MAP + _MORE_FOR_A_THEME * len(themes.themes), _MOST_ON_MAP)
    return {
        "by": questions.by,
        "over": questions.over,
        "phrases": phrases,
        "documents": [
            {
                "id": item.document.id,
                "title": item.document.title,
                "text": item.document.text,
                "language": item.language.code,
                "holds": holds,
                "mentions": [
                    _mention(mention, item, numbers, phrases) for mention in item.mentions
                ],
            }
            for item, holds in zip(marked, _columns_of_rows(counts.held), strict=True)
        ],
        "themes": _themes(findings),
        "groups": _groups(groups),
        "periods": _groups(periods),
        "map": {
            "themes": [point._asdict() for point in theme_map(themes)],
            "held": list(main_phrases(counts.predicted, themes, on_map).items()),
            "withAbsent": list(
                main_phrases(counts.predicted, themes, on_map, suggested=True).items()
            ),
        },
        "tables": tables,
    }


def _phrases(
    marked: Sequence[MarkedDocument], counts: Counts
) -> tuple[list[dict[str, Any]], dict[str, int]]:
    """Return the concepts, then the gold ones that were never predicted, and their positions."""
    is_everyday = counts.held.sum(axis=0) >= FEWEST_DOCUMENTS
    is_everyday[counts.topical] = False
    phrases = []
    for concept, everyday in zip(counts.concepts, is_everyday.tolist(), strict=True):
        acronyms = [concept.acronym, f"{concept.acronym}s"] if concept.acronym else []
        optional = {"variants": [*concept.variants, *acronyms], "everyday": everyday}
        phrase = {"key": concept.concept, "label": concept.phrase}
        phrases.append(phrase | {name: value for name, value in optional.items() if value})
    numbers = dict(counts.number_of)
    for item in marked:
        for mention in item.mentions:
            if numbers.setdefault(mention.concept, len(phrases)) == len(phrases):
                phrases.append({"key": mention.concept, "label": mention.phrase.text})
    return phrases, numbers


def _mention(
    mention: Mention,
    item: MarkedDocument,
    numbers: Mapping[str, int],
    phrases: Sequence[Mapping[str, Any]],
) -> dict[str, Any]:
    phrase, number = mention.phrase, numbers[mention.concept]
    # Outside English, a phrase as the text has it may be inflected.
    is_as_given = item.language is ENGLISH or phrase.term_id or mention.outcome == "missed"
    is_short_form = phrases[number]["key"] != mention.concept
    details = {
        "score": None if phrase.score is None else round(phrase.score, 2),
        "source": phrase.source or None,
        "term": phrase.term_id or None,
        "outcome": mention.outcome,
    }
    return {
        "phrase": number,
        "text": phrase.text if is_as_given or is_short_form else phrases[number]["label"],
        "spans": [(span.field, span.start, span.end) for span in mention.spans],
        **{name: value for name, value in details.items() if value is not None},
    }


def _themes(findings: Findings) -> list[dict[str, Any]]:
    """Return each theme with its documents, the most typical first."""
    found, trends = findings.themes, {}
    if findings.periods and found.themes:
        contrasts, rising, *_ = find_trends(found.members.T.tocsr(), findings.periods)
        directions = np.where(contrasts.significant, np.where(rising, "rising", "falling"), "")
        trends = dict(zip(contrasts.column.tolist(), directions.tolist(), strict=True))
    return [
        {
            "label": theme.name,
            "phrases": theme.concepts[:_PHRASES_OF_THEME],
            "documents": sorted(rows, key=lambda row: -found.similarity[row]),
            "typical": len(theme.typical),
            "trend": trends.get(number, ""),
        }
        for number, (theme, rows) in enumerate(
            zip(found.themes, _columns_of_rows(found.members), strict=True)
        )
    ]


def _groups(groups: Groups | None) -> list[dict[str, Any]]:
    pairs = zip(groups.labels, _columns_of_rows(groups.members), strict=True) if groups else ()
    return [{"label": label, "documents": documents} for label, documents in pairs]


def _rows(table: Table, verdict: str = "", doubtful: int = 0) -> list[list[Any]]:
    """Return the header and the rows. Of those with no `verdict`, a group keeps the first few."""
    rows = [table.columns]
    left: defaultdict[str, int] = defaultdict(lambda: doubtful)
    for row in table:
        if verdict and not row[verdict]:
            if not left[row.get("group", "")]:
                continue
            left[row.get("group", "")] -= 1
        rows.append(list(row.values()))
    return rows


def _columns_of_rows(matrix: csr_array) -> list[list[int]]:
    return matrix.tolil().rows.tolist()
