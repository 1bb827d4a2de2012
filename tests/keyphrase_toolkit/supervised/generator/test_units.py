from types import SimpleNamespace

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from keyphrase_toolkit.supervised.generator.lexicon import END, SEPARATOR, START
from keyphrase_toolkit.supervised.generator.loss import in_sequence, realigned, teacher_loss
from keyphrase_toolkit.supervised.generator.network import Decoder, DiversityHeads, Encoded
from keyphrase_toolkit.supervised.generator.search import beam_search, greedy
from keyphrase_toolkit.supervised.settings import VARIANTS, GeneratorSettings

TOKENS, WIDTH, HEADS, UNITS = 9, 16, 4, 3
CONFIG = SimpleNamespace(hidden_size=WIDTH, num_attention_heads=HEADS, num_hidden_layers=2)
PHRASES = st.lists(st.integers(3, TOKENS - 1), min_size=1, max_size=3).map(tuple)


def made(variant="divheads", seed=0):
    """A random decoder, and two documents of which the second is padded."""
    torch.manual_seed(seed)
    shape = GeneratorSettings(variant=variant, units=UNITS, copy=True, dropout=0)
    decoder = Decoder(CONFIG, TOKENS, shape).eval().requires_grad_(False)
    decoder.tokens *= 10
    padding = torch.arange(7) >= torch.tensor([[7], [4]])
    return decoder, Encoded(torch.randn(2, 7, WIDTH), padding, torch.rand(2, 2, TOKENS))


def logits(decoder, source, tokens):
    return decoder.logits(decoder(tokens, source)[0], source.bags)


def until_end(tokens):
    return tokens[: tokens.index(END) + 1] if END in tokens else tokens


@settings(max_examples=25)
@given(st.lists(PHRASES, min_size=1, max_size=5, unique=True), st.data())
def test_the_order_of_the_gold_phrases_does_not_change_the_loss(gold, data):
    decoder, source = made()
    shuffled = data.draw(st.permutations(gold))
    first, second = (realigned(decoder, source, [phrases, [(4,)]]) for phrases in (gold, shuffled))
    assert first == second
    assert teacher_loss(decoder, source, first) == teacher_loss(decoder, source, second)
    assert len(set(first[0]) & set(gold)) == min(len(gold), UNITS)


def test_a_unit_is_given_the_phrase_that_it_would_write():
    decoder, source = made(seed=3)
    decoder.bias[:3] = -99
    decoder.head.weight *= 50
    decoder.positions *= 100
    wrote = [tuple(unit[0][:3]) for unit in greedy(decoder, source).tokens[0].tolist()]
    assert len(set(wrote)) == UNITS
    assert realigned(decoder, source, [wrote[::-1], [(4,)]])[0] == wrote


def test_the_loss_covers_the_end_token_and_no_empty_unit():
    decoder, source = made()
    fed = torch.tensor([START, 5, 6]).expand(2, UNITS, 1, 3)
    logs = logits(decoder, source, fed).log_softmax(-1)[1, 2, 0]
    expected = -(logs[0, 5] + logs[1, 6] + logs[2, END]) / 3
    assert teacher_loss(decoder, source, [[(), (), ()], [(), (), (5, 6)]]) == pytest.approx(
        expected
    )


def test_every_weight_learns_in_mixed_precision():
    decoder, source = made()
    decoder.requires_grad_(True)
    with torch.autocast("cpu", torch.bfloat16):
        loss = teacher_loss(decoder, source, realigned(decoder, source, [[(4, 5)], [(6,)]]))
    loss.backward()
    assert [name for name, weights in decoder.named_parameters() if weights.grad is None] == []


def test_an_input_changes_only_its_own_units_later_logits():
    decoder, source = made()
    tokens = torch.randint(TOKENS, (2, UNITS, 1, 4))
    other = tokens.clone()
    other[0, 1, 0, 2] = (other[0, 1, 0, 2] + 1) % TOKENS
    changed = (logits(decoder, source, tokens) != logits(decoder, source, other)).any(-1)
    assert changed.nonzero().tolist() == [[0, 1, 0, 2], [0, 1, 0, 3]]


@pytest.mark.parametrize("projections", [1, UNITS])
@pytest.mark.parametrize("equal", [True, False])
def test_each_unit_has_ordinary_cross_attention_with_its_projections(projections, equal):
    _, source = made()
    heads = DiversityHeads(WIDTH, HEADS, projections, 1).requires_grad_(False)
    heads.value_bias.normal_()
    if equal:
        for weights in (heads.keys, heads.values, heads.value_bias):
            weights[1:] = weights[0]
    states = torch.randn(2, UNITS, 2, 4, WIDTH)
    ours = heads(states, source.states, source.padding)
    for unit in range(UNITS):
        pair = 0 if equal else unit % projections
        ordinary = torch.nn.MultiheadAttention(WIDTH, HEADS, batch_first=True)
        weights = [
            heads.query.weight,
            heads.keys[pair].flatten(0, 1),
            heads.values[pair].flatten(0, 1),
        ]
        biases = [heads.query.bias, torch.randn(WIDTH), heads.value_bias[pair, 0]]
        ordinary.in_proj_weight.data, ordinary.in_proj_bias.data = map(torch.cat, (weights, biases))
        ordinary.out_proj = heads.out
        queries = states[:, unit].flatten(1, 2)
        expected, _ = ordinary(queries, source.states, source.states, source.padding)
        torch.testing.assert_close(ours[:, unit].flatten(1, 2), expected.detach())


def test_the_scaled_variant_is_as_large_as_the_diversity_heads():
    sizes = {v: sum(p.numel() for p in made(v)[0].parameters()) for v in VARIANTS}
    assert sizes["scaled-seq2set"] == pytest.approx(sizes["divheads"], rel=0.01)
    assert sizes["divheads"] - sizes["seq2set"] == 2 * (UNITS - 1) * (2 * WIDTH**2 + WIDTH)
    assert sizes["seq2seq"] == sizes["seq2set"]


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("width", [1, 3, TOKENS + 2])
def test_cached_decoding_equals_uncached(variant, width):
    decoder, source = made(variant)
    beams = beam_search(decoder, source, width)
    fed = torch.nn.functional.pad(beams.tokens[..., :-1], (1, 0), value=START)
    uncached = logits(decoder, source, fed).log_softmax(-1).gather(-1, beams.tokens[..., None])
    open_ended = (fed == END).cumsum(-1) == 0
    assert beams.tokens.shape[2] == width
    torch.testing.assert_close(
        beams.log_probabilities, uncached[..., 0] * open_ended, atol=1e-4, rtol=0
    )
    for unit in beams.tokens.flatten(0, 1).tolist():
        assert len(set(map(tuple, unit))) == width


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("seed", range(4))
def test_a_beam_of_one_equals_greedy(variant, seed):
    decoder, source = made(variant, seed)
    decoder.bias[END] = 1
    searched, plain = (
        [until_end(tokens) for tokens in beams.tokens.flatten(0, 2).tolist()]
        for beams in (beam_search(decoder, source, 1), greedy(decoder, source))
    )
    assert searched == plain


def test_seq2seq_joins_the_whole_phrases_that_fit():
    decoder, _ = made("seq2seq")
    gold = [(3, 3, 3), (4, 4, 4), (5, 5, 5), (6, 6, 6), (7,)]
    joined = (3, 3, 3, SEPARATOR, 4, 4, 4, SEPARATOR, 5, 5, 5, SEPARATOR, 7)
    assert in_sequence(decoder, [gold]) == [[joined]]
