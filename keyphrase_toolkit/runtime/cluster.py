"""Chunks of work on Ray Data: an actor for each worker, and a block for each chunk."""

import logging
import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import msgpack
import pyarrow as pa

from keyphrase_toolkit.core.errors import SettingError, WorkerError, first_line, spelled

Reports = Generator[dict[str, Any], None, None]
LOCAL = "local"

# Ray would try for ever a chunk that kills each worker.
_RESTARTS = {"max_restarts": 3, "max_task_retries": 3}


class _Actor:
    def __init__(self, work: Callable[[Any], Any]) -> None:
        self._work = work

    def __call__(self, block: pa.Table) -> pa.Table:
        return _block(self._work(msgpack.unpackb(cell)) for cell in block["packed"].to_pylist())


def on_ray(
    work: Callable[[Any], Any], chunks: Iterable[Any], address: str, count: int | None, *, gpu: bool
) -> Reports:
    """Yield `work(chunk)` for each chunk, in order, from Ray actors. A dead actor is restarted."""
    with _connected(address, count) as ray:
        available = int(ray.cluster_resources().get("GPU" if gpu else "CPU", 0))
        if available < (count or 1):  # or Ray would wait for ever
            raise SettingError(
                f"Ray has {available} {'GPUs' if gpu else 'cores'}, and each worker needs one",
                f"Lower {spelled('workers')}, or add machines",
            )
        blocks = [ray.put(_block([chunk])) for chunk in chunks]
        if not blocks:
            return
        dataset = ray.data.from_arrow_refs(blocks)
        dataset.context.execution_options.preserve_order = True
        dataset = dataset.map_batches(
            _Actor,
            fn_constructor_args=(work,),
            compute=ray.data.ActorPoolStrategy(size=min(count or available, len(blocks))),
            batch_size=1,
            batch_format="pyarrow",
            num_cpus=1,
            num_gpus=int(gpu),
            **_RESTARTS,
        )
        try:
            for block in dataset.iter_batches(batch_size=None, batch_format="pyarrow"):
                yield from map(msgpack.unpackb, block["packed"].to_pylist())
        except ray.exceptions.RayError as error:
            raise WorkerError(
                f"the job failed on Ray: {first_line(error)}",
                "See Ray's logs. Each machine needs kptk, and memory for its workers",
            ) from error


def _block(items: Iterable[Any]) -> pa.Table:
    return pa.table({"packed": pa.array(map(msgpack.packb, items), pa.large_binary())})


@contextmanager
def _connected(address: str, count: int | None) -> Iterator[Any]:
    """Connect to Ray. A connection that the user's program has made is used, and left open."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        import ray.data
    except ImportError as error:
        raise SettingError(
            f"{spelled('ray')} needs Ray, which is not installed",
            "In kptk's folder, run `pip install '.[ray]'`",
        ) from error
    if ray.is_initialized():
        yield ray
        return
    local = {"num_cpus": count, "include_dashboard": False, "_node_ip_address": "127.0.0.1"}
    try:
        ray.init(
            address,
            logging_level=logging.ERROR,
            log_to_driver=False,
            **local if address == LOCAL else {},
        )
    except (OSError, ValueError, RuntimeError) as error:
        raise SettingError(
            f"cannot reach Ray at {address!r}: {first_line(error)}",
            "Give the head's HOST:PORT, `auto` on one of its machines, or `local`",
        ) from error
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    ray.data.DataContext.get_current().enable_progress_bars = False
    try:
        yield ray
    finally:
        ray.shutdown()
