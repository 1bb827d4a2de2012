import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from keyphrase_toolkit import Document, phrase_key
from keyphrase_toolkit.supervised.backbone import pretrained_backbone
from keyphrase_toolkit.supervised.tagger.tags import subword_tags, tagged_places, word_tags
from keyphrase_toolkit.supervised.tagger.training import tag_loss
from keyphrase_toolkit.text.analysis import Analysis

# No two share a word, so each occurrence belongs to one phrase.
PHRASES = [
    *["heat pump", "C++", "Ohm's law", "wood-fired oven", "irri-\ngation", "e\u0301clair"],
    *["İzmir", "cost of living", "signal/noise ratio", "COVID-19", "東京", ".NET"],
]
FILLERS = ["the", "works", ",", ".", "(", "🌊", "<b>", "\r\n", "&nbsp;", "C#", "pump", "2"]
PARTS = st.lists(st.sampled_from(PHRASES + FILLERS), max_size=14)


@pytest.fixture(scope="module", params=["wordpiece", "byte-level"])
def splitter(request, backbones):
    return pretrained_backbone(str(backbones[request.param]))[0].splitter


def letters(tags):
    return "".join("OBIX"[tag] for tag in tags)


@given(PARTS, PARTS, st.sets(st.sampled_from(PHRASES)))
def test_tags_decode_back_to_their_phrases_and_spans(splitter, title, text, gold):
    document = Document(" ".join(text), title=" ".join(title))
    analysis = Analysis.of(document).compact
    bounds = splitter.split(analysis).bounds
    places = tagged_places(analysis, subword_tags(word_tags(analysis, gold), bounds), bounds)
    written = [part for part in title + text if part in gold]
    assert [analysis.span_at(place).text_in(document) for place in places] == written
    assert [analysis.key_at(place) for place in places] == list(map(phrase_key, written))


@given(st.text(max_size=60) | PARTS.map(" ".join), st.randoms())
def test_any_tags_give_whole_words(splitter, text, random):
    document = Document(text)
    analysis = Analysis.of(document).compact
    ids, bounds = splitter.split(analysis)
    tags = np.array([random.randrange(4) for _ in ids], dtype=int)
    for place in tagged_places(analysis, tags, bounds):
        span = analysis.span_at(place)
        assert phrase_key(span.text_in(document)) == analysis.key_at(place) != ""
        assert analysis.occurrences(analysis.key_at(place))


def test_later_subwords_are_x_only_inside_a_phrase():
    analysis = Analysis.of(Document("Geothermal heat pumps hum")).compact
    tags = word_tags(analysis, ["geothermal heat pump"])
    assert letters(subword_tags(tags, np.array([0, 3, 4, 6, 8]))) == "BXXIIXOO"


@pytest.mark.parametrize(
    ("text", "gold", "expected"),
    [
        ("A heat pump and a pump", ["pump", "heat pump"], "OBIOOB"),
        ("solar heat pump units", ["solar heat", "heat pump unit"], "OBII"),
        ("barley. Storms came", ["barley storm"], "OOOO"),
        ("a heat-proof floor", ["proof floor", "heat proof"], "OBO"),
        ("C++ or C", ["C"], "OOB"),
        ("pump pump", ["pump"], "BB"),
        ("a pump", ["", "?!", "boiler"], "OO"),
    ],
)
def test_which_words_are_tagged(text, gold, expected):
    assert letters(word_tags(Analysis.of(Document(text)).compact, gold)) == expected


def test_no_phrase_runs_from_the_title_into_the_text():
    analysis = Analysis.of(Document("pump", title="Heat")).compact
    assert not word_tags(analysis, ["heat pump"]).any()
    assert tagged_places(analysis, np.array([1, 2, 2]), np.arange(4)) == [(0, 1)]


def test_stray_tags_open_nothing_and_a_phrase_takes_its_whole_word():
    analysis = Analysis.of(Document("one two three four -")).compact
    tags = np.array(["OBIX".index(letter) for letter in "IX" + "OB" + "BO" + "XO" + "I"])
    assert tagged_places(analysis, tags, np.array([0, 2, 4, 6, 8, 9])) == [(2, 4)]


def test_a_rare_tag_weighs_as_much_as_all_of_a_common_one():
    chances = torch.tensor([[0.5, 0.3, 0.1, 0.1]] * 9 + [[0.7, 0.1, 0.1, 0.1]])
    loss = tag_loss(chances.log(), torch.tensor([0] * 9 + [1]))
    assert loss.item() == pytest.approx(-(math.log(0.5) + math.log(0.1)) / 2)
