import json
import shutil
import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from keyphrase_toolkit import KptkError
from keyphrase_toolkit.runtime.device import choose_device
from keyphrase_toolkit.training.checkpoints import Checkpoints
from keyphrase_toolkit.training.loop import train
from keyphrase_toolkit.training.schedule import Schedule, seeded
from keyphrase_toolkit.training.settings import TrainingSettings

SETTINGS = TrainingSettings(epochs=6, batch_size=8, learning_rate=0.05, validations=3)


class Line:
    """Fits y = 3x, through dropout and noise so that both random generators matter."""

    def __init__(self, at_step=lambda step: None, valid_losses=None):
        layers = torch.nn.Linear(1, 16), torch.nn.Dropout(0.1), torch.nn.Linear(16, 1)
        self.model = torch.nn.Sequential(*layers)
        self.lengths = list(range(40))
        self.at_step, self.valid_losses = at_step, valid_losses
        self.calls, self.validated = 0, []

    def initialise(self):
        for weights in self.model.parameters():
            torch.nn.init.normal_(weights, std=0.1)

    def loss(self, rows, random):
        self.calls += 1
        self.at_step(self.calls)
        return self.error(rows / 40 + random.normal(0, 0.01, len(rows)))

    def validate(self):
        self.validated.append(weights_of(self))
        loss = self.valid_losses.pop(0) if self.valid_losses else self.error(np.linspace(0, 1, 9))
        return {"valid_loss": float(loss)}

    def error(self, x):
        x = torch.tensor(x[:, None], dtype=torch.float32, device=self.model[0].weight.device)
        return (self.model(x) - 3 * x).square().mean()


def weights_of(task):
    return torch.cat([w.detach().flatten() for w in task.model.parameters()]).tolist()


def run(task, folder, settings=SETTINGS, device="cpu", inputs=None, **options):
    checkpoints = Checkpoints(folder)
    with checkpoints.reserved():
        where = {"device": choose_device(device), "checkpoints": checkpoints}
        return train(task, settings, inputs=inputs or {"data": 1}, **where, **options)


def log_of(folder):
    entries = map(json.loads, (folder / "log.jsonl").read_text().splitlines())
    return [entry | {"seconds": None} for entry in entries]


def raising(error, when):
    def at_step(step):
        if step == when:
            raise error

    return at_step


@pytest.mark.parametrize("precision", ["auto", "float32"])
def test_it_learns_and_resumes_on_each_device(device, precision, tmp_path):
    settings = replace(SETTINGS, precision=precision, epochs=30)
    with pytest.raises(KeyboardInterrupt):
        run(Line(raising(KeyboardInterrupt, 4)), tmp_path, settings, device)
    run(Line(), tmp_path, settings, device)
    assert [entry["step"] for entry in log_of(tmp_path)] == [50, 100, 150]
    assert log_of(tmp_path)[-1]["valid_loss"] < 0.05


@pytest.mark.parametrize(
    ("error", "when", "steps_left"),
    [
        (KeyboardInterrupt, 1, 30),
        (KeyboardInterrupt, 14, 17),
        (SystemExit, 27, 4),
        (OSError, 17, 20),
    ],
)
def test_a_stopped_run_ends_where_an_unbroken_one_does(error, when, steps_left, tmp_path):
    """OSError stands for a kill: nothing is saved, and the last checkpoint serves."""
    unbroken, resumed = Line(), Line()
    run(unbroken, tmp_path / "unbroken")
    with pytest.raises(error):
        run(Line(raising(error, when)), tmp_path / "broken")
    run(resumed, tmp_path / "broken")
    assert resumed.calls == steps_left
    assert weights_of(resumed) == weights_of(unbroken)
    assert log_of(tmp_path / "broken") == log_of(tmp_path / "unbroken")
    stored = {file.suffix for file in (tmp_path / "broken" / "checkpoint").glob("[!.]*")}
    assert stored == {".json", ".safetensors"}


def test_a_run_that_is_older_than_a_setting_goes_on_with_its_default(tmp_path):
    @dataclass(frozen=True, kw_only=True)
    class Later(TrainingSettings):
        added: int = 0

    preset = Later(**vars(SETTINGS), added=1)
    assert Checkpoints(tmp_path).as_begun(preset) == preset
    with pytest.raises(KeyboardInterrupt):
        run(Line(raising(KeyboardInterrupt, 14)), tmp_path)
    with pytest.raises(KptkError, match="differs in: added"):
        run(Line(), tmp_path, preset)
    begun, resumed = Checkpoints(tmp_path).as_begun(preset), Line()
    run(resumed, tmp_path, begun)
    assert (begun, resumed.calls) == (replace(preset, added=0), 17)


def test_the_seed_decides_and_the_callers_random_state_stays(tmp_path):
    tasks = [Line() for _ in range(3)]
    before = torch.get_rng_state()
    for number, (task, seed) in enumerate(zip(tasks, (1, 1, 2), strict=True)):
        run(task, tmp_path / str(number), replace(SETTINGS, seed=seed))
    assert weights_of(tasks[0]) == weights_of(tasks[1]) != weights_of(tasks[2])
    assert torch.equal(before, torch.get_rng_state())


