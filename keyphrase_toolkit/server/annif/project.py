"""A service with a vocabulary, as the one project that Annif's clients see."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from fastapi import Request

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.vocabulary import Vocabulary
from keyphrase_toolkit.server.annif.schemas import Choices
from keyphrase_toolkit.server.pool import Pool
from keyphrase_toolkit.server.refusals import Refusal
from keyphrase_toolkit.server.schemas import MOST_PHRASES


class Project:
    def __init__(self, name: str, pool: Pool, vocabulary: Vocabulary) -> None:
        self._pool, self._terms = pool, vocabulary.terms
        own = pool.service.facts["language"]
        self._languages = sorted({term.language or own for term in self._terms})
        self._language = own if own in self._languages else self._languages[0]
        self._labels_in = cache(self._labels)
        self.facts: dict[str, Any] = {
            "project_id": name,
            "name": name,
            "language": own,
            "backend": {"backend_id": "kptk"},
            "vocab": {
                "vocab_id": name,
                "languages": self._languages,
                "size": len({term.id for term in self._terms}),
                "loaded": True,
            },
            "vocab_language": self._language,
            "is_trained": True,  # to a client this means that it can answer
            "modification_time": None,
            "metadata_fields": ["title"],
        }

    async def suggest(
        self, request: Request, documents: Sequence[Document], asked: Choices
    ) -> list[list[dict[str, Any]]]:
        """Return each document's subjects, best first."""
        language = asked.language or self._language
        if language not in self._languages:
            raise Refusal(
                400,
                f"the vocabulary has no labels in the language {language[:20]!r}",
                f"Ask for one of: {', '.join(self._languages)}",
            )
        if not asked.limit:
            return [[] for _ in documents]
        labels = self._labels_in(language)
        options = {} if asked.threshold is None else {"min_score": asked.threshold}
        count = min(asked.limit, MOST_PHRASES)
        lines = await self._pool.label(request, documents, subjects=count, **options)
        return [
            [
                {
                    "uri": subject["term_id"],
                    "label": labels.get(subject["term_id"], subject["text"]),
                    "notation": None,
                    "score": subject["score"],
                }
                for subject in line["keyphrases"]
            ]
            for line in lines
        ]

    def _labels(self, language: str) -> dict[str | None, str]:
        return {term.id: term.label for term in reversed(self._terms) if term.language == language}
