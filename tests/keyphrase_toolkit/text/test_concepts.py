import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keyphrase_toolkit import KptkError, phrase_concept
from keyphrase_toolkit.text.concepts import _english, concept_of, word_concept
from keyphrase_toolkit.text.languages import ENGLISH, SUPPORTED

SAME = [
    ["dataset", "data set", "data sets"],
    ["behaviour", "behavior"],
    ["e-mail", "email"],
    ["heat pump", "Heat Pumps", "heat-pump"],
    ["mouse model", "mouse models"],
    ["analysis", "analyses"],
    ["colour vision", "color vision"],
    ["optimisation", "optimization"],
]
DIFFERENT = [
    ["marketing", "market"],
    ["experiment", "experience"],
    ["user experiment", "user experience"],
    ["accounting", "account"],
    ["AIDS", "aid"],
    ["productivity", "product"],
    ["animation", "animal"],
    ["C++", "C#"],
    ["news", "new"],
    ["universe", "university"],
    ["C", "C++", "C#"],
    ["WHO", "who"],
    ["US", "us"],
    ["glasses", "glass"],
    ["physics", "physic"],
    ["goods", "good"],
    ["HTTPS", "HTTP"],
    ["re-sign", "resign"],
    ["mass age", "massage"],
]
FORMS = [
    ("en", "virtual reality", "Virtual Realities|VIRTUAL-REALITY"),
    ("en", "dataset", "data set|Data-Sets"),
    ("en", "healthcare cost", "health care costs|Health‑Care Cost"),
    ("en", "time series", "timeseries|time-series"),
    ("en", "nonlinear model", "non-linear models|non linear model"),
    ("en", "tradeoff", "trade-offs|trade off"),
    ("en", "covid 19", "COVID-19|Covid19"),
    ("en", "hong kong", "Hong Kong"),
    ("en", "proline", "Proline"),
    ("en", "criterion", "criteria"),
    ("en", "mitochondrion", "mitochondria"),
    ("en", "knockout mouse", "knock-out mice"),
    ("en", "porous medium", "porous media"),
    ("en", "social media", "Social Media"),
    ("en", "arms race", "Arms Races"),
    ("en", "robot arm", "robot arms"),
    ("en", "united states", "United States"),
    ("en", "gpu", "GPUs|GPU|gpus"),
    ("en", "hearing aid", "HEARING AIDS|Hearing Aids"),
    ("en", "AIDS epidemic", "aids epidemic|AIDS EPIDEMIC"),
    ("en", "US", "U.S."),
    ("en", "parkinson disease", "Parkinson’s Disease|PARKINSON'S DISEASE|parkinson ' s disease"),
    ("en", "naive bayes", "naïve Bayes"),
    ("en", "hematopoiesis", "haematopoiesis"),
    ("en", "tokenization", "tokenisation"),
    ("en", "semisupervised", "semi-supervised"),
    ("en", "beta carotene", "β-carotene"),
    ("en", "research and development", "Research & Development"),
    ("en", "", "?!"),
    ("fr", "énergie renouvelable", "énergies renouvelables|ENERGIES RENOUVELABLES"),
    ("fr", "langue naturelle", "langues naturelles"),
    ("fr", "réseau de neurones", "Réseaux de neurones"),
    ("fr", "base de données", "bases de données"),
    ("fr", "droits de l'homme", "Droit de l’homme"),
    ("fr", "données massives", "Données massives"),
    ("fr", "États-Unis", "ETATS-UNIS"),
    ("fr", "sous-titre", "sous-titres"),
    ("es", "linux", "Linux"),
    ("it", "rete neurale", "reti neurali"),
    ("it", "politica pubblica", "Politiche pubbliche"),
    ("it", "giorgia meloni", "Giorgia Meloni"),
    ("pt", "ação afirmativa", "Ações Afirmativas"),
    ("pt", "combustível fóssil", "combustíveis fósseis"),
    ("nl", "neuraal netwerk", "neurale netwerken|het neurale netwerk"),
    ("nl", "grote stad", "grote steden"),
    ("nl", "sociale media", "Sociale Media"),
    ("ru", "Государственная дума", "Государственной думы|государственную думу"),
    ("ru", "нейронная сеть", "нейронных сетей|Нейронные сети"),
    ("ru", "курс доллара", "курсом доллара"),
    ("ru", "президентские выборы", "президентских выборах"),
    ("ru", "Дональд Трамп", "Дональда Трампа|дональд трамп"),
    ("ru", "Мария Захарова", "Марии Захаровой"),
    ("ru", "сборная России", "сборной России"),
    ("ru", "США", "сша"),
    ("ja", "ai技術", "ＡＩ技術"),
    ("hi", "किताब", "किताबें"),
    ("hi", "नई किताबें", "नई  किताबें"),
    ("es", "política pública", "Políticas Públicas|politicas publicas"),
    ("es", "aplicación móvil", "aplicaciones móviles"),
    ("es", "análisis", "analisis"),
    ("de", "neuronales Netz", "neuronale Netze|Neuronalen Netzen"),
    ("de", "renommierte Firma", "renommierten Firmen"),
    ("de", "deutscher Mittelstand", "deutschen Mittelstands"),
    ("de", "Einzelhandel", "Einzelhandels|des Einzelhandels|einzelhandel"),
    ("de", "soziale Medien", "sozialen Medien"),
    ("de", "Soldat", "Soldaten"),
    ("de", "Studierende", "Studierenden"),
    ("de", "CO2-Emission", "CO2-Emissionen"),
    ("de", "Geschichte Deutschlands", "geschichte deutschlands"),
    ("de", "Martin Luther", "Martin Luthers"),
    ("de", "Europäische Union", "Europäischen Union"),
    ("de", "Wärmepumpe", "Wärmepumpen|WAERMEPUMPE"),
    ("de", "Straße", "Straßen|STRASSE"),
    ("zh", "乾隆", "乾 隆"),
    ("zh", "bp神经网络", "BP神經網絡|BP 神经 网络"),
]
WORDS = """
    data set sets base bases health care web site non linear pre processing colour centres analyses
    mice arms glasses series physics models e mail of self time real up start networks tumour 3 d
    """
