"""English word classes, where a word's form or its neighbours are better evidence than the tagger.

A word's form gives it a class and perhaps a rule, which then looks at the words around it. So most
words cost one look-up.
"""

import re
from collections.abc import Callable, Sequence
from itertools import compress, count

from keyphrase_toolkit.runtime.memo import memoised
from keyphrase_toolkit.text import lexicon
from keyphrase_toolkit.text.grammar import word_lists as lists
from keyphrase_toolkit.text.lexicon import FUNCTION_WORDS, inflections, word_frequency
from keyphrase_toolkit.text.words import BREAK

# Classes beside those of `WordClass`.
VAGUE, POSSESSIVE, OF, VERSION = "v", "'", "o", "9"
GENERIC = "n"
"""A noun that says nothing without a modifier: "approach"."""
LABEL = "l"
"""A letter, a numeral or another word that belongs to the noun before it: "vitamin A"."""
LINK = "O"
"""The "of" or "and" inside a name or a term."""
DOT = "."
"""The full stop of an abbreviation inside a phrase: "E. coli"."""
ADVERB = "r"
"""One that may open a term: "minimally invasive surgery"."""
NEGATION = "!"
"""A word that may reverse the noun phrase after it, which `complaints` decides."""

_NOUNS, _NOMINAL = "NPn", "AGNPn"
_MARGIN = 3

_VERSION_NUMBER = re.compile(r"\d{1,2}(\.\d{1,2})?|\d{3}(\.\d{1,2})?")
_COINED_NAME = re.compile(
    r"[A-Za-z]+(\+\+|#)\d*|[a-z]+[A-Z]\w*|[A-Za-z]+[-/]?\d[\w.]*|[A-Z]+(_[A-Z\d]+)+|[A-Z]{2,}-\w*[A-Z]"
)
_NOT_A_TERM = re.compile(r"[\W\d_]*|\d+(st|nd|rd|th|s|am|pm|x|k|m)|'.*", re.IGNORECASE)
_NUMERAL = re.compile("I{1,3}|IV|VI{0,3}|IX|XI{0,2}", re.IGNORECASE)
_ACRONYM = re.compile("[A-Za-z]{2,7}")
_NAMED_WITH_AND = re.compile("[Tt]he [A-Z][a-z]+ and [A-Z][a-z]+")
_INITIALS = re.compile(r"[A-Z](\.[A-Z])+|St|Mt")
_RUN_AFTER_A_FUNCTION_WORD = re.compile("(?<=x)[AGNPvn]*[ANn](?![AGNPvnl])")
_OF_AND_A_NOUN = re.compile("o(?<=[NPn]o)[AGNPn]?[NPn](?![NPnl])")
_BEFORE_A_GENERIC_NOUN = re.compile("A(?<![NPn]A)(?=n(?![NPnl]))")
_NOT_BARE = ("s", "ion", "ment", "ing")  # a plural, or an action with its object
_RARE = 1e-5
_PLURAL = re.compile("[^isu]s$")
_OPENINGS = {"", ".", ":", "!", "?", BREAK}
_AFTER_A_GERUND = {".", ",", ";", ":", "?", "(", ")", BREAK, "is", "has", "can", *lists.PLAIN_VERBS}
_AFTER_A_NOUN = {".", ";", "?", "!", BREAK, "is", "was", "has", "of", "in", "on", "at", "with"}
_BEFORE_A_VERB = lexicon.word_set("is are was were be been am 'm not still keep keeps kept")
_NOUNS_AND_PASTS = lexicon.word_set("set cut split spread")
_AFTER_A_PAST = lexicon.word_set(
    "up out off down aside apart back forth by it them this these those"
)
_LONGEST_TITLE, _LONGEST_STEP = 45, 10

Rule = Callable[[list[str], list[str], int], None]
"""Takes the words, their classes and a word's number, and changes the classes around that word."""


