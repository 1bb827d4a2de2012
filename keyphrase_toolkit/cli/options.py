"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from keyphrase_toolkit.core.settings import DEFAULT_EMBEDDING_MODEL, DEVICES, PRESETS
from keyphrase_toolkit.text.language import LANGUAGES


def input_option(description: str, metavar: str = "COLUMN") -> Any:
    return typer.Option(help=description, metavar=metavar, rich_help_panel="Reading the input")


Inputs = Annotated[
    list[Path],
    typer.Argument(
        help="Tables (CSV, Excel, Parquet, JSON), BibTeX, RIS, documents (text, PDF, Word, HTML), "
        "folders of them, or - for standard input.",
        metavar="INPUT...",
        show_default=False,
    ),
]
BankFolder = Annotated[Path, typer.Argument(help="The bank's folder.", metavar="BANK")]

TextField = Annotated[str | None, input_option("The text, if not text, abstract, body…")]
TitleField = Annotated[str | None, input_option("The title, if not title, headline…")]
IdField = Annotated[str | None, input_option("The id, if not id, key, doi…")]
KeyphrasesField = Annotated[
    str | None, input_option("Known keyphrases. The unsupervised tier does not use them.")
]
GoldKeyphrases = Annotated[
    str | None, input_option("The gold keyphrases, if not keyphrases, keywords, tags…")
]
Encoding = Annotated[str, input_option("The files' encoding.", "NAME")]
OnError = Annotated[
    str, input_option("stop at a bad record, or skip: list it and pass over it.", "NAME")
]

PRESET_HELP = f"{' or '.join(PRESETS)}; paper is the published method alone."
BANK_PRESET_HELP = f"fast (no transformer), {PRESET_HELP}"
Language = Annotated[
    str | None,
    typer.Option(
        help=f"The documents' language: {', '.join(LANGUAGES)}.",
        metavar="CODE",
        show_default="the bank's or the model's, or en",
    ),
]
EmbeddingModel = Annotated[
    str | None,
    typer.Option(
        help="A sentence-transformers name or folder.",
        metavar="MODEL",
        show_default=f"{DEFAULT_EMBEDDING_MODEL.partition('/')[2]} for English",
    ),
]
SpacyModel = Annotated[
    str | None,
    typer.Option(help="An installed spaCy pipeline, in place of kptk's tagger.", metavar="MODEL"),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]

MaxMinutes = Annotated[
    float | None, typer.Option(metavar="N", help="Plan the run to take about this long at most.")
]
Seed = Annotated[
    int | None, typer.Option(metavar="N", help="For all random choices.", show_default="0")
]
SettingsFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Hyperparameters, as TOML or JSON.")
]
Device = Annotated[str, typer.Option(metavar="NAME", help=f"{', '.join(DEVICES)}.")]
Workers = Annotated[
    int | None,
    typer.Option(
        min=1,
        metavar="N",
        help="Processes to share the work; the result is the same.",
        show_default="1, or on Ray one for each core",
    ),
]
Ray = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Work on this Ray cluster; `local` starts one here."),
]
Restart = Annotated[
    bool, typer.Option("--restart", help="Discard an unfinished run instead of resuming it.")
]
