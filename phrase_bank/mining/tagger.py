"""Word classes: by the small tagger that ships with kptk, or by any spaCy pipeline."""

import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain, islice
from typing import Any

import numpy as np

from keyphrase_toolkit.core.errors import ModelError, first_line, spelled
from keyphrase_toolkit.core.packages import missing_packages_named
from keyphrase_toolkit.text.grammar.base import WordClass
from keyphrase_toolkit.text.languages import ENGLISH, SUPPORTED, Language
from keyphrase_toolkit.text.words import BREAK

# Long texts are tagged in pieces, so that memory does not grow with their length.
_PIECE_WORDS = 2000


_BY_UNIVERSAL_TAG = {
    "NOUN": WordClass.NOUN,
    "PROPN": WordClass.NAME,
    "ADJ": WordClass.ADJECTIVE,
    "VERB": WordClass.VERB,
    "NUM": WordClass.NUMBER,
}


class PosTagger:
    """Gives every word of a text its `WordClass`."""

    def __init__(self, nlp: Any, language: Language = ENGLISH) -> None:
        self._nlp, self.language = nlp, language
        self._lock = threading.Lock()

    def tag(self, texts: Sequence[Sequence[str]]) -> list[str]:
        """Return for each list of word forms a string with one class a word."""
        pieces = [list(_pieces(forms)) for forms in texts]
        # The zone frees the words that spaCy would otherwise remember for ever.
        with self._lock, self._nlp.memory_zone():
            tagged = iter(self._tag_pieces(list(chain.from_iterable(pieces))))
        return ["".join(islice(tagged, len(text))) for text in pieces]

    def tag_numbered(self, forms: list[str], numbers: np.ndarray, lengths: list[int]) -> list[str]:
        """Do the same for texts of these lengths, whose words are places among `forms`."""
        words = map(forms.__getitem__, numbers.tolist())
        return self.tag([list(islice(words, length)) for length in lengths])

    def _tag_pieces(self, pieces: list[Sequence[str]]) -> list[str]:
        """Let the pipeline cut the text as it was trained to, then map its tags to our words."""
        texts = [_as_running_text(forms, self.language) for forms in pieces]
        docs = self._nlp.pipe(("".join(forms).lstrip() for forms in texts), batch_size=8)
        return [_align(forms, doc) for forms, doc in zip(texts, docs, strict=True)]


class NoTagger(PosTagger):
    """Leaves every word to the language's grammar."""

    def tag(self, texts: Sequence[Sequence[str]]) -> list[str]:
        return ["" for _ in texts]


@lru_cache(maxsize=64)
@missing_packages_named()
def load_tagger(spacy_model: str | None = None, language: Language = ENGLISH) -> PosTagger:
    """Load a spaCy pipeline by name or folder; with no name, the shipped tagger, if any."""
    if spacy_model is None:
        from phrase_bank.mining.fast_tagger import load_fast_tagger  # which imports this module

        if path := language.tagger_file:
            return load_fast_tagger(path, language)
        return load_fast_tagger() if language is ENGLISH else NoTagger(None, language)

    import spacy

    try:
        # Only English participles are known by their place in a parse.
        unused = ["ner", "lemmatizer", *([] if language is ENGLISH else ["parser"])]
        nlp = spacy.load(spacy_model, exclude=unused)
    except Exception as error:  # loading runs the pipeline's own code, which may raise anything
        raise ModelError(
            f"cannot load the spaCy pipeline {spacy_model!r}: {first_line(error)}",
            f"Install it, or leave out {spelled('spacy_model')} to use what comes with kptk",
        ) from error
    usual = f"{language.code}_core_{'web' if language.code in ('en', 'zh') else 'news'}_sm"
    if nlp.lang != language.code and any(nlp.lang == other.code for other in SUPPORTED):
        raise ModelError(
            f"the spaCy pipeline {spacy_model!r} is for {nlp.lang}, not for {language.name}",
            f"Add {spelled('language', nlp.lang)}, or choose a pipeline such as {usual}",
        )
    if not nlp("The old mill grinds wheat.").has_annotation("POS"):
        raise ModelError(
            f"the spaCy pipeline {spacy_model!r} gives no parts of speech",
            f"Choose one that does, such as {usual}, or leave out {spelled('spacy_model')}",
        )
    return PosTagger(nlp, language)


def _pieces(forms: Sequence[str]) -> Iterator[Sequence[str]]:
    start = 0
    while start < len(forms):
        end = start + _PIECE_WORDS
        if end < len(forms):
            stops = (i for i in range(end, start, -1) if forms[i - 1] in (".", BREAK))
            end = next(stops, end)
        yield forms[start:end]
        start = end


def _as_running_text(forms: Sequence[str], language: Language) -> list[str]:
    """Return each word with the space before it, if it has one."""

    def spaced(before: str, form: str) -> str:
        if form == BREAK:
            return "."
        touches = form[0] in "',;:?!)" or form == "." or language.touches(before, form)
        return form if touches else f" {form}"

    return list(map(spaced, [BREAK, *forms], forms))


def _align(words: list[str], doc: Any) -> str:
    """A word that the pipeline split ("wood-fired") takes the class of its last part."""
    token_ending_after = [token for token in doc for _ in token.text_with_ws]
    stripped = len(words[0]) - len(words[0].lstrip())
    ends = accumulate(map(len, words))
    return "".join(_word_class(token_ending_after[end - stripped - 1]) for end in ends)


def _word_class(token: Any) -> WordClass:
    modifies_next = token.dep_ in ("amod", "compound") and token.head.i > token.i
    is_participle = token.lang_ != "en" and "VerbForm=Part" in token.morph
    if token.pos_ == "VERB" and (modifies_next or is_participle):
        return WordClass.PARTICIPLE
    return _BY_UNIVERSAL_TAG.get(token.pos_, WordClass.OTHER)
