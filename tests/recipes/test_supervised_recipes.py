import gzip
import json
from dataclasses import asdict, replace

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
        info = kptk.SupervisedExtractor.load(tmp_path / variant).info()["generator"]
        assert (info["settings"]["variant"], info["training"]["steps"]) == (variant, 120)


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