@pytest.mark.parametrize(("name", "expected"), [("cpu", []), ("cuda", ["saved", "seeded", "back"])])
def test_only_the_gpu_in_use_is_seeded_and_it_is_restored(name, expected, monkeypatch):
    calls = []
    monkeypatch.setattr(torch.cuda, "manual_seed_all", lambda seed: calls.append("all"))
    monkeypatch.setattr(torch.cuda, "manual_seed", lambda seed: calls.append("seeded"))
    monkeypatch.setattr(torch.cuda, "get_rng_state", lambda device: calls.append("saved"))
    monkeypatch.setattr(torch.cuda, "set_rng_state", lambda state, device: calls.append("back"))
    with seeded(0, 0, torch.device(name)):
        pass
    assert calls == expected


def test_the_best_weights_outlast_worse_ones_and_a_stop(tmp_path):
    first, second = Line(raising(KeyboardInterrupt, 25), [2, 1]), Line(valid_losses=[3])
    with pytest.raises(KeyboardInterrupt):
        run(first, tmp_path)
    assert run(second, tmp_path).best_step == 20
    assert weights_of(second) == first.validated[1] != second.validated[0]


def test_a_time_limit_becomes_steps_that_are_stored_and_repeatable(tmp_path, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])

    def a_second(step):
        clock[0] += 1
        raising(KeyboardInterrupt, 20)(step)

    settings, resumed, repeated = replace(SETTINGS, epochs=99), Line(), Line()
    with pytest.raises(KeyboardInterrupt):
        run(Line(a_second), tmp_path / "timed", settings, deadline=50)
    # Five seconds went on timing, and nine tenths of the rest are for steps.
    assert run(resumed, tmp_path / "timed", settings, deadline=9999).steps == 40
    run(repeated, tmp_path / "counted", replace(settings, max_steps=40))
    assert weights_of(resumed) == weights_of(repeated)


def test_another_run_is_not_resumed(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run(Line(raising(KeyboardInterrupt, 5)), tmp_path)
    with pytest.raises(KptkError, match=r"differs in: seed, data.*restart=True"):
        run(Line(), tmp_path, replace(SETTINGS, seed=9), inputs={"data": 2})
    with Checkpoints(tmp_path).reserved(), pytest.raises(KptkError, match="another process"):
        run(Line(), tmp_path)
    [weights] = (tmp_path / "checkpoint").glob("weights.*")
    shutil.copy(tmp_path / "log.jsonl", weights)
    with pytest.raises(KptkError, match=r"damaged: weights.*restart=True"):
        run(Line(), tmp_path)


def test_a_checkpoint_of_an_earlier_release_resumes(tmp_path):
    """Add a folder for a new format; never rebuild an old one."""
    for stored in (Path(__file__).parent / "stored").iterdir():
        resumed, settings = Line(), replace(SETTINGS, precision="float32")
        run(resumed, shutil.copytree(stored, tmp_path / stored.name), settings)
        assert resumed.calls == 17
        assert log_of(tmp_path / stored.name)[-1]["valid_loss"] < 0.3


def test_divergence_is_an_error_that_leaves_no_run_in_the_way(tmp_path):
    task = Line()
    task.error = lambda x: task.model[0].weight.sum() * torch.nan
    with pytest.raises(KptkError, match="diverged after 0 steps"):
        run(task, tmp_path)
    with pytest.raises(KptkError, match="diverged after 10 steps"):
        run(Line(valid_losses=[torch.inf]), tmp_path)
    assert run(Line(), tmp_path, replace(SETTINGS, learning_rate=0.01)).done == 30


@given(st.lists(st.integers(1, 99), min_size=1, max_size=300), st.integers(1, 9))
def test_an_epoch_has_each_example_once(lengths, size):
    schedule = Schedule(lengths, replace(SETTINGS, batch_size=size))
    steps = range(schedule.steps_per_epoch, 2 * schedule.steps_per_epoch)
    batches = [schedule.batch(step).tolist() for step in steps]
    assert sorted(row for batch in batches for row in batch) == list(range(len(lengths)))
    assert max(map(len, batches)) <= size


def test_batches_are_of_like_length_and_differ_by_epoch():
    schedule = Schedule(range(4000), SETTINGS)
    first, second = ([schedule.batch(500 * e + step) for step in range(500)] for e in (0, 1))
    assert np.mean([np.ptp(batch) for batch in first]) < 100  # at random it is about 3,000
    assert {tuple(batch) for batch in first}.isdisjoint(map(tuple, second))


def test_the_two_schedules():
    settings = TrainingSettings(batch_size=1, learning_rate=1, warm_up=0.2)
    linear = Schedule([1], settings)
    assert [linear.learning_rate(step, 10) for step in (0, 1, 2, 6, 9)] == [0.5, 1, 1, 0.5, 0.125]
    stepped = Schedule([1, 1], replace(settings, schedule="stepped", warm_up=0))
    rates = [stepped.learning_rate(step, 60) for step in (0, 11, 12, 24)]
    assert rates == pytest.approx([1, 1, 0.8, 0.64])


def test_another_merit_keeps_other_weights(tmp_path):
    task = Line(valid_losses=[1.0, 3.0, 2.0])
    run(task, tmp_path, merit=lambda figures: figures["valid_loss"])
    assert weights_of(task) == task.validated[1]


def test_a_part_can_have_a_rate_of_its_own(tmp_path):
    started, trained = Line(), Line()
    run(started, tmp_path / "a", replace(SETTINGS, learning_rate=0.0))
    run(trained, tmp_path / "b", rate_factors={"0": 0.0})
    assert torch.equal(trained.model[0].weight, started.model[0].weight)
    assert not torch.equal(trained.model[2].weight, started.model[2].weight)
