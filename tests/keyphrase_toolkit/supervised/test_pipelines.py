from dataclasses import replace

import pytest
from scipy.special import expit

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.supervised.extractor import extractor_of
from keyphrase_toolkit.supervised.model import JOINT, NETWORKS, SupervisedModel
from keyphrase_toolkit.supervised.rescoring import Rescorer

TEXT = "The cello is near the violin bow in the museum. A sonata came from the farm, for the cello."


@pytest.fixture(scope="module")
def model(whole_folder):
    return SupervisedModel.load(whole_folder)


def absent_scores(model, ranked_by, weights=None, **options):
    rescorers = model.rescorers | ({"joint absent": Rescorer(weights)} if weights else {})
    model = replace(model, rescorers=rescorers, uses={"absent": ranked_by})
    extractor = extractor_of(model, Options.of(top_k=0, absent_k=30, device="cpu", **options))
    return {phrase.text: phrase.score for phrase in extractor.extract(kptk.Document(TEXT))}


@pytest.mark.parametrize("generator", [True, False])
def test_the_last_regression_reads_the_chance_that_the_memory_alone_gives(generator, model):
    alone = absent_scores(model, NETWORKS, generator=False)
    together = absent_scores(model, JOINT, {"memory": 1.0}, generator=generator)
    shared = alone.keys() & together.keys()
    assert len(shared) > 2
    for text in shared:
        assert together[text] == pytest.approx(alone[text], abs=2e-4)


def test_the_last_regression_reads_what_a_phrase_means(model):
    scores = absent_scores(model, JOINT, {"relatedness": 1.0})
    assert scores["chamber music"] > expit(0.2) > min(scores.values())


def test_the_generator_counts_only_while_it_is_in_use(model):
    assert absent_scores(model, JOINT, {"chance": 1.0})["chamber music"] > 0.99
    assert set(absent_scores(model, JOINT, {"chance": 1.0}, generator=False).values()) == {0.5}
