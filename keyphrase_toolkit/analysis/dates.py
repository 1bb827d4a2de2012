"""Years and dates, as people and programs write them."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from keyphrase_toolkit.text.concepts.spelling import without_accents

PERIODS = ("day", "week", "month", "quarter", "year", "decade")
DATE_ORDERS = ("dmy", "mdy", "ymd")

# How each month's name begins in English, French, German, Spanish, Italian, Portuguese, Dutch and
# Russian, without accents.
_MONTHS = [
    re.compile(rf"\b(?:{starts})[^\W\d]{{0,7}}\b")
    for starts in (
        "jan|ene|gen|янв", "feb|fev|фев", "mar|maer|maart|mrt|mrz|мар", "apr|avr|abr|апр",
        "ma[yig]|mei|ма[ия]", "jun|juin|giu|июн", "jul|juil|lug|июл", "aug|aou|ago|авг",
        "sep|set|сен", "o[ckut]t|окт", "nov|ноя", "de[cz]|dic|дек",
    )
]  # fmt: skip
_WEEKDAY_OR_TIME = re.compile(
    r"^(?:mardi|marte(?:s|di))\b|(?:t|\b)\d\d?:\d\d.*?(?=\s(?:19|20)\d\d$|$)"
)
_QUARTER = re.compile(r"(?<![a-z])[qt]([1-4])(?!\d)|(?<!\d)([1-4])q")
_YEAR_RANGE = re.compile(r"\D*(\d{4})\s*[-–/]\s*(\d\d|\d{4})\D*")
_NUMBER = re.compile(r"(\d+)(?:[.,]\d+)?")
_FIRST_YEAR, _LAST_YEAR = 1000, 2100
_EXCEL_START, _UNIX_START = date(1899, 12, 30), date(1970, 1, 1)
_CENTURY_TURNS = 50


class Reading(NamedTuple):
    """One way to read a cell: the first day that it names, and how long a period that is."""

    start: date
    period: str
    order: str = ""
    """Which of `DATE_ORDERS` it takes the cell to be in, if the cell does not say."""


def readings_of(cell: str, *, year_ranges: bool = False) -> list[Reading]:
    """Return each date that a cell can be. With `year_ranges`, 2011-12 is not a December.

    >>> [str(reading.start) for reading in readings_of("3/4/2021") + readings_of("4 avr. 2021")]
    ['2021-04-03', '2021-03-04', '2021-04-04']
    """
    text = without_accents(unicodedata.normalize("NFKC", cell)).casefold().strip(" '\t\r\n")
    if is_year_range(text) and (year_ranges or not _may_be_a_month(text)):
        text = re.findall(r"\d{4}", text)[0]
    text = re.sub(r"^(\d)[, ](\d{3})$", r"\1\2", _WEEKDAY_OR_TIME.sub(" ", text))
    readings = []
    for year, month, day, period, order in _fields(text):
        with suppress(ValueError):
            if _FIRST_YEAR <= year <= _LAST_YEAR:
                readings.append(Reading(date(year, month, day), period, order))
    return readings


def is_year_range(text: str) -> bool:
    """Return whether a cell can be a span of years, as 2019/20 and 2001-2004 are."""
    match = _YEAR_RANGE.fullmatch(text)
    return bool(match and (len(match[2]) == 4 or int(match[2]) == (int(match[1]) + 1) % 100))


def is_surely_year_range(text: str) -> bool:
    return is_year_range(text) and not _may_be_a_month(text)


def _may_be_a_month(text: str) -> bool:
    return 1 <= int(re.findall(r"\d+", text)[-1]) <= 12


def _fields(text: str) -> Iterator[tuple[int, int, int, str, str]]:
    """Yield the year, month, day, period and order of each reading, possible or not."""
    if (number := _NUMBER.fullmatch(text)) and len(number[1]) > 4:
        digits = number[1]
        if len(digits) in (6, 8, 14):
            text = f"{digits[:4]}-{digits[4:6]}-{digits[6:8]}"
        elif len(digits) == 5:
            text = str(_EXCEL_START + timedelta(int(digits)))
        elif len(digits) in (9, 10, 12, 13):  # Unix time, in seconds or milliseconds
            text = str(_UNIX_START + timedelta(seconds=int(digits[:-3] if digits[10:] else digits)))
    quarter = _QUARTER.search(text)
    numbers = re.findall(r"\d+", _QUARTER.sub(" ", text))
    if not numbers or max(map(len, numbers)) > 4:
        return
    years = [number for number in numbers if len(number) == 4]
    small = [int(number) for number in numbers if len(number) < 3]
    words = re.sub(r"\d", " ", text)
    named = [(m.start(), n) for n, name in enumerate(_MONTHS, 1) if (m := name.search(words))]
    if quarter and years:
        yield int(years[0]), 3 * int(quarter[1] or quarter[2]) - 2, 1, "quarter", ""
    elif named and (years or small[1:] or re.search(r"[-/'’]\d\d$", text)):  # as in Mar-21
        year = int(years[0]) if years else _in_full(small.pop())
        yield year, min(named)[1], small[0] if small else 1, "day" if small else "month", ""
    elif years and len(small) < 2:
        is_month = bool(small and small[0]) and not re.search(r"[a-z]", text)
        yield int(years[0]), small[0] if is_month else 1, 1, "month" if is_month else "year", ""
    elif years and numbers[0] == years[0]:  # catalogues write 00 for what they do not know
        period = "day" if small[1] else "month" if small[0] else "year"
        yield int(years[0]), small[0] or 1, small[1] or 1, period, ""
    elif years or len(small) == 3:
        year = int(years[0]) if years else _in_full(small[2])
        yield year, small[1], small[0], "day", "dmy"
        yield year, small[0], small[1], "day", "mdy"
        if not years:
            yield _in_full(small[0]), small[1], small[2], "day", "ymd"


def _in_full(year: int) -> int:
    return year + (2000 if year < _CENTURY_TURNS else 1900)
