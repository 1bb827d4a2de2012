"""Which shares of documents change over time or differ between groups, beyond chance.

Both searches take a matrix with a row for each document, and a 0 or 1 for each phrase or theme.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import digamma, expit, gammaln, log_ndtr, logit

from keyphrase_toolkit.analysis.groups import Groups
from keyphrase_toolkit.analysis.periods import Periods

FALSE_DISCOVERIES = 0.05
_Z = 1.959964
"""The normal quantile of a 95% interval."""
_NEWTON_STEPS = 100


class Contrasts(NamedTuple):
    """Two shares and their test. Each array has an item for each comparison, strongest first."""

    column: np.ndarray
    documents: np.ndarray
    share: np.ndarray
    other_share: np.ndarray
    low: np.ndarray
    high: np.ndarray
    """The 95% interval of `share - other_share`."""
    p_value: np.ndarray
    q_value: np.ndarray

    @property
    def significant(self) -> np.ndarray:
        return self.q_value <= FALSE_DISCOVERIES


class Trends(NamedTuple):
    contrasts: Contrasts
    """The later periods against the earlier ones. The test is of the slope over all of them."""
    rising: np.ndarray
    counts: np.ndarray
    """A row for each trend, with its documents in each period."""
    first_late: int
    """The period before which the documents are cut most nearly in half."""


class Differences(NamedTuple):
    contrasts: Contrasts
    """A group against the other documents that have one."""
    group: np.ndarray


def find_trends(matrix: csr_array, periods: Periods) -> Trends:
    """Test each column's slope in a logistic regression on the order of the periods."""
    counts, sizes = (periods.members @ matrix).T.toarray(), periods.sizes
    z = _signed_root(counts, sizes)
    log_p = np.log(2) + log_ndtr(-abs(z))
    cut = int(abs(np.cumsum(sizes)[:-1] - sizes.sum() / 2).argmin()) + 1
    late = counts[:, cut:].sum(axis=1), sizes[cut:].sum()
    early = counts[:, :cut].sum(axis=1), sizes[:cut].sum()
    order, contrasts = _contrasts(np.arange(len(z)), late, early, log_p, len(z))
    return Trends(contrasts, z[order] > 0, counts[order], cut)


def find_differences(matrix: csr_array, groups: Groups) -> Differences:
    """Test with Fisher's exact test each column that a group has more often than the others."""
    grouped = groups.members.sum(axis=0) > 0
    cells = (groups.members @ matrix).tocoo()
    cells.sum_duplicates()
    (group, column), count, total = cells.coords, cells.data.astype(np.int64), int(grouped.sum())
    size, in_all = groups.sizes[group], (grouped.astype(np.int64) @ matrix)[column]
    listed = (count > 1) & (count * total > in_all * size)
    group, column, count, size, in_all = (a[listed] for a in (group, column, count, size, in_all))
    log_p = _log_upper_tail(count, size, in_all, total)
    tests = len(groups.labels) * matrix.shape[1]
    others = in_all - count, total - size
    order, contrasts = _contrasts(column, (count, size), others, log_p, tests)
    return Differences(contrasts, group[order])


