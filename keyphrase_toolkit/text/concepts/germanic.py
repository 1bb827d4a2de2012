"""The dictionary form of a German or a Dutch phrase, whose adjectives follow the noun's gender."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from keyphrase_toolkit.core.settings import CACHED_WORDS
from keyphrase_toolkit.text.languages.described import Described
from keyphrase_toolkit.text.lexicon import word_set

GENDERS_FILE = "genders.txt"
_PLURAL = "plural"
_STRONG_ENDINGS = {"m": "er", "n": "es"}
_DECLINED = re.compile("(.{3,}?)e[mnrs]?")
_NOMINALISED = re.compile("(?:.{4}end|iert|lich|isch|igt|ellt|dert|chtet|ordnet|ätig)$|^deutsch$")
_UMLAUTS = {"ae": "ä", "oe": "ö", "ue": "ü"}
_MUTATED = str.maketrans("aou", "äöü")
_ENGLISH_LINKS = word_set("of the and for to")
_LONGEST_ACRONYM = 5


def german_concept(words: Sequence[str], language: Described) -> str:
    """Put the first noun and its adjectives in the nominative singular. A genitive stays."""
    spelled = [_spelled(word, language) for word in words]
    while len(spelled) > 1 and language.function_tags.get(spelled[0].lower()) in ("DET", "OF_THE"):
        del spelled[0]
    stems: list[str | None] = []
    forms: list[str] = []
    for word in reversed(spelled):  # an adjective is known by what follows it
        modifies = bool(forms) and forms[0] not in language.function_words
        stems.insert(0, _adjective_stem(word.lower(), language) if modifies else None)
        forms.insert(0, _as_adjective(word) if stems[0] else _as_noun(word, language))
    first = next(row for row, stem in enumerate(stems) if not stem)
    # Of several names in a row the last is declined, but "Geschichte Europas" has a genitive.
    last = first
    while last + 1 < len(forms) and not (stems[last + 1] or forms[last + 1].islower()):
        if _is_common_noun(forms[last], language):
            break
        last += 1
    if not forms[last].islower():
        forms[last], gender = _nominative(forms[last], language)
        for row in range(first):
            forms[row] = forms[row][: len(stems[row] or "")] + _STRONG_ENDINGS.get(gender, "e")
    return " ".join(forms)


@lru_cache(CACHED_WORDS)
def _spelled(word: str, language: Described) -> str:
    """Give back the umlauts and the ß that capitals and foreign keyboards lose."""
    lower = word.lower()
    mended = re.sub("(?<![aeq])[aou]e", lambda match: _UMLAUTS[match[0]], lower)
    if language.frequency(mended) <= 30 * language.frequency(lower):
        mended = lower
    mended = re.sub(language.words["sharp_s"], "ß", mended)
    return word if mended == lower else mended


@lru_cache(CACHED_WORDS)
def _adjective_stem(word: str, language: Described) -> str | None:
    """Only an adjective has a form in -em."""
    declined = _DECLINED.fullmatch(word)
    if not declined or word in language.function_words:
        return None
    stem = declined[1]
    last = stem.rpartition("-")[2]
    if any(language.lemmas.get(f"{head}em", "").islower() for head in _heads(last, 5)):
        return stem
    # "Modelle" and "Prediger" only end as adjectives do.
    lemma = language.lemmas.get(word.capitalize(), "")
    is_a_noun = lemma == stem.capitalize() or (lemma == word.capitalize() and word.endswith("er"))
    looks_like_one = len(last) > 5 and re.search(language.words["adjective"], last)
    return stem if looks_like_one and not is_a_noun else None


def _as_adjective(word: str) -> str:
    """An acronym before it keeps its capitals: "IT-gestützt"."""
    *before, last = word.split("-")
    kept = (
        part if part.isupper() and len(part) <= _LONGEST_ACRONYM else part.lower()
        for part in before
    )
    return "-".join([*kept, last.lower()])


@lru_cache(CACHED_WORDS)
def _is_common_noun(noun: str, language: Described) -> bool:
    """Whether it is declined, or has a plural that is in use."""
    word = noun.lower().rpartition("-")[2]
    lemma = _compound_lemma(word, language, capital=True)
    if not lemma or lemma != word:
        return bool(lemma) and not word.endswith("s")
    with_umlaut = re.sub(
        "(au|[aou])(?=[^aeiou]+$)", lambda m: m[0][0].translate(_MUTATED) + m[0][1:], word
    )
    plurals = (f"{word}n", f"{word}en", f"{word}e", f"{with_umlaut}e", f"{with_umlaut}er")
    uses = sum(
        language.frequency(p) for p in plurals if _compound_lemma(p, language, capital=True) == word
    )
    return uses > language.frequency(word) / 100 or word.endswith(
        ("ung", "ik", "ie", "tät", "heit", "keit")
    )


def _as_noun(word: str, language: Described) -> str:
    return "-".join(_capitalised(part, language) for part in word.split("-"))


@lru_cache(CACHED_WORDS)
def _capitalised(part: str, language: Described) -> str:
    """Return a noun or a name in the dictionary's case. "GmbH" and "CO2" stay as they are."""
    lower, title, lemmas = part.lower(), part.capitalize(), language.lemmas
    is_short = len(part) <= _LONGEST_ACRONYM
    is_a_noun = len(part) > 3 and lemmas.get(title, "").istitle() and part.upper() not in lemmas
    if part.isupper() and is_short and lower not in language.linking_keys and not is_a_noun:
        return part
    if lower in language.function_words or lower in _ENGLISH_LINKS:
        return lower
    if part == lower and title not in lemmas and part.upper() in lemmas:
        return part.upper()
    return title if part == lower or (part.isupper() and part.isalpha()) else part


