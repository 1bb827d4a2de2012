"""Each language from documents to scores, in both tiers."""

import random
import warnings
from functools import cache
from itertools import cycle

import pytest
import torch
import transformers
from tokenizers import SentencePieceBPETokenizer

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.errors import KptkWarning
from keyphrase_toolkit.core.settings import MULTILINGUAL_EMBEDDING_MODEL
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.languages import language_for
from phrase_bank.generator.decoding import PhraseGenerator

# A sentence, the places that it may name, and each subject's term with the things that it has.
CORPORA = {
    "fr": (
        "Nous avons vu ce {} et un {} dans un {}, mais pas de {} dans le {}.",
        "village port lycée quartier marché musée jardin théâtre hameau collège",
        {
            "production d'énergie": "panneau solaire,réseau électrique,compteur d'eau,barrage,four",
            "musique de chambre": "quatuor à cordes,violoncelle,chef d'orchestre,piano,concert",
        },
    ),
    "de": (
        "Wir sehen die {} und die {} in dem {}, aber nicht die {} in dem {}.",
        "Dorf Hafen Museum Garten Theater Viertel Tal Bahnhof Rathaus Keller",
        {
            "erneuerbare Energie": "Wärmepumpe,Solaranlage,elektrische Leitung,Batterie,Turbine",
            "klassische Musik": "Geige,Sonate,romantische Oper,Flöte,Orgel",
        },
    ),
    "es": (
        "Vimos un {} y un {} desde el {}, pero no un {} desde el {}.",
        "pueblo puerto barrio mercado museo jardín teatro colegio valle hospital",
        {
            "energía renovable": "panel solar,molino de viento,contador,embalse,cable eléctrico",
            "música de cámara": "cuarteto de cuerda,violín,director de orquesta,piano,concierto",
        },
    ),
    "zh": (
        "我们看到了{}和{}，它们在{}，但是没有{}在{}。",
        "村庄 港口 学校 市场 博物馆 花园 剧院 医院 山谷 车站",
        {
            "清洁能源": "太阳能电池,风力发电机,电网,水坝,电缆",
            "古典音乐": "弦乐四重奏,大提琴,钢琴协奏曲,长笛,音乐会",
        },
    ),
}  # fmt: skip
ENGLISH = "The printer on the third floor is jammed, and we have not been able to clear it."
TINY_GENERATOR = {"embedding_size": 32, "hidden_size": 32, "batch_size": 16, "max_steps": 60}
TINY_GENERATOR |= {"epochs": 30, "learning_rate": 0.03, "validations": 1, "precision": "float32"}


@cache
def corpus(code):
    """The gold is the things named, and the subject's term, which two titles in three have."""
    sentence, places, subjects = CORPORA[code]
    draw, documents = random.Random(0), []
    for number, (term, things) in zip(range(240), cycle(subjects.items())):
        (a, b, c), (here, there) = draw.sample(things.split(","), 3), draw.sample(places.split(), 2)
        text, title = sentence.format(a, b, here, c, there), term if number % 3 else ""
        documents.append(
            kptk.Document(text, title=title, id=f"d{number}", keyphrases=[a, b, c, term])
        )
    return documents


@cache
def bank_in(code):
    return kptk.PhraseBank.build(corpus(code)[:60], language=code)


def tiny_backbone(texts, folder):
    """With random weights. Its tokenizer marks a word's start as the multilingual one does."""
    tokenizer = SentencePieceBPETokenizer()
    tokenizer.train_from_iterator(texts, vocab_size=400, show_progress=False)
    fast = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer._tokenizer)
    shape = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=len(fast), intermediate_size=64, **shape)
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        transformers.AutoModel.from_config(config).save_pretrained(folder)
    fast.save_pretrained(folder)
    return folder


def check_offsets_and_keys(results, code):
    for result in results:
        for phrase in result.keyphrases:
            written = [phrase.text, *(span.text_in(result.document) for span in phrase.spans)]
            assert {kptk.phrase_key(text, code) for text in written} == {phrase.key}
            assert bool(phrase.spans) == phrase.present
            assert code != "zh" or " " not in phrase.text


def warnings_of(job):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        job()
    return [str(warning.message) for warning in caught if "seem" in str(warning.message)]


@pytest.mark.parametrize("code", CORPORA)
def test_a_bank_is_built_stored_grown_searched_and_used(code, tmp_path):
    documents, [term, _] = corpus(code), CORPORA[code][2]
    bank_in(code).save(tmp_path / "bank")
    bank = kptk.PhraseBank.load(tmp_path / "bank")
    assert bank.add(documents[60:70]).added > 0
    assert bank.info()["language"] == code
    assert bank.info()["embedding_model"] == MULTILINGUAL_EMBEDDING_MODEL
    assert bank.search(term)[0].text == bank.get(term.upper()).text == term

    asked = documents[70:82]
    results = list(kptk.label(asked, bank=bank, top_k=10))
    check_offsets_and_keys(results, code)
    scores = kptk.evaluate(results, asked)
    assert scores["present R@10"] == 100
    assert scores["absent R@10"] > 50
    check_offsets_and_keys(kptk.label(asked[:2], bank=bank, preset="paper"), code)


def test_one_sentence_needs_no_bank_and_languages_share_a_process():
    french, english = "La pompe à chaleur du village est en panne.", "The heat pump is new."
    for _ in range(2):
        assert "pompe à chaleur" in [p.text for p in kptk.extract(french, language="French")]
        assert "heat pump" in [p.text for p in kptk.extract(english)]


