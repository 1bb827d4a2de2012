"""What a publisher adds: copyright lines, standard headings and front matter."""

from collections.abc import Iterator

import regex

from keyphrase_toolkit.text.rules import Rule, Skip, skips_by

_HEADINGS = (
    "ABSTRACT|INTRODUCTION|BACKGROUND|RELATED\\sWORK|OBJECTIVES?|AIMS?|PURPOSE|METHODOLOGY"
    "|(?:MATERIALS?\\sAND\\s)?METHODS?|RESULTS?(?:\\sAND\\sDISCUSSION)?|FINDINGS|DISCUSSION"
    "|CONCLUSIONS?(?:\\sAND\\sFUTURE\\sWORK)?|ACKNOWLEDGE?MENTS?|KEYWORDS|APPENDIX"
)
_RULES = (
    Rule(
        ("CT", "TION", "SION", "ND", "RK", "AIM", "POSE", "HOD", "ULT", "MENT", "RDS"),
        # Only before a sentence: in "RESULTS OF SOIL TESTS" the word belongs to the heading.
        rf"(?:{_HEADINGS})(?<=(?:^|[.!?\d]\s)(?:{_HEADINGS}))(?=:|\s++(?:\p{{Lu}}\p{{Ll}}|A\s\p{{Ll}}))",
    ),
    Rule(
        ("Permission to make",),
        r"Permission\sto\smake\sdigital\sor\shard\scopies(?s:.){0,600}?(?:and/or|and\sor)\sa\sfee",
    ),
    Rule(("ights reserved", "ights Reserved"), r"All\s[Rr]ights\s[Rr]eserved(?=\.|\x20*+$)"),
    Rule(("[No abstract",), r"\[No\sabstract\savailable\]"),
    Rule(
        ("---\n", "--- \n"),
        r"""
        \A---\x20?\n
        (?: (?:title|subtitle|description|summary|abstract|tags|keywords|categories):
            (?P<keep>[^\n]*+(?:\n[\x20\t]++[^\n]*+|\n-\x20[^\n]*+)*+)\n
          | [\w-]++:[^\n]*+\n(?:[\x20\t][^\n]*+\n|-\x20[^\n]*+\n)*+ ){1,100}+
        ---
        """,
    ),
)

_NOTICE = Rule(
    ("©", "Ⓒ", "(C) ", "(c) ", "opyright", "OPYRIGHT", "Published by"),
    r"""
    (?: (?:Crown\s)?(?:Copyright|COPYRIGHT):?\s? (?:[©Ⓒ]|\([cC]\)) (?:\s?\d{4})?
      | [©Ⓒ] (?:\s?\d{4}|(?<!\w.)(?=\s?\p{Lu}))
      | (?<=^|[.!?]\s{1,3})
        (?: (?:Copyright|\([cC]\))\s(?:19|20)\d\d (?=,?\s(?:by\s)?\p{Lu})
          | Published\sby\s(?=Elsevier|Oxford|Springer|Wiley|Cambridge|BMJ|IOP|AIP) ) )
    """,
)
_LEGAL_WORDS = (
    "a|access|all|an|and|article|as|authors?|behalf|by|conditions|copyright|de|distributed"
    "|exclusive|for|held|in|is|its|licen[cs]e[de]?|of|on|open|owner|part|protected|published"
    "|reserved|rights|s|terms|the|to|trading|under|plc|und|et|al"
)
_NOTICE_WORDS = regex.compile(
    rf"(?:(?:https?://\S{{1,200}}+|[\p{{Lu}}\d]\w*+|(?:{_LEGAL_WORDS})\b)|[^\w\n]){{0,300}}+"
)
_OWNER = regex.compile(
    r"""
    (?:[^.\n]|\.(?!\s)){0,80}?
    \b(?:Ltd|Inc|LLC|GmbH|AG|B\.V|S\.A|SAS|IEEE|ACM|Society|Press|Group|Authors?(?:\(s\))?)(?!\w)
    """,
    regex.VERBOSE,
)


def publishing_in(text: str) -> list[Skip]:
    return [*skips_by(_RULES, text), *_notices(text)]


def _notices(text: str) -> Iterator[Skip]:
    """Some exports put the notice before the abstract, with not even a full stop between."""
    done = 0
    for notice in _NOTICE.matches(text):
        if notice.start() >= done:
            done = _NOTICE_WORDS.match(text, notice.end()).end()
            if text[done : done + 1] not in ("", "\n"):
                done = (_OWNER.match(text, notice.end(), done) or notice).end()
            yield Skip(notice.start(), done)
