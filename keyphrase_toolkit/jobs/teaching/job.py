"""Labelling a sample of a corpus by a language model, without asking for any document twice."""

import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import chain, islice
from multiprocessing.pool import ThreadPool
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

from keyphrase_toolkit.analysis.occurrences import PhraseFinder, concept_or_text
from keyphrase_toolkit.core.document import Document, fingerprint
from keyphrase_toolkit.core.errors import (
    ON_COMMAND_LINE,
    CorpusError,
    KptkWarning,
    SettingError,
    spelled,
)
from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.core.settings import check_positive
from keyphrase_toolkit.corpus.files import is_empty
from keyphrase_toolkit.corpus.reading import Corpus, Source
from keyphrase_toolkit.jobs.labels_file import (
    LABELLED_BY,
    as_corpus,
    labels_path,
    read_labels,
    write_labels,
)
from keyphrase_toolkit.jobs.sampling import distinct, random_sample, varied_sample
from keyphrase_toolkit.jobs.teaching.replies import Answer
from keyphrase_toolkit.jobs.teaching.teacher import CHARACTERS_SENT, NoAnswer, Refused, Teacher
from keyphrase_toolkit.runtime.progress import batches, progress_bar
from keyphrase_toolkit.storage.journal import Journal, journal_for
from keyphrase_toolkit.text.language import LanguageChoice
from keyphrase_toolkit.text.languages import Language, language_for
from keyphrase_toolkit.text.languages.detection import language_of_most, reading_of

_POOL = 5000
_FAILURES_IN_A_ROW = 5


def teach(
    corpus: Source,
    out: str | PathLike[str],
    *,
    llm_url: str,
    llm_model: str,
    documents: int | str = 200,
    instruction: str | None = None,
    language: str | None = None,
    timeout: float = 120,
    workers: int = 1,
    progress: bool = True,
) -> dict[str, int]:
    """Ask a language model for the keyphrases of a varied sample, and write a file for `train`.

    Returns how many documents were `labelled` by this call, how many `earlier`, and how many
    `failed`. The key, if the server needs one, is read from `OPENAI_API_KEY`.

    Args:
        corpus: Whatever `read_corpus` takes.
        out: A .jsonl file. The documents that it already has are kept, and not asked for again.
        llm_url, llm_model: An OpenAI-compatible server's address, and the name of its model.
        documents: How many to label, or "all".
        instruction: Which phrases are wanted, in your own words.
        language: As for `extract`. It serves to find the phrases in the text.
        timeout: The seconds to wait for one reply.
        workers: How many requests to send at once.
        progress: Whether to show a bar on a terminal.

    Example::

        kptk.teach("papers.csv", "taught.jsonl", llm_url="http://localhost:8080/v1", llm_model="m")
    """
    size = _sample_size(documents)
    check_positive("timeout", timeout)
    if not isinstance(workers, Integral) or not 1 <= workers <= 100:
        raise SettingError(f"{spelled('workers')} is {workers!r}", "Use a number from 1 to 100")
    corpus, instruction = as_corpus(corpus), str(instruction or "").strip()
    path, choice = labels_path(out, "out", corpus), LanguageChoice.of(language)
    with closing(Teacher(llm_url, llm_model, instruction, timeout)) as teacher:
        contents = list(map(fingerprint, distinct(corpus)))
        if not contents:
            raise CorpusError("the input has no document with any text", "Give one that has")
        usual = language_of_most(list(islice(corpus, _POOL)))
        marks = {LABELLED_BY: f"model: {llm_model}", "instruction": instruction}
        with journal_for(path) as journal:
            answers = _Answers(path, journal, marks, set(contents))
            earlier = sum(content in answers.known for content in contents)
            count = max(min(size or len(contents), len(contents)) - earlier, 0)
            if size is None:
                wanted = _the_rest(corpus, contents, answers)
            else:
                pool = random_sample(corpus, max(_POOL, 2 * size)) if count else []
                sample = varied_sample(pool, size, language_for(usual))
                wanted = islice((d for d in sample if d not in answers), count)
            try:
                with progress_bar("Asking", "documents", count, show=progress) as bar:
                    asking = _Asking(teacher, answers, bar.update)
                    asking.ask_all(wanted, workers)
            finally:
                answers.save(corpus, choice, usual, with_empty=size is None)
    return {"labelled": count - asking.failed, "earlier": earlier, "failed": asking.failed}


def _sample_size(documents: int | str) -> int | None:
    typed = str(documents).strip().lower().replace(",", "")
    if typed != "all" and not (typed.isdecimal() and int(typed)):
        raise SettingError(
            f"{spelled('documents')} is {documents!r}", "Use a whole number above 0, or all"
        )
    return None if typed == "all" else int(typed)


