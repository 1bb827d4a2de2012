"""English word lists, stems and word frequencies, which the cutting of any text needs."""

import math
import re
import threading
from functools import cache
from typing import NamedTuple

import Stemmer

from keyphrase_toolkit.runtime.memo import memoised


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


FUNCTION_WORDS = word_set(
    """
    a an the this that these those each every either neither any some no all both another such
    other others own same several many much more most few fewer less least enough
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his
    himself she her hers herself it its itself they them their theirs themselves ones
    who whom whose which what whatever whichever whoever when where why how whether
    someone somebody something anyone anybody anything everyone everybody everything
    nobody nothing none
    am is are was were be been being do does did doing have has had having
    can cannot could may might must shall should will would not
    can't won't don't doesn't didn't isn't aren't wasn't weren't hasn't haven't hadn't
    couldn't shouldn't wouldn't n't 's 're 've 'll 'd 'm
    and or nor but if because although though while whereas unless until since so than as
    about above across after against along among amongst around at before behind below beneath
    beside besides between beyond by despite during except for from in into of off on onto out
    over per through throughout to toward towards under unlike up upon versus vs via with within
    without also again already always never ever often here there then thus hence therefore
    however moreover furthermore just only even very too quite rather yet
    etc et al e.g i.e eg ie cf please thanks hello hi dear regards
    """
)

VAGUE_MODIFIERS = word_set(
    """
    new novel various different certain particular possible previous recent existing proposed
    presented given following aforementioned corresponding resulting respective numerous
    additional further latter former so-called well-known state-of-the-art important interesting
    promising good better best excellent usual typical suitable appropriate entire
    popular great nice lovely amazing awesome wonderful fantastic terrible awful horrible weird
    main crucial useful powerful huge tremendous considerable substantial overall actual whole
    """
)
"""Adjectives that open a noun phrase without being part of the term."""

ASKING_WORDS = word_set("i me my ?")
"""What sets a post or a ticket apart from an article: its writer asks in their own voice."""

_HESITATION = re.compile("(?:(?:u+[hm]+|e+r+m*|a+h+|o+h+|h+m+|m+h+m*|mm+|huh)(?:-|$))+")

_IRREGULAR_PLURALS = {
    "analyses": "analysis", "bacteria": "bacterium", "children": "child", "corpora": "corpus",
    "crises": "crisis", "criteria": "criterion", "curricula": "curriculum", "feet": "foot",
    "diagnoses": "diagnosis", "fungi": "fungus", "geese": "goose", "hypotheses": "hypothesis",
    "indices": "index", "knives": "knife", "larvae": "larva", "matrices": "matrix", "men": "man",
    "mice": "mouse", "nuclei": "nucleus", "phenomena": "phenomenon", "shelves": "shelf",
    "spectra": "spectrum", "stimuli": "stimulus", "teeth": "tooth", "theses": "thesis",
    "vertices": "vertex", "wolves": "wolf", "women": "woman", "buses": "bus", "gases": "gas",
    "automata": "automaton", "thesauri": "thesaurus",
}  # fmt: skip
_BRITISH_SUFFIX = re.compile(r"isation(?=s?$)")
_INFLECTED = re.compile("(?![^aeiouy]+ing$)(.{2,}?)(ed|ing|es|(?<![isu])s)")

_STEMMER = Stemmer.Stemmer("english", 0)
_STEMMER_LOCK = threading.Lock()  # a Snowball stemmer keeps its work in progress inside itself


def is_hesitation(word: str) -> bool:
    """Whether a lower-case word is a sound such as "um" or "mm-hmm", however long drawn out."""
    return word != "err" and bool(_HESITATION.fullmatch(word))


def stem(word: str) -> str:
    """Return the stem of a lower-case word."""
    word = _IRREGULAR_PLURALS.get(word, word)
    word = _BRITISH_SUFFIX.sub("ization", word) if "isation" in word else word
    with _STEMMER_LOCK:
        return _STEMMER.stemWord(word)


@memoised
def word_frequency(word: str) -> float:
    """Return the share of general English text that is this word; 0 if it is unknown."""
    if word.isascii() and word.isalpha():  # the same as below, without cutting it into tokens
        listed = listed_frequencies().get(word.lower())
        return round(listed, math.floor(-math.log(listed, 10)) + 3) if listed else 0.0
    import wordfreq

    return wordfreq.word_frequency(word, "en")


class Inflections(NamedTuple):
    """How a word is inflected, and the frequencies of its base and of the base's regular forms."""

    ending: str
    base: float
    plural: float
    verb: float
    """The rarer of the forms in -ed and -ing."""
    adverb: float


@memoised
def inflections(word: str) -> Inflections:
    """Return what general English shows of a lower-case word: "unveils" has "unveiled"."""
    frequency = listed_frequencies().get
    ending, base = "", word
    if match := _INFLECTED.fullmatch(word):
        root, ending = match[1], match[2].removeprefix("e") if word[-1] == "s" else match[2]
        bases = [word[:-1], root] if ending == "s" else [f"{root}e", root]
        if root[-1] == "i":
            bases.append(f"{root[:-1]}y")
        elif root[-1] == root[-2]:
            bases.append(root[:-1])
        base = max(bases, key=lambda form: frequency(form, 0.0))
    root, soft = base.removesuffix("e"), f"{base[:-1]}i" if base[-1:] == "y" else base + base[-1:]
    past = frequency(f"{root}ed", 0.0) + frequency(f"{soft}ed", 0.0)
    gerund = frequency(f"{root}ing", 0.0) + frequency(f"{soft}ing", 0.0)
    plural = frequency(f"{base}s", 0.0) + frequency(f"{base}es", 0.0) + frequency(f"{soft}es", 0.0)
    adverb = frequency(f"{base}ly", 0.0) + frequency(f"{base}ally", 0.0)
    return Inflections(ending, frequency(base, 0.0), plural, min(past, gerund), adverb)


@cache
def listed_frequencies() -> dict[str, float]:
    """Return the unrounded frequency of each lower-case word of general English."""
    import wordfreq  # slow to import, and not needed by every command

    return wordfreq.get_frequency_dict("en", "best")  # as word_frequency asks, so it is loaded once
