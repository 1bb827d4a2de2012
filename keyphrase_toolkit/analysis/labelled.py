"""A corpus beside its predictions, with each document's language and the cells that are asked."""

import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from keyphrase_toolkit.analysis.predictions import Details, read_details
from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import CorpusError, KptkWarning, SettingError, spelled
from keyphrase_toolkit.core.keyphrase import Prediction
from keyphrase_toolkit.corpus.names import plain
from keyphrase_toolkit.corpus.output.layout import FILE_COLUMN
from keyphrase_toolkit.corpus.predictions import PredictionSource
from keyphrase_toolkit.corpus.reading import Corpus, Source, read_corpus
from keyphrase_toolkit.evaluation.pairing import in_gold_order, pair
from keyphrase_toolkit.runtime.garbage import collector_paused
from keyphrase_toolkit.text.language import LanguageChoice
from keyphrase_toolkit.text.languages import Language, language_for
from keyphrase_toolkit.text.languages.detection import language_of_most, reading_of


class Labelled(NamedTuple):
    """Each list has an item for each document."""

    corpus: Corpus
    documents: list[Document]
    predictions: list[Details]
    languages: list[Language]
    cells: dict[str, list[Any]]


def read_labelled(
    predictions: PredictionSource,
    corpus: Source,
    *,
    language: str | None = None,
    encoding: str = "utf-8",
    columns: Iterable[str] | None = (),
) -> Labelled:
    """Pair predictions with documents, and keep the cells of `columns`, or with None of all."""
    corpus = corpus if isinstance(corpus, Corpus) else read_corpus(corpus, encoding=encoding)
    choice = LanguageChoice.of(language)
    asked = None if columns is None else list(columns)
    with collector_paused():
        documents, rows, names = _read(corpus, asked)
        details = _in_corpus_order(read_details(predictions, encoding), documents)
    languages = _languages(documents, details, choice)
    cells: dict[str, list[Any]] = {}
    for column in names if asked is None else asked:
        if plain(column) == "language" and "language" not in map(plain, names):
            cells[column] = [each.name for each in languages]
        else:
            spellings = _spellings_of(column, names)
            cells[column] = [next((r[n] for n in spellings if n in r), None) for r in rows]
    return Labelled(corpus, documents, details, languages, cells)


def wrong_corpus_remedy() -> str:
    return f"Give {spelled('corpus')} the documents that were labelled, with the same fields named"


def warn_of(examples: Sequence[str], what: str) -> None:
    if examples:
        message = f"{what}: {len(examples):,}, such as {examples[0][:60]!r}."
        warnings.warn(message, KptkWarning, stacklevel=2)


def _read(
    corpus: Corpus, columns: list[str] | None
) -> tuple[list[Document], list[dict[str, Any]], list[str]]:
    """Return the documents, the cells that may be wanted, and the names of all columns."""
    wanted = set(map(plain, columns or ()))
    documents, rows = [], []
    is_wanted: dict[str, bool] = {}
    for record in corpus.records():
        cells = {FILE_COLUMN: record.file, **record.cells} if record.file else record.cells
        for name in cells:
            if name not in is_wanted:
                is_wanted[name] = columns is None or plain(name) in wanted
        documents.append(record.document)
        rows.append({name: cell for name, cell in cells.items() if is_wanted[name]})
    return documents, rows, list(is_wanted)


def _spellings_of(column: str, names: Sequence[str]) -> list[str]:
    """Return the names that are this column's in some letter case, the exact one first."""
    if found := [name for name in names if plain(name) == plain(column)]:
        return sorted(found, key=lambda name: name != column)
    listed = ", ".join(repr(str(name)[:40]) for name in names[:30]) + ", …" * (len(names) > 30)
    raise CorpusError(f"the corpus has no column {column!r}; found {listed}", "Name one of those")


def _languages(
    documents: Sequence[Document], details: Sequence[Details], choice: LanguageChoice
) -> list[Language]:
    """Return the language in which each was labelled, or else the one that it seems to be in."""
    named = {}
    for name in {item.language for item in details}:
        with suppress(SettingError):  # another tool may name any language
            if language_for(name).code in choice:
                named[name] = language_for(name)
    usual = "en" if all(item.language in named for item in details) else language_of_most(documents)
    return [
        named.get(item.language) or language_for(reading_of(document, choice, usual).text)
        for document, item in zip(documents, details, strict=True)
    ]


def _in_corpus_order(details: Sequence[Details], documents: Sequence[Document]) -> list[Details]:
    """Return one prediction for each document, and warn of the ids that do not pair."""
    if not documents:
        raise CorpusError("the corpus has no documents", wrong_corpus_remedy())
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
            wrong_corpus_remedy(),
        )
    warn_of([name for name in known if name not in predicted], "documents with no prediction")
    warn_of(problems.unknown, "predictions with no document, which are left out")
    warn_of(problems.repeated, "ids repeated in the predictions, where the last one counts")
    return in_gold_order(ids, details, known, Details(Prediction(None, ()), []))
