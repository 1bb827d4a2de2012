"""English words that a text's spacing runs together or cuts apart.

A joined word has the key of its parts, and no phrase crosses a cut. So a phrase has the same key
in its text and alone.
"""

import re
from bisect import bisect_right
from operator import attrgetter

from keyphrase_toolkit.text.grammar.word_lists import MONTHS, NEVER_IN_A_PHRASE, UNITS
from keyphrase_toolkit.text.lexicon import word_frequency, word_set
from keyphrase_toolkit.text.words import Word

_STOP_INSIDE = re.compile(r"\.(?<=[A-Za-z]{2}\.)([a-z]{1,4})(?:'[a-z]{1,2})?,? ")
_RUN_TOGETHER = re.compile(r"([A-Za-z]?[a-z'-]+)\.([a-z']+)")
_OPEN_A_SENTENCE = (NEVER_IN_A_PHRASE | word_set("now last next also got went told")) - word_set(
    "in us me to at be is am do of by al etc ie eg vs pp lb oz fig a"  # domains and abbreviations
)
_NUMBER_AFTER_A_SLASH = re.compile(r"/(?<=[A-Za-z]{2}/)\d{1,3}(?:\.\d)?(?![\w/]|[.,]\d)")
_SPACED_HYPHEN = re.compile(r" - (?<=[^\W_] - )(?=[^\W_])")
_PLAIN_WORD = re.compile(r"[^\W_]+(-[^\W_]+)*")
_COMMON_WORD = 1e-6
_LONGEST_COMPOUND = 50


def respaced(text: str, words: list[Word]) -> list[Word]:
    """Cut "pump.then", and join "HTTP/2" and the "video - assisted" of a tokenised text."""
    changes: list[tuple[int, int, list[Word]]] = []

    def row_at(offset: int) -> int:
        return bisect_right(words, offset, key=attrgetter("start")) - 1

    for match in _STOP_INSIDE.finditer(text):
        if (row := row_at(match.start())) >= 0 and (parts := _cut_at_stop(words[row], text)):
            changes.append((row, row + 1, parts))
    joints = list(_NUMBER_AFTER_A_SLASH.finditer(text))
    if " - " in text and _is_tokenised(text):
        joints += _SPACED_HYPHEN.finditer(text)
    joined = {row_at(match.start() + match[0].startswith(" ")) for match in joints}
    for row in sorted(joined):
        if 0 < row < len(words) - 1 and _joins(*words[row - 1 : row + 2]):
            first, before = row - 1, words[row - 1]
            if changes and changes[-1][1] == row and len(changes[-1][2]) == 1:
                if len(changes[-1][2][0].form) > _LONGEST_COMPOUND:
                    continue
                first, _, [before] = changes.pop()
            form = before.form + words[row].form + words[row + 1].form
            changes.append((first, row + 2, [Word(form, before.start, words[row + 1].end)]))
    if not changes:
        return words
    mended: list[Word] = []
    done = 0
    for first, end, replacement in sorted(changes):
        mended += words[done:first] + replacement
        done = end
    return mended + words[done:]


def _cut_at_stop(word: Word, text: str) -> list[Word]:
    """Return the words and the stop of a sentence's end that lacks its space, or else nothing."""
    form, start, end = word
    match = _RUN_TOGETHER.fullmatch(form)
    if not match or text[start:end] != form or match[2] not in _OPEN_A_SENTENCE:
        return []
    if len(match[1]) < 3 and match[1] not in NEVER_IN_A_PHRASE:  # "np.all" is code
        return []
    stop = start + match.end(1)
    parts = [Word(match[1], start, stop), Word(".", stop, stop + 1), Word(match[2], stop + 1, end)]
    return parts if word_frequency(match[1]) > _COMMON_WORD / 10 else []


def _is_tokenised(text: str) -> bool:
    """Whether a tool has put spaces around every mark."""
    spaced = text.count(" , ") + text.count(" . ")
    if not spaced and len(text) < 300:  # a title shows it only by its want of capitals
        return text.islower() and "," not in text and text.count(" ") > 5 and ". " not in text
    return 2 * spaced > text.count(", ") + text.count(". ")


def _joins(before: Word, mark: Word, after: Word) -> bool:
    name = before.form
    if not (_PLAIN_WORD.fullmatch(name) and _PLAIN_WORD.fullmatch(after.form.replace(".", "", 1))):
        return False
    if mark.start - before.end > 1 or after.start - mark.end > 1 or mark.form not in ("-", "/"):
        return False
    if mark.form == "-":
        return "." not in after.form
    is_a_name = not name.islower() or word_frequency(name) < _COMMON_WORD or name == "http"
    return is_a_name and name.lower() not in MONTHS | UNITS
