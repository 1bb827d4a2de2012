"""French: its closed classes of words, and elision."""

import re
from typing import ClassVar

from keyphrase_toolkit.text.language import word_set
from keyphrase_toolkit.text.languages.base import split_unescaped
from keyphrase_toolkit.text.languages.european import European
from keyphrase_toolkit.text.words import Word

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
    code = "fr"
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


FRENCH = French()
