"""Reference lists, also where the line ends have been lost."""

from collections.abc import Iterator

import regex

from keyphrase_toolkit.text.boilerplate.citations import YEAR
from keyphrase_toolkit.text.rules import Rule, Skip

_NAMES = (
    "References", "Reference List", "Bibliography", "Works Cited", "Literature Cited",
    "Références", "Bibliographie", "Literaturverzeichnis", "Literatur", "Referencias",
    "Bibliografía", "参考文献", "参考 文献",
)  # fmt: skip
_SPELLINGS = sorted({s for name in _NAMES for s in (name, name.upper(), name.capitalize())})
_NAME = "|".join(map(regex.escape, sorted(_SPELLINGS, key=len, reverse=True)))
_AUTHOR = r"\p{Lu}\.|\p{Lu}[\p{L}'’-]{1,30}+(?:,\s\p{Lu}|\s\p{Lu}{1,3}[.,])"

_HEADING = Rule(
    (
        "Ref",
        "REF",
        "Réf",
        "RÉF",
        "Bibliogra",
        "BIBLIOGRA",
        "Works",
        "WORKS",
        "Literat",
        "LITERAT",
        "参",
    ),
    rf"""
    (?:{_NAME})
    (?: (?<=^[\x20\t\#*_\d.IVX]{{0,80}}(?:{_NAME})) [\x20\t*_:]*+ $
      | (?<!\p{{Ll}}{{2}},?\s(?:References|Bibliography))
        :?\s*+ (?=(?:\[1\]|1\.)\s?(?:\p{{Lu}}|\d|http|www)|\[\p{{L}}[\w+]{{1,12}}\]|{_AUTHOR}) )
    """,
)
_YEAR = regex.compile(rf"(?<!\d){YEAR}")
_ENTRY_NUMBER = regex.compile(r"\[\d{1,3}\]|\s\d{1,3}\.\s\p{Lu}")
_SIGN_OF_AN_ENTRY = regex.compile(
    rf"\b(?:{_AUTHOR})|\[\d{{1,3}}\]\s?\p{{L}}|\bet\sal\b|\p{{Lu}}\p{{Ll}}++[.,]\s\(?\d{{4}}"
)
_PROSE = regex.compile(
    r"\b(?:is|are|was|were|[Ww]e|that|[Tt]his|these|which|[Ii]t|has|have|had|been|[Hh]e|[Ss]he"
    r"|[Tt]hey|est|sont|[Nn]ous|qui|que|ist|sind|wird|wurde|[Ww]ir|fue)\b|[了是]"
)
_NEXT_PART = regex.compile(
    r"""
    \b(?:Appendi[xc]|APPENDI[XC]|Annex|ANNEX|Anhang|Anexo|Apéndice|Acknowledg|ACKNOWLEDG
       |Supplementary|SUPPLEMENTARY|CHAPTER)
  | 附录 | \n\#{1,6}\x20 | \n\x20*+Chapter\b
    """,
    regex.VERBOSE,
)
_END_OF_ENTRY = regex.compile(r"[.\d)/]\x20*+\n|\n\x20*+\n")

_ENTRY = 350
"""The characters of a long entry."""
_MOST_UNDATED = 4
_ONE_LINE = 80


def reference_lists_in(text: str) -> Iterator[Skip]:
    done = 0
    for heading in _HEADING.matches(text):
        if heading.start() >= done:
            years = list(_years_of_entries(text, heading.end()))
            stands_alone = text.startswith("\n", heading.end())
            if len(years) >= (1 if stands_alone else 2):
                done = _end_of_entry(text, years[-1])
                yield Skip(heading.start(), done)


def _years_of_entries(text: str, start: int) -> Iterator[int]:
    """A list goes on from year to year, for as long as what lies between them reads as entries."""
    in_list = False
    while year := _YEAR.search(text, start, start + _ENTRY * (1 + _MOST_UNDATED)):
        between = text[start : year.end()]
        entries = 1 + len(_ENTRY_NUMBER.findall(between))
        if len(between) > _ENTRY * entries or _NEXT_PART.search(between):
            return
        prose = len(_PROSE.findall(between))
        is_same_entry = in_list and not prose and len(between) < _ONE_LINE * 3
        if prose > 1 + entries or not (_SIGN_OF_AN_ENTRY.search(between) or is_same_entry):
            return
        start, in_list = year.end(), True
        yield start


def _end_of_entry(text: str, year_end: int) -> int:
    rest = text[year_end : year_end + _ENTRY]
    is_bounded = len(rest) < _ENTRY
    if stop := _NEXT_PART.search(rest):
        rest, is_bounded = rest[: stop.start()], True
    if stop := _END_OF_ENTRY.search(text[year_end - 1] + rest):
        rest, is_bounded = rest[: stop.start()], True
    return year_end + (len(rest) if is_bounded and len(_PROSE.findall(rest)) < 2 else 0)