def corrected(forms: Sequence[str], tagged: str) -> str:
    """Return a class for each word, from the tagger's."""
    if len(forms) == 1 and _class_by_form(forms[0], tagged) in "AGV":
        return "N"  # with no context, a heading is the best guess
    words, margin = [*[""] * _MARGIN, *forms, *"." * _MARGIN], "x" * _MARGIN
    looked_up = list(map(_by_form, zip(words, f"{margin}{tagged}{margin}", strict=False)))
    classes, rules = [kind for kind, _ in looked_up], [rule for _, rule in looked_up]
    for row in compress(count(), rules):
        rules[row](words, classes, row)  # type: ignore[misc]

    joined = "".join(classes)
    for match in _RUN_AFTER_A_FUNCTION_WORD.finditer(joined):
        if words[match.start() - 1].lower() in lists.DETERMINERS:
            _after_a_determiner(words, classes, *match.span())
    for match in _BEFORE_A_GENERIC_NOUN.finditer(joined):
        if words[match.start()].lower() in lists.LIGHT_ADJECTIVES:
            classes[match.start()] = VAGUE
    _link_terms(words, classes, joined)
    if len(forms) <= _LONGEST_TITLE and _is_a_foreign_title(forms):
        return "x" * len(forms)
    return "".join(classes[_MARGIN:-_MARGIN])


@memoised
def _by_form(form_and_tag: tuple[str, str]) -> tuple[str, Rule | None]:
    kind = _class_by_form(*form_and_tag)
    return kind, _rule_for(form_and_tag[0], kind)


def _class_by_form(form: str, tagged: str) -> str:
    lower = form.lower()
    if lower in ("'s", "of"):
        return OF if lower == "of" else POSSESSIVE
    if _NOT_A_TERM.fullmatch(form):
        return VERSION if _VERSION_NUMBER.fullmatch(form) else "x"
    if lower in lists.NEGATIONS:
        return NEGATION
    if lower in lists.NEVER_IN_A_PHRASE or lexicon.is_hesitation(lower):
        return "x"
    if form in lists.PLAIN_VERBS:
        return "V"
    if tagged != "P" and lower in lexicon.VAGUE_MODIFIERS:
        return VAGUE if tagged == "A" else "x"
    if tagged == "N" and lower in lists.GENERIC_NOUNS:
        return GENERIC
    if tagged not in "NAG" and (lower == ".net" or _COINED_NAME.fullmatch(form)):
        return "P"
    if tagged == "x" and lower.endswith("ly"):
        return ADVERB if word_frequency(lower) < _RARE and lower not in lists.DEGREES else "x"
    if tagged in "Vx" and _cannot_be_a_verb(lower):
        return "N"
    return tagged


def _cannot_be_a_verb(word: str) -> bool:
    """Whether a word is unknown, or is rare and has a plural but none of a verb's forms."""
    ending, base, plural, verb, _ = inflections(word)
    return ending in ("", "s") and base < _RARE and plural >= 0.05 * base and not verb


def _is_mostly_a_verb(word: str) -> bool:
    _, base, plural, verb, _ = inflections(word.lower())
    return verb > 0.15 * (base + plural) > 0


def _rule_for(form: str, kind: str) -> Rule | None:
    lower = form.lower()
    if lower in lists.DAYS or lower in lists.MONTHS:
        return _date if form.istitle() or lower not in lists.MONTHS_AND_WORDS else None
    if lower in lists.HEADINGS and form[0].isupper():
        return _heading
    if lower in lists.INSTRUCTIONS and form.istitle() and kind != "V":
        return _instruction
    if lower in lists.PERIODS or lower in lists.UNITS:
        return _unit
    if lower in lists.LABELLED_NOUNS or lower in lists.PARTS_OF_A_TEXT:
        return _labelled_noun
    if lower in lists.HONORIFICS and form.istitle():
        return _honorific
    if lower in lists.INSTITUTIONS and form.istitle():
        return _institution
    if lower in ("things", "vitro", "vivo", "situ", "silico", "down"):
        return _set_term
    if kind == "V" and form in _NOUNS_AND_PASTS:
        return _noun_or_past
    if form in ("[", "("):
        return _bracket if form == "[" else _acronym
    if _INITIALS.fullmatch(form):
        return _abbreviation
    if len(form) == 1 and form.isalpha():
        return None if form in "aI" else _letter
    if form.isupper():
        return _capitals
    if kind == "N" and form.islower() and _PLURAL.search(form) and _is_mostly_a_verb(form):
        return _plural_or_verb
    is_in_doubt = kind == "G" or (kind == "V" and "-" in form) or form.endswith("ing")
    return _participle if is_in_doubt and kind != "x" else None