@lru_cache(CACHED_WORDS)
def _nominative(noun: str, language: Described) -> tuple[str, str]:
    """Return a noun's lemma and its gender. One that is used in the plural stays so."""
    before, hyphen, last = noun.rpartition("-")
    word = last.lower()
    if not last.istitle() or word.endswith("ics"):
        return noun, gender_of(word, language)
    if _is_plural_only(word, language):
        return noun, _PLURAL
    stem = _adjective_stem(word, language)
    lemma = _compound_lemma(word, language, capital=True)
    if stem and _NOMINALISED.search(stem) and lemma in (None, stem, f"{stem}e", f"{stem}er", word):
        return f"{before}{hyphen}{stem.capitalize()}e", _PLURAL  # "Studierende"
    if lemma:  # the dictionary gives some datives a plural for their lemma
        lemma = _compound_lemma(lemma, language, capital=True) or lemma
    else:  # a name, which may be a genitive
        is_rarer = language.frequency(word[:-1]) > 4 * language.frequency(word)
        lemma = word[:-1] if is_rarer and re.search("...[^siu]s$", word) else word
    return f"{before}{hyphen}{_spelled(lemma, language).capitalize()}", gender_of(lemma, language)


def dutch_concept(words: Sequence[str], language: Described) -> str:
    """Make the first noun singular. Its adjectives lose their -e if it is neuter."""
    forms = [word.lower() for word in words]
    if len(forms) > 1 and language.function_tags.get(forms[0]) == "ARTICLE" and words[0].islower():
        del forms[0]
    end = next(
        (n for n, form in enumerate(forms) if n and form in language.function_words), len(forms)
    )
    before, hyphen, last = forms[end - 1].rpartition("-")
    if _is_plural_only(last, language):
        return " ".join(forms)
    lemma = _compound_lemma(last, language, capital=False) or last
    is_a_verb = lemma.endswith("en") and lemma != last.removesuffix("s")
    if is_a_verb or not last.endswith(("en", "ën", "s", "a")):
        lemma = last
    forms[end - 1] = f"{before}{hyphen}{lemma}"
    if gender_of(lemma, language) == "n":
        forms[: end - 1] = [_bare_adjective(form, language) for form in forms[: end - 1]]
    return " ".join(forms)


def _bare_adjective(word: str, language: Described) -> str:
    if not word.endswith("e"):
        return word
    for declined, bare in language.words["bare_adjectives"]:
        if word.endswith(declined) and language.frequency(
            guess := word.removesuffix(declined) + bare
        ):
            return guess
    lemma = language.lemmas.get(word) or language.lemmas.get(word.capitalize(), word).lower()
    if lemma.endswith("en") or word.endswith(("ste", "ere")):  # a participle's lemma is its verb
        return word[:-1] if word.endswith(("de", "te")) and not word.endswith("ste") else word
    return lemma


def gender_of(noun: str, language: Described) -> str:
    """Go by the longest ending that the language's table has."""
    genders = _genders(language)
    marked = f"^{noun}"
    return next((genders[marked[n:]] for n in range(len(marked)) if marked[n:] in genders), "")


@cache
def _genders(language: Described) -> dict[str, str]:
    """A line has a gender, and some endings that show it. "^" is a word's start."""
    assert language.folder
    lines = map(str.split, (language.folder / GENDERS_FILE).read_text("utf-8").splitlines())
    return {ending: gender for gender, *endings in lines for ending in endings}


def _heads(word: str, shortest: int = 4) -> Iterator[str]:
    """Yield the word, and whatever may be its last part as a compound."""
    yield word
    yield from (word[cut:] for cut in range(3, len(word) - shortest + 1))


def _is_plural_only(word: str, language: Described) -> bool:
    """As "Kundendaten" is, but not "Soldaten", whose lemma is no "Datum"."""
    nouns, lemma_of = language.word_list("plural_only"), language.lemmas.get
    head = next((head for head in _heads(word) if head in nouns), None)
    if head is None:
        return False
    whole, last = (lemma_of(w.capitalize()) or lemma_of(w) or w for w in (word, head))
    return whole.lower().endswith((head, last.lower()))


@lru_cache(CACHED_WORDS)
def _compound_lemma(word: str, language: Described, *, capital: bool) -> str | None:
    """A compound that the dictionary lacks is declined as its last part is."""
    for head in _heads(word):
        lemma = language.lemmas.get(head.capitalize() if capital else head)
        if lemma and lemma[0].isupper() == capital:
            return word.removesuffix(head) + lemma.lower()
        if head == word and (lemma or word.capitalize() in language.lemmas):
            return word
    return None
