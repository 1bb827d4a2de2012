import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats
from scipy.sparse import csr_array

from keyphrase_toolkit.analysis.groups import read_groups
from keyphrase_toolkit.analysis.periods import read_periods
from keyphrase_toolkit.analysis.statistics import find_differences, find_trends

CELLS = st.lists(st.tuples(st.integers(0, 30), st.integers(2, 30)), min_size=2, max_size=6)


def documents(cells):
    """Return one column and the documents' years, from each year's holders and others."""
    held = [flag for holders, others in cells for flag in [1] * holders + [0] * others]
    years = [2000 + year for year, cell in enumerate(cells) for _ in range(sum(cell))]
    return csr_array(np.array(held)[:, None]), years


@settings(max_examples=30)
@given(CELLS)
def test_a_difference_has_fishers_p_value(cells):
    matrix, names = documents(cells)
    groups = read_groups(names, "")
    found, group = find_differences(matrix, groups)
    for number, p_value in zip(group, found.p_value, strict=True):
        own = np.array(cells[int(groups.labels[number]) - 2000])
        exact = stats.fisher_exact([own, np.sum(cells, axis=0) - own], "greater")
        assert p_value == pytest.approx(exact.pvalue)
    padded = np.pad(found.p_value, (0, len(cells) - len(group)), constant_values=1)
    corrected = stats.false_discovery_control(padded, method="by")
    assert found.q_value == pytest.approx(corrected[: len(group)])


def test_the_interval_is_newcombes():
    # His first example: 56 of 70 against 48 of 80.
    matrix, names = documents([(56, 14), (48, 32)])
    found = find_differences(matrix, read_groups(names, "")).contrasts
    assert (found.low[0], found.high[0]) == pytest.approx((0.0524, 0.3339), abs=1e-4)


@settings(max_examples=20)
@given(CELLS)
def test_a_trend_has_the_likelihood_ratio_that_an_optimiser_finds(cells):
    matrix, years = documents(cells)
    held, sizes = np.array(cells)[:, 0], np.sum(cells, axis=1)
    time = np.arange(len(cells)) - np.average(range(len(cells)), weights=sizes)
    moment = max(abs(held @ time) - 0.5, 0) * np.sign(held @ time)

    def loss(level, slope):
        return np.logaddexp(0, level + slope * time) @ sizes - held.sum() * level - moment * slope

    flat = optimize.minimize(lambda x: loss(x[0], 0), [0]).fun
    ratio = 2 * (flat - optimize.minimize(lambda x: loss(*x), [0, 0]).fun) if moment else 0
    found = find_trends(matrix, read_periods(years, ""))
    assert found.contrasts.p_value[0] == pytest.approx(stats.chi2.sf(ratio, 1), rel=0.01)
    assert not moment or found.rising[0] == (moment > 0)


def test_a_growing_corpus_makes_no_trend():
    matrix, years = documents([(5, 45), (20, 180), (80, 720)])
    assert find_trends(matrix, read_periods(years, "")).contrasts.p_value[0] == 1


@pytest.mark.parametrize("shares", [[0.25] * 4, [0.03, 0.04, 0.13, 0.8], [0.97, 0.03]])
def test_chance_gives_no_finding_in_19_runs_of_20(shares):
    chance = np.random.default_rng(0)
    matrix = csr_array(chance.random((400, 600)) < chance.uniform(0.08, 0.4, 600) ** 2, dtype=int)
    runs = [(2000 + chance.choice(len(shares), 400, p=shares)).tolist() for _ in range(20)]
    for find, read in ((find_trends, read_periods), (find_differences, read_groups)):
        assert sum(find(matrix, read(run, "")).contrasts.significant.any() for run in runs) <= 1
