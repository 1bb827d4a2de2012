"""The dictionary form of an English phrase: its number, its spelling and its compounds."""

import gzip
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from keyphrase_toolkit.core.settings import CACHED_WORDS
from keyphrase_toolkit.runtime.memo import memoised
from keyphrase_toolkit.text.concepts.spelling import frequency_of
from keyphrase_toolkit.text.lexicon import FUNCTION_WORDS, word_set

# Phrases

_OTHER_WORD_IN_CAPITALS = word_set(
    """
    us it who or as at in is am an all can no he me be do so if on per her
    pet ram sad map cat act stem soap rest arm ant cap ice gap raid spice swift fair
    """
)
_PLURAL_ALONE = word_set(
    "arms customs futures glasses securities savings manners spectacles humanities sales"
)
"""These mean something else than the singular, unless a word before them says what kind."""
_PLURAL_IN_FRONT = _PLURAL_ALONE | word_set("windows rights materials operations")
_PLURAL_AFTER = {
    "arms": word_set("nuclear small of"),
    "glasses": word_set("reading smart safety sun eye reality ar vr 3d prescription dark"),
    "windows": word_set("microsoft ms"),
    "states": word_set("united"),
    "nations": word_set("united"),
    "emirates": word_set("arab"),
    "relations": word_set("public international industrial"),
    "affairs": word_set("foreign current public"),
    "ages": word_set("middle"),
    "stokes": word_set("navier"),
}
_KINDS_OF_MEDIUM = word_set("porous culture growth elastic granular random interstellar nutrient")
_BY_CONTEXT = _PLURAL_IN_FRONT | {*_PLURAL_AFTER, "media", "aids"}


def english_concept(parts: Sequence[str]) -> str:
    if len(parts) == 1 and parts[0].isupper() and _needs_capitals(parts[0].lower()):
        return parts[0]
    words = [part.casefold() for part in parts]
    if "aids" in words:
        words = ["AIDS" if _is_the_disease(parts, row) else word for row, word in enumerate(words)]
    # A word that is joined or parted may have another form in its turn.
    for _ in range(4):
        words, before = _compounds_joined(_dictionary_forms(words)), words
        if words == before:
            break
    return " ".join(words)


def plain_concept(forms: Sequence[str]) -> str:
    """Return the concept if no word changes another's form, as in most phrases; else ""."""
    words = list(map(_plain_form, forms))
    return " ".join(words) if all(words) and not any(map(_is_compound, words, words[1:])) else ""


@memoised
def _plain_form(form: str) -> str:
    """Return the dictionary form of a word that has the same in every phrase; else ""."""
    if not (form.isascii() and form.isalpha() and form[1:].islower()):
        return ""
    words = _dictionary_form(lower := form.lower())
    is_settled = len(words) == 1 and _dictionary_form(words[0]) == words
    return words[0] if is_settled and _BY_CONTEXT.isdisjoint((lower, *words)) else ""


def _needs_capitals(word: str) -> bool:
    """Whether an acronym that stands alone would in lower case be another word, or a plural."""
    if word in _OTHER_WORD_IN_CAPITALS or word == "aids":
        return True
    return len(word) <= 5 and word.endswith("s") and word not in _words() and _lemma(word) != word


def _is_the_disease(parts: Sequence[str], row: int) -> bool:
    if parts[row].lower() != "aids":
        return False
    if parts[row].isupper() and not "".join(parts).isupper():
        return True
    if row == 0:
        return len(parts) > 1 and parts[1].lower() not in FUNCTION_WORDS
    return (before := parts[row - 1].lower()) == "hiv" or before in FUNCTION_WORDS


def _dictionary_forms(words: Sequence[str]) -> list[str]:
    forms: list[str] = []
    before = ""
    for word in words:
        if (word in _PLURAL_AFTER and before in _PLURAL_AFTER[word]) or (
            not before and word in (_PLURAL_IN_FRONT if words[1:] else _PLURAL_ALONE)
        ):
            forms.append(word)
        elif word == "media" and before in _KINDS_OF_MEDIUM:
            forms.append("medium")
        else:
            forms += _dictionary_form(word)
        before = word
    return forms


@lru_cache(CACHED_WORDS)
def _dictionary_form(word: str) -> tuple[str, ...]:
    if word == "AIDS" or word in FUNCTION_WORDS:
        return (word,)
    if numbered := _NUMBERED.fullmatch(word):
        return (word,) if _is_compound(*numbered.groups()) else numbered.groups()
    return _parted(american_singular(word)) if word.isalpha() else (word,)


def american_singular(word: str) -> str:
    return _american(_lemma(word))


