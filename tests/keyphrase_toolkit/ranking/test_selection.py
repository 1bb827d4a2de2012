from types import SimpleNamespace

import numpy as np

import keyphrase_toolkit.ranking.pipeline  # noqa: F401 (it registers the features)
from keyphrase_toolkit import Document
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.ranking.batch import Batch
from keyphrase_toolkit.ranking.candidates import Candidates
from keyphrase_toolkit.ranking.redundancy import RepeatPenalty
from keyphrase_toolkit.ranking.selection import AtLeast, First, best_first, merge
from keyphrase_toolkit.text.languages import ENGLISH


def table(scores, count=10, owners=None, **columns):
    """For two documents, with an embedder whose relatedness is the cosine itself."""
    embedder = SimpleNamespace(relatedness=lambda cosines: cosines)
    batch = Batch([Document("Text.")] * 2, ENGLISH, embedder, Options()).changed(count=count)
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


def test_a_weak_part_stays_only_if_it_also_stands_alone_or_the_list_is_long():
    scores = [("heat pump", 0.9), ("heat", 0.3), ("pump", 0.2)]
    places = [[(0, 2)], [(0, 1), (4, 5)], [(1, 2)]]
    select = RepeatPenalty(0, checks=("adds_enough",))
    assert keys(select(table(scores, 10, occurrences=places))) == ["heat pump", "heat"]
    assert keys(select(table(scores, 50, occurrences=places))) == ["heat pump", "heat", "pump"]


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
