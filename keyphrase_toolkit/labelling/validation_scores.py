"""A new model's scores on its validation documents, and the unsupervised tier's beside them."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import KptkWarning, ModelError
from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.core.settings import DEFAULT_TOP_K
from keyphrase_toolkit.labelling.assessment import evaluate
from keyphrase_toolkit.supervised.findings import Finding, Request
from keyphrase_toolkit.supervised.model import SupervisedModel
from keyphrase_toolkit.supervised.split import Split

MEASURES = ("present F1@5", "present F1@10", "present F1@M", "absent R@10", "absent F1@M")

# The unsupervised tier's bank learns from this many of the training texts, and the validation
# ones. More would add minutes, and well under a point.
_BANK_DOCUMENTS = 2000


def supervised_scores(model: SupervisedModel, findings: Sequence[Finding]) -> dict[str, float]:
    """Only for the kinds of phrase that the model gives."""
    decided = Request(model.parts, ranked=model.preset != "paper")
    filled = replace(decided, top_k=DEFAULT_TOP_K, absent_k=DEFAULT_TOP_K)
    valid = [own.document for own in findings]
    at_m, at_k = (
        _scores([own.phrases(model, request) for own in findings], valid, model.language)
        for request in (decided, filled)
    )
    gives = {"present": model.tagger, "absent": model.generator or model.memory}
    return {
        measure: at_m[measure] if measure.endswith("M") else at_k[measure]
        for measure in at_m
        if gives[measure.split()[0]]
    }


def unsupervised_scores(split: Split, progress: bool) -> dict[str, dict[str, float]]:
    from keyphrase_toolkit.labelling.unsupervised import label
    from phrase_bank.bank import PhraseBank

    texts = split.valid + split.train[:_BANK_DOCUMENTS]
    language = split.language.code
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", KptkWarning)  # the split has counted other languages
            bank = PhraseBank.build(texts, language=language, embed_rare=False, progress=progress)
            results = list(label(split.valid, bank=bank, absent_k=DEFAULT_TOP_K, progress=progress))
    except ModelError as error:  # the model is saved, and a backbone in a folder needs no network
        message = f"the unsupervised tier is not scored: {error.cause}."
        warnings.warn(message, KptkWarning, stacklevel=3)
        return {}
    return {
        "unsupervised": _scores([result.keyphrases for result in results], split.valid, language)
    }


def _scores(
    lists: Sequence[Sequence[Keyphrase]], gold: Sequence[Document], language: str
) -> dict[str, float]:
    """Without those of a kind that no document has."""
    figures = evaluate(lists, gold, language=language, progress=False).figures
    return {measure: figures[measure] for measure in MEASURES if measure in figures}
