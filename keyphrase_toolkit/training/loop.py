"""Steps, validation and the best weights. A run that is stopped and resumed ends the same."""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import asdict
from statistics import fmean
from typing import Any, Protocol

import numpy as np
import torch

from keyphrase_toolkit.core.errors import ModelError
from keyphrase_toolkit.runtime.device import autocast
from keyphrase_toolkit.runtime.progress import progress_bar
from keyphrase_toolkit.training.checkpoints import Checkpoints, RunState, Tensors
from keyphrase_toolkit.training.schedule import Schedule, seeded
from keyphrase_toolkit.training.settings import TrainingSettings

Merit = Callable[[Mapping[str, float]], float]

_CHECKPOINT_SECONDS = 120
_TIMED_STEPS = 16
# The rest of a time limit is for validation and checkpoints.
_SHARE_FOR_STEPS = 0.9


class Task(Protocol):
    """A model and its examples."""

    model: torch.nn.Module
    lengths: list[int]
    """One for each training example."""

    def initialise(self) -> None:
        """Set the first weights, if the model lacks them. A resumed run does not call this."""
        return

    def loss(self, rows: np.ndarray, random: np.random.Generator) -> torch.Tensor: ...

    def validate(self) -> dict[str, float]:
        """Return metrics for the log, with `valid_loss` among them."""


def _low_loss(metrics: Mapping[str, float]) -> float:
    return -metrics["valid_loss"]


def train(
    task: Task,
    settings: TrainingSettings,
    *,
    device: torch.device,
    checkpoints: Checkpoints,
    inputs: Mapping[str, Any],
    deadline: float = math.inf,
    merit: Merit = _low_loss,
    rate_factors: Mapping[str, float] | None = None,
    progress: bool = True,
) -> RunState:
    """Train, or go on from the checkpoint, and leave the model with its best weights.

    `inputs` tells this run from others with the same settings. `deadline`, by `time.monotonic`,
    only settles the number of steps of a new run. The checkpoint stays until the caller, having
    stored the model, discards it. The best weights are those whose metrics have the most `merit`.
    `rate_factors` multiplies the learning rate of the model's direct parts, by name.
    """
    checkpoints.check(settings, inputs)
    recipe = {**asdict(settings), **inputs}
    run = _Run(task, settings, device, checkpoints, recipe, merit, rate_factors or {})
    if checkpoints.recipe() is None:
        run.begin(deadline)
    else:
        run.resume()
    run.finish(progress)
    return run.state