# Number

_NO_PLURALS = word_set(
    """
    data media people opera stamina graffiti dice pence insignia regalia zirconia yttria agenda
    goods means clothes earnings premises proceedings remains surroundings belongings odds blues
    commons headquarters outskirts scissors trousers pants jeans shorts sunglasses eyeglasses
    shingles measles mumps rickets diabetes herpes rabies caries feces faeces bayes kubernetes
    grassroots pandas redis postgres jenkins alps philippines netherlands wales
    https mems sars mers ards pcos cmos nmos pmos dbms rdbms saas paas iaas ddos bios macos
    """
)
_COUNTED_IN_ICS = word_set(
    """
    topic metric heuristic characteristic clinic critic fabric plastic ceramic epidemic pandemic
    antibiotic probiotic prebiotic anesthetic anaesthetic analgesic antipsychotic diuretic narcotic
    cosmetic comic lyric mosaic relic rubric tactic logic classic academic alcoholic diabetic
    medic paramedic skeptic sceptic republic picnic mnemonic harmonic geodesic conic quadric
    schematic generic catholic hispanic fanatic mimic tonic therapeutic demographic infographic
    """
)
"""Any other noun in -ics names a field, and is no plural."""
_LIKELIER_SINGULARS = {
    "leaves": "leaf",
    "axes": "axis",
    "algae": "alga",
    "telecommunications": "telecommunication",
    "billions": "billion",
    "writings": "writing",
    "oxen": "ox",
    "mitochondria": "mitochondrion",
}
# Most words of three letters that end in -s are acronyms of their own.
_LIKELIER_SINGULARS |= {f"{word}s": word for word in ("ad", "cd", "id", "pc", "tv", "ui")}
_IRREGULAR_ENDINGS = ("men", "ves", "a", "ae", "i", "ices", "ses", "children", "people")
_PLURAL_ENDINGS = [
    (re.compile(plural), singulars)
    for plural, singulars in [
        ("(?<=..)ies$", ("y", "ie")),
        ("(?<=..)ses$", ("se", "sis", "s")),
        ("(?:(?<=[xzo])|(?<=[cs]h))es$", ("", "e")),
        ("(?<!s)s$", ("",)),
    ]
]
_LATIN_ENDINGS = re.compile("(?<=....)(?:ae|(?<=[lc])i|(?<=[dlrn]i)a|(?<=hedr)a|(?<=om)ata|ices)$")
_LATIN_SINGULARS = {"ae": ("a",), "i": ("us",), "a": ("um", "on"), "ata": ("a",), "ices": ("ex",)}


@cache
def _lemma_table() -> str:
    """Return LemmInflect's table, in lines of "form,class,lemma/lemma".

    It is read as a file, since importing the package imports spaCy, which takes seconds.
    """
    spec = find_spec("lemminflect")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("No module named 'lemminflect'", name="lemminflect")
    table = Path(spec.origin).parent / "resources" / "lemma_lu.csv.gz"
    return gzip.decompress(table.read_bytes()).decode()


@cache
def _words() -> frozenset[str]:
    return frozenset(re.findall(r"\n([a-z]+),", _lemma_table()))


def is_dictionary_word(word: str) -> bool:
    """Return whether English has this lower-case word as a plain one, and not only as a name."""
    return word in FUNCTION_WORDS or word in _words()


@cache
def _singulars() -> dict[str, str]:
    """Map each plural, and each noun or name that only looks like one, to its singular."""
    table = _lemma_table()
    names = {name.lower(): name.lower() for name in re.findall(r"\n([A-Z]\w+s),noun,\1\b", table)}
    nouns = re.findall(r"\n([a-z]+),noun,(?:(?<=s,noun,)|(?!\1\b))([a-z]+)(?=[/\n])", table)
    return names | dict(nouns) | _LIKELIER_SINGULARS


def _lemma(word: str) -> str:
    if word in _NO_PLURALS or word.endswith(("series", "species")):
        return word
    if word.endswith("ics") and len(word) > 5:
        is_counted = any(word[cut:-1] in _COUNTED_IN_ICS for cut in (0, *_prefix_ends(word)))
        is_a_field = word.endswith("metrics") and word != "metrics"
        return word[:-1] if is_counted and not is_a_field else word
    if singular := _singulars().get(word):
        # The table also has words that are a rare noun's plural only by chance.
        is_chance = not word.endswith("s") and frequency_of(singular) < frequency_of(word) / 30
        return word if is_chance and word not in _LIKELIER_SINGULARS else singular
    if not word.endswith(("s", *_IRREGULAR_ENDINGS)) or len(word) <= 3:
        return word
    if word in _words():
        return word if not word.endswith("s") else _guessed_singular(word)
    for cut in range(2, len(word) - 3):
        first, last = word[:cut], word[cut:]
        if last in _singulars() and (
            first in _PREFIXES or (min(cut, len(last) - 1) > 3 and first in _words())
        ):
            return first + _lemma(last)
    return _guessed_singular(word)


