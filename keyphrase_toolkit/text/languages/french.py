"""French: its closed classes of words, elision, and its verbs for the Romance grammar."""

import re
from functools import cached_property
from typing import ClassVar

from keyphrase_toolkit.text.grammar import romance
from keyphrase_toolkit.text.grammar.conjugation import (
    FINITE,
    GERUND,
    INFINITIVE,
    PARTICIPLE,
    Conjugation,
    Family,
)
from keyphrase_toolkit.text.languages.european import European
from keyphrase_toolkit.text.lexicon import word_set
from keyphrase_toolkit.text.words import Word, split_unescaped

ARTICLES = word_set("le la les l'")
DETERMINERS = ARTICLES | word_set(
    """
    un une du des au aux ce cet cette ces mon ma mes ton ta tes son sa ses notre nos votre vos
    leur leurs quel quelle quels quelles chaque plusieurs quelque quelques certains certaines
    aucun aucune tout toute tous toutes tel telle tels telles autre autres même mêmes
    deux trois quatre cinq six sept huit neuf dix onze douze quinze vingt trente quarante
    cinquante soixante cent mille
    """
)
PREPOSITIONS = word_set(
    """
    de d' à en dans sur sous par pour avec sans chez entre vers contre parmi selon depuis pendant
    durant avant après devant derrière dès envers hors jusque jusqu' malgré outre via lors près
    auprès autour afin quant sauf concernant versus vs au-delà au-dessus au-dessous vis-à-vis
    """
)
BEFORE_A_VERB = word_set(
    "je j' tu il elle on nous vous ils elles me m' te t' se s' ne n' y lui qui ça cela ceci c'"
)
AUXILIARIES = word_set(
    """
    suis es est sommes êtes sont étais était étions étiez étaient fut furent serai sera serons
    serez seront serais serait seraient sois soit soient étant été être
    ai as a avons avez ont avais avait aviez avaient eut eurent aurai aura aurons aurez auront
    aurais aurait aurions auraient ait aient ayant eu avoir
    peux peut pouvons pouvez peuvent pouvait pouvaient pourra pourront pourrait pourraient pourriez
    pourrions puisse puissent pu pouvant dois doit devons devez doivent devait devaient devra
    devront devrait devraient dû faut fallait faudra faudrait fallu veux veut voulons voulez veulent
    voulait voudrais voudrait voulu veuillez vais va allons allez vont allait
    """
)
COORDINATORS = word_set("et ou ni mais voire")
ADVERBS = word_set(
    """
    pas plus moins très trop peu assez aussi bien mal mieux encore déjà toujours jamais souvent
    parfois ainsi alors donc ensuite enfin puis cependant toutefois néanmoins pourtant ici là
    ailleurs partout surtout plutôt presque tant autant beaucoup davantage guère non oui tôt tard
    hier demain aujourd'hui désormais dorénavant maintenant auparavant longtemps bientôt environ
    peut-être quasi vite tandis notamment également seulement vraiment
    """
)
_OTHERS = word_set(
    """
    que qu' quoi dont où quand comme comment combien pourquoi si sinon car or lorsque lorsqu'
    puisque puisqu' quoique quoiqu' parce moi toi soi eux celui celle ceux celles celui-ci celle-ci
    ceux-ci celles-ci celui-là celle-là lequel laquelle lesquels lesquelles auquel auxquels
    auxquelles duquel desquels desquelles chacun chacune quelqu' quiconque rien uns unes autrui
    lui-même elle-même eux-mêmes elles-mêmes soi-même c'est-à-dire voici voilà
    etc cf al bonjour bonsoir merci cordialement svp mme mlle
    """
)
_VAGUE = word_set(
    """
    nouveau nouvel nouvelle nouveaux nouvelles différent différente différents différentes divers
    diverse diverses certain certaine particulier particulière particuliers particulières possible
    possibles précédent précédente précédents précédentes récent récente récents récentes existant
    existante existants existantes proposé proposée proposés proposées présenté présentée présentés
    présentées obtenu obtenue obtenus obtenues utilisé utilisée utilisés utilisées étudié étudiée
    étudiés étudiées suivant suivante suivants suivantes correspondant correspondante
    correspondantes nombreux nombreuses supplémentaire supplémentaires dernier dernière derniers
    dernières prochain prochaine prochains prochaines important importante importants importantes
    intéressant intéressante intéressants intéressantes prometteur prometteuse prometteurs
    prometteuses bon bonne bons bonnes meilleur meilleure meilleurs meilleures excellent excellente
    excellents excellentes habituel habituelle habituels habituelles principal principale principaux
    principales seul seule seuls seules première premiers premières second seconde deuxième
    troisième quatrième présent présente présents présentes actuel actuelle actuels actuelles
    nécessaire nécessaires véritable véritables multiples
    """
)

