"""`kptk report`"""

from pathlib import Path
from typing import Annotated

import typer

from keyphrase_toolkit.cli import options
from keyphrase_toolkit.cli.evaluate import _check_one_pipe, _predictions
from keyphrase_toolkit.cli.messages import tell
from keyphrase_toolkit.corpus.reading import read_corpus


@options.with_flags(reading=options.READING)
def report(
    *,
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
    reading: options.Flags,
) -> None:
    """Show documents and their keyphrases in one HTML file, to browse and search."""
    from keyphrase_toolkit.report.writing import write_report

    _check_one_pipe(predictions, corpus)
    documents = read_corpus(corpus, **reading)
    write_report(predictions, documents, out, language=language, encoding=reading["encoding"])
    tell(f"Wrote {out}. Open it in a browser.")
