"""Mistakes that a user can mend. Each names its cause and its remedy."""

from contextvars import ContextVar

ON_COMMAND_LINE = ContextVar("on_command_line", default=False)
"""Whether the caller gives options as flags, and not as arguments or a request's fields."""


class KptkError(Exception):
    """Base of every error that kptk raises on purpose. It has a `cause` and a `remedy`.

    >>> print(KptkError("the query is empty", "Give a word"))
    the query is empty. Give a word.
    """

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause}. {self.remedy}."


class CorpusError(KptkError):
    """Input that cannot be read as documents."""


class StorageError(KptkError):
    """A bank or an output file that cannot be read or written."""


class ModelError(KptkError):
    """An embedding model or a spaCy pipeline that cannot be used."""


class SettingError(KptkError, ValueError):
    """An argument with a value that kptk does not take."""


class WorkerError(KptkError):
    """What stopped the work in another process."""


class KptkWarning(UserWarning):
    """Work goes on, but perhaps not as the user meant."""


def spelled(option: str, value: object = None) -> str:
    """Return an option, with a value if one is given, as the caller would write it.

    >>> spelled("top_k"), spelled("preset", "fast")
    ('top_k', "preset='fast'")

    On the command line these are `--top-k` and `--preset fast`.
    """
    if not ON_COMMAND_LINE.get():
        return option if value is None else f"{option}={value!r}"
    flag = f"--{'no-' if value is False else ''}{option.replace('_', '-')}"
    return flag if value is None or isinstance(value, bool) else f"{flag} {value}"


def first_line(error: BaseException) -> str:
    """Return a library's error, cut down to fit inside one of our messages."""
    reason = getattr(error, "strerror", None) or str(error).strip() or type(error).__name__
    return reason.splitlines()[0].rstrip(". ")
