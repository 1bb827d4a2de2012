"""Evaluation of whole files and corpora, as the commands do it."""

from collections.abc import Iterable, Sequence
from os import PathLike

from keyphrase_toolkit.core.convention import Convention, choose_convention
from keyphrase_toolkit.core.languages import language_for
from keyphrase_toolkit.core.languages.census import language_of_most
from keyphrase_toolkit.core.settings import check_count, default_embedding_model
from keyphrase_toolkit.corpus.predictions import PredictionSource, read_predictions
from keyphrase_toolkit.corpus.reading import Source, read_corpus
from keyphrase_toolkit.evaluation.comparison import Comparison, compare_systems
from keyphrase_toolkit.evaluation.scoring import Evaluation, Scorer

Model = str | PathLike[str]


def evaluate(
    predictions: PredictionSource,
    gold: Source,
    *,
    convention: str = "default",
    padded: bool | None = None,
    average: str | None = None,
    skip_empty: bool | None = None,
    semantic: bool = False,
    embedding_model: Model | None = None,
    language: str | None = None,
    progress: bool = True,
) -> Evaluation:
    """Score predictions against labelled documents.

    `predictions` is a file, the results of `label`, a dictionary from ids to lists of phrases, or
    one list for each document in order. `gold` is whatever `read_corpus` takes. `padded`,
    `average` and `skip_empty` change single choices of the convention. `language` defaults to that
    of most of the gold. It chooses the embedding model, and Chinese is matched by characters.
    """
    chosen = choose_convention(convention, padded, average, skip_empty)
    predicted = read_predictions(predictions)
    scorer = _scorer(gold, chosen, semantic, embedding_model, language)
    return scorer.score(predicted, progress=progress)[0]


def compare(
    a: PredictionSource,
    b: PredictionSource,
    gold: Source,
    *,
    measures: str | Iterable[str] = (),
    seed: int = 0,
    convention: str = "default",
    padded: bool | None = None,
    average: str | None = None,
    skip_empty: bool | None = None,
    embedding_model: Model | None = None,
    language: str | None = None,
    progress: bool = True,
) -> Comparison:
    """A minus B on each measure, with a bootstrap interval and a paired permutation test."""
    check_count("seed", seed)
    chosen = choose_convention(convention, padded, average, skip_empty)
    names: Sequence[str] = [measures] if isinstance(measures, str) else list(measures)
    semantic = any(name.lower().lstrip().startswith(("soft", "repetition")) for name in names)
    first, second = read_predictions(a), read_predictions(b)
    scorer = _scorer(gold, chosen, semantic, embedding_model, language)
    return compare_systems(scorer, first, second, names, seed=seed, progress=progress)


def _scorer(
    gold: Source, convention: Convention, semantic: bool, model: Model | None, language: str | None
) -> Scorer:
    documents = list(read_corpus(gold))
    chosen = language_for(language_of_most(documents) if language is None else language)
    name = str(model or default_embedding_model(chosen.code)) if semantic or model else None
    return Scorer(documents, convention, name, chosen)
