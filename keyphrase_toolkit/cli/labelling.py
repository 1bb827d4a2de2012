"""The fields of `Options` as flags, for the commands that label."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from keyphrase_toolkit.core.options import DEFAULTS, OPTIONS
from keyphrase_toolkit.corpus.vocabulary import SUFFIXES, is_file, read_vocabulary


def flag(name: str) -> Any:
    """Return the annotation that makes an option a flag."""
    option = OPTIONS[name]
    names = [f"--{name.replace('_', '-')}"] if DEFAULTS[name] is False else []
    about = typer.Option(
        *names,
        help=option.help,
        metavar=option.metavar,
        min=option.least,
        max=option.most,
        show_default=option.shown_default or True,
        rich_help_panel=option.panel,
    )
    return Annotated[option.kind | None, about]


FLAGS = {
    name: (flag(name), None if DEFAULTS[name] == () else DEFAULTS[name])
    for name, option in OPTIONS.items()
    if option.kind
}
"""Each option's annotation and default, for `with_flags`."""

_LISTS = [name for name, option in OPTIONS.items() if option.kind == list[str]]


def with_lists_read(flags: Mapping[str, Any]) -> dict[str, Any]:
    """Return the flags' values, with each list split at commas or read from its file."""
    return {**flags, **{name: list(_phrases(flags[name] or [])) for name in _LISTS}}


def names_file(flags: Mapping[str, Any], path: Path) -> bool:
    """Return whether a list or the vocabulary is read from this file."""
    values = [flags["vocabulary"], *(value for name in _LISTS for value in flags[name] or ())]
    return is_file(path) and any(v and is_file(v) and path.samefile(v) for v in values)


def _phrases(values: list[str]) -> Iterator[str]:
    for value in values:
        # A mistyped name must not pass for a phrase.
        is_name = is_file(value) or value.lower().endswith(SUFFIXES)
        for text in [term.label for term in read_vocabulary(value).terms] if is_name else [value]:
            yield from re.split("[,;\n，、]", text)
