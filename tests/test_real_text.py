"""Text as it comes gives, in both tiers, what the same text gives when it is clean."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import keyphrase_toolkit as kptk

CLEAN = (
    "The solar panel is near the wind turbine. A heat pump came from the farm, for the inverter."
)
WRAPPINGS = {
    "page": "<!DOCTYPE html><style>td {{ color: red }}</style><p class='lead'>{}</p>",
    "abstract": "{} © 2020 Example Press Ltd. All rights reserved.",
    "paper": "{}\n\nReferences\n[1] A. Ash. Rye flour and the oven. Bread Notes, 2004.\n",
    "latex": "\\documentclass{{article}}\n\\begin{{document}}\n{} % the cello\n\\end{{document}}",
    "ticket": "Hi Sam,\n\n{}\n\nRegards,\nPat Example\nPiano Trio Ltd\n\n> Is the yeast old?",
    "reply below": "On 3 March 2025 at 09:14, Pat Example wrote:\n> Is the yeast old?\n\n{}",
    "only a quotation": "> {}",
    "frames": "{}\n\tat org.bakery.Oven.heat(Oven.java:12)\n\t... 3 more",
}
SPELLINGS = [
    "solar panel",
    "Solar Panels",
    "SOLAR PANEL",
    "so-\nlar panel",
    "solar pan\xadel",
    "solar\r\npanel",
    "solar&nbsp;panel",
    "solar~panel",
    "s&#111;lar panel",
    "solar <i>panel",
]


@pytest.fixture(scope="module", params=["unsupervised", "supervised"])
def extractor(request):
    if request.param == "unsupervised":
        return kptk.UnsupervisedExtractor(top_k=50, absent_k=0)
    return kptk.SupervisedExtractor.load(request.getfixturevalue("model_folder"), top_k=200)


def written(extractor, text):
    """For each key, what its spans cut out of the text."""
    phrases = [phrase for phrase in extractor.extract(text) if phrase.present]
    assert len({phrase.key for phrase in phrases}) == len(phrases)
    return {p.key: [text[span.start : span.end] for span in p.spans] for p in phrases}


@pytest.mark.parametrize("wrapping", WRAPPINGS)
def test_what_surrounds_a_text_adds_no_phrase_and_moves_no_span(extractor, wrapping):
    clean = written(extractor, CLEAN)
    assert clean["heat pump"] == ["heat pump"]
    assert written(extractor, WRAPPINGS[wrapping].format(CLEAN)) == clean


def test_citations_change_no_score(extractor):
    cited = CLEAN.replace("turbine", "turbine (Ash et al., 2020)").replace("farm", "farm¹²")
    cited = cited.replace("inverter", "inverter [3, 4]")
    found, clean = ([(p.text, p.score) for p in extractor.extract(t)] for t in (cited, CLEAN))
    assert found == clean


def test_one_phrase_stays_one_entry(extractor):
    text = " ".join(f"The {word}{'</i>' * ('<' in word)} is near the farm." for word in SPELLINGS)
    assert written(extractor, text)["solar panel"] == SPELLINGS


def test_accents_and_ligatures(extractor):
    spellings = ["café filter", "cafe\u0301 ﬁlter", "caf\\'{e} filter", "caf&eacute; filters"]
    text = " ".join(f"The “{word}” is near the farm." for word in spellings)
    assert written(extractor, text)[kptk.phrase_key("café filter")] == spellings


def test_codes_and_exceptions_stay_whole(extractor):
    found = written(
        extractor,
        "We get ERR_CONN_RESET in v2.3.1, and a SocketException.\n\n"
        "java.net.SocketException: ERR_CONN_RESET\n\tat org.shop.Till.open(Till.java:8)",
    )
    assert found[kptk.phrase_key("ERR_CONN_RESET")] == ["ERR_CONN_RESET"] * 2
    assert found[kptk.phrase_key("SocketException")] == ["SocketException"] * 2
    assert found["v2.3.1"] == ["v2.3.1"]
    assert not {"err", "conn", "v2", "java.net", "till.java"} & set(found)


@settings(max_examples=40)
@given(st.text(max_size=30), st.sampled_from(SPELLINGS[:-1]), st.text(max_size=30))
def test_offsets_are_exact_after_any_unicode(extractor, title, spelling, noise):
    opening = "".join(c for c in noise if c not in "<>$\\©Ⓒ") + ". &amp; The "
    document = kptk.Document(f"{opening}{spelling} is near the wind turbine.", title=title)
    spans = {phrase.concept: phrase.spans for phrase in extractor.extract(document)}
    assert kptk.Span("text", len(opening), len(opening + spelling)) in spans["solar panel"]
    for concept, found in spans.items():
        assert {kptk.phrase_concept(span.text_in(document)) for span in found} == {concept}


def test_a_heading_in_capitals_does_not_give_the_spelling(extractor):
    phrases = extractor.extract(f"SOLAR PANEL\n\n{CLEAN}")
    assert [(p.text, len(p.spans)) for p in phrases if p.key == "solar panel"] == [
        ("solar panel", 2)
    ]
