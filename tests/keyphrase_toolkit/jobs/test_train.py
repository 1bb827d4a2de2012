import json
import shutil
from dataclasses import replace

import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit import SupervisedExtractor
from keyphrase_toolkit.supervised.run import learning_rate_for
from keyphrase_toolkit.supervised.settings import epochs_for
from keyphrase_toolkit.supervised.tagger.training import TaggerTask

BRIEF = {"max_steps": 6}


def f1(folder, documents, **options):
    results = SupervisedExtractor.load(folder, **options).label(documents)
    return kptk.evaluate(results, documents)["present F1@M"]


def weights(folder):
    return next(folder.glob("tagger-weights.*")).read_bytes()


def stop_at(step, monkeypatch):
    loss, calls = TaggerTask.loss, iter(range(1, 10_000))

    def stopping(*args):
        if next(calls) == step:
            raise KeyboardInterrupt
        return loss(*args)

    monkeypatch.setattr(TaggerTask, "loss", stopping)


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize("kind", ["wordpiece", "byte-level"])
def test_it_learns_and_needs_its_backbone_no_more(
    kind, preset, backbones, indexed, train_small, tmp_path
):
    backbone = shutil.copytree(backbones[kind], tmp_path / "backbone")
    train_small(indexed[:200], tmp_path / "model", backbone=backbone, preset=preset)
    shutil.rmtree(backbone)
    assert f1(tmp_path / "model", indexed[200:]) > 90


def test_it_learns_on_any_device(device, indexed, train_small, tmp_path):
    train_small(indexed[:200], tmp_path / "m", device=device, settings={"precision": "auto"})
    assert f1(tmp_path / "m", indexed[200:]) > 90


def test_the_scores_are_those_of_the_saved_model_on_the_saved_part(sample, train_small, tmp_path):
    facts = train_small(sample, tmp_path / "m", settings={"max_steps": 30}, baseline=True)
    held_out = list(kptk.read_corpus(tmp_path / "m" / "valid.jsonl"))
    assert len(held_out) == 8
    assert set(held_out) <= set(sample)
    ours, unsupervised = facts["scores"]["supervised"], facts["scores"]["unsupervised"]
    assert 0 < ours["present F1@M"] == f1(tmp_path / "m", held_out)
    assert ours["present F1@M"] == facts["training"]["tagger"]["valid_f1"]
    filled = SupervisedExtractor.load(tmp_path / "m", top_k=10).label(held_out)
    assert ours["present F1@5"] == kptk.evaluate(filled, held_out)["present F1@5"]
    theirs = kptk.evaluate(kptk.label(held_out, bank=kptk.PhraseBank.build(sample)), held_out)
    assert unsupervised["present F1@5"] == theirs["present F1@5"]


def test_it_learns_from_beyond_the_first_window(indexed, train_small, tmp_path):
    late = [replace(d, title="", text=f"{'It is so. ' * 10}{d.text}") for d in indexed]
    train_small(late[:200], tmp_path / "m", settings={"window": 32, "batch_size": 16})
    assert f1(tmp_path / "m", late[200:]) > 85
    with pytest.raises(kptk.KptkError, match="in the text that the tagger reads"):
        train_small(late, tmp_path / "paper", preset="paper", settings={"window": 32})


