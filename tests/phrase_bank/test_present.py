import math

import numpy as np
import pytest
from scipy.special import logit

import keyphrase_toolkit as kptk
from keyphrase_toolkit import Document, KptkError, PhraseBank, UnsupervisedExtractor
from keyphrase_toolkit.ranking.candidates import Candidates, feature
from phrase_bank.presets import PRESETS, Weights


def table_of(text, bank=None):
    batch = UnsupervisedExtractor(bank).batch([Document(text)])
    return PRESETS["default"].candidates.candidates(batch)


def log_odds(table, **columns):
    return logit(PRESETS["default"].present.scorer(table.with_columns(**columns)))


def rank_score(share, holders, documents, cosine):
    columns = {"document_frequency": holders, "bank_documents": documents, "similarity": cosine}
    return feature["rank_score"](Candidates(None, [0], count=share, document_words=1, **columns))[0]


@pytest.mark.parametrize(
    ("document", "wanted", "never"),
    [
        (
            "We moved from C++ to F#. The API runs on .NET.",
            {"C++": 1, "F#": 1, ".NET": 1},
            ["C", "NET"],
        ),
        ("H5N1 closed the farm. Vets tested for H5N1.", {"H5N1": 2}, []),
        ("Kayak hire: call 555-0199.", {"kayak hire": 1}, ["555-0199"]),
        ("A coal-fired kiln needs a tall chimney.", {"coal-fired kiln": 1}, ["fired kiln"]),
        (Document("Floods closed the bridge.", title="Oats"), {"oats": 1}, ["oats floods"]),
        ("🌿 Çanakkale has salt marshes.\r\nWhy (a Salt Marsh)?", {"salt marsh": 2}, []),
        ("Ask the WHO who is at risk.", {"WHO": 1}, []),
        ("Crop rota-\ntion helps. Crop rota\xadtion is old.", {"crop rotation": 2}, ["tion"]),
        (
            '<p id="x">Root&nbsp;cellars are at http://example.org/feed</p>',
            {"root cellar": 1},
            ["nbsp", "feed"],
        ),
    ],
)
def test_awkward_texts(document, wanted, never):
    spans = {phrase.key: len(phrase.spans) for phrase in kptk.extract(document, top_k=50)}
    assert {text: spans.get(kptk.phrase_key(text)) for text in wanted} == wanted
    assert not spans.keys() & set(map(kptk.phrase_key, never))


def test_the_top_is_not_one_idea_five_times():
    text = (
        "Neural networks are everywhere. Deep neural networks, convolutional neural networks, "
        "recurrent neural networks and artificial neural networks are neural network models. "
        "We apply a neural network to disease detection in vineyards with drone imagery."
    )
    top = [phrase.text.lower() for phrase in kptk.extract(text, top_k=5)]
    assert top[0] == "neural networks"
    assert sum("network" in phrase for phrase in top) <= 3


def test_a_long_document_is_read_to_its_end():
    filler = "The committee met on the usual day and then it went home. " * 3000
    text = filler + "Peat bogs store carbon. We restore peat bogs. " * 20
    [bogs] = (phrase for phrase in kptk.extract(text) if phrase.key == "peat bog")
    assert len(bogs.spans) == 40
    assert bogs.spans[-1].end == len(text) - 2


def test_rank_score_by_hand():
    # 2 uses in 50 words; in 10 of 100 documents, counting this one; cosine 0.5.
    assert rank_score(2 / 50, 9, 99, 0.5) == pytest.approx(0.214597, abs=1e-6)
    assert 0 < rank_score(0.1, 0, 0, -0.3) < rank_score(0.2, 0, 0, -0.3)


def test_the_paper_preset_is_rank_score_over_whole_runs():
    text = "The tidal turbine is in the estuary. The tidal turbine is quiet."
    bank = PhraseBank.build([text, "We like the estuary.", "The roof is old.", "Basalt"])
    extractor = UnsupervisedExtractor(bank, preset="paper")
    cosines = {candidate.text: candidate.similarity for candidate in extractor.candidates(text)}
    assert {phrase.text: phrase.score for phrase in extractor.extract(text)} == pytest.approx(
        {
            "tidal turbine": math.sqrt(cosines["tidal turbine"] * 2 / 12 * math.log(4 / 1)),
            "estuary": math.sqrt(cosines["estuary"] * 1 / 12 * math.log(4 / 2)),
        },
        abs=1e-4,
    )


