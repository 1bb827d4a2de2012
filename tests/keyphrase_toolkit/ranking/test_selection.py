from types import SimpleNamespace

import numpy as np
import pytest

import keyphrase_toolkit.ranking.pipeline  # noqa: F401 (it registers the features)
from keyphrase_toolkit import Document
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.ranking.batch import Batch
from keyphrase_toolkit.ranking.candidates import Candidates
from keyphrase_toolkit.ranking.duplicates import whole_terms
from keyphrase_toolkit.ranking.redundancy import RepeatPenalty
from keyphrase_toolkit.ranking.selection import AtLeast, First, best_first, expected_f1, merge
from keyphrase_toolkit.text.languages import ENGLISH


def table(scores, count=10, owners=None, **columns):
    """For two documents, with an embedder whose relatedness is the cosine itself."""
    embedder = SimpleNamespace(relatedness=lambda cosines: cosines)
    options = Options(top_k=count)
    batch = Batch([Document("Text.")] * 2, ENGLISH, embedder, options).changed(count=count)
    keys, numbers = map(list, zip(*scores, strict=True))
    columns = {"vector": np.eye(len(keys))} | columns
    return Candidates(
        batch, owners or [0] * len(keys), key=keys, score=np.array(numbers), **columns
    )


def keys(candidates):
    return candidates["key"].tolist()


def test_ties_break_by_key():
    candidates = table([("b", 0.50001), ("c", 0.9), ("a", 0.5)], count=2)
    assert keys(First()(best_first(candidates))) == ["c", "a"]


def test_a_repeat_in_words_or_meaning_has_its_odds_lowered():
    vectors = np.eye(4)
    vectors[2] = [0.95, 0, np.sqrt(1 - 0.95**2), 0]
    scores = [("car park", 0.9), ("car", 0.8), ("garage", 0.75), ("oak", 0.7)]
    chosen = best_first(RepeatPenalty(np.log(2), by_words=True)(table(scores, vector=vectors)))
    assert keys(chosen) == ["car park", "oak", "car", "garage"]
    assert chosen["score"].tolist() == [0.9, 0.7, 0.6667, 0.6]


@pytest.mark.parametrize(
    ("uses", "kept"),
    [
        ({"heat pump": 1, "heat": 2, "pump": 1}, ["heat pump"]),
        ({"heat pump": 3, "heat": 6, "pump": 9}, ["heat pump"]),
        ({"heat pump": 3, "heat": 7, "pump": 9}, ["heat pump", "heat"]),
        ({"air heat pump": 1, "heat pump": 5}, ["air heat pump"]),
        ({"air heat pump": 2, "heat pump": 2}, ["air heat pump"]),
        ({"air heat pump": 2, "heat pump": 3}, ["air heat pump", "heat pump"]),
        ({"pump": 2, "heat pump": 1, "pumpkin": 1}, ["pump", "pumpkin"]),
    ],
)
def test_nested_phrases_stay_only_if_each_has_uses_of_its_own_or_the_list_is_long(uses, kept):
    scores = list(zip(uses, (0.9, 0.3, 0.2), strict=False))
    places = [[(0, 1)] * count for count in uses.values()]
    select = RepeatPenalty(0, checks=("no_near_duplicate",))
    assert keys(select(table(scores, 20, occurrences=places))) == kept
    assert keys(select(table(scores, 21, occurrences=places))) == list(uses)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("An oil spill, an oil spill, a spill and a spill.", "oil spill"),
        ("An oil spill, an oil spill, a spill, a spill and a spill.", "spill"),
        ("An oil spill, and then the spill, the spill and that spill.", "oil spill"),
        ("An oil spill, and then a spill and a spill.", "spill"),
    ],
)
def test_a_term_takes_the_place_of_a_word_that_mostly_stands_for_it(text, first):
    batch = Batch([Document(text)], ENGLISH, None, Options())
    phrases = ["spill", "oil spill"]
    places = list(map(batch.analyses[0].occurrences, phrases))
    scores = np.array([0.9, 0.4])
    candidates = Candidates(batch, [0, 0], key=phrases, score=scores, occurrences=places)
    assert keys(best_first(whole_terms(candidates)))[0] == first


@pytest.mark.parametrize(
    ("chances", "count"),
    [([0.9, 0.8, 0.7, 0.05], 3), ([0.9, 0.1, 0.1, 0.1], 1), ([0.1] * 4, 4), ([0.01, 0, 0, 0], 1)],
)
def test_the_number_of_phrases_that_has_the_best_expected_f1(chances, count):
    first = list(zip("abcd", chances, strict=True))
    both = table([*first, ("oak", 0.9), ("elm", 0.1)], owners=[0, 0, 0, 0, 1, 1])
    assert keys(expected_f1(both)) == [*"abcd"[:count], "oak"]
    assert keys(expected_f1(table(first, owners=[1] * 4))) == [*"abcd"[:count]]


def test_a_threshold_can_spare_each_documents_best():
    candidates = table([("oak", 0.3), ("elm", 0.2), ("ash", 0.1)], owners=[0, 0, 1])
    assert keys(AtLeast(0.2)(candidates)) == ["oak", "elm"]
    assert keys(AtLeast(0.9, or_first=True)(candidates)) == ["oak", "ash"]


def test_merging_keeps_a_documents_first_row_with_what_each_source_said():
    batch = table([("oak", 0)]).batch
    one = Candidates(batch, [0, 1], key=["oak", "oak"], text=["Oak", "OAK"], from_one=0.25)
    two = Candidates(batch, [0, 0], key=["elm", "oak"], text=["elms", "oaks"], from_two=0.5)
    merged = merge(Candidates.joined(batch, [one, two]))
    cells = (merged.owners, *(merged[name] for name in ("text", "from_one", "from_two")))
    assert set(zip(*cells, strict=True)) == {
        (0, "Oak", 0.25, 0.5),
        (0, "elms", 0, 0.5),
        (1, "OAK", 0.25, 0),
    }