class _Run:
    def __init__(
        self,
        task: Task,
        settings: TrainingSettings,
        device: torch.device,
        checkpoints: Checkpoints,
        recipe: dict[str, Any],
        merit: Merit,
        rate_factors: Mapping[str, float],
    ) -> None:
        self._merit, self._rate_factors = merit, rate_factors
        self._task, self._settings, self._device = task, settings, device
        self._checkpoints, self._recipe = checkpoints, recipe
        self._model = task.model.to(device)
        self._optimiser = self._new_optimiser()
        self._schedule = Schedule(task.lengths, settings)
        self._best: Tensors = {}
        self.state = RunState(self._schedule.most_steps)

    def begin(self, deadline: float) -> None:
        with seeded(self._settings.seed, 0, self._device):
            self._task.initialise()
        if deadline < math.inf:
            self.state.steps = self._steps_until(deadline)
        self._save()

    def resume(self) -> None:
        with self._checkpoints.restoring() as (self.state, parts):
            self._model.load_state_dict(parts["weights"])
            self._best = parts["best"]
            optimiser = self._optimiser.state_dict()
            for name, tensor in parts["optimiser"].items():
                place, kind = name.split(".")
                optimiser["state"].setdefault(int(place), {})[kind] = tensor
            self._optimiser.load_state_dict(optimiser)

    def finish(self, progress: bool) -> None:
        state, saved_at = self.state, time.monotonic()
        with progress_bar("Training", "steps", state.steps, show=progress, done=state.done) as bar:
            while state.done < state.steps:
                started = time.monotonic()
                try:
                    loss = self._gradients(state.done)
                except (KeyboardInterrupt, SystemExit):
                    self._save()  # the weights are whole here, as they are not within an update
                    raise
                self._update(self._schedule.learning_rate(state.done, state.steps))
                state.losses.append(loss)
                state.done += 1
                state.seconds += time.monotonic() - started
                if self._schedule.validates_after(state.done, state.steps):
                    self._validate()
                    bar.set_postfix(valid_loss=state.log[-1]["valid_loss"], refresh=False)
                if not state.losses or time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                    self._save()
                    saved_at = time.monotonic()
                bar.update()
        self._model.load_state_dict(self._best)
        self._model.eval()

    def _gradients(self, step: int) -> float:
        self._model.train()
        self._optimiser.zero_grad()
        with seeded(self._settings.seed, step + 1, self._device) as random:
            with autocast(self._device, self._settings.precision):
                loss = self._task.loss(self._schedule.batch(step), random)
            loss.backward()
        return self._finite(loss.item())

    def _finite(self, loss: float) -> float:
        if not math.isfinite(loss):
            self._checkpoints.discard()
            raise ModelError(
                f"training diverged after {self.state.done} steps: the loss is {loss}",
                "Set a lower learning_rate",
            )
        return loss

    def _update(self, learning_rate: float) -> None:
        if self._settings.clip_norm:
            torch.nn.utils.clip_grad_norm_(self._model.parameters(), self._settings.clip_norm)
        for group in self._optimiser.param_groups:
            group["lr"] = learning_rate * group["factor"]
        self._optimiser.step()

    def _validate(self) -> None:
        state = self.state
        self._model.eval()
        with torch.no_grad(), autocast(self._device, self._settings.precision):
            metrics = self._task.validate()
        self._finite(metrics["valid_loss"])
        entry = {
            "step": state.done,
            "epoch": round(state.done / self._schedule.steps_per_epoch, 2),
            "seconds": round(state.seconds, 1),
            "learning_rate": self._optimiser.param_groups[0]["lr"],
            "loss": fmean(state.losses),
            **metrics,
        }
        if all(self._merit(entry) > self._merit(earlier) for earlier in state.log):
            self._best, state.best_step = self._copy_of_weights(), state.done
        state.log.append(entry)
        state.losses = []

    def _steps_until(self, deadline: float) -> int:
        """Return how many steps fit, by timing a few and undoing them so the run is repeatable."""
        first, times = self._copy_of_weights(), list[float]()
        give_up = time.monotonic() + (deadline - time.monotonic()) / 10
        while len(times) < 2 or (len(times) <= _TIMED_STEPS and time.monotonic() < give_up):
            started = time.monotonic()
            self._gradients(len(times))
            self._update(0.0)
            times.append(time.monotonic() - started)
        self._model.load_state_dict(first)
        self._optimiser = self._new_optimiser()
        seconds = _SHARE_FOR_STEPS * (deadline - time.monotonic())
        return min(max(int(seconds / fmean(times[1:])), 1), self._schedule.most_steps)

    def _save(self) -> None:
        moments = self._optimiser.state_dict()["state"]
        parts = {
            "weights": self._model.state_dict(),
            "best": self._best,
            "optimiser": {
                f"{place}.{kind}": tensor
                for place, tensors in moments.items()
                for kind, tensor in tensors.items()
            },
        }
        self._checkpoints.save(self._recipe, self.state, parts)

    def _copy_of_weights(self) -> Tensors:
        return {name: t.to("cpu", copy=True) for name, t in self._model.state_dict().items()}

    def _new_optimiser(self) -> torch.optim.AdamW:
        by_factor: dict[float, list[torch.nn.Parameter]] = {1.0: []}
        for name, parameter in self._model.named_parameters():
            factor = self._rate_factors.get(name.partition(".")[0], 1.0)
            by_factor.setdefault(factor, []).append(parameter)
        groups = [{"params": group, "factor": factor} for factor, group in by_factor.items()]
        return torch.optim.AdamW(groups, weight_decay=self._settings.weight_decay, fused=True)
