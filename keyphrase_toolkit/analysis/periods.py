"""The years, months or other periods that a column of dates puts documents in."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from keyphrase_toolkit.analysis.dates import (
    DATE_ORDERS,
    PERIODS,
    Reading,
    is_surely_year_range,
    readings_of,
)
from keyphrase_toolkit.analysis.groups import Groups
from keyphrase_toolkit.analysis.incidence import Rows
from keyphrase_toolkit.analysis.labelled import warn_of
from keyphrase_toolkit.core.errors import CorpusError, spelled
from keyphrase_toolkit.core.settings import check_choice

_ENOUGH_PERIODS, _MOST_YEARS, _MOST_PERIODS = 5, 60, 1000
_STRAYS = 0.02
"""The share of dates at each end, and of vague ones, that has no say in the choice of period."""


class Periods(Groups):
    """Groups in the order of time. A period with no document is not among them."""


def read_periods(
    cells: Sequence[Any], column: str, period: str | None = None, date_order: str | None = None
) -> Periods:
    """Return the periods of a column, by default the longest of which it has five or more.

    >>> read_periods(["2019", "3 May 2021", 2019.0], "year").labels
    ['2019', '2021']
    """
    period = period and check_choice("period", period.lower(), list(PERIODS))
    date_order = date_order and check_choice("date_order", date_order.lower(), list(DATE_ORDERS))
    texts = [_as_text(cell) for cell in cells]
    distinct = dict.fromkeys(texts)
    year_ranges = any(map(is_surely_year_range, distinct))
    readings = {text: readings_of(text, year_ranges=year_ranges) for text in distinct}
    readings = _in_one_order(readings, date_order)
    dated = [readings[text][0] for text in texts if readings[text]]
    unread = [text for text in texts if not readings[text] and re.search(r"\d", text)]
    if len(dated) <= len(unread):
        example = next(filter(None, [*unread, *texts]), "")
        raise CorpusError(
            f"the column {column!r} does not hold dates: "
            + (f"it has {example[:60]!r}" if example else "it is empty"),
            f"Name a column of years or dates, or compare groups with {spelled('by')}",
        )
    period = period or _fitting_period(dated)
    label_of = {text: _one_label(text, found, period, column) for text, found in readings.items()}
    labels = sorted(set(filter(None, label_of.values())))
    if not 2 <= len(labels) <= _MOST_PERIODS:
        raise CorpusError(
            f"the dates under {column!r} name {len(labels):,} {period}{'s' * (len(labels) != 1)}, "
            f"and a trend takes from 2 to {_MOST_PERIODS:,}",
            f"Name another column, or another {spelled('period')}",
        )
    left_out = sorted((text for text in texts if not label_of[text]), key=lambda text: not text)
    warn_of(left_out, f"documents left out, with no {period} under {column!r}")
    numbers = {label: [number] for number, label in enumerate(labels)}
    members = Rows(numbers.get(label_of[text], ()) for text in texts).matrix(len(labels))
    return Periods(labels, members.T.tocsr())


def _as_text(cell: Any) -> str:
    """Any type will do: even CSL's {"date-parts": [[2021, 4, 3]]} prints as a date."""
    return "" if cell is None or cell != cell else str(cell).strip()


def _in_one_order(
    readings: Mapping[str, list[Reading]], order: str | None
) -> dict[str, list[Reading]]:
    """Drop the readings that go against the order given, or the one that the column shows."""
    open_to_doubt = {text: found for text, found in readings.items() if found and found[0].order}
    if order:
        return {t: [r for r in found if r.order in ("", order)] for t, found in readings.items()}
    fitting = set(DATE_ORDERS).intersection(
        *({reading.order for reading in found} for found in open_to_doubt.values())
    )
    # A short year comes first only before a hyphen, and with full stops the day comes first.
    if not any(re.match(r"\d\d-", text) for text in open_to_doubt):
        fitting = fitting - {"ymd"} or fitting
    if "dmy" in fitting and all(re.match(r"\d+\. ?\d+\.", text) for text in open_to_doubt):
        fitting = {"dmy"}
    allowed = {"", *(fitting or DATE_ORDERS)}
    return {text: [r for r in found if r.order in allowed] for text, found in readings.items()}


def _fitting_period(dated: Sequence[Reading]) -> str:
    starts = sorted(reading.start for reading in dated)
    strays = int(_STRAYS * len(starts))
    usual = set(starts[strays : len(starts) - strays])
    lengths = Counter(reading.period for reading in dated)
    if len({start.year for start in usual}) > _MOST_YEARS:
        return "decade"
    for period in reversed(PERIODS[:-1]):
        is_shortest = sum(map(lengths.__getitem__, PERIODS[PERIODS.index(period) :])) > strays
        if is_shortest or len({_label(start, period) for start in usual}) >= _ENOUGH_PERIODS:
            break
    return period


def _one_label(text: str, readings: Sequence[Reading], period: str, column: str) -> str:
    """Return the period of a cell, or "" if it names none so short."""
    labels = {
        _label(reading.start, period): reading
        for reading in readings
        if PERIODS.index(reading.period) <= PERIODS.index(period)
    }
    if len(labels) > 1:
        one, other, *_ = labels.values()
        raise CorpusError(
            f"{text[:60]!r} under {column!r} may be {one.start} or {other.start}",
            f"Give {spelled('date_order', one.order)} or {spelled('date_order', other.order)}",
        )
    return next(iter(labels), "")


def _label(day: date, period: str) -> str:
    if period == "decade":
        return f"{day.year // 10}0s"
    if period == "quarter":
        return f"{day.year}-Q{(day.month + 2) // 3}"
    formats = {"year": "%Y", "month": "%Y-%m", "week": "%G-W%V", "day": "%Y-%m-%d"}
    return day.strftime(formats[period])
