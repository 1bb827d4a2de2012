"""The language of a text, by CLD2. Where that is unsure, word frequencies decide."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

import pycld2

from keyphrase_toolkit.text.languages import ENGLISH, SUPPORTED

_CODES = frozenset(language.code for language in SUPPORTED)
_CLD2_CODES = {"iw": "he", "jw": "jv", "nn": "no", "bs": "hr", "zh-Hant": "zh", "sco": "en"}
_WORDFREQ_CODES = {"no": "nb", "hr": "sh", "tl": "fil"}
# A few words cannot tell a rare language from these, which are far likelier.
_COMMON_IN_LATIN = ("en", "fr", "de", "es", "pt", "it", "nl")

_WINDOWS, _WINDOW = 4, 200
_MANY_WORDS, _FEW_WORDS = 25, 7
# In powers of ten: what a language needs over the expected one and over English, and what CLD2's
# guess is worth.
_OVER_EXPECTED, _OVER_ENGLISH, _GUESS = 2.0, 2.0, 2.0
# Code and tables can mislead CLD2. Then its guess explains far fewer of the words than another.
_LEAST_SHARE = 0.7
_UNKNOWN_WORD, _BORROWED_WORD = 3e-7, 1e-7

_LATIN = re.compile("[A-Za-zÀ-ɏḀ-ỿ]{2,}")
_ADDRESS = re.compile(r"(?<![!-~])(?=[!-~]*[/@#])[!-~]+")
_HAN, _KANA = re.compile("[\u3400-\u9fff]"), re.compile("[\u3041-\u30fa]")
_CYRILLIC = re.compile("[\u0400-\u052f]")
# Formulas are full of Greek, so it counts only in words.
_OTHER_SCRIPT = re.compile("[\u0386-\u03ce]{4,}|[\u0400-\u1cff\uac00-\ud7af]+")
# "os" in "os.path" is no word, nor is "en" in "la[en]".
_WORD = re.compile(r"(?<![^\s'’\"«“„¿¡(-])[^\W\d_]+(?=[\s'’\"»”)-]|[.,;:!?…]+(?:\s|$)|$)")


def identify(text: str, expected: str = "en", among: Sequence[str] = ()) -> str:
    """Return the code of a text's language, which may be one that kptk cannot read.

    A text that shows too little is in the `expected` one. Those `among` are always considered.
    """
    if len(text) > _WINDOWS * _WINDOW:
        # A paper may open with a translated abstract, and it ends with references.
        step = max(len(text) // (_WINDOWS + 1), _WINDOW)
        text = " ".join(text[n * step : n * step + _WINDOW] for n in range(_WINDOWS))
    return _identify(text, expected, tuple(among))


@lru_cache(1 << 15)  # a text is asked about when a bank learns from it, and when it is labelled
def _identify(text: str, expected: str, among: tuple[str, ...]) -> str:
    if not text.isprintable():  # CLD2 refuses control characters
        text = "".join([c if c.isprintable() else " " for c in " ".join(text.split())])
    if not text.isascii():
        han, kana = len(_HAN.findall(text)), len(_KANA.findall(text))
        others = "".join(_OTHER_SCRIPT.findall(text))
        words = (han + kana) / 2 + len(others) / 5
        latin = _LATIN.findall(_ADDRESS.sub(" ", text)) if words else []
        # Other scripts borrow Latin names and terms far more than the other way round.
        is_likely = expected not in _COMMON_IN_LATIN or words >= _MANY_WORDS
        if words * (3 if is_likely else 1) > len(latin):
            if han + kana > len(others):
                is_japanese = 10 * kana > han or (expected == "ja" and han < _MANY_WORDS)
                return "ja" if is_japanese else "zh"
            text = _LATIN.sub(" ", text)
            guess, is_sure = _guess(text)
            if _CYRILLIC.search(text):
                return _confirmed(text, guess, is_sure, expected, ("ru", *among))
            return guess or expected
        if words:
            text = " ".join(latin)
    guess, is_sure = _guess(text)
    if is_sure and guess == expected:
        return guess
    return _confirmed(text, guess, is_sure, expected, (*_COMMON_IN_LATIN, *among))


def _guess(text: str) -> tuple[str, bool]:
    """Return CLD2's best guess, or "" if it has none, and whether it is sure."""
    is_sure, _, found = pycld2.detect(text, isPlainText=True)
    if not is_sure:
        _, _, found = pycld2.detect(text, isPlainText=True, bestEffort=True)
    code = found[0][1]
    return "" if code == "un" else _CLD2_CODES.get(code, code), is_sure


def _confirmed(text: str, guess: str, is_sure: bool, expected: str, likely: Sequence[str]) -> str:
    """Return the language in which the words are commonest, of the guess and the `likely` ones."""
    # Among small letters, DES and MIT are names.
    found = [word for word in _WORD.findall(text) if text.isupper() or not word[1:].isupper()]
    words = list(dict.fromkeys(word.casefold() for word in found if len(word) > 1))
    if not words:
        return expected
    if _may_be_english(found):
        if expected == "en":
            return expected
        guess, likely = guess if guess in (expected, "en") else "", ["en"]
    usual = likely[0]
    is_plain = is_sure and len(words) >= _MANY_WORDS and guess in _CODES
    codes = dict.fromkeys([expected, usual, guess, *(() if is_plain else likely)])
    scores = {code: _commonness(words, code) for code in codes if code in _CODES}
    if is_plain and scores[guess] >= _LEAST_SHARE * max(scores.values()):
        return guess
    if (
        is_sure
        and guess
        and guess not in scores
        and _FEW_WORDS <= len(words) > max(scores.values())
    ):
        return guess
    # With none of its words, the expected language may well be of another script.
    favoured = expected if scores[expected] or not any(scores.values()) else usual
    if "en" in scores:
        scores["en"] -= _OVER_ENGLISH * sum(not (w.isascii() or _is_english(w)) for w in words)
    if guess in scores:
        scores[guess] += _GUESS * (1 if is_sure else 0.5)
    scores[favoured] += _OVER_EXPECTED
    scores[usual] += _OVER_ENGLISH if usual == favoured else _OVER_ENGLISH / 2
    return max(scores, key=scores.__getitem__)


def _may_be_english(words: Sequence[str]) -> bool:
    """English borrows "en passant" and "Rio de Janeiro", and two words of jargon prove nothing."""
    if len(words) >= _MANY_WORDS or not "".join(words).isascii():
        return False
    return (
        all(map(_is_english, words))
        or len(words) == 1
        or (len(words) == 2 and all(map(str.islower, words)))
    )


def _is_english(word: str) -> bool:
    frequency = ENGLISH.frequency(word.lower())
    return frequency > (_BORROWED_WORD if word.islower() or not word.isascii() else 0)


def _commonness(words: Iterable[str], code: str) -> float:
    """Return the powers of ten by which a language uses the words more than unknown ones."""
    known = filter(None, map(_frequencies(code).get, words))
    return sum(math.log10(frequency / _UNKNOWN_WORD) for frequency in known)


@cache
def _frequencies(code: str) -> dict[str, float]:
    import wordfreq  # slow to import, and CLD2 is sure of most texts

    if code in ("zh", "ja"):  # their lists hold much English
        return {}
    return wordfreq.get_frequency_dict(_WORDFREQ_CODES.get(code, code), "small")
