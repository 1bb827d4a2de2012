from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyphrase_toolkit import Document
from keyphrase_toolkit.supervised.backbone import pretrained_backbone
from keyphrase_toolkit.supervised.subwords import windows_of
from keyphrase_toolkit.text.analysis import Analysis

WORDS = st.sampled_from(["the", "pump", ".", "qzxjkv" * 9, "geothermal", "🌊", "<p>"])


@pytest.fixture(scope="module", params=["wordpiece", "byte-level"])
def splitter(request, backbones):
    return pretrained_backbone(str(backbones[request.param]))[0].splitter


@given(st.lists(WORDS, max_size=12), st.lists(WORDS, max_size=40), st.integers(1, 6), st.data())
def test_windows_fit_and_share_out_every_word(splitter, title, text, times, data):
    size = data.draw(st.integers(32, 96))
    analysis = Analysis.of(Document(" ".join(text * times), title=" ".join(title))).compact
    windows = list(windows_of(analysis, splitter, size))
    starts = [row for window in windows for row in window.rows[window.may_start].tolist()]
    assert set(starts) == set(range(len(analysis)))
    in_text = [row for row in starts if row >= analysis.title_length]
    assert in_text == list(range(analysis.title_length, len(analysis)))
    for window in windows:
        assert 0 < len(window.subwords.ids) <= size - 2
        assert window.analysis.words == [analysis.words[row] for row in window.rows]
        assert window.subwords.bounds[-1] == len(window.subwords.ids)


def test_each_window_has_the_title_and_room_for_a_phrase_at_its_edge(splitter):
    analysis = Analysis.of(Document("the pump " * 500, title="On pumps")).compact
    windows = list(windows_of(analysis, splitter, 128))
    assert len(windows) > 5
    for window, following in pairwise(windows):
        assert following.analysis.text_at((0, 2)) == "On pumps"
        assert len(np.intersect1d(window.rows, following.rows)) > 10
        assert not window.may_start[-6:].any()


def test_text_that_spells_a_special_token_stays_text(splitter):
    ids = splitter.split(Analysis.of(Document("[SEP] [CLS] </s> <s> pump")).compact).ids
    assert not set(ids.tolist()) & {*splitter.opening, *splitter.closing}
