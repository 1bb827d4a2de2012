"""Starting a review, and serving its page on the loopback."""

import sys
import threading
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from os import PathLike
from pathlib import Path
from socket import socket
from typing import Any

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import CorpusError, KptkWarning, SettingError, spelled
from keyphrase_toolkit.core.options import Folder, Options
from keyphrase_toolkit.core.packages import require
from keyphrase_toolkit.corpus.reading import Corpus, Source
from keyphrase_toolkit.corpus.vocabulary import VocabularySource, read_options
from keyphrase_toolkit.jobs.labels_file import as_corpus, labels_path
from keyphrase_toolkit.jobs.sampling import random_sample
from keyphrase_toolkit.reviewing.labels import Labels, key_of
from keyphrase_toolkit.reviewing.learning import Student
from keyphrase_toolkit.reviewing.session import Review
from keyphrase_toolkit.server.listening import listen, url_of
from keyphrase_toolkit.storage.folder import check_destination
from keyphrase_toolkit.storage.journal import journal_for
from keyphrase_toolkit.supervised.model import MODEL_FORMAT
from keyphrase_toolkit.text.language import LanguageChoice, check_language
from keyphrase_toolkit.text.languages import Language
from keyphrase_toolkit.text.languages.detection import language_of_most, reading_of

_HELD = 5000
"""Documents in memory. A review that is started again takes others."""


def review(
    corpus: Source,
    labels: str | PathLike[str],
    *,
    out: Folder | None = None,
    model: Folder | None = None,
    vocabulary: VocabularySource | None = None,
    preset: str | None = None,
    language: str | None = None,
    device: str = "auto",
    port: int = 8001,
    on_ready: Callable[[str], object] | None = None,
) -> None:
    """Serve a page on which to accept, reject and add keyphrases, until it is interrupted.

    Args:
        corpus: Whatever `read_corpus` takes.
        labels: The .jsonl file that holds each decision at once, and that `train` reads.
        out: Where the page's button saves the model; by default LABELS-model.
        model: A model to start from, in place of the built-in one.
        vocabulary: Suggest and take only its terms.
        preset, device: As for `extract`.
        language: The documents' language; by default the model's, or that of most.
        port: The port on 127.0.0.1; 0 takes any that is free.
        on_ready: Is called with the page's address, such as `webbrowser.open`.

    Example::

        kptk.review("papers.csv", "labels.jsonl", preset="fast")
    """
    require("`kptk review`", "fastapi", "uvicorn")
    corpus = as_corpus(corpus)
    path = labels_path(labels, "labels", corpus)
    folder = path.with_name(f"{path.name.partition('.')[0]}-model") if out is None else Path(out)
    if model is not None and Path(model).resolve() == folder.resolve():
        raise SettingError(
            f"{folder} is both the model to start from and the one to save",
            f"Leave out {spelled('model')} if it was saved from these labels, "
            f"or else give {spelled('out')} another name",
        )
    check_destination(folder, MODEL_FORMAT)
    given = {"model": model, "vocabulary": vocabulary, "preset": preset, "device": device}
    # The journal's lock keeps a second review, or `teach`, from writing the same file.
    with listen("127.0.0.1", port) as listener, journal_for(path):
        session = open_review(corpus, path, folder, language, **given)
        with suppress(KeyboardInterrupt), serving(session, listener) as thread:
            print(f"Review on {url_of(listener)} (Ctrl-C stops it)", file=sys.stderr, flush=True)
            if on_ready:
                on_ready(url_of(listener))
            while thread.is_alive():
                thread.join(0.5)  # Windows takes no Ctrl-C during an endless wait


def open_review(
    corpus: Corpus, path: Path, out: Path, language: str | None = None, **given: Any
) -> Review:
    labels = Labels(path)
    closed = {key for key, judgement in labels.by_key().items() if not judgement.is_open}
    documents = random_sample((d for d in corpus if key_of(d) not in closed), _HELD)
    if not documents and not closed:
        raise CorpusError("the input has no document with any text", "Give one that has")
    if language is None and given.get("model") is None:
        language = language_of_most(list(islice(corpus, _HELD)))
    language = language and check_language(language)
    options: Options = read_options(language=language, **given)
    student = Student(options)
    session = Review(_in_language(documents, student.extractor.language), labels, student, out)
    session.view(session.next_key())  # so that a fault shows here, and the page opens at once
    return session


def _in_language(documents: list[Document], language: Language) -> list[Document]:
    """A model is for one language, and the labels of another would mislead it."""
    codes = [reading_of(document, LanguageChoice(), language.code).text for document in documents]
    if others := Counter(code for code in codes if code != language.code):
        remedy = f"Review them with {spelled('language', others.most_common(1)[0][0])}"
        cause = f"{others.total():,} of {len(documents):,} documents are not in {language.name}"
        message = f"{cause}, and are left out. {remedy}, into another file."
        warnings.warn(message, KptkWarning, stacklevel=1)
    return [d for d, code in zip(documents, codes, strict=True) if code == language.code]


@contextmanager
def serving(session: Review, listener: socket) -> Iterator[threading.Thread]:
    """Serve in a thread, since a notebook's own thread already runs an event loop."""
    import uvicorn

    from keyphrase_toolkit.reviewing.app import create_app

    server = uvicorn.Server(uvicorn.Config(create_app(session), log_config=None))
    thread = threading.Thread(target=server.run, args=[[listener.dup()]], daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        server.should_exit = True
        thread.join()
