"""The model under review: its suggestions, fitting it again, and saving it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.core.settings import DEFAULT_TOP_K
from keyphrase_toolkit.jobs.train import train
from keyphrase_toolkit.reviewing.labels import Judgement
from keyphrase_toolkit.supervised.correction.learner import Learner

# A fit takes longer as the labels grow, and one more document changes it less.
_ALWAYS_FITTED, _GROWTH = 50, 1.1


class Student:
    def __init__(self, options: Options) -> None:
        self.options = options
        count: dict[str, Any] = {"subjects" if options.vocabulary else "top_k": DEFAULT_TOP_K}
        self._learner = Learner(replace(options, **count))
        self._learned: list[Document] = []
        self.extractor = self._learner.extractor([])

    def learn(self, judgements: Sequence[Judgement]) -> None:
        documents = [judgement.labelled() for judgement in judgements if judgement.teaches]
        known = len(self._learned)
        can_wait = _ALWAYS_FITTED <= known <= len(documents) < _GROWTH * known
        if not can_wait and documents != self._learned:
            self.extractor, self._learned = self._learner.extractor(documents), documents

    def suggest(self, document: Document) -> tuple[Keyphrase, ...]:
        return self.extractor.label_batch([document])[0].keyphrases

    def save(self, judgements: Sequence[Judgement], out: Path) -> int:
        """Train as `kptk train --only ranker` does. Returns the number of documents."""
        options = self.options
        if not any(judgement.accepted for judgement in judgements):
            raise CorpusError("there is nothing to learn from yet", "Accept or add a phrase first")
        documents = [judgement.labelled() for judgement in judgements if judgement.teaches]
        train(
            documents,
            out,
            only="ranker",
            init=options.model,
            preset=options.preset,
            language=options.language,
            vocabulary=options.vocabulary,
            device=options.device,
            overwrite=True,
            baseline=False,
            progress=False,
        )
        return len(documents)
