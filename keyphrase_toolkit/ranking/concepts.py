"""The steps that leave a document one present candidate for each concept.

Sources find a phrase's occurrences by its stems, as `tagged`. These steps regroup them. Those that
spell the phrase out, and not its acronym or a surname, are `named`.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from keyphrase_toolkit.core.settings import CACHED_WORDS
from keyphrase_toolkit.ranking.candidates import Candidates, feature, objects
from keyphrase_toolkit.text.acronyms import definitions_in, is_use_of
from keyphrase_toolkit.text.analysis import Analysis, Occurrence, apart
from keyphrase_toolkit.text.concepts import concept_of, phrase_concept, tells_apart
from keyphrase_toolkit.text.lexicon import word_set

_LONGEST_NAME = 4
# After one of these a name is another place's: South Africa is not Africa.
_PLACE_MODIFIERS = word_set(
    "north south east west northern southern eastern western central new upper lower latin"
    " great greater inner outer middle far"
)

concept_of_text = lru_cache(CACHED_WORDS)(phrase_concept)


@dataclass(frozen=True)
class CorpusAcronyms:
    """The long form of each acronym that has one meaning in a bank's corpus."""

    long_forms: Mapping[str, str]


class ShortForm(NamedTuple):
    long: Occurrence
    key: str
    uses: list[Occurrence]
    acronym: str | None


@dataclass(slots=True)
class _Phrase:
    """One concept among the occurrences of the candidate in `row`."""

    row: int
    key: str
    concept: str
    occurrences: list[Occurrence]
    named: list[Occurrence]
    acronym: str | None

    def absorb(self, other: Self) -> None:
        """Take in another spelling. The commoner is shown, but never a mere acronym."""
        if (not other.acronym, len(other.named)) > (not self.acronym, len(self.named)):
            self.key, self.named = other.key, other.named
        self.occurrences = apart({*self.occurrences, *other.occurrences})
        self.acronym = self.acronym or other.acronym


@feature
def named(candidates: Candidates) -> np.ndarray:
    return candidates["tagged"]


@feature
def concept(candidates: Candidates) -> np.ndarray:
    code = candidates.batch.language.code
    return objects(concept_of_text(text, code) for text in candidates["text"])


@feature
def acronym(candidates: Candidates) -> np.ndarray:
    return np.full(len(candidates), None)


def join_short_forms(candidates: Candidates) -> Candidates:
    """Give a term the occurrences of its acronym, and a name those of its surname."""
    keys, tagged, acronyms = (candidates[name].copy() for name in ("key", "tagged", "acronym"))
    spelled_out, stands_for = tagged.copy(), np.arange(len(candidates))
    for analysis, rows in zip(candidates.batch.analyses, candidates.by_document(), strict=True):
        surnames = _surnames(analysis, keys[rows].tolist(), tagged[rows].tolist())
        found = [*_acronyms(analysis), *surnames]
        by_key = dict(zip(keys[rows], range(rows.start, rows.stop), strict=True)) if found else {}
        for long, short_key, uses, short_form in found:
            key, short = analysis.key_at(long), by_key.pop(short_key, None)
            if key in by_key:
                row = by_key[key]
                spelled_out[row] = apart({long, *spelled_out[row]})
            elif short is not None:  # the source missed the long form
                row = by_key[key] = short
                keys[row], tagged[row], spelled_out[row] = (
                    key,
                    [],
                    analysis.occurrences(key) or [long],
                )
            else:
                continue
            tagged[row] = apart({*tagged[row], *spelled_out[row], *uses})
            acronyms[row] = short_form or acronyms[row]
            if short is not None:
                stands_for[short] = row
    joined = candidates.as_proposed().with_columns(
        key=keys, tagged=tagged, named=spelled_out, acronym=acronyms
    )
    return _pooled(joined, stands_for)


def by_concept(candidates: Candidates) -> Candidates:
    """Part "marketing" from "market", which share a key, and join "data set" to "dataset"."""
    batch = candidates.batch
    long_forms = batch[CorpusAcronyms].long_forms if CorpusAcronyms in batch else {}
    owners = candidates.owners.tolist()
    phrases = [
        phrase
        for row, cells in enumerate(candidates.each("occurrences", "named", "tagged", "acronym"))
        for phrase in _parted(long_forms, row, *cells)
    ]
    firsts: dict[tuple[int, str], int] = {}
    stands_for = np.arange(len(phrases))
    for number, phrase in enumerate(phrases):
        first = firsts.setdefault((owners[phrase.row], phrase.concept), number)
        if first != number:
            phrases[first].absorb(phrase)
            stands_for[number] = first
    occurrences = [phrase.occurrences for phrase in phrases]
    parted = candidates.as_proposed().take(np.array([phrase.row for phrase in phrases]))
    parted = parted.with_columns(
        key=[phrase.key for phrase in phrases],
        concept=[phrase.concept for phrase in phrases],
        occurrences=occurrences,
        tagged=occurrences,
        named=[phrase.named for phrase in phrases],
        acronym=[phrase.acronym for phrase in phrases],
    )
    return _pooled(parted, stands_for)


