"""The codes of the supported languages, and checks of the language that a user asks for."""

from keyphrase_toolkit.core.errors import SettingError, spelled
from keyphrase_toolkit.text.languages import SUPPORTED, language_for

LANGUAGE_NAMES = {language.code: language.name for language in SUPPORTED}
LANGUAGES = tuple(LANGUAGE_NAMES)


def check_language(code: str) -> str:
    """Return the two-letter code, from any usual name of a language: FR, fr-CA, fra or French."""
    return language_for(code).code


def check_same_language(asked: str | None, stored: str, whose: str) -> None:
    """Raise unless `asked` is None or the language in which a bank or a model has its keys."""
    if asked is not None and (code := check_language(asked)) != stored:
        option = spelled("language")
        raise SettingError(
            f"{option} is {code}, but {whose} is for {LANGUAGE_NAMES[stored]} ({stored})",
            f"Leave out {option}, or use one that was made with {spelled('language', code)}",
        )
