"""What training tells its user, before and after."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from keyphrase_toolkit.core.settings import DEFAULT_TOP_K

MEASURES = ("present F1@5", "present F1@10", "present F1@M")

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
        f"the text and {1 - present:.0%} absent. The tagger learns the present ones.",
        *(f"Skipped: {count:,} {reason}." for reason, count in summary["skipped"].items()),
    ]


def saved_line(training: Mapping[str, Any], out: Path) -> str:
    return (
        f"Saved {out}: step {training['best_step']:,} of {training['steps']:,} "
        f"({training['epochs']:g} epochs on {training['documents']:,} documents), "
        f"threshold {training['threshold']:.2f}."
    )


def score_lines(facts: Mapping[str, Any], valid: Path, *, against_silver: bool) -> list[str]:
    data = facts["data"]
    lines = [
        f"Validation scores, on the {data['valid_documents']:,} in {valid}:",
        " " * 14 + "".join(f"{measure:>15}" for measure in MEASURES),
        *(
            f"  {tier:12}" + "".join(f"{scores[measure]:15.1f}" for measure in MEASURES)
            for tier, scores in facts["scores"].items()
        ),
        f"F1@5 and F1@10 are with --top-k {DEFAULT_TOP_K}. These documents chose the step and the "
        "threshold, which favours the model a little.",
    ]
    if against_silver:
        lines.append("Their labels are silver, so the scores show agreement, and not quality.")
    elif data["valid_documents"] < _FEW:
        lines.append("They are few, so a difference of several points may be chance.")
    return lines
