"""What the tagger's training and the generator's share: data, time and checkpoints."""

import json
import math
import time
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import torch

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.runtime.progress import progress_bar
from keyphrase_toolkit.supervised.backbone import Backbone
from keyphrase_toolkit.supervised.split import Split
from keyphrase_toolkit.text.languages import ENGLISH
from keyphrase_toolkit.training.checkpoints import Checkpoints, Tensors
from keyphrase_toolkit.training.loop import Task, train
from keyphrase_toolkit.training.settings import TrainingSettings

T = TypeVar("T")

# Of a time limit, preparing examples may take this share. On a CPU that is still more of them than
# the rest of the time can learn from.
_SHARE_FOR_EXAMPLES = {"cpu": 0.1, "other": 0.4}
_LEAST_PREPARED = 200
# Validation during a run reads a document for every four that it trains on, within these bounds.
_LEAST_WATCHED, _MOST_WATCHED = 100, 500
# It is rarer where time is short, and where so few documents would choose a step by chance.
_MINUTES_PER_VALIDATION, _DOCUMENTS_PER_VALIDATION = 2, 25


def learning_rate_for(width: int) -> float:
    """Return smaller steps for wider encoders: 0.0002 for MiniLM, the usual 0.00005 for BERT."""
    return min(2e-4 * (384 / width) ** 2, 1e-3)


@dataclass(frozen=True, eq=False)
class TrainingRun:
    """One network's run: `begin`, `prepare`, `train`. Its time counts from when this is made."""

    split: Split
    backbone: Backbone
    preset: str
    checkpoints: Checkpoints
    device: torch.device
    max_minutes: float | None
    progress: bool
    _made: float = field(default_factory=time.monotonic)
    _inputs: dict[str, Any] = field(default_factory=dict)

    def validations(self, wanted: int) -> int:
        most = math.ceil(len(self.split.valid) / _DOCUMENTS_PER_VALIDATION)
        if self.max_minutes is not None:
            most = min(most, math.ceil(self.max_minutes / _MINUTES_PER_VALIDATION))
        return min(wanted, most)

    def watched(self, documents: int) -> int:
        return min(max(documents // 4, _LEAST_WATCHED), _MOST_WATCHED)

    def begin(self, settings: TrainingSettings, first_weights: Tensors) -> None:
        """Refuse to go on with a run that began otherwise."""
        documents = self.split.train + self.split.valid
        self._inputs.update(preset=self.preset, max_minutes=self.max_minutes)
        self._inputs.update(self.backbone.description())
        self._inputs["the first weights"] = _checksum(
            first_weights[name].numpy().tobytes() for name in sorted(first_weights)
        )
        self._inputs["the documents or their labels"] = _checksum(
            json.dumps([d.title, d.text, d.keyphrases]).encode() for d in documents
        )
        # A stored run that names no language is in English.
        language = self.split.language
        self._inputs["language"] = None if language is ENGLISH else language.code
        self.checkpoints.check(settings, self._inputs)

    def prepare(self, examples_of: Callable[[Document], Iterable[T]]) -> tuple[list[T], int]:
        """Return the examples, and how many of the documents there was time for."""
        begun = self.checkpoints.recipe()
        share = _SHARE_FOR_EXAMPLES.get(self.device.type, _SHARE_FOR_EXAMPLES["other"])
        until = math.inf if begun else time.monotonic() + share * self._seconds
        documents = self.split.train[: begun["documents"] if begun else None]
        examples: list[T] = []
        count = 0
        with progress_bar("Preparing", "documents", len(documents), show=self.progress) as bar:
            for count, document in enumerate(documents, start=1):
                examples += examples_of(document)
                bar.update()
                if count >= _LEAST_PREPARED and examples and time.monotonic() > until:
                    break
        return examples, count

    def train(
        self, task: Task, settings: TrainingSettings, documents: int, **options: Any
    ) -> dict[str, Any]:
        """Leave the task's model with its best weights, and return the facts of the run."""
        state = train(
            task,
            settings,
            device=self.device,
            checkpoints=self.checkpoints,
            inputs={**self._inputs, "documents": documents},
            deadline=self._made + self._seconds,
            progress=self.progress,
            **options,
        )
        [best] = [entry for entry in state.log if entry["step"] == state.best_step]
        return {
            "documents": documents,
            "steps": state.steps,
            "epochs": state.log[-1]["epoch"],
            "best_step": state.best_step,
            **{name: figure for name, figure in best.items() if name.startswith("valid_")},
        }

    @property
    def _seconds(self) -> float:
        return math.inf if self.max_minutes is None else 60 * self.max_minutes


def _checksum(parts: Iterable[bytes]) -> int:
    checksum = 0
    for part in parts:
        checksum = zlib.crc32(part, checksum)
    return checksum
