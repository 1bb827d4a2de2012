"""Chunks of work on Ray, with an actor for each worker."""

import logging
import os
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from keyphrase_toolkit.core.errors import (
    ON_COMMAND_LINE,
    KptkWarning,
    SettingError,
    WorkerError,
    first_line,
    spelled,
)
from keyphrase_toolkit.core.packages import missing_error

Reports = Generator[dict[str, Any], None, None]
LOCAL = "local"

# Ray would try for ever a chunk that kills each worker.
_RESTARTS = {"max_restarts": 3, "max_task_retries": 3}
_CHUNKS_AHEAD = 4
_MOST_SECONDS_WAITING = 30 * 60


class _Actor:
    def __init__(self, work: Callable[[Any], Any], gpu: bool) -> None:
        self._work = work
        if not gpu:  # Ray may leave them in sight, and every actor would then take the first
            os.environ["CUDA_VISIBLE_DEVICES"] = ""

    def ready(self) -> None:
        pass

    def process(self, chunk: Any) -> Any:
        return self._work(chunk)


def on_ray(
    work: Callable[[Any], Any], chunks: Iterable[Any], address: str, count: int | None, *, gpu: bool
) -> Reports:
    """Yield `work(chunk)` for each chunk, in order, reading only a few ahead for each worker."""
    with _connected(address, count) as ray:
        pool, units = _Pool(ray, work, count, gpu), "GPUs" if gpu else "cores"
        if (available := pool.available()) < (count or 1):
            shortage = f"Ray has {available} {units}, and each worker needs one"
            if address == LOCAL:
                raise SettingError(shortage, f"Lower {spelled('workers')}, or use a cluster")
            warnings.warn(f"{shortage}; they start as it adds machines", KptkWarning, stacklevel=1)
        try:
            yield from pool.map(iter(chunks))
        except ray.exceptions.RayError as error:
            raise WorkerError(
                f"the job failed on Ray: {first_line(error)}",
                "See Ray's logs. Each machine needs kptk, and memory for its workers",
            ) from error
        finally:
            pool.close()


class _Pool:
    """Actors that get chunks only once they are running. One that waits makes a cluster grow."""

    def __init__(self, ray: Any, work: Callable[[Any], Any], count: int | None, gpu: bool) -> None:
        self._ray, self._work, self._count, self._gpu = ray, work, count, gpu
        self._actor_class = ray.remote(num_cpus=1, num_gpus=int(gpu), **_RESTARTS)(_Actor)
        self._actors: list[Any] = []
        self._free: deque[Any] = deque()
        self._calls: dict[Any, tuple[Any, int | None]] = {}
        """By Ray's reference: the actor, and its chunk's number, or None while it is starting."""

    def available(self) -> int:
        return int(self._ray.cluster_resources().get("GPU" if self._gpu else "CPU", 0))

    def map(self, chunks: Iterator[Any]) -> Reports:
        unsent: deque[tuple[int, Any]] = deque()
        reports: dict[int, Any] = {}
        read = given = 0
        while True:
            wanted = self._count or max(self.available(), 1)
            for chunk in islice(chunks, max(given + _CHUNKS_AHEAD * wanted - read, 0)):
                unsent.append((read, chunk))
                read += 1
            if given == read:
                return
            while len(self._actors) < min(wanted, read):
                self._actors.append(actor := self._actor_class.remote(self._work, self._gpu))
                self._calls[actor.ready.remote()] = actor, None
            while unsent and self._free:
                actor, (number, chunk) = self._free.popleft(), unsent.popleft()
                self._calls[actor.process.remote(chunk)] = actor, number
            reports |= self._next_report()
            while given in reports:
                yield reports.pop(given)
                given += 1

    def close(self) -> None:
        for actor in self._actors:
            self._ray.kill(actor)

    def _next_report(self) -> dict[int, Any]:
        """Wait for a chunk to be done, or for an actor to start."""
        working = any(number is not None for _, number in self._calls.values())
        seconds = None if working else _MOST_SECONDS_WAITING
        done, _ = self._ray.wait(list(self._calls), timeout=seconds)
        if not done:
            raise WorkerError(
                f"Ray has started no worker in {_MOST_SECONDS_WAITING // 60} minutes",
                "See `ray status`: each needs a free core, and a GPU with the device cuda",
            )
        result, (actor, number) = self._ray.get(done[0]), self._calls.pop(done[0])
        if number is None:
            self._free += [actor, actor]  # a second chunk waits there, so that it is never idle
            return {}
        self._free.append(actor)
        return {number: result}


@contextmanager
def _connected(address: str, count: int | None) -> Iterator[Any]:
    """Connect to Ray. A connection that the user's program has made is used, and left open."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    if address == LOCAL and ON_COMMAND_LINE.get():
        # Or Ray swaps 127.0.0.1 for the network's address. It is read once, for the whole process.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    try:
        import ray
    except ImportError as error:
        raise missing_error(spelled("ray"), "ray") from error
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
    try:
        yield ray
    finally:
        ray.shutdown()
