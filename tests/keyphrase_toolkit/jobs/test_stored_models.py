"""Stored models. Add a folder for a new format; never rebuild an old one."""

from pathlib import Path

import pytest

from keyphrase_toolkit import SupervisedExtractor

STORED = Path(__file__).parent / "stored" / "whole-model-v1"
TEXT = "The cello is near the violin bow in the museum. A sonata came from the farm, for the cello."


@pytest.mark.parametrize(
    ("options", "absent"),
    [
        ({}, {"chamber music": 0.9775, "music school": 0.9753}),
        ({"beam": 3}, {"chamber music": 0.9746, "music school": 0.9784}),
        ({"generator": False}, {"chamber music": 0.9761, "music school": 0.9761}),
        ({"memory": False}, {"care school": 0.79, "dental care": 0.7405, "chamber music": 0.5774}),
    ],
)
def test_it_gives_what_it_gave(options, absent):
    scores = {p.text: p.score for p in SupervisedExtractor.load(STORED, **options).extract(TEXT)}
    assert scores == pytest.approx({"cello": 1, "sonata": 1, "violin bow": 1, **absent}, abs=0.001)


def test_it_trains_on(catalogued, train_small, tmp_path):
    options = {"init": STORED, "only": None, "settings": {"max_steps": 1}}
    facts = train_small(catalogued[200:], tmp_path / "on", **options)
    assert facts["scores"]["supervised"]["present F1@M"] > 85
    assert set(facts["training"]) == {"tagger", "generator"}


def test_a_ranker_gives_what_it_gave():
    extractor = SupervisedExtractor.load(STORED.with_name("ranker-model-v2"), top_k=3, absent_k=1)
    phrases = extractor.extract(
        "A heat pump and battery storage cut the bills of a school. "
        "We train a neural network to forecast its demand."
    )
    present = {"battery storage": 0.7811, "heat pump": 0.5628, "neural network": 0.4939}
    expected = pytest.approx(present | {"renewable energy": 0.0142}, abs=0.002)
    assert {phrase.text: phrase.score for phrase in phrases} == expected
