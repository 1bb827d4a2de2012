import gzip
import os
import subprocess
import sys

import numpy as np
import pytest

from keyphrase_toolkit import KptkError
from keyphrase_toolkit.storage.atomic import replacing_file
from keyphrase_toolkit.storage.folder import FolderFormat, SavedFolder, save_folder

FORMAT = FolderFormat("box", 1, "Make another")

DIE_AT_STEP = """
import os, pathlib, sys
import numpy as np
from keyphrase_toolkit.storage.folder import FolderFormat, save_folder

steps = iter(range(int(sys.argv[2])))
def die_when_due(event, _):
    if event in ("os.rename", "os.remove") and next(steps, None) is None:
        os._exit(9)
sys.addaudithook(die_when_due)
def write(folder):
    folder.array("a", np.array([2]))
    folder.array("b", np.array([2]))
save_folder(pathlib.Path(sys.argv[1]), FolderFormat("box", 1, ""), {}, write)
"""


def save(path, number, **options):
    def write(folder):
        folder.array("a", np.array([number]))
        folder.array("b", np.array([number]))

    save_folder(path, FORMAT, {}, write, **options)


def stored(path):
    folder = SavedFolder(path, FORMAT)
    return int(folder.array("a")[0]), int(folder.array("b")[0])


def test_a_kill_at_any_step_leaves_one_whole_version(tmp_path):
    seen = set()
    for step in range(20):
        save(tmp_path, 1)
        child = subprocess.run([sys.executable, "-c", DIE_AT_STEP, tmp_path, str(step)])
        seen.add((child.returncode, stored(tmp_path)))
        if child.returncode == 0:
            break
    assert seen == {(9, (1, 1)), (9, (2, 2)), (0, (2, 2))}


SAVE_WHEN_TOLD = """
import pathlib, sys
import numpy as np
from keyphrase_toolkit.storage.folder import FolderFormat, save_folder

def write(folder):
    for name in "ab":
        folder.array(name, np.array([int(sys.argv[2])]))
    print(flush=True)
    sys.stdin.read()
save_folder(pathlib.Path(sys.argv[1]), FolderFormat("box", 1, ""), {}, write)
"""


@pytest.mark.parametrize("name", ["new", "."])
def test_of_two_processes_saving_to_one_new_folder_one_fails(tmp_path, name):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [sys.executable, "-c", SAVE_WHEN_TOLD, tmp_path / name]
    children = {n: subprocess.Popen([*command, str(n)], text=True, **pipes) for n in (1, 2)}
    for child in children.values():
        child.stdout.readline()
    for child in children.values():
        child.stdin.close()
    [winner] = [number for number, child in children.items() if child.wait() == 0]
    assert "another process may have saved it first" in children[3 - winner].stderr.read()
    assert stored(tmp_path / name) == (winner, winner)
    assert len(list(tmp_path.rglob("*.npy"))) == 2


def test_without_overwrite_an_earlier_save_stays(tmp_path):
    save(tmp_path, 1, overwrite=False)
    with pytest.raises(KptkError, match="Nothing was written"):
        save(tmp_path, 2, overwrite=False)
    assert stored(tmp_path) == (1, 1)


def test_an_unchanged_file_is_not_replaced_but_a_damaged_one_is(tmp_path):
    save(tmp_path, 1)
    whole, damaged = sorted(tmp_path.glob("*.npy"))
    damaged.write_bytes(damaged.read_bytes()[:-1] + b"x")
    before = whole.stat().st_ino
    save(tmp_path, 1)
    assert (whole.stat().st_ino, stored(tmp_path)) == (before, (1, 1))


@pytest.mark.skipif(os.name != "posix", reason="Windows syncs no folder")
def test_a_rename_is_followed_by_a_sync_of_its_folder(tmp_path, monkeypatch):
    events = []
    for name in ("rename", "replace"):
        rename = getattr(os, name)
        monkeypatch.setattr(os, name, lambda *a, call=rename: events.append("move") or call(*a))
    monkeypatch.setattr(os, "fsync", lambda file: events.append(os.fstat(file).st_ino))
    save(tmp_path / "box", 1)
    assert events[-2:] == ["move", tmp_path.stat().st_ino]
    save(tmp_path / "box", 2)
    box = (tmp_path / "box").stat().st_ino
    assert events[-4:] == ["move", box, "move", box]
    with replacing_file(tmp_path / "out"):
        pass
    assert events[-2:] == ["move", tmp_path.stat().st_ino]


def test_saving_again_removes_old_files_but_not_the_users(tmp_path):
    save(tmp_path, 1)
    (tmp_path / "notes.txt").write_text("mine")
    save(tmp_path, 2)
    assert len(list(tmp_path.glob("*.npy"))) == 2
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["thesis.txt", "manifest.json"])
def test_somebody_elses_folder_or_file_is_left_alone(tmp_path, name):
    (tmp_path / name).write_text("{}")
    for place in (tmp_path, tmp_path / name):
        with pytest.raises(KptkError, match="exists and is not a box"):
            save(place, 1)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "{}")]


def test_an_interrupted_file_leaves_the_old_one(tmp_path):
    def interrupted():
        with replacing_file(tmp_path / "out") as stream:
            stream.write("new")
            raise KeyboardInterrupt

    (tmp_path / "out").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_gz_name_is_compressed_without_a_date(tmp_path):
    with replacing_file(tmp_path / "new" / "out.gz") as stream:
        stream.write("é")
    content = (tmp_path / "new" / "out.gz").read_bytes()
    assert (gzip.decompress(content).decode(), content[4:8]) == ("é", bytes(4))
