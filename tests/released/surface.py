"""The public surface as plain facts, and what a later surface breaks of an earlier one.

A description maps each subject (a name, a member, a command, a route) to its facts. Whatever a
program can rely on is a fact, so making the surface wider only adds facts. The exception is a fact
that begins with "requires": that may go, and may not come.

`surface.json` describes 970d93f, and is never made again with later code. In a checkout of it:

    PYTHONPATH=. python PATH/TO/surface.py
"""

import configparser
import inspect
import json
import re
import subprocess
import sys
from importlib import import_module
from importlib.metadata import EntryPoint
from importlib.util import find_spec
from pathlib import Path

import httpx
from typer.main import get_command

import keyphrase_toolkit as kptk

HERE = Path(__file__).resolve().parent
RELEASED = HERE / "surface.json"
ROOT = Path(kptk.__file__).parent.parent
OUR_PACKAGES = ("keyphrase_toolkit", "phrase_bank")
# The docs promise no other module, and `python -m keyphrase_toolkit` needs the last.
IMPORT_PATHS = ("keyphrase_toolkit", "phrase_bank", "keyphrase_toolkit.__main__")
OPERATORS = ("__call__", "__contains__", "__getitem__", "__iter__", "__len__")
# Their constructors take private objects: a program gets them from `build`, `load` or a call.
NOT_CONSTRUCTED = ("Comparison", "Evaluation", "Extractor", "PhraseBank", "SupervisedExtractor")
PAGES = ("/", "/page.css", "/page.js", "/openapi.json")


def breaks(earlier, later):
    """A line for each thing that would stop a program written against `earlier`."""
    lines = [f"{subject}: gone" for subject in earlier if subject not in later]
    for subject in (subject for subject in earlier if subject in later):
        before, now = earlier[subject], later[subject]
        lost = [f for f in before if f not in now and not f.startswith("requires")]
        demanded = [f for f in now if f not in before and f.startswith("requires")]
        lines += [f"{subject}: no longer {fact}" for fact in lost]
        lines += [f"{subject}: now {fact}" for fact in demanded]
    return lines


def signature_facts(function, *, unbound=False):
    parameters = list(inspect.signature(function).parameters.values())[unbound:]
    for position, p in enumerate(parameters):
        if p.kind is p.VAR_POSITIONAL:
            yield f"takes any number of arguments from position {position}"
        elif p.kind is not p.VAR_KEYWORD:  # only a call shows what `**options` takes
            if p.kind is not p.KEYWORD_ONLY:
                yield f"takes {p.name} at position {position}"
            if p.kind is not p.POSITIONAL_ONLY:
                yield f"takes {p.name} by name"
            required = p.default is p.empty
            yield f"requires {p.name}" if required else f"defaults {p.name} to {p.default!r}"


def members_of(cls, packages):
    owners = [c for c in cls.__mro__ if packages is None or c.__module__.startswith(packages)]
    names = {name for c in owners for name in (*vars(c), *inspect.get_annotations(c))}
    return sorted(name for name in names if not name.startswith("_") or name in OPERATORS)


def describe_names(module, packages=None):
    """With `packages`, a class's members count only if one of those defines them."""
    description = {}
    for name in module.__all__:
        if (value := getattr(module, name, None)) is None:
            continue
        description[name] = [] if name in NOT_CONSTRUCTED else list(signature_facts(value))
        if not inspect.isclass(value):
            continue
        bases = (c for c in value.__mro__[1:-1] if c.__module__ == "builtins")
        description[name] += [f"is a {base.__name__}" for base in bases]
        for member in members_of(value, packages):
            found, facts = getattr(value, member, None), ["is an attribute"]
            if inspect.isfunction(found) or inspect.ismethod(found):
                unbound = inspect.isfunction(inspect.getattr_static(value, member))
                facts = ["is a method", *signature_facts(found, unbound=unbound)]
                facts += [] if unbound else ["can be called on the class"]
            description[f"{name}.{member}"] = facts
    return description


def describe_imports(paths=IMPORT_PATHS):
    return {f"import {path}": [] for path in paths if find_spec(path)}


def describe_entry_points(setup):
    """An installed copy keeps its targets until it is installed again, so those are facts too."""
    config = configparser.ConfigParser(interpolation=None)
    config.read_string(setup)
    description = {}
    for group, lines in config["options.entry_points"].items():
        for name, target in re.findall(r"(\S+) = (\S+)", lines):
            facts = signature_facts(EntryPoint(name, target, group).load())
            description[f"entry point {group} {name}"] = [f"is {target}", *facts]
    return description