def test_a_stopped_run_ends_as_an_unbroken_one(indexed, train_small, tmp_path, monkeypatch):
    settings = {"max_steps": 8, "dropout": 0.1, "train_embeddings": False}
    train_small(indexed, tmp_path / "unbroken", settings=settings)
    train_small(indexed, tmp_path / "seeded", settings=settings, seed=1)
    stop_at(5, monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        train_small(indexed, tmp_path / "m", settings=settings)
    with pytest.raises(kptk.KptkError, match="training has not finished"):
        SupervisedExtractor.load(tmp_path / "m")
    relabelled = [replace(indexed[0], keyphrases=["farm"]), *indexed[1:]]
    with pytest.raises(kptk.KptkError, match="differs in: the documents or their labels"):
        train_small(relabelled, tmp_path / "m", settings=settings)
    stop_at(5, monkeypatch)  # four steps are left, so a run from the start would stop again
    train_small(indexed, tmp_path / "m", settings=settings)
    assert weights(tmp_path / "m") == weights(tmp_path / "unbroken") != weights(tmp_path / "seeded")
    assert not (tmp_path / "m" / "training" / "tagger" / "checkpoint").exists()


def test_a_time_limit_shortens_the_run(indexed, train_small, tmp_path):
    facts = train_small(indexed, tmp_path / "m", max_minutes=1e-9, only=None)
    assert [(run["steps"], run["documents"]) for run in facts["training"].values()] == [
        (1, 200)
    ] * 2


def test_a_model_is_replaced_only_when_asked_and_only_at_the_end(
    model_folder, indexed, train_small, tmp_path, monkeypatch
):
    folder = shutil.copytree(model_folder, tmp_path / "m")
    with pytest.raises(kptk.KptkError, match="overwrite=True"):
        train_small(indexed, folder)
    stop_at(2, monkeypatch)
    options = {"init": folder, "overwrite": True, "settings": BRIEF}
    with pytest.raises(KeyboardInterrupt):
        train_small(indexed, folder, **options)
    assert weights(folder) == weights(model_folder)
    train_small(indexed, folder, **options)
    assert weights(folder) != weights(model_folder)


def test_a_model_saved_while_a_run_was_starting_is_kept(
    model_folder, indexed, train_small, tmp_path
):
    def documents():
        shutil.copytree(model_folder, tmp_path / "m", dirs_exist_ok=True)
        yield from indexed

    with pytest.raises(kptk.KptkError, match="already holds a model"):
        train_small(documents(), tmp_path / "m", settings=BRIEF)
    assert weights(tmp_path / "m") == weights(model_folder)


def test_a_bank_and_a_model_never_replace_each_other(
    bank, bank_folder, model_folder, indexed, train_small, tmp_path
):
    with pytest.raises(kptk.KptkError, match="not a model, but a phrase bank"):
        train_small(indexed, shutil.copytree(bank_folder, tmp_path / "bank"), overwrite=True)
    with pytest.raises(kptk.KptkError, match="not a phrase bank, but a model"):
        bank.save(shutil.copytree(model_folder, tmp_path / "model"))


def test_init_brings_its_weights_and_what_it_has_seen(model_folder, indexed, train_small, tmp_path):
    settings = {"max_steps": 1, "learning_rate": 1e-5}
    train_small(indexed[200:220], tmp_path / "on", init=model_folder, settings=settings)
    train_small(indexed[200:220], tmp_path / "afresh", settings=settings)
    assert f1(tmp_path / "on", indexed[220:]) > 90 > 60 > f1(tmp_path / "afresh", indexed[220:])
    with pytest.warns(UserWarning, match="trained on some"):
        f1(tmp_path / "on", indexed[:20])
    for other in ({"preset": "paper"}, {"backbone": "bert"}):
        with pytest.raises(kptk.KptkError, match="the model given to init has"):
            train_small(indexed, tmp_path / "never", init=model_folder, **other)


def test_silver_labels_stand_in_for_the_gold(indexed, train_small, tmp_path):
    silver = {d.id: [d.text.split(" in the ")[1].split(".")[0]] for d in indexed[:100]}
    facts = train_small(indexed, tmp_path / "m", silver=silver, settings=BRIEF)
    assert facts["data"]["skipped"] == {"with no keyphrases": 140}
    for document in kptk.read_corpus(tmp_path / "m" / "valid.jsonl"):
        assert list(document.keyphrases) == silver[document.id]
    with pytest.raises(kptk.KptkError, match="with the id 'stray', for 0 of the input's"):
        train_small(indexed, tmp_path / "never", silver={"stray": ["pump"]})


def test_a_paper_model_has_the_papers_parts_alone(indexed, train_small, tmp_path):
    train_small(indexed, tmp_path / "m", preset="paper", settings=BRIEF)
    assert b"ranker" not in weights(tmp_path / "m")
    manifest = json.loads((tmp_path / "m" / "manifest.json").read_text())
    assert (manifest["preset"], manifest["tagger"]["threshold"]) == ("paper", 0)
    with pytest.raises(kptk.KptkError, match="cannot serve the default"):
        SupervisedExtractor.load(tmp_path / "m", preset="default")


def test_open_settings_go_by_the_documents_and_the_backbone(indexed, train_small, tmp_path):
    train_small(indexed, tmp_path / "m", settings={"epochs": 0, "learning_rate": 0, **BRIEF})
    used = SupervisedExtractor.load(tmp_path / "m").info()["tagger"]["settings"]
    assert (used["epochs"], used["learning_rate"]) == (2, 1e-3)
    assert [epochs_for(n, 8, new_layers=True) for n in (10, 90, 160, 10**6)] == [10, 4, 2, 2]
    assert epochs_for(10, 8, new_layers=False) == 2
    assert list(map(learning_rate_for, (384, 768))) == [2e-4, 5e-5]
