import pytest

import keyphrase_toolkit as kptk


def gold(count):
    return [kptk.Document("Yeast and dough.", keyphrases=("yeast",))] * count


def system(right, count):
    return [["yeast"]] * right + [["dough"]] * (count - right)


def test_six_wins_in_six_documents_happen_twice_in_64_swaps():
    gap = kptk.compare(system(6, 6), system(0, 6), gold(6), measures="Present r@5")["present R@5"]
    assert (gap.a, gap.b, gap.difference, gap.low, gap.high) == (100, 0, 100, 100, 100)
    assert gap.p == pytest.approx(2 / 64, abs=1e-4)


def test_a_system_does_not_differ_from_itself():
    gap = kptk.compare(system(20, 50), system(20, 50), gold(50))["present F1@5"]
    assert (gap.difference, gap.low, gap.high, gap.p) == (0, 0, 0, 1)


def test_the_interval_is_that_of_the_paired_differences():
    # 20 wins and 80 ties: the standard error is sqrt(0.2 × 0.8 / 100) = 4 points.
    gap = kptk.compare(system(60, 100), system(40, 100), gold(100), measures=["all R@M"])["all R@M"]
    assert (gap.low, gap.high) == pytest.approx((20 - 7.84, 20 + 7.84), abs=1)
    assert gap.p < 0.001


def test_the_seed_fixes_the_result():
    def p(seed):
        return kptk.compare(system(23, 40), system(20, 40), gold(40), seed=seed)["present F1@5"].p

    assert p(1) == p(1) != p(2)
    assert p(1) == pytest.approx(2 / 8, abs=0.02)


def test_a_harmonic_mean_of_means_is_compared_as_one():
    a, b = [["yeast"], ["yeast", "dough"], []], system(1, 3)
    gap = kptk.compare(a, b, gold(3), convention="divheads")["present F1@5"]
    assert (gap.a, gap.b, gap.difference) == (57.14, 33.33, 23.81)  # P = 1/2 and R = 2/3


@pytest.mark.parametrize(
    ("count", "measure", "cause"), [(1, (), "only one document"), (3, "absent R@10", "no measure")]
)
def test_what_cannot_be_compared_is_named(count, measure, cause):
    with pytest.raises(kptk.KptkError, match=cause):
        kptk.compare(system(1, count), system(0, count), gold(count), measures=measure)