def describe_commands(command, name="kptk", parent=None):
    context = command.context_class(command, parent=parent, **command.context_settings)
    parameters = command.get_params(context)
    facts = []
    for position, p in enumerate(p for p in parameters if p.param_type_name == "argument"):
        facts.append(f"takes argument {position}")
        facts += [f"takes any number of arguments from {position}"] * (p.nargs == -1)
        facts += [f"requires argument {position}"] * p.required
    for p in (p for p in parameters if p.param_type_name == "option"):
        for flag in (*p.opts, *p.secondary_opts):
            facts.append(f"takes {flag} {'alone' if p.is_flag else 'with a value'}")
            facts += [f"takes {flag} several times"] * p.multiple
        flag = max(p.opts, key=len)
        facts.append(f"requires {flag}" if p.required else f"defaults {flag} to {p.default!r}")
    description = {name: facts}
    for word, subcommand in getattr(command, "commands", {}).items():
        description |= describe_commands(subcommand, f"{name} {word}", context)
    return description


def schema_facts(schema, components, path, *, request):
    """A request keeps the types that it takes and gains no required field; an answer loses none."""
    if "$ref" in schema:
        schema = components[schema["$ref"].rpartition("/")[2]]
    for alternative in schema.get("anyOf", ()):
        yield from schema_facts(alternative, components, path, request=request)
    if "type" in schema:
        yield f"{'takes' if request else 'answers'} {path} as {schema['type']}"
    if request and "default" in schema:
        yield f"defaults {path} to {schema['default']!r}"
    if "items" in schema:
        yield from schema_facts(schema["items"], components, f"{path}[]", request=request)
    for name, field in schema.get("properties", {}).items():
        yield from schema_facts(field, components, f"{path}.{name}", request=request)
    if request:
        yield from (f"requires {path}.{name}" for name in schema.get("required", ()))


def describe_routes(openapi):
    components = openapi.get("components", {}).get("schemas", {})

    def body_facts(body, path, request):
        schema = body.get("content", {}).get("application/json", {}).get("schema", {})
        return schema_facts(schema, components, path, request=request)

    description = {}
    for path, operations in openapi["paths"].items():
        for method, operation in operations.items():
            facts = [f"is named {operation['operationId']}"]  # generated clients use the name
            for p in operation.get("parameters", ()):
                place = f"{p['in']}.{p['name']}"
                facts += schema_facts(p["schema"], components, place, request=True)
                facts += [f"requires {place}"] * p["required"]
            facts += body_facts(operation.get("requestBody", {}), "body", True)
            for status, response in operation["responses"].items():
                facts += body_facts(response, status, False)
            description[f"{method.upper()} {path}"] = list(dict.fromkeys(facts))
    return description


def describe_server():
    """From a real `kptk serve`, so that nothing here depends on how the server is put together."""
    command = [sys.executable, "-m", "keyphrase_toolkit", "serve", "--port", "0"]
    command += ["--bank", HERE / "stored" / "fast-bank"]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as server:
        try:
            told = ""
            while not (address := re.search(r"http://127\.0\.0\.1:\d+", told)):
                line = server.stderr.readline()
                assert line, f"the server stopped: {told}"
                told += line
            with httpx.Client(base_url=address[0], trust_env=False, timeout=60) as client:
                answers = {path: client.get(path) for path in PAGES}
        finally:
            server.kill()
    return describe_routes(answers["/openapi.json"].json()) | {
        f"GET {path}": [f"answers {answer.headers['content-type'].partition(';')[0]}"]
        for path, answer in answers.items()
        if answer.is_success
    }


PARTS = {
    "names": lambda: describe_names(kptk),
    "imports": describe_imports,
    "entry points": lambda: describe_entry_points((ROOT / "setup.cfg").read_text("utf-8")),
    "commands": lambda: describe_commands(get_command(import_module("keyphrase_toolkit.cli").app)),
    "routes": describe_server,
}

if __name__ == "__main__":
    # What a class inherits from scikit-learn is that library's to change.
    parts = PARTS | {"names": lambda: describe_names(kptk, OUR_PACKAGES)}
    surface = {part: describe() for part, describe in parts.items()}
    RELEASED.write_text(json.dumps(surface, indent=1) + "\n", encoding="utf-8")
