"""What each step of a run does. It follows from the seed and the step's number alone.

So a checkpoint need not hold the state of any random generator.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import torch

from keyphrase_toolkit.training.settings import TrainingSettings

# Examples are sorted by length within pools of this many batches, so batches differ by epoch.
_POOL = 50
_ORDER, _STEP = 0, 1


class Schedule:
    def __init__(self, lengths: Sequence[int], settings: TrainingSettings) -> None:
        self._lengths, self._settings = np.asarray(lengths), settings
        self.steps_per_epoch = math.ceil(len(lengths) / settings.batch_size)
        self._epoch, self._batches = 0, self._shuffled(0)

    @property
    def most_steps(self) -> int:
        steps = self._settings.epochs * self.steps_per_epoch
        return min(steps, self._settings.max_steps or steps)

    def batch(self, step: int) -> np.ndarray:
        """Return the rows of the step's examples, which are of similar length."""
        epoch, place = divmod(step, self.steps_per_epoch)
        if epoch != self._epoch:
            self._epoch, self._batches = epoch, self._shuffled(epoch)
        return self._batches[place]

    def learning_rate(self, step: int, steps: int) -> float:
        settings = self._settings
        rising = math.ceil(settings.warm_up * steps)
        if step < rising:
            share = (step + 1) / rising
        elif settings.schedule == "linear":
            share = (steps - step) / (steps - rising)
        else:
            share = settings.decay ** (step // self.steps_per_epoch // settings.decay_epochs)
        return settings.learning_rate * share

    def validates_after(self, done: int, steps: int) -> bool:
        """Return whether to validate now: evenly through the run, and at its end."""
        times = self._settings.validations
        return done * times // steps > (done - 1) * times // steps

    def _shuffled(self, epoch: int) -> list[np.ndarray]:
        size = self._settings.batch_size
        random = np.random.default_rng([self._settings.seed, _ORDER, epoch])
        order = random.permutation(len(self._lengths))
        pools = np.split(order, range(_POOL * size, len(order), _POOL * size))
        order = np.concatenate([p[np.argsort(self._lengths[p], kind="stable")] for p in pools])
        batches = np.split(order, range(size, len(order), size))
        return [batches[i] for i in random.permutation(len(batches))]


@contextmanager
def seeded(seed: int, step: int, device: torch.device) -> Iterator[np.random.Generator]:
    """Seed torch for a step and yield a NumPy generator; restore the random state afterwards."""
    random = np.random.default_rng([seed, _STEP, step])
    number, gpus = int(random.integers(2**63)), [] if device.type == "cpu" else [device]
    with torch.random.fork_rng(gpus, device_type=device.type):
        # `torch.manual_seed` would seed every GPU, and only this one is restored.
        torch.default_generator.manual_seed(number)
        if gpus:
            torch.get_device_module(device).manual_seed(number)
        yield random
