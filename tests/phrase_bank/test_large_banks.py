"""What a bank does past its thresholds, which are lowered here."""

import pytest

import keyphrase_toolkit as kptk


def fast_bank(documents, **options):
    return kptk.PhraseBank.build(documents, preset="fast", **options)


def lists(documents, bank):
    return [result.keyphrases for result in kptk.label(documents, bank=bank)]


def test_counting_in_ranges_on_disk_changes_nothing(subjects, monkeypatch, tmp_path):
    whole = fast_bank(subjects)
    monkeypatch.setattr("phrase_bank.shards.SHARD_DOCUMENTS", 7)
    monkeypatch.setattr("phrase_bank.tables.MOST_PHRASES", 640)
    monkeypatch.setattr("keyphrase_toolkit.storage.scratch._MOST_CELLS_IN_MEMORY", 100)
    pieced = fast_bank(subjects, scratch=tmp_path)
    assert list(tmp_path.rglob("shard-00033-*"))
    pieced.save(tmp_path / "bank")
    del pieced
    assert [path.name for path in tmp_path.iterdir()] == ["bank"]
    opened = kptk.PhraseBank.load(tmp_path / "bank")
    assert list(opened.phrases()) == list(whole.phrases())
    assert lists(subjects[:20], opened) == lists(subjects[:20], whole)


def test_past_the_bound_rare_phrases_go_and_can_come_back(sample, monkeypatch):
    every = list(fast_bank(sample).phrases())
    monkeypatch.setattr("phrase_bank.tables.MOST_PHRASES", 320)
    pruned = fast_bank(sample)
    kept = list(pruned.phrases())
    assert len(kept) == 320 < len(every) / 2
    assert set(kept) <= set(every)
    assert kept[:20] == every[:20]

    gone = next(
        phrase for phrase in every if " " in phrase.text and pruned.get(phrase.text) is None
    )
    pruned.add([f"Day {number}: the {gone.text}." for number in range(9)])
    assert pruned.get(gone.text).documents == gone.documents + 9


@pytest.mark.parametrize("preset", ["fast", "default"])
def test_a_compressed_bank_searches_and_labels(subjects, monkeypatch, tmp_path, preset):
    monkeypatch.setattr("keyphrase_toolkit.index.vector_index.MOST_EXACT", 10)
    kptk.PhraseBank.build(subjects, preset=preset).save(tmp_path)
    bank = kptk.PhraseBank.load(tmp_path)
    assert bank.search("tooth decay", 1)[0].text == "tooth decay"
    text = "The cello and the sonata came from the concert hall."
    phrases = kptk.extract(text, bank=bank, absent_k=2)
    assert "chamber music" in [phrase.text for phrase in phrases]