def test_a_language_that_contradicts_the_banks_is_refused():
    with pytest.raises(kptk.KptkError, match=r"language is de, but the bank is for French"):
        kptk.label(["Text"], bank=bank_in("fr"), language="de")
    with pytest.raises(kptk.KptkError, match=r"language is en, but the bank is for French"):
        kptk.extract("Text", bank=bank_in("fr"), language="en")
    assert kptk.extract("Un panneau solaire.", bank=bank_in("fr"), language="fr-CA")


def test_a_run_warns_once_of_other_languages():
    mixed = [*corpus("fr")[:3], ENGLISH, f"{ENGLISH} Again."]
    for job in (
        lambda: kptk.PhraseBank.build(mixed, language="fr"),
        lambda: list(kptk.label(mixed, language="fr")),
    ):
        [message] = warnings_of(job)
        assert message.startswith("2 of 5 documents seem not to be in French (2 in English")


@pytest.mark.parametrize("code", ["fr", "zh"])
def test_a_banks_generator_writes_the_language(code, tmp_path):
    kptk.PhraseBank.build(corpus(code), language=code).save(tmp_path)
    kptk.train_generator(tmp_path, settings=TINY_GENERATOR, device="cpu")
    bank = kptk.PhraseBank.load(tmp_path)
    check_offsets_and_keys(kptk.label(corpus(code)[:4], bank=bank), code)

    generator = PhraseGenerator(bank.main.generators["default"], 2.0, whole_beam=False)
    [written] = generator.generate([Analysis.of(corpus(code)[0], language_for(code))])
    assert all(phrase.key == kptk.phrase_key(phrase.text, code) for phrase in written)
    assert corpus(code)[0].keyphrases[-1] in [phrase.text for phrase in written]


@pytest.mark.parametrize("code", ["fr", "zh"])
def test_a_model_learns_both_kinds_and_keeps_its_language(code, train_small, tmp_path):
    documents, asked = corpus(code)[:200], corpus(code)[200:]
    texts = [f"{d.text} {' '.join(d.keyphrases)}" for d in documents]
    options = {
        "backbone": tiny_backbone(texts, tmp_path / "backbone"),
        "only": None,
        "language": code.upper(),
    }
    settings = {"max_steps": 80, "generator": {"units": 2, "unit_length": 16, "layers": 1}}
    stray = kptk.Document(ENGLISH, keyphrases=["printer"])
    [message] = warnings_of(
        lambda: train_small([*documents, stray], tmp_path / "m", settings=settings, **options)
    )
    assert "1 in English" in message

    extractor = kptk.SupervisedExtractor.load(tmp_path / "m", top_k=5, absent_k=1)
    assert extractor.info()["language"] == code
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", KptkWarning)  # a few sentences repeat training ones
        results = list(extractor.label(asked))
    check_offsets_and_keys(results, code)
    scores = kptk.evaluate(results, asked)
    assert scores["present R@5"] > 80
    assert scores["absent R@5"] > 80
    assert any("generator" in p.source for result in results for p in result.keyphrases)
    assert len(warnings_of(lambda: extractor.extract(ENGLISH))) == 1

    with pytest.raises(kptk.KptkError, match="language is es, but the model"):
        kptk.SupervisedExtractor.load(tmp_path / "m", language="es")
    with pytest.raises(kptk.KptkError, match="language is es, but the model given to init"):
        train_small(documents, tmp_path / "n", init=tmp_path / "m", language="es")
    train_small(asked, tmp_path / "n", init=tmp_path / "m", settings={"max_steps": 1})
    assert kptk.SupervisedExtractor.load(tmp_path / "n").info()["language"] == code


def test_chinese_is_scored_by_characters_however_a_tool_cut_it():
    gold = [
        kptk.Document("本文研究机器学习在图像识别中的应用。", keyphrases=["机器学习", "人工智能"])
    ]
    scores = kptk.evaluate([["机器 学习", "人工智能"]], gold)
    assert (scores["present F1@M"], scores["absent F1@M"]) == (100, 100)
    assert scores.convention.name == "default, by characters"
    assert "present F1@M" not in kptk.evaluate([["机器学习"]], gold, language="en").figures


@pytest.mark.parametrize("code", CORPORA)
def test_the_fast_preset_finds_the_things_named(code):
    documents = corpus(code)[:40]
    results = list(kptk.label(documents, preset="fast", language=code))
    assert kptk.evaluate(results, documents, language=code)["present R@10"] > 80


@pytest.mark.parametrize(
    ("code", "text", "concept"),
    [
        ("ru", "Депутаты Государственной думы обсудили закон.", "Государственная дума"),
        ("pt", "Avaliamos as redes neurais no hospital.", "rede neural"),
        ("it", "Le pompe di calore riducono i consumi.", "pompa di calore"),
        ("nl", "Wij trainen neurale netwerken in Utrecht.", "neuraal netwerk"),
        ("ja", "本研究では自然言語処理を用いる。", "自然言語処理"),
        ("tl", "Ang bigas ay mahal sa palengke.", "palengke"),
    ],
)
def test_a_new_language_gives_its_terms_with_their_offsets(code, text, concept):
    [result] = kptk.label([text], preset="fast", language=code)
    check_offsets_and_keys([result], code)
    assert concept in [phrase.concept for phrase in result.keyphrases]


def test_a_well_known_name_is_not_taken_for_a_vague_word():
    text = "Россия закупила подшипники. Россия продаёт нефть."
    assert kptk.extract(text, preset="fast", language="ru")[0].concept == "Россия"
