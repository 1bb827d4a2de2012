"""What training tells its user, before and after."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from keyphrase_toolkit.core.settings import DEFAULT_TOP_K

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