def test_a_banks_preset_is_the_default_for_extraction(sample):
    bank = PhraseBank.build(sample[:3], preset="paper")
    by_preset = {
        p: kptk.extract(sample[0], bank=bank, preset=p) for p in (None, "paper", "default")
    }
    assert by_preset[None] == by_preset["paper"] != by_preset["default"]


def test_features_leave_the_document_itself_out():
    document = Document("Heart rate (HR) rose. We logged the heart rate.", title="Heart Rate")
    others = [Document(title="Heart rate"), "We saw the heart rate.", "Basalt"]
    for corpus in (others, [document, *others]):
        found = UnsupervisedExtractor(PhraseBank.build(corpus)).candidates(document)
        [rate] = (candidate for candidate in found if candidate.key == "heart rate")
        assert (rate.count, rate.position, rate.in_title, rate.has_acronym) == (4, 0, True, True)
        assert (rate.bank_documents, rate.document_frequency) == (3, 2)
        assert rate.title_rate == pytest.approx(1.5 / 7)
        assert rate.neighbour_share == pytest.approx(1)


@pytest.mark.parametrize(
    ("text", "conversational"),
    [
        ("Why does my kettle hum?", True),
        ("I'm sure that the kettle in my flat is broken.", True),
        ("Why do kettles hum? We measured forty of them.", False),
        ("Do kettles hum? Why? " + "We measured the sound of a kettle. " * 20, False),
    ],
)
def test_a_post_is_told_from_an_article(text, conversational):
    assert {c.conversational for c in UnsupervisedExtractor().candidates(text)} == {conversational}


def test_a_post_favours_terms_that_recur():
    bank = PhraseBank.build(["The heat pump is new.", "We sold a heat pump.", "Basalt"])
    post = "Why is my heat pump in the cellar, behind the old wardrobe?"
    table = table_of(post, bank)
    changes = log_odds(table) - log_odds(table, conversational=False)
    by_text = dict(zip(table["text"], changes, strict=True))
    assert [by_text[text] for text in ("heat pump", "cellar", "old wardrobe")] == pytest.approx(
        [0, 0, -Weights().posts]
    )


def test_a_large_bank_does_not_lift_its_commonest_words():
    table = table_of("Is this my kettle?").with_columns(title_rate=0.1)
    few, many, very_many = np.concatenate(
        [log_odds(table, holders=n, bank_documents=10 * n) for n in (10, 100, 10_000)]
    )
    assert few == many == very_many


def test_a_scorer_of_ones_own_decides_the_order():
    def latest_first(candidates):
        return [candidate.position / 100 for candidate in candidates]

    phrases = UnsupervisedExtractor(scorer=latest_first).extract("The kettle is on the stove.")
    assert [(phrase.text, phrase.score) for phrase in phrases] == [
        ("stove", 0.05),
        ("kettle", 0.01),
    ]


@pytest.mark.parametrize("scores", [[0.5], [0.5, 7], [0.5, math.nan]])
def test_a_scorer_must_give_a_share_for_each(scores):
    with pytest.raises(KptkError, match="one number from 0 to 1"):
        UnsupervisedExtractor(scorer=lambda _: scores).extract("The kettle is on the stove.")


def test_the_sample_is_labelled_better_than_by_the_paper_or_by_counts(sample, bank):
    def hits(**settings):
        results = UnsupervisedExtractor(bank, top_k=5, absent_k=0, **settings).label(sample)
        return sum(
            phrase.key in map(kptk.phrase_key, result.document.keyphrases)
            for result in results
            for phrase in result.keyphrases
        )

    by_count = hits(scorer=lambda found: [c.count / c.document_words for c in found])
    assert hits() > max(hits(preset="paper"), by_count, 0.5 * 5 * len(sample))


def test_a_headlines_verb_does_not_join_its_subject(sample):
    [news] = [d for d in sample if d.title.startswith("Village hall switches on")]
    texts = {phrase.text.lower() for phrase in kptk.extract(news, top_k=50)}
    assert "village hall" in texts
    assert "village hall switches" not in texts


def test_a_short_list_is_padded_with_weak_phrases_only_if_a_number_is_asked_for():
    text = "We saw a house, a day, a road, a car, a man, a room, a door and a tidal turbine."
    usual, filled = (kptk.extract(text, preset="fast", top_k=k) for k in (None, 10))
    assert usual == filled[: len(usual)]
    assert 5 <= len(usual) < len(filled)
    assert filled[len(usual)].score < 0.22
