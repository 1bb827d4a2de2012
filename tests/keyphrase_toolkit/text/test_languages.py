import sys
from itertools import pairwise

import pytest
import Stemmer
import stopwordsiso
from hypothesis import given, settings
from hypothesis import strategies as st
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES
from wordfreq import available_languages

from keyphrase_toolkit import KptkError, phrase_key
from keyphrase_toolkit.text.keys import scoring_key
from keyphrase_toolkit.text.language import LANGUAGES, check_language
from keyphrase_toolkit.text.languages import SUPPORTED, japanese, language_for
from keyphrase_toolkit.text.words import BREAK

LATIN = "l' d’ qu' L’ de la eau Côte-d'Ivoire e\u0301te\u0301 Straße niño œuf C++ 3,5 's рынка"
CHINESE = "机器 学习 學 神经网络 的 ⼈ \uf900 ，。 Ａ （ 生命起源研究的最新进展以及相关理论方法"
PIECES = [
    *LATIN.split(),
    *CHINESE.split(),
    *["サーバー", "の", "・"],
    *[
        " ",
        " ",
        "\n",
        "\r\n",
        "-\n",
        "\xa0",
        "\u3000",
        "\u200b",
        "-",
        "<b>",
        "l&#39;",
        "&#x673A;",
        "https://a.b/",
    ],
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join)


def forms(text, code):
    return [word.form for word in language_for(code).split(text)]


@pytest.mark.parametrize("name", ["fr", "FR", "fr-FR", "fr_CA", "French", " français ", "fra"])
def test_a_language_may_be_named_in_any_usual_way(name):
    assert check_language(name) == "fr"


@pytest.mark.parametrize("name", ["xx", "Klingon", "", None, 7])
def test_another_language_is_refused_with_the_list(name):
    with pytest.raises(KptkError, match=r"not supported.*en \(English\).*zh \(Chinese\)"):
        check_language(name)


@pytest.mark.parametrize(
    ("code", "variants"),
    [
        ("fr", ["réseau de neurones", "Réseaux de neurones", "RESEAUX DE NEURONES"]),
        ("fr", ["analyse de données", "analyses des données", "analyse de donne\u0301es"]),
        ("fr", ["main-d'œuvre", "main d’oeuvre", "Main d'œuvre"]),
        ("fr", ["taux d'erreur", "taux d&rsquo;erreur", "taux d&#39;erreurs"]),
        ("fr", ["informatique", "infor-\nmatique"]),
        ("fr", ["surface", "sur-\nface"]),
        ("de", ["neuronales Netz", "neuronale Netze", "Neuronalen Netzen"]),
        ("de", ["Straße", "Strassen", "STRASSE"]),
        ("es", ["red neuronal", "Redes Neuronales"]),
        ("es", ["matriz", "matrices"]),
        ("it", ["qualità dell'aria", "Qualità dell’aria", "qualità d'aria"]),
        ("pt", ["aplicação móvel", "aplicações móveis"]),
        ("pt", ["base de dados", "bases dos dados"]),
        ("nl", ["warmtepomp", "Warmtepompen"]),
        ("ru", ["рынок Китая", "рынка Китая", "РЫНКИ КИТАЯ"]),
        ("ru", ["полёт", "полета"]),
        ("ja", ["サーバー", "サーバ", "ｻｰﾊﾞｰ"]),
        ("sv", ["värmepump", "Värmepumpar"]),
        ("tr", ["İstanbul", "istanbul"]),
        ("zh", ["机器学习", "機器學習", "机器 学习", "机 器 学 习"]),
        ("zh", ["BERT模型", "bert 模型", "ＢＥＲＴ模型"]),
    ],
)
def test_variants_share_a_key(code, variants):
    [key] = {phrase_key(variant, code) for variant in variants}
    assert key


@pytest.mark.parametrize(("code", "a", "b"), [("es", "año", "ano"), ("zh", "C++语言", "C#语言")])
def test_other_phrases_do_not(code, a, b):
    assert phrase_key(a, code) != phrase_key(b, code)


