"""The LaTeX in a bibliography's fields, as plain text."""

import re

from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

_MARKUP = re.compile(r"[\\$~]|--|``|''")
# Exports leave these marks bare, and LaTeX would drop all that follows "40%". Dollars enclose
# mathematics only if they touch it, so "$5 or $10" is money.
_BARE_MARK = re.compile(
    r"\\.|\$(?=[^\s$])[^$]{1,500}(?<=[^\s\\])\$(?!\d)|(?P<bare>[%&#$]|(?<![\w.,}])~)"
)
# pylatexenc would drop these commands together with the words that they wrap.
_WRAPPER = re.compile(r"\\(?:text(?:tt|sf|md|up|normal)|mbox)\s*(?=\{)|\\href\s*\{[^{}]*\}")
# Reference managers write these, and pylatexenc does not know them.
_SYMBOLS = {
    "textless": "<",
    "textgreater": ">",
    "textbar": "|",
    "textunderscore": "_",
    "textquotesingle": "'",
    "textquotedbl": '"',
    "textdollar": "$",
    "textasciitilde": "~",
    "textbraceleft": "{",
    "textbraceright": "}",
    "slash": "/",
    **{name: name for name in ("TeX", "LaTeX", "BibTeX")},
}

_CONTEXT = get_default_latex_context_db()
_CONTEXT.add_context_category(
    "exports", [MacroTextSpec(name, text) for name, text in _SYMBOLS.items()], prepend=True
)
_CONVERTER = LatexNodes2Text(_CONTEXT, strict_latex_spaces="macros")


def from_latex(source: str) -> str:
    # The converter is slow, and most fields have no more than braces around capitals.
    if _MARKUP.search(source):
        text = _CONVERTER.latex_to_text(_BARE_MARK.sub(_escaped, _WRAPPER.sub("", source)))
    else:
        text = source.replace("{", "").replace("}", "")
    return "\n\n".join(" ".join(part.split()) for part in re.split(r"\n\s*\n", text.strip()))


def _escaped(match: re.Match[str]) -> str:
    mark = match["bare"]
    return match[0] if not mark else r"\textasciitilde{}" if mark == "~" else f"\\{mark}"
