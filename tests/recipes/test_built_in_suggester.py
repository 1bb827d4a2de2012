import gzip
import json
import random
from dataclasses import replace

import pytest

from keyphrase_toolkit import Document, phrase_key
from keyphrase_toolkit.supervised.built_in.suggester import Suggester
from keyphrase_toolkit.text.analysis import Analysis
from recipes.built_in import data, labels
from recipes.built_in.suggester import Settings, absent_recall, train_suggester


def write(path, documents):
    path.parent.mkdir(parents=True, exist_ok=True)
    rows = (
        {"id": each.id, "title": each.title, "text": each.text, "keyphrases": each.keyphrases}
        for each in documents
    )
    path.write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))


def test_no_copy_of_a_held_out_document_is_trained_on(sample, tmp_path, monkeypatch):
    plans = {"one": data.Plan("a", reserved=5), "two": data.Plan("b", "valid", held_out=4)}
    monkeypatch.setattr(data, "PLANS", plans)
    copies = [
        replace(sample[30], id="same title", title=sample[20].title.upper()),
        replace(sample[40], id="reworded", title="Other", text=f"A note. {sample[40].text[30:]}"),
    ]
    folder, cache = tmp_path / "data", tmp_path / "cache"
    write(folder / "one/train.jsonl.gz", [*sample[:20], *copies])
    write(folder / "one/valid.jsonl.gz", sample[20:25])
    write(folder / "two/valid.jsonl.gz", sample[50:60])
    write(folder / "three/test.jsonl.gz", sample[40:45])

    sets = data.labelled_sets(folder, cache)
    assert set(sets["one"].train) == set(sample[:20])
    assert len(sets["one"].reserved) == 5
    assert sets["one"].reserved + sets["one"].unreserved == sets["one"].train
    assert (len(sets["two"].valid), len(sets["two"].train)) == (4, 6)
    assert data.labelled_sets(folder, cache) == sets

    write(folder / "four/test.jsonl.gz", sample[:1])
    assert set(data.labelled_sets(folder, cache)["one"].train) == set(sample[1:20])


def test_labels_are_common_english_and_cased_as_in_running_text():
    given = ("hci", "Heat Pumps", "covid [digit]", "python DIGIT", "apprentissage automatique")
    text = "Here we study HCI for heat pumps."
    documents = [Document(text, keyphrases=(*given, f"rare {n}")) for n in range(5)]
    assert sorted(labels.common_labels(documents).values()) == ["HCI", "heat pumps"]
    assert labels.common_labels(documents[:4]) == {}
    assert labels.common_labels(documents[:1] * 5) == {}


@pytest.fixture(scope="module")
def excerpts(sample):
    """Random words of the sample's abstracts, each with its abstract's keyphrases."""
    rng = random.Random(0)

    def excerpt(number):
        source = sample[number % len(sample)]
        text = " ".join(rng.sample(source.text.split(), 40))
        return Document(text, id=str(number), keyphrases=(*source.keyphrases, f"n{number}"))

    documents = list(map(excerpt, range(9 * len(sample))))
    train, valid = documents[len(sample) :], documents[: len(sample)]
    return data.LabelledSet("science", train, valid, train[: 2 * len(sample)])


@pytest.fixture(scope="module")
def tiny(excerpts):
    marked = [replace(each, keyphrases=(*each.keyphrases, "secret")) for each in excerpts.reserved]
    labelled = replace(excerpts, train=marked + excerpts.unreserved, reserved=marked)
    settings = Settings(width=32, steps=60, batch=64, second_steps=80, general_words=5000)
    return train_suggester({"sample": labelled}, settings)


def test_a_trained_suggester_recalls_absent_phrases_of_unseen_documents(tiny, excerpts):
    assert absent_recall(tiny, excerpts.valid) > 80


def test_the_first_stage_learns_nothing_from_reserved_documents(tiny):
    assert phrase_key("heat pump") in " ".join(tiny.keys)
    assert "secret" not in tiny.keys


def test_a_saved_suggester_gives_the_same_suggestions(tiny, excerpts, tmp_path):
    tiny.save(tmp_path / "tiny.safetensors")
    analyses = list(map(Analysis.of, excerpts.valid[:8]))
    before = tiny.suggest(analyses, 5)
    after = Suggester.load(tmp_path / "tiny.safetensors").suggest(analyses, 5)
    assert before.labels.tolist() == after.labels.tolist()
    assert before.probabilities.tolist() == after.probabilities.tolist()
