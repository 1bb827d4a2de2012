"""Gold labels and any tool's phrases as preferred terms, by the rules that extraction follows."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import CorpusError, KptkWarning
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.core.vocabulary import Term
from keyphrase_toolkit.ranking.steering.terms import index_of
from keyphrase_toolkit.text.languages import Language


class PreferredLabels:
    """With no vocabulary, every phrase stays as it is."""

    def __init__(self, options: Options, language: Language) -> None:
        self._index = index_of(options.vocabulary, language) if options.vocabulary else None
        self._by_id = {term.id: term for term in self._index.terms} if self._index else {}
        self._by_label: dict[str, Term] = {}
        if vocabulary := options.vocabulary:
            for old, new in vocabulary.replaced:
                self._by_id.setdefault(old, self._by_id[new])
            # A catalogue's headings need not be in the language of a record's text.
            terms = reversed(vocabulary.terms)
            self._by_label = {term.label: self._by_id[term.id] for term in terms}
        self._only = options.vocabulary_only

    def label_for(self, text: str, term_id: str | None = None) -> str | None:
        """None for a phrase that is to be dropped. A known id counts before the text."""
        term = self.term_for(text, term_id)
        return term.label if term else None if self._only else text

    def gave(self, phrases: Iterable[tuple[str, str]]) -> bool:
        """Whether these texts with ids come from this vocabulary, and not one numbered alike."""
        agreed = [self.term_for(text) is self._by_id[i] for text, i in phrases if i in self._by_id]
        return 2 * sum(agreed) > len(agreed)

    def relabelled(self, documents: Sequence[Document]) -> Sequence[Document]:
        if self._index is None:
            return documents
        texts = dict.fromkeys(text for document in documents for text in document.keyphrases)
        if texts and not any(map(self.term_for, texts)):
            error = CorpusError(
                "no gold keyphrase is a term of the vocabulary",
                "Check that the two belong together, and are in one language",
            )
            if self._only:
                raise error
            warnings.warn(str(error), KptkWarning, stacklevel=2)
        labels = {text: self.label_for(text) for text in texts}
        return [
            replace(d, keyphrases=tuple(dict.fromkeys(filter(None, map(labels.get, d.keyphrases)))))
            for d in documents
        ]

    def term_for(self, text: str, term_id: str | None = None) -> Term | None:
        """Return the term with that id, or else the one that the text names by id or by label."""
        if self._index is None:
            return None
        by_id = self._with_id(term_id or "") or self._with_id(text.strip())
        named = by_id or self._by_label.get(text.strip())
        return named or self._index.term_for(text.strip())

    def _with_id(self, term_id: str) -> Term | None:
        """Catalogues write one URI with either scheme."""
        scheme, mark, rest = term_id.partition("://")
        other = f"{'http' if scheme == 'https' else 'https'}://{rest}" if mark else term_id
        return self._by_id.get(term_id) or self._by_id.get(other)
