"""From a stored generator and documents to phrases."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
import torch

from keyphrase_toolkit.core.errors import StorageError, first_line
from keyphrase_toolkit.runtime.progress import batches
from keyphrase_toolkit.text.analysis import Analysis
from phrase_bank.generator.beam import BeamSearch, Hypothesis
from phrase_bank.generator.lexicon import START, START_ABSENT
from phrase_bank.generator.model import EncoderDecoder
from phrase_bank.generator.stored import StoredGenerator
from phrase_bank.parts import Generated

_BATCH = 16
# Below this a phrase's votes hardly count, and the beam can stop early.
_LEAST_PROBABILITY = 0.001


class PhraseGenerator:
    def __init__(
        self, stored: StoredGenerator, boost: float, *, whole_beam: bool, device: str = "cpu"
    ) -> None:
        """The paper takes a beam's width of phrases; we take all that are likely enough."""
        self._most = stored.settings.beam_width if whole_beam else None
        self._settings, self._vocabulary = stored.settings, stored.vocabulary
        self._model = _model_of(stored, device)
        self._beam = BeamSearch(
            model=self._model,
            start=START_ABSENT if self._settings.absent_only else START,
            width=self._settings.beam_width,
            max_words=self._settings.max_words,
            boost=boost,
            least_probability=0 if whole_beam else _LEAST_PROBABILITY,
            **{
                name: torch.from_numpy(self._vocabulary.flags(name)).to(device)
                for name in ("written", "opens", "closes")
            },
        )

    @torch.inference_mode()
    def generate(self, documents: Sequence[Analysis]) -> list[list[Generated]]:
        """Best first by mean log-probability, which does not favour short phrases."""
        texts = [self._vocabulary.encode(document.forms) for document in documents]
        found: dict[int, list[Generated]] = {}
        for rows in batches(sorted(range(len(texts)), key=lambda i: len(texts[i])), _BATCH):
            words = self._model.padded([texts[i][: self._settings.input_words] for i in rows])
            in_document = torch.stack([self._words_among(texts[i]) for i in rows])
            hypotheses = self._beam.search(self._model.encode(words), in_document)
            found.update(zip(rows, map(self._phrases, hypotheses), strict=True))
        return [found[row] for row in range(len(texts))]

    def _words_among(self, text: np.ndarray) -> torch.Tensor:
        counts = np.bincount(text, minlength=len(self._vocabulary))[: self._vocabulary.outputs]
        return torch.from_numpy(counts > 0).to(self._model.device) & self._beam.written

    def _phrases(self, hypotheses: list[Hypothesis]) -> list[Generated]:
        language = self._vocabulary.language
        phrases: dict[str, Generated] = {}
        for words, score in sorted(
            hypotheses, key=lambda h: -h.log_probability / (len(h.words) + 1)
        ):
            forms = [self._vocabulary.spellings[word] for word in words]
            keys = list(filter(None, map(language.word_key, forms)))
            if not _repeats_a_word(keys):
                text = language.join(forms)
                # Written with no spaces, the words may read as others.
                key = " ".join(keys) if language.spaced else language.phrase_key(text)
                text, _, before = phrases.get(key) or (text, key, 0)
                phrases[key] = Generated(text, key, before + math.exp(score))
        return list(phrases.values())[: self._most]


def _repeats_a_word(keys: list[str]) -> bool:
    """The beam cannot see one in "network networks" or "user-user". "Peer-to-peer" may pass."""
    stems = [stem for key in keys for stem in set(key.split())]
    in_order = " ".join(keys).split()
    return len(stems) > len(set(stems)) or any(a == b for a, b in pairwise(in_order))


@lru_cache(maxsize=2)
def _model_of(stored: StoredGenerator, device: str) -> EncoderDecoder:
    """Kept, since `kptk.extract` makes an extractor for each call."""
    with torch.random.fork_rng([]):
        model = EncoderDecoder(stored.vocabulary, stored.settings)
    try:
        model.load_state_dict({name: torch.tensor(w) for name, w in stored.weights.items()})
    except RuntimeError as error:
        raise StorageError(
            f"the bank's generator does not fit its settings: {first_line(error)}",
            "Restore the bank from a copy, or run `kptk bank train-generator` again",
        ) from error
    return model.to(device).eval()
