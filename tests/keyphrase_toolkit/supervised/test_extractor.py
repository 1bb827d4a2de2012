import shutil
import warnings
from pathlib import Path

import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit import SupervisedExtractor

TEXT = "The cello is near the violin bow in the museum. A sonata came from the farm, for the cello."
STORED = sorted((Path(__file__).parent / "stored").iterdir())
STORED_SCORES = {"cello": 1.0, "sonata": 1.0, "violin bow": 0.9962}


def texts(phrases):
    return {phrase.text for phrase in phrases}


def test_the_model_decides_the_number_unless_top_k_does(model_folder):
    decided = SupervisedExtractor.load(model_folder).extract(TEXT)
    assert texts(decided) == {"cello", "violin bow", "sonata"}
    assert {(phrase.present, phrase.source) for phrase in decided} == {(True, "tagger")}
    for top_k in (0, 2, 6):
        filled = SupervisedExtractor.load(model_folder, top_k=top_k).extract(TEXT)
        assert (len(filled), filled[:3]) == (top_k, decided[:top_k])
    # Only a long list is filled up with phrases that lie inside others.
    for top_k, nested in ((20, False), (21, True)):
        filled = SupervisedExtractor.load(model_folder, top_k=top_k).extract(TEXT)
        assert ("violin" in texts(filled)) == nested
    least = decided[-1].score
    assert SupervisedExtractor.load(model_folder, top_k=8, min_score=least).extract(TEXT) == decided


def test_the_paper_preset_gives_the_tagged_spans_alone(model_folder):
    tagged = SupervisedExtractor.load(model_folder, preset="paper", top_k=8).extract(TEXT)
    assert texts(tagged) == {"cello", "violin bow", "sonata"}


def test_every_occurrence_has_its_span_and_the_text_gives_the_spelling(model_folder):
    document = kptk.Document("🌊 İzmir has a heat\r\npump.", title="Heat Pumps")
    phrases = SupervisedExtractor.load(model_folder, top_k=50).extract(document)
    [phrase] = [phrase for phrase in phrases if phrase.key == "heat pump"]
    assert phrase.text == "heat pump"
    assert phrase.spans == (kptk.Span("title", 0, 10), kptk.Span("text", 14, 24))


def test_a_function_word_is_a_phrase_only_as_an_acronym(model_folder):
    extractor = SupervisedExtractor.load(model_folder, top_k=99)
    spans = {p.text: p.spans for p in extractor.extract("The WHO asked who pays 555-0142.")}
    assert spans["WHO"] == (kptk.Span("text", 4, 7),)
    assert not {"The", "who pays", "555-0142"} & set(spans)
    assert texts(extractor.extract("THE PUMP")) == {"PUMP"}


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_phrase_is_found_wherever_it_lies_in_a_long_text(preset, model_folder):
    extractor = SupervisedExtractor.load(model_folder, preset=preset, top_k=3)
    filler = "It is near the farm. "
    documents = [
        f"{filler * n}The wind turbine is near the farm. {filler * (44 - n)}" for n in range(45)
    ]
    for result in extractor.label(documents):
        start = result.document.text.index("wind")
        assert (kptk.Span("text", start, start + 12),) in [p.spans for p in result.keyphrases]


def test_training_documents_draw_one_warning_and_held_out_ones_none(model_folder, indexed):
    extractor = SupervisedExtractor.load(model_folder)
    with pytest.warns(UserWarning, match=r"trained on some of these.*valid\.jsonl") as caught:
        list(extractor.label(indexed))
    assert len(caught) == 1
    with warnings.catch_warnings(action="error"):
        assert len(list(extractor.label(kptk.read_corpus(model_folder / "valid.jsonl")))) == 20


def test_other_devices_agree(device, model_folder):
    on_cpu, there = (SupervisedExtractor.load(model_folder, device=d) for d in ("cpu", device))
    scores = {phrase.key: phrase.score for phrase in there.extract(TEXT)}
    assert scores == pytest.approx({p.key: p.score for p in on_cpu.extract(TEXT)}, abs=0.01)


@pytest.mark.parametrize("name", ["tagger-weights", "tokenizer", "encoder-config", "manifest"])
def test_a_damaged_file_is_named(name, model_folder, tmp_path):
    folder = shutil.copytree(model_folder, tmp_path / "model")
    [file] = folder.glob(f"{name}.*")
    file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises(kptk.KptkError, match=f"damaged: {name}"):
        SupervisedExtractor.load(folder)


@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.name)
def test_a_stored_model_opens_whole_and_trains_on(stored, indexed, train_small, tmp_path):
    """Add a folder for a new format; never rebuild an old one."""
    scores = {p.text: p.score for p in SupervisedExtractor.load(stored).extract(TEXT)}
    assert scores == pytest.approx(STORED_SCORES, abs=0.002)
    tagged = SupervisedExtractor.load(stored, preset="paper").extract(TEXT)
    assert texts(tagged) == set(scores)
    facts = train_small(indexed[200:], tmp_path / "on", init=stored, settings={"max_steps": 1})
    assert facts["scores"]["supervised"]["present F1@M"] > 85
