"""Write a report."""

from os import PathLike
from pathlib import Path

from keyphrase_toolkit.analysis.labelled import Labelled, read_labelled
from keyphrase_toolkit.analysis.themes import check_theme_count
from keyphrase_toolkit.analysis.writing import check_outputs
from keyphrase_toolkit.core.errors import SettingError, spelled
from keyphrase_toolkit.core.keyphrase import Prediction
from keyphrase_toolkit.core.printable import printable
from keyphrase_toolkit.corpus.predictions import PredictionSource
from keyphrase_toolkit.corpus.reading import Corpus, Source, read_corpus
from keyphrase_toolkit.evaluation.convention import CONVENTIONS
from keyphrase_toolkit.evaluation.scoring import Evaluation, Evaluator
from keyphrase_toolkit.report.contents import page_contents
from keyphrase_toolkit.report.findings import Questions, analyse
from keyphrase_toolkit.report.mentions import MarkedDocument, mark_document
from keyphrase_toolkit.report.page import render_page
from keyphrase_toolkit.runtime.garbage import collector_paused
from keyphrase_toolkit.runtime.progress import progress_bar
from keyphrase_toolkit.storage.atomic import replacing_bytes


def write_report(
    predictions: PredictionSource,
    corpus: Source,
    out: str | PathLike[str],
    *,
    by: str | None = None,
    over: str | None = None,
    period: str | None = None,
    date_order: str | None = None,
    themes: int | None = None,
    language: str | None = None,
    encoding: str = "utf-8",
    progress: bool = True,
) -> None:
    """Write one HTML file that shows a corpus with its predicted keyphrases.

    Args:
        predictions: Whatever `evaluate` takes.
        corpus: Whatever `read_corpus` takes. Its own keyphrases, if it has any, are the gold.
        out: The page to write, ending in .html.
        by: A column of groups, to show them side by side.
        over: A column of years or dates, to chart what rises and falls.
        period, date_order: As for `phrases`.
        themes: How many; by default as many as stand out most clearly.
        language: The code of every document's language; by default each one's own.
        encoding: That of the inputs that are given as paths.
        progress: Whether to show a progress bar.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     page = Path(folder, "report.html")
    ...     write_report([["heat pump"]], ["Heat pumps warm a house."], page, progress=False)
    ...     page.read_text("utf-8").lower().startswith("<!doctype html>")
    True
    """
    out, questions = Path(out), Questions(by, over, period, date_order, themes)
    corpus = corpus if isinstance(corpus, Corpus) else read_corpus(corpus, encoding=encoding)
    check_outputs([out], predictions, corpus)
    if out.suffix.lower() not in (".html", ".htm"):
        remedy = f"Give {spelled('out')} a name that ends with .html"
        raise SettingError(f"{out}: a report is a web page", remedy)
    if over is None and (period or date_order):
        option = spelled("period" if period else "date_order")
        raise SettingError(f"{option} is for dates", f"Name their column with {spelled('over')}")
    check_theme_count(themes)
    labelled = read_labelled(
        predictions, corpus, language=language, encoding=encoding, columns=questions.columns
    )
    findings = analyse(labelled, questions, progress)
    with collector_paused():
        marked = _marked(labelled, progress)
        has_gold = any(mention.outcome for item in marked for mention in item.mentions)
        evaluation = _evaluation(labelled) if has_gold else None
        page = render_page(_name_of(corpus), page_contents(marked, findings), evaluation)
    with replacing_bytes(out) as stream:
        stream.write(page.encode(errors="replace"))


def _marked(labelled: Labelled, progress: bool) -> list[MarkedDocument]:
    marked = []
    with progress_bar("Marking", "documents", len(labelled.documents), show=progress) as bar:
        for document, details, language in zip(
            labelled.documents, labelled.predictions, labelled.languages, strict=True
        ):
            marked.append(mark_document(document, details.phrases, language))
            bar.update()
    return marked


def _evaluation(labelled: Labelled) -> Evaluation:
    evaluator = Evaluator(labelled.documents, CONVENTIONS["default"], None, labelled.languages)
    in_order = [Prediction(None, item.prediction.phrases) for item in labelled.predictions]
    return evaluator.score(in_order, progress=False)[0]


def _name_of(corpus: Corpus) -> str:
    """Return the corpus's file name, without folders. A pipe's copy has no suffix."""
    names = [path.name for path in corpus.files() if path.suffix]
    return printable(names[0]) if len(names) == 1 else ""
