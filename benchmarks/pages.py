"""Tables in the docs, kept between <!-- name --> and <!-- /name --> marks."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.harness import ROOT

BENCHMARKS = ROOT / "docs" / "reference" / "benchmarks.md"
README = ROOT / "README.md"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rule = ["---", *["--:"] * (len(header) - 1)]
    return "\n".join(f"|{'|'.join(cells)}|" for cells in (header, rule, *rows))


def publish(blocks: dict[str, str], pages: Iterable[Path] = (BENCHMARKS, README)) -> None:
    unplaced = set(blocks)
    for page in pages:
        text = page.read_text("utf-8")
        for name, block in blocks.items():
            if found := re.search(rf"<!-- {name} -->(.*?)<!-- /{name} -->", text, re.DOTALL):
                text = f"{text[: found.start(1)]}\n{block}\n{text[found.end(1) :]}"
                unplaced.discard(name)
        page.write_text(text, "utf-8")
    if unplaced:
        raise LookupError(f"no page has marks for: {', '.join(sorted(unplaced))}")


def show(blocks: dict[str, str]) -> None:
    for name, block in blocks.items():
        print(f"\n{name}\n\n{block}")
