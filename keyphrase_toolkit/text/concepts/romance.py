"""The dictionary form of a French, Italian, Portuguese or Spanish phrase."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from keyphrase_toolkit.core.settings import CACHED_WORDS
from keyphrase_toolkit.text.concepts.spelling import without_accents
from keyphrase_toolkit.text.languages.described import Described

_RARE_WORD, _COMMON_WORD = 1e-7, 1e-4
_LIGATURE = re.compile("oe(?=u|il)")


def romance_concept(words: Sequence[str], language: Described) -> str:
    """Make the noun and its adjectives singular, each in its gender. A complement stays."""
    forms = [
        "-".join(_with_accents(part, language) for part in word.lower().split("-"))
        for word in words
    ]
    tags = [language.function_tags.get(form) for form in forms]
    if len(forms) > 1 and tags[0] == "ARTICLE" and words[0].islower():
        del forms[0], tags[0]
    end = next((n for n, tag in enumerate(tags) if n and tag not in (None, "NEGATION")), len(tags))
    singulars = [
        "-".join(_singular(part, language) for part in form.split("-")) for form in forms[:end]
    ]
    # After a first name, "Santos" is no plural. After "análisis", an adjective may be.
    head = forms[0]
    has_one_form = language.lemmas.get(head) == head and head.endswith(("s", "x", "z", "si", "à"))
    is_plural = singulars[0] != head or has_one_form
    if is_plural and not tags[0] and head not in language.word_list("plural_only"):
        forms[:end] = singulars
    return _LIGATURE.sub("œ", language.join(forms).replace("œ", "oe"))


@cache
def _accented(language: Described) -> dict[str, str]:
    """Map words as they are typed without accents to the commonest word that has them."""
    accented: dict[str, str] = {}
    for word, frequency in language.frequencies.items():
        if not word.isascii() and frequency > 3 * language.frequency(
            plain := without_accents(word)
        ):
            accented.setdefault(plain, word)
    return accented


def _with_accents(word: str, language: Described) -> str:
    word = word.replace("œ", "oe")
    return _accented(language).get(word, word) if word.isascii() and len(word) > 3 else word


@lru_cache(CACHED_WORDS)
def _singular(word: str, language: Described) -> str:
    guesses = [
        _with_accents(word.removesuffix(plural) + singular, language)
        for plural, singular in language.words["plurals"]
        if word.endswith(plural)
    ]
    if len(word) < 4 or not guesses or word in language.function_words:
        return word
    lemma, uses = language.lemmas.get(word), language.frequency
    if lemma == word or (lemma and uses(word) > _COMMON_WORD and uses(lemma) < uses(word) / 30):
        return word  # a name may be the plural of a rare word by chance
    if lemma:
        # A plural may gain an accent or lose one.
        if without_accents(lemma) in map(without_accents, guesses):
            return lemma
        guesses = [guess for guess in guesses if guess in language.lemmas] or guesses
    guess = max(guesses, key=uses)
    if guess == word[:-1] and (guess.endswith("s") or (not lemma and guess.endswith(("i", "u")))):
        return word
    is_plain_plural = uses(word) < _RARE_WORD and word.endswith("s")
    return guess if uses(guess) > uses(word) / 12 or is_plain_plural else word
