import json
import shutil
import time
from dataclasses import replace
from itertools import permutations

import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit import Document, KptkError, PhraseBank, UnsupervisedExtractor
from keyphrase_toolkit.core.errors import KptkWarning
from keyphrase_toolkit.text.analysis import Analysis
from phrase_bank.generator.decoding import PhraseGenerator
from phrase_bank.generator.training import GeneratorTask

QUESTIONS = {
    "The wind turbine is near the battery and the inverter.": "renewable energy",
    "The yeast is near the oven and the rye flour.": "fresh bread",
    "The cello is near the piano trio in the concert hall.": "chamber music",
    "The toothbrush is near the enamel and the fluoride.": "dental care",
}
# No document has these, though their words occur.
NEW_PHRASES = ["solar battery", "rye loaf", "cello sonata", "tooth enamel"]


@pytest.fixture
def folder(subjects_folder, tmp_path):
    return shutil.copytree(subjects_folder, tmp_path / "bank")


@pytest.fixture(scope="module")
def trained(generators_folder):
    return PhraseBank.load(generators_folder)


def manifest(folder):
    return json.loads((folder / "manifest.json").read_text())


def absent(text, bank, **options):
    return {p.text: p for p in kptk.extract(text, bank=bank, **options) if not p.present}


def interrupt(monkeypatch, owner, name, after):
    original, calls = getattr(owner, name), []

    def counted(*args):
        calls.append(name)
        if len(calls) == after + 1:
            raise KeyboardInterrupt
        return original(*args)

    monkeypatch.setattr(owner, name, counted)
    return calls


def test_a_small_model_learns_a_small_corpus(trained, generators_folder):
    for preset in ("default", "paper"):
        log = (generators_folder / "training" / preset / "log.jsonl").read_text().splitlines()
        assert json.loads(log[-1])["loss"] < 0.9 * json.loads(log[0])["loss"]
    for text, term in QUESTIONS.items():
        assert (
            absent(text, trained)[term].score > absent(text, trained, generator=False)[term].score
        )


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_it_proposes_what_neither_the_document_nor_the_bank_has(
    preset, device, folder, subjects, small_generator
):
    bank = PhraseBank.load(folder)
    silver = {d.id: [NEW_PHRASES[i % 4]] for i, d in enumerate(subjects)}
    settings = small_generator | {"title_lessons": 0, "precision": "auto"}
    kptk.train_generator(bank, preset=preset, silver=silver, settings=settings, device=device)
    for text, phrase in zip(QUESTIONS, NEW_PHRASES, strict=True):
        assert bank.get(phrase) is None
        found = absent(text, bank, preset=preset, absent_k=10)
        assert next(p for p in found if p in NEW_PHRASES) == phrase
        assert found[phrase].source == "generator"
        assert phrase not in absent(text, bank, preset=preset, absent_k=99, generator=False)
    assert not PhraseBank.load(folder).info()["generators"]


def test_the_paper_preset_gains_present_phrases_that_its_pattern_misses(
    folder, subjects, small_generator
):
    bank, silver = PhraseBank.load(folder), [["wind turbine"] for _ in subjects]
    settings = small_generator | {"max_steps": 20}
    kptk.train_generator(bank, preset="paper", silver=silver, settings=settings)
    phrases = kptk.extract("A wind turbine blade turns.", bank=bank, preset="paper", top_k=30)
    found = {phrase.text: phrase for phrase in phrases}
    assert found["wind turbine"].source == "generator"
    assert found["wind turbine"].spans == (kptk.Span("text", 2, 14),)
    assert found["wind turbine blade"].source == "bank"


def test_under_paper_a_phrase_that_both_propose_gains(subjects, small_generator):
    bank = PhraseBank.build(subjects, preset="paper")
    silver = [["solar panel", "battery"] for _ in subjects]
    kptk.train_generator(bank, silver=silver, settings=small_generator | {"max_steps": 20})
    stored, text = bank.main.generators["paper"], "The panel is solar. So is the battery, in Peru."
    [written] = PhraseGenerator(stored, 2, whole_beam=True).generate([Analysis.of(Document(text))])
    chances = {phrase.text: phrase.probability for phrase in written}

    def scores(**options):
        phrases = kptk.extract(text, bank=bank, top_k=30, absent_k=30, **options)
        return {phrase.text: phrase.score for phrase in phrases if phrase.source != "generator"}

    alone, merged = scores(generator=False), scores()
    for phrase in ("solar panel", "battery"):
        assert chances[phrase] > 0.1
        assert merged[phrase] == pytest.approx(
            min(alone[phrase] * (1 + 10 * chances[phrase]) ** 0.5, 1), abs=1e-3
        )
    assert merged["Peru"] == alone["Peru"]
    without_weight = replace(stored.settings, probability_weight=0)
    bank.main.generators["paper"] = replace(stored, settings=without_weight)
    assert scores().items() <= alone.items()


def test_the_default_presets_present_phrases_stay_as_they_are(trained, subjects):
    with_it, without = (
        [result.present for result in kptk.label(subjects[:20], bank=trained, generator=used)]
        for used in (True, False)
    )
    assert with_it == without


def test_the_boost_reaches_the_beam(trained):
    text = "The panel is solar, and the turbine turns in the wind."
    assert absent(text, trained, boost=1) != absent(text, trained) == absent(text, trained, boost=2)


