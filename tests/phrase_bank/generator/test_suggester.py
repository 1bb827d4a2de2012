import shutil
from collections import Counter

import numpy as np
import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit import Document, KptkError, PhraseBank
from keyphrase_toolkit.core.errors import KptkWarning
from keyphrase_toolkit.text.analysis import Analysis
from phrase_bank.generator.settings import SuggesterSettings, settings_for
from phrase_bank.generator.suggester import Suggester
from phrase_bank.generator.suggester_training import SuggesterTask, make_lessons

QUICK = {"batch_size": 32, "learning_rate": 0.02, "validations": 2, "precision": "float32"}
QUICK |= {"network": "suggester"}
QUESTIONS = {
    "The wind turbine is near the battery and the inverter.": "renewable energy",
    "The yeast is near the oven and the rye flour.": "fresh bread",
    "The cello is near the piano trio in the concert hall.": "chamber music",
    "The toothbrush is near the enamel and the fluoride.": "dental care",
}


@pytest.fixture(scope="module")
def folder(subjects_folder, tmp_path_factory):
    folder = shutil.copytree(subjects_folder, tmp_path_factory.mktemp("suggester") / "bank")
    kptk.train_generator(folder, settings=QUICK, device="cpu")
    return folder


def chances(bank, text):
    stored = bank.main.generators["default"]
    [row] = Suggester(stored.words, stored.weights).probabilities(
        [Analysis.of(Document(text))], bank.main.tables.neighbours
    )
    return Counter(dict(zip(stored.words["text"].to_pylist(), row.tolist(), strict=True)))


def absent(text, bank, **options):
    return {p.text: p for p in kptk.extract(text, bank=bank, **options) if not p.present}


def test_it_learns_a_subjects_term_from_titles_and_lifts_it(folder):
    bank = PhraseBank.load(folder)
    for text, term in QUESTIONS.items():
        assert chances(bank, text).most_common(1)[0][0] == term
        assert absent(text, bank)[term].score > absent(text, bank, generator=False)[term].score


def test_its_chances_are_over_the_phrases_that_the_document_lacks(folder):
    found = chances(PhraseBank.load(folder), "Renewable energy comes from the wind turbine.")
    assert found["renewable energy"] < 1e-20 < found["battery"]
    assert found.total() == pytest.approx(1)


@pytest.mark.parametrize("text", ["Zebras gallop.", "Of the."])
def test_a_text_with_no_term_that_it_knows_is_ranked_as_without_it(text, folder):
    bank = PhraseBank.load(folder)
    assert chances(bank, text).total() == 0
    assert absent(text, bank, absent_k=5) == absent(text, bank, absent_k=5, generator=False)


def test_it_learns_supplied_labels_that_the_bank_lacks(subjects_folder, subjects, device):
    bank, labels = PhraseBank.load(subjects_folder), ["solar battery", "rye loaf", "cello sonata"]
    silver = {d.id: [[*labels, "tooth enamel"][n % 4]] for n, d in enumerate(subjects)}
    silver["d0"] = ["Solar  batteries", "given once"]
    kptk.train_generator(bank, silver=silver, settings=QUICK | {"precision": "auto"}, device=device)
    for text, label in zip(QUESTIONS, labels, strict=False):
        assert chances(bank, text).keys() == {*labels, "tooth enamel"}
        assert chances(bank, text).most_common(1)[0][0] == label
        assert absent(text, bank, absent_k=30)[label].source == "generator"


def test_labels_that_no_two_documents_share_are_refused(subjects_folder, subjects):
    silver = {d.id: [f"label {d.id}"] for d in subjects}
    with pytest.raises(KptkError, match="labels that it can learn are 0"):
        kptk.train_generator(PhraseBank.load(subjects_folder), silver=silver, settings=QUICK)


def test_a_titles_phrase_is_asked_for_most_and_no_held_phrase_is_wrong(subjects_folder):
    section = PhraseBank.load(subjects_folder).main
    lessons = make_lessons(section, np.array([1, 5, 9]), None, SuggesterSettings())
    texts = np.array(lessons.phrases["text"].to_pylist())
    labels, held = lessons.labels.toarray()[0], lessons.held.toarray()[0]
    assert texts[labels.argmax()] == "fresh bread"
    [document] = section.documents(np.array([1]))
    assert [bool(weight) for weight in held] == [
        text in f"{document.title} {document.text}" for text in texts
    ]


def test_a_stopped_run_ends_the_same(folder, subjects_folder, tmp_path, monkeypatch):
    stopped, steps = shutil.copytree(subjects_folder, tmp_path / "bank"), []

    def loss(*arguments, original=SuggesterTask.loss):
        steps.append(None)
        if len(steps) == 10:
            raise KeyboardInterrupt
        return original(*arguments)

    monkeypatch.setattr(SuggesterTask, "loss", loss)
    with pytest.raises(KeyboardInterrupt):
        kptk.train_generator(stopped, settings=QUICK, device="cpu")
    assert kptk.train_generator(stopped, settings=QUICK, device="cpu")["steps"] == len(steps) - 1
    text = next(iter(QUESTIONS))
    assert chances(PhraseBank.load(stopped), text) == chances(PhraseBank.load(folder), text)


def test_it_outlasts_an_addition_and_goes_with_a_document_that_it_saw(folder):
    bank = PhraseBank.load(folder)
    bank.add([Document("An aardvark ate the quince.", id="later")])
    for text, term in QUESTIONS.items():
        assert chances(bank, text).most_common(1)[0][0] == term
    bank.remove("later")
    assert bank.info()["generators"]
    with pytest.warns(KptkWarning, match="removed too"):
        bank.remove("d7")
    assert not bank.info()["generators"]


@pytest.mark.parametrize(
    ("preset", "changes", "begun", "network"),
    [
        ("default", None, None, "lstm"),
        ("default", {"max_steps": 5, "Width": 8}, None, "suggester"),
        ("default", {"network": "Suggester"}, None, "suggester"),
        ("default", {"hidden-size": 8}, None, "lstm"),
        ("default", None, {"max_steps": 4000}, "lstm"),
        ("default", None, {"network": "suggester"}, "suggester"),
        ("paper", None, None, "lstm"),
    ],
)
def test_the_settings_or_an_unfinished_run_choose_the_network(preset, changes, begun, network):
    assert settings_for(preset, changes, begun).network == network


@pytest.mark.parametrize(
    ("preset", "changes", "message"),
    [
        ("paper", {"network": "suggester"}, "paper preset has no suggester"),
        ("default", {"network": "lstm", "width": 8}, "'lstm' has no setting width"),
        ("default", {"network": "suggester", "hiding": 0}, "'suggester' has no setting hiding"),
        ("default", {"network": "t5"}, "suggester, lstm"),
        ("default", {"widht": 8}, "width"),
    ],
)
def test_settings_that_fit_no_network_are_refused(preset, changes, message):
    with pytest.raises(KptkError, match=message):
        settings_for(preset, changes)
