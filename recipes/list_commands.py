"""Print the reference for the command line, from its own help.

python recipes/list_commands.py > docs/reference/commands.md
"""

from collections.abc import Iterator
from typing import Any

from typer.main import get_command

from keyphrase_toolkit.cli import app

OPENING = """# The command line

`make docs` writes this page from `kptk --help`. Results go to standard output, and progress and
messages to standard error. A mistake ends with a message and a status other than 0."""
BAR = r"\|"
SHARED = ("Steering", "Reading the input")


def commands(group: Any, name: str) -> Iterator[tuple[str, Any]]:
    for word, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} {word}")
        else:
            yield f"{name} {word}", command


def row(option: Any) -> str:
    names = [f"`{name}`" for name in (*option.opts, *option.secondary_opts)]
    if option.is_flag:
        default = names[0] if option.default else ""
    else:
        names = [f"`{option.opts[0]} {option.metavar or option.name.upper()}`"]
        default = option.show_default if isinstance(option.show_default, str) else option.default
    default = "required" if option.required else "" if default is None else default
    cells = (", ".join(names), str(default), option.help or "")
    return f"|{'|'.join(cell.replace('|', BAR) for cell in cells)}|"


def table(options: list[Any]) -> str:
    return "\n".join(["|Option|Default|Meaning|\n|---|---|---|", *map(row, options)])


def panel_of(option: Any) -> str | None:
    return getattr(option, "rich_help_panel", None)


def sections() -> Iterator[str]:
    every = dict(commands(get_command(app), "kptk"))
    shared = {
        panel: [option for option in every["kptk extract"].params if panel_of(option) == panel]
        for panel in SHARED
    }
    for name, command in every.items():
        arguments = [param for param in command.params if param.param_type_name == "argument"]
        options = [param for param in command.params if param not in arguments]
        usage = [name, *(argument.metavar or argument.name.upper() for argument in arguments)]
        yield from (f"## `{' '.join(usage)}`", command.help)
        if arguments:
            yield "\n".join(f"- `{a}`: {b.help}" for a, b in zip(usage[1:], arguments, strict=True))
        whole = [
            panel
            for panel, members in shared.items()
            if {option.name for option in members} <= {option.name for option in options}
        ]
        yield table([option for option in options if panel_of(option) not in whole])
        links = (f"[{panel.lower()}](#{panel.lower().replace(' ', '-')})" for panel in whole)
        if whole:
            yield f"It also has the options for {' and '.join(links)}."
    for panel, options in shared.items():
        yield from (f"## {panel}", table(options))


def page() -> str:
    return "\n\n".join([OPENING, *sections()])


if __name__ == "__main__":
    print(page())
