from dataclasses import fields, is_dataclass

import numpy as np
import pytest
from scipy.special import expit

import keyphrase_toolkit as kptk
from keyphrase_toolkit.ranking.batch import per_batch
from keyphrase_toolkit.ranking.candidates import feature
from keyphrase_toolkit.ranking.pipeline import Linear, Pipeline, source
from keyphrase_toolkit.ranking.registry import Registry
from keyphrase_toolkit.ranking.selection import First, Size, Where, best_first, check
from keyphrase_toolkit.supervised.rescoring import PRIORS, WEIGHED, Rescorer
from phrase_bank.presets import PRESETS

DOCUMENTS = [kptk.Document("The oak and the elm, and the ash."), kptk.Document("The heat pump.")]


@pytest.fixture
def extractor():
    return kptk.UnsupervisedExtractor(preset="fast")


def test_a_feature_is_computed_once_and_only_for_the_rows_that_are_left(extractor, monkeypatch):
    asked = []

    def letters(candidates):
        asked.append(candidates["key"].tolist())
        return np.array(list(map(len, candidates["key"])))

    monkeypatch.setitem(feature, "letters", letters)
    pipeline = extractor.pipelines.present.changed(
        pruning=(Where("alone"), First(Size(times=0, plus=1))),
        scorer=Linear({"letters": 0.1}),
        selection=(Where("letters"), best_first),
    )
    pipeline.candidates(extractor.batch(DOCUMENTS))
    assert asked == []
    lists = pipeline.phrases(extractor.batch(DOCUMENTS))
    assert asked == [["oak", "heat pump"]]
    assert [phrase.score for [phrase] in lists] == pytest.approx(expit([0.3, 0.9]), abs=1e-4)


def test_the_views_of_a_batch_share_its_work(extractor):
    calls = []
    work = per_batch(lambda batch, width: calls.append(width))
    batch = extractor.batch(DOCUMENTS)
    for view, width in ((batch, 1), (batch.changed(count=3), 1), (batch, 2)):
        work(view, width)
    work(extractor.batch(DOCUMENTS), 1)
    assert calls == [1, 2, 1]


def test_a_name_cannot_be_registered_twice():
    registry = Registry()
    registry(len)
    with pytest.raises(ValueError, match="len is registered twice"):
        registry(len)


def features_named(part):
    """Yield the features and checks that a pipeline, a step or a scorer names."""
    if isinstance(part, str):
        yield part
    elif isinstance(part, Linear):
        yield from part.weights
    elif isinstance(part, Pipeline):
        steps = (*part.pruning, part.scorer, *part.deciding, *part.selection)
        yield from features_named((*part.variants.values(), *steps))
    elif isinstance(part, tuple):
        for item in part:
            yield from features_named(item)
    elif is_dataclass(part):
        yield from features_named(tuple(getattr(part, field.name) for field in fields(part)))


@pytest.mark.parametrize("preset", PRESETS.values(), ids=PRESETS)
def test_every_name_in_a_preset_exists(preset, extractor):
    for pipeline in (preset.present, preset.absent, preset.candidates):
        assert set(pipeline.sources) <= set(source)
        of_sources = ("tagged", "text", "generator_probability")
        known = {*feature, *check, *pipeline.variants, *of_sources}
        assert {*features_named(pipeline), *preset.silver_checks} <= known


@pytest.mark.parametrize("kind", WEIGHED)
def test_every_weight_of_a_rescorer_has_its_feature(kind):
    assert set(PRIORS[kind]) <= set(WEIGHED[kind])
    columns = {*feature, "alone", "ranker_log_odds", "memory_log_odds"}  # from a source and steps
    assert set(Rescorer(dict.fromkeys(WEIGHED[kind], 0.0)).scorer.weights) <= columns
