"""The options that steer the lists, for every command that takes them."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from keyphrase_toolkit.core.steering import Steering
from keyphrase_toolkit.corpus.vocabulary import SUFFIXES, is_file, read_vocabulary

_LIST = "Separated by commas, or a file of them"


def _option(description: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=description, rich_help_panel="Steering", **settings)


Diversity = Annotated[
    float, _option("Prefer phrases unlike each other, from 0 to 1.", min=0, max=1, metavar="X")
]
SeedWords = Annotated[
    list[str] | None, _option(f"Favour phrases on these subjects. {_LIST}.", metavar="LIST")
]
StopPhrases = Annotated[
    list[str] | None, _option(f"Never give these phrases. {_LIST}.", metavar="LIST")
]
MinWords = Annotated[int, _option("Words in a phrase, at least.", min=1, metavar="N")]
MaxWords = Annotated[int | None, _option("Words in a phrase, at most.", min=1, metavar="N")]
VocabularyFile = Annotated[
    Path | None,
    _option(
        "Map phrases to your preferred terms: a list, a table with ids and synonyms, or SKOS.",
        metavar="FILE",
    ),
]
VocabularyOnly = Annotated[
    bool, _option("Drop the phrases that are not in the vocabulary.", "--vocabulary-only")
]


def steering_from(
    *,
    seed_words: list[str] | None,
    stop_phrases: list[str] | None,
    vocabulary: Path | None,
    **others: Any,
) -> Steering:
    """Reads the files that the options name."""
    return Steering.of(
        seed_words=_phrases(seed_words or []),
        stop_phrases=_phrases(stop_phrases or []),
        vocabulary=None if vocabulary is None else read_vocabulary(vocabulary),
        **others,
    )


def is_among(path: Path, values: Iterable[Path | str | None]) -> bool:
    """Whether one of these options' values names the file."""
    return is_file(path) and any(own and is_file(own) and path.samefile(own) for own in values)


def _phrases(values: list[str]) -> Iterator[str]:
    for value in values:
        # A mistyped name must not pass for a phrase.
        names_a_file = is_file(value) or value.lower().endswith(SUFFIXES)
        for text in (
            [term.label for term in read_vocabulary(value).terms] if names_a_file else [value]
        ):
            yield from re.split("[,;\n，、]", text)
