import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit.supervised.model import SupervisedModel
from keyphrase_toolkit.supervised.training import plan_for


def test_a_setting_reaches_each_network_that_has_it_unless_a_table_says_otherwise(tmp_path):
    file = tmp_path / "s.toml"
    file.write_text(
        "epochs = 7\nUnits = 4\nwhole-document = false\n[Generator]\nepochs = 9\nseed = 1"
    )
    plan = plan_for("default", None, file, 5, None)
    assert (plan.tagger.epochs, plan.tagger.whole_document, plan.tagger.seed) == (7, False, 5)
    assert (plan.generator.epochs, plan.generator.units, plan.generator.seed) == (9, 4, 5)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"unit": 4}, "no setting 'unit'. Use one of: units"),
        ({"tagger": {"units": 4}}, "no setting 'units'"),
        ({"generator": 4}, r"under \[generator\]"),
        ({"variant": "lstm"}, "Use one of: divheads"),
        ({"unit_length": 2}, "from 3 to 16"),
    ],
)
def test_a_mistake_is_named(settings, message):
    with pytest.raises(kptk.KptkError, match=message):
        plan_for("default", None, settings, None, None)


def test_an_earlier_generator_keeps_its_shape(whole_folder):
    earlier = SupervisedModel.load(whole_folder)
    assert plan_for("default", None, None, None, earlier).generator.units == 3
    with pytest.raises(kptk.KptkError, match="units is 4, but the model given to init has 3"):
        plan_for("default", None, {"units": 4}, None, earlier)