_ELIDED = r"(?i:[cdjlmnst]|(?:jus|lors|puis|quoi|quel)?qu)"
# After a hyphen or a slash it is inside a name or an address: "Côte-d'Ivoire".
_ELISION = re.compile(rf"(?<![\w\u0300-\u036f'’ʼ/-])({_ELIDED})['’ʼ]")
_ELIDED_PART = re.compile(rf"({_ELIDED}')(.+)")
_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae"})


class French(European):
    code, name, other_names = "fr", "French", "fra fre français francais"
    common_words = """
        le la les des du de un une et est sont dans pour sur par qui que qu ce cette ces nous vous
        il elle ils je pas ne au aux avec plus ont été mais ou se son ses leur en on
        """
    function_words = (
        DETERMINERS | PREPOSITIONS | BEFORE_A_VERB | AUXILIARIES | COORDINATORS | ADVERBS | _OTHERS
    )
    vague_modifiers = _VAGUE
    asking_words = word_set("je j' me m' mon ma mes ?")
    fixed_keys: ClassVar = {
        **dict.fromkeys(["de", "d'", "du", "des"], "de"),
        **dict.fromkeys(ARTICLES, "le"),
        **dict.fromkeys(["à", "au", "aux"], "a"),
        "en": "en",
        "par": "par",
    }

    def stem(self, word: str) -> str:
        word = word.translate(_LIGATURES)
        if elided := _ELIDED_PART.fullmatch(word):
            return " ".join(map(super().stem, elided.groups()))
        return super().stem(word)

    def split(self, text: str) -> list[Word]:
        return split_unescaped(text, self._split_at_elisions)

    def _split_at_elisions(self, text: str) -> list[Word]:
        """An elided word is one of its own: "l'eau" is "l'" and "eau"."""
        ends = {match.end(1) for match in _ELISION.finditer(text)}
        # One space for one apostrophe keeps the offsets.
        words = super().split(_ELISION.sub(r"\1 ", text))
        return [
            Word(f"{word.form}'", word.start, word.end + 1)
            if word.end in ends and re.fullmatch(_ELIDED, word.form)
            else word
            for word in words
        ]

    def touches(self, before: str, form: str) -> bool:
        return len(before) > 1 and before.endswith("'")

    @cached_property
    def grammar(self) -> "FrenchGrammar":
        return FrenchGrammar(self)


FRENCH = French()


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
    conjugation = Conjugation(
        FRENCH,
        _FAMILIES,
        stem_changes=_STEM_CHANGES,
        agreeing=lambda ending: [ending + suffix for suffix in ("", "e", "s", "es")],
        other_number=lambda word: word[:-1] if word.endswith("s") else f"{word}s",
        coined=_COINED,
    )
    closed: ClassVar = {
        romance.DETERMINER: DETERMINERS,
        romance.PREPOSITION: PREPOSITIONS,
        romance.PRONOUN: BEFORE_A_VERB,
        romance.AUXILIARY: AUXILIARIES,
        romance.COORDINATOR: COORDINATORS,
        romance.ADVERB: ADVERBS,
        romance.ARTICLE: ARTICLES,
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
        """Judge by the plural: "rapidement" has none, and "traitement" has."""
        frequency = self.language.frequency
        return bool(_ADVERB.search(word)) and frequency(f"{word}s") <= 0.003 * frequency(word)
