import warnings

import pytest

from keyphrase_toolkit import Document
from keyphrase_toolkit.core.errors import KptkWarning
from keyphrase_toolkit.text.language import LANGUAGES
from keyphrase_toolkit.text.languages import ENGLISH
from keyphrase_toolkit.text.languages.detection import (
    LanguageCheck,
    language_of_most,
    other_language,
)

TEXTS = {
    "en": "The printer on the third floor is jammed, and we have not been able to clear it.",
    "fr": "L'imprimante du troisième étage est bloquée, et nous ne pouvons pas la réparer.",
    "de": "Der Drucker im dritten Stock ist blockiert, und wir können ihn nicht reparieren.",
    "es": "La impresora del tercer piso está atascada y no sabemos qué hacer con el papel.",
    "zh": "三楼的HP打印机卡纸了，我们没有办法把纸取出来。",
}
UNSUPPORTED = [
    "Questa stampante non funziona più, e anche gli operai della ditta sono in ferie.",
    "A impressora do terceiro andar não funciona, e os técnicos da loja são novos na cidade.",
    "De printer op de derde verdieping is kapot en wij kunnen het papier niet vinden.",
    "Принтер на третьем этаже зажевал бумагу, и мы не можем её достать.",
    "三階のプリンターで紙が詰まっていて、取り出すことができません。",
]  # fmt: skip
ODD_ENGLISH = [
    "",
    "VPN down",
    "de novo assembly, in situ, en route, et al., a la carte",
    "Flights from Los Angeles to Las Vegas, El Paso and La Paz de Oriente",
    "for el in os.listdir(de): del la[en]; un.es(se, su, al) # con las",
    "DES, MIT, UN and ES6 der die das",
    "How do I print 你好世界这是一个很长的测试字符串 in Python if the shell is in ASCII?",
    "α β γ δ ε ζ η θ ι κ λ μ ν ξ decay rates",
    "Ludwig Mies van der Rohe, Gerard de Vries, Otto von der Leyen",
]


@pytest.mark.parametrize("expected", LANGUAGES)
def test_each_language_is_told_from_the_others(expected):
    found = {code: other_language(Document(text), expected) for code, text in TEXTS.items()}
    assert found == {code: None if code == expected else code for code in LANGUAGES}


@pytest.mark.parametrize("text", UNSUPPORTED)
def test_an_unsupported_language_is_not_taken_for_a_supported_one(text):
    assert {other_language(Document(text), code) for code in LANGUAGES} == {"other"}


@pytest.mark.parametrize("text", ODD_ENGLISH)
def test_short_technical_and_name_laden_english_raises_no_alarm(text):
    assert other_language(Document(text), "en") is None


def test_nor_does_the_sample_or_a_translated_title(sample):
    translated = Document(TEXTS["en"] * 4, title=TEXTS["fr"])
    with warnings.catch_warnings(record=True) as caught:
        check = LanguageCheck(ENGLISH)
        check.count([*sample, translated])
        check.warn()
    assert not caught


def test_the_warning_counts_them_and_names_the_remedy():
    texts = [TEXTS["en"], TEXTS["de"], TEXTS["fr"], TEXTS["fr"], UNSUPPORTED[0]]
    check = LanguageCheck(ENGLISH)
    check.count([Document(text, id=f"d{row}") for row, text in enumerate(texts)])
    expected = r"4 of 5 documents .* English \(2 in French, 1 in German, .*'d1'.*language='fr'"
    with pytest.warns(KptkWarning, match=expected):
        check.warn()


def test_a_corpus_is_english_unless_most_of_it_is_plainly_not():
    en, zh = Document(TEXTS["en"]), Document(TEXTS["zh"])
    assert [language_of_most(corpus) for corpus in ([], [en, zh], [en, zh, zh])] == [
        "en",
        "en",
        "zh",
    ]
