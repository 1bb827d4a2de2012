"""What `kptk train` says of its data, of the model that it saved and of its scores."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import spelled
from keyphrase_toolkit.core.settings import DEFAULT_TOP_K
from keyphrase_toolkit.jobs.validation import MEASURES, SAVED, UNTRAINED, Scores, mean_of
from keyphrase_toolkit.supervised.model import BUILT_IN, JOINT, NETWORKS, RANKER, UNSUPERVISED

# With fewer validation documents, differences of several points are chance.
_FEW = 100
_NAMES = {
    JOINT: "the ranker and the networks together",
    RANKER: "the ranker",
    NETWORKS: "the networks",
    BUILT_IN: "the built-in model",
    UNSUPERVISED: "the unsupervised tier",
}


def data_lines(summary: Mapping[str, Any]) -> list[str]:
    phrases, valid = (
        summary["present_phrases"] + summary["absent_phrases"],
        summary["valid_documents"],
    )
    present = summary["present_phrases"] / max(phrases, 1)
    origin = "held out" if summary["held_out"] else "given"
    return [
        f"Documents: {summary['documents']:,} to train on"
        + (f", and {valid:,} {origin} for validation." if valid else "."),
        f"Keyphrases: {phrases / summary['documents']:.1f} a document; {present:.0%} present in "
        f"the text and {1 - present:.0%} absent.",
        *(f"Skipped: {count:,} {reason}." for reason, count in summary["skipped"].items()),
    ]


def saved_lines(model: Mapping[str, Any], parts: Sequence[str], out: Path) -> list[str]:
    lines = [f"Saved {out}."]
    for part in parts:
        if part == RANKER and part not in model:
            continue
        if part not in model:
            lines.append(f"  {part}: none, as no document has an absent phrase for it to learn.")
        elif training := model[part].get("training"):
            lines.append(
                f"  {part}: step {training['best_step']:,} of {training['steps']:,} "
                f"({training['epochs']:g} epochs on {training['documents']:,} documents)."
            )
            lines += _left_out(training)
        else:
            lines.append(f"  {part}: fitted to {model[part]['documents']:,} documents.")
    if memory := model.get("memory"):
        lines.append(f"  memory: {memory['labels']:,} labels of {memory['documents']:,} documents.")
    return lines


def _left_out(training: Mapping[str, Any]) -> list[str]:
    reasons = {
        "too_long": "are too long for the setting unit_length",
        "unspellable": "have a word or a sign that it cannot write",
    }
    return [
        f"    Left out: {training[name]:,} of {training['absent_phrases']:,} absent keyphrases, "
        f"which {reason}."
        for name, reason in reasons.items()
        if training.get(name)
    ]


def score_lines(
    scores: Scores,
    uses: Mapping[str, str],
    scored: Sequence[Document],
    valid: Path | None,
    is_silver: bool,
) -> list[str]:
    """`valid` is the file of the documents that were scored; None after cross-validation."""
    documents = len(scored)
    measures = [m for m in MEASURES if m in scores[SAVED]]
    if not measures:
        return ["Nothing is scored, as that takes two documents with keyphrases."]
    rows = {
        name: "".join(f"{row[m]:15.1f}" if m in row else " " * 15 for m in measures)
        for name, row in scores.items()
    }
    caveats = {
        "They are few, so a difference of several points may be chance.": documents < _FEW,
        "Their labels are silver, so the scores show agreement, and not quality.": is_silver,
        "Some are partial, and what they leave out is scored as wrong.": any(
            d.partial for d in scored
        ),
    }
    return [
        f"Validation scores, on the {documents:,} in {valid}:"
        if valid
        else f"Scores by cross-validation, on {documents:,} documents:",
        " " * 14 + "".join(f"{measure:>15}" for measure in measures),
        *(f"  {name:12}{row}".rstrip() for name, row in rows.items()),
        f"The first row is the saved model's. Scores at 5 and 10 are with "
        f"{spelled('top_k', DEFAULT_TOP_K)} and {spelled('absent_k', DEFAULT_TOP_K)}. These "
        "documents also tuned the model, which favours it a little.",
        *(f"For {kind} phrases it uses {_NAMES[name]}." for kind, name in uses.items()),
        *(caveat for caveat, holds in caveats.items() if holds),
    ]


def shortfalls(scores: Scores, uses: Mapping[str, str], asked: Sequence[str]) -> list[str]:
    """Return a warning for each part that was asked for and did worse than no training."""
    messages = []
    for part, kind, row in (
        ("ranker", "present", RANKER),
        ("tagger", "present", NETWORKS if NETWORKS in scores else SAVED),
        ("generator", "absent", NETWORKS if NETWORKS in scores else SAVED),
    ):
        means = {n: mean_of(scores[n], kind) or 0 for n in (row, *UNTRAINED) if n in scores}
        best = max(means, key=means.__getitem__, default=row)
        is_within_chance = uses.get(kind) == row
        if part in asked and row in means and best != row and not is_within_chance:
            shared = [m for m in scores[row] if m in scores[best] and m.startswith(kind)]
            measure = max(shared, key=lambda m: scores[best][m] - scores[row][m])
            remedy = (
                f"The model uses {_NAMES[uses[kind]]}."
                if kind in uses
                else f"Label more documents, or train with {spelled('only', 'ranker')}."
            )
            messages.append(
                f"the {part} did worse than no training: its {measure} is "
                f"{scores[row][measure]:.1f}, and that of {_NAMES[best]} is "
                f"{scores[best][measure]:.1f}. {remedy}"
            )
    return messages