class _Answers:
    """What the model has said, by the documents' content: in the file, and since in its journal."""

    def __init__(
        self, path: Path, journal: Journal, marks: dict[str, str], contents: set[int]
    ) -> None:
        self._path, self._journal, self._marks = path, journal, marks
        self._lock = threading.Lock()
        self.known: dict[int, Answer] = {}
        self._strangers: list[Document] = []
        for document, cells, _ in read_labels(path):
            self._check_same(cells, f"{path} holds", "delete it")
            self.known[fingerprint(document)] = Answer([*document.keyphrases], document.partial)
            if fingerprint(document) not in contents and not is_empty(document):
                self._strangers.append(document)
        if self._strangers:
            _warn(
                f"{path} has {len(self._strangers):,} document(s) that the input lacks. They stay."
            )
        if unsaved := {content: Answer(*answer) for content, *answer in journal.chunks()}:
            whose = f"the unfinished run for {path} has"
            self._check_same(journal.recipe() or {}, whose, "repeat its command")
            self.known |= unsaved
            journal.mend()
        else:
            journal.begin(marks)

    def __contains__(self, document: Document) -> bool:
        return fingerprint(document) in self.known

    def add(self, document: Document, answer: Answer) -> None:
        with self._lock:
            self.known[fingerprint(document)] = answer
            self._journal.append([fingerprint(document), *answer])

    def save(self, corpus: Corpus, choice: LanguageChoice, usual: str, *, with_empty: bool) -> None:
        """Write the documents that have an answer, in the corpus's order."""
        with self._lock:
            if self.known:
                kept = (d for d in corpus if (with_empty if is_empty(d) else d in self))
                documents = chain(kept, self._strangers)
                records = (self._record(d, reading_of(d, choice, usual).text) for d in documents)
                write_labels(self._path, records)
                self._journal.discard()

    def _record(self, document: Document, language: str) -> dict[str, Any]:
        answer = self.known.get(fingerprint(document), Answer([]))
        phrases = _keyphrases(answer.phrases, document, language_for(language))
        return {
            "id": document.id,
            "title": document.title,
            "text": document.text,
            "language": language,
            "keyphrases": [phrase.to_dict() for phrase in phrases],
            **({"partial": True} if answer.partial else {}),
            **self._marks,
        }

    def _check_same(self, found: Any, whose: str, remedy: str) -> None:
        """Labels that cost money or work are neither replaced nor mixed with others."""
        kinds = {
            LABELLED_BY: "that this model did not give",
            "instruction": "for another instruction",
        }
        for name, kind in kinds.items():
            if found.get(name, "") != self._marks[name]:
                raise SettingError(
                    f"{whose} labels {kind}", f"Give {spelled('out')} another name, or {remedy}"
                )


def _keyphrases(texts: list[str], document: Document, language: Language) -> Iterator[Keyphrase]:
    """Yield each concept once, with its spans. A reply has no scores, so these keep its order."""
    by_concept: dict[str, str] = {}
    for text in texts:
        by_concept.setdefault(concept_or_text(text, language), text)
    finder = PhraseFinder(document, language)
    for rank, text in enumerate(by_concept.values()):
        yield finder.keyphrase(text, round(1 - rank / len(by_concept), 4), "llm")


def _the_rest(corpus: Corpus, contents: list[int], answers: _Answers) -> Iterator[Document]:
    """Those that an earlier run passed over come last, so that they cannot stop every run."""
    begun = max(
        (n + 1 for n, content in enumerate(contents) if content in answers.known), default=0
    )
    documents = chain(islice(distinct(corpus), begun, None), islice(distinct(corpus), begun))
    return (document for document in documents if document not in answers)


class _Asking:
    """Passes over a document that gets no answer, and stops when several in a row get none."""

    def __init__(self, teacher: Teacher, answers: _Answers, tick: Callable[[], Any]) -> None:
        self._teacher, self._answers, self._tick = teacher, answers, tick
        self._failures: list[NoAnswer] = []
        self._in_a_row, self._stopped = 0, False

    @property
    def failed(self) -> int:
        return len(self._failures)

    def ask_all(self, documents: Iterable[Document], workers: int) -> None:
        # Unlike an executor's, these threads do not hold up Ctrl-C.
        with ThreadPool(workers, ON_COMMAND_LINE.set, [ON_COMMAND_LINE.get()]) as pool:
            try:
                for batch in batches(documents, 20 * workers):
                    if any(len(d.title) + len(d.text) > CHARACTERS_SENT for d in batch):
                        _warn(f"only the first {CHARACTERS_SENT:,} characters of a text are sent.")
                    pool.map(self._ask, batch, chunksize=1)
            finally:
                self._stopped = True
        if self._failures and not self._answers.known:
            raise self._failures[-1]

    def _ask(self, document: Document) -> None:
        if self._stopped:
            return
        try:
            self._answers.add(document, self._teacher.ask(document))
            self._in_a_row = 0
        except NoAnswer as error:
            self._failures.append(error)
            # Once the server has answered, a refusal is the document's fault.
            self._in_a_row += not (isinstance(error, Refused) and self._answers.known)
            if self._in_a_row >= _FAILURES_IN_A_ROW:
                self._stopped = True
                raise
            _warn(f"document {document.id[:60]!r} got no keyphrases: {error.cause}.")
        except Exception:
            self._stopped = True
            raise
        self._tick()


def _warn(message: str) -> None:
    warnings.warn(message, KptkWarning, stacklevel=1)
