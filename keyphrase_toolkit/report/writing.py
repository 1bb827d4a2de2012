"""Write a report, after checking that the predictions belong to the corpus."""

import warnings
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import CorpusError, KptkWarning, SettingError, spelled
from keyphrase_toolkit.core.keyphrase import Prediction
from keyphrase_toolkit.core.printable import printable
from keyphrase_toolkit.corpus.predictions import PredictionSource
from keyphrase_toolkit.corpus.reading import Corpus, Source, read_corpus
from keyphrase_toolkit.evaluation.convention import CONVENTIONS
from keyphrase_toolkit.evaluation.pairing import in_gold_order, pair
from keyphrase_toolkit.evaluation.scoring import Evaluator
from keyphrase_toolkit.report.mentions import MarkedDocument, mark_document
from keyphrase_toolkit.report.page import render_page
from keyphrase_toolkit.report.predictions import Details, read_details
from keyphrase_toolkit.runtime.progress import progress_bar
from keyphrase_toolkit.storage.atomic import replacing_bytes
from keyphrase_toolkit.storage.folder import check_not_stored
from keyphrase_toolkit.text.languages import language_for
from keyphrase_toolkit.text.languages.detection import language_of_most

_MIN_SHARE_PRESENT, _ENOUGH_PHRASES = 0.1, 20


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

    Args:
        predictions: Whatever `evaluate` takes.
        corpus: Whatever `read_corpus` takes. Its own keyphrases, if it has any, are the gold.
        out: The page to write, ending in .html.
        language: The corpus's language code; by default that of most documents.
        encoding: That of the inputs that are given as paths.
        progress: Whether to show a progress bar.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     page = Path(folder, "report.html")
    ...     write_report([["heat pump"]], ["Heat pumps warm a house."], page, progress=False)
    ...     page.read_text("utf-8").lower().startswith("<!doctype html>")
    True
    """
    out = Path(out)
    corpus = corpus if isinstance(corpus, Corpus) else read_corpus(corpus, encoding=encoding)
    _check_out(out, predictions, corpus)
    details, documents = read_details(predictions, encoding), list(corpus)
    details = _in_corpus_order(details, documents)
    chosen = language_for(language_of_most(documents) if language is None else language)
    marked = []
    with progress_bar("Marking", "documents", len(documents), show=progress) as bar:
        for document, item in zip(documents, details, strict=True):
            marked.append(mark_document(document, item.phrases, chosen))
            bar.update()
    _check_texts(marked)
    evaluation = None
    if any(mention.outcome for item in marked for mention in item.mentions):
        evaluator = Evaluator(documents, CONVENTIONS["default"], None, chosen)
        in_order = [Prediction(None, item.prediction.phrases) for item in details]
        evaluation, _ = evaluator.score(in_order, progress=False)
    page = render_page(_name_of(corpus), marked, chosen, evaluation)
    with replacing_bytes(out) as stream:
        stream.write(page.encode(errors="replace"))


def _check_out(out: Path, predictions: PredictionSource, corpus: Corpus) -> None:
    inputs = [Path(predictions)] if isinstance(predictions, str | PathLike) else []
    give = f"Give {spelled('out')} a name"
    if corpus.reads(out) or (out.exists() and any(p.exists() and p.samefile(out) for p in inputs)):
        raise SettingError(f"{out} is both input and output", f"{give} outside the input")
    if out.suffix.lower() not in (".html", ".htm"):
        raise SettingError(f"{out}: a report is a web page", f"{give} that ends with .html")
    check_not_stored(out)


def _name_of(corpus: Corpus) -> str:
    """Return the corpus's file name, without folders. A pipe's copy has no suffix."""
    names = [path.name for path in corpus.files() if path.suffix]
    return printable(names[0]) if len(names) == 1 else ""


def _in_corpus_order(details: Sequence[Details], documents: Sequence[Document]) -> list[Details]:
    """Return one prediction for each document, and warn of the ids that do not pair."""
    if not documents:
        raise CorpusError("the corpus has no documents", _remedy())
    if not details:
        raise CorpusError("there are no predictions", "Make some with `kptk extract`")
    ids = [item.prediction.id for item in details]
    known = [document.id for document in documents]
    problems = pair([item.prediction for item in details], documents)[1]
    if None in ids:
        return list(details)
    predicted = set(ids)
    if predicted.isdisjoint(known):
        raise CorpusError(
            f"the predictions and the corpus share no id: the predictions begin with "
            f"{str(ids[0])[:60]!r}, and the corpus with {known[0][:60]!r}",
            _remedy(),
        )
    _warn_of([name for name in known if name not in predicted], "documents with no prediction")
    _warn_of(problems.unknown, "predictions with no document, which are left out")
    _warn_of(problems.repeated, "ids repeated in the predictions, where the last one counts")
    return in_gold_order(ids, details, known, Details(Prediction(None, ()), []))


def _check_texts(marked: Sequence[MarkedDocument]) -> None:
    """Raise or warn if the phrases do not fit the texts, though the ids may agree by chance."""
    mentions = [(item.document.id, mention) for item in marked for mention in item.predicted]
    placed = [(name, mention) for name, mention in mentions if mention.phrase.spans]
    lost = [(name, mention.phrase.text) for name, mention in placed if not mention.spans]
    if 2 * len(lost) > len(placed):
        raise CorpusError(
            f"the corpus is not the one that was labelled: {len(lost):,} of {len(placed):,} "
            f"present phrases are not in their documents, such as {lost[0][1][:60]!r} in "
            f"{lost[0][0][:60]!r}",
            _remedy(),
        )
    _warn_of(
        list(dict.fromkeys(name for name, _ in lost)),
        "documents that have changed since they were labelled, and lack some present phrases",
    )
    present = sum(bool(mention.spans) for _, mention in mentions)
    expected = sum(not mention.phrase.is_absent for _, mention in mentions)
    if expected >= _ENOUGH_PHRASES and present < _MIN_SHARE_PRESENT * expected:
        found = f"only {present:,} of {len(mentions):,} phrases occur in their documents"
        message = f"{found}, so the corpus may be the wrong one. {_remedy()}."
        warnings.warn(message, KptkWarning, stacklevel=2)


def _remedy() -> str:
    return f"Give {spelled('corpus')} the documents that were labelled, with the same fields named"


def _warn_of(ids: Sequence[str], what: str) -> None:
    if ids:
        warnings.warn(f"{what}: {len(ids):,}, such as {ids[0][:60]!r}.", KptkWarning, stacklevel=2)
