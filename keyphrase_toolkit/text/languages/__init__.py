"""Each language as one object, which cuts, stems and joins its words and carries its grammar."""

import re
import tomllib
from importlib import import_module
from pathlib import Path

from keyphrase_toolkit.core.errors import SettingError
from keyphrase_toolkit.text.languages.base import Language
from keyphrase_toolkit.text.languages.english import ENGLISH
from keyphrase_toolkit.text.languages.general import General

__all__ = ["ENGLISH", "SUPPORTED", "Language", "language_for"]

# Each has its `Language` under its own name in capitals.
_MODULES = ("english", "french", "german", "spanish", "chinese")

SUPPORTED: list[Language] = [
    getattr(import_module(f"{__name__}.{module}"), module.upper()) for module in _MODULES
]
_GENERAL = tomllib.loads(Path(__file__).with_name("general.toml").read_text("utf-8"))
SUPPORTED += [General(code, settings) for code, settings in _GENERAL.items()]
_BY_NAME = {
    name: language
    for language in SUPPORTED
    for name in (language.code, language.name.lower(), *language.other_names.split())
}


def language_for(code: str) -> Language:
    """Return the language that has this code or name."""
    name = re.split("[-_]", str(code).strip().lower())[0]
    if name not in _BY_NAME:
        supported = ", ".join(f"{language.code} ({language.name})" for language in SUPPORTED)
        raise SettingError(f"the language {code!r} is not supported", f"Use one of: {supported}")
    return _BY_NAME[name]
