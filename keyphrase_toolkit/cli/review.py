"""`kptk review`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from keyphrase_toolkit.cli import options
from keyphrase_toolkit.cli.messages import tell
from keyphrase_toolkit.corpus.reading import read_corpus


@options.with_flags(labelling=options.flags_for("device"), reading=options.READING)
def review(
    *,
    inputs: options.Inputs,
    labels: Annotated[
        Path,
        typer.Option(metavar="FILE", help="The .jsonl file for your decisions, new or begun."),
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="MODEL", help="Where the page saves the model.", show_default="LABELS-model"
        ),
    ] = None,
    model: Annotated[
        Path | None,
        typer.Option(
            "--model", metavar="MODEL", help="Start from this model, not the built-in one."
        ),
    ] = None,
    vocabulary: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Suggest and take only these terms, and complete them."),
    ] = None,
    preset: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="fast (no transformer) or default.", show_default="the model's"
        ),
    ] = None,
    language: Annotated[
        str | None,
        typer.Option(metavar="CODE", help="The documents' language.", show_default="that of most"),
    ] = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any that is free.")
    ] = 8001,
    browser: Annotated[bool, typer.Option(help="Open the page, when run in a terminal.")] = True,
    labelling: options.Flags,
    reading: options.Flags,
) -> None:
    """Accept, reject and add keyphrases on a local page, while a model learns your taste."""
    corpus = read_corpus(*inputs, **reading)

    from keyphrase_toolkit.reviewing import serving

    serving.review(
        corpus,
        labels,
        out=out,
        model=model,
        vocabulary=vocabulary,
        preset=preset,
        language=language,
        port=port,
        on_ready=typer.launch if browser and sys.stderr.isatty() else None,
        **labelling,
    )
    if labels.exists():
        tell(f"Your decisions are in {labels}. The same command goes on from here.")
