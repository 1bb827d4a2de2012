"""From a stored generator to phrases: a beam search with a boost for each document's words."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from keyphrase_toolkit.core.errors import StorageError, first_line
from keyphrase_toolkit.runtime.progress import batches
from keyphrase_toolkit.text.analysis import Analysis
from phrase_bank.generator.lexicon import END, START, START_ABSENT
from phrase_bank.generator.model import Encoded, EncoderDecoder
from phrase_bank.generator.stored import StoredGenerator
from phrase_bank.parts import Generated

_BATCH = 16
# Below this a phrase's votes hardly count, and the beam can stop early.
_LEAST_PROBABILITY = 0.001


class Hypothesis(NamedTuple):
    words: tuple[int, ...]
    log_probability: float
    """Of the words and the end token."""


def boosted(logits: Tensor, in_document: Tensor, boost: float) -> Tensor:
    """Return log-probabilities, after those of the document's words are multiplied by `boost`."""
    return (logits + in_document * math.log(boost)).log_softmax(dim=-1)


@dataclass(frozen=True, kw_only=True)
class BeamSearch:
    """The three masks have a cell for each word that the model scores."""

    model: EncoderDecoder
    start: int
    written: Tensor
    opens: Tensor
    closes: Tensor
    width: int
    max_words: int
    boost: float
    least_probability: float = 0.0

    @torch.inference_mode()
    def search(self, encoded: Encoded, in_document: Tensor) -> list[list[Hypothesis]]:
        """Return the beam's phrases that may end where they do, likeliest first."""
        documents, device = len(in_document), in_document.device
        floor = math.log(self.least_probability) if self.least_probability else -math.inf
        found: list[list[Hypothesis]] = [[] for _ in range(documents)]
        rows = torch.arange(documents, device=device)[:, None]
        words = torch.full((documents, 1, 1), self.start, device=device)
        scores = torch.zeros(documents, 1, device=device)
        state = self.model.first_state(encoded, 1)
        for length in range(self.max_words + 1):
            features, state = self.model.decode(encoded, words[..., -1:], state)
            logits = self.model.logits(features[:, :, 0])
            totals = boosted(logits, in_document[:, None], self.boost).add_(scores[..., None])

            ended = totals[..., END]
            whole = self.closes[words[..., -1]] & (ended > floor)
            cells = (whole.nonzero()[:, 0], words[whole][:, 1:], ended[whole])
            for document, phrase, score in zip(*(c.tolist() for c in cells), strict=True):
                found[document].append(Hypothesis(tuple(phrase), score))
            if length == self.max_words:
                break

            totals += torch.where(self.written if length else self.opens, 0, -math.inf)
            totals.scatter_(2, words, -math.inf)
            scores, best = totals.flatten(1).topk(min(self.width, totals[0].numel()))
            live = int((scores > floor).sum(dim=1).max())
            if not live:
                break
            scores, best = scores[:, :live], best[:, :live]
            beams, next_words = best // totals.shape[2], best % totals.shape[2]
            words = torch.cat([words[rows, beams], next_words[..., None]], dim=-1)
            state = state[0][rows, beams], state[1][rows, beams]
        return [sorted(beam, key=lambda one: (-one.log_probability, one.words)) for beam in found]


class PhraseGenerator:
    def __init__(
        self, stored: StoredGenerator, boost: float, *, whole_beam: bool, device: str = "cpu"
    ) -> None:
        """The paper takes a beam's width of phrases; we take all that are likely enough."""
        self._whole_beam = whole_beam
        self._settings, self._lexicon = stored.settings, stored.lexicon
        self._model = _model_of(stored, device)
        self._beam = BeamSearch(
            model=self._model,
            start=START_ABSENT if self._settings.absent_only else START,
            width=self._settings.beam_width,
            max_words=self._settings.max_words,
            boost=boost,
            least_probability=0 if whole_beam else _LEAST_PROBABILITY,
            **{
                name: torch.from_numpy(self._lexicon.flags(name)).to(device)
                for name in ("written", "opens", "closes")
            },
        )

    @torch.inference_mode()
    def generate(self, documents: Sequence[Analysis]) -> list[list[Generated]]:
        """Return phrases by mean log-probability, which does not favour short ones."""
        texts = [self._lexicon.encode(document.forms) for document in documents]
        found: dict[int, list[Generated]] = {}
        for rows in batches(sorted(range(len(texts)), key=lambda i: len(texts[i])), _BATCH):
            words = self._model.padded([texts[i][: self._settings.input_words] for i in rows])
            in_document = torch.stack([self._words_among(texts[i]) for i in rows])
            hypotheses = self._beam.search(self._model.encode(words), in_document)
            found.update(zip(rows, map(self._phrases, hypotheses), strict=True))
        lists = [found[row] for row in range(len(texts))]
        return list(map(self._best, lists, documents)) if self._whole_beam else lists

    def _best(self, phrases: list[Generated], document: Analysis) -> list[Generated]:
        """Return a beam's width of phrases, in all or of each kind, with their gains."""
        settings, taken, best = self._settings, Counter[bool](), []
        for phrase in phrases:
            kind = settings.each_kind and document.contains(phrase.key, phrase.text)
            taken[kind] += 1
            if taken[kind] <= settings.beam_width:
                gain = math.sqrt(1 + settings.probability_weight * phrase.probability)
                best.append(phrase._replace(gain=gain))
        return best

    def _words_among(self, text: np.ndarray) -> torch.Tensor:
        counts = np.bincount(text, minlength=len(self._lexicon))[: self._lexicon.outputs]
        return torch.from_numpy(counts > 0).to(self._model.device) & self._beam.written

    def _phrases(self, hypotheses: list[Hypothesis]) -> list[Generated]:
        language = self._lexicon.language
        phrases: dict[str, Generated] = {}
        for words, score in sorted(
            hypotheses, key=lambda h: -h.log_probability / (len(h.words) + 1)
        ):
            forms = [self._lexicon.spellings[word] for word in words]
            keys = list(filter(None, map(language.word_key, forms)))
            if not _repeats_a_word(keys):
                text = language.join(forms)
                # Written with no spaces, the words may read as others.
                key = " ".join(keys) if language.spaced else language.phrase_key(text)
                first = phrases.get(key) or Generated(text, key, 0)
                phrases[key] = first._replace(probability=first.probability + math.exp(score))
        return list(phrases.values())


def _repeats_a_word(keys: list[str]) -> bool:
    """Find what the beam cannot: "network networks" or "user-user", but not "peer-to-peer"."""
    stems = [stem for key in keys for stem in set(key.split())]
    in_order = " ".join(keys).split()
    return len(stems) > len(set(stems)) or any(a == b for a, b in pairwise(in_order))


@lru_cache(maxsize=2)
def _model_of(stored: StoredGenerator, device: str) -> EncoderDecoder:
    """Load the network. It is kept, since `kptk.extract` makes an extractor for each call."""
    with torch.random.fork_rng([]):
        model = EncoderDecoder(stored.lexicon, stored.settings)
    try:
        model.load_state_dict({name: torch.tensor(w) for name, w in stored.weights.items()})
    except RuntimeError as error:
        raise StorageError(
            f"the bank's generator does not fit its settings: {first_line(error)}",
            "Restore the bank from a copy, or run `kptk bank train-generator` again",
        ) from error
    return model.to(device).eval()
