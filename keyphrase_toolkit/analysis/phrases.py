"""The tables of phrases: all of them, those that rise and fall, and those of each group."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from keyphrase_toolkit.analysis.counts import Counts
from keyphrase_toolkit.analysis.groups import Groups
from keyphrase_toolkit.analysis.periods import Periods
from keyphrase_toolkit.analysis.statistics import Contrasts, find_differences, find_trends
from keyphrase_toolkit.analysis.tables import Table, listed, rounded
from keyphrase_toolkit.core.errors import SettingError, spelled

_MOST_SHARES = 10_000_000


def phrase_table(counts: Counts) -> Table:
    """Return every concept, first those that are most often a keyphrase of their text."""
    held, chosen, suggested = (
        matrix.sum(axis=0) for matrix in (counts.held, counts.chosen, counts.suggested)
    )
    order = np.lexsort((-suggested, -held, -chosen))
    concepts = [counts.concepts[column] for column in order]
    return Table(
        {
            "phrase": [concept.phrase for concept in concepts],
            "documents": held[order],
            "share": rounded(held[order] / counts.held.shape[0]),
            "as_keyphrase": chosen[order],
            "only_suggested": suggested[order],
            "acronym": [concept.acronym for concept in concepts],
            "variants": [listed(concept.variants) for concept in concepts],
            "concept": [concept.concept for concept in concepts],
        }
    )


def trend_table(counts: Counts, periods: Periods) -> Table:
    """Return each topical concept with its share of each period, the surest trend first."""
    columns = _tested(counts)
    if (cells := len(columns) * len(periods.labels)) > _MOST_SHARES:
        raise SettingError(
            f"{len(columns):,} phrases in {len(periods.labels):,} periods make {cells:,} shares, "
            f"and the limit is {_MOST_SHARES:,}",
            f"Give a longer {spelled('period')}",
        )
    found, rising, in_periods, _ = find_trends(counts.held[:, columns], periods)
    concepts = [counts.concepts[column] for column in columns[found.column]]
    return Table(
        {
            "phrase": [concept.phrase for concept in concepts],
            "trend": np.where(found.significant, np.where(rising, "rising", "falling"), ""),
            "documents": in_periods.sum(axis=1),
            "early_share": rounded(found.other_share),
            "late_share": rounded(found.share),
            **_test_columns(found, "change"),
            **dict(zip(periods.labels, rounded(in_periods / periods.sizes).T, strict=True)),
            "concept": [concept.concept for concept in concepts],
        }
    )


def difference_table(counts: Counts, groups: Groups) -> Table:
    """Return the topical concepts that each group has more than the others, the surest first."""
    columns = _tested(counts)
    found, group = find_differences(counts.held[:, columns], groups)
    concepts = [counts.concepts[column] for column in columns[found.column]]
    return Table(
        {
            "phrase": [concept.phrase for concept in concepts],
            "group": [groups.labels[number] for number in group],
            "significant": found.significant,
            "documents": found.documents,
            "group_size": groups.sizes[group],
            "share": rounded(found.share),
            "other_share": rounded(found.other_share),
            **_test_columns(found, "difference"),
            "concept": [concept.concept for concept in concepts],
        }
    )


def _tested(counts: Counts) -> np.ndarray:
    """Return the topical concepts in the order that breaks ties: oftenest a keyphrase first."""
    return counts.topical[np.argsort(-counts.chosen.sum(axis=0)[counts.topical], kind="stable")]


def _test_columns(found: Contrasts, name: str) -> dict[str, Iterable[Any]]:
    return {
        name: rounded(found.share - found.other_share),
        f"{name}_low": rounded(found.low),
        f"{name}_high": rounded(found.high),
        "p_value": [float(f"{p:.3g}") for p in found.p_value],
        "q_value": [float(f"{q:.3g}") for q in found.q_value],
    }
