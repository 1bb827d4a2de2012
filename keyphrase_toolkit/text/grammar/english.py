"""English: which runs of word classes are candidate phrases.

Beside those of `WordClass`, the classes are the letters that `corrections` and `complaints` give.
"""

import re
from collections.abc import Iterator, Sequence

from keyphrase_toolkit.core.document import Genre
from keyphrase_toolkit.text.grammar.base import Extent, Extents, Grammar
from keyphrase_toolkit.text.grammar.complaints import mark_complaints, mark_negations
from keyphrase_toolkit.text.grammar.corrections import corrected

MAX_WORDS = 5
_MAX_PART_WORDS = 4
_MAX_PLAIN_WORDS = 4

_RUN = re.compile("[AGNPn][AGNPnl.]*")
_PLAIN_RUN = re.compile("[AvNPn][AvNPnl.]*")
_SAYS_NOTHING = re.compile("v*nl?")  # "method", "popular tool", "phase I"
_SET_PATTERNS = re.compile(
    r"""
    (?<!P) P{1,2} ' A? [NPn]{1,2} (?![NPn])        # Parkinson's disease
  | (?<![NP]) [NP]?P 9 (?![AGNPn])                    # Windows 11
  | (?<![AGNPn]) [NP] 9 [NPn] (?![NPn])            # Windows 11 update
    """,
    re.VERBOSE,
)
_LOOSE_PATTERNS = re.compile(
    r"""
    (?=( (?<![NPn]) [NP] o [NPn] (?![NPnl])        # quality of service
       | [NPn] O [AGNPn]? [NPn] (?![NPnl])         # locus of control, in "internal locus of ..."
       | (?<![AGNPn]) N ' [NP] (?![NPn]) ))        # prisoner's dilemma
    """,
    re.VERBOSE,
)
_WITH_AN_ADVERB = re.compile("r[AG][AGNPn]?[NPn](?![NPnl])")  # minimally invasive surgery
_LINKED = re.compile("(?<![AGNPn])[AGNPn]{1,3}(?:O[AGNPn]{0,3}[NPn]){1,2}")  # Bank of England

_NOUN_PHRASE = "(?:[AGNPnv][AGNPnvl.]{0,4})?[NPnl]"
_NEGATED = re.compile(f"(?P<negation>[Kk]+)(?P<first>[AGNPnvl.]+)(?:J{_NOUN_PHRASE})?")
_COMPLAINT = re.compile(f"[Cc]+(?:j?{_NOUN_PHRASE})?|[AGNPnl]{{1,3}}[Ss]+")
_WITH_A_SUBJECT = re.compile(
    "[AGNPnl]{0,2}[NP](?:b+|(?=CC))(?P<verb>C+)(?![CjAGNPnv])"
)  # app keeps crashing

# No pattern crosses or looks past these classes, and the same few stretches recur.
_STRETCH = re.compile("[^xVD]+|[xVD]+")


class EnglishGrammar(Grammar):
    longest = MAX_WORDS + 2

    def classes(self, forms: Sequence[str], tagged: str) -> str:
        return corrected(forms, tagged)

    def classes_in(self, genre: Genre, forms: Sequence[str], tagged: str) -> str:
        classes = self.classes(forms, tagged)
        if genre != Genre.ARTICLE:
            classes = mark_complaints(forms, classes, weak=genre == Genre.POST)
        return mark_negations(forms, classes, weak=genre in (Genre.ARTICLE, Genre.POST))

    def stretches(self, classes: str) -> list[str]:
        return _STRETCH.findall(classes)

    def extents(self, classes: str) -> Extents:
        found = Extents(set(), set(), set())
        for match in _NEGATED.finditer(classes):
            if match["first"].strip("AGv") not in ("", "n") or "J" in match[0]:
                end = match.start() + len(match[0].rstrip("AGv."))
                (found.whole if "K" in match[0] else found.parts).add((match.start(), end))
        classes = _NEGATED.sub(lambda match: "x" * len(match[0]), classes)
        for match in _COMPLAINT.finditer(classes):
            is_strong = "C" in match[0] or "S" in match[0]
            (found.whole if is_strong else found.parts).add(match.span())
        for match in _WITH_A_SUBJECT.finditer(classes):
            if self._fits(classes, *match.span()):
                found.whole.discard(match.span("verb"))
                found.parts.add(match.span("verb"))
                found.whole.add(match.span())

        found.whole.update(whole_phrases(classes))
        found.parts.update(parts_of_phrases(classes))
        found.plain.update(plain_phrases(classes))
        for match in _WITH_AN_ADVERB.finditer(classes):
            found.whole.discard((match.start() + 1, match.end()))
            found.whole.add(match.span())
        for match in _LINKED.finditer(classes):
            start, end = match.span()
            first, last = classes.index("O", start), classes.rindex("O", start, end)
            found.whole.difference_update([(start, first), (last + 1, end)])
            found.whole.add((start, end))
        return Extents(*({span for span in kind if self._fits(classes, *span)} for kind in found))

    def _fits(self, classes: str, start: int, end: int) -> bool:
        return end - start <= self.longest and not _SAYS_NOTHING.fullmatch(classes, start, end)


def whole_phrases(classes: str) -> Iterator[Extent]:
    """Yield the longest runs of modifiers and nouns that end in a noun, and a few set patterns."""
    for start, end in _runs(_RUN, classes):
        if end - start - classes.count(".", start, end) <= MAX_WORDS:
            yield start, end
    yield from (match.span() for match in _SET_PATTERNS.finditer(classes))


def parts_of_phrases(classes: str) -> Iterator[Extent]:
    """Yield the shorter runs inside those that also end in a noun, and a few looser patterns."""
    for first, last in _runs(_RUN, classes):
        for end in range(first + 1, last + 1):
            if classes[end - 1] in "NPnl" and classes[end : end + 1] not in ("l", "."):
                for start in range(max(first, end - _MAX_PART_WORDS), end):
                    if not _is_a_fragment(classes, start, end):
                        yield start, end
    yield from (match.span(1) for match in _LOOSE_PATTERNS.finditer(classes))


def _is_a_fragment(classes: str, start: int, end: int) -> bool:
    """Whether a part cuts into a term or a name: "A deficiency", "coli", "Angeles police"."""
    opening, closing = classes[max(start - 1, 0) : start + 1], classes[end - 1 : end + 1]
    if classes[start] in "l." or opening == ".N":
        return True
    return "PP" in (opening, closing) and bool(classes[start:end].strip("P."))


def plain_phrases(classes: str) -> Iterator[Extent]:
    """Yield AutoKeyGen's phrases: longest runs of adjectives and nouns, up to four words."""
    return (run for run in _runs(_PLAIN_RUN, classes) if run[1] - run[0] <= _MAX_PLAIN_WORDS)


def _runs(pattern: re.Pattern[str], classes: str) -> Iterator[Extent]:
    for match in pattern.finditer(classes):
        if run := match[0].rstrip("AGv."):
            yield match.start(), match.start() + len(run)
