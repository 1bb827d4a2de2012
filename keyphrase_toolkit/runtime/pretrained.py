"""Loading a Hugging Face model by name or folder: offline if it can be, and never from a pickle."""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from keyphrase_toolkit.core.errors import KptkError, KptkWarning, ModelError, first_line

T = TypeVar("T")

REVISIONS = {
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
    "google-bert/bert-base-uncased": "86b5e0934494bd15c9632b12f734a8a67f723594",
    "google-bert/bert-base-multilingual-cased": "3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
}
"""The commits of the default models, so that a change on the hub changes no result."""

_WEIGHTS = re.compile(r"(.+/)?model(-\d+-of-\d+)?\.safetensors")
_SETTINGS = re.compile(r"(?!(onnx|openvino|coreml)/).+\.(json|txt|model|codes|jinja)")
# transformers fetches none of these, and kptk fetches them last: one marks a complete download.
_LAST_FILES = ("modules.json", "README.md", ".gitattributes")


def lasting_name(model: str | PathLike[str]) -> str:
    """Return a folder's absolute path, which a saved bank can find again, or a hub name as is."""
    return str(Path(model).resolve()) if str(model) and Path(model).is_dir() else str(model)


def load_pretrained(
    load: Callable[..., T], name: str, role: str, remedy: str, *, complete: bool = False
) -> T:
    """Call `fetch_pretrained` for a torch model, with pickles refused."""

    def guarded(**where: Any) -> T:
        with _quietly_and_without_pickles():
            return load(**where)

    return fetch_pretrained(guarded, name, role, remedy, complete=complete)


def fetch_pretrained(
    load: Callable[..., T], name: str, role: str, remedy: str, *, complete: bool = False
) -> T:
    """Call `load` on a folder or on the cache, after a download if one is needed.

    `load` passes its keywords on to the library. They keep it off the network, where transformers
    would ask the hub to convert a model that has no safetensors. `complete` is for a library that
    makes up for missing files in silence, as sentence-transformers does.
    """
    if not name or (name.startswith((".", "/", "~")) and not Path(name).is_dir()):
        raise ModelError(f"the {role}'s folder {name!r} does not exist", remedy)
    try:
        if Path(name).is_dir():
            return load(local_files_only=True)
        with suppress(OSError, ValueError, TypeError):  # a cached model works with no network
            if commit := _cached_commit(name, REVISIONS.get(name), complete):
                return load(revision=commit, local_files_only=True)
        return load(revision=_fetch(name, role, remedy, complete), local_files_only=True)
    except KptkError:
        raise
    except Exception as error:  # a model's files can fail in any way that its libraries can
        raise ModelError(f"cannot load the {role} {name!r}: {first_line(error)}", remedy) from error


def path_of(name: str, file: str, where: dict[str, Any]) -> str:
    """Return the path of a model's file. `where` is what `fetch_pretrained` gave to `load`."""
    if Path(name).is_dir():
        return str(Path(name) / file)
    import huggingface_hub as hub

    cached = hub.try_to_load_from_cache(name, file, revision=where.get("revision"))
    # Even offline, a download sets up an HTTP client, which is slow.
    return cached if isinstance(cached, str) else hub.hf_hub_download(name, file, **where)


def _cached_commit(name: str, revision: str | None, complete: bool) -> str | None:
    from huggingface_hub import try_to_load_from_cache

    def cached(file: str) -> object:  # its path; or an object, if it is known not to exist; or None
        return try_to_load_from_cache(name, file, revision=revision)

    paths = map(cached, ("model.safetensors", "model.safetensors.index.json", *_LAST_FILES))
    commits = (Path(path).parent.name for path in paths if isinstance(path, str))
    return next(commits, None) if not complete or any(map(cached, _LAST_FILES)) else None


def _fetch(name: str, role: str, remedy: str, complete: bool) -> str:
    """Download a model and return its commit. If the pinned one cannot be had, take `main`."""
    pinned = REVISIONS.get(name)
    for revision in dict.fromkeys([pinned, None]):
        try:
            commit = _download(name, revision, role, remedy)
        except KptkError:
            raise
        except Exception as error:  # the hub's client has changed its classes of error
            cause, commit = error, _cached_commit(name, revision, complete) or ""
        if commit and pinned not in (None, commit):
            warnings.warn(
                f"revision {pinned} of the {role} {name!r} could not be downloaded, "
                f"so {commit} is used, and results may differ",
                KptkWarning,
                stacklevel=1,
            )
        if commit:
            return commit
    command = f"`hf download {name} --revision {pinned}`" if pinned else f"`hf download {name}`"
    raise ModelError(
        f"the {role} {name!r} is not on this machine in full, and could not be downloaded: "
        + first_line(cause),
        f"Check the name. With no network here, run {command} elsewhere, "
        "and copy ~/.cache/huggingface from there; or give the model's folder",
    ) from cause


def _download(name: str, revision: str | None, role: str, remedy: str) -> str:
    """Fetch the same files whatever the model is wanted for, and return their commit."""
    import huggingface_hub as hub

    # With no network this fails at once, where a download would retry for over a minute.
    url = hub.hf_hub_url(name, "config.json")
    hub.get_session().head(url, timeout=hub.constants.HF_HUB_ETAG_TIMEOUT)
    files = sorted(hub.list_repo_files(name, revision=revision), key=_LAST_FILES.__contains__)
    if not any(map(_WEIGHTS.fullmatch, files)):
        raise ModelError(f"the {role} {name!r} has no safetensors weights", remedy)
    for file in files:
        if _WEIGHTS.fullmatch(file) or _SETTINGS.fullmatch(file) or file in _LAST_FILES:
            path = Path(hub.hf_hub_download(name, file, revision=revision))
            commit = path.parents[file.count("/")].name
    return commit


@contextmanager
def _quietly_and_without_pickles() -> Iterator[None]:
    """Hide progress bars and block `torch.load`: `use_safetensors` covers only one module."""
    import torch
    from transformers.utils import logging

    def refuse(*args: Any, **kwargs: Any) -> NoReturn:
        raise RuntimeError("its weights are a pickle, which kptk never loads")

    torch_load, had_bars = torch.load, logging.is_progress_bar_enabled()
    torch.load = refuse
    logging.disable_progress_bar()
    try:
        yield
    finally:
        torch.load = torch_load
        if had_bars:
            logging.enable_progress_bar()
