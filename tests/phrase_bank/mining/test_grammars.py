import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.language import Language

from keyphrase_toolkit import Document, KptkError, phrase_key
from keyphrase_toolkit.ranking.spelling import spelling
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.languages import language_for
from phrase_bank.mining.tagger import load_tagger
from tests.phrase_bank.mining.places import keyed_places


def mined(analysis, spacy_model=None):
    return keyed_places(analysis, load_tagger(spacy_model, analysis.language))


def phrases(code, text, spacy_model=None, *, whole=True):
    analysis = Analysis.of(Document(text), language_for(code))
    places = (place for _, place in mined(analysis, spacy_model) if place[2] or not whole)
    return [spelling(analysis, place[:2]) for place in places]


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        (
            "fr",
            "Le stress oxydatif modifie l’expression génique.",
            "stress oxydatif|expression génique",
        ),
        ("fr", "Nous mesurons le taux d'erreur à l'aide d'un corpus.", "taux d'erreur|corpus"),
        ("fr", "Cette thèse porte sur le sommeil.", "sommeil"),
        ("fr", "La langue cible est rare.", "langue cible"),
        (
            "fr",
            "Un apprentissage non supervisé basé sur ces règles.",
            "apprentissage non supervisé|règles",
        ),
        ("fr", "Yann Le Goff visite Saint-Brieuc mardi.", "Yann Le Goff|Saint-Brieuc"),
        ("fr", "L'allaitement améliore nettement le son.", "allaitement|son"),
        ("fr", "Il les analyse pour aider des milliers de foyers.", "foyers"),
        (
            "es",
            "El cambio climático aumenta el riesgo de sequía.",
            "cambio climático|riesgo de sequía",
        ),
        ("es", "Presentamos redes neuronales para usarlas.", "redes neuronales"),
        ("es", "Sin embargo, María López dijo que llueve.", "María López"),
        ("de", "Wir untersuchen künstliche Intelligenz.", "künstliche Intelligenz"),
        ("de", "Prüfen Sie die neue Wärmepumpe.", "Wärmepumpe"),
        ("de", "Heute kauft Angela Merkel Wind- und Solarstrom.", "Angela Merkel|Solarstrom"),
        ("de", "mein drucker zeigt seit gestern einen papierstau an", "drucker|papierstau"),
        ("zh", "本文提出了一种基于卷积神经网络的方法。", "卷积|卷积神经网络|神经网络"),
        ("zh", "我们在ImageNet数据集上使用C++。", "ImageNet|ImageNet数据集|数据集|C++"),
        ("de", "Das Buch beschreibt die Wärmepumpe.", "Wärmepumpe"),
        (
            "it",
            "L'algoritmo genetico riduce il rischio di siccità.",
            "algoritmo genetico|rischio di siccità",
        ),
        (
            "pt",
            "O governo reduziu o consumo de combustíveis fósseis.",
            "governo|consumo de combustíveis fósseis|combustíveis fósseis",
        ),
        (
            "nl",
            "Wij onderzoeken kunstmatige intelligentie in Utrecht.",
            "kunstmatige intelligentie|Utrecht",
        ),
        (
            "ru",
            "Вчера Владимир Путин обсудил курс доллара.",
            "Владимир Путин|курс|курс доллара|доллара",
        ),
        ("ru", "В парке рабочие посадили молодые деревья.", "парке|рабочие|молодые деревья"),
        (
            "ja",
            "深層学習を用いて、再生可能エネルギーを定量的に評価する。",
            "深層学習|再生可能エネルギー",
        ),
        ("sv", "En värmepump är en maskin.", "värmepump|maskin"),
        ("zh", "氣候變遷導致了災害。", "氣候變遷|災害"),
    ],
)
def test_whole_noun_phrases(code, text, expected):
    assert phrases(code, text) == expected.split("|")


