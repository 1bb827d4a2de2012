"""A phrase's concept: its dictionary form, which its variants share in every document.

Stems cut off whatever ending they find. A concept undoes only what leaves the meaning alone:
number, letter case, spelling, possessives, accents and the way a compound is written.
"""

import gzip
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from keyphrase_toolkit.core.settings import CACHED_WORDS
from keyphrase_toolkit.text.languages import ENGLISH, Language, language_for
from keyphrase_toolkit.text.languages.chinese import HAN
from keyphrase_toolkit.text.lexicon import FUNCTION_WORDS, word_set


def phrase_concept(text: str, language: str = "en") -> str:
    """Return a phrase's dictionary form, which is the same string for all its variants.

    It is in lower case, but for an acronym that would then read as another word.

    Args:
        text: The phrase, in any case, number, spelling or hyphenation.
        language: The code or the name of its language.

    >>> phrase_concept("Tumour Data-Bases"), phrase_concept("tumor database")
    ('tumor database', 'tumor database')
    >>> phrase_concept("universities"), phrase_concept("universes")
    ('university', 'universe')
    >>> phrase_concept("réseaux sociaux", "fr")
    'réseau social'
    """
    found = language_for(language)
    return concept_of([word.form for word in found.split(text)], found)


def word_concept(form: str, language: Language = ENGLISH) -> str:
    """Return the concept of one word that stands alone; empty for a mark or a possessive ending.

    A phrase's concept is more than those of its words in a row: see `concept_of`.
    """
    return _concept((form,), language)


def english_letters(form: str) -> str:
    """Return the letters of an English word's concept, with no spaces. This is quicker to make."""
    parts = (
        (form,)
        if form.isascii() and form[1:].islower() and form.isalpha()
        else _parts_of(form, "en")
    )
    words = map(str.casefold, parts)
    return "".join([_american(_lemma(word)) if word.isalpha() else word for word in words])


def concept_of(forms: Iterable[str], language: Language = ENGLISH) -> str:
    """Return the concept of a phrase from its words and marks, as `Language.split` gives them."""
    return _concept(tuple(forms), language)


@lru_cache(CACHED_WORDS)
def _concept(forms: tuple[str, ...], language: Language) -> str:
    parts: list[str] = []
    for row, form in enumerate(forms):
        if form == "&" and 0 < row < len(forms) - 1:
            parts.append(_AND[language.code])
        elif form == "'s" and parts and _DECADE.fullmatch(parts[-1]):
            parts[-1] += "s"
        elif not (
            form in ("s", "S") and row > 1 and forms[row - 1] == "'"
        ):  # tokenised "Ohm ' s law"
            parts += _parts_of(form, language.code)
    if not parts:
        return ""
    if language.code == "en":
        return _english(parts)
    if language.code == "zh":
        return _chinese(parts, language)
    words = [part.casefold() for part in parts]
    return _german(words) if language.code == "de" else _romance(words, language)


# In every language

_AND = {"en": "and", "fr": "et", "de": "und", "es": "y", "zh": "和"}
_JOINTS = re.compile(r"[-‐−_/\s]+")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_INITIALS = re.compile(r"[^\W\d_](?:\.[^\W\d_])+")
_PLURAL_ACRONYM = re.compile(r"(?:(?<=[A-Z]{2})|(?<=[A-Z][a-z][A-Z]))s$")
_DECADE = re.compile(r"(?:\d\d)?\d0")
_ACCENT = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")
_LIGATURES = str.maketrans({"œ": "oe", "Œ": "OE", "æ": "ae", "Æ": "AE", "ø": "o", "Ø": "O"})
_GREEK_LETTERS = {letter: unicodedata.name(letter).split()[-1].lower() for letter in "αβγδεκσω"}


@lru_cache(CACHED_WORDS)
def _parts_of(form: str, code: str) -> tuple[str, ...]:
    """Return what stands between a word's hyphens, in its own case and in plain typography."""
    if form.startswith("'") or not _LETTER_OR_DIGIT.search(form):
        return ()
    form = unicodedata.normalize("NFKC", form)
    if code == "en":
        form = _without_accents(form)
    elif code == "fr":
        form = form.translate(_LIGATURES).replace("'", "'-")
    return tuple(
        part.replace(".", "").upper()
        if _INITIALS.fullmatch(part)
        else _GREEK_LETTERS.get(part.lower()) or _PLURAL_ACRONYM.sub("", part)
        for part in _JOINTS.split(form)
        if part
    )


