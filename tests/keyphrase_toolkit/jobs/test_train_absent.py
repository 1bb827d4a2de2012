import shutil
from dataclasses import replace

import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit import SupervisedExtractor
from keyphrase_toolkit.supervised.generator.training import GeneratorTask

BRIEF = {"max_steps": 6}
TEXT = "The cello is near the violin bow in the museum. A sonata came from the farm, for the cello."


def f1(folder, documents, kind="absent", **options):
    results = SupervisedExtractor.load(folder, **options).label(documents)
    return kptk.evaluate(results, documents)[f"{kind} F1@M"]


def files(folder, pattern="*.*.*"):
    """A name holds its content's checksum."""
    return {file.name for file in folder.glob(pattern)}


@pytest.mark.parametrize("beam", [1, 5])
def test_units_learn_different_phrases(beam, whole_folder, catalogued):
    """A unit gives one phrase. Each document has two, so units that agree get 50."""
    options = {"memory": False, "beam": beam, "top_k": 0}
    results = SupervisedExtractor.load(whole_folder, **options).label(catalogued[200:])
    assert kptk.evaluate(results, catalogued[200:])["absent R@M"] > 75


@pytest.mark.parametrize("generator", [True, False])
def test_with_the_memory_the_model_decides_the_number(generator, whole_folder, catalogued):
    assert f1(whole_folder, catalogued[200:], generator=generator) > 85
    assert f1(whole_folder, catalogued[200:], "present", generator=generator) > 90
    filled = SupervisedExtractor.load(whole_folder, generator=generator, top_k=0, absent_k=4)
    assert len(found := filled.extract(TEXT)) == 4
    assert {phrase.text for phrase in found[:2]} == {"chamber music", "music school"}


@pytest.mark.parametrize(("kind", "preset"), [("byte-level", "default"), ("wordpiece", "paper")])
def test_a_generator_alone_learns_on_any_device(
    kind, preset, device, backbones, catalogued, train_small, tmp_path
):
    all_absent = [replace(d, keyphrases=d.keyphrases[-2:]) for d in catalogued]
    options = {"backbone": backbones[kind], "preset": preset, "device": device}
    settings = {"max_steps": 250, "dropout": 0, "recompute": False}
    facts = train_small(all_absent[:200], tmp_path, only="generator", settings=settings, **options)
    assert list(facts["scores"]["supervised"]) == ["absent R@10", "absent F1@M"]
    assert f1(tmp_path, all_absent[200:], memory=False, device=device) > 60
    assert ("memory" in SupervisedExtractor.load(tmp_path).info()) == (preset == "default")
    with pytest.raises(kptk.KptkError, match="has no tagger"):
        SupervisedExtractor.load(tmp_path, generator=False, memory=False)


def test_the_scores_are_those_of_the_saved_model(sample, catalogued, train_small, tmp_path):
    mixed = sample[:30] + catalogued[:70]
    scores = train_small(mixed, tmp_path, only=None, settings=BRIEF)["scores"]["supervised"]
    held_out = list(kptk.read_corpus(tmp_path / "valid.jsonl"))
    for kind in ("present", "absent"):
        assert 0 < scores[f"{kind} F1@M"] == f1(tmp_path, held_out, kind)


def test_a_stopped_run_ends_as_an_unbroken_one(catalogued, train_small, tmp_path, monkeypatch):
    options = {"only": None, "settings": {"max_steps": 8, "dropout": 0.1, "hide": 0.5}}
    train_small(catalogued[:60], tmp_path / "unbroken", **options)
    loss, calls = GeneratorTask.loss, []

    def stopping(*args):
        calls.append(args)
        if len(calls) == 5:
            raise KeyboardInterrupt
        return loss(*args)

    monkeypatch.setattr(GeneratorTask, "loss", stopping)
    with pytest.raises(KeyboardInterrupt):
        train_small(catalogued[:60], tmp_path / "m", **options)
    train_small(catalogued[59::-1], tmp_path / "m", **options)
    assert len(calls) == 9
    assert files(tmp_path / "m") == files(tmp_path / "unbroken")