def _date(words: list[str], classes: list[str], row: int) -> None:
    """A day or a month says when, but for one in a name: "Black Friday", "Sunday Times"."""
    before, after = words[row - 1], words[row + 1]
    opens_a_name = after.istitle() and classes[row + 1] in _NOUNS and words[row].istitle()
    is_a_surname = words[row].lower() in lists.MONTHS_AND_WORDS and classes[row - 1] == "P"
    if before.lower() in lists.BEFORE_A_HOLIDAY and words[row].lower() in lists.DAYS:
        classes[row - 1 : row + 1] = "P" + LABEL
    elif is_a_surname and words[row].istitle() and not after[:1].isdigit():
        classes[row] = "P"
    elif not opens_a_name:
        classes[row] = "x"
        if before.lower() in lists.BEFORE_A_PERIOD:
            classes[row - 1] = "x"
        if after in lists.PERIODS:
            classes[row + 1] = "x"


def _heading(words: list[str], classes: list[str], row: int) -> None:
    if words[row - 1] in _OPENINGS and words[row + 1] == ":":
        classes[row] = "x"


def _instruction(words: list[str], classes: list[str], row: int) -> None:
    """A sentence with no other verb opens with one: "Whisk eggs until pale."."""
    if words[row - 1] not in _OPENINGS or words[row + 1] in ("of", ":"):
        return
    for later in range(row + 1, min(row + _LONGEST_STEP, len(words))):
        if words[later] in lists.AUXILIARIES or classes[later] == "V":
            return
        if words[later] in (".", ",", "and", "until", "then", BREAK):
            # A lone line, such as "Heat transfer in pipes", is a title.
            if _has_sentences(words) or words[later] in ("until", "then"):
                classes[row] = "V"
            return


def _has_sentences(words: list[str]) -> bool:
    return len(words) > _LONGEST_TITLE or "." in words[: -_MARGIN - 1]


def _unit(words: list[str], classes: list[str], row: int) -> None:
    """After a number or a word such as "last", a unit or a period only measures."""
    before = words[row - 1].lower()
    if classes[row] not in _NOUNS and words[row] not in lists.UNITS:
        return
    if before in lists.BEFORE_A_PERIOD and words[row].lower() in lists.PERIODS:
        classes[row - 1 : row + 1] = "xx"
    elif classes[row - 1] in "D9" or before[-1:].isdigit() or before in lists.BEFORE_A_PERIOD:
        if words[row].islower():
            classes[row - 1 : row + 1] = "xx"
            if words[row + 1].endswith("ing") and classes[row + 2] in _NOUNS:
                classes[row + 1] = "G"  # "1 tsp baking soda"
    elif classes[row] == "N":
        classes[row] = GENERIC


