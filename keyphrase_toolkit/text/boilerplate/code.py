"""Stack traces, less the exception's name and message; source code; and the numbers of logs."""

from keyphrase_toolkit.text.rules import Rule, Skip, skips_by

_EXCEPTION = r"\p{Lu}\w{0,80}(?:Exception|Error|Warning|Interrupt)\b"
_PYTHON_FRAME = r"""File\x20"[^"\n]{1,500}+",\x20line\x20\d++(?:,\x20in\x20[\w<>.]++)?"""
_LANGUAGES = (
    "python|py|java|javascript|js|jsx|typescript|ts|tsx|c|cpp|c\\+\\+|csharp|cs|go|rust|ruby|php"
    "|kotlin|swift|scala|r|sql|css|html|xml|json|yaml|yml|toml|ini|diff|bash|sh|shell|powershell"
)

_RULES = (
    Rule(
        ('File "', "Traceback"),
        rf"""
        Traceback\x20\(most\x20recent\x20call\x20last\):
      | During\x20handling\x20of\x20the\x20above\x20exception,[\x20a-z]{{1,40}}+:
      | The\x20above\x20exception\x20was\x20the\x20direct\x20cause[\x20a-z]{{1,40}}+:
      | ^(?P<indent>[\x20\t>]{{0,40}}+) {_PYTHON_FRAME} \x20*+
        (?:\n(?P=indent)[\x20\t]++(?!File\x20"|{_EXCEPTION}:)\S[^\n]*+)++
        # With its layout lost, a line of source ends where the next frame or the exception starts.
      | {_PYTHON_FRAME} (?:\s[^\n]{{0,200}}?(?=\s++File\x20"|\s++[\w.]{{0,80}}?{_EXCEPTION}:))?
        """,
    ),
    Rule(
        (".java:", ".kt:", ".scala:", ".groovy:", "(Native Method", "(Unknown Source"),
        r"""
        \bat\x20[\w$./@<>-]{1,500}+ \x20?
        \((?:[\w$]++\.\w++(?::\d++)?|Native\x20Method|Unknown\x20Source|<generated>)\)
        (?:\x20~?\[[^\[\]\s]{1,200}+\])?
      | \.\.\.\x20\d++\x20(?:more|common\x20frames\x20omitted)
      | Exception\x20in\x20thread\x20"[^"\n]{1,200}+"
      | (?:Caused\x20by|Suppressed):(?=\x20\w++\.\w)
        """,
    ),
    Rule(
        (".js:", ".mjs:", ".cjs:", ".ts:", ".tsx:", ".jsx:", "node:", "<anonymous>"),
        r"""
        \bat\x20(?:async\x20|new\x20)?
        (?: [\w$.<>]{1,200}+ (?:\x20\[as\x20\w++\])?
            \x20\((?:[^()\n]{1,500}+(?<=\d:\d{1,9})|<anonymous>|native|index\x20\d++)\)
          | [^\s()]{1,500}+(?<=[A-Za-z>]:\d{1,9}:\d{1,9}) )
      | ^[\x20\t]*+[\w$.<>/]{0,200}+@\S{1,500}+(?<=:\d{1,9}:\d{1,9})
        """,
    ),
    Rule(
        ("Exception", ":line ", "at System.", "at Microsoft."),
        r"""
        \b(?:at|bei|à|en)\x20\p{Lu}\w*+\.[\w.<>`\[\],+|$]{1,500}+\([^()\n]{0,1000}+\)
        (?:\x20(?:in|dans|en)\x20[^\n]{1,300}?:(?:line|Zeile|ligne|línea)\x20\d++)?
      | ---\x20End\x20of\x20[\x20a-z]{1,80}+---
      | Unhandled\x20[Ee]xception[.:](?=\x20\w++\.\w)
        """,
    ),
    # Without its package, an exception is the same phrase in a trace and in a sentence.
    Rule(
        ("Exception", "Error"),
        rf"""
        (?<![\w.]) (?: [a-z]\w{{0,40}}+\. (?:[a-z_]\w{{0,40}}+\.){{0,10}}+
                     | (?:System|Microsoft)\. (?:\w{{1,40}}+\.){{0,10}}+
                     | (?:\w{{1,40}}+\.){{2,10}}+ ) (?={_EXCEPTION})
        """,
    ),
    Rule(
        ("```",),
        # A block that reports an error is output, whatever language it claims.
        rf"""
        ^\x20{{0,8}}```\x20?(?i:{_LANGUAGES})\x20*+\n
        (?:(?!```|(?:Error|Exception|ERROR|error):|ERR_)(?s:.))*+ ```
      | ^\x20{{0,8}}```[\w+\#-]{{1,20}}+\x20*+$
        """,
    ),
    Rule(
        ("-4", "-11e", "-11f"),
        r"\b[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}\b",
    ),
    Rule(("T0", "T1", "T2"), r"\b\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d(?:[.,]\d{1,9})?)?Z?"),
)


def code_in(text: str) -> list[Skip]:
    return skips_by(_RULES, text)
