"""Outside `cli/`, a message names an option through `spelled`, and never as a `--flag`."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FLAG = re.compile(r"(?<![\w<!-])--[a-z][a-z-]*")
# A whole command is typed the same way whoever is told of it.
QUOTED_COMMAND = re.compile(r"`(?:kptk|hf|pip|python) [^`]*`")


def flags_in(source):
    """The (line, flag) pairs in a module's strings, leaving out its docstrings."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    pieces = {piece for node in nodes if isinstance(node, ast.JoinedStr) for piece in node.values}
    skipped = docstrings | pieces
    for node in (node for node in nodes if node not in skipped):
        if isinstance(node, ast.JoinedStr):
            text = "".join(p.value if isinstance(p, ast.Constant) else "X" for p in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            text = node.value
        else:
            continue
        yield from ((node.lineno, flag) for flag in FLAG.findall(QUOTED_COMMAND.sub("", text)))


def test_no_flag_is_written_outside_the_command_line():
    written = [
        f"{path.relative_to(ROOT)}:{line}: {flag}"
        for package in ("keyphrase_toolkit", "phrase_bank")
        for path in sorted((ROOT / package).rglob("*.py"))
        if not path.is_relative_to(ROOT / "keyphrase_toolkit" / "cli")
        for line, flag in flags_in(path.read_text("utf-8"))
        if "nvidia-smi" not in path.read_text("utf-8").splitlines()[line - 1]
    ]
    assert not written, "\n".join(written)


@pytest.mark.parametrize(
    ("source", "flags"),
    [
        ('fail("Leave out --top-k")', ["--top-k"]),
        ('fail(f"Give --bank {name}, or --model")', ["--bank", "--model"]),
        ("fail(f\"Leave out {spelled('top_k')}\")", []),
        ('fail(f"Run `kptk train {name} --out MODEL`, then give --model")', ["--model"]),
        ('"""As --top-k does."""', []),
        ('split("<!--note--> pages 3--5, well--known")', []),
    ],
)
def test_a_flag_is_found_in_any_string_that_can_be_shown(source, flags):
    assert [flag for _, flag in flags_in(source)] == flags
