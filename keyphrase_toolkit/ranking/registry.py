"""Sources, features and checks by name, so that a preset or a stored model can name them."""

from collections.abc import Callable, Mapping
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


class Registry(dict[str, Function]):
    """Functions by name. As a decorator, it adds one."""

    def __call__(self, function: Function) -> Function:
        self[function.__name__] = function
        return function

    def __setitem__(self, name: str, function: Function) -> None:
        if name in self:
            raise ValueError(f"{name} is registered twice")
        super().__setitem__(name, function)

    def update(self, functions: Mapping[str, Function]) -> None:  # type: ignore[override]
        for name, function in functions.items():
            self[name] = function


def import_modules(package: str) -> None:
    """Import every module of a package, so that a new file needs listing nowhere."""
    for module in iter_modules(import_module(package).__path__):
        import_module(f"{package}.{module.name}")
