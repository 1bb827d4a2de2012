"""`kptk train`"""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from keyphrase_toolkit.cli import options
from keyphrase_toolkit.core.errors import SettingError
from keyphrase_toolkit.core.settings import DEFAULT_BACKBONES
from keyphrase_toolkit.corpus.reading import read_corpus


@options.with_flags(
    labelling=options.flags_for("device", "language", "vocabulary", "vocabulary_only"),
    training=options.TRAINING,
    reading=options.READING,
)
def train(
    *,
    inputs: options.Inputs,
    out: Annotated[
        Path, typer.Option(metavar="MODEL", help="The model's folder.", show_default=False)
    ],
    valid: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="Labelled documents to validate on; give it again for more.",
            show_default="a tenth is held out",
        ),
    ] = None,
    silver: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The output of `kptk extract` for the input, as its labels."
        ),
    ] = None,
    init: Annotated[
        Path | None, typer.Option(metavar="MODEL", help="Go on from this trained model.")
    ] = None,
    backbone: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="A Hugging Face encoder's name or folder.",
            show_default=f"{DEFAULT_BACKBONES['default'].partition('/')[2]} for English",
        ),
    ] = None,
    preset: Annotated[
        str | None,
        typer.Option(
            help="fast (the ranker alone), default or paper (the published networks alone).",
            metavar="NAME",
            show_default="default",
        ),
    ] = None,
    only: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="ranker (a correction to the built-in model, in seconds), tagger (present "
            "phrases) or generator (absent ones, with the label memory).",
            show_default="the ranker, and the others with many documents",
        ),
    ] = None,
    training: options.Flags,
    labelling: options.Flags,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace a model that is there, once training ends.")
    ] = False,
    baseline: Annotated[bool, typer.Option(help="Compare with the unsupervised tier too.")] = True,
    reading: options.Flags,
) -> None:
    """Learn from documents with keyphrases to label new ones in the same way."""
    read = partial(read_corpus, **reading)
    corpus, valid_corpus = read(*inputs), read(*valid, exclude=None) if valid else None
    for documents in filter(None, (corpus, valid_corpus)):
        documents.check()

    from keyphrase_toolkit.jobs import train as job
    from keyphrase_toolkit.supervised.model import VALID_FILE

    if corpus.reads(out / VALID_FILE):
        raise SettingError(f"{out / VALID_FILE} is both input and output", "Train on a copy of it")

    job.train(
        corpus,
        out,
        valid=valid_corpus,
        silver=silver,
        init=init,
        backbone=backbone,
        preset=preset,
        only=only,
        **training,
        **labelling,
        overwrite=overwrite,
        baseline=baseline,
    )
