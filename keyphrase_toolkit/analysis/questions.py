"""`phrases` and `themes`: from predictions and their corpus to a table."""

from os import PathLike
from pathlib import Path

from keyphrase_toolkit.analysis.counts import count_concepts
from keyphrase_toolkit.analysis.groups import read_groups
from keyphrase_toolkit.analysis.labelled import read_labelled
from keyphrase_toolkit.analysis.periods import read_periods
from keyphrase_toolkit.analysis.phrases import difference_table, phrase_table, trend_table
from keyphrase_toolkit.analysis.tables import Table
from keyphrase_toolkit.analysis.writing import check_outputs
from keyphrase_toolkit.core.errors import CorpusError, SettingError, spelled
from keyphrase_toolkit.corpus.predictions import PredictionSource
from keyphrase_toolkit.corpus.reading import Corpus, Source, read_corpus
from keyphrase_toolkit.storage.atomic import replacing_bytes


class ThemeTable(Table):
    """The themes. `assignments` has each document's `id` and `theme`, in the corpus's order."""

    def __init__(self, themes: Table, assignments: Table) -> None:
        super().__init__({name: [row[name] for row in themes] for name in themes.columns})
        self.assignments = assignments


def phrases(
    predictions: PredictionSource,
    corpus: Source,
    *,
    by: str | None = None,
    over: str | None = None,
    period: str | None = None,
    date_order: str | None = None,
    language: str | None = None,
    encoding: str = "utf-8",
    progress: bool = True,
) -> Table:
    """Return a corpus's phrases, as a list of dictionaries that `pandas.DataFrame` takes.

    Args:
        predictions: Whatever `evaluate` takes.
        corpus: Whatever `read_corpus` takes.
        by: A column of groups, to get what sets each apart.
        over: A column of years or dates, to get what rises and falls.
        period: "decade", "year", "quarter", "month", "week" or "day"; by default one that fits.
        date_order: "dmy", "mdy" or "ymd", where the dates do not show it.
        language: The documents' language or languages; by default each has its own.
        encoding: That of the inputs that are given as paths.
        progress: Whether to show a progress bar.

    >>> row = phrases([["heat pump"], []], ["A heat pump hums.", "Heat-pumps cost less."])[0]
    >>> row["phrase"], row["documents"], row["as_keyphrase"]
    ('heat pump', 2, 1)
    """
    if by is not None and over is not None:
        raise SettingError(f"{spelled('by')} and {spelled('over')} give two tables", "Give one")
    if over is None and (period or date_order):
        option = spelled("period" if period else "date_order")
        raise SettingError(f"{option} is for dates", f"Name their column with {spelled('over')}")
    columns = [column for column in (by, over) if column is not None]
    labelled = read_labelled(
        predictions, corpus, language=language, encoding=encoding, columns=columns
    )
    # The column is read first, so that a fault in it shows before the slow work.
    if by is not None:
        groups = read_groups(labelled.cells[by], by)
        return difference_table(count_concepts(labelled, progress, recurring=True), groups)
    if over is not None:
        periods = read_periods(labelled.cells[over], over, period, date_order)
        return trend_table(count_concepts(labelled, progress, recurring=True), periods)
    return phrase_table(count_concepts(labelled, progress))


def themes(
    predictions: PredictionSource,
    corpus: Source,
    *,
    themes: int | None = None,
    network: str | PathLike[str] | None = None,
    language: str | None = None,
    encoding: str = "utf-8",
    progress: bool = True,
) -> ThemeTable:
    """Return a corpus's themes, largest first. The table's `assignments` has each document's.

    Args:
        predictions, corpus, language, encoding, progress: As for `phrases`.
        themes: How many; by default as many as stand out most clearly, up to 30.
        network: A file for the network of phrases: .json for VOSviewer, .gexf or .graphml.

    >>> texts = ["Tides turn.", "Peat burns.", "Tides rise.", "Peat dries."]
    >>> table = themes([["tides"], ["peat"], [], []], texts, themes=2)
    >>> [row["name"].lower() for row in table], [row["theme"] for row in table.assignments]
    (['tides', 'peat'], [1, 2, 1, 2])
    """
    from keyphrase_toolkit.analysis import themes as finding  # scikit-learn is slow to import

    finding.check_theme_count(themes)
    corpus = corpus if isinstance(corpus, Corpus) else read_corpus(corpus, encoding=encoding)
    if network is not None:
        from keyphrase_toolkit.analysis.network import network_writer, phrase_network

        write_network = network_writer(Path(network))
        check_outputs([Path(network)], predictions, corpus)
    labelled = read_labelled(predictions, corpus, language=language, encoding=encoding)
    counts = count_concepts(labelled, progress)
    found = finding.find_themes(counts, themes)
    if not found.themes:
        raise CorpusError(
            "there are no themes, since the documents share no words or do not differ",
            "Give a corpus of more documents",
        )
    if network is not None:
        with replacing_bytes(Path(network)) as stream:
            write_network(phrase_network(counts, found), stream)
    return ThemeTable(
        finding.theme_table(counts, found, labelled.documents),
        finding.assignment_table(found, labelled.documents),
    )
