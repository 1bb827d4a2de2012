"""HTML, Markdown and addresses: what is never a word, whatever else the text holds."""

import regex

from keyphrase_toolkit.text.rules import Rule, Skip, skips_by

# Emphasis inside a sentence. A run-in heading, as in "<b>Aims</b> Soil is", still parts phrases.
IN_A_SENTENCE = r"(?=\x20\p{Ll}|[.,;:)])"

_TAGS = Rule(
    "<",
    r"""
    <!--(?:[^<-]|-(?!->)|<(?!!--))*+-->
  | <(?P<element>(?i:script|style))\b[^<>]{0,500}+>
    (?: (?:[^<]|<(?!/?(?i:script|style)\b))*+ (?=</(?i:(?P=element))) )?
  | <[!?][A-Za-z][^<>]{0,500}+>
  | </?[A-Za-z][\w:-]{0,30}+ (?:\s[^<>=]{1,80}+=[^<>]{0,2000}+|\s?/)? >
    """,
)
_EMPHASIS_TAGS = Rule(
    ("</",),
    rf"""
    (?<![\p{{L}}\p{{N}}]) <(?P<tag>(?i:i|em|b|strong|u|mark|(?:jats:)?(?:italic|bold)))>
    (?P<keep>[^<>]{{1,200}}+) </(?P=tag)> {IN_A_SENTENCE}
    """,
    parts=False,
)
_RULES = (
    _TAGS,
    _EMPHASIS_TAGS,
    Rule(
        ("://", "ww.", "WW.", "mailto:", "doi:", "DOI:"),
        r"""(?i:(?:https?|ftp|file)://|www\.|mailto:|doi:10\.)[^\s<>"]++""",
    ),
    Rule(
        "@",
        r"""
        (?: (?<![\w.+-])[\w.+-]{1,64}+ | \{[\w.,\x20-]{1,200}+\} )
        @[\w-]{1,64}+(?:\.[\w-]{1,64}+){1,8}
        """,
    ),
    Rule(
        (".com/", ".org/", ".net/", ".edu/", ".gov/", ".io/"),
        r"""
        (?<![\w.-]) (?!(?:asp|vb|ado)\.net) (?:[a-z\d-]{1,63}+\.){1,5}
        (?:com|org|net|edu|gov|io)/[^\s<>"]*+
        """,
    ),
    Rule(("10.",), r"""10\.\d{4,9}/(?<!\w10\.\d+/)[^\s<>"]++"""),
    Rule(
        (" /", "\n/", "(/", '"/', "`/", "~/", "./", ":\\", "\\\\"),
        r"""
        (?<![^\s("'`]) (?: (?:~|\.{1,2})? (?:/[\w.~@+-]++){2,}+
                         | (?:[A-Z]:|\\\\[\w.-]++(?=\\\w))
                           (?:\\{1,2}+(?:Program\x20Files(?:\x20\(x86\))?|[\w.$~-]++))++ )
        """,
    ),
    Rule("\\", r"\\[A-Za-z]++"),
    Rule("\x1b", r"\x1b\[[\d;]{0,30}+[A-Za-z]", parts=False),
    Rule(("](",), r"\]\([^\s()\[]{1,2000}+(?:\x20\"[^\"\n]{0,200}+\")?\)"),
    Rule(
        "*_`",
        rf"""
        (?<![^\s(]) (?P<sign>\*{{1,3}}+|_{{1,2}}+|`) (?=\p{{L}})
        (?P<keep>[^*_`\n]{{1,200}}+) (?<=\w) (?P=sign) {IN_A_SENTENCE}
        """,
        parts=False,
    ),
)
_LAYOUT = regex.compile(
    r"""
    </?(?: (?P<block>p|div|br|h[1-6]|li|tr|pre|blockquote)
         | a|b|i|em|strong|span|font|[ou]l|t(?:d|able|body)|html|body )
    (?:\s[^<>]{0,2000}+|/)?>
    """,
    regex.VERBOSE | regex.IGNORECASE,
)


def markup_in(text: str) -> list[Skip]:
    return skips_by(_RULES, text)


def as_lines(text: str) -> str:
    """Return the text in the lines that a browser would show, with every offset as it was."""
    text = text.replace("\r", " ").replace("\xa0", " ")
    return _LAYOUT.sub(_blank, text) if "<" in text else text


def _blank(tag: regex.Match) -> str:
    return ("\n" if tag["block"] else "").rjust(len(tag[0]))
