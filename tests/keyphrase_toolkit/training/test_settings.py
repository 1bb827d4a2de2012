from dataclasses import asdict

import pytest

from keyphrase_toolkit import KptkError
from phrase_bank.generator.settings import PRESET_SETTINGS

DEFAULT, PAPER = PRESET_SETTINGS["default"], PRESET_SETTINGS["paper"]


def test_every_setting_can_be_reached():
    assert DEFAULT.changed_by(asdict(PAPER)) == PAPER
    assert PAPER.changed_by(asdict(DEFAULT)) == DEFAULT


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("s.toml", 'batch_size = 8\ndropout = 0\nschedule = "stepped"'),
        (
            "s.txt",
            '\ufeff# mine\r\nBatch-Size = 8\r\n\r\nDropout = 0.0\r\nschedule = "Stepped"\r\n',
        ),
        ("s.JSON", '\ufeff{"batch size": 8, "dropout": 0, "schedule": "stepped"}'),
    ],
)
def test_files_as_they_are_typed(name, content, tmp_path):
    (tmp_path / name).write_bytes(content.encode())
    changes = {"batch_size": 8, "dropout": 0.0, "schedule": "stepped"}
    assert asdict(DEFAULT.changed_by(tmp_path / name)) == asdict(DEFAULT) | changes


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("learning_rte = 0.1", "no setting 'learning_rte'. Use one of: learning_rate"),
        ("batch_size = 0", "batch_size is 0. Use a whole number, 1 or more"),
        ("batch_size = 1.5", "whole number"),
        ("batch_size = true", "whole number"),
        ("dropout = nan", "from 0 to 0.99"),
        ("clip_norm = inf", "0 or more"),
        ('dropout = "much"', "Use a number"),
        ("absent_only = 1", "true or false"),
        ('precision = "half"', "auto, float32"),
        ("epochs: 3", "line 1.*TOML"),
    ],
)
def test_mistakes_name_the_file_and_the_cause(content, message, tmp_path):
    (tmp_path / "s.toml").write_text(content)
    with pytest.raises(KptkError, match=f"s.toml: .*{message}"):
        DEFAULT.changed_by(tmp_path / "s.toml")
