"""French for the Romance grammar: its verbs' endings and its lists."""

import re
from typing import ClassVar

from keyphrase_toolkit.text.language import word_set
from keyphrase_toolkit.text.languages import french
from phrase_bank.mining.grammars import romance
from phrase_bank.mining.grammars.conjugation import (
    FINITE,
    GERUND,
    INFINITIVE,
    PARTICIPLE,
    Conjugation,
    Family,
)


def _family(infinitive: str, they: str, participle: str, plural: str, singular: str) -> Family:
    """The imperfect and the gerund follow from the `plural` stem, and the future from the rest."""
    future = infinitive.removesuffix("e")
    finite = [plural + ending for ending in ("ons", "ez", "ait", "aient")]
    finite += [future + ending for ending in ("a", "ons", "ont", "ait", "aient")]
    least_stem = 2 if len(infinitive) <= 3 else 0
    endings = " ".join([*finite, singular])
    return Family(infinitive, they, participle, f"{plural}ant", endings, least_stem)


_FAMILIES = [
    _family("er", "ent", "é", "", "e èrent"),
    _family("ir", "issent", "i", "iss", "it isse"),
    _family("tir", "tent", "ti", "t", "t"),
    _family("vir", "vent", "vi", "v", "t"),
    _family("rir", "rent", "ert", "r", "re"),
    _family("ourir", "ourent", "ouru", "our", "ourt"),
    _family("illir", "illent", "illi", "ill", "ille"),
    _family("quérir", "quièrent", "quis", "quér", "quiert"),
    _family("enir", "iennent", "enu", "en", "ient ienne iendra iendront iendrait"),
    _family("dre", "dent", "du", "d", "d"),
    _family("prendre", "prennent", "pris", "pren", "prend prenne"),
    _family("indre", "ignent", "int", "ign", ""),
    _family("soudre", "solvent", "solu", "solv", "sout"),
    _family("mettre", "mettent", "mis", "mett", "met mette"),
    _family("battre", "battent", "battu", "batt", "bat"),
    _family("uire", "uisent", "uit", "uis", ""),
    _family("crire", "crivent", "crit", "criv", ""),
    _family("dire", "disent", "dit", "dis", ""),
    _family("lire", "lisent", "lu", "lis", "lit"),
    _family("faire", "font", "fait", "fais", "fera feront ferait fasse"),
    _family("traire", "traient", "trait", "tray", ""),
    _family("aître", "aissent", "u", "aiss", "aît ait"),
    _family("croître", "croissent", "cru", "croiss", "croît"),
    _family("clure", "cluent", "clu", "clu", "clut clus"),
    _family("suivre", "suivent", "suivi", "suiv", "suit"),
    _family("vivre", "vivent", "vécu", "viv", "vit"),
    _family("cevoir", "çoivent", "çu", "cev", "çoit cevra"),
    _family("voir", "voient", "vu", "voy", "voit verra verrons"),
    _family("savoir", "savent", "su", "sav", "sait"),
    _family("pouvoir", "peuvent", "pu", "pouv", ""),
]
_STEM_CHANGES = [
    ("[eé](?=[^aeéèiouy]+$)", "è"),
    ("è(?=[^aeéèiouy]+$)", "é"),
    ("è(?=[^aeéèiouy]+$)", "e"),
    ("(?<=e)([lt])$", r"\1\1"),
    (r"(?<=e)([lt])\1$", r"\1"),
    ("(?<=[aou])y$", "i"),
    ("(?<=[aou])i$", "y"),
    ("ç$", "c"),
    ("ge$", "g"),
]
_COINED = {
    INFINITIVE: "...(is|ifi)er$",
    FINITE: "...(isent|ifient|isons|ifions|aient)$",
    GERUND: "...(is|ifi)ant$",
    PARTICIPLE: "...(?<!t)ée?s?$",
}
_DATES = word_set(
    """
    lundi mardi mercredi jeudi vendredi samedi dimanche janvier février mars avril mai juin juillet
    août septembre octobre novembre décembre Lundi Mardi Mercredi Jeudi Vendredi Samedi Dimanche
    """
)
_ADVERB = re.compile("...(e|é|i|u|û|[ae]m)ment$")