@pytest.mark.parametrize(
    ("code", "text", "key"),
    [
        ("fr", "Réseaux d'égouts du cœur", "reseau de egout de coeur"),
        ("de", "Größere Wärmepumpen", "gross warmepump"),
        ("es", "Energías del año", "energ de año"),
        ("zh", "不识庐山真面目", "不 识 庐山真面目"),
        ("zh", "乾隆皇帝", "干隆皇帝"),
        ("zh", "中华人民共和国", "中华 人民共和国"),
        ("zh", "機器學習的BERT Models", "机器 学习 的 bert model"),
    ],
)
def test_keys_stay_as_stored_banks_have_them(code, text, key):
    assert phrase_key(text, code) == key


def test_an_elided_word_is_one_of_its_own():
    french, text = language_for("fr"), "L’IA d'aujourd'hui, jusqu'à l'e-mail"
    assert forms(text, "fr") == [
        "L'",
        "IA",
        "d'",
        "aujourd'hui",
        ",",
        "jusqu'",
        "à",
        "l'",
        "e-mail",
    ]
    assert [text[word.start : word.end] for word in french.split(text)[:2]] == ["L’", "IA"]
    assert french.join(["taux", "d'", "erreur"]) == "taux d'erreur"


def test_chinese_is_cut_into_words_around_latin_ones_and_addresses():
    text = "用Node.js框架，见https://example.org说明"
    assert forms(text, "zh") == ["用", "Node.js", "框架", ",", "见", BREAK, "说明"]
    assert language_for("zh").join(["Visual", "Studio", "插件"]) == "Visual Studio插件"


def test_a_long_chinese_clause_is_not_taken_for_encoded_data():
    assert forms("神经网络" * 30, "zh") == ["神经网络"] * 30


def test_a_chinese_line_may_wrap_inside_a_word_but_a_heading_ends_its_phrase():
    wrapped = language_for("zh").split("今天我们在这里讨论的问题是怎样才能训练神经\n网络")[-1]
    assert (wrapped.form, wrapped.end - wrapped.start) == ("神经网络", 5)
    assert forms("引言\n网络 图像", "zh") == ["引言", BREAK, "网络", BREAK, "图像"]


def test_the_scoring_key_differs_only_where_there_are_no_spaces():
    text = "Réseaux d'eau 机器学习"
    keys = {code: scoring_key(text, language_for(code)) for code in LANGUAGES}
    assert keys.pop("zh") == keys.pop("ja") == "réseaux d eau 机 器 学 习"
    assert set(keys.values()) == {scoring_key(text)} == {"réseaux d eau 机器学习"}


def test_every_general_language_has_stop_words_a_word_list_and_keys():
    general = [language for language in SUPPORTED if language.general]
    assert len(SUPPORTED) >= 30
    for language in general:
        assert stopwordsiso.has_lang(language.code)
        assert language.settings.get("frequencies", language.code) in available_languages()
        assert language.settings.get("stemmer", "english") in Stemmer.algorithms()
        assert language.settings.get("lemmas", "en") in SUPPORTED_LANGUAGES


def test_japanese_without_its_dictionary_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "sudachipy", None)
    language = japanese.Japanese("ja", language_for("ja").settings)
    with pytest.raises(KptkError, match=r"pip install '\.\[japanese\]'"):
        language.split("自然言語")


@pytest.mark.parametrize("code", ["en", "fr", "de", "es", "it", "ja", "ru", "zh", "ca"])
@settings(max_examples=40)
@given(text=TEXTS)
def test_words_are_in_order_and_each_reads_back_from_its_offsets(code, text):
    language = language_for(code)
    words = language.split(text)
    assert all(0 <= word.start < word.end <= len(text) for word in words)
    assert all(a.end <= b.start for a, b in pairwise(words))
    for form, start, end in words:
        if key := language.word_key(form):
            assert language.phrase_key(text[start:end]) == key