def _labelled_noun(words: list[str], classes: list[str], row: int) -> None:
    """Join "type" to the "I" or the "2" after it, and drop "Table 2"."""
    noun, label, after = words[row].lower(), words[row + 1], words[row + 2]
    is_numbered = classes[row + 1] == VERSION or (label.isdigit() and noun in ("error", "code"))
    if noun in lists.PARTS_OF_A_TEXT:
        if label[0].isdigit() or (len(label) == 1 and label.isalpha()) or _NUMERAL.fullmatch(label):
            is_a_pointer = label not in "aI" and (classes[row - 1] != "A" or words[row].istitle())
            classes[row] = "x" if is_a_pointer else classes[row]
        return
    if label in ("a", "i", "I"):
        if label == "a":  # in a text without capitals, and after a noun that is never a verb
            is_label = noun in lists.LETTERED_NOUNS
        else:
            is_label = not _has_a_verb_after_i(words, classes, row + 1)
    elif is_numbered:  # "plan 3 trips" counts
        is_label = classes[row] != "V" and words[row + 2].lower() not in lists.PERIODS
    else:
        is_label = bool(_NUMERAL.fullmatch(label)) or (len(label) == 1 and label.isalpha())
    if is_label:
        is_generic = noun not in lists.LETTERED_NOUNS and words[row].islower() and noun != "error"
        classes[row : row + 2] = GENERIC if is_generic or noun in lists.RANKS else "N", LABEL
        if classes[row + 2] == "V" and not _is_mostly_a_verb(after) and not _is_past(after):
            classes[row + 2] = "N"


def _has_a_verb_after_i(words: list[str], classes: list[str], row: int) -> bool:
    """Whether "I" is the pronoun, as in "the class I took"."""
    after = words[row + 1].lower()
    if after in lists.VERBS_AFTER_I or after.startswith("'") or after.endswith("ly"):
        return True
    if after in FUNCTION_WORDS or _PLURAL.search(after) or classes[row + 1] != "V":
        return False
    has_a_determiner = not lists.DETERMINERS.isdisjoint(w.lower() for w in words[row - 3 : row - 1])
    return _is_past(after) or (has_a_determiner and classes[row + 2] != "V" and after != "study")


def _is_past(word: str) -> bool:
    return word.endswith("ed") or word in lists.IRREGULAR_PASTS


def _letter(words: list[str], classes: list[str], row: int) -> None:
    """A lone letter is a label after a noun, an initial before a full stop, or else a variable."""
    letter, before, after = words[row], words[row - 1], words[row + 1]
    if classes[row] == LABEL:
        return
    is_initial = after == "." and (letter.isupper() or classes[row - 1] not in _NOUNS)
    following = words[row + 2]
    if is_initial and following.islower() and word_frequency(following) < _RARE / 2:
        if following.isalpha() and len(following) > 3:  # "E. coli"
            classes[row : row + 3] = "P.N"
    elif is_initial and letter.isupper() and classes[row + 2] == "P" and before.istitle():
        if classes[row - 1] == "P":  # "John F. Kennedy"
            classes[row : row + 2] = "P."
    elif letter == "A":
        if classes[row - 1] in _NOUNS and not (after.istitle() and before.istitle()):
            classes[row] = "x" if before.isupper() and after.isupper() else LABEL
    elif letter.islower() and (before in "'’" or classes[row + 1] not in _NOUNS):
        classes[row] = "x"


def _abbreviation(words: list[str], classes: list[str], row: int) -> None:
    """Let a phrase run on from "U.S." or "St.", unless a sentence seems to start after it."""
    after, kind = words[row + 2], classes[row + 2]
    classes[row] = "P"
    if words[row + 1] == "." and (kind == "P" or (kind in _NOMINAL and after.islower())):
        classes[row + 1] = DOT


def _honorific(words: list[str], classes: list[str], row: int) -> None:
    name = row + 1 + (words[row + 1] == ".")
    if words[name].istitle() and (classes[name] == "P" or len(words[row]) <= 4):
        classes[row] = "x"
        if words[row - 1] in lists.BEFORE_AN_HONORIFIC:
            classes[row - 1] = "x"


