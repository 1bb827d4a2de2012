"""Spanish: its closed classes of words."""

from typing import ClassVar

from keyphrase_toolkit.text.language import word_set
from keyphrase_toolkit.text.languages.european import European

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
    code = "es"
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


SPANISH = Spanish()
