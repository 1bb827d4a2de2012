import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import keyphrase_toolkit as kptk
from keyphrase_toolkit.analysis.spellings import in_order_of_use
from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.text.languages import language_for


def rows_of(texts, predicted, **options):
    """Predict the phrases for the first text alone."""
    table = kptk.phrases([predicted, *[[]] * (len(texts) - 1)], texts, **options)
    return {row["phrase"]: row for row in table}


def test_a_concept_counts_in_every_text_that_holds_it_in_any_spelling():
    texts = [
        "A tumour database grows.",
        "Tumor data bases are large.",
        "The tumour database and a tumour database.",
        kptk.Document("It is a large one.", title="Tumour Database"),
        "It is a tumour. Databases list it.",
    ]
    assert list(rows_of(texts, ["tumour database"]).values()) == [
        {
            "phrase": "tumour database",
            "documents": 4,
            "share": 0.8,
            "as_keyphrase": 1,
            "only_suggested": 0,
            "acronym": "",
            "variants": "Tumor data bases",
            "concept": "tumor database",
        }
    ]


@pytest.mark.parametrize(
    ("language", "phrase", "holding", "not_holding"),
    [
        ("en", "university", "Two universities merged.", "The universe is universal."),
        ("en", "AI", "We use AI here.", "They raise the waiting time."),
        ("en", "LED", "Two LEDs glow.", "This led to more."),
        ("en", "C++", "We wrote C++ code.", "We wrote C# and C code."),
        ("en", "network", "A neural network learns.", "Networking helps."),
        ("fr", "réseau social", "Les réseaux sociaux grandissent.", "Un réseau. Social ou non."),
        ("fr", "analyse d'images", "Voici les analyses d’images.", "Une analyse sans image."),
        ("de", "erneuerbare Energie", "Mit erneuerbaren Energien.", "Die Energie ist teuer."),
        ("zh", "神经网络", "本文提出卷积神經網絡模型。", "神经、网络都重要。"),
    ],
)
def test_which_texts_hold_a_phrase(language, phrase, holding, not_holding):
    for text, documents in ((holding, 1), (not_holding, 0)):
        [row] = rows_of([text], [phrase], language=language).values()
        assert (row["documents"], row["only_suggested"]) == (documents, 1 - documents)


def test_each_document_is_read_in_the_language_of_its_prediction():
    texts = ["Social networks grow.", "Un réseau social.", "Des réseaux sociaux.", "社会网络很大"]
    lists = [["social network"], ["réseau social"], [], ["社会网络"]]
    codes = ["en", "fr", "fr", "zh"]
    lines = [{"keyphrases": p, "language": code} for p, code in zip(lists, codes, strict=True)]
    counted = {row["concept"]: row["documents"] for row in kptk.phrases(lines, texts)}
    assert counted == {"réseau social": 2, "social network": 1, "社会网络": 1}


def test_predictions_with_no_language_are_read_in_that_of_each_text():
    french = "Nous montrons que les réseaux sociaux sont utiles pour les élèves et dans la ville."
    english = "We show that social networks are of use to the pupils and in the town."
    table = kptk.phrases([["social network"], ["réseau social"]], [english, french])
    assert [row["documents"] for row in table] == [1, 1]


def test_a_guess_that_the_text_lacks_is_counted_apart():
    texts = ["Information systems fail.", "Peat burns.", "Tides turn."]
    [row] = kptk.phrases([["information systems"]] * 3, texts)
    assert (row["documents"], row["as_keyphrase"], row["only_suggested"]) == (1, 1, 2)


def test_an_acronym_with_one_meaning_is_one_row_with_its_long_form():
    texts = ["A support vector machine (SVM) learns.", "Two SVMs learn.", "Peat burns."]
    [row] = kptk.phrases([["support vector machine"], ["SVMs"], []], texts)
    assert (row["phrase"], row["acronym"]) == ("support vector machine", "SVM")
    assert (row["documents"], row["as_keyphrase"]) == (2, 2)


def test_an_acronym_with_two_meanings_counts_for_neither():
    texts = ["Information retrieval (IR) helps.", "Insulin resistance (IR) grows.", "IR is old."]
    rows = rows_of(texts, ["information retrieval", "insulin resistance", "IR"])
    counted = {phrase.lower(): row["documents"] for phrase, row in rows.items()}
    assert counted == {"information retrieval": 1, "insulin resistance": 1, "ir": 3}


def test_one_definition_does_not_claim_a_common_acronym():
    texts = ["We test active inference (AI) here.", *["AI writes poems."] * 9]
    assert rows_of(texts, ["active inference"])["active inference"]["documents"] == 1


def test_a_vocabularys_term_is_held_where_its_synonym_stands():
    span = {"field": "text", "start": 2, "end": 5}
    term = {"text": "automobiles", "term_id": "7", "spans": [span]}
    assert rows_of(["A car stops."], [term])["automobiles"]["documents"] == 1


def test_another_corpus_is_refused():
    phrase = {"text": "peat", "spans": [{"field": "text", "start": 0, "end": 4}]}
    with pytest.raises(CorpusError, match="not the one that was labelled"):
        kptk.phrases([[phrase]], ["Tides turn."])


def test_a_declined_phrase_is_shown_in_its_dictionary_form():
    spellings = in_order_of_use({"großen Firmen": 2}, "grosse firma", language_for("de"))
    assert spellings == ["große Firma", "großen Firmen"]


WORDS = st.lists(st.sampled_from(["peat", "bog", "tide", "mill", "."]), min_size=1, max_size=8)


@settings(max_examples=40)
@given(st.lists(WORDS, min_size=1, max_size=4))
def test_counts_are_those_of_a_plain_search(documents):
    texts, wanted = [f"The {' '.join(words)} " for words in documents], ["peat bog", "bog", "mill"]
    counted = {phrase: row["documents"] for phrase, row in rows_of(texts, wanted).items()}
    assert counted == {phrase: sum(f" {phrase} " in text for text in texts) for phrase in wanted}


def test_a_phrase_in_passing_is_a_trend_but_a_stock_phrase_is_not():
    late = " We also discuss quantum annealing. Experimental results follow."
    corpus = [{"text": f"Tides turn.{late * (n >= 20)}", "year": 2000 + n // 8} for n in range(40)]
    predictions = [["tides"]] * len(corpus)
    rising = [row for row in kptk.phrases(predictions, corpus, over="year") if row["trend"]]
    assert [(row["phrase"], row["documents"]) for row in rising] == [("quantum annealing", 20)]
    assert [row["phrase"].lower() for row in kptk.phrases(predictions, corpus)] == ["tides"]
