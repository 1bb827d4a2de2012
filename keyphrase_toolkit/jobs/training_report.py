"""What training tells its user: the data, what was saved, and the validation scores."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import KptkWarning, ModelError
from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.core.settings import DEFAULT_TOP_K
from keyphrase_toolkit.jobs.evaluate import evaluate
from keyphrase_toolkit.ranking.batch import Batch
from keyphrase_toolkit.supervised.model import SupervisedModel
from keyphrase_toolkit.supervised.pipelines import pipelines_of
from keyphrase_toolkit.supervised.split import Split

# With fewer validation documents, differences of several points are chance.
_FEW = 100


def data_lines(summary: Mapping[str, Any]) -> list[str]:
    phrases = summary["present_phrases"] + summary["absent_phrases"]
    present = summary["present_phrases"] / phrases
    origin = "held out" if summary["held_out"] else "given"
    return [
        f"Documents: {summary['documents']:,} to train on, and {summary['valid_documents']:,} "
        f"{origin} for validation.",
        f"Keyphrases: {phrases / summary['documents']:.1f} a document; {present:.0%} present in "
        f"the text and {1 - present:.0%} absent.",
        *(f"Skipped: {count:,} {reason}." for reason, count in summary["skipped"].items()),
    ]


def saved_lines(model: Mapping[str, Any], networks: Sequence[str], out: Path) -> list[str]:
    lines = [f"Saved {out}."]
    for network in networks:
        if network not in model:
            lines.append(f"  {network}: none, as no document has an absent phrase for it to learn.")
            continue
        training = model[network]["training"]
        lines.append(
            f"  {network}: step {training['best_step']:,} of {training['steps']:,} "
            f"({training['epochs']:g} epochs on {training['documents']:,} documents)."
        )
    if memory := model.get("memory"):
        lines.append(f"  memory: {memory['labels']:,} labels of {memory['documents']:,} documents.")
    return lines


def score_lines(facts: Mapping[str, Any], valid: Path, *, against_silver: bool) -> list[str]:
    data, measures = facts["data"], facts["scores"]["supervised"]
    lines = [
        f"Validation scores, on the {data['valid_documents']:,} in {valid}:",
        " " * 14 + "".join(f"{measure:>15}" for measure in measures),
        *(
            f"  {tier:12}" + "".join(f"{scores[measure]:15.1f}" for measure in measures)
            for tier, scores in facts["scores"].items()
        ),
        f"Scores at 5 and 10 are with --top-k {DEFAULT_TOP_K} --absent-k {DEFAULT_TOP_K}. These "
        "documents also tuned the model, which favours it a little.",
    ]
    if against_silver:
        lines.append("Their labels are silver, so the scores show agreement, and not quality.")
    elif data["valid_documents"] < _FEW:
        lines.append("They are few, so a difference of several points may be chance.")
    return lines


MEASURES = ("present F1@5", "present F1@10", "present F1@M", "absent R@10", "absent F1@M")

# The unsupervised tier's bank learns from this many of the training texts, and the validation
# ones. More would add minutes, and well under a point.
_BANK_DOCUMENTS = 2000


def supervised_scores(model: SupervisedModel, batches: Sequence[Batch]) -> dict[str, float]:
    """Score the validation documents, on the kinds of phrase that the model gives."""
    pipelines = pipelines_of(model.parts_for(model.preset), model.rescorers)
    valid = [analysis.document for batch in batches for analysis in batch.analyses]
    at_m, at_k = (
        _scores(
            [found for b in batches for found in pipelines.phrases(b, k, k)], valid, model.language
        )
        for k in (None, DEFAULT_TOP_K)
    )
    gives = {"present": model.tagger, "absent": model.generator or model.memory}
    return {
        measure: at_m[measure] if measure.endswith("M") else at_k[measure]
        for measure in at_m
        if gives[measure.split()[0]]
    }


def unsupervised_scores(split: Split, progress: bool) -> dict[str, dict[str, float]]:
    from keyphrase_toolkit.api.labelling import label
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
