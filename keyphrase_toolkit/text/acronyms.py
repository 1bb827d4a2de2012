"""The acronyms that a document defines in brackets, after Schwartz and Hearst (2003).

Their method takes the nearest letters that fit. This one takes the reading with the fewest inner
letters and skipped words, and asks more of a short form that has no capitals to vouch for it.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import compress, count
from typing import NamedTuple

from keyphrase_toolkit.text.analysis import LONGEST_PHRASE, Analysis, Occurrence
from keyphrase_toolkit.text.lexicon import FUNCTION_WORDS, word_frequency, word_set

_LONGEST_SHORT_FORM = 10
"""In letters and digits."""
_LONG_COMPOUND = 14
"""A longer word that holds all the letters is the long form, whatever stands before it."""
_OPENING = frozenset("([")
_ENDS = frozenset(")];,:")
_QUOTES = frozenset("\"'«»")
_INTRODUCTIONS = word_set(
    """
    or aka a.k.a i.e ie hereafter hereinafter henceforth abbreviated called termed also known
    referred to as the for short ou oder kurz o . , : " ' «
    """
)
_MAY_OPEN = word_set("in on off out over under per very all no")
"""The function words with which a long form may begin."""
_NUMERAL = re.compile("[ivx]+")
_PLURAL = re.compile(r"(?<=[A-Z\d])s$")
_PIECE = re.compile(r"[^\W\d_]+|\d+")
_DIGITS = {
    "one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6",
    "first": "1", "second": "2", "third": "3", "fourth": "4", "fifth": "5", "sixth": "6",
}  # fmt: skip

# What a reading costs for each letter from inside a word, and for each word that gives none.
_INNER_LETTER, _SKIPPED_WORD, _SKIPPED_FUNCTION_WORD = 10, 25, 1


class Definition(NamedTuple):
    """Where a document has a long form and, beside it, the short form that stands for it."""

    long: Occurrence
    short: Occurrence


def definitions_in(analysis: Analysis) -> list[Definition]:
    """Return each "long form (LF)" and "LF (long form)", in the order of the text.

    >>> from keyphrase_toolkit import Document
    >>> analysis = Analysis.of(Document(id="1", text="It rates the quality of life (QoL)."))
    >>> [tuple(map(analysis.text_at, pair)) for pair in definitions_in(analysis)]
    [('quality of life', 'QoL')]
    """
    if definitions_in not in analysis.findings:
        brackets = compress(count(), map(_OPENING.__contains__, analysis.forms))
        found = (_defined_at(analysis, row) for row in brackets)
        analysis.findings[definitions_in] = list(filter(None, found))
    return analysis.findings[definitions_in]


def is_use_of(form: str, short_form: str) -> bool:
    """Return whether a word is the short form that a document defined, singular or plural.

    >>> is_use_of("LEDs", "LED"), is_use_of("led", "LED")
    (True, False)
    """
    form, short_form = form.replace(".", ""), short_form.replace(".", "")
    if short_form.islower():
        form = form.lower()
        is_singular = f"{form}s" == short_form and not _is_a_word(form, 1e-5)
        return is_singular or form in (short_form, f"{short_form}s")
    singular = _PLURAL.sub("", short_form)
    if form in (singular, f"{singular}s"):
        return True
    lower = singular.lower()
    return form.lower() in (lower, f"{lower}s") and len(lower) > 2 and not _is_a_word(lower, 5e-7)


def _is_a_word(word: str, least_frequency: float) -> bool:
    return word in FUNCTION_WORDS or word_frequency(word) >= least_frequency


def _defined_at(analysis: Analysis, bracket: int) -> Definition | None:
    forms = analysis.forms
    before = bracket - 1 if bracket and forms[bracket - 1] in _QUOTES else bracket
    if not before or not analysis.keys[before - 1] or not (inside := _inside(analysis, bracket)):
        return None
    if _may_be_short(forms[slice(*inside)]):
        first = before
        while first and before - first < LONGEST_PHRASE and analysis.may_be_inside(first - 1):
            first -= 1
        if readings := sorted(_readings(analysis, (first, before), inside)):
            return Definition((readings[0][1], before), inside)
    short, form = (before - 1, before), forms[before - 1]
    # Outside the brackets, only capitals or three letters set a short form apart from any word.
    if not _may_be_short([form]) or not (_has_capitals(form) or len(form) > 2):
        return None
    starts = (start for _, start in _readings(analysis, inside, short))
    return Definition(inside, short) if inside[0] in starts else None


def _inside(analysis: Analysis, bracket: int) -> Occurrence | None:
    """Return the first item in the brackets, without any words that only introduce it."""
    forms = analysis.forms
    last = min(bracket + 2 * LONGEST_PHRASE, len(forms) - 1)
    first = bracket + 1
    while first < last and forms[first] in _INTRODUCTIONS and forms[first + 1] not in ")]":
        first += 1
    for end in range(first, min(first + LONGEST_PHRASE, last) + 1):
        closes = forms[end] in _QUOTES and end < last and forms[end + 1] in _ENDS
        if closes or forms[end] in _ENDS or forms[end : end + 2] == [".", ")"]:
            return (first, end) if end > first else None
        if not analysis.may_be_inside(end):
            break
    return None


def _may_be_short(forms: Sequence[str]) -> bool:
    """One word, or in tokenised text several with hyphens between."""
    if len(forms) % 2 == 0 or any(form not in ("-", "/", "&") for form in forms[1::2]):
        return False
    letters = "".join(_pieces("".join(forms)))
    return 2 <= len(letters) <= _LONGEST_SHORT_FORM and not letters.isdigit()


def _has_capitals(short_form: str) -> bool:
    return short_form[1:] != short_form[1:].lower()


def _pieces(form: str) -> list[str]:
    """Return a word's runs of letters and of digits, in lower case and without accents."""
    if not form.isascii():
        decomposed = unicodedata.normalize("NFKD", form)
        form = "".join(char for char in decomposed if not unicodedata.combining(char))
    return _PIECE.findall(form.lower())


