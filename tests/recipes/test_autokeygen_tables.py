import gzip
import json

import pytest

from recipes.autokeygen_tables import main, plainly_merged


def write_split(path, records):
    path.parent.mkdir(exist_ok=True)
    with gzip.open(path, "wt") as out:
        out.writelines(json.dumps(record) + "\n" for record in records)


def test_the_tables_from_a_data_folder(subjects, small_generator, tmp_path, capsys):
    texts = [{"title": document.title, "text": document.text} for document in subjects]
    write_split(tmp_path / "nus" / "train.jsonl.gz", texts)
    # One present phrase; then one that the rule reaches, two more of the bank's, and a stranger.
    gold = ["wind turbine", "solar panel", "heat pump", "rye flour", "moon"]
    text = "The wind turbine is near a panel, which is solar."
    write_split(tmp_path / "nus" / "test.jsonl.gz", [{"text": text, "keyphrases": gold}])
    (tmp_path / "s.json").write_text(json.dumps(small_generator | {"max_steps": 5}))
    options = ["--bank", tmp_path / "bank", "--settings", tmp_path / "s.json"]
    main([*map(str, [tmp_path, *options]), "--train-sets", "nus", "--sets", "nus"])
    printed = capsys.readouterr().out
    assert "|OnlyBank|33.3 / 18.2|33.3 / 18.2|\n|OnlyEmbed|33.3 / 18.2|" in printed
    assert "|OnlyBank|25.0 / 25.0|25.0 / 25.0|\n|no boost|" in printed
    assert "|AutoKeyGen, published|21.8 / 23.3|21.8 / 23.3|" in printed
    assert "|the bank holds|75.0|75.0|\n|the paper's rule reaches|25.0|25.0|" in printed
    assert printed.count("Departures from the paper:\n- the bank has 240 documents") == 3
    assert "took 5 steps on 240 documents" in printed
    assert printed.count("\n|plain merge|") == 2
    plain = plainly_merged(tmp_path / "bank").main.generators["paper"].settings
    assert (plain.each_kind, plain.probability_weight, plain.max_steps) == (False, 0, 5)


def test_missing_data_is_named_before_any_training(tmp_path):
    with pytest.raises(SystemExit, match=r"inspec.test\.jsonl\.gz"):
        main([str(tmp_path), "--bank", str(tmp_path / "bank")])
