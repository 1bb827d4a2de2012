"""`kptk evaluate` and `kptk compare`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from keyphrase_toolkit.cli import options
from keyphrase_toolkit.cli.messages import tell
from keyphrase_toolkit.core.errors import SettingError
from keyphrase_toolkit.corpus.files import STANDARD_INPUT
from keyphrase_toolkit.corpus.predictions import read_predictions
from keyphrase_toolkit.corpus.reading import read_corpus
from keyphrase_toolkit.evaluation.convention import CONVENTIONS

if TYPE_CHECKING:
    from keyphrase_toolkit.evaluation.pairing import IdProblems


def _predictions(metavar: str) -> Any:
    description = 'JSON Lines or a table with "id" and "keyphrases", or - for standard input.'
    return typer.Argument(help=description, metavar=metavar, show_default=False)


def _choice(description: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=description, metavar=metavar, rich_help_panel="Convention")


GoldFile = Annotated[
    Path, typer.Option(help="The documents with their keyphrases.", metavar="FILE")
]
GoldLanguage = Annotated[
    str | None,
    typer.Option(
        help="The gold's language, or several.", metavar="CODE", show_default="each record's own"
    ),
]
ConventionName = Annotated[str, _choice(f"{', '.join(CONVENTIONS)}.", metavar="NAME")]
Padded = Annotated[
    bool | None, _choice("Whether precision at k divides by k.", "--padded/--unpadded")
]
Average = Annotated[
    str | None,
    _choice("documents: the mean F1. means: F1 of mean P and mean R.", metavar="NAME"),
]
SkipEmpty = Annotated[
    bool | None,
    _choice("Skip a document with no gold of a kind, or score it 0.", "--skip-empty/--count-empty"),
]
Match = Annotated[
    str,
    _choice(
        "stems: the papers' Porter stems. concept: dictionary forms, in each document's language.",
        metavar="NAME",
    ),
]
_SCORING = {
    **options.flags_for("embedding_model", "vocabulary", "vocabulary_only"),
    "language": (GoldLanguage, None),
    "convention": (ConventionName, "default"),
    "match": (Match, "stems"),
    "padded": (Padded, None),
    "average": (Average, None),
    "skip_empty": (SkipEmpty, None),
}
"""The arguments that `evaluate` and `compare` share."""


@options.with_flags(scoring=_SCORING, reading=options.READING)
def evaluate(
    *,
    predictions: Annotated[Path, _predictions("PREDICTIONS")],
    gold: GoldFile,
    as_json: options.AsJson = False,
    semantic: Annotated[
        bool, typer.Option("--semantic", help="Also score by meaning, with an embedding model.")
    ] = False,
    scoring: options.Flags,
    reading: options.Flags,
) -> None:
    """Score any tool's predictions against gold keyphrases or term ids."""
    from keyphrase_toolkit.evaluation.tables import evaluation_text
    from keyphrase_toolkit.jobs import evaluate as job

    _check_one_pipe(predictions, gold)
    result = job.evaluate(
        read_predictions(predictions, reading["encoding"]),
        read_corpus(gold, **reading),
        semantic=semantic,
        **scoring,
    )
    print(json.dumps(result.to_dict(), indent=1) if as_json else evaluation_text(result))
    _warn(predictions, result.ids)


@options.with_flags(scoring=_SCORING, reading=options.READING)
def compare(
    *,
    a: Annotated[Path, _predictions("PREDICTIONS_A")],
    b: Annotated[Path, _predictions("PREDICTIONS_B")],
    gold: GoldFile,
    as_json: options.AsJson = False,
    measure: Annotated[
        list[str] | None,
        typer.Option(
            help="A measure of `kptk evaluate`; give it again for more.",
            metavar="NAME",
            show_default="present F1@5, present F1@10, absent R@10, terms F1@5 and nDCG@5",
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="For the resampling.")] = 0,
    scoring: options.Flags,
    reading: options.Flags,
) -> None:
    """Show how far system A leads system B, and whether that could be chance."""
    from keyphrase_toolkit.evaluation.tables import comparison_text
    from keyphrase_toolkit.jobs import evaluate as job

    _check_one_pipe(a, b, gold)
    result = job.compare(
        read_predictions(a, reading["encoding"]),
        read_predictions(b, reading["encoding"]),
        read_corpus(gold, **reading),
        measures=measure or (),
        seed=seed,
        **scoring,
    )
    print(json.dumps(result.to_dict(), indent=1) if as_json else comparison_text(result, a, b))
    _warn(a, result.ids_a)
    _warn(b, result.ids_b)


def _check_one_pipe(*paths: Path) -> None:
    if paths.count(Path(STANDARD_INPUT)) > 1:
        raise SettingError("standard input can be read only once", "Give the others as files")


def _warn(path: Path, problems: "IdProblems") -> None:
    for problem in problems.describe():
        tell(f"warning: {path}: {problem}")
