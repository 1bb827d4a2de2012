import gzip
import json
from dataclasses import asdict

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.settings import DEFAULT_BACKBONES
from keyphrase_toolkit.supervised.tagger.settings import PRESET_SETTINGS
from recipes import divheads_full_size, learning_curve


def write_split(path, documents):
    path.parent.mkdir(exist_ok=True)
    with gzip.open(path, "wt") as out:
        out.writelines(json.dumps(asdict(document)) + "\n" for document in documents)
    return path


def test_the_full_size_recipe_has_the_paper_presets_settings():
    assert divheads_full_size.SETTINGS.items() <= asdict(PRESET_SETTINGS["paper"]).items()
    assert DEFAULT_BACKBONES["paper"] == divheads_full_size.BACKBONE


def test_the_full_size_recipe_at_a_tiny_size(backbones, indexed, tmp_path, capsys):
    for split, part in (("train", indexed[:200]), ("valid", indexed[200:220])):
        write_split(tmp_path / "kp20k" / f"{split}.jsonl.gz", part)
    write_split(tmp_path / "nus" / "test.jsonl.gz", indexed[220:])
    options = ["--out", tmp_path / "model", "--backbone", backbones["wordpiece"], "--sets", "nus"]
    options += ["--batch-size", 8, "--learning-rate", 0.01, "--max-steps", 100]
    divheads_full_size.main(list(map(str, [tmp_path, *options])))
    ours, published = capsys.readouterr().out.splitlines()[2:]
    assert float(ours.split("|")[2].split(" / ")[0]) > 90
    assert published == "|published|48.6 / 43.1|48.6 / 43.1|"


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
    own = kptk.evaluate(extractor.label(indexed[200:]), indexed[200:])["present F1@M"]
    assert many == round(own, 1)
