"""LaTeX's preamble, comments, mathematics, and the arguments that are not prose."""

from keyphrase_toolkit.text.markup import IN_A_SENTENCE
from keyphrase_toolkit.text.rules import Rule, Skip, skips_by

_INSIDE = r"(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+"
_GROUP = rf"\{{{_INSIDE}\}}"
_OPTIONS = r"(?:\[[^\[\]]{0,200}+\]){0,2}+"
_NO_PROSE = "|".join(
    [
        "equation|align(?:at)?|eqnarray|gather|multline|displaymath|math|tikzpicture",
        "verbatim|lstlisting|minted|algorithmic|comment|thebibliography",
    ]
)

_RULES = (
    Rule(
        "$",
        # Prices and shell variables fail these tests: "$5 or $10", "$HOME:$PATH".
        r"""
        \$\$ (?!\$) [^$]{1,2000}+ (?<=[\\=^_][^$]*) \$\$
      | (?<![\\$]) \$ (?![\s$]|\d[\d.,]*+\x20\p{L}{2}) (?:[^$\n]|\n(?!\x20*+\n)){1,400}+
        (?<![\s\\]) \$ (?:th\b|s\b)? (?![\w{(])
        """,
    ),
    Rule(
        "\\",
        rf"""
        \\\( (?:[^\\]|\\[^()])*+ \\\) | (?<!\\) \\\[ (?:[^\\]|\\[^\[\]])*+ \\\]
      | \\begin\{{(?P<name>(?:{_NO_PROSE})\*?)\}}
        (?:[^\\]|\\(?!(?:begin|end)\{{(?P=name)\}}))*+ \\end\{{(?P=name)\}}
      | \\begin\{{(?:tabular[x*]?|array|minipage)\}} {_OPTIONS} (?:{_GROUP}){{1,2}}
      | \\begin\{{[\w*]++\}} (?:\[[htbpH!]++\])?
      | \\(?: (?:re)?newcommand | providecommand | newtheorem | DeclareMathOperator | setlength
            | setcounter | definecolor | def\\[A-Za-z]++[\#\d]*+ )
        \*? (?:\\[A-Za-z]++)? (?:{_OPTIONS}{_GROUP}){{1,3}}+
      | ~? \\(?: [A-Za-z]{{0,6}}[cC]ite[a-z]{{0,10}}+ | (?:eq|auto|page|name|[cCvh])?ref | label
               | end | url | input | include(?:graphics)? | usepackage | documentclass | [vh]space
               | bibliography(?:style)? | bibitem | (?:text)?color | author | affiliation | address
               | institute | email | thanks | date | (?:this)?pagestyle | ensuremath )
        \*? {_OPTIONS} {_GROUP}
        """,
    ),
    Rule(
        "\\",
        rf"""
        (?<![\p{{L}}\p{{N}}])
        (?: \\(?:emph|text(?:it|bf|sc|tt|sl|sf|rm)|underline|mbox)\{{ | \{{\\(?:em|it|bf|sc)\x20 )
        (?P<keep>[^{{}}]{{1,200}}+) \}} {IN_A_SENTENCE}
        """,
        parts=False,
    ),
    Rule(
        ("\\documentclass",),
        rf"""
        \\documentclass
        (?: \\(?:title|keywords|abstract) {_OPTIONS} \{{(?P<keep>{_INSIDE})\}}
          | \\begin\{{abstract\}} (?P<keep>(?:[^\\]|\\(?!end\{{abstract|begin|documentclass))*+)
          | [^\\] | \\(?!begin\{{document\}}|documentclass) )*+
        \\begin\{{document\}}
        """,
    ),
)
# In an abstract that only borrows some commands, and after a number, "%" means per cent.
_COMMENTS = Rule(
    ("\\documentclass", "\\begin{", "\\section", "\\subsection", "\\chapter", "\\usepackage"),
    r"%(?<![\\\d]%|\d\x20%)[^\n]*+",
    parts=False,
)


def latex_in(text: str) -> list[Skip]:
    if "\\" not in text and "$" not in text:
        return []
    # Where line ends have been lost, nothing tells how far a comment runs.
    return skips_by((*_RULES, _COMMENTS) if "\n" in text.rstrip() else _RULES, text)
