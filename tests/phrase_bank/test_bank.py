import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from sentence_transformers import SentenceTransformer

from keyphrase_toolkit import Document, KptkError, PhraseBank, UnsupervisedExtractor
from keyphrase_toolkit.core.settings import DEFAULT_EMBEDDING_MODEL

PUMPS = [
    Document("The heat pump failed. We replaced the heat pump.", title="Heat Pumps"),
    "We sell heat pumps.",
    "She is a heat pump installer.",
    "The roof is old.",
]


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != ".lock"}


def test_counts_and_the_commonest_spelling():
    bank = PhraseBank.build(PUMPS)
    entry = bank.get("HEAT-PUMPS")
    assert (entry.text, entry.documents, entry.occurrences) == ("heat pump", 3, 5)
    assert bank.get("pump installer") is None
    assert next(bank.phrases()) == entry


def test_add_equals_one_build_wherever_shards_are_cut(sample, bank, tmp_path, monkeypatch):
    monkeypatch.setattr("phrase_bank.shards.SHARD_DOCUMENTS", 13)
    PhraseBank.build(sample[:40]).save(tmp_path)
    grown = PhraseBank.load(tmp_path)
    again = [replace(document, id="other") for document in sample[30:40]]
    assert grown.add(again + sample[40:] + sample[-2:]) == (32, 12)
    grown.save(tmp_path)
    grown = PhraseBank.load(tmp_path)
    assert list(grown.phrases()) == list(bank.phrases())
    assert grown.info() == bank.info()
    assert [hit.text for hit in grown.search("sea")] == [hit.text for hit in bank.search("sea")]


def test_a_failed_add_changes_nothing():
    bank = PhraseBank.build(PUMPS)
    with pytest.raises(KptkError):
        bank.add(["The garden is green."] * 200 + [None])
    assert bank.add(["The garden is green."]) == (1, 0)


def test_search_goes_by_meaning(bank):
    hits = bank.search("high blood sugar", top_k=5)
    assert any("diabetes" in hit.text for hit in hits)
    assert [hit.similarity for hit in hits] == sorted((h.similarity for h in hits), reverse=True)
    with pytest.raises(KptkError, match="query is empty"):
        bank.search(" ")


def test_a_large_bank_embeds_only_repeated_phrases(monkeypatch):
    monkeypatch.setattr("phrase_bank.section._SMALL_BANK", 2)
    assert [hit.text for hit in PhraseBank.build(PUMPS).search("roof")] == ["heat pump"]


@pytest.mark.parametrize("documents", [[], [""], ["and so it was"]])
def test_a_bank_with_no_phrases_works(documents, tmp_path):
    PhraseBank.build(documents).save(tmp_path / "bank")
    bank = PhraseBank.load(tmp_path / "bank")
    assert bank.search("tide") == []
    assert [phrase.text for phrase in UnsupervisedExtractor(bank).extract("Slate")] == ["Slate"]


def test_gold_keyphrases_leave_no_trace(sample, tmp_path):
    PhraseBank.build(sample[:5]).save(tmp_path / "a")
    PhraseBank.build(replace(d, keyphrases=()) for d in sample[:5]).save(tmp_path / "b")
    assert files_of(tmp_path / "a") == files_of(tmp_path / "b")


def test_a_saved_bank_labels_as_the_one_in_memory(sample, bank, bank_folder):
    saved = UnsupervisedExtractor(PhraseBank.load(bank_folder))
    assert list(saved.label(sample[:9])) == list(UnsupervisedExtractor(bank).label(sample[:9]))


