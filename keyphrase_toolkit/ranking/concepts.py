"""The steps that leave a document one present candidate for each concept.

Sources find a phrase's occurrences by its stems, as `tagged`. These steps regroup them. Those that
spell the phrase out, and not its acronym or a surname, are `named`.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from keyphrase_toolkit.core.settings import CACHED_WORDS
from keyphrase_toolkit.ranking.candidates import Candidates, feature, objects
from keyphrase_toolkit.text.acronyms import definitions_in, is_use_of
from keyphrase_toolkit.text.analysis import Analysis, Occurrence, apart
from keyphrase_toolkit.text.concepts import concept_of, phrase_concept

_LONGEST_NAME = 4
# After one of these a name is another place's: South Africa is not Africa.
_PLACE_MODIFIERS = frozenset(
    [
        "north",
        "south",
        "east",
        "west",
        "northern",
        "southern",
        "eastern",
        "western",
        "central",
        "new",
        "upper",
        "lower",
        "latin",
        "great",
        "greater",
        "inner",
        "outer",
        "middle",
        "far",
    ]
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
        found = [*_acronyms(analysis), *_surnames(analysis, keys[rows].tolist(), tagged[rows])]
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
    return _pooled(joined, stands_for).take(stands_for == np.arange(len(candidates)))


def by_concept(candidates: Candidates) -> Candidates:
    """Part "marketing" from "market", which share a key, and join "data set" to "dataset"."""
    batch = candidates.batch
    known = batch[CorpusAcronyms].long_forms if CorpusAcronyms in batch else {}
    numbers: dict[tuple[int, str], int] = {}
    rows, stands_for, cells = [], [], []
    phrases = candidates.each("occurrences", "named", "tagged", "acronym")
    for row, (analysis, occurrences, names, tagged, short_form) in enumerate(phrases):
        uses = [] if len(names) == len(tagged) else sorted(set(tagged) - set(names))
        spelled_out = [place for place in occurrences if place not in uses] if uses else occurrences
        for name, places in _grouped(analysis, spelled_out or names).items():
            start, end = places[0]
            if (
                known
                and end - start == 1
                and (long_form := known.get(short := analysis.forms[start].removesuffix("s")))
            ):
                name, short_form = (
                    concept_of_text(long_form, batch.language.code),
                    short_form or short,
                )
            number = numbers.setdefault((int(candidates.owners[row]), name), len(rows))
            rows.append(row)
            stands_for.append(number)
            cells.append(
                [
                    analysis.key_at(places[0]),
                    name,
                    apart([*places, *uses]) if uses else places,
                    places,
                    short_form,
                ]
            )
            if number < len(rows) - 1:
                _absorb(cells[number], cells[-1])
            uses, short_form = [], None
    keys, concepts, occurrences, names, acronyms = map(list, zip(*cells, strict=True))
    regrouped = (
        candidates.as_proposed()
        .take(np.array(rows))
        .with_columns(
            key=keys,
            concept=concepts,
            occurrences=occurrences,
            tagged=occurrences,
            named=names,
            acronym=acronyms,
        )
    )
    return _pooled(regrouped, np.array(stands_for)).take(
        np.array(stands_for) == np.arange(len(rows))
    )


def _absorb(kept: list[Any], other: list[Any]) -> None:
    """Join two spellings of a concept. The commoner is shown, but never a mere acronym."""
    key, _, occurrences, names, short_form = other
    if (not short_form, len(names)) > (not kept[4], len(kept[3])):
        kept[0], kept[3] = key, names
    kept[2], kept[4] = apart({*kept[2], *occurrences}), kept[4] or short_form


def _grouped(analysis: Analysis, places: list[Occurrence]) -> dict[str, list[Occurrence]]:
    """Return the places by their concept, the commonest first."""
    groups = defaultdict(list)
    for start, end in places:
        groups[concept_of(analysis.forms[start:end], analysis.language)].append((start, end))
    return groups if len(groups) == 1 else dict(sorted(groups.items(), key=lambda g: -len(g[1])))


def _pooled(candidates: Candidates, stands_for: np.ndarray) -> Candidates:
    """Give each row the highest numbers and flags of those that it stands for."""
    moved, columns = np.flatnonzero(stands_for != np.arange(len(candidates))), {}
    for name, column in candidates.columns.items():
        if len(moved) and column.dtype != object:
            columns[name] = column.copy()
            np.maximum.at(columns[name], stands_for[moved], column[moved])
    return candidates.with_columns(**columns)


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
