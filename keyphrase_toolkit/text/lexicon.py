"""English word lists, stems and word frequencies, which the cutting of any text needs."""

import re
import threading
from functools import lru_cache

import Stemmer

from keyphrase_toolkit.core.settings import CACHED_WORDS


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
    """
)
"""Adjectives that open a noun phrase without being part of the term."""

ASKING_WORDS = word_set("i me my ?")
"""What sets a post or a ticket apart from an article: its writer asks in their own voice."""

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

_STEMMER = Stemmer.Stemmer("english", 0)
_STEMMER_LOCK = threading.Lock()  # a Snowball stemmer keeps its work in progress inside itself


def stem(word: str) -> str:
    """Return the stem of a lower-case word."""
    word = _BRITISH_SUFFIX.sub("ization", _IRREGULAR_PLURALS.get(word, word))
    with _STEMMER_LOCK:
        return _STEMMER.stemWord(word)


@lru_cache(CACHED_WORDS)
def word_frequency(word: str) -> float:
    """Return the share of general English text that is this word; 0 if it is unknown."""
    import wordfreq  # slow to import, and not needed by every command

    return wordfreq.word_frequency(word, "en")
