"""The dictionary form of a Russian phrase."""

import re
from collections.abc import Sequence
from functools import lru_cache

from keyphrase_toolkit.core.settings import CACHED_WORDS
from keyphrase_toolkit.text.languages.russian import ADJECTIVAL, GENDERS, PERSONAL, Reading, Russian

_NAMES = PERSONAL | {"Geox", "Orgn"}
_NUMBERED = re.compile(r"([а-яА-Я][а-я]{4,})(-\d+)")
_LONGEST_ACRONYM = 4
_LIKELY, _RARE_NAME = 0.1, 3e-7


def russian_concept(words: Sequence[str], language: Russian) -> str:
    """Put the first noun, its adjectives and the rest of a name in the nominative.

    A genitive after them stays. Capitals are those of the dictionary, so that a heading has the
    concept of the same phrase in small letters.
    """
    if len(words) == 1 and (numbered := _NUMBERED.fullmatch(words[0])):  # "Формулы-1"
        return russian_concept([numbered[1]], language).capitalize() + numbered[2]
    kept = [_as_acronym(word, language) for word in words]
    readings = [
        [] if form else language.readings(word.lower())
        for word, form in zip(words, kept, strict=True)
    ]
    forms = [
        form or _cased(word.lower(), options[:1])
        for word, form, options in zip(words, kept, readings, strict=True)
    ]
    head, chosen = _first_chunk(readings, language)
    if chosen:
        *adjectives, noun = chosen
        is_plural = "Pltm" in noun.tags or noun.parse.inflect({"sing", "nomn"}) is None
        wanted = {"nomn", "plur" if is_plural else "sing"}
        gender = set() if is_plural else noun.tags & GENDERS
        forms[:head] = [_inflected(adjective, wanted | gender) for adjective in adjectives]
        forms[head] = _cased(_inflected(noun, wanted), [noun])
        for row in range(head + 1, len(words)) if noun.tags & PERSONAL else ():
            names = [reading for reading in readings[row] if reading.tags & {"NOUN", "ADJF"}]
            if not names or not (words[row].istitle() or "Name" in noun.tags):
                break
            name = next((name for name in names if name.agreement & noun.agreement), None)
            forms[row] = _capitalised(_inflected(name, wanted) if name else words[row])
    return " ".join(forms).replace("ё", "е").replace("Ё", "Е")


def _first_chunk(
    readings: Sequence[Sequence[Reading]], language: Russian
) -> tuple[int, list[Reading]]:
    """Return the first noun's place, and the likeliest readings that agree, up to that noun's."""
    found: tuple[int, list[Reading]] = (0, [])
    for head, options in enumerate(readings):
        after = readings[head + 1] if head + 1 < len(readings) else ()
        nouns = [noun for noun in options if "NOUN" in noun.tags]
        nouns.sort(key=lambda noun: -_fit_before(noun, after, language))
        if found[1] and options and "Geox" in options[0].tags and found[1][-1].chance > _LIKELY:
            break  # "сборной России"
        for noun in nouns:
            adjectives = list(filter(None, (_agreeing(each, noun) for each in readings[:head])))
            if len(adjectives) == head:
                found = head, [*adjectives, noun]
                break
        is_a_name = options and options[0].tags & PERSONAL and options[0].parse.is_known
        if is_a_name or not any(reading.tags & ADJECTIVAL for reading in options):
            break
    return found


def _agreeing(options: Sequence[Reading], noun: Reading) -> Reading | None:
    return next((r for r in options if r.tags & ADJECTIVAL and r.agreement & noun.agreement), None)


def _fit_before(noun: Reading, after: Sequence[Reading], language: Russian) -> int:
    """A first name agrees with its surname. "Валерия" may stay a woman, but not "Григория"."""
    surnames = (reading for reading in after if reading.tags & PERSONAL)
    if "Name" not in noun.tags or not any(r.agreement & noun.agreement for r in surnames):
        return 0
    is_in_use = language.frequency(_inflected(noun, {"ablt"})) > _RARE_NAME
    return 1 + is_in_use + (is_in_use and "nomn" in noun.tags)


def _inflected(reading: Reading, tags: set[str]) -> str:
    return (reading.parse.inflect(tags) or reading.parse).word


@lru_cache(CACHED_WORDS)
def _as_acronym(word: str, language: Russian) -> str | None:
    """Return the spelling of an acronym, a model or a name in Latin letters; else None."""
    lower = word.lower()
    readings, is_short = language.readings(lower), len(word) <= _LONGEST_ACRONYM
    if not readings:
        return word if word != lower else word.upper() if is_short else word.capitalize()
    tags, is_known = readings[0].tags, readings[0].parse.is_known
    if lower in language.word_list("acronyms") or ("Abbr" in tags and tags & {"Geox", "Orgn"}):
        return word.upper()
    if word.isupper():  # and not because it is in a heading
        return word if 1 < len(word) < _LONGEST_ACRONYM or not is_known else None
    is_declined = any(language.frequency(f"{stem}е") for stem in (lower, lower[:-1]))
    return word.upper() if word == lower and is_short and not (is_known or is_declined) else None


def _cased(word: str, readings: Sequence[Reading]) -> str:
    is_a_name = any(reading.tags & _NAMES and "NOUN" in reading.tags for reading in readings)
    return _capitalised(word) if is_a_name else word


def _capitalised(word: str) -> str:
    return "-".join(
        part if part in ("на", "аль") else part.capitalize() for part in word.split("-")
    )