def _institution(words: list[str], classes: list[str], row: int) -> None:
    """Keep "Bank of England" and "Food and Drug Administration" whole."""
    if words[row + 1] == "of" and words[row + 2].istitle() and classes[row + 2] in _NOMINAL:
        last = row + 2
        while words[last + 1].istitle() and classes[last + 1] in _NOMINAL:
            last += 1
        classes[row : row + 2] = "P", LINK
        classes[last] = "P"
        if classes[last + 1] in _NOMINAL and _is_past(words[last + 1]):
            classes[last + 1] = "V"
    elif _NAMED_WITH_AND.fullmatch(" ".join(words[row - 4 : row])):
        classes[row - 3 : row + 1] = "POPP"


def _set_term(words: list[str], classes: list[str], row: int) -> None:
    """Let a word that is else never in a phrase be in the few terms that have it."""
    word, before = words[row].lower(), words[row - 1].lower()
    if word == "things":
        if before == "of" and words[row - 2].lower() in ("internet", "web"):
            classes[row - 2 : row + 1] = "NOn"
    elif word == "down":
        classes[row] = "P" if words[row + 1].lower() == "syndrome" else classes[row]
    elif before in ("in", "ex"):
        classes[row - 1 : row + 1] = "A" + LABEL if classes[row + 1] in _NOMINAL else "xx"


def _bracket(words: list[str], classes: list[str], row: int) -> None:
    """One word in square brackets is an editor's note or a placeholder: "[sic]", "[Applause]"."""
    if words[row + 2] == "]" and not (words[row + 1].isupper() and len(words[row + 1]) < 6):
        classes[row + 1] = "x"


def _acronym(words: list[str], classes: list[str], row: int) -> None:
    """The words that an acronym in brackets spells are a noun phrase, whatever their tags."""
    if words[row + 2] != ")" or not _ACRONYM.fullmatch(short := words[row + 1]):
        return
    letters, start, kinds = short.removesuffix("s").lower(), row, ""
    while letters and words[start - 1][:1].isalpha():
        start -= 1
        word, kind = words[start].lower(), classes[start]
        initials = "".join(part[:1] for part in word.split("-"))
        if kinds and word in lists.LINKING_WORDS:
            kinds, letters = LINK + kinds, letters.removesuffix(word[0])
        elif word not in FUNCTION_WORDS and letters.endswith((initials, word[0])):
            letters = letters.removesuffix(initials if letters.endswith(initials) else word[0])
            kinds = (kind if kind in "NPnl" else "A" if kinds[:1].strip(LINK) else "N") + kinds
        else:
            return
    if not letters and kinds[0] != LINK:
        classes[start:row] = kinds


def _capitals(words: list[str], classes: list[str], row: int) -> None:
    """Capitals make "the WHO" a name, but not "do NOT click" or a heading in capitals."""
    before, form, after = words[row - 1 : row + 2]
    if classes[row] == LABEL or not form.isalpha() or words[row - 1] + after == "[]":
        return
    if any(word.isupper() and len(word) > 1 for word in (before, after)):
        return
    if form.lower() in FUNCTION_WORDS or form.lower() in lists.INFORMAL_WORDS:
        is_acronym = form in ("IT", "US", "WHO") or before.lower() in ("the", "a", "an", "(")
    else:
        is_acronym = classes[row] in "xD" or len(form) <= 4
    if is_acronym:
        classes[row] = "P"


def _plural_or_verb(words: list[str], classes: list[str], row: int) -> None:
    """Between two nouns it is the verb, for a plural seldom modifies: "Aspirin inhibits COX"."""
    if classes[row - 1] in "NPl" and classes[row + 1] in _NOMINAL and words[row + 1] != "based":
        classes[row] = "V"


def _noun_or_past(words: list[str], classes: list[str], row: int) -> None:
    """After a singular noun and with no object, it is the head: "the test set is small"."""
    before, form, after = words[row - 1 : row + 2]
    has_object = classes[row + 1] in _NOMINAL or after in lists.DETERMINERS or after[:1].isdigit()
    follows_a_noun = classes[row - 1] in "Nn" and not _PLURAL.search(before)
    if follows_a_noun and not has_object and after not in _AFTER_A_PAST:
        classes[row] = _class_by_form(form, "N")


