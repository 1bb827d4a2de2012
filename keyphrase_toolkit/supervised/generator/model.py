"""A trained generator: its hypotheses for documents, and how it is stored."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

import torch

from keyphrase_toolkit.runtime.progress import batches
from keyphrase_toolkit.storage.folder import FolderWriter, SavedFolder
from keyphrase_toolkit.supervised.backbone import Backbone, read_weights, write_weights
from keyphrase_toolkit.supervised.generator.inputs import Opening, inputs_of
from keyphrase_toolkit.supervised.generator.lexicon import Lexicon
from keyphrase_toolkit.supervised.generator.network import Encoded, GeneratorNetwork
from keyphrase_toolkit.supervised.generator.search import (
    Hypothesis,
    beam_search,
    greedy,
    hypotheses_of,
)
from keyphrase_toolkit.supervised.settings import GeneratorSettings
from keyphrase_toolkit.text.languages import Language
from keyphrase_toolkit.training.schedule import seeded

DOCUMENTS_AT_ONCE = 16


@dataclass(frozen=True, eq=False)
class Generator:
    backbone: Backbone
    settings: GeneratorSettings
    lexicon: Lexicon
    network: GeneratorNetwork
    training: dict[str, Any]

    @classmethod
    def read(cls, folder: SavedFolder, backbone: Backbone, language: Language) -> Self:
        entry = folder.manifest["generator"]
        settings = GeneratorSettings().changed_by(dict(entry["settings"]))
        lexicon = Lexicon.read(folder, backbone.splitter.tokenizer, language)
        with seeded(0, 0, torch.device("cpu")):
            network = GeneratorNetwork(backbone.encoder(), len(lexicon), settings)
        read_weights(folder, "generator-weights", network)
        return cls(backbone, settings, lexicon, network, dict(entry["training"]))

    def write(self, folder: FolderWriter) -> None:
        self.lexicon.write(folder)
        write_weights(folder, "generator-weights", self.network)

    def description(self) -> dict[str, Any]:
        return {"settings": asdict(self.settings), "training": self.training}

    def encode(self, openings: Sequence[Opening]) -> Encoded:
        device = self.network.device
        return self.network.encode(
            inputs_of(openings, self.backbone, self.lexicon, self.settings, device)
        )

    @torch.no_grad()
    def hypotheses(self, openings: Sequence[Opening], beam: int) -> list[list[Hypothesis]]:
        """Return each document's, from a beam of this width."""
        encoded = map(self.encode, batches(openings, DOCUMENTS_AT_ONCE))
        return [found for batch in encoded for found in self.decode(batch, beam)]

    def decode(self, encoded: Encoded, beam: int) -> list[list[Hypothesis]]:
        decoder = self.network.decoder
        found = greedy(decoder, encoded) if beam == 1 else beam_search(decoder, encoded, beam)
        documents = zip(found.tokens.tolist(), found.log_probabilities.tolist(), strict=True)
        return [list(hypotheses_of(*beams)) for beams in documents]
