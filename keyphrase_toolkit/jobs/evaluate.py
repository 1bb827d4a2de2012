"""Evaluation of whole files and corpora, as the commands do it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.keyphrase import Prediction
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.core.settings import check_count, default_embedding_model
from keyphrase_toolkit.corpus.predictions import PredictionSource, read_predictions
from keyphrase_toolkit.corpus.reading import Source
from keyphrase_toolkit.corpus.vocabulary import VocabularySource, read_options
from keyphrase_toolkit.evaluation.comparison import Comparison, compare_systems
from keyphrase_toolkit.evaluation.convention import Convention, choose_convention
from keyphrase_toolkit.evaluation.scoring import Evaluation, Evaluator
from keyphrase_toolkit.jobs.labels_file import as_corpus
from keyphrase_toolkit.jobs.term_ids import as_terms, gold_ids
from keyphrase_toolkit.ranking.steering.labels import PreferredLabels
from keyphrase_toolkit.text.language import LanguageChoice
from keyphrase_toolkit.text.languages import Language, language_for
from keyphrase_toolkit.text.languages.detection import language_of_most, reading_of

Model = str | PathLike[str]


def evaluate(
    predictions: PredictionSource,
    gold: Source,
    *,
    convention: str = "default",
    padded: bool | None = None,
    average: str | None = None,
    skip_empty: bool | None = None,
    match: str = "stems",
    semantic: bool = False,
    embedding_model: Model | None = None,
    language: str | None = None,
    vocabulary: VocabularySource | None = None,
    vocabulary_only: bool = False,
    progress: bool = True,
) -> Evaluation:
    """Score predictions against labelled documents.

    Where both have term ids, or there is a vocabulary, the figures include "terms F1@5" and
    "terms nDCG@5".

    Args:
        predictions: A file, the results of `label`, a dictionary from ids to lists of phrases, or
            one list for each document in order.
        gold: Whatever `read_corpus` takes.
        convention: "default", "autokeygen" or "divheads".
        padded, average, skip_empty: Each changes one choice of the convention.
        match: "stems" for the frozen scoring key, or "concept" for dictionary forms.
        semantic: Whether to add the measures by meaning, with `embedding_model` if it is given.
        language: The gold's language, or several. By default each document's is found, unless
            its record names it.
        vocabulary: Maps the gold and the predictions to its preferred terms.
        vocabulary_only: Whether to drop the phrases that are not terms.
        progress: Whether to show a progress bar.

    >>> gold = [{"text": "Heat pumps warm a house.", "keyphrases": ["heat pump", "house"]}]
    >>> evaluate([["heat pumps"]], gold)["present R@5"]
    50.0
    """
    chosen = choose_convention(convention, padded, average, skip_empty, match)
    steering = read_options(vocabulary=vocabulary, vocabulary_only=vocabulary_only)
    predicted = read_predictions(predictions)
    evaluator, labels = _evaluator(
        gold, predicted, chosen, semantic, embedding_model, language, steering
    )
    return evaluator.score(as_terms(predicted, labels), progress=progress)[0]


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
    match: str = "stems",
    embedding_model: Model | None = None,
    language: str | None = None,
    vocabulary: VocabularySource | None = None,
    vocabulary_only: bool = False,
    progress: bool = True,
) -> Comparison:
    """Return A minus B on each measure, with a bootstrap interval and a permutation test.

    Args:
        a, b: Two systems' predictions. These and the other arguments are as for `evaluate`.
        measures: Names such as "all F1@10"; by default present F1@5 and F1@10, and absent R@10.
        seed: Seeds the resampling.

    >>> gold = [{"text": "Heat pumps warm a house.", "keyphrases": ["heat pump", "house"]}] * 2
    >>> result = compare([["heat pump"]] * 2, [["warm"]] * 2, gold, measures="present R@5")
    >>> result["present R@5"].difference
    50.0
    """
    check_count("seed", seed)
    chosen = choose_convention(convention, padded, average, skip_empty, match)
    names: Sequence[str] = [measures] if isinstance(measures, str) else list(measures)
    semantic = any(name.lower().lstrip().startswith(("soft", "repetition")) for name in names)
    steering = read_options(vocabulary=vocabulary, vocabulary_only=vocabulary_only)
    first, second = read_predictions(a), read_predictions(b)
    evaluator, labels = _evaluator(
        gold, first + second, chosen, semantic, embedding_model, language, steering
    )
    of_a, of_b = as_terms(first, labels), as_terms(second, labels)
    return compare_systems(evaluator, of_a, of_b, names, seed=seed, progress=progress)


def _evaluator(
    gold: Source,
    predictions: Sequence[Prediction],
    convention: Convention,
    semantic: bool,
    model: Model | None,
    language: str | None,
    steering: Options,
) -> tuple[Evaluator, PreferredLabels]:
    records = list(as_corpus(gold).records())
    documents = [record.document for record in records]
    choice = LanguageChoice.of(language)
    usual = choice.first if choice.is_one else language_of_most(documents)
    chosen = language_for(usual if usual in choice else choice.first)
    languages = [_language_of(document, choice, chosen, convention) for document in documents]
    name = str(model or default_embedding_model(chosen.code)) if semantic or model else None
    if steering.vocabulary:
        how = "terms only" if steering.vocabulary_only else "with a vocabulary"
        convention = replace(convention, name=f"{convention.name}, {how}")
    labels = PreferredLabels(steering, chosen)
    term_ids = gold_ids(records, predictions, steering.vocabulary, labels)
    return Evaluator(labels.relabelled(documents), convention, name, languages, term_ids), labels


def _language_of(
    document: Document, choice: LanguageChoice, usual: Language, convention: Convention
) -> Language:
    """It comes from the gold alone, so that every system is scored on the same terms."""
    # The scoring key is one in all the languages that have spaces.
    is_alike = convention.match == "stems" and document.title.isascii() and document.text.isascii()
    if is_alike or not document.keyphrases or (choice.is_one and not document.language):
        return usual
    return language_for(reading_of(document, choice, usual.code).text)