def test_linked_nouns_are_offered_whole_and_in_parts():
    found = phrases("fr", "Des réseaux de neurones récurrents.", whole=False)
    assert {"réseaux de neurones récurrents", "réseaux de neurones", "neurones"} <= set(found)


@pytest.mark.parametrize(
    ("code", "text", "whole", "fragment"),
    [
        ("zh", "我们评价了抗高血压药物。", "抗高血压药物", "高血压"),
        ("zh", "我们改造了老旧住宅。", "老旧住宅", "老旧"),
        ("zh", "它是凹陷域分析。", "凹陷域", "域分析"),
        ("ja", "非正規雇用が増えた。", "非正規雇用", "正規"),
    ],
)
def test_no_phrase_loses_its_prefix_or_opens_with_a_suffix(code, text, whole, fragment):
    found = phrases(code, text, whole=False)
    assert whole in found
    assert not [phrase for phrase in found if phrase != whole and phrase.startswith(fragment)]


def test_english_function_words_make_no_phrase_in_another_language():
    assert phrases("fr", "Le but est « the cloud ».") == ["cloud"]


def test_a_link_with_an_article_is_looser_than_a_bare_one():
    adjective, bare, with_article = map(language_for("fr").grammar.firmness, ("NA", "NoN", "NotN"))
    assert 1 == adjective > bare > with_article > 0


@Language.component("french_by_list")
def french_by_list(doc):
    tags = {"mange": "NOUN", "bleue": "ADJ", "eau": "NOUN", "pompe": "VERB"}
    for token in doc:
        token.pos_ = tags.get(token.text, "X")
    return doc


def test_a_pipeline_overrules_the_guesses_and_must_be_for_the_language(tmp_path):
    nlp = spacy.blank("fr")
    nlp.add_pipe("french_by_list")
    nlp.to_disk(tmp_path)
    text = "Il mange d'eau bleue, la pompe."
    assert phrases("fr", text) == ["eau bleue", "pompe"]
    assert phrases("fr", text, str(tmp_path)) == ["mange d'eau bleue", "eau bleue"]
    with pytest.raises(KptkError, match=r"is for fr, not for German.*language='fr'"):
        load_tagger(str(tmp_path), language_for("de"))


WORDS = {
    "fr": "l' d’ de la du à non Paris réseau rapide nommées porte Côte-d'Ivoire e\u0301cole Le 2",
    "de": "der des die Haus große Wärme- Straße Frau und neue Berlin sieht 2",
    "es": "de la del en no agua Perú red rápida abiertos gran muestra El 2",
    "ja": "機械 学習 の サーバー ・ 非 的 する AI ー",
    "ru": "рынка новых Путин США Ан-148 в стали ёж",
    "zh": "机器 学习 學 神经网络 的 ⼈ 器 C++ ＢＥＲＴ 识别 生命起源研究的最新进展以及相关理论方法",
}
GAPS = st.sampled_from([" ", " ", " ", "", "\n", "-\n", "\xa0", ". ", "\u200b"]) | st.text(
    max_size=2
)


@pytest.mark.parametrize("code", WORDS)
@settings(max_examples=30)
@given(data=st.data())
def test_spans_and_spellings_have_their_phrases_key_in_both_tiers(code, data):
    pieces = st.lists(
        st.tuples(st.sampled_from(WORDS[code].split()), GAPS).map("".join), max_size=20
    )
    document = Document("".join(data.draw(pieces)), title="".join(data.draw(pieces)))
    whole = Analysis.of(document, language_for(code))
    analysis = whole.compact
    for key, (start, end, *_) in mined(whole):
        assert phrase_key(whole.span_at((start, end)).text_in(document), code) == key
        assert phrase_key(spelling(whole, (start, end)), code) == key
        assert analysis.occurrences(key)
        for place in analysis.occurrences(key):
            assert phrase_key(analysis.span_at(place).text_in(document), code) == key
            assert phrase_key(analysis.text_at(place), code) == key