def _without_accents(word: str) -> str:
    if word.isascii():
        return word
    plain = _ACCENT.sub("", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", plain).translate(_LIGATURES)


@cache
def _frequencies(code: str) -> dict[str, float]:
    import wordfreq  # slow to import, and not needed by every command

    return wordfreq.get_frequency_dict(code, "best")  # as wordfreq calls it, so it is built once


def _frequency(word: str, code: str = "en") -> float:
    return _frequencies(code).get(word, 0.0)


# English phrases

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


def _english(parts: Sequence[str]) -> str:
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
    return _parted(_american(_lemma(word))) if word.isalpha() else (word,)


# English number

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
        is_chance = not word.endswith("s") and _frequency(singular) < _frequency(word) / 30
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
    frequency = _frequency(word)
    if latin := _LATIN_ENDINGS.search(word):
        guesses = (word[: latin.start()] + ending for ending in _LATIN_SINGULARS[latin[0]])
        guess = max(guesses, key=_frequency)
        return guess if frequency < 2e-6 and _frequency(guess) > frequency / 8 else word
    for plural, endings in _PLURAL_ENDINGS:
        if match := plural.search(word):
            guess = max((word[: match.start()] + ending for ending in endings), key=_frequency)
            if word.endswith(("us", "is")):  # Latin or Greek, unless it is an acronym's plural
                return guess if len(word) <= 5 and _frequency(guess) > 2 * frequency > 0 else word
            if word.endswith("sses") and not _frequency(guess):
                return word[:-2]
            least = 2 * frequency if len(word) == 4 else frequency / 12
            return guess if _frequency(guess) >= least or frequency < 1e-7 else word
    return word


# English spelling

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
        if _frequency(american) < _frequency(british) / 5 > 2e-7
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
            if _frequency(respelt) >= _frequency(word) / 3 and respelt not in spellings:
                word = respelt
    return word


# English compounds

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
    frequency = max(_frequency(solid), _frequency(f"{solid}s"))
    if not frequency or second in _SUFFIXES or solid in FUNCTION_WORDS:
        return False
    rarer = min(_frequency(first), _frequency(second))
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
        return _frequency(part) >= 3e-7 and part not in FUNCTION_WORDS
    if len(part) < 4:
        return part in _SHORT_PARTS
    return part in _words() and _frequency(part) >= 4e-6 and part not in FUNCTION_WORDS


# French, Spanish and German

_PREPOSITIONS = {
    "fr": {"d'": "de", "du": "de", "des": "de", "au": "à", "aux": "à", "a": "à"},
    "es": {"del": "de", "al": "a"},
}
_ARTICLES = {"fr": word_set("le la les l'"), "es": word_set("el la los las")}
_ROMANCE_ENDINGS = {
    "fr": [("s", ""), ("x", ""), ("aux", "al"), ("aux", "ail")],
    "es": [("s", ""), ("es", ""), ("ces", "z")],
}
_MASS_PLURALS = {"donnée": "données", "dato": "datos"}
_ELIDED_DE = re.compile(r"\bde (?=[aeiouàâéèêîô])")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_GERMAN_NO_PLURALS = word_set("daten medien kosten eltern ferien leute")
_GERMAN_ENDING = re.compile("(?<=...)e[mnrs]?$")


@cache
def _lemmas(code: str) -> Mapping[str, str]:
    from simplemma.strategies.dictionaries import StreamDictionaryFactory

    return StreamDictionaryFactory().get_dictionary(code)


@cache
def _accented(code: str) -> dict[str, str]:
    """Map words as they are typed without accents to the commonest word that has them."""
    accented: dict[str, str] = {}
    for word, frequency in _frequencies(code).items():  # the commonest first
        if not word.isascii():
            plain = word.translate(_UMLAUTS) if code == "de" else _without_accents(word)
            if frequency > 3 * _frequency(plain, code):
                accented.setdefault(plain, word)
    return accented


def _with_accents(word: str, code: str) -> str:
    return _accented(code).get(word, word) if word.isascii() and len(word) > 3 else word


def _romance(words: Sequence[str], language: Language) -> str:
    """Make every word singular and keep its gender, so that adjectives still agree."""
    code = language.code
    forms: list[str] = []
    for word in words:
        if word not in language.function_words and word not in _PREPOSITIONS[code]:
            forms.append(_romance_singular(word, code))
        # "de l'image" is "des images", where the article is part of the preposition.
        elif not (forms and forms[-1] in language.function_words and word in _ARTICLES[code]):
            forms.append(_PREPOSITIONS[code].get(word, word) if forms else word)
    if forms[-2:-1] == ["de"]:
        forms[-1] = _MASS_PLURALS.get(forms[-1], forms[-1])
    concept = language.join(forms)
    return _ELIDED_DE.sub("d'", concept) if code == "fr" else concept


@lru_cache(CACHED_WORDS)
def _romance_singular(word: str, code: str) -> str:
    word = _with_accents(word, code)
    if len(word) < 4 or not word.endswith(("s", "x")):
        return word
    lemmas = _lemmas(code)
    lemma, frequency = lemmas.get(word), _frequency(word, code)
    if lemma == word or (lemma and frequency > 1e-4 and _frequency(lemma, code) < frequency / 30):
        return word  # a name may be the plural of a rare word by chance
    guesses = [
        _with_accents(word.removesuffix(plural) + singular, code)
        for plural, singular in _ROMANCE_ENDINGS[code]
        if word.endswith(plural)
    ]
    if lemma:
        # A Spanish plural may gain an accent or lose one.
        if _without_accents(lemma) in map(_without_accents, guesses):
            return lemma
        guesses = [guess for guess in guesses if guess in lemmas] or guesses
    guess = max(guesses, key=lambda guess: _frequency(guess, code))
    if guess.endswith("s") or (not lemma and word.endswith(("is", "us", "ss"))):
        return word
    return guess if _frequency(guess, code) >= frequency / 12 or frequency < 1e-7 else word


def _german(words: Sequence[str]) -> str:
    """Make nouns singular, and end adjectives as they do after "der", "die" or "das" alike."""
    function_words = language_for("de").function_words
    forms: list[str] = []
    for word, after in zip(words, [*words[1:], ""], strict=True):
        if word in function_words:
            forms.append("der" if word == "des" else word)
        else:
            forms.append(_german_form(word, bool(after) and after not in function_words))
    return " ".join(forms)


@lru_cache(CACHED_WORDS)
def _german_form(word: str, before_a_noun: bool) -> str:
    word = _with_accents(word, "de")
    if before_a_noun and (ending := _GERMAN_ENDING.search(word)):
        # Only an adjective has a form in -em.
        stem = word[: ending.start()]
        if (_german_lemma(f"{stem}em") or "").islower():
            return f"{stem}e"
    for _ in range(2):  # the dictionary gives some datives a plural for their lemma
        word = _german_singular(word)
    return word


def _german_singular(word: str) -> str:
    """A compound that the dictionary lacks is declined as its last part is."""
    for cut in (0, *range(3, len(word) - 3)):
        if word[cut:] in _GERMAN_NO_PLURALS:
            break
        if lemma := _german_lemma(word[cut:].capitalize()):
            return word[:cut] + lemma.casefold() if lemma[0].isupper() else word
        if not cut and _german_lemma(word):
            break
    return word


def _german_lemma(word: str) -> str | None:
    lemmas = _lemmas("de")
    found = (lemmas.get(spelling) for spelling in dict.fromkeys([word, word.replace("ss", "ß")]))
    return max(filter(None, found), key=lambda lemma: len(lemma.casefold()), default=None)


# Chinese


def _chinese(parts: Sequence[str], language: Language) -> str:
    """Write it in simplified characters, with any Latin words as English has them."""
    runs = (
        language.stem(run) if HAN.match(run) else _english(run.split())
        for part in re.findall(rf"{HAN.pattern}+|(?:(?!{HAN.pattern}).)+", " ".join(parts))
        if (run := part.strip())
    )
    return "".join(runs)
