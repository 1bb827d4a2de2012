"""Banks as earlier releases saved them. Add a folder for a new format; never rebuild an old one."""

import shutil
from pathlib import Path

import pytest

from keyphrase_toolkit import PhraseBank, extract

STORED = sorted((Path(__file__).parent / "stored").iterdir())


@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.name)
def test_it_opens_whole_and_grows(stored, tmp_path):
    folder = shutil.copytree(stored, tmp_path / "bank")
    bank = PhraseBank.load(folder)
    entry = bank.get("heat pumps")
    assert (entry.text, entry.documents, entry.occurrences) == ("heat pump", 3, 5)
    assert bank.search("rooftop", 1)[0].text == "roof"
    assert extract("The heat pump is new.", bank=bank)[0].text == "heat pump"

    assert bank.add(["We sell heat pumps.", "A heat pump is quiet."]) == (1, 1)
    bank.save(folder)
    grown = PhraseBank.load(folder)
    assert (grown.info()["documents"], grown.get("heat pump").documents) == (5, 4)


@pytest.mark.parametrize("name", ["bank-v2", "bank-v3"])
def test_a_stored_generator_still_writes(name):
    bank = PhraseBank.load(Path(__file__).parent / "stored" / name)
    assert bank.info()["generators"].keys() == {"default", "paper"}
    for preset in ("default", "paper"):
        phrases = extract("The heat pump has a battery.", bank=bank, preset=preset)
        assert ("heat battery", "generator") in [(p.text, p.source) for p in phrases]
