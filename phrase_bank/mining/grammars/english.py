"""English: the tagger's classes, and the patterns of `mining.patterns`."""

from collections.abc import Sequence

from keyphrase_toolkit.core.languages import ENGLISH
from phrase_bank.mining import patterns
from phrase_bank.mining.grammars.base import Extents, Grammar


class EnglishGrammar(Grammar):
    language = ENGLISH
    longest = patterns.MAX_WORDS + 1

    def classes(self, forms: Sequence[str], tagged: str) -> str:
        return patterns.refine(forms, tagged)

    def extents(self, classes: str) -> Extents:
        kinds = (patterns.whole_phrases, patterns.parts_of_phrases, patterns.plain_phrases)
        return Extents(*(set(kind(classes)) for kind in kinds))
