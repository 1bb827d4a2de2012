import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import keyphrase_toolkit as kptk


def by_concept(phrases, text, gold, language):
    document = kptk.Document(text, keyphrases=gold)
    return kptk.evaluate([phrases], [document], language=language, match="concept")


@pytest.mark.parametrize(
    ("language", "text", "gold", "predicted"),
    [
        ("en", "We index tumour data-bases.", "tumor database", "Tumour Data Bases"),
        ("fr", "Les réseaux sociaux des jeunes.", "réseau social", "réseaux sociaux"),
        ("de", "Die Preise in den Krankenhäusern steigen.", "Krankenhaus", "Krankenhäusern"),
        ("es", "Las luces de la ciudad.", "luz", "luces"),
        ("ru", "Он жил в Санкт-Петербурге.", "санкт-петербург", "Санкт-Петербурге"),
        ("zh", "本文研究機器學習的應用。", "机器学习", "機器 學習"),
    ],
)
def test_an_inflected_form_is_present_and_right_only_by_concept(language, text, gold, predicted):
    result = by_concept([predicted], text, [gold], language)
    assert (result["present F1@M"], result.convention.name) == (100, "default, by concept")
    document = kptk.Document(text, keyphrases=[gold])
    assert kptk.evaluate([[predicted]], [document], language=language)["all F1@M"] == 0


def test_words_that_only_share_a_stem_differ():
    result = by_concept(["universe"], "The universe is old.", ["university"], "en")
    assert (result["absent R@5"], result.documents_by_kind["present"]) == (0, 0)


def test_chinese_is_present_as_whole_words():
    result = by_concept(["北京", "交通"], "北京市的交通很拥挤。", ["北京", "交通"], "zh")
    assert [result[f"{kind} P@5"] for kind in ("present", "absent")] == [20, 20]


def test_absent_gold_is_classed_by_the_languages_own_stems():
    gold = ["cheval blanc", "cheval noir", "âne"]
    result = by_concept(["chevaux blancs"], "Les chevaux sont blancs.", gold, "fr")
    assert [result[f"{name} R@5"] for name in ("reordered", "mixed", "unseen")] == [100, 0, 0]


def test_a_phrase_does_not_run_from_the_title_into_the_text():
    gold = kptk.Document("Plant cells", title="Solar power", keyphrases=["power plant", "cell"])
    result = kptk.evaluate([["power plants"]], [gold], match="concept")
    assert (result["absent R@5"], result["present R@5"]) == (100, 0)


def test_each_document_is_matched_in_its_own_language():
    gold = [
        {"text": "The mice of the farm are fond of the grain in the barn.", "tags": "mouse"},
        {"text": "Les chevaux de la ferme sont dans le pré avec les vaches.", "tags": "cheval"},
        {"text": "Luces", "tags": "luz", "lang": "spa"},
    ]
    corpus = kptk.read_corpus([{"lang": "", **row} for row in gold], language_field="lang")
    predicted = [["mice"], ["chevaux"], ["luces"]]
    assert kptk.evaluate(predicted, corpus, match="concept")["all R@5"] == 100
    assert kptk.evaluate(predicted, corpus, match="concept", language="en")["all R@5"] == 66.67
    chinese = {"text": "本文研究机器学习在图像识别中的应用。", "tags": "机器学习"}
    mixed = kptk.evaluate([["mouse"], ["机器 学习"]], [gold[0], chinese])
    assert (mixed["all R@5"], mixed["present R@5"]) == (100, 100)


def test_compare_and_a_wrong_choice():
    gold = [kptk.Document("Mice ran.", keyphrases=["mouse"])] * 2
    result = kptk.compare([["mice"]] * 2, [["ran"]] * 2, gold, match="Concept")
    assert result["present F1@5"].difference == 33.33
    with pytest.raises(kptk.KptkError, match="stems, concept"):
        kptk.evaluate([[]] * 2, gold, match="lemma")


WORDS = "mice Data bases of the on-line colour U.S. CNNs women's α-helices C++ 1990s & AIDS"


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=8), st.data())
def test_any_run_of_a_texts_words_is_present(words, data):
    start = data.draw(st.integers(0, len(words) - 1))
    phrase = " ".join(words[start : start + data.draw(st.integers(1, 4))])
    result = by_concept([phrase, "tide"], " ".join([*words, "tide"]), [phrase, "tide"], "en")
    assert (result["present R@M"], result.documents_by_kind["absent"]) == (100, 0)
