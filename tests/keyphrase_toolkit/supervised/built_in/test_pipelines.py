"""`mode="supervised"` with no model."""

import json
from pathlib import Path

import pytest

import keyphrase_toolkit as kptk
import phrase_bank
from keyphrase_toolkit.core.errors import KptkWarning
from keyphrase_toolkit.server.service import Service

BUILT_IN = {"mode": "supervised", "preset": "fast"}
ABSTRACT = (
    "We propose a neural ranking model for ad hoc search, which learns from the clicks of users. "
    "On two test collections it improves the relevance of retrieved documents over baselines."
)
EVERYDAY = [
    "Roast the squash with olive oil for thirty minutes, and scatter it with feta and parsley.",
    "The tenant shall pay the rent on the first day of each month, and shall not sublet the flat.",
    "Rovers beat City by two goals on Sunday, after a late penalty and a red card for the keeper.",
]


@pytest.mark.parametrize("preset", ["fast", "default"])
def test_one_document_gets_present_and_absent_phrases(preset):
    phrases = kptk.extract(ABSTRACT, mode="supervised", preset=preset, top_k=5, absent_k=5)
    assert any(phrase.text.startswith("neural ranking") for phrase in phrases[:3])
    absent = {phrase.text: phrase.source for phrase in phrases if not phrase.present}
    assert len(absent) == 5
    assert absent["information retrieval"] == "suggester"


@pytest.mark.parametrize("text", EVERYDAY)
def test_it_suggests_nothing_outside_its_fields(text):
    phrases = kptk.extract(text, absent_k=5, **BUILT_IN)
    assert phrases
    assert all(phrase.present for phrase in phrases)


def test_every_way_in_gives_the_same_phrases(run, tmp_path):
    expected = kptk.extract(ABSTRACT, **BUILT_IN)
    assert expected != kptk.extract(ABSTRACT, preset="fast")
    assert kptk.SupervisedExtractor(preset="fast").extract(ABSTRACT) == expected
    [served] = Service(**BUILT_IN).label([kptk.Document(ABSTRACT)])
    assert list(served.keyphrases) == expected

    [labelled] = kptk.label([ABSTRACT], **BUILT_IN)
    vectorizer = kptk.KeyphraseVectorizer(**BUILT_IN).fit([ABSTRACT])
    assert set(vectorizer.get_feature_names_out()) == {p.text for p in labelled.keyphrases}
    (tmp_path / "a.txt").write_text(ABSTRACT)
    status, out, _ = run("extract", tmp_path / "a.txt", "--mode", "supervised", "--preset", "fast")
    assert (status, json.loads(out)["keyphrases"]) == (0, labelled.to_dict()["keyphrases"])


def test_a_banks_absent_phrases_are_ranked_with_the_suggesters(subjects):
    bank = kptk.PhraseBank.build(subjects, preset="fast")
    phrases = kptk.extract(subjects[0].text, bank=bank, absent_k=5, mode="supervised")
    assert "renewable energy" in [p.text for p in phrases if p.source == "neighbours"]


def test_it_decides_how_many_and_beats_the_unsupervised_tiers_ten(sample):
    decided = list(kptk.label(sample, **BUILT_IN))
    counts = {len(result.present) for result in decided}
    assert min(counts) >= 1
    assert len(counts) > 3
    ten = kptk.label(sample, preset="fast", top_k=10)
    precision = [kptk.evaluate(list(each), sample)["present P@M"] for each in (decided, ten)]
    assert precision[0] > precision[1] + 10


def test_a_limit_that_binds_nothing_changes_nothing(sample):
    extractor = kptk.SupervisedExtractor(preset="fast")
    assert list(extractor.changed(max_words=12).label(sample)) == list(extractor.label(sample))


def test_another_language_is_labelled_without_it_and_says_so():
    text, german = "Die Wärmepumpe heizt die Schule.", {"language": "de", "preset": "fast"}
    with pytest.warns(KptkWarning, match="not known to help in German"):
        phrases = kptk.extract(text, mode="supervised", **german)
    assert phrases == kptk.extract(text, **german)


@pytest.mark.filterwarnings("error")
def test_french_has_a_ranker_that_a_trained_model_keeps(tmp_path):
    title = "Les pompes à chaleur"
    text = "La pompe à chaleur chauffe l'école du village en hiver, et le maire en parle le lundi."
    document = kptk.Document(text, title=title, keyphrases=["pompe à chaleur"])
    phrases = kptk.extract(document, **BUILT_IN)
    assert phrases[0].concept == "pompe à chaleur"
    assert len(phrases) < len(kptk.extract(document, preset="fast"))

    kptk.train([document], tmp_path / "m", only="ranker", preset="fast", progress=False)
    model = kptk.SupervisedExtractor(tmp_path / "m")
    assert model.info()["ranker"]["built_in"]["rankers"] == 1
    assert model.extract(f"{text} Elle marche.")[0].concept == "pompe à chaleur"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"preset": "paper"}, "has no paper preset"),
        ({"beam": 3}, "beam needs a model"),
        ({"scorer": len}, "scorer belongs to the unsupervised mode"),
    ],
)
def test_what_it_cannot_use_is_refused(options, message):
    with pytest.raises(kptk.KptkError, match=message):
        kptk.extract(ABSTRACT, mode="supervised", **options)


def test_all_shipped_weights_stay_under_25_megabytes():
    folders = (Path(package.__file__).parent for package in (kptk, phrase_bank))
    sizes = [file.stat().st_size for folder in folders for file in folder.rglob("*.safetensors")]
    assert len(sizes) >= 6
    assert sum(sizes) < 25e6
