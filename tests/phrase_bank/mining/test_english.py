"""The candidates of English text of several genres."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.document import GENRES
from keyphrase_toolkit.ranking.spelling import spelling
from keyphrase_toolkit.text.analysis import Analysis
from phrase_bank.mining.tagger import load_tagger
from tests.phrase_bank.mining.places import keyed_places

LINES = Path(__file__).with_name("text-cases.jsonl").read_text(encoding="utf-8").splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}


@pytest.mark.parametrize("mode", ["unsupervised", "supervised"])
@pytest.mark.parametrize("preset", ["fast", "default"])
@pytest.mark.parametrize("name", CASES)
def test_texts_on_which_extractors_fail(name, preset, mode):
    case = CASES[name]
    document = kptk.Document(case["text"], title=case.get("title", ""))
    phrases = kptk.extract(document, mode=mode, preset=preset, top_k=50, absent_k=0)
    for wanted, spans in case["want"].items():
        assert [len(p.spans) for p in phrases if p.key == kptk.phrase_key(wanted)] == [spans]
    assert not {p.text.lower() for p in phrases} & set(map(str.lower, case["never"]))


def mined(document, genre=None):
    analysis = Analysis.of(document, genre=genre)
    return analysis, keyed_places(analysis, load_tagger())


def candidates(text, genre=None):
    analysis, found = mined(kptk.Document(text), genre)
    return {spelling(analysis, place[:2]) for _, place in found}


@pytest.mark.parametrize(
    ("text", "wanted", "never"),
    [
        ("A wildfire burned 500 acres Tuesday.", "wildfire", "acres Tuesday|acres|Tuesday"),
        ("We renewed the licence last month.", "licence", "licence last month|last month|month"),
        ("Black Friday shoppers queued.", "Black Friday", "Friday shoppers"),
        ("The Los Angeles police left.", "Los Angeles|police", "Angeles police"),
        ("Winds reached 90 mph at 5 p.m. in March.", "Winds", "mph|p.m|March"),
        ("Add 2 cups flour. Whisk eggs until pale.", "flour|eggs", "cups flour|Whisk eggs"),
        ("The data set is small, like the test set.", "data set|test set", ""),
        ("The bank set a rate and the council set up a fund.", "bank", "bank set|council set"),
        ("A turbine blade turns.", "turbine blade", "blade turns"),
        ("The door sticks. It needs a hinge.", "door", "door sticks"),
        ("Cyclosporin A inhibits calcineurin.", "Cyclosporin A", "inhibits calcineurin"),
        ("It is a popular tool and a simple approach.", "", "tool|popular tool|simple approach"),
        (
            "It is a Bayesian approach to the Internet of Things.",
            "Bayesian approach|Internet of Things",
            "approach|Things",
        ),
        ("See Table 2, page p and Fig. 3 [sic].", "", "Table|Table 2|page p|Fig|sic"),
        (
            "Phase I trials of hepatitis A vaccine ended.",
            "Phase I trials|hepatitis A vaccine",
            "Phase I|A vaccine",
        ),
        ("The class I took was on vitamin a deficiency.", "vitamin a deficiency", "class I"),
        ("The U.S. Senate heard Mr. John F. Kerry.", "U.S. Senate|John F. Kerry", "Mr|U.S"),
        ("We grew E. coli for in vitro assays.", "E. coli|in vitro assays", "coli|vitro assays"),
        ("We asked the Food and Drug Administration.", "Food and Drug Administration", ""),
        ("We used voice of customer (VOC) surveys.", "voice of customer", ""),
        ("They prefer minimally invasive surgery.", "minimally invasive surgery", ""),
        ("We compare HTTP/2 with gRPC.", "HTTP/2", "HTTP"),
        (
            "a trial of video - assisted surgery , in adults .",
            "video-assisted surgery",
            "assisted surgery",
        ),
        ("the gasket split.they sent a hose", "gasket|hose", "split.they"),
        ("CT showed no evidence of metastasis.", "no evidence of metastasis", "metastasis"),
        ("There was no fever, cough or rash.", "no fever", "fever|cough|rash"),
        ("It learns without human supervision.", "without human supervision", "supervision"),
        ("The flaw is not a security risk.", "not a security risk", "security risk|risk"),
        ("I can't log in to my account.", "can't log in|account", ""),
        ("I couldn't reset my password.", "couldn't reset my password", ""),
        ("My app keeps crashing and won't sync.", "keeps crashing|won't sync", ""),
        ("My parcel never arrived and I was billed twice.", "never arrived|billed twice", ""),
        ("The jacket is not waterproof and too small.", "not waterproof|too small", ""),
        ("It doesn't have a headphone jack.", "doesn't have a headphone jack", "headphone jack"),
        ("I don't think it is overpriced.", "", "overpriced|don't think"),
        (
            "Ann Berg (00:12): Um, the hiring plan (laughs)\nTom (00:20): Mhm.",
            "hiring plan",
            "Ann Berg|Tom|Um|Mhm|laughs",
        ),
    ],
)
def test_what_is_a_candidate(text, wanted, never):
    found = candidates(text)
    assert found >= set(filter(None, wanted.split("|")))
    assert not found & set(never.split("|"))


def test_the_genre_decides_on_complaints_and_on_speakers():
    assert "too loud" in candidates("The motor is too loud.", "review")
    assert candidates("The motor is too loud.", "article") == {"motor"}
    assert candidates("Priya: The boiler is old.", "transcript") == {"boiler"}
    assert candidates("Priya: The boiler is old.", "article") == {"Priya", "boiler"}


def test_a_negated_use_is_no_occurrence_of_the_bare_phrase():
    phrases = kptk.extract("Chest pain is common. He had no chest pain.", preset="fast")
    assert [len(phrase.spans) for phrase in phrases if phrase.key == "chest pain"] == [1]


def test_a_title_in_another_language_gives_no_fragments():
    document = kptk.Document("We study sleep.", title="Étude du sommeil chez les enfants")
    assert [key for key, _ in mined(document)[1]] == ["sleep"]


WORDS = """no not without can't doesn't log in keeps crashing too loud charged twice the a my of
    and or type I vitamin A E U.S coli Bank England Monday last week 2 3.5 HTTP/2 pump.then heat
    pumps failed have um Ann: Tom: 00:12 [ ] ( ) VOC , . - / 's Whisk Mr in vitro"""


@settings(max_examples=300)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=14), st.sampled_from(GENRES))
def test_a_candidate_has_its_key_as_written_and_as_spelled(words, genre):
    document = kptk.Document(" ".join(words))
    analysis, found = mined(document, genre)
    for key, place in found:
        assert kptk.phrase_key(analysis.span_at(place[:2]).text_in(document)) == key
        assert kptk.phrase_key(spelling(analysis, place[:2])) == key