def _guessed_singular(word: str) -> str:
    """Return the singular of a word that the table lacks, by its ending and by frequencies."""
    frequency = frequency_of(word)
    if latin := _LATIN_ENDINGS.search(word):
        guesses = (word[: latin.start()] + ending for ending in _LATIN_SINGULARS[latin[0]])
        guess = max(guesses, key=frequency_of)
        return guess if frequency < 2e-6 and frequency_of(guess) > frequency / 8 else word
    for plural, endings in _PLURAL_ENDINGS:
        if match := plural.search(word):
            guess = max((word[: match.start()] + ending for ending in endings), key=frequency_of)
            if word.endswith(("us", "is")):  # Latin or Greek, unless it is an acronym's plural
                return guess if len(word) <= 5 and frequency_of(guess) > 2 * frequency > 0 else word
            if word.endswith("sses") and not frequency_of(guess):
                return word[:-2]
            least = 2 * frequency if len(word) == 4 else frequency / 12
            return guess if frequency_of(guess) >= least or frequency < 1e-7 else word
    return word


# Spelling

_NO_MERE_SPELLINGS = word_set("tonne prologue philtre groyne louvre busing pummelling")
_BRITISH_SUFFIX = re.compile(r"(?<=...[^aeiou]i)s(?=ation(?:al)?$)")
_BRITISH_LETTERS = [
    (re.compile(british), american)
    for british, american in [
        (r"(?<=....[iy])s(?=(?:e|ed|er|ing|able|ability)$)", "z"),
        (r"(?<=h)ae(?=m)|(?<=p)ae(?=d)|ae(?=mi[ac]$|sthe)|^oe(?=[ds])|(?<=[hn])oe(?=a)", "e"),
        (r"(?<=..[bdimnpv]o)u(?=r(?:$|al|ed|ing|less|hood|ful|is|ig))|(?<=colo)u(?=r)", ""),
        (r"(?<=sul)ph", "f"),
        (r"(?:(?<=met)|(?<=lit)|(?<=fib)|(?<=cent))re$", "er"),
    ]
]
_ALWAYS_ISE = re.compile(
    "(?:(?:per|pro|ad|re|ele|de)v|(?:ex|in|er|re|on)c|pr|rom|ert|nch|[aouw])is[aei]"
)
_MAY_BE_BRITISH = re.compile("[iy]s[aei]|[ao]e|our|sulph|re$")


@cache
def _spellings() -> dict[str, str]:
    """Map British spellings to American ones, or the reverse where few write the American."""
    from breame.data.spelling_constants import BRITISH_ENGLISH_SPELLINGS

    return dict(
        (american, british)
        if frequency_of(american) < frequency_of(british) / 5 > 2e-7
        else (british, american)
        for british, american in BRITISH_ENGLISH_SPELLINGS.items()
        if british not in _NO_MERE_SPELLINGS and not british.endswith("s")
    )


def _american(word: str) -> str:
    """Return the one spelling that stands for a word's British and American ones."""
    spellings = _spellings()
    if word in spellings:
        return spellings[word]
    if word.endswith("s") and word[:-1] in spellings:  # the name of a field
        return spellings[word[:-1]] + "s"
    for cut in _prefix_ends(word):
        if len(word) - cut > 4 and word[cut:] in spellings:
            return word[:cut] + spellings[word[cut:]]
    if _MAY_BE_BRITISH.search(word) and not (
        word in _NO_MERE_SPELLINGS or _ALWAYS_ISE.search(word)
    ):
        word = _BRITISH_SUFFIX.sub("z", word)
        for british, american in _BRITISH_LETTERS:
            respelt = british.sub(american, word)
            if frequency_of(respelt) >= frequency_of(word) / 3 and respelt not in spellings:
                word = respelt
    return word


# Compounds

