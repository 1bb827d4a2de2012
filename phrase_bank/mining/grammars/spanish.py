"""Spanish for the Romance grammar: its verbs' endings and its lists."""

import re
from typing import ClassVar

from keyphrase_toolkit.text.language import word_set
from keyphrase_toolkit.text.languages import spanish
from phrase_bank.mining.grammars import romance
from phrase_bank.mining.grammars.conjugation import FINITE, GERUND, INFINITIVE, Conjugation, Family


def _family(infinitive: str, they: str, participle: str, gerund: str, finite: str) -> Family:
    pronouns = ("", "se", "lo", "la", "le", "los", "las", "les", "me", "nos")
    future = " ".join(infinitive + ending for ending in ("á", "án", "emos", "ía", "ían"))
    infinitives = " ".join(infinitive + pronoun for pronoun in pronouns)
    least_stem = 2 if len(infinitive) == 2 else 0
    return Family(infinitives, they, participle, gerund, f"{finite} {future}", least_stem)


_SECOND_AND_THIRD = "e o a an ía ían ió ieron iera í"
_FAMILIES = [
    _family("ar", "an", "ado", "ando", "a o amos e en aba aban ó aron é"),
    _family("er", "en", "ido", "iendo", f"emos imos {_SECOND_AND_THIRD}"),
    _family("ir", "en", "ido", "iendo", f"imos {_SECOND_AND_THIRD}"),
    _family("uir", "uyen", "uido", "uyendo", "uye uyó uyeron uimos uya"),
    _family("tener", "tienen", "tenido", "teniendo", "tengo tenga tengan tuvo tuvieron tendrá"),
    _family("poner", "ponen", "puesto", "poniendo", "pone ponemos pongo ponga puso pusieron"),
    _family("ducir", "ducen", "ducido", "duciendo", "dujo dujeron duzca"),
    _family("hacer", "hacen", "hecho", "haciendo", "hace hacemos hago haga hizo hicieron hará"),
    _family("decir", "dicen", "dicho", "diciendo", "dice decía dijo dijeron"),
    _family("scribir", "scriben", "scrito", "scribiendo", "scribe scribimos scribió"),
    _family("brir", "bren", "bierto", "briendo", "bre brimos brió brieron"),
    _family("olver", "uelven", "uelto", "olviendo", "uelve olvemos olvió olvieron"),
    _family("dar", "dan", "dado", "dando", "da damos dio dieron"),
    _family("ver", "ven", "visto", "viendo", "ve veo vemos vio vieron"),
]
_LAST = "(?=[^aeiou]+$)"
_STEM_CHANGES = [
    *((f"{old}{_LAST}", new) for old, new in [("ie", "e"), ("ue", "o"), ("i", "e")]),
    *((f"{old}{_LAST}", new) for old, new in [("e", "ie"), ("o", "ue"), ("e", "i")]),
    *((f"{old}$", new) for old, new in [("ú", "u"), ("u", "ú"), ("í", "i"), ("i", "í")]),
    *((f"{old}$", new) for old, new in [("c", "z"), ("qu", "c"), ("zc", "c"), ("gu", "g")]),
]
_COINED = {
    INFINITIVE: "...(izar|ificar)$",
    FINITE: "...(izan|izamos|ifican|ificamos|aron|ieron|izó)$",
    GERUND: "...(ándo|iéndo)(se|l[aeo]s?)$",
}
_INFINITIVE_AND_PRONOUN = re.compile("(...a|usa|..[ei])rl[aeo]s?$")
_DATES = word_set(
    """
    lunes martes miércoles jueves viernes sábado domingo enero febrero marzo abril mayo junio julio
    agosto septiembre octubre noviembre diciembre
    """
)


def _other_number(word: str) -> str:
    if _INFINITIVE_AND_PRONOUN.search(word):  # "usarlas" is not the plural of "usarla"
        return ""
    if word.endswith("s"):
        return word[:-1]
    return f"{word}s" if word[-1] in "aeioué" else f"{word}es"


class SpanishGrammar(romance.RomanceGrammar):
    language = spanish.SPANISH
    conjugation = Conjugation(
        language,
        _FAMILIES,
        stem_changes=_STEM_CHANGES,
        agreeing=lambda ending: [ending[:-1] + own for own in ("o", "a", "os", "as")],
        other_number=_other_number,
        coined=_COINED,
    )
    closed: ClassVar = {
        romance.DETERMINER: spanish.DETERMINERS,
        romance.PREPOSITION: spanish.PREPOSITIONS,
        romance.PRONOUN: spanish.BEFORE_A_VERB,
        romance.AUXILIARY: spanish.AUXILIARIES,
        romance.COORDINATOR: spanish.COORDINATORS,
        romance.ADVERB: spanish.ADVERBS,
        romance.ARTICLE: spanish.ARTICLES,
        romance.OF: ["de"],
        romance.OF_THE: ["del"],
        romance.LINK: ["a", "en", "por"],
        romance.LINK_THE: ["al"],
        romance.NEGATION: ["no"],
    }
    set_expressions = """
        a partir, a pesar, a cabo, a la vez, a lo largo, a menudo, a veces, a causa, a fin, a nivel,
        a continuación, con el fin, con el objetivo, con base, de acuerdo, de hecho, de forma,
        de manera, de modo, de nuevo, en cuenta, en cuanto, en particular, en general, en concreto,
        en función, en términos, en relación, en el marco, en el caso, en caso, en lugar, en vez,
        en cambio, en torno, en total, en base, en comparación, frente a, frente al, por ejemplo,
        por lo tanto, por tanto, por otro lado, por otra parte, por un lado, por parte, por medio,
        por favor, por ciento, por último, punto de vista, sin embargo, no obstante, es decir,
        tal vez, cada vez, una vez
        """
    dates = _DATES
    also_nouns = word_set("ser bien mal era sobre")
    amounts = word_set(
        """
        número tipo tipos clase conjunto serie parte mayoría totalidad mitad cantidad decenas
        cientos miles millón millones
        """
    )
    before_their_noun = word_set(
        """
        gran grandes pequeño pequeña pequeños pequeñas alto alta altos altas baja bajos bajas largo
        larga largos largas corto corta fuerte fuertes amplio amplia amplios amplias antiguo antigua
        antiguos antiguas viejo vieja futuro futura futuros futuras mala malos malas propio propia
        propios propias libre doble simple grave graves breve enorme enormes único única
        """
    )
    adjective = re.compile("..(ic[oa]|iv[oa]|os[oa]|ari[oa]|ble|nte|ista|[ai]l|[ai]le|az)s?$")
    with_pronoun = re.compile("[áéí]r(se|me|te|nos)l[oa]s?$")

    def is_adverb(self, word: str) -> bool:
        return len(word) > 7 and word.endswith("mente")
