import gzip
import json
from dataclasses import asdict, replace

import safetensors.numpy

import keyphrase_toolkit as kptk
from phrase_bank.features.termhood import buckets_of
from recipes import train_termhood


def learned(documents, folder):
    (folder / "sample").mkdir(parents=True)
    with gzip.open(folder / "sample" / "train.jsonl.gz", "wt") as out:
        out.writelines(f"{json.dumps(asdict(document))}\n" for document in documents)
    train_termhood.main([str(folder), "--out", str(folder / "weights")])
    stored = safetensors.numpy.load_file(folder / "weights")
    return dict(zip(stored["buckets"].tolist(), stored["weights"].tolist(), strict=True))


def test_it_learns_what_titles_hold_and_reads_no_keyphrase(sample, tmp_path, monkeypatch):
    monkeypatch.setattr(train_termhood, "SETS", {"sample": ("train", 0, 100)})
    added = " The tide table is on the notice board."
    documents = [replace(d, title=f"{d.title}: a tide table", text=d.text + added) for d in sample]
    weights = learned(documents, tmp_path / "labelled")

    def termhood(phrase):
        return sum(weights.get(bucket, 0) for bucket in buckets_of(kptk.phrase_key(phrase)))

    assert termhood("tide table") > termhood("zorblat") == 0 > termhood("notice board")
    assert learned([replace(d, keyphrases=()) for d in documents], tmp_path / "bare") == weights