_PREFIXES = word_set(
    """
    non pre re co un de anti semi multi sub inter intra micro nano bio neuro hyper pseudo quasi
    ultra cyber electro geo hydro immuno meta poly psycho socio spatio tele thermo bi tri macro
    """
)
"""These are no words, so they are always joined to the next."""
_WORDS_AND_PREFIXES = word_set("auto counter extra mid mini photo post pro radio stereo super")
"""These are joined to the next word if anybody writes the two as one."""
_SHORT_PARTS = word_set("web use run end map set big new air low key box net tag log bit app")
_NAME_PARTS = word_set("de co")
_OTHER_WORD_WHEN_SOLID = word_set("recover recreation resign resort reform resent relay unionized")
_PARTICLES = word_set("up down in out on off over under")
_SUFFIXES = word_set(
    """
    able ability age ally ant ate ent ess ion ice ism ist ive let less ling ness ship ted
    tic ting son ton ward led red ring king ping sing wing
    """
)
_ELECTRONIC = word_set(
    "mail book commerce learning health government business cigarette reader sport bike scooter"
)
_LETTER_FIRST = word_set("xray tshirt tcell bcell kmeans ngram btree pvalue ttest qlearning")
_NUMBERED = re.compile(r"([a-z]+)(\d{1,3})")


def _prefix_ends(word: str) -> list[int]:
    return [cut for cut in range(2, min(len(word), 8)) if word[:cut] in _PREFIXES]


def _compounds_joined(words: Sequence[str]) -> list[str]:
    joined: list[str] = []
    for word in words:
        while joined and _is_compound(joined[-1], word):
            word = joined.pop() + word
        joined.append(word)
    return joined


@lru_cache(CACHED_WORDS)
def _is_compound(first: str, second: str) -> bool:
    """Whether two words are written as one, whichever way the text has them."""
    solid = first + second
    if not solid.isalpha():
        if second == "d":
            return first.isdigit()
        is_code = len(first) < 3 or (len(first) < 5 and first not in _words())
        numbered = second.isdigit() and _NUMBERED.fullmatch(solid)
        return bool(numbered) and first.isalpha() and is_code and first not in FUNCTION_WORDS
    if first in _PREFIXES:
        if second in FUNCTION_WORDS or len(second) < 3 or solid in _OTHER_WORD_WHEN_SOLID:
            return False
        return second.islower() and (first not in _NAME_PARTS or second in _words())
    if first == "e":
        return second in _ELECTRONIC
    frequency = max(frequency_of(solid), frequency_of(f"{solid}s"))
    if not frequency or second in _SUFFIXES or solid in FUNCTION_WORDS:
        return False
    rarer = min(frequency_of(first), frequency_of(second))
    if first in FUNCTION_WORDS or second in FUNCTION_WORDS:
        if min(len(first), len(second)) > 3 and frequency > 1e-6:
            return True
        rarer /= 20  # a solid compound with a particle is never parted
        is_particle = second in _PARTICLES or (first in _PARTICLES and first != "in")
        if not is_particle or min(len(first), len(second)) < 2 or len(solid) < 5:
            return False
        if second in ("in", "on") and first not in ("log", "plug", "add", "check", "sign"):
            return False
    elif min(len(first), len(second)) < 3:
        return len(first) == len(second) == 2 and frequency > rarer / 3 and solid not in _words()
    elif first in _WORDS_AND_PREFIXES:
        return True
    elif first == "self" or not (second in _words() or len(second) < 4 or len(second) > 6):
        rarer *= 50  # the words of a name are rare apart, and so is the name as one word
    elif frequency < 4e-7:
        rarer *= 2.5
    # The list of frequencies also holds slips and hashtags, which are rare beside their parts.
    return solid in _words() or frequency >= rarer / 250


def _parted(word: str) -> tuple[str, ...]:
    """Return the two words of a solid compound that is mostly written open, or else the word."""
    if word in _LETTER_FIRST:
        return word[0], word[1:]
    words = _words()
    if len(word) < 7 or word in words or any(word[cut:] in words for cut in _prefix_ends(word)):
        return (word,)
    for cut in range(len(word) - 3, 2, -1):
        first, second = word[:cut], word[cut:]
        if _may_be_parted(first, second):
            return (word,) if _is_compound(first, second) else (first, second)
    return (word,)


def _may_be_parted(first: str, second: str) -> bool:
    if not (_is_plainly_a_word(first) and _is_plainly_a_word(second)):
        return False
    is_a_suffix = second in _SUFFIXES or second in ("man", "like", "wise")
    return not is_a_suffix and _lemma(first) == first


def _is_plainly_a_word(part: str) -> bool:
    """The shorter a run of letters is, the likelier it is to stand in a name by chance."""
    if len(part) > 6:
        return frequency_of(part) >= 3e-7 and part not in FUNCTION_WORDS
    if len(part) < 4:
        return part in _SHORT_PARTS
    return part in _words() and frequency_of(part) >= 4e-6 and part not in FUNCTION_WORDS
