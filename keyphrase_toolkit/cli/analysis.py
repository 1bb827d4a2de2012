"""`kptk phrases` and `kptk themes`"""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from keyphrase_toolkit.cli import options
from keyphrase_toolkit.cli.evaluate import _check_one_pipe, _predictions
from keyphrase_toolkit.cli.messages import counted, file_named, results_stream, tell
from keyphrase_toolkit.corpus.reading import read_corpus

if TYPE_CHECKING:
    from keyphrase_toolkit.analysis.tables import Table

Predictions = Annotated[Path, _predictions("PREDICTIONS")]
CorpusFile = Annotated[Path, typer.Option(help="The documents that were labelled.", metavar="FILE")]
By = Annotated[
    str | None, typer.Option(help="Find what sets each of its groups apart.", metavar="COLUMN")
]
Over = Annotated[
    str | None,
    typer.Option(help="Find what rises and falls over its years or dates.", metavar="COLUMN"),
]
Period = Annotated[
    str | None,
    typer.Option(
        help="decade, year, quarter, month, week or day.",
        metavar="NAME",
        show_default="by the dates",
    ),
]
DateOrder = Annotated[
    str | None,
    typer.Option(help="dmy, mdy or ymd, where the dates do not show it.", metavar="ORDER"),
]
ThemeCount = Annotated[
    int | None,
    typer.Option(help="How many themes.", metavar="N", show_default="as many as stand out"),
]
Out = Annotated[
    Path | None,
    typer.Option(
        help="Write the whole table: .csv, .tsv, .xlsx, .parquet or .jsonl; - prints CSV.",
        metavar="FILE",
    ),
]
DocumentLanguage = Annotated[
    str | None,
    typer.Option(
        help="The documents' languages.", metavar="CODE,CODE", show_default="each one's own"
    ),
]


@options.with_flags(reading=options.READING)
def phrases(
    *,
    predictions: Predictions,
    corpus: CorpusFile,
    by: By = None,
    over: Over = None,
    period: Period = None,
    date_order: DateOrder = None,
    out: Out = None,
    top: Annotated[
        int, typer.Option(min=1, metavar="N", help="The most rows to show, without --out.")
    ] = 30,
    language: DocumentLanguage = None,
    reading: options.Flags,
) -> None:
    """List a corpus's phrases, or those that rise and fall, or those that set groups apart."""
    from keyphrase_toolkit.analysis import questions, terminal
    from keyphrase_toolkit.analysis.writing import check_outputs

    _check_one_pipe(predictions, corpus)
    documents, write = read_corpus(corpus, **reading), _writer(out)
    check_outputs([out] if out else [], predictions, documents)
    table = questions.phrases(
        predictions,
        documents,
        by=by,
        over=over,
        period=period,
        date_order=date_order,
        language=language,
        encoding=reading["encoding"],
    )
    write(table)
    if out is None:
        _print(terminal.phrase_lines(table, top))
    tell(terminal.summary(table) + ("" if out else " --out FILE writes the whole table."))


@options.with_flags(reading=options.READING)
def themes(
    *,
    predictions: Predictions,
    corpus: CorpusFile,
    themes: ThemeCount = None,
    out: Out = None,
    assignments: Annotated[
        Path | None, typer.Option(help="Write each document's theme, as a table.", metavar="FILE")
    ] = None,
    network: Annotated[
        Path | None,
        typer.Option(
            help="Write the phrases' network: .json for VOSviewer, .gexf or .graphml for Gephi.",
            metavar="FILE",
        ),
    ] = None,
    language: DocumentLanguage = None,
    reading: options.Flags,
) -> None:
    """Sort a corpus into themes, each named by its phrases."""
    from keyphrase_toolkit.analysis import questions, terminal
    from keyphrase_toolkit.analysis.writing import check_outputs

    _check_one_pipe(predictions, corpus)
    documents = read_corpus(corpus, **reading)
    write, write_assignments = _writer(out), _writer(assignments)
    check_outputs([path for path in (out, assignments, network) if path], predictions, documents)
    table = questions.themes(
        predictions,
        documents,
        themes=themes,
        network=network,
        language=language,
        encoding=reading["encoding"],
    )
    write(table)
    write_assignments(table.assignments)
    if out is None and str(assignments) != "-":
        _print(terminal.theme_lines(table))
    placed = sum(row["documents"] for row in table)
    apart = len(table.assignments) - placed
    others = f" Theme 0 has the {apart:,} with no word in common with another." if apart else ""
    tell(f"Sorted {counted(placed, 'document')} into {counted(len(table), 'theme')}.{others}")


def _writer(path: Path | None) -> Callable[["Table"], None]:
    """Check the file's name now, and return what writes a table there later."""
    from keyphrase_toolkit.analysis.writing import table_writer

    if path is None:
        return lambda table: None
    write_table = table_writer(path)

    def write(table: "Table") -> None:
        with results_stream(file_named(path)) as stream:
            write_table(table, stream)
        if file_named(path):
            tell(f"Wrote {counted(len(table), 'row')} to {path}.")

    return write


def _print(lines: Iterable[str]) -> None:
    sys.stdout.writelines(f"{line}\n" for line in lines)
    sys.stdout.flush()
