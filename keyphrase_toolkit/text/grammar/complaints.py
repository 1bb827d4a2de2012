"""English phrases that are more than nouns: complaints, and noun phrases with their negation.

Their words get these classes, in capitals or, where the phrase is a weak candidate, in lower case:

    C  a word of a complaint, which takes the noun phrase after it as its object
    S  a word of a complaint that needs the noun phrase before it as its subject
    K  a negation of the noun phrase after it, or the article between them

"j" is the determiner of a complaint's object, and "b" links a complaint to its subject. "J" carries
a negation on to another noun phrase.
"""

import re
from collections.abc import Sequence

from keyphrase_toolkit.text.grammar.corrections import NEGATION
from keyphrase_toolkit.text.grammar.word_lists import (
    DETERMINERS,
    NEGATED_BE,
    NEGATED_DO,
    NEVER_IN_A_PHRASE,
)
from keyphrase_toolkit.text.lexicon import word_set

NEGATING, COMPLAINING = "Kk", "CSK"

FAULTS = word_set(
    """
    overpriced expensive pricey broken damaged defective faulty cracked scratched dented torn bent
    flimsy fragile leaky wobbly loose rusty stained dirty filthy smelly mouldy moldy stale soggy
    bland greasy burnt rotten spoiled expired noisy loud cramped outdated rude slow sluggish laggy
    buggy glitchy blurry grainy muffled tinny choppy frozen stuck blocked locked suspended missing
    delayed cancelled canceled declined rejected corrupted confusing misleading clunky bulky itchy
    useless counterfeit offline inaccurate incorrect incomplete incompatible inconsistent
    uncomfortable unusable unreliable unresponsive unhelpful unfriendly unprofessional unstable
    unavailable unreadable unsafe inedible overcharged overcooked undercooked overbooked
    overcrowded understaffed underpowered double-charged double-billed double-booked hacked
    """
)
"""Adjectives and participles that are complaints by themselves."""
FAILURES = word_set(
    """
    crashes crashed crashing freezes froze freezing hangs lags lagging leaks leaked leaking
    overheats overheated overheating disconnects disconnected disconnecting drains drained draining
    flickers flickering rattles squeaks stalls stutters fails failed failing broke breaks died dies
    snapped ripped shrank peeled jams jammed
    """
)
"""Verbs that are complaints together with their subject."""
_NEED_NO_SUBJECT = ("crash", "freez", "overheat", "leak", "lag", "disconnect", "flicker")
_PHRASAL = word_set(
    """
    fell-apart falls-apart falling-apart fell-off falls-off came-off came-apart locked-out
    logged-out kicked-out timed-out times-out timing-out cuts-out drops-out ripped-off wore-out
    broke-down shuts-down shuts-off runs-small runs-large gets-hot
    """
)
_BILLED = word_set("charged billed debited deducted invoiced paid booked taken shipped")
_WRONGLY = word_set("twice double wrongly incorrectly again extra")
_ARRIVED = word_set("arrived arrives came delivered shipped")
_REPEATS = word_set("keeps keep kept stopped stops quit")
_HARD_TO = word_set("hard difficult impossible")
_FAILS_TO = word_set("unable failed fails refuses refused")
_AUXILIARIES = word_set("do does did can could will would has have had")
_BETWEEN = word_set(
    "even still really ever always very too so that as at all be been being get getting yet quite"
    " actually properly fully able seem to"
)
_PARTICLES = word_set("in on off up out down back through")
_TAKE_A_PARTICLE = word_set(
    "log logging sign signing check turn turning switch power boot start show showing set shut pick"
    " wake opt go going get hold heat"
)
# Negated, these tell of the writer and not of a fault.
_MENTAL = word_set(
    """
    know think want mean mind care believe remember understand say tell wait trust like need agree
    expect imagine feel bother worry guess wish decide thought knew seen heard sure only just bad
    matter complain beat going gonna be felt had coming possible necessarily merely
    """
)
_NEED_AN_OBJECT = word_set(
    "have get got getting having making doing do make"
    " find see use fix take give put go reach try let seem look figure"
)
_NEED_NO_OBJECT = word_set("sync load connect open start charge print boot update install play fit")
_PRONOUNS = word_set("it them this that him her me us you anyone anything one")
_NOT_A_NEGATION = word_set("longer one doubt matter wonder idea more less")
_CLAUSE_ENDS = word_set(", . ; : ! ? ¶ and but because so since after when")
_SIGNS = word_set("sign signs evidence history trace traces risk indication")
_LIST = re.compile("(?:x{1,2}[AGNPnvl]+)+")
_AFTER_A_NOUN = word_set("safe friendly proof resistant compatible free accessible")
_LATE = word_set("late cold open empty dead wet")
_OF_THE_WRITER = word_set("trying using going doing thinking looking wondering reading coming")

