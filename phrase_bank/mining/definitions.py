"""The acronyms that some documents define, as a table."""

from collections.abc import Iterable, Iterator

import pyarrow as pa

from keyphrase_toolkit.text.acronyms import definitions_in
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.words import BREAK

_SCHEMA = pa.schema(
    {"document": pa.int32(), "short": pa.string(), "long": pa.string(), "opens": pa.bool_()}
)


def definitions_table(analyses: Iterable[Analysis]) -> pa.Table:
    """Return a row for each definition. `opens` says whether the long form opens a sentence."""
    rows = [(n, *cells) for n, analysis in enumerate(analyses) for cells in _defined_in(analysis)]
    return pa.table([[row[n] for row in rows] for n in range(len(_SCHEMA))], schema=_SCHEMA)


def _defined_in(analysis: Analysis) -> Iterator[tuple[str, str, bool]]:
    forms = analysis.forms
    for (start, end), short in definitions_in(analysis):
        opens = not start or forms[start - 1] in (".", "?", "!", BREAK)
        singular = "".join(forms[slice(*short)]).removesuffix("s")
        yield singular, analysis.language.join(forms[start:end]), opens
