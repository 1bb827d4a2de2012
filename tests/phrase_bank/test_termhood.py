import keyphrase_toolkit as kptk
from keyphrase_toolkit.ranking.candidates import Candidates

TERMS = ["information retrieval", "neural networks", "breast cancer"]
STOCK = ["experimental results", "future research", "main ideas", "thesis"]


def column(name, phrases, language="en"):
    extractor = kptk.UnsupervisedExtractor(preset="fast", language=language)
    keys = list(map(kptk.phrase_key, phrases))
    batch = extractor.batch([kptk.Document("Text.")])
    return Candidates(batch, [0] * len(keys), key=keys)[name].tolist()


def test_terms_have_it_and_stock_phrases_lack_it():
    assert min(column("termhood", TERMS)) > 0 > max(column("termhood", STOCK))
    assert column("no_stock_phrase", TERMS + STOCK) == [True] * len(TERMS) + [False] * len(STOCK)


def test_it_is_zero_for_an_unknown_word_and_in_another_language():
    assert column("termhood", ["zorblat", ""]) == [0, 0]
    assert set(column("termhood", TERMS + STOCK, "de")) == {0}
