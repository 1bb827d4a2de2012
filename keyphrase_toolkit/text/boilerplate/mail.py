"""Greetings, signatures, headers and disclaimers."""

from collections.abc import Iterator

import regex

from keyphrase_toolkit.text.rules import Rule, Skip, skips_by

_INDENT = r"^[\x20\t>]*+"
_NAME = r"\p{Lu}[\p{L}\p{M}.'’-]{0,30}+"
_FAREWELL = r"""
    (?i: (?:(?:with\x20)?(?:best|kind|kindest|warm|warmest|many|thanks\x20(?:and|&))\x20)?
         (?:regards|wishes|thanks)
       | thank\x20you | thanks\x20(?:again|a\x20lot|in\x20advance) | (?:all\x20the\x20)?best
       | (?:yours\x20)?(?:sincerely|faithfully|truly) | (?:bien\x20)?cordialement | merci
       | (?:mit\x20freundlichen|viele|beste|liebe)\x20grü(?:ß|ss)en? | danke
       | (?:un\x20)?saludos?(?:\x20cordiales)? | atentamente | gracias | cheers )
"""
_FROM = r"(?:From|Von|De)"
_FIELD = r"(?:From|Von|De|Sent|Gesendet|Envoyé|Enviado|Date|Datum|Fecha|To|An|À|Para|C[cC]|Bcc)"
_SUBJECT = r"(?:Subject|Betreff|Objet|Asunto)"
# A form may also have "From:" and "To:", but not an address or a subject after them.
_HEADER = rf"""
    {_INDENT} (?={_FROM}\x20?:(?:[^\n]*?@|(?:[^\n]*+\s++){{1,5}}?[>\x20]*+{_SUBJECT}\x20?:))
    (?:[\x20\t>]*+
       (?: {_FIELD}\x20?:[^\n]*+
         | {_SUBJECT}\x20?:(?:\x20?(?i:re|fwd?|aw|wg|tr|rv)\x20?:)*+(?P<keep>[^\n]*+) )
       (?:\n|\Z) ){{2,10}}+
"""
DIVIDER = r"""
    -{2,20}+\x20?
    (?i: original\x20message | ursprüngliche\x20nachricht | message\x20d['’]origine
       | mensaje\x20original | 原始\x20?邮件 )
    \x20?-{2,20}+
"""
ATTRIBUTION = r"""
    (?:On|Le|Am|El)\x20 (?=[^\n]{0,40}?\d)
    (?: [^\n]{5,200}?(?:\n[^\n]{0,100}?)?? \b(?:wrote|a\x20écrit|escribió)\x20?:
      | [^\n]{5,80}?\x20schrieb\x20[^\n]{1,150}?:(?=\x20*+$) )
"""

