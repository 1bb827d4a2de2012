"""Earlier messages that a reply quotes."""

from collections.abc import Iterable

import regex

from keyphrase_toolkit.text.boilerplate.mail import ATTRIBUTION, DIVIDER, HEADERS
from keyphrase_toolkit.text.lexicon import FUNCTION_WORDS
from keyphrase_toolkit.text.rules import Rule, Skip, skips_by

_WROTE = ("wrote:", "a écrit", "schrieb", "escribió")

_INTRODUCTIONS = (
    # A time or an address tells a mail program's line from "On 3 May 1850 she wrote:".
    Rule(
        _WROTE,
        rf"""
        (?=[OLAE]) (?<=^\x20{{0,200}}|[>.!?]\x20) (?=(?s:.){{0,200}}?(?:\d:\d\d|@)) {ATTRIBUTION}
        """,
    ),
    Rule(("--",), DIVIDER),
)
_ABOVE_QUOTED_LINES = Rule(_WROTE, rf"^\x20*+(?:{ATTRIBUTION}|[^\n]{{1,100}}?wrote:)(?=\s*+>)")
_QUOTED_LINES = Rule(">", r"(?:^\x20{0,3}>(?![=\d]|>>\x20\w++[.(\x20]=?)[^\n]*+\n?)++")
_OPENING_QUOTATION = regex.compile(r"\s*+>")
_MARKDOWN = regex.compile(r"^\#{1,6}\x20\w", regex.MULTILINE)
# The writer points at the quotation, or has answered inside it.
_POINTER = regex.compile(
    r"(?i)\b(?:see|answers?|comments?|repl(?:y|ies)|responses?)\b[^\n.]{0,30}?\b(?:below|inline)\b"
    r"|\bforward(?:ed|ing)\b"
)
# In a longer text a message is an exhibit, and nothing tells where it ends.
_LONGEST_REPLY, _LONGEST_THREAD = 5_000, 100_000

_SMALL_TALK = FUNCTION_WORDS | frozenset(
    """
    fyi see thank ok okay yes great good fine agreed done sorry now still today update updates news
    work works worked working fixed solved help helped lot problem issue look take know let
    merci beaucoup ça cela marche fonctionne oui bien très voir maintenant des nouvelles
    danke vielen dank das es hat jetzt funktioniert geklappt ja gut siehe unten gibt neuigkeiten
    gracias muchas ya funciona sí ahora alguna novedad 谢谢 好 的 了 可以 收到
    """.split()  # noqa: SIM905
)
_LEAST_WORDS = 2


def quotations_in(text: str) -> tuple[list[Skip], list[Skip]]:
    """Return the lines that introduce them, and the quotations."""
    introductions = sorted(skips_by(_INTRODUCTIONS, text))
    above = list(_ABOVE_QUOTED_LINES.skips(text))
    quotations: list[Skip] = []
    # In a Markdown document ">" sets off the writer's own words.
    if "\n" in text and (above or not _MARKDOWN.search(text)):
        quotations += _QUOTED_LINES.skips(text)
    if len(text) <= _LONGEST_THREAD and (start := _unmarked_quotation(text, introductions)):
        quotations.append(Skip(start, len(text)))
    if quotations and _POINTER.search(text, 0, min(quotations).start):
        quotations = []
    return introductions + above, quotations


def _unmarked_quotation(text: str, introductions: list[Skip]) -> int | None:
    """With no ">" to show how far it goes, a quotation under a reply runs to the end."""
    starts = [line.start for line in introductions if not _OPENING_QUOTATION.match(text, line.end)]
    starts += [m.start() for m in HEADERS.matches(text) if m.start() and ">" not in m[0][:4]]
    return min((start for start in starts if start <= _LONGEST_REPLY), default=None)


def has_a_subject(forms: Iterable[str]) -> bool:
    """A reply such as "Thanks, that worked" has none: it is about whatever it quotes."""
    content = (form[0].isalpha() and form.lower() not in _SMALL_TALK for form in forms)
    return sum(content) >= _LEAST_WORDS