@pytest.mark.parametrize(("only", "kept"), [("tagger", "generator"), ("generator", "tagger")])
def test_init_keeps_what_is_not_trained(
    only, kept, whole_folder, catalogued, train_small, tmp_path
):
    renamed = [replace(d, keyphrases=[*d.keyphrases, "jazz quiz"]) for d in catalogued[200:220]]
    settings = {"max_steps": 1, "learning_rate": 1e-5}
    train_small(renamed, tmp_path, init=whole_folder, only=only, settings=settings)
    assert files(tmp_path, f"{kept}-*") == files(whole_folder, f"{kept}-*")
    assert not files(tmp_path, f"{only}-*") & files(whole_folder, f"{only}-*")
    assert f1(tmp_path, catalogued[220:], memory=False) > 60


def test_a_missing_network_starts_from_the_same_backbone(
    backbones, catalogued, train_small, tmp_path
):
    backbone = shutil.copytree(backbones["wordpiece"], tmp_path / "backbone")
    train_small(catalogued[:20], tmp_path / "tagger", backbone=backbone, settings=BRIEF)
    options = {"init": tmp_path / "tagger", "only": "generator", "settings": BRIEF}
    train_small(catalogued[20:40], tmp_path / "both", **options)
    assert {"tagger", "generator", "memory"} <= set(
        SupervisedExtractor.load(tmp_path / "both").info()
    )
    shutil.rmtree(backbone)
    shutil.copytree(backbones["byte-level"], backbone)
    with pytest.raises(kptk.KptkError, match="has changed since"):
        train_small(catalogued[20:40], tmp_path / "never", **options)


def test_odd_labels_and_texts_with_no_terms_do_no_harm(train_small, tmp_path):
    labels = ["12", "half \ud83c", "[SEP]", "=SUM(A1)", "x" * 5000, "潮汐", "a b " * 50]
    documents = [kptk.Document(f"12 {number}", keyphrases=labels) for number in range(10)]
    train_small(documents, tmp_path, only=None, settings=BRIEF)
    assert SupervisedExtractor.load(tmp_path, absent_k=5).extract(TEXT)


def test_with_no_absent_phrases_there_is_no_generator(indexed, train_small, tmp_path, capsys):
    present = [replace(d, keyphrases=d.keyphrases[:-1]) for d in indexed[:30]]
    facts = train_small(present, tmp_path / "m", only=None, settings=BRIEF, progress=True)
    assert list(facts["training"]) == ["tagger"]
    assert "generator: none, as no document has an absent phrase" in capsys.readouterr().err
    assert all(phrase.present for phrase in SupervisedExtractor.load(tmp_path / "m").extract(TEXT))
    with pytest.raises(kptk.KptkError, match="has an absent keyphrase"):
        train_small(present, tmp_path / "never", only="generator")


def test_phrases_that_no_unit_can_write_are_counted_and_told(train_small, tmp_path, capsys):
    labels = ["oven", "cello", "oven cello yeast loaf", "loaf oven cello yeast", "=SUM(A1)"]
    documents = [kptk.Document(f"A crust {number}.", keyphrases=labels) for number in range(10)]
    settings = {"max_steps": 1, "generator": {"layers": 1, "heads": "independent"}}
    with pytest.warns(UserWarning, match="cannot learn 18 of the 45 .* more than 3 subwords"):
        train_small(documents, tmp_path, only="generator", settings=settings, progress=True)
    told = capsys.readouterr().err
    assert "18 of 45 absent keyphrases, which are too long" in told
    assert "9 of 45 absent keyphrases, which have a word" in told
    stored = SupervisedExtractor.load(tmp_path).info()["generator"]
    assert (stored["settings"]["heads"], stored["training"]["too_long"]) == ("independent", 18)


def test_two_documents_are_enough_to_run(catalogued, train_small, tmp_path):
    valid = [kptk.Document("An oven.", keyphrases=["oven"])]
    train_small(catalogued[:1], tmp_path, valid=valid, only=None, settings=BRIEF)
    assert SupervisedExtractor.load(tmp_path).extract(TEXT)
    with pytest.raises(kptk.KptkError, match="left to train on"):
        train_small(catalogued[:1], tmp_path / "never", only="generator")


@pytest.mark.parametrize("name", ["generator-weights", "generator-words", "labels"])
def test_a_damaged_file_is_named(name, whole_folder, tmp_path):
    folder = shutil.copytree(whole_folder, tmp_path / "model")
    [file] = folder.glob(f"{name}.*")
    file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises(kptk.KptkError, match=f"damaged: {name}"):
        SupervisedExtractor.load(folder)