WITH_CONCEPTS = [each for each in SUPPORTED if not each.general or each.code == "hi"]
phrases = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=4)
seeded = settings(derandomize=True, deadline=None)


@pytest.mark.parametrize("variants", SAME)
def test_variants_share_a_concept(variants):
    assert len(set(map(phrase_concept, variants))) == 1


@pytest.mark.parametrize("phrases", DIFFERENT)
def test_other_meanings_are_other_concepts(phrases):
    assert len(set(map(phrase_concept, phrases))) == len(phrases)


@pytest.mark.parametrize(("language", "concept", "variants"), FORMS)
def test_the_concept_is_the_dictionary_form(language, concept, variants):
    found = {phrase_concept(text, language) for text in [concept, *variants.split("|")]}
    assert found == {concept}


def test_a_mark_has_no_concept():
    forms = ["Mice", "'s", "-", "¶"]
    assert [word_concept(form, ENGLISH) for form in forms] == ["mouse", "", "", ""]


def test_an_unknown_language_is_refused():
    with pytest.raises(KptkError, match="not supported"):
        phrase_concept("word", "xx")


def test_english_loads_no_heavy_library():
    code = (
        "import sys, keyphrase_toolkit as k; k.phrase_concept('colours');"
        "sys.exit(bool({'spacy', 'torch', 'simplemma'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@seeded
@given(phrases)
def test_a_concept_is_its_own_concept(words):
    concept = phrase_concept(" ".join(words))
    assert phrase_concept(concept) == concept


@seeded
@given(phrases)
def test_headings_and_hyphens_do_not_matter(words):
    text = " ".join(words)
    variants = [text.title(), text.upper(), "-".join(words)]
    assert set(map(phrase_concept, variants)) == {concept_of(words, ENGLISH)}


TRICKY = "Aids media porous Windows arms united states data sets e mails non colours A s US sales"


@seeded
@given(st.lists(st.sampled_from(TRICKY.split()), min_size=1, max_size=3) | phrases)
def test_the_quick_way_to_a_concept_agrees_with_the_whole_one(words):
    assert concept_of(words) == _english(words)


@seeded
@given(st.text(max_size=30) | st.text("aesnд-' Ж机の", max_size=9), st.sampled_from(WITH_CONCEPTS))
def test_any_text_has_a_concept_on_one_line(text, language):
    concept = phrase_concept(text, language.code)
    assert concept == " ".join(concept.split())