def wilson(count: np.ndarray, total: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return Wilson's 95% interval for the share `count / total`.

    >>> np.round(wilson(np.array(81), np.array(263)), 3).tolist()
    [0.255, 0.366]
    """
    middle = (count + _Z**2 / 2) / (total + _Z**2)
    half = _Z * np.sqrt(count / total * (total - count) + _Z**2 / 4) / (total + _Z**2)
    return (middle - half).clip(0), (middle + half).clip(max=1)


def _contrasts(
    column: np.ndarray,
    one: tuple[np.ndarray, np.ndarray],
    other: tuple[np.ndarray, np.ndarray],
    log_p: np.ndarray,
    tests: int,
) -> tuple[np.ndarray, Contrasts]:
    """Compare two counts, each with its total, and return the order of strength too."""
    share, other_share = one[0] / one[1], other[0] / other[1]
    (low, high), (other_low, other_high) = wilson(*one), wilson(*other)
    # Newcombe's interval for a difference.
    least = share - other_share - np.hypot(share - low, other_high - other_share)
    most = share - other_share + np.hypot(high - share, other_share - other_low)
    order = np.argsort(log_p.round(6), kind="stable")
    arrays = column, one[0], share, other_share, least, most, np.exp(log_p).clip(max=1)
    *ordered, p_value = (array[order] for array in arrays)
    return order, Contrasts._make([*ordered, p_value, _q_values(p_value, tests)])


def _q_values(ascending: np.ndarray, tests: int) -> np.ndarray:
    """Benjamini and Yekutieli's correction, which holds however phrases depend on each other.

    The tests whose p-values are not given count as 1.
    """
    harmonic = digamma(tests + 1) + np.euler_gamma
    raised = ascending * tests * harmonic / np.arange(1, len(ascending) + 1)
    return np.minimum.accumulate(raised[::-1])[::-1].clip(max=1)


def _signed_root(counts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return the root of each slope's likelihood ratio, corrected for continuity.

    Unlike the Cochran-Armitage statistic, it stays near normal for rare phrases in small periods.
    """
    time = np.arange(len(sizes)) - np.average(np.arange(len(sizes)), weights=sizes)
    held, moment = counts.sum(axis=1), counts @ time
    moment = np.sign(moment) * (abs(moment) - 0.5).clip(0)
    moves = moment != 0
    held, wanted = held[moves], moment[moves]

    def log_likelihood(level: np.ndarray, slope: np.ndarray) -> np.ndarray:
        odds = level[:, None] + slope[:, None] * time
        return held * level + wanted * slope - np.logaddexp(0, odds) @ sizes

    level, slope = logit(held / sizes.sum()), np.zeros(len(held))
    flat = log_likelihood(level, slope)
    best, scale, active = flat.copy(), np.ones(len(held)), np.ones(len(held), bool)
    for _ in range(_NEWTON_STEPS):
        shares = expit(level[:, None] + slope[:, None] * time)
        by_level, by_slope = held - shares @ sizes, wanted - shares @ (sizes * time)
        a, b, c = ((shares * (1 - shares)) @ (sizes * time**power) for power in range(3))
        step = scale / (a * c - b * b).clip(1e-12)
        new_level = level + step * (c * by_level - b * by_slope)
        new_slope = slope + step * (a * by_slope - b * by_level)
        gain = log_likelihood(new_level, new_slope) - best
        better = active & (gain > 0)
        level, slope = np.where(better, new_level, level), np.where(better, new_slope, slope)
        best, scale = best + better * gain, np.where(better, 1, scale / 2)
        if not (active := active & (abs(gain) > 1e-8)).any():
            break
    moment[moves] = np.sign(wanted) * np.sqrt(2 * (best - flat))
    return moment


def _log_upper_tail(
    count: np.ndarray, size: np.ndarray, in_all: np.ndarray, total: int
) -> np.ndarray:
    """Return the log of the chance that `size` random documents have `count` or more of `in_all`.

    SciPy's takes them one at a time, which is too slow for a million phrases and groups.
    """

    def log_choose(n: np.ndarray | int, k: np.ndarray) -> np.ndarray:
        return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)

    first = log_choose(in_all, count) + log_choose(total - in_all, size - count)
    sums, rows, term, k = np.ones(len(count)), np.arange(len(count)), np.ones(len(count)), count
    while len(rows):
        n, held = size[rows], in_all[rows]
        term = term * (held - k) * (n - k) / ((k + 1.0) * (total - held - n + k + 1))
        sums[rows] += term
        going = term > 1e-12
        rows, term, k = rows[going], term[going], k[going] + 1
    return first - log_choose(total, size) + np.log(sums)
