"""Chunks of work done in this process, in several, or on Ray, with the results in order."""

import os
import signal
import subprocess
import threading
import time
import warnings
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import closing
from dataclasses import dataclass
from itertools import cycle, islice
from numbers import Integral
from typing import Any

from keyphrase_toolkit.core.errors import (
    ON_COMMAND_LINE,
    KptkError,
    KptkWarning,
    SettingError,
    WorkerError,
    spelled,
)
from keyphrase_toolkit.runtime.cluster import Reports, on_ray

Start = Callable[[], Callable[[Any], Any]]
"""Loads what the work needs, once in each worker, and gives the function that does a chunk.

Chunks and results are plain data: lists, dictionaries, strings, bytes and numbers.
"""

MOST_WORKERS = 1024

_CHUNKS_AHEAD = 2
_THREAD_SETTINGS = ("OMP", "MKL", "OPENBLAS", "BLIS", "RAYON")
_VISIBLE_GPUS = "CUDA_VISIBLE_DEVICES"


@dataclass(frozen=True)
class Workers:
    count: int | None = None
    """None is this process alone, or on Ray a worker for each of its cores or GPUs."""
    ray: str | None = None
    device: str = "cpu"
    """With `cuda`, each worker on Ray is given a GPU. Local ones share them out with `auto` too."""

    def __post_init__(self) -> None:
        if self.count is not None and not (
            isinstance(self.count, Integral) and 1 <= self.count <= MOST_WORKERS
        ):
            raise SettingError(
                f"workers is {self.count!r}", f"Use a whole number from 1 to {MOST_WORKERS:,}"
            )

    @property
    def in_this_process(self) -> bool:
        return self.ray is None and self.count in (None, 1)

    def map(self, start: Start, chunks: Iterable[Any]) -> Iterator[Any]:
        if self.in_this_process:
            return map(start(), chunks)
        device = self.device.lower()
        if self.ray is None:
            gpus = visible_gpus() if device in ("auto", "cuda") else []
            return _results(_in_processes(Worker(start), chunks, int(self.count or 1), gpus))
        return _results(on_ray(Worker(start), chunks, self.ray, self.count, gpu=device == "cuda"))


class Worker:
    """Processes chunks in another process, and reports each one's result, error and warnings."""

    def __init__(self, start: Start) -> None:
        self._start, self._on_command_line = start, ON_COMMAND_LINE.get()
        self._work: Callable[[Any], Any] | None = None

    def __call__(self, chunk: Any) -> dict[str, Any]:
        ON_COMMAND_LINE.set(self._on_command_line)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", KptkWarning)
            try:
                self._work = self._work or self._start()
                result = self._work(chunk)
            except KptkError as error:
                return {"error": [error.cause, error.remedy]}
        caught = [warning for warning in caught if warning.category is KptkWarning]
        ours = {f"{warning.filename}:{warning.lineno}": str(warning.message) for warning in caught}
        return {"result": result, "warnings": ours}


def thread_settings(threads: int) -> dict[str, str]:
    return {f"{name}_NUM_THREADS": str(threads) for name in _THREAD_SETTINGS}


def visible_gpus() -> list[str]:
    """Return CUDA's names for them. torch is not asked, since the `fast` preset does without it."""
    if _VISIBLE_GPUS in os.environ:
        return os.environ[_VISIBLE_GPUS].replace(",", " ").split()
    command = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    try:
        listed = subprocess.check_output(command, stderr=subprocess.DEVNULL, text=True, timeout=30)
    except (OSError, subprocess.SubprocessError):
        return []
    return listed.split()


def _results(reports: Reports) -> Iterator[Any]:
    """Yield the workers' results, raise their errors, and give each of their warnings once."""
    places: set[str] = set()
    with closing(reports):
        for report in reports:
            if "error" in report:
                raise WorkerError(*report["error"])
            for place, message in report["warnings"].items():
                if place not in places:
                    places.add(place)
                    warnings.warn(message, KptkWarning, stacklevel=1)
            yield report["result"]


def process_pool(worker: Worker, count: int, sharing: int, gpu: str = "") -> Any:
    """Return an executor for `process_chunk`. The cores are shared among `sharing` processes.

    With one of `visible_gpus`, its processes see no other.
    """
    # Unlike the standard pool's, its processes do not run the user's script again.
    import loky

    threads = thread_settings(max(loky.cpu_count() // sharing, 1))
    return loky.ProcessPoolExecutor(
        count,
        initializer=_start_process,
        initargs=(worker, os.getpid()),
        env=threads | ({_VISIBLE_GPUS: gpu} if gpu else {}),
    )


def _in_processes(worker: Worker, chunks: Iterable[Any], count: int, gpus: list[str]) -> Reports:
    places = list(islice(cycle(gpus or [""]), count))
    pools = {gpu: process_pool(worker, size, count, gpu) for gpu, size in Counter(places).items()}
    waiting: deque[Future[dict[str, Any]]] = deque()
    try:
        for chunk, gpu in zip(chunks, cycle(places)):
            waiting.append(pools[gpu].submit(process_chunk, chunk))
            if len(waiting) > _CHUNKS_AHEAD * count:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenExecutor as error:
        raise WorkerError(
            "a worker process died, perhaps for lack of memory",
            f"Run this again with a lower {spelled('workers')}"
            + ("; `kptk extract --resume` goes on with a file" if ON_COMMAND_LINE.get() else ""),
        ) from error
    finally:
        for pool in pools.values():
            pool.shutdown(kill_workers=True)


_process_worker: list[Worker] = []


def _start_process(worker: Worker, parent: int) -> None:
    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer
    _process_worker.append(worker)
    if os.name == "posix":
        threading.Thread(target=leave_with_parent, daemon=True).start()


def process_chunk(chunk: Any) -> dict[str, Any]:
    return _process_worker[0](chunk)
