"""The languages that a user asks for, and those that a catalogue names."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from keyphrase_toolkit.core.errors import SettingError, spelled
from keyphrase_toolkit.text.languages import SUPPORTED, language_for

LANGUAGE_NAMES = {language.code: language.name for language in SUPPORTED}
LANGUAGES = tuple(LANGUAGE_NAMES)
AUTO = "auto"

# MARC's field 008 has the language in positions 35 to 37, of 40. Exports often squeeze its spaces.
_MARC_008 = re.compile(r"\d{6}.{29}(...).{0,2}|\d{6}.*?([a-z]{3})[ dorsx|]?[ cdu|]?")
_NO_LANGUAGE = frozenset(["und", "mul", "zxx", "mis", "na", "nan", "unk", "nil"])


@dataclass(frozen=True)
class LanguageChoice:
    """The languages in which a record may be read. With no `codes`, it may be read in any."""

    codes: tuple[str, ...] = ()

    @classmethod
    def of(cls, given: str | Iterable[str] | None) -> Self:
        """Take None or "auto", a language, or several in a list or with commas between."""
        text = ",".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
        names = [name for name in re.split(r"\s*[,;]\s*", text.strip()) if name] or [text]
        if given is None or AUTO in map(str.lower, names):
            return cls()
        return cls(tuple(dict.fromkeys(map(check_language, names))))

    def __str__(self) -> str:
        return ",".join(self.codes) or AUTO

    def __contains__(self, code: str) -> bool:
        return code in (self.codes or LANGUAGE_NAMES)

    @property
    def first(self) -> str:
        return self.codes[0] if self.codes else "en"

    @property
    def is_one(self) -> bool:
        return len(self.codes) == 1

    def joined(self, other: Self) -> Self:
        codes = (*self.codes, *other.codes) if self.codes and other.codes else ()
        return type(self)(tuple(dict.fromkeys(codes)))


def check_language(code: str) -> str:
    """Return the two-letter code, from any usual name of a language: FR, fr-CA, fra or French."""
    return language_for(code).code


def check_same_language(asked: str | None, stored: str | Iterable[str], whose: str) -> None:
    """Raise if `asked` names languages, and none in which a bank or a model has its keys."""
    choice, codes = LanguageChoice.of(asked), [stored] if isinstance(stored, str) else list(stored)
    if not any(code in choice for code in codes):
        option = spelled("language")
        names = ", ".join(f"{LANGUAGE_NAMES[code]} ({code})" for code in codes)
        raise SettingError(
            f"{option} is {choice}, but {whose} is for {names}",
            f"Leave out {option}, or use one that was made with {spelled('language', str(choice))}",
        )


@lru_cache(1024)
def languages_named(cell: str) -> tuple[str, ...]:
    """Return the codes of the languages that a catalogue names, be they supported or not.

    >>> languages_named("fre"), languages_named("English; Welsh"), languages_named("und")
    (('fr',), ('en', 'cy'), ())
    """
    text = cell[:200].strip().casefold()
    if fixed := _MARC_008.fullmatch(text):
        text = fixed[1] or fixed[2]
    text = re.sub(r"https?://\S*/|\(.*?\)|[$‡][a-z]", " ", text)
    codes: list[str | None] = []
    for name in re.findall(r"[^\s,;|/+&'\"\[\].]+", text):
        # MARC's field 041 once ran its codes together, as in "engfre".
        run = [_code_of(name[n : n + 3]) for n in range(0, len(name), 3)]
        is_run = not len(name) % 3 and all(code in LANGUAGE_NAMES for code in run)
        codes += run if is_run else [_code_of(name)]
    return tuple(dict.fromkeys(filter(None, codes)))


@lru_cache(1024)
def _code_of(name: str) -> str | None:
    with suppress(SettingError):
        return check_language(name)
    import langcodes
    import pycld2

    tag = {known.lower(): code for known, code in pycld2.LANGUAGES}.get(name, name)
    if tag in _NO_LANGUAGE or not langcodes.tag_is_valid(tag):
        return None
    code = langcodes.standardize_tag(tag, macro=True).partition("-")[0]
    with suppress(SettingError):
        return check_language(code)
    # Nearly any three letters are the code of some tongue, so only the widely written ones count.
    return code if code in {code for _, code in pycld2.LANGUAGES} and code != "un" else None
