import gzip
import json
from dataclasses import asdict, replace

import numpy as np
import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.settings import DEFAULT_BACKBONES
from keyphrase_toolkit.supervised.training import plan_for
from recipes import divheads_ablations, divheads_full_size, learning_curve


def write_split(path, documents):
    path.parent.mkdir(exist_ok=True)
    with gzip.open(path, "wt") as out:
        out.writelines(json.dumps(asdict(document)) + "\n" for document in documents)
    return path


def test_the_full_size_recipe_has_the_paper_presets_settings():
    plan, shared = plan_for("paper", None, None, None, None), divheads_full_size.SETTINGS
    assert shared.items() <= asdict(plan.tagger).items()
    assert (shared | divheads_full_size.UNITS).items() <= asdict(plan.generator).items()
    assert DEFAULT_BACKBONES["paper"] == divheads_full_size.BACKBONE


@pytest.mark.parametrize(
    ("trained", "scored", "beam"),
    [("kp20k", "nus", "8.2 / 7.0"), ("kptimes", "kptimes", "43.3 / 44.1")],
)
def test_the_full_size_recipe_at_a_tiny_size(
    trained, scored, beam, backbones, indexed, tmp_path, capsys
):
    indexed = [replace(d, keyphrases=[*d.keyphrases[:-1], "local"]) for d in indexed]
    for split, part in (("train", indexed[:200]), ("valid", indexed[200:220])):
        write_split(tmp_path / trained / f"{split}.jsonl.gz", part)
    write_split(tmp_path / scored / "test.jsonl.gz", indexed[220:])
    options = ["--out", tmp_path / "model", "--backbone", backbones["wordpiece"], "--sets", scored]
    options += ["--batch-size", 8, "--learning-rate", 0.01, "--max-steps", 100, "--unit-length", 7]
    divheads_full_size.main(list(map(str, [tmp_path, "--train-set", trained, *options])))
    lines = capsys.readouterr().out.splitlines()[2:]
    assert [float(line.split("|")[2].split(" / ")[0]) > 90 for line in lines[::2]] == [True] * 3
    assert lines[-1] == f"|absent, beam, published|{beam}|{beam}|"


def test_every_ablation_learns_on_the_same_budget(backbones, catalogued, tmp_path, capsys):
    train = write_split(tmp_path / "train.jsonl.gz", catalogued[:200])
    test = write_split(tmp_path / "test.jsonl.gz", catalogued[200:])
    (tmp_path / "s.toml").write_text(
        "units = 3\nunit_length = 12\nlayers = 1\nhide = 0\nepochs = 30\nbatch_size = 8\n"
        "learning_rate = 0.005\nencoder_rate = 1\nprecision = 'float32'"
    )
    options = ["--work", tmp_path, "--steps", 120, "--settings", tmp_path / "s.toml"]
    options += ["--backbone", backbones["wordpiece"]]
    divheads_ablations.main(list(map(str, [train, test, *options])))
    rows = [line.split("|")[1:-1] for line in capsys.readouterr().out.splitlines()[2:]]
    assert [row[0] for row in rows] == list(divheads_ablations.VARIANTS.values())
    assert all(float(row[2].split()[0]) > 50 for row in rows)
    assert ["(" in row[1] for row in rows] == [False, True, True, True]
    for variant in divheads_ablations.VARIANTS:
        folder = tmp_path / f"default-{variant}-copied-0"
        extractor = kptk.SupervisedExtractor.load(folder, memory=False)
        info = extractor.info()["generator"]
        assert (info["settings"]["variant"], info["training"]["steps"]) == (variant, 120)
    results = list(extractor.label(catalogued[200:]))
    assert rows[-1][1].startswith(f"{kptk.evaluate(results, catalogued[200:])['absent F1@M']:.1f} ")
    assert rows[-1][7] == f"{np.mean([len(result.absent) for result in results]):.1f}"
    assert all(1 <= float(row[6]) <= 3 for row in rows[:3])


def test_each_seed_and_start_of_the_heads_has_a_model(backbones, catalogued, tmp_path, capsys):
    train = write_split(tmp_path / "train.jsonl.gz", catalogued[:20])
    test = write_split(tmp_path / "test.jsonl.gz", catalogued[20:25])
    (tmp_path / "s.toml").write_text("units = 2\nunit_length = 12\nlayers = 1\nvalidations = 1")
    options = ["--work", tmp_path, "--steps", 1, "--settings", tmp_path / "s.toml", "--seeds", 3, 4]
    options += ["--preset", "paper", "--variants", "divheads", "--heads", "copied", "independent"]
    options += ["--decodings", "greedy", "--backbone", backbones["wordpiece"]]
    divheads_ablations.main(list(map(str, [train, test, *options])))
    names = [line.split("|")[1] for line in capsys.readouterr().out.splitlines()[2:]]
    assert names == ["DivHeads, copied", "DivHeads, independent"]
    manifests = [json.loads(f.read_text()) for f in sorted(tmp_path.glob("*/manifest.json"))]
    settings = [manifest["generator"]["settings"] for manifest in manifests]
    assert [(s["heads"], s["seed"], s["learning_rate"]) for s in settings] == [
        (heads, seed, 3e-5) for heads in ("copied", "independent") for seed in (3, 4)
    ]


def test_seeds_are_averaged_and_do_not_multiply_the_documents():
    def runs(*scores):
        return [divheads_ablations.Run({"F1": np.full(4, s)}, {"distinct": s / 10}) for s in scores]

    first = runs(10.0, 10.0, 10.0)
    assert divheads_ablations.cells(first, first) == ["10.0 ± 0.0", "1.0"]
    # Two of the 16 ways to sign four equal gaps are as far from zero.
    assert divheads_ablations.cells(runs(20.0, 30.0, 40.0), first) == ["30.0 ± 10.0 (0.12)", "3.0"]


def test_the_learning_curve(backbones, indexed, small_tagger, tmp_path, capsys):
    train = write_split(tmp_path / "train.jsonl.gz", indexed[:200])
    test = write_split(tmp_path / "test.jsonl.gz", indexed[200:])
    (tmp_path / "s.json").write_text(json.dumps(small_tagger | {"max_steps": 40}))
    options = ["--work", tmp_path, "--sizes", 4, 100, "--silver-documents", 40]
    options += ["--settings", tmp_path / "s.json", "--backbone", backbones["wordpiece"]]
    learning_curve.main(list(map(str, [train, test, *options])))
    rows = [line.split("|")[1:-1] for line in capsys.readouterr().out.splitlines()[2:]]
    assert [row[0] for row in rows] == ["0", "4", "100"]
    few, many = (float(row[1].split(" / ")[1]) for row in rows[1:])
    assert few < many
    extractor = kptk.SupervisedExtractor.load(tmp_path / "gold-100")
    assert extractor.info()["tagger"]["training"]["documents"] == 90
    direct = kptk.evaluate(extractor.label(indexed[200:]), indexed[200:])["present F1@M"]
    assert many == round(direct, 1)
