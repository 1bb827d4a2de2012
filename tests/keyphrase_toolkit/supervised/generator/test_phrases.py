from dataclasses import replace
from math import exp
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.ranking.batch import Batch
from keyphrase_toolkit.supervised.backbone import pretrained_backbone
from keyphrase_toolkit.supervised.generator.first_weights import start_decoder
from keyphrase_toolkit.supervised.generator.lexicon import END, SEPARATOR, Lexicon
from keyphrase_toolkit.supervised.generator.network import GeneratorNetwork
from keyphrase_toolkit.supervised.generator.search import (
    Hypothesis,
    absent_phrases,
    hypotheses_of,
)
from keyphrase_toolkit.supervised.generator.training import example_of
from keyphrase_toolkit.supervised.pipelines import pipelines_of
from keyphrase_toolkit.supervised.settings import GENERATOR_PRESETS
from keyphrase_toolkit.supervised.sources import ModelParts
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.languages import ENGLISH

LABELS = ["heat pumps", "heat pump", "time-of-use tariff", "C++", "Ohm's law", "cost of power"]
SETTINGS = replace(GENERATOR_PRESETS["default"], unit_length=16, layers=1)


@pytest.fixture(scope="module", params=["wordpiece", "byte-level"])
def pretrained(request, backbones):
    return pretrained_backbone(str(backbones[request.param]))


@pytest.fixture(scope="module")
def lexicon(pretrained):
    return Lexicon.of(pretrained[0].splitter, LABELS, whole=False, earlier=None)


def test_a_label_comes_back_as_it_was_spelled(lexicon):
    assert [lexicon.phrase(lexicon.tokens(label)) for label in LABELS] == LABELS
    assert lexicon.phrase(lexicon.tokens("power law")) == "power law"
    assert {lexicon.phrase(lexicon.tokens(t)) for t in ("cost of", "heat heat pump")} == {""}
    assert lexicon.phrase(lexicon.tokens("time-of-use")[:-1]) == ""
    assert lexicon.tokens("heat exchanger") == ()


@given(st.data())
def test_any_tokens_spell_whole_words_or_nothing(lexicon, data):
    words = {word for label in LABELS for word in label.split()}
    pieces = st.sampled_from(sorted(map(lexicon.tokens, words)))
    pieces |= st.tuples(st.integers(0, len(lexicon) - 1))
    tokens = sum(data.draw(st.lists(pieces, max_size=4)), ())
    if phrase := lexicon.phrase(tokens):
        assert set(phrase.split()) <= words
        assert lexicon.tokens(phrase) == tokens


def test_a_grown_lexicon_keeps_its_numbers(lexicon, pretrained):
    grown = Lexicon.of(pretrained[0].splitter, ["bank quiz"], whole=False, earlier=lexicon)
    assert len(grown) > len(lexicon)
    assert list(map(grown.tokens, LABELS)) == list(map(lexicon.tokens, LABELS))


def test_hypotheses_end_properly_and_each_unit_has_one_best():
    tokens = [[[5, END, 9], [6, 7, END], [8, 8, 8]], [[5, SEPARATOR, 6], [END, END, END], [7] * 3]]
    logs = [[[-1, -1, -9], [-1, -1, -0.5], [0, 0, 0]], [[-1, -1, 0], [-2, 0, 0], [0, 0, 0]]]
    found = [(h.tokens, h.leads) for h in hypotheses_of(tokens, logs)]
    assert found == [((5,), False), ((6, 7), True), ((5,), True), ((), False)]


def test_no_repeat_or_present_phrase_comes_out(pretrained, lexicon):
    document = kptk.Document("We wrote it in C. Costs of power fell.")
    texts = ["heat pumps", "heat pump", "C++", "cost of power", "power law"]
    found = [Hypothesis(lexicon.tokens(t), [-n, -n], n < 5) for n, t in enumerate(texts, start=1)]
    generator = SimpleNamespace(
        backbone=pretrained[0], settings=SETTINGS, lexicon=lexicon, hypotheses=lambda *_: [found]
    )
    parts = ModelParts(None, generator, None)
    batch = Batch([document], ENGLISH, None, Options(), [parts])
    [decided], [filled] = (pipelines_of(parts, {}).absent.phrases(batch, k) for k in (None, 5))
    assert [(p.text, p.score) for p in decided] == [("heat pumps", 0.3679)]
    assert [p.text for p in filled] == ["heat pumps", "power law"]
    best, *_ = absent_phrases(found, lexicon, Analysis.of(document))
    assert best.probability == pytest.approx(exp(-2) + exp(-4))


def test_a_hidden_phrase_leaves_the_input_and_joins_the_absent_ones(pretrained, lexicon):
    splitter, labels = pretrained[0].splitter, ["heat pump", "Ohm's law"]
    whole = kptk.Document("A heat pump is dear.", title="On heat pumps", keyphrases=labels)
    cut = kptk.Document("A is dear.", title="On", keyphrases=labels[::-1])
    hiding = replace(SETTINGS, hide=1.0)
    example, expected = (example_of(d, splitter, lexicon, hiding) for d in (whole, cut))
    assert example.absent == [lexicon.tokens("Ohm's law")]
    hidden = example.hiding(1.0, np.random.default_rng(0))
    assert hidden.absent == expected.absent
    assert hidden.opening.ids.tolist() == expected.opening.ids.tolist()
    assert hidden.opening.title_length == expected.opening.title_length
    assert example_of(whole, splitter, lexicon, replace(SETTINGS, unit_length=3)) is None


@pytest.mark.filterwarnings("error::keyphrase_toolkit.core.errors.KptkWarning")
@pytest.mark.parametrize("variant", ["divheads", "scaled-seq2set"])
def test_the_decoder_starts_from_the_pretrained_weights(variant, pretrained, lexicon):
    encoder = pretrained[0].encoder()
    network = GeneratorNetwork(encoder, len(lexicon), replace(SETTINGS, variant=variant))
    start_decoder(network, lexicon, [lexicon.tokens("heat")], "copied")
    ours, theirs = network.decoder.layers[0], encoder.encoder.layer[0]
    assert torch.equal(ours.widen.weight, theirs.intermediate.dense.weight)
    assert torch.equal(ours.own.key.weight, theirs.attention.self.key.weight)
    for copy in ours.cross.values.reshape(-1, 32 * 32):
        assert (
            0.98
            < torch.cosine_similarity(copy, theirs.attention.self.value.weight.flatten(), 0)
            < 1
        )
    words = encoder.get_input_embeddings().weight
    assert torch.equal(network.decoder.tokens[3:], words[lexicon.subwords])


def test_independent_heads_start_unlike_each_other_and_the_backbone(pretrained, lexicon):
    encoder = pretrained[0].encoder()
    network = GeneratorNetwork(encoder, len(lexicon), SETTINGS.changed_by({"variant": "divheads"}))
    start_decoder(network, lexicon, [lexicon.tokens("heat")], "independent")
    ours, theirs = network.decoder.layers[0], encoder.encoder.layer[0].attention.self
    assert torch.equal(ours.own.key.weight, theirs.key.weight)
    for heads, weights in ((ours.cross.keys, theirs.key), (ours.cross.values, theirs.value)):
        rows = torch.cat([heads.flatten(1), weights.weight.flatten()[None]]).detach()
        assert (rows.corrcoef() - torch.eye(SETTINGS.units + 1)).abs().max() < 0.2
        assert rows[:-1].std().item() == pytest.approx(0.02, rel=0.1)
    assert not ours.cross.out.bias.any()