@pytest.mark.parametrize("damage", ["delete", "cut", "flip"])
def test_damage_to_any_file_is_named(bank_folder, tmp_path, damage):
    copy = Path(shutil.copytree(bank_folder, tmp_path / "bank"))
    for name, content in files_of(copy).items():
        half = len(content) // 2
        flipped = content[:half] + bytes([content[half] ^ 0xFF]) + content[half + 1 :]
        (copy / name).write_bytes(content[:half] if damage == "cut" else flipped)
        if damage == "delete":
            (copy / name).unlink()
        with pytest.raises(KptkError, match=name):
            PhraseBank.load(copy)
        (copy / name).write_bytes(content)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 99}, "version 99.*Upgrade"),
        ({"key_version": 99}, "phrase key.*Upgrade"),
        ({"settings": {}}, "damaged: manifest.json"),
        ({"files": {}}, "damaged: manifest.json"),
        ({"shards": 0}, "damaged: manifest.json"),
        ({"files": {"x": {"file": "../x.00000000.npy", "bytes": 0}}}, "not a name"),
    ],
)
def test_a_foreign_manifest_is_refused(bank_folder, tmp_path, change, message):
    manifest = Path(shutil.copytree(bank_folder, tmp_path / "bank")) / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(KptkError, match=message):
        PhraseBank.load(manifest.parent)


def test_two_writers_cannot_lose_each_others_documents(tmp_path):
    PhraseBank.build(PUMPS).save(tmp_path)
    first, second = PhraseBank.load(tmp_path), PhraseBank.load(tmp_path)
    first.add(["The garden is green."])
    first.save(tmp_path)
    with pytest.raises(KptkError, match="changed by another process"):
        second.save(tmp_path)
    assert PhraseBank.load(tmp_path).get("garden")


def test_a_model_folder_is_found_from_anywhere(tmp_path, monkeypatch):
    SentenceTransformer(DEFAULT_EMBEDDING_MODEL).save(str(tmp_path / "model"))
    monkeypatch.chdir(tmp_path)
    PhraseBank.build(PUMPS, embedding_model="model").save("bank")
    monkeypatch.chdir(tmp_path / "bank")
    bank = PhraseBank.load(".")
    assert bank.info()["embedding_model"] == str((tmp_path / "model").resolve())
    assert bank.search("roof", top_k=1)[0].text == "roof"


def test_a_model_in_a_pickle_is_refused(tmp_path):
    model = SentenceTransformer(DEFAULT_EMBEDDING_MODEL)
    model.save(str(tmp_path))
    (tmp_path / "model.safetensors").unlink()
    torch.save(model[0].auto_model.state_dict(), tmp_path / "pytorch_model.bin")
    with pytest.raises(KptkError, match="safetensors"):
        PhraseBank.build(PUMPS, embedding_model=tmp_path)


def test_a_changed_model_is_noticed(backbones, tmp_path):
    model = SentenceTransformer(str(backbones["wordpiece"]))
    model.save(str(tmp_path / "model"), create_model_card=False)
    PhraseBank.build(PUMPS, embedding_model=tmp_path / "model").save(tmp_path / "bank")
    with torch.no_grad():
        model[0].auto_model.get_input_embeddings().weight.neg_()
    model.save(str(tmp_path / "other"), create_model_card=False)
    manifest = tmp_path / "bank" / "manifest.json"
    stored = json.loads(manifest.read_text())
    stored["settings"]["embedding_model"] = str(tmp_path / "other")
    manifest.write_text(json.dumps(stored))
    bank = PhraseBank.load(tmp_path / "bank")
    for use in (UnsupervisedExtractor, lambda b: b.search("roof"), lambda b: b.add(["A door."])):
        with pytest.raises(KptkError, match="has changed since the bank was built"):
            use(bank)


def test_a_bank_with_no_embedder_version_keeps_the_first(tmp_path):
    PhraseBank.build(PUMPS).save(tmp_path)
    assert PhraseBank.load(tmp_path).main.settings.embedder().version == 2
    stored = json.loads((tmp_path / "manifest.json").read_text())
    del stored["settings"]["embedder_version"]
    (tmp_path / "manifest.json").write_text(json.dumps(stored))
    PhraseBank.load(tmp_path).save(tmp_path)
    assert PhraseBank.load(tmp_path).main.settings.embedder().version == 1
