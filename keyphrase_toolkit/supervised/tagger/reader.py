"""A tagger as a whole: what it finds, and how it is stored."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

import torch

from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.storage.folder import FolderWriter, SavedFolder
from keyphrase_toolkit.supervised.backbone import Backbone
from keyphrase_toolkit.supervised.tagger.decoding import PhraseScores, fill
from keyphrase_toolkit.supervised.tagger.inputs import passages_of
from keyphrase_toolkit.supervised.tagger.network import TaggerNetwork
from keyphrase_toolkit.supervised.tagger.settings import TaggerSettings
from keyphrase_toolkit.supervised.weights import read_weights, write_weights
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.training.schedule import seeded


@dataclass(frozen=True, eq=False)
class Tagger:
    backbone: Backbone
    settings: TaggerSettings
    network: TaggerNetwork
    threshold: float
    training: dict[str, Any]

    @classmethod
    def read(cls, folder: SavedFolder, backbone: Backbone, *, ranker: bool) -> Self:
        entry = folder.manifest["tagger"]
        settings = TaggerSettings().changed_by(dict(entry["settings"]))
        with seeded(0, 0, torch.device("cpu")):
            network = TaggerNetwork(backbone.encoder(), ranker=ranker)
        read_weights(folder, "tagger-weights", network)
        return cls(backbone, settings, network, float(entry["threshold"]), dict(entry["training"]))

    def write(self, folder: FolderWriter) -> None:
        write_weights(folder, "tagger-weights", self.network)

    def description(self) -> dict[str, Any]:
        settings = asdict(self.settings)
        return {"threshold": self.threshold, "settings": settings, "training": self.training}

    def phrases(
        self, analyses: Sequence[Analysis], count: int, *, ranked: bool
    ) -> list[list[Keyphrase]]:
        """Each document's best, whatever the threshold."""
        scores = [PhraseScores(analysis, count, ranked=ranked) for analysis in analyses]
        passages = (passages_of(w, self.backbone, self.settings, ranked=ranked) for w in analyses)
        fill(scores, passages, self.network, self.backbone.splitter)
        return [own.phrases() for own in scores]
