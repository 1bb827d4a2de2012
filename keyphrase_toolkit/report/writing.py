"""From predictions and a corpus to a report's file."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import SettingError
from keyphrase_toolkit.core.keyphrase import Prediction
from keyphrase_toolkit.core.printable import printable
from keyphrase_toolkit.corpus.predictions import PredictionSource
from keyphrase_toolkit.corpus.reading import Corpus, Source, read_corpus
from keyphrase_toolkit.evaluation.convention import CONVENTIONS
from keyphrase_toolkit.evaluation.scoring import Evaluation, Evaluator
from keyphrase_toolkit.report.claims import Claimed, read_claims
from keyphrase_toolkit.report.contents import page_contents
from keyphrase_toolkit.report.entries import make_entry
from keyphrase_toolkit.report.matching import check_texts, in_corpus_order
from keyphrase_toolkit.report.page import render_page
from keyphrase_toolkit.runtime.progress import progress_bar
from keyphrase_toolkit.storage.atomic import replacing_bytes
from keyphrase_toolkit.storage.folder import check_not_stored
from keyphrase_toolkit.text.languages import Language, language_for
from keyphrase_toolkit.text.languages.detection import language_of_most


def write_report(
    predictions: PredictionSource,
    corpus: Source,
    out: str | PathLike[str],
    *,
    language: str | None = None,
    encoding: str = "utf-8",
    progress: bool = True,
) -> None:
    """Write one HTML file that shows a corpus with its predicted keyphrases.

    `predictions` is whatever `evaluate` takes, and `corpus` whatever `read_corpus` takes. Where
    the corpus has keyphrases of its own, they are the gold. `language` defaults to that of most of
    the corpus. `encoding` is that of the inputs that are given as paths.
    """
    out = Path(out)
    corpus = corpus if isinstance(corpus, Corpus) else read_corpus(corpus, encoding=encoding)
    _check_out(out, predictions, corpus)
    claimed, documents = read_claims(predictions, encoding), list(corpus)
    claimed = in_corpus_order(claimed, documents)
    chosen = language_for(language_of_most(documents) if language is None else language)
    entries = []
    with progress_bar("Marking", "documents", len(documents), show=progress) as bar:
        for document, own in zip(documents, claimed, strict=True):
            entries.append(make_entry(document, own.claims, chosen))
            bar.update()
    check_texts(entries)
    has_gold = any(mention.verdict for entry in entries for mention in entry.mentions)
    evaluation = _evaluation(claimed, documents, chosen) if has_gold else None
    page = render_page(_name_of(corpus), page_contents(entries, chosen), evaluation)
    with replacing_bytes(out) as stream:
        stream.write(page.encode(errors="replace"))


def _check_out(out: Path, predictions: PredictionSource, corpus: Corpus) -> None:
    inputs = [Path(predictions)] if isinstance(predictions, str | PathLike) else []
    if corpus.reads(out) or (out.exists() and any(p.exists() and p.samefile(out) for p in inputs)):
        raise SettingError(f"{out} is both input and output", "Give --out a name outside the input")
    if out.suffix.lower() not in (".html", ".htm"):
        raise SettingError(
            f"{out}: a report is a web page", "Give --out a name that ends with .html"
        )
    check_not_stored(out)


def _evaluation(
    claimed: Sequence[Claimed], documents: Sequence[Document], language: Language
) -> Evaluation:
    in_order = [Prediction(None, own.prediction.phrases) for own in claimed]
    scorer = Evaluator(documents, CONVENTIONS["default"], None, language)
    return scorer.score(in_order, progress=False)[0]


def _name_of(corpus: Corpus) -> str:
    """With no folders, which a report's readers should not learn. A pipe's copy has no suffix."""
    names = [path.name for path in corpus.files() if path.suffix]
    return printable(names[0]) if len(names) == 1 else ""
