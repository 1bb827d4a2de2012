"""The acronyms that have one meaning in a corpus, so that their uses count for the long form."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from keyphrase_toolkit.analysis.predictions import PhraseDetails
from keyphrase_toolkit.text.acronyms import definitions_in, is_use_of
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.concepts import concept_of, phrase_concept
from keyphrase_toolkit.text.languages import Language

_AGREEING = 0.75
"""The least share of an acronym's definitions that must give one long form."""
_SPELT_OUT = 0.25
"""The least share of its texts that must hold that long form too, if it is in doubt."""


class Acronyms(NamedTuple):
    of_concept: dict[str, str]
    """The commonest acronym of each long form, whether or not it has other meanings."""
    long_form_of: dict[str, str]
    """The concepts that are only another's acronym."""
    uses: csr_array
    """1 where a document holds a long form as its acronym; -1 where it means something else."""


class ShortForms:
    """Notes each document's definitions, and its words that are in capitals."""

    def __init__(self) -> None:
        self._meanings: dict[str, dict[int, str]] = defaultdict(dict)
        self._users: dict[str, list[int]] = defaultdict(list)
        self._languages: dict[str, Language] = {}
        self._documents = 0

    def add(self, analysis: Analysis, phrases: Iterable[tuple[str, PhraseDetails]]) -> None:
        """Take the next document, and its predicted phrases with their concepts."""
        forms, language = analysis.forms, analysis.language
        defined = {
            "".join(forms[slice(*short)]): concept_of(forms[slice(*long)], language)
            for long, short in definitions_in(analysis)
        }
        defined |= {phrase.acronym: concept for concept, phrase in phrases if phrase.acronym}
        for short, concept in defined.items():
            self._meanings[_singular(short)][self._documents] = concept
            self._languages.setdefault(_singular(short), language)
        for word in {_singular(form) for form in forms if form[1:] != form[1:].lower()}:
            self._users[word].append(self._documents)
        self._documents += 1

    def resolved(
        self, held: csr_array, numbers: Mapping[str, int], spellings: Mapping[str, Sequence[str]]
    ) -> Acronyms:
        columns = held.tocsc()

        def holders(concept: str) -> set[int]:
            number = numbers[concept]
            return set(columns.indices[slice(*columns.indptr[number : number + 2])].tolist())

        defined = Counter(
            (long, short) for short, of in self._meanings.items() for long in of.values()
        )
        of_concept = {long: short for (long, short), _ in reversed(defined.most_common())}
        long_form_of: dict[str, str] = {}
        uses = []
        for short, meanings in self._meanings.items():
            [(long, agreeing)] = Counter(meanings.values()).most_common(1)
            if long not in numbers or agreeing < _AGREEING * len(meanings):
                continue
            own = phrase_concept(short, self._languages[short].code)
            is_alias = own in numbers and own not in of_concept
            is_alias = is_alias and all(is_use_of(text, short) for text in spellings[own])
            users = set(self._users.get(short, ())) | (holders(own) if is_alias else set())
            # Two texts that define "US" as ultrasound say little of the others that use it.
            is_settled = agreeing > 1 and is_use_of(short.lower(), short)
            if not is_settled and len(users & holders(long)) < _SPELT_OUT * len(users):
                continue
            others = [row for row, meaning in meanings.items() if meaning != long]
            uses += [(row, numbers[long], 1) for row in users.difference(others)]
            if is_alias and long_form_of.setdefault(own, long) == long:
                uses += [(row, numbers[own], -1) for row in others]
        rows, concepts, signs = np.array(uses, np.int32).reshape(-1, 3).T
        matrix = csr_array((signs, (rows, concepts)), shape=held.shape)
        return Acronyms(of_concept, long_form_of, matrix)


def _singular(short: str) -> str:
    return short[:-1] if short.endswith("s") and short[-2:-1].isupper() else short
