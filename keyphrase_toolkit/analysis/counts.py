"""Which documents hold each concept, which have it as a keyphrase, and which only as a guess."""

import warnings
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, count
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from keyphrase_toolkit.analysis.finding import ConceptFinder
from keyphrase_toolkit.analysis.incidence import Rows, as_ones
from keyphrase_toolkit.analysis.labelled import Labelled, warn_of, wrong_corpus_remedy
from keyphrase_toolkit.analysis.occurrences import PhraseFinder, concept_for, concept_or_text
from keyphrase_toolkit.analysis.predictions import PhraseDetails
from keyphrase_toolkit.analysis.recurring import recurring_phrases
from keyphrase_toolkit.analysis.short_forms import ShortForms
from keyphrase_toolkit.analysis.spellings import in_order_of_use
from keyphrase_toolkit.core.errors import CorpusError, KptkWarning
from keyphrase_toolkit.runtime.garbage import collector_paused
from keyphrase_toolkit.runtime.progress import progress_bar
from keyphrase_toolkit.text.acronyms import is_use_of
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.languages import Language
from keyphrase_toolkit.text.languages.chinese import HAN

FEWEST_DOCUMENTS = 3
_LEAST_CHOSEN = 0.02
"""A single word that is a keyphrase in a smaller share of its texts is an everyday word."""
_NESTED = 0.8
"""A phrase and its part are one finding if the phrase is in this share of the part's texts."""
_MIN_SHARE_PRESENT, _ENOUGH_PHRASES = 0.1, 20


class Concept(NamedTuple):
    concept: str
    phrase: str
    """Its usual spelling."""
    variants: tuple[str, ...]
    """Its other spellings, commonest first, but for those that differ only in letter case."""
    acronym: str


@dataclass(frozen=True)
class Counts:
    """Each matrix has a row for each document, and but for `terms` a 0 or 1 for each concept."""

    concepts: list[Concept]
    number_of: Mapping[str, int]
    """Each concept's column. An acronym that has one meaning in the corpus has its long form's."""
    held: csr_array
    chosen: csr_array
    """Held, and among the document's predictions."""
    suggested: csr_array
    """Among its predictions, and not held."""
    terms: csr_array
    """How often it has each stem."""
    recurring: list[int]
    """The columns of noun phrases that count even if they were never predicted."""

    @cached_property
    def predicted(self) -> "Counts":
        """The counts without the concepts that only recur. Those come last, so columns agree."""
        if not self.recurring:
            return self
        width = int((self.chosen + self.suggested).indices.max(initial=-1)) + 1
        number_of = {concept: n for concept, n in self.number_of.items() if n < width}
        held, chosen, suggested = (m[:, :width] for m in (self.held, self.chosen, self.suggested))
        return Counts(self.concepts[:width], number_of, held, chosen, suggested, self.terms, [])

    @cached_property
    def topical(self) -> np.ndarray:
        """The concepts that recur, less everyday words and the parts of one longer phrase."""
        held, chosen = self.held.sum(axis=0), self.chosen.sum(axis=0)
        kept = chosen > 0
        kept[self.recurring] = True
        kept &= held >= FEWEST_DOCUMENTS
        for column in np.flatnonzero(kept & (chosen < _LEAST_CHOSEN * held)):
            kept[column] = " " in self.concepts[column].concept
        for whole in np.flatnonzero(kept):
            for part in map(self.number_of.get, _parts(self.concepts[whole].concept)):
                if part not in (None, whole) and held[whole] >= _NESTED * held[part]:
                    kept[whole if kept[part] and chosen[part] > 2 * chosen[whole] else part] = False
        return np.flatnonzero(kept)


def count_concepts(labelled: Labelled, progress: bool = True, *, recurring: bool = False) -> Counts:
    """Look for every predicted concept, and any `recurring` one, in every text of its language."""
    with collector_paused():
        tally = _Tally(labelled, recurring_phrases(labelled) if recurring else {})
        with progress_bar("Counting", "documents", len(labelled.documents), show=progress) as bar:
            for document, details, language in zip(
                labelled.documents, labelled.predictions, labelled.languages, strict=True
            ):
                tally.add(Analysis.of(document, language), details.phrases)
                bar.update()
        tally.check_texts()
        return tally.counts()


