"""Parquet files, a few rows at a time."""

from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.entries import Entries, parsing
from keyphrase_toolkit.corpus.limits import check_expansion, size_of
from keyphrase_toolkit.corpus.names import distinct

_BATCH = 128


def read_parquet(stream: IO[bytes], named: Columns) -> Entries:
    with parsing("Parquet"):
        packed = size_of(stream)
        file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        named.check_header(file.schema_arrow.names)
        _check_size(stream, file, packed)
        names = distinct(file.schema_arrow.names)
        number = 0
        for batch in file.iter_batches(_BATCH, use_threads=False):
            for row in zip(*(_plain(column).to_pylist() for column in batch.columns), strict=True):
                number += 1
                yield f"row {number}", dict(zip(names, row, strict=True))


def _plain(column: pa.Array) -> pa.Array:
    """Cut pandas' nanoseconds to the microseconds that Python's dates hold."""
    if pa.types.is_timestamp(column.type) and column.type.unit == "ns":
        return column.cast(pa.timestamp("us", column.type.tz), safe=False)
    return column


def _check_size(stream: IO[bytes], file: pq.ParquetFile, packed: int) -> None:
    groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
    check_expansion(sum(group.total_byte_size for group in groups), packed)
    leaves = range(file.metadata.num_columns)
    check_expansion(sum(8 * group.column(i).num_values for group in groups for i in leaves), packed)
    # Those sizes count a repeated text once, so the rows are measured too, without unpacking it.
    paths = [file.schema.column(index).path for index in leaves]
    lean = pq.ParquetFile(stream, read_dictionary=paths, buffer_size=1 << 20, pre_buffer=False)
    unpacked = 0
    for batch in lean.iter_batches(64 * _BATCH, use_threads=False):
        unpacked += sum(map(_repeated_text, batch.columns))
        check_expansion(unpacked, packed)


def _repeated_text(column: pa.Array) -> int:
    if pa.types.is_dictionary(column.type):
        return pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0
    if pa.types.is_struct(column.type):
        return sum(map(_repeated_text, column.flatten()))
    return _repeated_text(column.values) if pa.types.is_nested(column.type) else 0
