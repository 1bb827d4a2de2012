"""Counting the documents that seem to be in another language than the one chosen."""

import re
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.errors import KptkWarning, spelled
from keyphrase_toolkit.text.language import LANGUAGE_NAMES
from keyphrase_toolkit.text.languages import SUPPORTED, Language
from keyphrase_toolkit.text.languages.chinese import HAN
from keyphrase_toolkit.text.lexicon import word_set

UNSUPPORTED = "other"

# Common words of unsupported languages, so that they are not taken for their supported neighbours.
_COMMON_WORDS = {
    "it": """
        il la le gli di del della delle dei degli un una che per con non sono nel nella alla anche
        più questo questa come si da ha al in
        """,
    "pt": """
        os as um uma de do da dos das em no na nos nas que para por com não são foi ao pelo pela
        mais como se seu sua este esta entre sobre também
        """,
    "nl": """
        de het een en van is zijn wordt werd met voor op te dat die niet ook bij uit naar wij ik
        deze aan door om als er maar in
        """,
}
_COMMON = {each.code: word_set(each.common_words) for each in SUPPORTED if each.common_words}
_COMMON |= {code: word_set(words) for code, words in _COMMON_WORDS.items() if code not in _COMMON}

_CHARACTERS_READ = 400
# A common word stands between spaces, or is elided. "os" in "os.path" is none.
_WORD = re.compile(r"(?<![^\s'’¿])[^\W\d_]+(?=[\s'’])")
_LATIN = re.compile("[A-Za-zÀ-ɏ]+")
# Greek is left out, as formulas are full of it. Then Cyrillic to Thai, kana and Hangul.
_OTHER_SCRIPT = re.compile("[\u0400-\u0e7f\u3040-\u30ff\uac00-\ud7af]")
_GREEK_WORD = re.compile("[\u0386-\u03ce]{4,}")
_LEAST_WORDS, _LEAST_SHARE, _LEAD = 4, 0.15, 3
_LEAST_CHARACTERS = 12
_SAMPLE = 200


def other_language(document: Document, expected: str) -> str | None:
    """Return the code of another language that it is plainly in, `UNSUPPORTED`, or None."""
    # A title may be a translation, so it counts only where there is little else.
    sample = document.text[:_CHARACTERS_READ]
    if len(sample) < _CHARACTERS_READ // 2:
        sample = f"{document.title[:_CHARACTERS_READ]} {sample}"
    if not sample.isascii() and (by_script := _by_script(sample)):
        return None if by_script == expected else by_script
    if expected == "zh" and HAN.search(sample):
        return None
    # Among small letters, DES and MIT are names.
    words = _WORD.findall(sample.lower() if sample.isupper() else sample[:1].lower() + sample[1:])
    distinct = set(words)
    found = {code: distinct & common for code, common in _COMMON.items()}
    best = max(found, key=lambda code: len(found[code]))
    native = found.get(expected, set())
    is_plain = (
        best != expected
        and len(found[best] - native) >= max(_LEAST_WORDS, _LEAD * len(native - found[best]))
        and max(map(len, found[best])) > 2  # not only "de", "et" and "la", which English borrows
        and sum(word in found[best] for word in words) >= _LEAST_SHARE * len(words)
    )
    return (best if best in LANGUAGE_NAMES else UNSUPPORTED) if is_plain else None


def in_other_languages(documents: Iterable[Document], expected: str) -> list[tuple[str, str]]:
    """Return the id and the language of each document that seems to be in another."""
    found = ((document.id, other_language(document, expected)) for document in documents)
    return [(id, other) for id, other in found if other]


def language_of_most(documents: Sequence[Document]) -> str:
    """Return "en", unless most of a sample are plainly in one other supported language."""
    sample = documents[:: len(documents) // _SAMPLE + 1]
    found = Counter(other_language(document, "en") for document in sample)
    return next((code for code in LANGUAGE_NAMES if 2 * found[code] > len(sample)), "en")


def _by_script(sample: str) -> str | None:
    """A character of Chinese says about as much as half a word does."""
    han = len(HAN.findall(sample))
    other = len(_OTHER_SCRIPT.findall(sample)) + len("".join(_GREEK_WORD.findall(sample)))
    latin_words = len(_LATIN.findall(sample))
    if han + other < _LEAST_CHARACTERS or han / 2 + other / 5 <= latin_words:
        return None
    return "zh" if han > 5 * other else UNSUPPORTED


class LanguageCheck:
    """Warns of a run's documents in other languages: `count` them all, and `warn` at the end."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._total = 0
        self._others: Counter[str] = Counter()
        self._example = ""

    def count(self, documents: Collection[Document]) -> None:
        self.add(len(documents), in_other_languages(documents, self._language.code))

    def add(self, total: int, others: Iterable[tuple[str, str]]) -> None:
        self._total += total
        for id, other in others:
            self._others[other] += 1
            self._example = self._example or id

    def warn(self) -> None:
        if not (count := self._others.total()):
            return
        kinds = ", ".join(
            f"{number:,} in {LANGUAGE_NAMES.get(code, 'a language that kptk does not support')}"
            for code, number in self._others.most_common()
        )
        codes = [code for code, _ in self._others.most_common() if code != UNSUPPORTED]
        remedy = (
            f"Give them a run, a bank or a model of their own, with {spelled('language', codes[0])}"
            if codes
            else f"{spelled('language')} takes {', '.join(LANGUAGE_NAMES)}"
        )
        message = (
            f"{count:,} of {self._total:,} document{'s' * (self._total > 1)} "
            f"seem{'s' * (count == 1)} not to be in {self._language.name} ({kinds}; the first is "
            f"{self._example[:60]!r}), and will get poor keyphrases. {remedy}."
        )
        warnings.warn(message, KptkWarning, stacklevel=3)