class _Tally:
    """Takes the documents one by one, in order."""

    def __init__(self, labelled: Labelled, recurring: Mapping[Language, list[str]]) -> None:
        given: dict[Language, dict[str, list[str]]] = defaultdict(dict)
        self._numbers: dict[str, int] = {}
        self._language_of: dict[str, Language] = {}
        self._concepts: deque[list[str]] = deque()
        for details, language in zip(labelled.predictions, labelled.languages, strict=True):
            concepts = given[language]
            self._concepts.append([concept_for(phrase, language) for phrase in details.phrases])
            for phrase, concept in zip(details.phrases, self._concepts[-1], strict=True):
                self._look_for(concept, phrase.text, language, concepts)
        self._recurring: list[str] = []
        self._spellings: Counter[tuple[str, str]] = Counter()
        for language, texts in recurring.items():
            for text in texts:
                self._recurring.append(concept := concept_or_text(text, language))
                self._look_for(concept, text, language, given[language])
                self._spellings[concept, text] = 0
        self._finders = {language: ConceptFinder(given[language], language) for language in given}
        self._short_forms = ShortForms()
        self._held, self._predicted, self._terms = Rows(), Rows(), Rows()
        self._stems: dict[str, int] = defaultdict(count().__next__)
        self._lost: list[tuple[str, str]] = []
        self._phrases: Counter[str] = Counter()

    def _look_for(
        self, concept: str, text: str, language: Language, spellings: dict[str, list[str]]
    ) -> None:
        self._numbers.setdefault(concept, len(self._numbers))
        self._language_of.setdefault(concept, language)
        if text not in spellings.setdefault(concept, []):
            spellings[concept].append(text)

    def add(self, analysis: Analysis, phrases: Sequence[PhraseDetails]) -> None:
        found = dict.fromkeys(self._finders[analysis.language].find(analysis))
        held = {concept for concept, _ in found}
        concepts = self._concepts.popleft()
        for phrase, concept in zip(phrases, concepts, strict=True):
            found[concept, " ".join(phrase.text.split())] = None
            if phrase.spans and concept not in held:  # as a synonym in a vocabulary, perhaps
                if PhraseFinder(analysis.document, analysis.language).spans_of([phrase])[0]:
                    held.add(concept)
                else:
                    self._lost.append((analysis.document.id, phrase.text))
        self._phrases.update(
            all=len(phrases),
            placed=sum(bool(phrase.spans) for phrase in phrases),
            expected=sum(not phrase.is_absent for phrase in phrases),
            present=sum(concept in held for concept in concepts),
        )
        self._spellings.update(iter(found))
        self._short_forms.add(analysis, zip(concepts, phrases, strict=True))
        self._held.add(map(self._numbers.__getitem__, held))
        self._predicted.add(map(self._numbers.__getitem__, concepts))
        self._terms.add(map(self._stems.__getitem__, analysis.terms_in(analysis.forms)))

    def check_texts(self) -> None:
        """Raise or warn if the phrases do not fit the texts, though the ids may agree by chance."""
        lost, phrases = self._lost, self._phrases
        if 2 * len(lost) > phrases["placed"]:
            raise CorpusError(
                f"the corpus is not the one that was labelled: {len(lost):,} of "
                f"{phrases['placed']:,} present phrases are not in their documents, such as "
                f"{lost[0][1][:60]!r} in {lost[0][0][:60]!r}",
                wrong_corpus_remedy(),
            )
        warn_of(
            list(dict.fromkeys(name for name, _ in lost)),
            "documents that have changed since they were labelled, and lack some present phrases",
        )
        present, expected = phrases["present"], phrases["expected"]
        if expected >= _ENOUGH_PHRASES and present < _MIN_SHARE_PRESENT * expected:
            found = f"only {present:,} of {phrases['all']:,} phrases occur in their documents"
            message = f"{found}, so the corpus may be the wrong one. {wrong_corpus_remedy()}."
            warnings.warn(message, KptkWarning, stacklevel=2)

    def counts(self) -> Counts:
        spellings: dict[str, list[str]] = defaultdict(list)
        for (concept, spelling), _ in self._spellings.most_common():
            spellings[concept].append(spelling)
        width = len(self._numbers)
        held, predicted = self._held.matrix(width), self._predicted.matrix(width)
        acronyms = self._short_forms.resolved(held, self._numbers, spellings)
        kept = [concept for concept in self._numbers if concept not in acronyms.long_form_of]
        number_of = {concept: number for number, concept in enumerate(kept)}
        number_of |= {short: number_of[long] for short, long in acronyms.long_form_of.items()}
        merge = Rows([number_of[concept]] for concept in self._numbers).matrix(len(kept))
        held, predicted = as_ones(as_ones(held + acronyms.uses) @ merge), as_ones(predicted @ merge)
        concepts = [self._concept(c, spellings[c], acronyms.of_concept.get(c, "")) for c in kept]
        chosen, suggested = as_ones(predicted * held), as_ones(predicted - held)
        terms = self._terms.counts(len(self._stems))
        recurring = [number_of[concept] for concept in self._recurring]
        return Counts(concepts, number_of, held, chosen, suggested, terms, recurring)

    def _concept(self, concept: str, spellings: Sequence[str], acronym: str) -> Concept:
        counts = {text: self._spellings[concept, text] for text in spellings}
        usual, *others = in_order_of_use(counts, concept, self._language_of[concept])
        variants = (text for text in others if not (acronym and is_use_of(text, acronym)))
        return Concept(concept, usual, tuple(variants), acronym)


def _parts(concept: str) -> Iterator[str]:
    """Yield the runs of a concept's words, or in Chinese of its characters."""
    pieces, joint = (list(concept), "") if HAN.search(concept) else (concept.split(), " ")
    edges: Iterable[tuple[int, int]] = combinations(range(len(pieces) + 1), 2)
    return (joint.join(pieces[start:end]) for start, end in edges)
