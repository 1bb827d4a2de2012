"""The part of a model that gives subjects: its vocabulary, catalogue, classifier and rankers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from keyphrase_toolkit.core.errors import SettingError, spelled
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.core.settings import default_embedding_model
from keyphrase_toolkit.core.vocabulary import Vocabulary
from keyphrase_toolkit.index.embedding import load_embedder
from keyphrase_toolkit.index.static_embedding import load_static_embedder
from keyphrase_toolkit.ranking.candidates import Candidates
from keyphrase_toolkit.ranking.extractor import PipelineExtractor
from keyphrase_toolkit.ranking.pipeline import Pipeline
from keyphrase_toolkit.ranking.selection import Shortlist, Size, expected_f1
from keyphrase_toolkit.ranking.steering.subjects import SUBJECTS, SubjectPipelines
from keyphrase_toolkit.ranking.steering.terms import index_of
from keyphrase_toolkit.storage.folder import FolderWriter, SavedFolder
from keyphrase_toolkit.supervised.built_in.ranker import Ranker
from keyphrase_toolkit.supervised.subjects.catalogue import Catalogue, ones_at
from keyphrase_toolkit.supervised.subjects.classifier import Classifier
from keyphrase_toolkit.supervised.subjects.features import SubjectParts
from keyphrase_toolkit.text.languages import Language

PRESETS = ("fast", "default")
"""Each has a ranker, which corrects that of the one before."""

_MOST_DECIDED = 15


@dataclass(frozen=True)
class Rankers:
    """A scorer. Each ranker's log-odds are the offset of the next."""

    rankers: Sequence[Ranker]

    def __call__(self, candidates: Candidates) -> np.ndarray:
        return expit(self.log_odds(candidates))

    def log_odds(self, candidates: Candidates) -> np.ndarray:
        log_odds = candidates["rough_log_odds"]
        for ranker in self.rankers:
            if ranker.features:  # one that had nothing to learn from has none
                log_odds = ranker.log_odds(candidates.with_columns(log_odds=log_odds))
        return log_odds


@dataclass(frozen=True, eq=False)
class SubjectModel:
    """Terms are numbered as the vocabulary has them for the model's language."""

    vocabulary: Vocabulary
    language: Language
    catalogue: Catalogue
    classifier: Classifier
    rankers: tuple[Ranker, ...] = ()

    @classmethod
    def read(cls, folder: SavedFolder, language: Language) -> Self:
        classifier, presets = Classifier.read(folder), folder.manifest["subjects"]["presets"]
        return cls(
            Vocabulary.from_json(folder.file("vocabulary").read_bytes()),
            language,
            Catalogue.read(folder, len(classifier.intercepts)),
            classifier,
            tuple(Ranker.load(folder.file(f"subject-ranker-{preset}")) for preset in presets),
        )

    @property
    def presets(self) -> tuple[str, ...]:
        """Those by which it can label."""
        return PRESETS[: len(self.rankers)]

    def write(self, folder: FolderWriter) -> None:
        folder.json("vocabulary", self.vocabulary.to_json())
        self.catalogue.write(folder)
        self.classifier.write(folder)
        for preset, ranker in zip(PRESETS, self.rankers, strict=False):
            folder.file(f"subject-ranker-{preset}", "safetensors", ranker.save)

    def description(self) -> dict[str, Any]:
        given, _, named_too = self.catalogue.records_by_term.T
        return {
            "present_phrases": int(named_too.sum()),
            "absent_phrases": int((given - named_too).sum()),
            "documents": len(self.catalogue),
            "terms": len(self.classifier.intercepts),
            "terms_in_use": int(np.count_nonzero(given)),
            "presets": self.presets,
        }

    def extractor(self, options: Options, preset: str) -> PipelineExtractor:
        """Label with the options' vocabulary, if they have one, and else with the model's."""
        options = replace(options, vocabulary=options.vocabulary or self.vocabulary)
        code, is_fast = self.language.code, preset == "fast"
        parts = SubjectParts(
            self.catalogue,
            self.classifier,
            self.moves_to(options.vocabulary),
            None if is_fast else load_embedder(default_embedding_model(code), options.device),
        )
        embedder = load_static_embedder(default_embedding_model(code, static=True))
        ranking = self.pipeline(preset)
        pipelines = SubjectPipelines(ranking, ranking)
        return PipelineExtractor(options, preset, pipelines, self.language, embedder, parts)

    def pipeline(self, preset: str) -> Pipeline:
        by_transformer = () if preset == "fast" else ("terms_by_transformer",)
        return SUBJECTS.changed(
            sources=(*SUBJECTS.sources, "classified_terms", "neighbours_terms", *by_transformer),
            variants={**SUBJECTS.variants, "source": "learned_source"},
            scorer=Rankers(self.rankers[: PRESETS.index(preset) + 1]),
            deciding=(Shortlist(Size(times=4), itemgetter("score")), expected_f1),
            count=_MOST_DECIDED,
        )

    def moves_to(self, vocabulary: Vocabulary | None) -> csr_array | None:
        """Return 1 where one of the model's terms is, or is replaced by, one of a newer edition."""
        if vocabulary is None or vocabulary.digest == self.vocabulary.digest:
            return None
        row_of = index_of(vocabulary, self.language).row_of
        rows = {id: [row] for id, row in row_of.items()}
        for old, new in vocabulary.replaced:
            rows.setdefault(old, []).append(row_of[new])
        terms = self.vocabulary.for_language(self.language.code)
        moves = ones_at([rows.get(term.id, ()) for term in terms], len(row_of))
        if not moves[np.unique(self.catalogue.subjects.indices)].nnz:
            raise SettingError(
                "the vocabulary has none of the term ids that the model has learned",
                f"Leave out {spelled('vocabulary')}, or give an edition of the model's own",
            )
        return moves