def _participle(words: list[str], classes: list[str], row: int) -> None:
    """Tell a modifier ("distributed systems") and a gerund ("question answering") from a verb."""
    before, form, after = words[row - 1 : row + 2]
    kind, next_kind = classes[row : row + 2]
    if kind == "V" and "-" in form and next_kind in _NOUNS:
        classes[row] = "G"
    elif form.endswith("ing") and kind in "VG" and _is_gerund(before, form, after):
        classes[row] = "N"
    elif form.endswith("ing") and next_kind in "AG" and kind == "G":
        classes[row] = "V"  # "ranking social images" has an object
    elif form.endswith("ing") and next_kind in "AG" and kind in _NOUNS and before in ("", ".", ":"):
        classes[row] = "V"
    elif kind == "G" and form.islower() and before.lower() not in FUNCTION_WORDS:
        # A modifier seldom follows a plural or a name: "Shepherds sheared sheep".
        follows_a_name = classes[row - 1] == "P" and before.istitle() and form.endswith("ed")
        follows_a_plural = classes[row - 1] in _NOUNS and _PLURAL.search(before)
        if (follows_a_name or follows_a_plural) and form not in lists.AFTER_A_MODIFYING_NOUN:
            classes[row] = "V" if "-" not in form else kind


def _is_gerund(before: str, form: str, after: str) -> bool:
    """With no object, "question answering" names a thing; "users browsing" does not."""
    has_no_object = after in _AFTER_A_GERUND or ("-" in form and after in FUNCTION_WORDS)
    if before.endswith(("n't", "snt", "arent", "erent")) or before in _BEFORE_A_VERB:
        return False
    return has_no_object and not _PLURAL.search(before)


def _after_a_determiner(words: list[str], classes: list[str], first: int, end: int) -> None:
    last, after = words[end - 1 : end + 1]
    if classes[end - 1] == "A":
        # "In the estuary." needs a noun, and the tagger knows rare words only by their endings.
        if after in _AFTER_A_NOUN and word_frequency(last) < _RARE and not last.endswith("est"):
            classes[end - 1] = "N"
    elif end - first > 1 and last.islower():
        # In "a clay oven needs a floor", "a" rules out a plural, so "needs" is the verb.
        is_singular = words[first - 1].lower() in ("a", "an")
        has_object = is_singular and after in lists.DETERMINERS
        # "The door sticks." is a sentence, unless it is all the text, and so a title.
        is_a_sentence = words[first - 2] in _OPENINGS and after == "." and inflections(last).verb
        is_a_verb = has_object or (is_a_sentence and (is_singular or _has_sentences(words)))
        if (is_a_verb and _PLURAL.search(last)) or last in lists.IRREGULAR_PASTS:
            classes[end - 2 : end] = "N" if classes[end - 2] in "AG" else classes[end - 2], "V"


def _link_terms(words: list[str], classes: list[str], joined: str) -> None:
    """Nouns around "of" are a term if they recur, or are bare and singular: "burden of proof"."""
    first_rows: dict[str, int] = {}
    for match in _OF_AND_A_NOUN.finditer(joined):
        row, end = match.span()
        first = first_rows.setdefault(" ".join(words[row - 1 : end]).lower(), row)
        is_bare = joined[row - 1 : end] == "NoN" and joined[row - 2] not in _NOMINAL
        is_bare &= not (words[row - 1].endswith(_NOT_BARE) or words[row + 1].endswith("s"))
        if (first != row or is_bare) and words[row - 1].lower() not in lists.AMOUNTS:
            classes[first] = classes[row] = LINK


def _is_a_foreign_title(forms: Sequence[str]) -> bool:
    """Whether a title is in a neighbouring language, as that of a translated abstract may be."""
    foreign = sum(form in lists.FOREIGN_WORDS or form[:2] in ("l'", "d'") for form in forms)
    return foreign > 1 and forms[-1] != "." and lists.COMMONEST_WORDS.isdisjoint(forms)
