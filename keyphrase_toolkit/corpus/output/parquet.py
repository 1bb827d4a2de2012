"""Parquet files."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from keyphrase_toolkit.corpus.output.layout import Labelled, Table, as_text

_ROWS_IN_GROUP = 2000


def write_parquet(table: Table, results: Iterable[Labelled], out: IO[bytes]) -> None:
    kinds = _column_types(table)
    schema = pa.schema(zip(table.header, kinds, strict=True))
    with pq.ParquetWriter(out, schema) as writer:
        for columns in _groups(table.rows(results)):
            writer.write_table(pa.table(list(map(_array, columns, kinds)), schema=schema))


def _column_types(table: Table) -> list[pa.DataType]:
    """Return each column's type: text, unless all its values have one other type."""
    kinds = [pa.null()] * len(table.header)
    for columns in _groups(table.rows_with_no_phrases() if table.layout.keeps else ()):
        kinds = list(map(_widened, kinds, columns))
    kinds = [_with_text_for_nothing(kind) for kind in kinds]
    for column, name in enumerate(table.header):
        if name in table.targets and kinds[column] != pa.list_(pa.string()):
            kinds[column] = pa.string()
    return kinds


def _widened(kind: pa.DataType, values: Sequence[Any]) -> pa.DataType:
    try:
        schemas = [pa.schema({"": each}) for each in (kind, pa.array(values).type)]
        kind = pa.unify_schemas(schemas, promote_options="permissive")[0].type
    except (pa.ArrowException, OverflowError, UnicodeError):
        return pa.string()
    return pa.string() if "struct<>" in str(kind) else kind  # Parquet has no empty struct


def _with_text_for_nothing(kind: pa.DataType) -> pa.DataType:
    return {pa.null(): pa.string(), pa.list_(pa.null()): pa.list_(pa.string())}.get(kind, kind)


def _array(values: Sequence[Any], kind: pa.DataType) -> pa.Array:
    if kind == pa.string():
        values = [None if v is None else as_text(v).encode(errors="replace") for v in values]
    return pa.array(values, kind)


def _groups(rows: Iterable[list[Any]]) -> Iterator[list[tuple[Any, ...]]]:
    """Yield each row group as a list of its columns."""
    rows = iter(rows)
    while group := list(islice(rows, _ROWS_IN_GROUP)):
        yield list(zip(*group, strict=True))
