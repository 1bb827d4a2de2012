import math
from collections import Counter
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
import torch
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from keyphrase_toolkit import Document
from keyphrase_toolkit.text.analysis import Analysis
from phrase_bank.generator.decoding import BeamSearch, PhraseGenerator, boosted
from phrase_bank.generator.lexicon import END, START, Lexicon
from phrase_bank.generator.model import EncoderDecoder
from phrase_bank.generator.settings import GeneratorSettings
from phrase_bank.generator.stored import StoredGenerator

LABELS = ["heat pump", "pumps", "heat", "cost of heat", "solar heat", "heat-heat"]
LEXICON = Lexicon.build(Counter(the=2), Counter(), [label.split() for label in LABELS * 2], 99, 99)
MASKS = {name: torch.tensor(LEXICON.flags(name)) for name in ("written", "opens", "closes")}
TEXTS = [LEXICON.encode(text.split()) for text in ("the heat pump", "solar zebra of the the cost")]


def random_model(seed, tied):
    chosen = GeneratorSettings(
        embedding_size=6, hidden_size=8, pretrained_words=tied, beam_width=200
    )
    torch.manual_seed(seed)
    model = EncoderDecoder(LEXICON, chosen).eval().requires_grad_(False)
    for weights in model.parameters():
        weights.normal_(std=0.6)
    return model, chosen


def words_among(text):
    return torch.tensor(np.isin(range(LEXICON.outputs), text)) & MASKS["written"]


def search(model, **options):
    beam = BeamSearch(model=model, start=START, max_words=3, **MASKS, **options)
    return beam.search(
        model.encode(model.padded(TEXTS)), torch.stack(list(map(words_among, TEXTS)))
    )


def exhaustive(model, text, boost):
    """Each whole phrase on its own, with no padding and no cached state, by the paper's formula."""
    encoded, scores = model.encode(model.padded([text])), {}
    for length in (1, 2, 3):
        for words in permutations(MASKS["written"].nonzero()[:, 0].tolist(), length):
            if MASKS["opens"][words[0]] and MASKS["closes"][words[-1]]:
                inputs = torch.tensor([[[START, *words]]])
                features, _ = model.decode(encoded, inputs, model.first_state(encoded, 1))
                chances = model.logits(features[0, 0]).double().softmax(-1)
                chances = torch.where(words_among(text), boost * chances, chances)
                chances /= chances.sum(-1, keepdim=True)
                scores[words] = chances[range(length + 1), [*words, END]].log().sum().item()
    return scores


@given(st.lists(st.tuples(st.floats(-9, 9), st.booleans()), min_size=1), st.floats(0.1, 10))
def test_the_boost_is_the_papers_formula(words, boost):
    logits, in_document = (torch.tensor(column) for column in zip(*words, strict=True))
    before = logits.double().softmax(-1)
    m = before[in_document].sum()
    doubled = torch.where(in_document, 2 * before, before) / (1 + m)
    assert torch.allclose(boosted(logits, in_document, 2).exp().double(), doubled, atol=1e-5)
    general = torch.where(in_document, boost * before, before) / (1 + (boost - 1) * m)
    assert torch.allclose(boosted(logits, in_document, boost).exp().double(), general, atol=1e-5)


@settings(max_examples=8)
@given(st.integers(0, 999), st.booleans(), st.sampled_from([1, 2, 5]))
def test_the_beam_finds_what_exhaustive_search_finds(seed, tied, boost):
    model, _ = random_model(seed, tied)
    searches = ({"width": 210}, {"width": 210, "least_probability": 1e-3}, {"width": 2})
    results = (search(model, boost=boost, **options) for options in searches)
    for text, wide, likely, narrow in zip(TEXTS, *results, strict=True):
        scores = exhaustive(model, text, boost)
        assert dict(wide) == pytest.approx(scores, abs=1e-3)
        assert wide[0].words == max(scores, key=scores.get)
        assert dict(likely).keys() == {w for w, score in scores.items() if score > math.log(1e-3)}
        assert dict(narrow) == pytest.approx({w: scores[w] for w, _ in narrow}, abs=1e-3)
        assert len(narrow) <= 2 * 3


def test_in_mixed_precision_a_gpus_lstms_stay_in_float32(device, monkeypatch):
    if device == "mps":
        pytest.skip("it trains in float32")
    if device == "cpu":
        monkeypatch.setattr("phrase_bank.generator.model._FLOAT32_ON", ("cpu",))
    model, kinds = random_model(0, tied=True)[0].to(device).train().requires_grad_(True), []
    for layer in (model.onward, model.backward, model.decoder, model.query):
        layer.register_forward_hook(lambda _, given, made: kinds.append(made[0].dtype))
    with torch.autocast(device, torch.bfloat16):
        encoded = model.encode(model.padded(TEXTS))
        starts = torch.full((2, 1, 1), START, device=device)
        features, _ = model.decode(encoded, starts, model.first_state(encoded, 1))
        loss = 1e-9 * model.logits(features).float().sum()  # too small for float16
    loss.backward()
    assert kinds == [torch.float32] * 3 + [torch.bfloat16]
    assert model.onward.weight_ih_l0.grad.all()


def test_a_phrase_opens_and_closes_as_labels_do():
    def flagged(name):
        return {LEXICON.spellings[word] for word in np.flatnonzero(LEXICON.flags(name))}

    assert flagged("opens") == {"heat", "pumps", "cost", "solar", "heat-heat"}
    assert flagged("closes") == {"heat", "pump", "pumps", "heat-heat"}
    assert flagged("written") == {"heat", "pump", "pumps", "cost", "solar", "of", "heat-heat"}


@settings(max_examples=5)
@given(st.integers(0, 999))
def test_even_a_random_model_writes_no_unknown_repeat_or_fragment(seed):
    model, chosen = random_model(seed, tied=False)
    weights = {name: tensor.numpy() for name, tensor in model.state_dict().items()}
    generator = PhraseGenerator(
        StoredGenerator(chosen, LEXICON, weights, [], {}), 2, whole_beam=True
    )
    for phrases in generator.generate([Analysis.of(Document(text)) for text in ("Zebra heat", "")]):
        assert len({phrase.key for phrase in phrases}) == len(phrases) > 20
        assert sum(phrase.probability for phrase in phrases) <= 1
        for text, key, *_ in phrases:
            assert set(key.split()) <= {"heat", "pump", "cost", "solar", "of"}
            assert len(set(key.split())) == len(text.replace("-", " ").split())
            assert not text.startswith("of")
            assert not text.endswith(("of", "solar", "cost"))


@settings(max_examples=5)
@given(st.integers(0, 999))
def test_neither_kind_of_phrase_crowds_out_the_other(seed):
    model, chosen = random_model(seed, tied=False)
    weights = {name: tensor.numpy() for name, tensor in model.state_dict().items()}
    document = Analysis.of(Document("The cost of heat is that of a solar heat pump."))

    def written(whole_beam, **changes):
        stored = StoredGenerator(replace(chosen, beam_width=3, **changes), LEXICON, weights, [], {})
        generator = PhraseGenerator(stored, 2, whole_beam=True)
        generator._whole_beam = whole_beam
        return generator.generate([document])[0]

    every, of_each = written(False), written(True, each_kind=True)
    assert written(True) == every[:3]
    present = [phrase for phrase in every if document.contains(phrase.key, phrase.text)]
    absent = [phrase for phrase in every if phrase not in present]
    assume(present and absent and len(every) > 3)  # a random model may write nothing
    assert sorted(of_each) == sorted(present[:3] + absent[:3])
    assert len(of_each) > 3
