"""The analyses that a bank was learned from, kept until the same documents are labelled."""

from collections.abc import Iterable

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.languages import Language

MOST_WORDS = 3_000_000
"""About 14,000 abstracts, in 130 MB. The documents after them are analysed twice."""


class KeptAnalyses:
    def __init__(self) -> None:
        self._analyses: dict[tuple[Language, str, str], Analysis] = {}
        self._room = MOST_WORDS

    def add(self, analyses: Iterable[Analysis]) -> None:
        """Keep those that there is room for. Their genres must have been guessed."""
        shared: dict[str, str] = {}
        for analysis in analyses:
            self._room -= len(analysis) + 50  # an empty one takes as much memory as 50 words
            if self._room < 0:
                return
            analysis.forms = list(map(shared.setdefault, analysis.forms, analysis.forms))
            document = analysis.document
            self._analyses[analysis.language, document.title, document.text] = analysis

    def take(self, document: Document, language: Language, genre: str | None) -> Analysis:
        """Return what `Analysis.of` would, and forget it."""
        analysis = self._analyses.pop((language, document.title, document.text), None)
        if analysis is None or genre not in (None, analysis.genre):
            return Analysis.of(document, language, genre)
        analysis.document = document
        return analysis