class FrenchGrammar(romance.RomanceGrammar):
    language = french.FRENCH
    conjugation = Conjugation(
        language,
        _FAMILIES,
        stem_changes=_STEM_CHANGES,
        agreeing=lambda ending: [ending + own for own in ("", "e", "s", "es")],
        other_number=lambda word: word[:-1] if word.endswith("s") else f"{word}s",
        coined=_COINED,
    )
    closed: ClassVar = {
        romance.DETERMINER: french.DETERMINERS,
        romance.PREPOSITION: french.PREPOSITIONS,
        romance.PRONOUN: french.BEFORE_A_VERB,
        romance.AUXILIARY: french.AUXILIARIES,
        romance.COORDINATOR: french.COORDINATORS,
        romance.ADVERB: french.ADVERBS,
        romance.ARTICLE: french.ARTICLES,
        romance.OF: ["de", "d'"],
        romance.OF_THE: ["du", "des"],
        romance.LINK: ["à", "en", "par"],
        romance.LINK_THE: ["au", "aux"],
        romance.NEGATION: ["non"],
    }
    set_expressions = """
        à partir, à l' aide, à cause, à travers, à la fois, à la suite, à l' issue, à l' égard,
        à propos, à savoir, à nouveau, au sein, au cours, au moyen, au niveau, au lieu, au total,
        au point, au sujet, au regard, au contraire, d' abord, d' une part, d' autre part, d' après,
        dans le cadre, dans le but, dans le cas, dans un premier temps, dans un second temps,
        dans un deuxième temps, de manière, de façon, de nouveau, de la part, en effet, en fait,
        en particulier, en outre, en revanche, en termes, en terme, en fonction, en raison, en vue,
        en compte, en place, en évidence, en lumière, en œuvre, en oeuvre, en cas, en matière,
        en général, en moyenne, en cours, en partie, face à, face au, face aux, grâce, le long,
        par rapport, par exemple, par conséquent, par la suite, par le biais, point de vue,
        sous forme, sous la forme, suite à, suite au, suite aux, compte tenu, tout à fait
        """
    dates = _DATES
    also_nouns = word_set("son or été être bien mal")
    amounts = word_set(
        """
        nombre type types sorte sortes genre ensemble série partie plupart totalité moitié dizaine
        dizaines centaine centaines millier milliers million millions milliard milliards
        """
    )
    before_their_noun = word_set(
        """
        grand grande grands grandes petit petite petits petites gros grosse grosses haut haute hauts
        hautes bas basse basses long longue longs longues court courte courts courtes fort forte
        forts fortes faible faibles large larges vaste vastes jeune jeunes vieux vieil vieille
        vieilles ancien ancienne anciens anciennes futur future futurs futures beau bel belle beaux
        belles mauvais mauvaise mauvaises vrai vraie faux fausse simple simples double premier
        propre propres libre léger légère grave graves bref brève rares
        """
    )
    adjective = re.compile(
        "..(ique|if|ive|el|elle|al|ale|(?<!e)aux|ble|aire|eux|euse|ien|ienne|ais|aise|ois|oise"
        "|oire|ant|ante|ente|ile|ace|ide|exe|iste)s?$"
    )
    with_pronoun = re.compile(
        "(?<!^rendez)-(je|tu|ils?|elles?|on|nous|vous|ce|moi|toi|lui|les?|la|leur|y|en)$"
    )

    def is_adverb(self, word: str) -> bool:
        """ "Rapidement" has no plural, and "traitement" has."""
        frequency = self.language.frequency
        return bool(_ADVERB.search(word)) and frequency(f"{word}s") <= 0.003 * frequency(word)
