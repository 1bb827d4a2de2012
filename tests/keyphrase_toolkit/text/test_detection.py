import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keyphrase_toolkit import Document, KptkError
from keyphrase_toolkit.core.errors import KptkWarning
from keyphrase_toolkit.text.language import LANGUAGES, LanguageChoice, languages_named
from keyphrase_toolkit.text.languages import ENGLISH
from keyphrase_toolkit.text.languages.detection import LanguageCheck, language_of_most, reading_of
from keyphrase_toolkit.text.languages.identification import identify

AUTO = LanguageChoice()
TEXTS = {
    "en": "The printer on the third floor is jammed, and we have not been able to clear it.",
    "fr": "L'imprimante du troisième étage est bloquée, et nous ne pouvons pas la réparer.",
    "de": "Der Drucker im dritten Stock ist blockiert, und wir können ihn nicht reparieren.",
    "es": "La impresora del tercer piso está atascada y no sabemos qué hacer con el papel.",
    "zh": "三楼的HP打印机卡纸了，我们没有办法把纸取出来。",
    "it": "Questa stampante non funziona più, e anche gli operai della ditta sono in ferie.",
    "pt": "A impressora do terceiro andar não funciona, e os técnicos da loja são novos na cidade.",
    "nl": "De printer op de derde verdieping is kapot en wij kunnen het papier niet vinden.",
    "ru": "Принтер на третьем этаже зажевал бумагу, и мы не можем её достать.",
    "ja": "三階のプリンターで紙が詰まっていて、取り出すことができません。",
    "pl": "Drukarka na trzecim piętrze się zacięła i nie możemy wyjąć z niej papieru.",
    "he": "המדפסת בקומה השלישית תקועה ואנחנו לא מצליחים להוציא את הנייר.",
}  # fmt: skip
SWAHILI = "Wakulima wa pwani wanatumia umwagiliaji wa matone ili kuokoa maji wakati wa kiangazi."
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
    "kubectl pod CrashLoopBackOff nginx ingress",
    "Escherichia coli, Staphylococcus aureus, Pseudomonas aeruginosa, Candida albicans",
    "Café au lait machine broken",
    "Rio de Janeiro",
    "ugv, lidar",
    "die casting die wear",
]


@pytest.mark.parametrize("expected", ["en", "fr", "zh", "ru"])
def test_each_language_is_told_from_the_others(expected):
    assert [identify(text, expected) for text in TEXTS.values()] == list(TEXTS)
    assert identify(SWAHILI, expected) == "sw"


@pytest.mark.parametrize("text", ODD_ENGLISH)
def test_short_technical_and_name_laden_english_stays_english(text):
    assert reading_of(Document(text), AUTO) == ("en", "en", "en")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Imprimante bloquée", "fr"),
        ("Drucker kaputt", "de"),
        ("No puedo entrar", "es"),
        ("Принтер сломался", "ru"),
        ("VPN连不上", "zh"),
    ],
)
def test_a_few_words_are_enough_where_they_are_plain(text, code):
    assert reading_of(Document(title=text), AUTO).text == code


def test_a_text_that_shows_nothing_is_in_the_usual_language():
    assert reading_of(Document("ISO 9001"), AUTO, "de").text == "de"
    assert reading_of(Document("Rio de Janeiro"), AUTO, "fr").text == "fr"
    assert reading_of(Document("ISO 9001"), LanguageChoice.of("fr,en"), "de").text == "fr"


def test_a_long_text_is_judged_by_more_than_its_opening():
    assert identify(" ".join([TEXTS["en"]] * 8 + [TEXTS["es"]] * 60)) == "es"


def test_a_title_has_its_own_language_unless_one_language_is_asked_for():
    thesis = Document(TEXTS["en"], title="Effets du sommeil sur la mémoire chez les adolescents")
    assert reading_of(thesis, AUTO)[:2] == ("en", "fr")
    assert reading_of(thesis, LanguageChoice.of("en"))[:2] == ("en", "en")
    assert reading_of(thesis, LanguageChoice.of("en,de"))[:2] == ("en", "en")


@pytest.mark.parametrize(
    ("cell", "codes"),
    [
        *((name, "fr") for name in ("fre", "FRA", " French ", "français", "fr_CA", "['fr']")),
        ("French (Canada)", "fr"),
        ("http://id.loc.gov/vocabulary/iso639-2/fre", "fr"),
        ("850101s1985    fr            000 0 fre d", "fr"),
        ("850101s1985 fr 000 0 fre d", "fr"),
        ("850101s1985 fr 000 0aeng", "en"),
        ("850101s1985    fr            000 0 ||| d", ""),
        ("en-GB", "en"),
        ("zh-Hant", "zh"),
        ("ger; dut", "de nl"),
        ("engfre", "en fr"),
        ("$a eng $h rus", "en ru"),
        ("English and Spanish", "en es"),
        ("wel", "cy"),
        ("Swahili", "sw"),
        *((nothing, "") for nothing in ("und", "mul", "zxx", "other", "unknown", "n/a", "?", "7")),
    ],
)
def test_a_catalogue_names_languages_in_many_ways(cell, codes):
    assert languages_named(cell) == tuple(codes.split())


def test_a_records_own_language_overrules_the_choice_and_several_narrow_it():
    def read(text, named):
        return reading_of(Document(text, language=named), LanguageChoice.of("de")).text

    assert read("VPN down", "fre") == "fr"
    assert read(TEXTS["fr"], "eng; fre") == "fr"
    assert read(TEXTS["fr"], "und") == "de"


def test_a_choice_is_auto_or_a_list():
    given = (None, "AUTO", "English, fre", ["fr", "FR", "de"])
    assert [str(LanguageChoice.of(each)) for each in given] == ["auto", "auto", "en,fr", "fr,de"]
    for wrong in ("", ",", "en,xx", [], 7):
        with pytest.raises(KptkError, match="is not supported"):
            LanguageChoice.of(wrong)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text(), st.sampled_from(["", TEXTS["en"], TEXTS["fr"]]), st.text(), st.text(max_size=9))
def test_any_record_is_read_in_a_supported_language(title, opening, text, named):
    document = Document(opening + text, title=TEXTS["de"] + title, language=named)
    reading = reading_of(document, AUTO)
    assert {reading.text, reading.title} <= set(LANGUAGES)
    assert len(reading.without_other_title(document).title) in (0, len(document.title))


def test_nor_does_the_sample_or_a_translated_title(sample):
    translated = Document(TEXTS["en"] * 4, title=TEXTS["fr"])
    with warnings.catch_warnings(record=True) as caught:
        check = LanguageCheck(ENGLISH)
        check.count([*sample, translated])
        check.warn()
    assert not caught


def test_the_warning_counts_them_and_names_the_remedy():
    texts = [TEXTS["en"], TEXTS["de"], TEXTS["fr"], TEXTS["fr"], SWAHILI]
    check = LanguageCheck(ENGLISH)
    check.count([Document(text, id=f"d{row}") for row, text in enumerate(texts)])
    expected = (
        r"4 of 5 documents .* English \(2 in French, 1 in German, .*'d1'.*'auto'.*read Swahili"
    )
    with pytest.warns(KptkWarning, match=expected):
        check.warn()


def test_a_corpus_is_english_unless_most_of_it_is_plainly_not():
    en, zh = Document(TEXTS["en"]), Document(TEXTS["zh"])
    assert [language_of_most(corpus) for corpus in ([], [en, zh], [en, zh, zh])] == [
        "en",
        "en",
        "zh",
    ]
