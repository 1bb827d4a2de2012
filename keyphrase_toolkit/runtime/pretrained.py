"""Loading a Hugging Face model by name or folder: offline if it can be, and never from a pickle."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from keyphrase_toolkit.core.errors import KptkError, ModelError, first_line

T = TypeVar("T")


def lasting_name(model: str | PathLike[str]) -> str:
    """Return a folder's absolute path, which a saved bank can find again, or a hub name as is."""
    return str(Path(model).resolve()) if str(model) and Path(model).is_dir() else str(model)


def load_pretrained(load: Callable[..., T], name: str, role: str, remedy: str) -> T:
    """Call `fetch_pretrained` for a torch model, with pickles refused."""

    def guarded(**where: bool) -> T:
        with _quietly_and_without_pickles():
            return load(**where)

    return fetch_pretrained(guarded, name, role, remedy)


def fetch_pretrained(load: Callable[..., T], name: str, role: str, remedy: str) -> T:
    """Call `load` on the cache, and else the hub. It passes its keywords on to the library."""
    if not name or (name.startswith((".", "/", "~")) and not Path(name).is_dir()):
        raise ModelError(f"the {role}'s folder {name!r} does not exist", remedy)
    try:
        try:  # a cached model must work offline, and without the hub's delay
            return load(local_files_only=True)
        except (OSError, ValueError, TypeError):
            if _is_missing(name):
                _reach_hub(name)
            return load()
    except KptkError:
        raise
    except Exception as error:  # a model's files can fail in any way that its libraries can
        if _is_missing(name):
            raise ModelError(
                f"the {role} {name!r} is not on this machine, and could not be downloaded: "
                + first_line(error),
                f"Check the name. With no network here, run `hf download {name}` elsewhere, "
                "and copy ~/.cache/huggingface from there; or give the model's folder",
            ) from error
        raise ModelError(f"cannot load the {role} {name!r}: {first_line(error)}", remedy) from error


def _is_missing(name: str) -> bool:
    from huggingface_hub import try_to_load_from_cache

    try:
        return not (Path(name).is_dir() or try_to_load_from_cache(name, "config.json"))
    except ValueError:  # no name on the hub looks like this
        return False


def _reach_hub(name: str) -> None:
    """Fail at once if there is no network, where the loaders would retry for over a minute."""
    from huggingface_hub import constants, get_session, hf_hub_url

    get_session().head(hf_hub_url(name, "config.json"), timeout=constants.HF_HUB_ETAG_TIMEOUT)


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
