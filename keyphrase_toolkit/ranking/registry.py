"""Sources, features and checks by name, so that a preset or a stored model can name them."""

from collections.abc import Callable
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


class Registry(dict[str, Function]):
    """Functions by name. As a decorator, it adds one."""

    def __call__(self, function: Function) -> Function:
        if function.__name__ in self:
            raise ValueError(f"{function.__name__} is registered twice")
        self[function.__name__] = function
        return function


def import_modules(package: str) -> None:
    """Import every module of a package, so that a new file needs listing nowhere."""
    for module in iter_modules(import_module(package).__path__):
        import_module(f"{package}.{module.name}")