HEADERS = Rule(("From:", "Von:", "De:", "De :"), _HEADER)
_GREETING = Rule(
    ("Hi", "Hello", "Hey", "Dear", "Good", "Bonjour", "Hallo", "Hola", "Sehr"),
    rf"""
    {_INDENT}
    (?:Hi|Hello(?!\x20World)|Hey|Dear|Good\x20(?:morning|afternoon|evening)|Bonjour|Hallo|Hola
      |Sehr\x20geehrter?)
    (?:\x20(?:{_NAME}|all|there|team|support|everyone|and|und|or)){{0,4}}+ (?:,|[!:]?\x20*+$)
    """,
)
_IN_LINES = (
    HEADERS,
    Rule(
        ("-- F", "--F", "forwarded message"),
        r"-{2,20}+\x20?Forwarded\x20[Mm]essage\x20?-{2,20}+ | Begin\x20forwarded\x20message:",
    ),
    Rule(
        ("onfidential", "ONFIDENTIAL", "intended"),
        rf"""
        {_INDENT} (?i:(?:confidentiality(?:\x20notice)?|disclaimer):?\s++)?
        (?:This|The\x20(?:information|contents?)[\x20a-z]{{1,20}}?this)\x20
        (?:e-?mail|message|communication)\b
        (?=(?s:.){{0,200}}?(?:confidential|privileged))
        (?=(?s:.){{0,600}}?(?:intended\s++(?:recipient|solely|only)|in\s++error|addressee))
        (?:[^\n]|\n(?![\x20>]*+\n)){{1,1500}}+
        """,
    ),
)
_ANYWHERE = (
    _GREETING,
    Rule(
        ("Sent from", "Get Outlook", "Envoyé de", "Von meinem", "Enviado desde"),
        r"""
        (?: Sent\x20from\x20(?:my\x20(?:iP|Android|Samsung|Galaxy|Black|phone|mobile)|Outlook|Mail)
          | Get\x20Outlook\x20for | Envoyé\x20de\x20mon\x20iP | Von\x20meinem\x20iP
          | Enviado\x20desde\x20mi\x20iP )
        [\w\x20]{0,30}+ \.?\x20*+$
        """,
    ),
    Rule(
        ("egards", "Thank", "Cheers", "incerely"),
        rf"(?<=(?:^|[.!?]\x20)) {_FAREWELL} ,(?:\x20{_NAME}){{1,3}}+\x20*+$",
    ),
)
_SIGN_OFF = Rule("\n", rf"{_INDENT}(?:(?P<dashes>--)|{_FAREWELL}[,.!]?)\x20*+$")
_NEXT_LINE = regex.compile(r"\s*\n[\x20\t]*+([^\n]*+)")
_SIGNER = regex.compile(
    rf"[>\x20-]*+(?:\p{{L}}++|{_NAME}(?:\x20(?:{_NAME}|van|von|de|der)){{1,4}})\x20*+(?:$|[,|(])"
)
# Where the message goes on: a postscript, a log, a list, a quotation or the next message.
_MORE = regex.compile(
    rf"""
    (?i:p\.?s\b|n\.?b\b|edit\b|update\b|note\b) | [-*\#`]\x20 | ``` | --- | {_FIELD}\x20?:
  | \[?\d{{4}}-\d\d-\d\d\b | \[?\d\d:\d\d:\d\d
  | .*? (?:[Ee]rror|Exception|ERR|WARN|FATAL|\bfailed\b|\p{{Lu}}_\p{{Lu}}|:\x20*+$)
    """,
    regex.VERBOSE,
)
_SMALL_WORD = regex.compile(r"(?<!\S)[\p{Ll}\p{Lo}]++(?![\w@/]|[.:]\S)")
_MOST_LINES, _LONGEST_LINE = 10, 100


def courtesies_in(text: str) -> list[Skip]:
    skips = skips_by(_ANYWHERE, text)
    if "\n" in text:
        skips += [*skips_by(_IN_LINES, text), *_signatures(text)]
    return skips


def _signatures(text: str) -> Iterator[Skip]:
    """Yield each name under a farewell or two dashes, with the short lines below it."""
    for sign_off in _SIGN_OFF.matches(text):
        end, quoted = sign_off.end(), ">" in sign_off[0]
        for number in range(_MOST_LINES):
            line = _NEXT_LINE.match(text, end)
            if not line or line[1].startswith(">") != quoted or not _may_be_signature(line[1]):
                break
            if number == 0 and not (_SIGNER.match(line[1]) or sign_off["dashes"]):
                break
            end = line.end()
        # With no name under it, "Best" may be the start of a wrapped sentence.
        if end > sign_off.end() or sign_off[0].rstrip().endswith((",", "!", ".")):
            yield Skip(sign_off.start(), end)


def _may_be_signature(line: str) -> bool:
    line = line.strip("> \t")
    if len(line) > _LONGEST_LINE or _MORE.match(line):
        return False
    return len(_SMALL_WORD.findall(line)) < (2 if line.endswith((".", "?", "!", "。")) else 4)
