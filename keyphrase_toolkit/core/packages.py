"""What to install when a library is missing: an extra, or what the light install leaves out."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from keyphrase_toolkit.core.errors import KptkError, SettingError, spelled

_EXTRAS = {
    "documents": ("pypdf", "docx"),
    "japanese": ("sudachipy", "sudachidict_small"),
    "ray": ("ray",),
    "server": ("fastapi", "uvicorn"),
    "teach": ("openai",),
}
_FOR_NETWORKS = ("torch", "transformers", "sentence_transformers")
_OTHER_NAMES = {
    "docx": "python-docx",
    "faiss": "faiss-cpu",
    "markdown_it": "markdown-it-py",
    "sklearn": "scikit-learn",
    "webvtt": "webvtt-py",
    "Stemmer": "pystemmer",
    "yaml": "pyyaml",
}


def missing(*modules: str) -> list[str]:
    return [module for module in modules if not find_spec(module)]


def require(purpose: str, *modules: str) -> None:
    """Fail unless all the modules can be imported."""
    if lacking := missing(*modules):
        raise missing_error(purpose, *lacking)


def missing_error(purpose: str, *modules: str) -> KptkError:
    names = " and ".join(map(_package_of, modules))
    cause = f"{purpose} needs {names}, which {'are' if modules[1:] else 'is'} not installed"
    return SettingError(cause, how_to_install(*modules))


def how_to_install(*modules: str) -> str:
    """Return a remedy. In the light install it avoids kptk's extras, which would bring torch."""
    if find_spec("torch"):
        extras = (f"'.[{name}]'" for name, brought in _EXTRAS.items() if modules[0] in brought)
        return f"Run pip install {next(extras, '.')} in kptk's folder"
    if modules[0] in _FOR_NETWORKS:
        return (
            f"Use {spelled('preset', 'fast')}, "
            "or run pip install . in kptk's folder for the plain install"
        )
    wanted = " ".join(f"'{_requirement_of(module) or _package_of(module)}'" for module in modules)
    return f"Run pip install {wanted} in kptk's environment, or make the plain install"


@contextmanager
def missing_packages_named() -> Iterator[None]:
    """Say what to install if the import of one of kptk's libraries fails, or causes an error."""
    try:
        yield
    except (ModuleNotFoundError, KptkError) as error:
        failed = error.__cause__ if isinstance(error, KptkError) else error
        module = (failed.name or "") if isinstance(failed, ModuleNotFoundError) else ""
        if isinstance(error, SettingError) or not _requirement_of(module):
            raise
        raise missing_error("this", module) from failed


def _package_of(module: str) -> str:
    return _OTHER_NAMES.get(module, module.replace("_", "-"))


def _requirement_of(module: str) -> str | None:
    """Return it as kptk asks for it, such as `simplemma<3,>=2.0`."""
    if not module:
        return None
    from importlib.metadata import distributions  # slow to import

    for installed in distributions(name="keyphrase-toolkit"):
        for requirement in installed.requires or ():
            if re.split(r"[^\w-]", requirement)[0].lower() == _package_of(module):
                return requirement.partition(";")[0].strip()
    return None