_NEGATING = NEGATED_DO | NEGATED_BE | word_set("not never no without hardly")
_OPENING_WORDS = (
    _NEGATING | FAULTS | FAILURES | _BILLED | _ARRIVED | _REPEATS | _HARD_TO | _FAILS_TO
).union(["too"], (pair.partition("-")[0] for pair in _PHRASAL))
_NEGATED_PHRASE = re.compile("[AGNPnvl.]*[NPnl]")
_LINKING_VERBS = word_set("is are was were has have had got gets feels felt seems looks")
_LINKS = _LINKING_VERBS | word_set(
    "been being still now also already so very really way far completely totally extremely"
)
_MARGIN = 6

Complaint = tuple[int, int, str]
"""The number of its first word and of the one after its last, and "C" or "S"."""


def mark_complaints(forms: Sequence[str], tagged: str, *, weak: bool) -> str:
    """Return the classes with those of complaints written over them."""
    words = [*"." * _MARGIN, *map(str.lower, forms), *"." * _MARGIN]
    classes = ["x"] * _MARGIN + list(tagged) + ["x"] * _MARGIN
    done = 0
    for row, word in enumerate(words):
        if word in _OPENING_WORDS and row >= done:
            find = _negated_verb if word in _NEGATING or word in _FAILS_TO else _fault
            if found := find(words, classes, row):
                start, done, kind = found
                start += classes[start] in "CcSs"
                classes[start:done] = (kind.lower() if weak else kind) * (done - start)
                if kind == "C" and not weak:
                    _link_to_the_subject(words, classes, start)
                if kind == "C" and _takes_the_determiner(words, classes, done):
                    classes[done] = "j"
                if words[done - 1] in ("have", "include", "offer", "support"):
                    _negate_the_object(classes, start, done)
    return "".join(classes[_MARGIN:-_MARGIN])


def mark_negations(forms: Sequence[str], classes: str, *, weak: bool) -> str:
    """Return the classes with each negation joined to the noun phrase that it reverses."""
    if NEGATION not in classes:
        return classes
    marked, words = list(classes.replace(NEGATION, "x")), [*forms, ".", ".", "."]
    row = -1
    while (row := classes.find(NEGATION, row + 1)) >= 0:
        start = row + 1 + (words[row + 1].lower() in ("a", "an", "any"))
        match = _NEGATED_PHRASE.match(classes, start, start + 2 * _MARGIN)
        if not match or words[start].lower() in _NOT_A_NEGATION:
            continue
        is_weak = weak and words[row].lower() != "non"
        marked[row:start] = ("k" if is_weak else "K") * (start - row)
        end = match.end()
        if words[end] == "or" or (words[end] == "of" and words[end - 1].lower() in _SIGNS):
            marked[end] = "J"
        elif words[end] == ",":  # "no fever, cough or rash"
            listed = _LIST.match(classes, end, end + 3 * _MARGIN)
            links = [words[i] for i in range(*listed.span()) if classes[i] == "x"] if listed else []
            if "or" in links and set(links[: links.index("or")]) == {","}:
                last = _NEGATED_PHRASE.match(classes, forms.index("or", end) + 1)
                stop = last.end() if last else end
                marked[end:stop] = "x" * (stop - end)
    return "".join(marked)


def _link_to_the_subject(words: list[str], classes: list[str], start: int) -> None:
    """In "my account is still locked", mark the words between the noun and the complaint."""
    first = start
    while first > start - 3 and words[first - 1] in _LINKS:
        first -= 1
    if classes[first - 1] in "NP" and words[first] in _LINKING_VERBS:
        classes[first:start] = "b" * (start - first)


def _negate_the_object(classes: list[str], start: int, end: int) -> None:
    """In "doesn't have a charger" it is the charger that is denied, so it is no phrase alone."""
    end += classes[end] == "j"
    if classes[end] in "AGNPnv":
        classes[start:end] = ("K" if classes[start] == "C" else "k") * (end - start)