def test_a_name_or_a_rare_word_is_not_generated_into_another_document(subjects, small_generator):
    private = [f"The battery of Lopez failed with a {thing}." for thing in ("zorble", "zorble too")]
    bank = PhraseBank.build([*subjects, *private, "Ask Lopez.", "We saw Lopez at the dentist."])
    labels = ["battery Lopez", "zorble battery", "solar battery"]
    silver = {document.id: labels for document in subjects}
    kptk.train_generator(bank, silver=silver, settings=small_generator | {"max_steps": 40})
    assert absent("The battery is flat.", bank, absent_k=20).keys() & labels == {"solar battery"}
    named = absent("Lopez has a flat battery and a zorble.", bank, absent_k=20)
    assert named.keys() >= set(labels[:2])


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_stopped_while_labelling_and_training_it_ends_the_same(
    preset, folder, generators_folder, small_generator, monkeypatch
):
    labelled = interrupt(monkeypatch, UnsupervisedExtractor, "label_batch", after=1)
    trained = interrupt(monkeypatch, GeneratorTask, "loss", after=70)
    options = {"preset": preset, "settings": small_generator, "device": "cpu"}
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            kptk.train_generator(folder, **options)
        assert not PhraseBank.load(folder).info()["generators"]
        with next(folder.glob("training/*/silver-*")).open("a") as kept:
            kept.write('[["cut sho')
    with pytest.raises(KptkError, match="differs in: seed"):
        kptk.train_generator(folder, seed=1, **options)
    kptk.train_generator(folder, **options)
    assert (len(labelled), len(trained)) == (2 + 1, 150 + 1)
    name = f"generator-{preset}-weights"
    assert manifest(folder)["files"][name] == manifest(generators_folder)["files"][name]
    assert not (folder / "training" / preset / "checkpoint").exists()


def test_a_time_limit_also_bounds_the_labelling(subjects, small_generator, monkeypatch):
    more = [f"{a.text} {b.text}" for a, b in permutations(subjects[:25], 2)]
    bank, clock, label = PhraseBank.build(more), [0.0], UnsupervisedExtractor.label_batch

    def slowly(*args):
        clock[0] += 60
        return label(*args)

    def ticking():
        clock[0] += 0.001
        return clock[0]

    monkeypatch.setattr(time, "monotonic", ticking)
    monkeypatch.setattr(UnsupervisedExtractor, "label_batch", slowly)
    facts = kptk.train_generator(bank, settings=small_generator, max_minutes=1)
    assert (facts["documents"], facts["unseen_documents"], facts["steps"]) == (512, 88, 1)


def test_documents_added_during_training_are_kept(folder, small_generator, monkeypatch):
    initialise = GeneratorTask.initialise

    def meanwhile(task):
        bank = PhraseBank.load(folder)
        bank.add(["A late arrival."])
        bank.save(folder)
        initialise(task)

    monkeypatch.setattr(GeneratorTask, "initialise", meanwhile)
    facts = kptk.train_generator(folder, settings=small_generator | {"max_steps": 1})
    assert (facts["unseen_documents"], PhraseBank.load(folder).info()["documents"]) == (1, 241)


def test_a_preset_uses_only_its_own_generator(folder, small_generator):
    bank, text = PhraseBank.load(folder), next(iter(QUESTIONS))
    before = kptk.extract(text, bank=bank, preset="paper")
    kptk.train_generator(bank, settings=small_generator | {"max_steps": 1})
    with pytest.warns(KptkWarning, match="--preset paper"):
        assert kptk.extract(text, bank=bank, preset="paper") == before


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_silver_labels_are_five_of_each_kind_at_most(preset, bank, sample, subjects_folder):
    results = list(kptk.silver_labels(bank, preset=preset))
    assert [(r.id, r.document.keyphrases) for r in results] == [(d.id, ()) for d in sample]
    assert {len(result.present) for result in results} == {5}
    larger = PhraseBank.load(subjects_folder)
    larger.add(["The panel is solar, and the turbine turns in the wind."])  # for the paper's rule
    broad = kptk.silver_labels(larger, preset=preset)
    assert 0 < max(len(result.absent) for result in broad) <= 5
    exact = kptk.label(sample, bank=bank, preset=preset)
    pairs = zip(results, exact, strict=True)
    assert sum(a.present[0].key in [p.key for p in b.present[:5]] for a, b in pairs) >= 68
    if preset == "paper":
        pairs = (pair for result in results for pair in permutations(result.present, 2))
        assert not any(f" {a.key} " in f" {b.key} " for a, b in pairs)


def test_silver_labels_are_made_on_the_device_asked_for(folder, run, tmp_path, monkeypatch):
    def stop(bank, **options):
        raise KptkError(f"labelling on {options['device']}", "Stop")

    monkeypatch.setattr("phrase_bank.generator.silver.UnsupervisedExtractor", stop)
    for options in ([], ["--export-silver", tmp_path / "silver.jsonl"]):
        told = run("bank", "train-generator", folder, "--device", "cpu", *options)[2]
        assert "labelling on cpu" in told


@pytest.mark.parametrize(
    ("silver", "message"),
    [
        ({"d1": ["oven"], "nobody": ["oven"]}, "1 with the id 'nobody', for 0"),
        ([["oven"]] * 239, "239 with no id, for 240"),
        ({"d1": ["oven"], "d2": []}, "at least 200 documents.* cover 1"),
        ([[f"word{number}"] for number in range(240)], "at least 200.*can learn are 0"),
    ],
)
def test_supplied_labels_that_do_not_fit(silver, message, subjects_folder):
    with pytest.raises(KptkError, match=message):
        kptk.train_generator(PhraseBank.load(subjects_folder), silver=silver)
