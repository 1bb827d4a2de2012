"""The dictionary form of a French, Spanish or German phrase."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

from keyphrase_toolkit.core.settings import CACHED_WORDS
from keyphrase_toolkit.text.concepts.spelling import frequencies_in, frequency_of, without_accents
from keyphrase_toolkit.text.languages import Language, language_for
from keyphrase_toolkit.text.lexicon import word_set

_PREPOSITIONS = {
    "fr": {"d'": "de", "du": "de", "des": "de", "au": "à", "aux": "à", "a": "à"},
    "es": {"del": "de", "al": "a"},
}
_ARTICLES = {"fr": word_set("le la les l'"), "es": word_set("el la los las")}
_ROMANCE_ENDINGS = {
    "fr": [("s", ""), ("x", ""), ("aux", "al"), ("aux", "ail")],
    "es": [("s", ""), ("es", ""), ("ces", "z")],
}
_MASS_PLURALS = {"donnée": "données", "dato": "datos"}
_ELIDED_DE = re.compile(r"\bde (?=[aeiouàâéèêîô])")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_GERMAN_NO_PLURALS = word_set("daten medien kosten eltern ferien leute")
_GERMAN_ENDING = re.compile("(?<=...)e[mnrs]?$")


@cache
def _lemmas(code: str) -> Mapping[str, str]:
    from simplemma.strategies.dictionaries import StreamDictionaryFactory

    return StreamDictionaryFactory().get_dictionary(code)


@cache
def _accented(code: str) -> dict[str, str]:
    """Map words as they are typed without accents to the commonest word that has them."""
    accented: dict[str, str] = {}
    for word, frequency in frequencies_in(code).items():  # the commonest first
        if not word.isascii():
            plain = word.translate(_UMLAUTS) if code == "de" else without_accents(word)
            if frequency > 3 * frequency_of(plain, code):
                accented.setdefault(plain, word)
    return accented


def _with_accents(word: str, code: str) -> str:
    return _accented(code).get(word, word) if word.isascii() and len(word) > 3 else word


def romance_concept(words: Sequence[str], language: Language) -> str:
    """Make every word singular and keep its gender, so that adjectives still agree."""
    code = language.code
    forms: list[str] = []
    for word in words:
        if word not in language.function_words and word not in _PREPOSITIONS[code]:
            forms.append(_romance_singular(word, code))
        # "de l'image" is "des images", where the article is part of the preposition.
        elif not (forms and forms[-1] in language.function_words and word in _ARTICLES[code]):
            forms.append(_PREPOSITIONS[code].get(word, word) if forms else word)
    if forms[-2:-1] == ["de"]:
        forms[-1] = _MASS_PLURALS.get(forms[-1], forms[-1])
    concept = language.join(forms)
    return _ELIDED_DE.sub("d'", concept) if code == "fr" else concept


@lru_cache(CACHED_WORDS)
def _romance_singular(word: str, code: str) -> str:
    word = _with_accents(word, code)
    if len(word) < 4 or not word.endswith(("s", "x")):
        return word
    lemmas = _lemmas(code)
    lemma, frequency = lemmas.get(word), frequency_of(word, code)
    if lemma == word or (lemma and frequency > 1e-4 and frequency_of(lemma, code) < frequency / 30):
        return word  # a name may be the plural of a rare word by chance
    guesses = [
        _with_accents(word.removesuffix(plural) + singular, code)
        for plural, singular in _ROMANCE_ENDINGS[code]
        if word.endswith(plural)
    ]
    if lemma:
        # A Spanish plural may gain an accent or lose one.
        if without_accents(lemma) in map(without_accents, guesses):
            return lemma
        guesses = [guess for guess in guesses if guess in lemmas] or guesses
    guess = max(guesses, key=lambda guess: frequency_of(guess, code))
    if guess.endswith("s") or (not lemma and word.endswith(("is", "us", "ss"))):
        return word
    return guess if frequency_of(guess, code) >= frequency / 12 or frequency < 1e-7 else word


def german_concept(words: Sequence[str]) -> str:
    """Make nouns singular, and end adjectives as they do after "der", "die" or "das" alike."""
    function_words = language_for("de").function_words
    forms: list[str] = []
    for word, after in zip(words, [*words[1:], ""], strict=True):
        if word in function_words:
            forms.append("der" if word == "des" else word)
        else:
            forms.append(_german_form(word, bool(after) and after not in function_words))
    return " ".join(forms)


@lru_cache(CACHED_WORDS)
def _german_form(word: str, before_a_noun: bool) -> str:
    word = _with_accents(word, "de")
    if before_a_noun and (ending := _GERMAN_ENDING.search(word)):
        # Only an adjective has a form in -em.
        stem = word[: ending.start()]
        if (_german_lemma(f"{stem}em") or "").islower():
            return f"{stem}e"
    for _ in range(2):  # the dictionary gives some datives a plural for their lemma
        word = _german_singular(word)
    return word


def _german_singular(word: str) -> str:
    """A compound that the dictionary lacks is declined as its last part is."""
    for cut in (0, *range(3, len(word) - 3)):
        if word[cut:] in _GERMAN_NO_PLURALS:
            break
        if lemma := _german_lemma(word[cut:].capitalize()):
            return word[:cut] + lemma.casefold() if lemma[0].isupper() else word
        if not cut and _german_lemma(word):
            break
    return word


def _german_lemma(word: str) -> str | None:
    lemmas = _lemmas("de")
    found = (lemmas.get(spelling) for spelling in dict.fromkeys([word, word.replace("ss", "ß")]))
    return max(filter(None, found), key=lambda lemma: len(lemma.casefold()), default=None)
