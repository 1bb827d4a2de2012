import gzip
import json
from dataclasses import asdict
from pathlib import Path

import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit.supervised.rescoring import PRIORS
from phrase_bank.presets import Weights
from recipes import fit_weights

MODEL = Path(__file__).parents[1] / "keyphrase_toolkit" / "jobs" / "stored" / "whole-model-v1"


def test_the_search_scores_as_evaluate_does_and_mends_a_bad_weight(sample):
    tuning, documents = fit_weights.TuningSet(sample[:12]), sample[:12]
    tuning.shortlist(Weights())
    scores = kptk.evaluate(kptk.label(documents), documents)
    expected = (scores["present F1@5"] + scores["present F1@10"]) / 2
    assert tuning.figure("present", Weights()) == pytest.approx(expected, abs=0.01)

    bad = Weights(relatedness=0.3, count=5)
    found = fit_weights.coordinate_search([tuning], bad)
    assert found.count / found.relatedness < bad.count / bad.relatedness
    assert tuning.figure("present", found) > tuning.figure("present", bad) + 1


def test_it_prints_every_value_beside_todays(catalogued, tmp_path, capsys):
    splits = dict.fromkeys(fit_weights.WEIGHT_SPLITS, catalogued[200:])
    splits |= {"acm-cr/train": catalogued[:40], "inspec/train": catalogued[40:80]}
    for split, documents in splits.items():
        (tmp_path / split).parent.mkdir(exist_ok=True)
        with gzip.open(tmp_path / f"{split}.jsonl.gz", "wt") as out:
            out.writelines(f"{json.dumps(asdict(document))}\n" for document in documents)
    fit_weights.main([str(tmp_path), "--documents", "2", "--model", str(MODEL)])
    rows = [line.split("|")[1:-1] for line in capsys.readouterr().out.splitlines()]
    values = [row for row in rows if row and row[1] not in ("today", "--:")]
    today = asdict(Weights()) | PRIORS["absent"]
    assert len(today) == 12 + 18
    assert {name: float(value) for name, value, _ in values} == today
    assert float(values[-1][2]) != 0  # the generator's
