"""`kptk report`"""

from pathlib import Path
from typing import Annotated

import typer

from keyphrase_toolkit.cli import options
from keyphrase_toolkit.cli.analysis import By, DateOrder, DocumentLanguage, Over, Period, ThemeCount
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
    by: By = None,
    over: Over = None,
    period: Period = None,
    date_order: DateOrder = None,
    themes: ThemeCount = None,
    language: DocumentLanguage = None,
    reading: options.Flags,
) -> None:
    """Show a corpus's keyphrases, themes, trends and groups in one HTML file."""
    from keyphrase_toolkit.report.writing import write_report

    _check_one_pipe(predictions, corpus)
    documents = read_corpus(corpus, **reading)
    write_report(
        predictions,
        documents,
        out,
        by=by,
        over=over,
        period=period,
        date_order=date_order,
        themes=themes,
        language=language,
        encoding=reading["encoding"],
    )
    tell(f"Wrote {out}. Open it in a browser.")