def _negated_verb(words: list[str], classes: list[str], row: int) -> Complaint | None:
    """Find "can't log in", "not waterproof", "no longer charges" and "unable to print"."""
    word, start, verb = words[row], row, row + 1
    if word == "no" or word in _FAILS_TO:
        if words[verb] != ("longer" if word == "no" else "to"):
            return _fault(words, classes, row) if word in FAILURES else None
        verb += 1
    elif word in ("without", "hardly") or words[verb] in ("to", "merely", "simply"):
        return None
    elif word == "not" and words[row - 1] in _AUXILIARIES:
        start -= 1
    while verb < row + 3 and words[verb + 1] not in DETERMINERS:
        if words[verb] not in _BETWEEN and not (words[verb][-2:] == "ly" and classes[verb] in "xr"):
            break
        if words[verb].startswith("get") and not words[verb + 1].endswith("ed"):
            break
        verb += 1
    head, end = words[verb], verb + 1
    follows_be = words[start] in NEGATED_BE or words[start] == "not"
    if head in _MENTAL or not head[0].isalpha() or (head in NEVER_IN_A_PHRASE and head != "have"):
        return None
    if follows_be and words[end] in _AFTER_A_NOUN:  # "not dishwasher safe"
        return start, end + 1, "C"
    if follows_be and not head.endswith(("ing", "ed")) and classes[verb] != "V":
        is_predicate = classes[end] not in "AGNPn" and (classes[verb] in "Av" or head == "worth")
        return (start, end, "C") if is_predicate or head in FAULTS else None
    if head in _TAKE_A_PARTICLE and words[end] in _PARTICLES:
        return start, end + 1, "C"
    if head == "work" or head in _NEED_AN_OBJECT:
        object_at = end + (words[end] in DETERMINERS)
        if head != "work" and _NEGATED_PHRASE.match("".join(classes[object_at : object_at + 4])):
            return start, end, "C"
        if head == "work" and classes[start - 1] in "NPl":
            return start, end, "S"
        classes[verb] = "V"
        return None
    return None if words[end] in _PRONOUNS and words[start] != "never" else (start, end, "C")


def _fault(words: list[str], classes: list[str], row: int) -> Complaint | None:
    """Find "charged twice", "keeps crashing", "too loud", "overpriced" and "battery drains"."""
    before, word, after, later = words[row - 1 : row + 3]
    if _is_negated(words, row):
        return None
    if word in _BILLED and (after in _WRONGLY or (after in ("me", "us") and later in _WRONGLY)):
        return row, row + 2 + (after not in _WRONGLY), "C"
    if word in _BILLED and before in _WRONGLY:
        return row - 1, row + 1, "C"
    if word in _REPEATS and after.endswith("ing") and after not in NEVER_IN_A_PHRASE:
        if after in _OF_THE_WRITER:
            return None
        has_more = later in _PARTICLES and after != "working" and classes[row + 3] in "x!"
        has_more &= words[row + 3] not in DETERMINERS
        return row, row + 2 + (has_more or (after == "getting" and later.endswith("ed"))), "C"
    if f"{word}-{after}" in _PHRASAL or (word in _ARRIVED and (after in FAULTS or after in _LATE)):
        return row, row + 2, "C"
    if word == "too" and classes[row + 1] in "Av" and after not in _MENTAL:
        return row, row + 2, "C"
    if word in _HARD_TO and after == "to" and classes[row + 2] == "V" and later not in _MENTAL:
        return row, row + 3 + (later in _TAKE_A_PARTICLE and words[row + 3] in _PARTICLES), "C"
    is_attribute = classes[row + 1] in "NPn" and classes[row] != "V"
    if word in FAULTS and not is_attribute and after not in DETERMINERS:
        return row, row + 1, "C"
    if word in FAILURES and not is_attribute and after not in DETERMINERS:
        if classes[row - 1] in "NPl":
            return row, row + 1, "S"
        if classes[row] == "V" and word.startswith(_NEED_NO_SUBJECT):
            return row, row + 1, "C"
    return None


def _is_negated(words: list[str], row: int) -> bool:
    """Whether its clause has a negation before it: "I don't think it is overpriced"."""
    for word in reversed(words[row - _MARGIN : row]):
        if word in _CLAUSE_ENDS:
            return False
        if word in _NEGATING:
            return True
    return False


def _takes_the_determiner(words: list[str], classes: list[str], row: int) -> bool:
    """Whether the verb before this word is incomplete without the object that it opens."""
    verb = words[row - 1]
    if words[row] not in DETERMINERS or words[row] in ("no", "each", "every"):
        return False
    is_whole = verb in _NEED_NO_OBJECT or verb in _PARTICLES or verb in _WRONGLY
    negated = not _NEGATING.isdisjoint(words[row - 4 : row]) or words[row - 3] in _FAILS_TO
    repeated = words[row - 2] in _REPEATS and not verb.startswith(("work", *_NEED_NO_SUBJECT))
    return (
        (negated or repeated)
        and not is_whole
        and words[row - 2] != "never"
        and classes[row + 1] in "AGNPnv"
    )
