"""`.ci/run` makes the real install."""

import subprocess

import pytest

from recipes import install_light


def test_a_folder_that_exists_is_left_alone_and_a_failed_install_leaves_none(tmp_path, monkeypatch):
    def fail(command, **_):
        raise subprocess.CalledProcessError(1, command)

    monkeypatch.setattr(subprocess, "run", fail)
    (tmp_path / "mine.txt").touch()
    for folder, cause in [(tmp_path, "exists"), (tmp_path / "new", "nothing was installed")]:
        monkeypatch.setattr("sys.argv", ["install_light.py", str(folder)])
        with pytest.raises(SystemExit, match=cause):
            install_light.main()
        assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]
