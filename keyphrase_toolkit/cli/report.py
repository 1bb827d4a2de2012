"""`kptk report`"""

from pathlib import Path
from typing import Annotated

import typer

from keyphrase_toolkit.cli import options
from keyphrase_toolkit.cli.evaluate import _check_one_pipe, _predictions
from keyphrase_toolkit.cli.messages import tell
from keyphrase_toolkit.corpus.reading import read_corpus


def report(
    predictions: Annotated[Path, _predictions("PREDICTIONS")],
    corpus: Annotated[
        Path, typer.Option(help="The documents, with any gold keyphrases.", metavar="FILE")
    ],
    out: Annotated[Path, typer.Option(help="The page to write.", metavar="REPORT.html")],
    language: Annotated[
        str | None,
        typer.Option(
            help="The corpus's language.", metavar="CODE", show_default="that of most of it"
        ),
    ] = None,
    text_field: options.TextField = None,
    title_field: options.TitleField = None,
    id_field: options.IdField = None,
    keyphrases_field: options.GoldKeyphrases = None,
    encoding: options.Encoding = "utf-8",
    on_error: options.OnError = "stop",
) -> None:
    """Show documents and their keyphrases in one HTML file, to browse and search."""
    from keyphrase_toolkit.report.writing import write_report

    _check_one_pipe(predictions, corpus)
    documents = read_corpus(
        corpus,
        text_field=text_field,
        title_field=title_field,
        id_field=id_field,
        keyphrases_field=keyphrases_field,
        encoding=encoding,
        on_error=on_error,
    )
    write_report(predictions, documents, out, language=language, encoding=encoding)
    tell(f"Wrote {out}. Open it in a browser.")
