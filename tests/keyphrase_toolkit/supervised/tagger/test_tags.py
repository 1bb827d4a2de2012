import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from keyphrase_toolkit import Document, phrase_key
from keyphrase_toolkit.supervised.backbone import pretrained_backbone
from keyphrase_toolkit.supervised.tagger.tags import subword_tags, tagged_places, word_tags
from keyphrase_toolkit.supervised.tagger.task import tag_loss
from keyphrase_toolkit.supervised.wording import Wording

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
    wording = Wording.of(document)
    bounds = splitter.split(wording).bounds
    places = tagged_places(wording, subword_tags(word_tags(wording, gold), bounds), bounds)
    written = [part for part in title + text if part in gold]
    assert [wording.span_at(place).text_in(document) for place in places] == written
    assert [wording.key_at(place) for place in places] == list(map(phrase_key, written))


@given(st.text(max_size=60) | PARTS.map(" ".join), st.randoms())
def test_any_tags_give_whole_words(splitter, text, random):
    document = Document(text)
    wording = Wording.of(document)
    ids, bounds = splitter.split(wording)
    tags = np.array([random.randrange(4) for _ in ids], dtype=int)
    for place in tagged_places(wording, tags, bounds):
        span = wording.span_at(place)
        assert phrase_key(span.text_in(document)) == wording.key_at(place) != ""
        assert wording.places(wording.key_at(place))


def test_later_subwords_are_x_only_inside_a_phrase():
    wording = Wording.of(Document("Geothermal heat pumps hum"))
    tags = word_tags(wording, ["geothermal heat pump"])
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
    assert letters(word_tags(Wording.of(Document(text)), gold)) == expected


def test_no_phrase_runs_from_the_title_into_the_text():
    wording = Wording.of(Document("pump", title="Heat"))
    assert not word_tags(wording, ["heat pump"]).any()
    assert tagged_places(wording, np.array([1, 2, 2]), np.arange(4)) == [(0, 1)]


def test_stray_tags_open_nothing_and_a_phrase_takes_its_whole_word():
    wording = Wording.of(Document("one two three four -"))
    tags = np.array(["OBIX".index(letter) for letter in "IX" + "OB" + "BO" + "XO" + "I"])
    assert tagged_places(wording, tags, np.array([0, 2, 4, 6, 8, 9])) == [(2, 4)]


def test_a_rare_tag_weighs_as_much_as_all_of_a_common_one():
    chances = torch.tensor([[0.5, 0.3, 0.1, 0.1]] * 9 + [[0.7, 0.1, 0.1, 0.1]])
    loss = tag_loss(chances.log(), torch.tensor([0] * 9 + [1]))
    assert loss.item() == pytest.approx(-(math.log(0.5) + math.log(0.1)) / 2)
