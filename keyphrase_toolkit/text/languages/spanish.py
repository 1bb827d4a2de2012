"""Spanish: its closed classes of words, and its verbs for the Romance grammar."""

import re
from functools import cached_property
from typing import ClassVar

from keyphrase_toolkit.text.grammar import romance
from keyphrase_toolkit.text.grammar.conjugation import (
    FINITE,
    GERUND,
    INFINITIVE,
    Conjugation,
    Family,
)
from keyphrase_toolkit.text.languages.european import European
from keyphrase_toolkit.text.lexicon import word_set

ARTICLES = word_set("el la los las")
DETERMINERS = ARTICLES | word_set(
    """
    un una unos unas del al este esta estos estas ese esa esos esas aquel aquella aquellos aquellas
    mi mis tu tus su sus nuestro nuestra nuestros nuestras vuestro vuestra cada todo toda todos
    todas otro otra otros otras algún alguna algunos algunas ningún ninguna varios varias mucho
    mucha muchos muchas poca pocos pocas tanta tantos tantas cualquier ambos ambas mismo misma
    mismos mismas tal tales cuyo cuya cuyos cuyas dicha dichos dichas demás
    dos tres cuatro cinco seis siete ocho nueve diez once doce quince veinte treinta cuarenta
    cincuenta cien mil
    """
)
PREPOSITIONS = word_set(
    """
    de a en con sin por para sobre entre hacia hasta desde contra según durante mediante tras ante
    bajo excepto salvo versus vs acerca dentro través respecto junto alrededor debajo encima
    """
)
BEFORE_A_VERB = word_set(
    """
    yo tú él ella usted nosotros nosotras vosotros ellos ellas ustedes me te se nos os le les lo
    quien quienes esto eso
    """
)
AUXILIARIES = word_set(
    """
    soy eres es somos son era eran fue fueron será serán sería serían sea sean fuera fueran siendo
    sido ser estoy estás está estamos están estaba estaban estuvo estuvieron estará estarán esté
    estén estar he has ha hemos han había habían hubo habrá habrán habría haya hayan haber habido
    puedo puedes puede podemos pueden podía podían pudo pudieron podrá podrán podría podrían pueda
    puedan podido debo debe debemos deben debía deberá deberán debería deberían debido quiero quiere
    quieren quisiera voy va vamos van iba suele suelen
    """
)
COORDINATORS = word_set("y e o u ni pero sino")
ADVERBS = word_set(
    """
    no sí más menos muy tan tanto poco bastante demasiado bien mal también tampoco ya aún aun
    todavía siempre nunca jamás así entonces luego después antes además aquí allí ahí allá casi
    solo sólo incluso quizá quizás apenas hoy ayer ahora pronto cerca lejos asimismo
    """
)
_OTHERS = word_set(
    """
    que qué cual cuál cuales cuáles quién quiénes donde dónde cuando cuándo como cómo cuanto cuánto
    cuántos cuántas porque pues aunque mientras si mí ti ello uno éste ésta éstos éstas aquello
    algo alguien alguno nada nadie ninguno cualquiera hay
    etc cf hola gracias saludos atentamente sr sra srta
    """
)
_VAGUE = word_set(
    """
    nuevo nueva nuevos nuevas novedoso novedosa diferente diferentes distinto distinta distintos
    distintas diverso diversa diversos diversas cierto cierta ciertos ciertas determinado
    determinada determinados determinadas posible posibles anterior anteriores previo previa previos
    previas reciente recientes existente existentes propuesto propuestos presentado presentada
    presentados presentadas obtenido obtenida obtenidos obtenidas utilizado utilizada utilizados
    utilizadas siguiente siguientes correspondiente correspondientes numerosos numerosas adicional
    adicionales último última últimos últimas próximo próxima próximos próximas importante
    importantes interesante interesantes prometedor prometedores buen bueno buena buenos buenas
    mejor mejores mayor mayores menor menores excelente excelentes habitual habituales adecuado
    adecuada adecuados adecuadas principal principales primer primero primera primeros primeras
    segundo segunda tercer tercero tercera presente presentes actual actuales necesario necesaria
    necesarios necesarias múltiples
    """
)


class Spanish(European):
    code, name, other_names = "es", "Spanish", "spa español espanol castellano"
    common_words = """
        el la los las de del un una es son en para por con que se su sus al como más pero este esta
        estos lo ha han fue no entre sobre también sin muy mi
        """
    function_words = (
        DETERMINERS | PREPOSITIONS | BEFORE_A_VERB | AUXILIARIES | COORDINATORS | ADVERBS | _OTHERS
    )
    vague_modifiers = _VAGUE
    asking_words = word_set("yo me mi mis ?")
    fixed_keys: ClassVar = {
        **dict.fromkeys(["de", "del"], "de"),
        **dict.fromkeys(ARTICLES, "el"),
        **dict.fromkeys(["a", "al"], "a"),
        "en": "en",
        "por": "por",
    }

    def stem(self, word: str) -> str:
        """Snowball keeps "luz" apart from "luces"."""
        return super().stem(f"{word[:-1]}ces" if len(word) > 2 and word.endswith("z") else word)

    @cached_property
    def grammar(self) -> "SpanishGrammar":
        return SpanishGrammar(self)


SPANISH = Spanish()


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
    conjugation = Conjugation(
        SPANISH,
        _FAMILIES,
        stem_changes=_STEM_CHANGES,
        agreeing=lambda ending: [ending[:-1] + suffix for suffix in ("o", "a", "os", "as")],
        other_number=_other_number,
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