def _readings(
    analysis: Analysis, within: Occurrence, short: Occurrence
) -> Iterator[tuple[int, int]]:
    """Yield the cost and the first row of each long form that ends where `within` does."""
    written = "".join(analysis.forms[slice(*short)])
    letters = "".join(_pieces(_PLURAL.sub("", written) if len(written) > 2 else written))
    if _NUMERAL.fullmatch(written):
        return
    if _has_capitals(written):
        most = _INNER_LETTER * len(letters) + (_SKIPPED_WORD if len(letters) > 2 else 0)
        most = _INNER_LETTER - 1 if _NUMERAL.fullmatch(letters) else most
    elif letters in FUNCTION_WORDS or (
        len(letters) > 2 and _is_a_word(letters, {3: 3e-5, 4: 1e-5}.get(len(letters), 1e-6))
    ):
        most = _INNER_LETTER - 1  # an ordinary word is a short form only if it is all initials
    else:
        most = _INNER_LETTER * len(letters) + (_INNER_LETTER if len(letters) > 2 else -1)

    # For each number of letters that are left to explain, the least cost of explaining the rest.
    costs = {len(letters): 0}
    may_be_plural = written.islower() and len(letters) > 2 and letters.endswith("s")
    if may_be_plural and analysis.forms[within[1] - 1].endswith("s"):
        costs[len(letters) - 1] = 0
    length = 0
    for row in reversed(range(*within)):
        if not analysis.keys[row]:
            continue
        form = analysis.forms[row]
        pieces = _pieces(form)
        if "".join(pieces) == letters:
            return
        is_function_word = form.lower() in analysis.language.function_words and form != "A"
        for place in reversed(range(len(pieces))):
            if is_function_word or form == "s":
                skip = _SKIPPED_FUNCTION_WORD
            else:
                skip = _INNER_LETTER if place else _SKIPPED_WORD
            # The last word gives a letter, and is no function word unless a hyphen binds it.
            is_last = not length and not place
            if is_last and is_function_word and analysis.forms[row - 1] != "-":
                return
            costs.pop(0, None)
            costs = _after(pieces[place], letters, costs, most + 1 if is_last else skip)
            costs = {left: cost for left, cost in costs.items() if cost <= most}
        length += len(form)
        may_open = not is_function_word or (form.lower() in _MAY_OPEN and len(letters) > 2)
        if 0 in costs and may_open and length > len(letters) + 2:
            yield costs[0], row
            if length == len(form) > _LONG_COMPOUND and len(pieces) == 1:
                return
        if not costs:
            return


def _after(piece: str, letters: str, costs: dict[int, int], skip: int) -> dict[int, int]:
    """Return the costs once one more word, read from the right, has given letters or none."""
    after = {left: cost + skip for left, cost in costs.items()}
    initials = (piece[0], _DIGITS.get(piece), "x" if piece.startswith(("ex", "cross")) else None)
    for left, cost in costs.items():
        end = len(piece)
        for row in reversed(range(left)):
            inner = 0 if piece.isdigit() else _INNER_LETTER * (left - row - 1)
            if letters[row] in initials:
                after[row] = min(cost + inner, after.get(row, cost + inner))
            end = piece.rfind(letters[row], 1, end)
            if end < 0:
                break
            if row:  # a word may give inner letters alone, but not the short form's first
                total = cost + inner + _INNER_LETTER + _SKIPPED_WORD
                after[row] = min(total, after.get(row, total))
    return after
