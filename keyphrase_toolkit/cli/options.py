"""Arguments and options that several commands share."""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from keyphrase_toolkit.cli.labelling import FLAGS
from keyphrase_toolkit.core.settings import PRESETS

Flags = Mapping[str, Any]
"""The values of a group of flags, by their names in Python."""
Command = Callable[..., None]


def with_flags(**groups: Mapping[str, tuple[Any, Any]]) -> Callable[[Command], Command]:
    """Put a group of flags, each an annotation and a default, in the place of one parameter."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def grouped(**values: Any) -> None:
            flags = {group: {n: values.pop(n) for n in names} for group, names in groups.items()}
            command(**values, **flags)

        parameters = []
        for name, parameter in inspect.signature(command).parameters.items():
            named = parameter.replace(kind=parameter.KEYWORD_ONLY)
            group = groups.get(name, {name: (parameter.annotation, parameter.default)})
            parameters += [
                named.replace(name=n, annotation=a, default=d) for n, (a, d) in group.items()
            ]
        grouped.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        grouped.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return grouped

    return decorate


def input_option(description: str, metavar: str) -> Any:
    return typer.Option(help=description, metavar=metavar, rich_help_panel="Reading the input")


def _column(description: str) -> Any:
    return Annotated[str | None, input_option(description, "COLUMN")]


Inputs = Annotated[
    list[Path],
    typer.Argument(
        help="Tables (CSV, Excel, Parquet, JSON), bibliographies (RIS, BibTeX, PubMed, MARC), "
        "documents (text, PDF, Word, HTML, mail), folders of them, or - for standard input.",
        metavar="INPUT...",
        show_default=False,
    ),
]
BankFolder = Annotated[Path, typer.Argument(help="The bank's folder.", metavar="BANK")]

READING = {
    "text_field": (_column("The text, if not text, abstract, body…"), None),
    "title_field": (_column("The title, if not title, headline…"), None),
    "id_field": (_column("The id, if not id, key, doi…"), None),
    "keyphrases_field": (_column("The known keyphrases, if not keyphrases, keywords, tags…"), None),
    "language_field": (_column("Each record's language, as a code or a name."), None),
    "encoding": (Annotated[str, input_option("The files' encoding.", "NAME")], "utf-8"),
    "on_error": (
        Annotated[
            str, input_option("stop at a bad record, or skip: list it and pass over it.", "NAME")
        ],
        "stop",
    ),
    "exclude": (
        Annotated[
            list[str] | None,
            input_option("Leave out the files or subfolders that match; can be repeated.", "GLOB"),
        ],
        None,
    ),
}
"""The arguments of `read_corpus`."""

PRESET_HELP = f"{' or '.join(PRESETS)}; paper is the published method alone."


def flags_for(*names: str) -> dict[str, tuple[Any, Any]]:
    """Return a group of some of the options of labelling."""
    return {name: FLAGS[name] for name in names}


AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]

_MINUTES = typer.Option(metavar="N", help="Plan the run to take about this long at most.")
_SEED = typer.Option(metavar="N", help="For all random choices.", show_default="0")
_SETTINGS = typer.Option(metavar="FILE", help="Hyperparameters, as TOML or JSON.")
_RESTART = typer.Option("--restart", help="Discard an unfinished run instead of resuming it.")
TRAINING = {
    "max_minutes": (Annotated[float | None, _MINUTES], None),
    "seed": (Annotated[int | None, _SEED], None),
    "settings": (Annotated[Path | None, _SETTINGS], None),
    "restart": (Annotated[bool, _RESTART], False),
}
"""The arguments that `train` and `train_generator` share."""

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
