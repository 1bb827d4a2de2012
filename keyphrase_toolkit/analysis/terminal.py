"""What a terminal shows of each table: its first rows, and of tests only the findings."""

import textwrap
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from keyphrase_toolkit.analysis.tables import Table
from keyphrase_toolkit.core.printable import printable

_BARS = "▁▂▃▄▅▆▇█"
_MOST_BARS, _LONGEST_CELL, _LINE = 30, 50, 100
Row = dict[str, Any]


def phrase_lines(table: Table, top: int) -> Iterator[str]:
    if "trend" in table.columns:
        return _trend_lines([row for row in table if row["trend"]][:top], _periods(table))
    if "group" in table.columns:
        return _difference_lines([row for row in table if row["significant"]], top)
    return _aligned(
        {
            "phrase": _with_acronym(row),
            ">documents": f"{row['documents']:,}",
            ">as keyphrase": f"{row['as_keyphrase']:,}",
            ">only suggested": f"{row['only_suggested']:,}",
            "variants": row["variants"],
        }
        for row in table[:top]
    )


def summary(table: Table) -> str:
    if "trend" in table.columns:
        rising, falling = (sum(r["trend"] == way for r in table) for way in ("rising", "falling"))
        first, *_, last = _periods(table)
        found = f"{rising:,} rising and {falling:,} falling" if rising or falling else "none moves"
        return f"Phrases tested from {first} to {last}: {len(table):,}; {found} beyond chance."
    if "group" in table.columns:
        if number := sum(row["significant"] for row in table):
            return f"Differences between the groups that are beyond chance: {number:,}."
        return "No difference between the groups is beyond chance."
    return f"Phrases in all: {len(table):,}."


def theme_lines(table: Table) -> Iterator[str]:
    for row in table:
        size = f"{row['documents']:,} document{'s' * (row['documents'] != 1)}, {row['share']:.0%}"
        yield f"{row['theme']:>3}  {printable(row['name'])}  ({size})"
        indent = " " * 5
        yield from (indent + line for line in textwrap.wrap(printable(row["phrases"]), _LINE))
        for title in row["typical_titles"].split(" | ")[:2]:
            yield f"{indent}> {printable(title)}"
        yield ""


def _periods(table: Table) -> list[str]:
    return [name for name in table.columns if name[0].isdigit()]


def _trend_lines(rows: Sequence[Row], periods: Sequence[str]) -> Iterator[str]:
    return _aligned(
        {
            "phrase": row["phrase"],
            "trend": row["trend"],
            ">documents": f"{row['documents']:,}",
            ">early": f"{row['early_share']:.1%}",
            ">late": f"{row['late_share']:.1%}",
            **_test_cells(row, "change"),
            f"{periods[0]} to {periods[-1]}": _bars([row[period] for period in periods]),
        }
        for row in rows
    )


def _difference_lines(rows: Sequence[Row], top: int) -> Iterator[str]:
    """Share the lines among the groups, so that one large group does not take them all."""
    of_group: dict[str, list[Row]] = defaultdict(list)
    ranks = []
    for row in rows:
        ranks.append(len(of_group[row["group"]]))
        of_group[row["group"]].append(row)
    shown = sorted(range(len(rows)), key=ranks.__getitem__)[:top]
    places = {group: place for place, group in enumerate(of_group)}
    return _aligned(
        {
            "phrase": row["phrase"],
            "group": row["group"],
            ">documents": f"{row['documents']:,} of {row['group_size']:,}",
            ">share": f"{row['share']:.1%}",
            ">others": f"{row['other_share']:.1%}",
            **_test_cells(row, "difference"),
        }
        for row in sorted(map(rows.__getitem__, shown), key=lambda row: places[row["group"]])
    )


def _test_cells(row: Row, name: str) -> dict[str, str]:
    low, high = (100 * row[f"{name}_{end}"] for end in ("low", "high"))
    return {
        f">{name}, 95%": f"{low:+.1f} to {high:+.1f}",
        ">q": "<0.001" if row["q_value"] < 0.001 else f"{row['q_value']:.3f}",
    }


def _bars(shares: Sequence[float]) -> str:
    step = -(-len(shares) // _MOST_BARS)
    parts = [shares[start : start + step] for start in range(0, len(shares), step)]
    means = [sum(part) / len(part) for part in parts]
    return "".join(_BARS[round(mean / (max(means) or 1) * (len(_BARS) - 1))] for mean in means)


def _with_acronym(row: Row) -> str:
    return f"{row['phrase']} ({row['acronym']})" if row["acronym"] else row["phrase"]


def _aligned(rows: Iterator[dict[str, str]]) -> Iterator[str]:
    """Yield a header and the rows. A column whose name opens with > is set to the right."""
    if not (listed := list(rows)):
        return
    names = list(listed[0])
    lines = [[name.lstrip(">") for name in names], *([*map(_cut, r.values())] for r in listed)]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = []
        for name, width, cell in zip(names, widths, line, strict=True):
            gap = " " * (width - _width(cell))
            cells.append(gap + cell if name.startswith(">") else cell + gap)
        yield "  ".join(cells).rstrip()


def _cut(cell: str) -> str:
    return printable(cell if len(cell) <= _LONGEST_CELL else cell[: _LONGEST_CELL - 1] + "…")


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    return len(text) + wide - sum(unicodedata.combining(char) > 0 for char in text)
