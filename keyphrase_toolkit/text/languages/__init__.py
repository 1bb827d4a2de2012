"""Each language as one object, which is passed to whatever cuts, stems or joins words."""

from keyphrase_toolkit.text.language import check_language
from keyphrase_toolkit.text.languages.base import Language
from keyphrase_toolkit.text.languages.chinese import CHINESE
from keyphrase_toolkit.text.languages.english import ENGLISH
from keyphrase_toolkit.text.languages.french import FRENCH
from keyphrase_toolkit.text.languages.german import GERMAN
from keyphrase_toolkit.text.languages.spanish import SPANISH

__all__ = ["ENGLISH", "Language", "language_for"]

_BY_CODE = {language.code: language for language in (ENGLISH, FRENCH, GERMAN, SPANISH, CHINESE)}


def language_for(code: str) -> Language:
    return _BY_CODE[check_language(code)]