def _parted(
    long_forms: Mapping[str, str],
    row: int,
    analysis: Analysis,
    occurrences: list[Occurrence],
    named: list[Occurrence],
    tagged: list[Occurrence],
    acronym: str | None,
) -> Iterator[_Phrase]:
    """Yield a candidate's concepts. The commonest gets the uses of its acronym or surname."""
    short_uses = [] if len(named) == len(tagged) else sorted(set(tagged) - set(named))
    if short_uses:
        occurrences = [place for place in occurrences if place not in short_uses]
    for concept, places in _grouped(analysis, occurrences or named).items():
        start, end = places[0]
        if end - start == 1 and (word := analysis.forms[start].removesuffix("s")) in long_forms:
            concept = concept_of_text(long_forms[word], analysis.language.code)
            acronym = acronym or word
        uses = apart([*places, *short_uses]) if short_uses else places
        yield _Phrase(row, analysis.key_at(places[0]), concept, uses, places, acronym)
        short_uses, acronym = [], None


def _grouped(analysis: Analysis, places: list[Occurrence]) -> dict[str, list[Occurrence]]:
    """Return the places by their concept, the commonest first."""
    forms, language = analysis.forms, analysis.language
    if len(places) == 1:  # as most are
        return {concept_of(forms[slice(*places[0])], language): places}
    groups = defaultdict(list)
    for start, end in places:
        groups[concept_of(forms[start:end], language)].append((start, end))
    if len(groups) == 1:
        return groups
    ranked = sorted(groups.items(), key=lambda group: -len(group[1]))
    if tells_apart(analysis.key_at(places[0]), groups, language):
        return dict(ranked)
    return {ranked[0][0]: [place for _, found in ranked for place in found]}


def _pooled(candidates: Candidates, stands_for: np.ndarray) -> Candidates:
    """Keep the rows that stand for themselves, with the highest numbers of those they replace."""
    stays = stands_for == np.arange(len(candidates))
    moved, columns = np.flatnonzero(~stays), {}
    for name, column in candidates.columns.items():
        if len(moved) and column.dtype != object:
            columns[name] = column.copy()
            np.maximum.at(columns[name], stands_for[moved], column[moved])
    return candidates.with_columns(**columns).take(stays)


def _acronyms(analysis: Analysis) -> Iterator[ShortForm]:
    done = set()
    for long, short in definitions_in(analysis):
        key, text = analysis.key_at(short), analysis.text_at(short)
        if key not in done and key != analysis.key_at(long):  # a second meaning stays apart
            done.add(key)
            uses = [
                (a, b)
                for a, b in analysis.occurrences(key)
                if b - a > 1 or is_use_of(analysis.forms[a], text)
            ]
            is_plural = text.endswith("s") and text[-2:-1].isupper()
            yield ShortForm(long, key, [short, *uses], text[:-1] if is_plural else text)


def _surnames(
    analysis: Analysis, keys: list[str], tagged: Sequence[list[Occurrence]]
) -> Iterator[ShortForm]:
    """Yield the last words of names that the text gives in full before it uses them alone."""
    forms, title = analysis.forms, analysis.title_length
    names = defaultdict[str, list[list[Occurrence]]](list)
    for places in tagged if analysis.language.capitals_mark_names else ():
        start, end = places[-1]  # a title's capitals prove nothing
        if forms[end - 1].istitle() and start > title and _is_full_name(forms[start:end]):
            names[analysis.keys[end - 1]].append([place for place in places if place[0] > title])
    for key, full_names in names.items():
        uses = tagged[keys.index(key)] if key in keys else []
        in_text = [start for start, _ in uses if start > title]
        name = max(full_names, key=lambda places: (len(places), places[0][1] - places[0][0]))[0]
        # Two people of one surname cannot be told apart, and a plain word is no surname.
        is_one_name = len({analysis.keys[places[0][1] - 2] for places in full_names}) == 1
        if (
            is_one_name
            and in_text
            and in_text[0] >= name[0]
            and all(forms[n].istitle() for n in in_text)
        ):
            yield ShortForm(name, key, uses, None)


def _is_full_name(words: Sequence[str]) -> bool:
    is_name = (
        1 < len(words) <= _LONGEST_NAME
        and words[0][0].isupper()
        and words[-2] not in ("of", "and", "'s")
    )
    return (
        is_name
        and words[-2].lower() not in _PLACE_MODIFIERS
        and all(w[0].isupper() or len(w) <= 3 for w in words)
    )
