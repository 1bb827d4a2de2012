"""The acronyms that a bank learns."""

import json

import pytest

import keyphrase_toolkit as kptk
from phrase_bank import shards

FRAMES = [
    "Teachers like {} in their lessons at school.",
    "A hospital paid for {} last winter, said the nurses.",
    "Farmers distrust {} when the harvest is late.",
    "The museum shows {} beside old paintings.",
]
HCI = "human-computer interaction"


def corpus(*definitions):
    return [frame.format(text) for frame, text in zip(FRAMES, definitions, strict=False)]


def build(texts):
    return kptk.PhraseBank.build(texts, preset="fast")


def test_a_lone_acronym_gets_the_concept_of_its_long_form(run, tmp_path):
    texts = corpus(f"{HCI} (HCI)", "Human Computer Interactions (HCI)")
    build(texts).save(tmp_path / "bank")
    [phrase] = kptk.extract("It is about HCI.", bank=tmp_path / "bank", absent_k=0)
    assert (phrase.text, phrase.acronym) == ("HCI", "HCI")
    assert phrase.concept == kptk.phrase_concept(HCI)
    assert json.loads(run("bank", "info", tmp_path / "bank", "--json")[1])["acronyms"] == 1


@pytest.mark.parametrize(
    ("definition", "needed"),
    [
        (f"{HCI} (HCI)", 1),
        ("support vector machines (SVMs)", 1),
        ("virtual reality (VR)", 3),
        ("mean average precision (MAP)", 3),
        ("zorblat flux meters (ZFM)", 3),
    ],
)
def test_the_documents_that_are_needed(definition, needed):
    assert not build(corpus(*[definition] * (needed - 1))).acronyms
    assert len(build(corpus(*[definition] * needed)).acronyms) == 1


@pytest.mark.parametrize(
    "texts",
    [
        corpus("principal component analysis (PCA)", "patient care assistants (PCA)"),
        corpus(*["Golden Gate Bakery (GGB)"] * 4),
        corpus(*["Quimby savings account (QSA)"] * 4),
        corpus(*["mean average precision (map)"] * 4),
        [f"{' '.join(corpus(*['zorblat flux meters (ZFM)'] * 4))} {'!' * n}" for n in range(4)],
    ],
    ids=["two meanings", "a name", "a name inside", "a plain word", "near-copies"],
)
def test_what_is_not_learned(texts):
    assert build(texts).acronyms == {}


def test_shards_and_additions_change_nothing(monkeypatch, tmp_path):
    texts = corpus(*["virtual reality (VR)"] * 3, f"{HCI} (HCI)")
    whole = build(texts).acronyms
    assert whole == {"HCI": HCI, "VR": "virtual reality"}
    monkeypatch.setattr(shards, "SHARD_DOCUMENTS", 1)
    build(texts[:2]).save(tmp_path)
    bank = kptk.PhraseBank.load(tmp_path)
    bank.add(texts[2:])
    assert bank.acronyms == whole
    bank.add(["We price the home care insurance (HCI)."])
    assert list(bank.acronyms) == ["VR"]


def test_the_texts_of_an_earlier_releases_bank_are_read_when_it_grows(tmp_path):
    build(corpus(f"{HCI} (HCI)")).save(tmp_path)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    del manifest["files"]["acronyms"], manifest["files"]["shard-00000-definitions"]
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    kptk.PhraseBank.load(tmp_path).save(tmp_path)
    bank = kptk.PhraseBank.load(tmp_path)
    assert bank.acronyms == {}
    bank.add(["Nothing is defined here."])
    bank.save(tmp_path)
    assert kptk.PhraseBank.load(tmp_path).acronyms == {"HCI": HCI}
