"""Each language as one object, which cuts, stems and joins its words and carries its grammar.

English is code. Another language is a folder here, or a line of `general.toml`.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from keyphrase_toolkit.core.errors import SettingError
from keyphrase_toolkit.text.languages.base import Language
from keyphrase_toolkit.text.languages.chinese import Chinese
from keyphrase_toolkit.text.languages.described import Described, read_toml
from keyphrase_toolkit.text.languages.english import ENGLISH
from keyphrase_toolkit.text.languages.general import General
from keyphrase_toolkit.text.languages.japanese import Japanese
from keyphrase_toolkit.text.languages.russian import Russian

__all__ = ["ENGLISH", "SUPPORTED", "Language", "language_for"]

_HERE = Path(__file__).parent
_GENERAL = read_toml(_HERE / "general.toml")
_BY_DICTIONARY = {None: Described, "rjieba": Chinese, "sudachi": Japanese, "pymorphy3": Russian}


def _described() -> Iterator[Language]:
    for path in sorted(_HERE.glob("*/language.toml")):
        settings = read_toml(path)
        yield _BY_DICTIONARY[settings.get("dictionary")](path.parent.name, settings, path.parent)
    for code, settings in _GENERAL["languages"].items():
        yield General(code, _GENERAL | settings)


def _names_of(language: Language) -> dict[str, Language]:
    return dict.fromkeys(
        [language.code, language.name.lower(), *language.other_names.split()], language
    )


SUPPORTED: list[Language] = [ENGLISH, *_described()]
_BY_NAME = {name: each for language in SUPPORTED for name, each in _names_of(language).items()}


def language_for(code: str) -> Language:
    """Return the language that has this code or name."""
    name = re.split("[-_]", str(code).strip().lower())[0]
    if name not in _BY_NAME:
        supported = ", ".join(f"{language.code} ({language.name})" for language in SUPPORTED)
        raise SettingError(f"the language {code!r} is not supported", f"Use one of: {supported}")
    return _BY_NAME[name]


def switch_off_folder(code: str) -> None:
    """Read a language in general mode for the rest of this process, to measure that mode."""
    own = language_for(code)
    assert isinstance(own, Described)
    settings = {name: own.settings[name] for name in ("name", "other_names", "stemmer")}
    _BY_NAME.update(_names_of(General(own.code, _GENERAL | settings | {"lemmas": own.code})))
