"""A review: which document comes next, and what each action does. Tabs share one."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from keyphrase_toolkit.analysis.occurrences import PhraseFinder, concept_or_text
from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import KptkWarning, SettingError
from keyphrase_toolkit.core.keyphrase import Span
from keyphrase_toolkit.core.printable import printable
from keyphrase_toolkit.core.vocabulary import Term
from keyphrase_toolkit.ranking.steering.terms import index_of
from keyphrase_toolkit.reviewing.completion import Completer, Match
from keyphrase_toolkit.reviewing.labels import Judgement, Labels, Phrase, key_of
from keyphrase_toolkit.reviewing.learning import Student

Verdict = Literal["accepted", "rejected"] | None

LONGEST_PHRASE = 200
_TOP, _WINDOW = 5, 10
_LISTED = 200


class Review:
    def __init__(
        self, documents: Sequence[Document], labels: Labels, student: Student, out: Path
    ) -> None:
        self.labels, self._student, self._out = labels, student, out
        self._waiting = {key_of(d): Document(d.text, title=d.title, id=d.id) for d in documents}
        self._language = student.extractor.language
        self._suggestions: dict[str, dict[Phrase, Sequence[Span]]] = {}
        vocabulary = student.vocabulary
        self._terms = index_of(vocabulary, self._language) if vocabulary else None
        self._completer = Completer(self._terms.terms) if self._terms else None
        self._has_saved = False

    def next_key(self) -> str | None:
        """Return a document that was begun, else a new one, else None."""
        judged = self.labels.by_key()
        begun = (key for key, j in judged.items() if j.is_open and j.suggested and not j.by_model)
        new = (key for key in self._waiting if key not in judged or judged[key].is_open)
        return next(begun, None) or next(new, None)

    def decide(self, key: str, phrase: Phrase, verdict: Verdict) -> None:
        """Accept or reject a phrase, suggested or not. With no verdict it is unjudged again."""
        judgement = self._judgement(key)
        if phrase not in (*judgement.suggested, *judgement.accepted, *judgement.rejected):
            phrase = self._as_added(phrase)

        def changed(phrases: Sequence[Phrase], kind: Verdict) -> tuple[Phrase, ...]:
            others = tuple(p for p in phrases if self._name(p) != self._name(phrase))
            return (*others, phrase) if verdict == kind else others

        accepted = changed(judgement.accepted, "accepted")
        rejected = changed(judgement.rejected, "rejected")
        self.labels.put(replace(judgement, accepted=accepted, rejected=rejected))

    def finish(self, key: str, *, skip: bool) -> None:
        """Unless it is skipped, the phrases that were not accepted are no keyphrases of it."""
        judgement = self._judgement(key)
        if skip and (judgement.done or self._is_by_model(key)):
            self._waiting.pop(key, None)  # its labels stay as they are
            return
        if not skip and not judgement.teaches:  # or it would read as unlabelled
            judgement = replace(judgement, rejected=judgement.suggested)
        self.labels.put(replace(judgement, done=not skip, skipped=skip))

    def undo(self) -> str:
        if not self.labels.can_undo:
            raise SettingError("there is nothing to undo", "Open an earlier document to change it")
        document = self.labels.undo()
        self._waiting.setdefault(key := key_of(document), document)
        return key

    def complete(self, typed: str) -> list[Match]:
        """Offer the vocabulary's terms or, without one, the phrases that the user gave before."""
        if self._terms and self._completer:
            named = self._terms.term_for(typed)  # it knows plurals and other spellings too
            return self._completer.complete(typed, first=named)
        given = (phrase.text for j in self.labels.by_key().values() for phrase in j.accepted)
        terms = (Term(concept_or_text(text, self._language), text) for text in given)
        return Completer(terms).complete(typed)

    def save(self) -> dict[str, Any]:
        with warnings.catch_warnings(record=True) as told:
            warnings.simplefilter("always", KptkWarning)
            count = self._student.save(list(self.labels.by_key().values()), self._out)
        notes = [str(warning.message) for warning in told if warning.category is KptkWarning]
        self._has_saved = True
        return {"documents": count, "model": str(self._out), "notes": notes}

    def view(self, key: str | None) -> dict[str, Any]:
        """Return all that the page shows."""
        judged = {k: j for k, j in self.labels.by_key().items() if not j.by_model}
        return {
            "document": key and self._document_view(key),
            "done": sum(judgement.done for judgement in judged.values()),
            "acceptance": self.acceptance(judged.values()),
            "earlier": [
                {"key": k, "name": (j.document.title or j.document.text)[:80], "done": j.done}
                for k, j in list(judged.items())[: -_LISTED - 1 : -1]
            ],
            "can_undo": self.labels.can_undo,
            "has_vocabulary": self._terms is not None,
            "language": self._language.code,
            "labels": str(self.labels.path),
            "model": str(self._out),
            "replaces_model": not self._has_saved and self._out.exists(),
        }

    def acceptance(self, judgements: Iterable[Judgement]) -> dict[str, dict[str, int]]:
        """Count the top suggestions that were accepted, in the first and the latest documents.

        Each was made before its document was learned from, so this is a fair test.
        """
        outcomes = [
            [
                self._name(phrase) in set(map(self._name, j.accepted))
                for phrase in j.suggested[:_TOP]
            ]
            for j in judgements
            if j.done and j.suggested
        ]
        size = min(len(outcomes) // 2, _WINDOW)
        parts = {"first": outcomes[:size], "latest": outcomes[-size:]}
        return {
            name: {
                "documents": len(part),
                "accepted": sum(map(sum, part)),
                "of": sum(map(len, part)),
            }
            for name, part in parts.items()
            if part
        }

    def _document_view(self, key: str) -> dict[str, Any]:
        judgement = self._judgement(key)
        document, known = judgement.document, self._suggestions.get(key, {})
        finder = PhraseFinder(document, self._language)
        suggested = {self._name(phrase): phrase for phrase in judgement.suggested}
        verdicts = {self._name(phrase): (phrase, "rejected") for phrase in judgement.rejected}
        verdicts |= {self._name(phrase): (phrase, "accepted") for phrase in judgement.accepted}
        rows = []
        for name in suggested | verdicts:
            phrase, verdict = verdicts.get(name) or (suggested[name], None)
            spans = known[phrase] if phrase in known else finder.find(phrase.text)
            places = [[span.field, span.start, span.end] for span in spans]
            facts = {"verdict": verdict, "suggested": name in suggested, "spans": places}
            rows.append(phrase._asdict() | facts)
        fields = {"id": document.id, "title": document.title, "text": document.text}
        return {"key": key, **fields, "phrases": rows, "done": judgement.done}

    def has(self, key: str | None) -> bool:
        return key in self._waiting or key in self.labels.by_key()

    def _is_by_model(self, key: str) -> bool:
        return bool((found := self.labels.by_key().get(key)) and found.by_model)

    def _judgement(self, key: str) -> Judgement:
        """Return a document's labels so far. Its suggestions are made once, and then stay."""
        if not self.has(key):
            raise SettingError("this document is not part of the review", "Reload the page")
        judged = self.labels.by_key()
        found = judged.get(key) or Judgement(self._waiting[key])
        if found.by_model:
            return Judgement(found.document, found.accepted, others=found.others)
        if found.suggested or found.done:
            return found
        if key not in self._suggestions:
            self._student.learn(list(judged.values()))
            phrases = self._student.suggest(found.document)
            self._suggestions[key] = {Phrase(p.text, p.term_id): p.spans for p in phrases}
        return replace(found, suggested=tuple(self._suggestions[key]))

    def _as_added(self, phrase: Phrase) -> Phrase:
        text = " ".join(printable(Document(phrase.text).text).split())
        if len(text) > LONGEST_PHRASE or not any(map(str.isalnum, text)):
            raise SettingError(
                f"{text[:40]!r} is no phrase", f"Give a few words, {LONGEST_PHRASE} letters at most"
            )
        if not (self._terms and self._completer):
            return Phrase(text)
        term = self._completer.by_id.get(phrase.term_id or text) or self._terms.term_for(text)
        if term is None:
            raise SettingError(
                f"{text!r} is not in the vocabulary", "Choose one of the terms that are offered"
            )
        return Phrase(term.label, term.id)

    def _name(self, phrase: Phrase) -> str:
        """Return what the variants of a phrase share."""
        if phrase.term_id is None and self._terms and (term := self._terms.term_for(phrase.text)):
            return term.id
        return phrase.term_id or concept_or_text(phrase.text, self._language)
