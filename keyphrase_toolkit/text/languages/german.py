"""German. A capital makes a noun, and a declined word before it an adjective."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import ClassVar

from keyphrase_toolkit.text.grammar.base import Extent
from keyphrase_toolkit.text.grammar.chunks import ChunkGrammar
from keyphrase_toolkit.text.grammar.shapes import (
    OPEN,
    STOP,
    VAGUE,
    capitalised_inside,
    is_acronym,
    shape_of,
)
from keyphrase_toolkit.text.languages.european import European
from keyphrase_toolkit.text.lexicon import word_set


def _declined(stems: str) -> frozenset[str]:
    endings = ("", "e", "em", "en", "er", "es")
    return frozenset(stem + ending for stem in stems.split() for ending in endings)


DETERMINERS = word_set("der die das den dem des im am ans ins vom zum zur beim") | _declined(
    """
    ein kein mein dein sein ihr unser euer eur dies jen jed jeglich all manch solch welch einig
    mehrer viel wenig beid ander sämtlich derselb dieselb
    """
)
_OTHERS = word_set(
    """
    ich du er sie es wir mich dich sich uns euch mir dir ihm ihn ihnen man wer wen wem wessen was
    dessen deren denen jemand niemand etwas nichts selbst einander
    ab an auf aus außer außerhalb bei bis durch entlang für gegen gegenüber gemäß hinter in infolge
    innerhalb mit mittels mithilfe anhand aufgrund nach neben ohne pro per seit statt anstatt trotz
    über um unter von vor während wegen zu zwischen bezüglich hinsichtlich via versus vs
    und oder aber sondern denn doch sowie sowohl weder noch entweder dass daß ob weil da wenn falls
    als wie obwohl indem nachdem bevor sodass damit sobald solange je desto bzw beziehungsweise
    bin bist ist sind seid war waren wäre wären sei seien gewesen habe hast hat haben habt hatte
    hatten hätte hätten gehabt werde wirst wird werden werdet wurde wurden würde würden worden
    geworden kann kannst können könnt konnte konnten könnte könnten muss muß müssen musste mussten
    müsste soll sollen sollte sollten will wollen wollte wollten darf dürfen durfte dürfte mag
    möchte möchten lässt lassen gibt
    nicht nur auch schon bereits sehr mehr meist meisten oft immer nie wieder hier dort dann nun
    jetzt heute gestern bisher bislang zuerst zunächst zuletzt danach anschließend schließlich
    außerdem zudem ferner jedoch allerdings dennoch trotzdem deshalb daher deswegen somit also so
    dabei dadurch dafür dagegen daran darauf daraus darin darüber darum davon dazu hierbei hierfür
    hierzu wobei wodurch womit wo wann warum wieso weshalb etwa fast kaum eher ganz gar sogar zwar
    ja nein leider vielleicht besonders insbesondere ebenfalls ebenso jeweils stets zusammen
    zwei drei vier fünf sechs sieben acht neun zehn elf zwölf zwanzig hundert tausend
    usw etc vgl ca z.b d.h u.a et al bitte danke hallo
    """
)
_VAGUE = _declined(
    """
    neu neuartig verschieden unterschiedlich bestimmt gewiss möglich bisherig vorherig bestehend
    vorgeschlagen vorgestellt vorliegend folgend genannt sogenannt entsprechend jeweilig zahlreich
    weiter zusätzlich letzt nächst erst zweit dritt wichtig wichtigst interessant vielversprechend
    besser üblich typisch geeignet gesamt ganz eigen aktuell verwendet untersucht geehrt
    """
) | word_set("gute gutem guten guter gutes beste bestem besten bester bestes")


class German(European):
    code, name, other_names = "de", "German", "deu ger deutsch"
    common_words = """
        der die das den dem des ein eine einer einen einem und ist sind wird werden wurde mit von
        für auf zu zur zum im nicht sich auch bei aus nach wir ich sie es dass oder wie in an was
        """
    function_words = DETERMINERS | _OTHERS
    vague_modifiers = _VAGUE
    asking_words = word_set("ich mich mir mein meine meinem meinen meiner ?")
    capitals_mark_names = False
    fixed_keys: ClassVar = {"der": "der", "des": "der", "von": "von"}

    @cached_property
    def grammar(self) -> "GermanGrammar":
        return GermanGrammar(self)


GERMAN = German()

_DETERMINER, _GENITIVE = "d", "O"
_DECLINED = re.compile("(.{3,}?)e[mnrs]?")
_ADJECTIVE_SUFFIX = re.compile("(isch|lich|ig|bar|los|sam|haft|ell|al|iv|är|ös|iert|end)$")
_NOUN_SUFFIX = re.compile("(ung|heit|keit|schaft|ion|tät|ik|ie|enz|anz|ur|nis|ment|ismus)(en|e)?$")
_TITLES = word_set("herr herrn frau dr prof")
_AFTER_A_FIRST_VERB = word_set("sie wir ich es man er sich")
_SHORTEST_HEAD, _LONGER_THAN_NAMES = 4, 13
_frequency = GERMAN.frequency


class GermanGrammar(ChunkGrammar):
    chunk = re.compile("(?<!A)A*(?:N|P+9?)")
    plain = re.compile("(?<![Av])[Av]*(?:N|P+)")
    # Nouns side by side are a name or a loan ("Machine Learning") as often as subject and object.
    links: ClassVar = {"": 0.5, _GENITIVE: 0.25}
    loose: ClassVar = {"A": 0.5, "9": 0.25}

    def classes(self, forms: Sequence[str], tagged: str) -> str:
        classes = [*map(_by_form, forms), STOP]
        inside = capitalised_inside(forms, classes[:-1])
        open_words = [form for form, kind in zip(forms, classes, strict=False) if kind == OPEN]
        # In a text with no capitals, or with nothing else, only the endings are left.
        cased = bool(inside) and not all(form[0].isupper() for form in open_words[:50])
        for row in reversed(range(len(forms))):  # an adjective is known by what follows it
            form, before, after = forms[row], classes[row - 1], classes[row + 1]
            if is_acronym(forms, row) and classes[row] == OPEN:
                classes[row] = "P"
            elif classes[row] != OPEN:
                continue
            elif forms[row + 1 : row + 2] == ["-"] and after == "x" and _is_cut(forms, row):
                classes[row] = "x"
            elif tagged:
                classes[row] = {"G": "A"}.get(tagged[row], tagged[row])
            elif cased and not form.isupper() and (before != STOP or form in inside):
                is_noun = form.rpartition("-")[2][:1].isupper() and not _is_in_a_name(form, after)
                classes[row] = _noun(forms, row, before) if is_noun else _modifier(form, after)
            else:
                classes[row] = _without_capitals(forms, row, before, after)
        return "".join(classes[:-1])

    def around(self, classes: str, start: int, end: int) -> tuple[list[Extent], list[Extent]]:
        """A compound is a term by itself, whatever adjectives it has."""
        noun = start + len(classes[start:end]) - len(classes[start:end].lstrip("A"))
        parts = [
            (first, end) for first in range(max(start + 1, end - 3), end) if classes[first] != "9"
        ]
        if classes[end - 1] == "9":
            parts.append((noun, end - 1))
        if classes[start - 1 : start] == VAGUE:
            parts.append((start - 1, end))
        return [(noun, end)] if end - noun <= 3 else [], parts


@lru_cache(maxsize=1 << 17)
def _by_form(form: str) -> str:
    lower = form.lower()
    if lower in ("der", "des"):
        return _GENITIVE
    if lower in GERMAN.function_words:
        return _DETERMINER if lower in DETERMINERS else "x"
    if lower in _TITLES:
        return "x"
    return VAGUE if lower in GERMAN.vague_modifiers else shape_of(form, GERMAN)


def _is_cut(forms: Sequence[str], row: int) -> bool:
    """As "Wind" is in "Wind- und Solarenergie"."""
    return any(form in ("und", "oder", ",", "bzw") for form in forms[row + 2 : row + 3])


def _is_in_a_name(form: str, after: str) -> bool:
    """As the adjective is in "Technische Universität". "Forscher" only looks like one."""
    declined = _DECLINED.fullmatch(form) if after in "NP" else None
    return bool(
        declined and _ADJECTIVE_SUFFIX.search(declined[1]) and _modifier(form, after) == "A"
    )


def _noun(forms: Sequence[str], row: int, before: str) -> str:
    """A name has no article, and is not declined."""
    earlier = [form.lower() for form in forms[max(row - 2, 0) : row] if form != "."]
    if earlier and earlier[-1] in _TITLES:
        return "P"
    return (
        "N" if before in (_DETERMINER, _GENITIVE, VAGUE) or _declines(forms[row].lower()) else "P"
    )


def _modifier(form: str, after: str) -> str:
    return "A" if after in "ANP" and _is_declined_adjective(form.lower()) else "V"


def _without_capitals(forms: Sequence[str], row: int, before: str, after: str) -> str:
    word = forms[row].lower()
    if _modifier(word, after) == "A":
        return "A"
    following = forms[row + 1].lower() if row + 1 < len(forms) else ""
    if before in (_DETERMINER, _GENITIVE, VAGUE) or _NOUN_SUFFIX.search(word):
        return "N"
    if following in _AFTER_A_FIRST_VERB or _is_adjective(word):
        return "V"
    opens_a_sentence = before == STOP and forms[row].istitle()
    if _is_verb(word) and not (opens_a_sentence and after != _DETERMINER):
        return "V"
    return "P" if opens_a_sentence and after == "P" and not _declines(word) else "N"


@lru_cache(maxsize=1 << 16)
def _is_declined_adjective(word: str) -> bool:
    declined = _DECLINED.fullmatch(word.rpartition("-")[2])
    return bool(declined and _is_adjective(declined[1]))


def _is_adjective(stem: str) -> bool:
    """Only an adjective takes both -em and -es."""
    known = _frequency(f"{stem}em") and _frequency(f"{stem}es") and _frequency(f"{stem}er")
    return bool(known or (len(stem) > 6 and _ADJECTIVE_SUFFIX.search(stem)))


def _is_verb(word: str) -> bool:
    """A weak verb has an infinitive, a present and a past."""
    stem = re.sub("(en|e?t|e?ten?|e|n)$", "", word)
    forms = (("en", "n"), ("t", "et"), ("ten", "eten"))
    return stem != word and all(any(_frequency(stem + end) for end in endings) for endings in forms)


@lru_cache(maxsize=1 << 16)
def _declines(word: str) -> bool:
    """Whether it, or the last part of it as a compound, has the forms of a common noun."""
    if _NOUN_SUFFIX.search(word) or len(word) >= _LONGER_THAN_NAMES:
        return True
    last = 1 if _frequency(word) > 1e-6 else max(len(word) - _SHORTEST_HEAD, 1)
    heads = (word[start:] for start in range(last) if start == 0 or start >= 3)
    return any(map(_has_two_numbers, heads))


def _has_two_numbers(word: str) -> bool:
    others = [word + ending for ending in ("e", "en", "n", "er")]
    others += [word.removesuffix(ending) for ending in ("e", "en", "n") if word.endswith(ending)]
    uses = _frequency(word)
    return uses > 0 and max(map(_frequency, others)) > max(uses / 50, 1e-7)
