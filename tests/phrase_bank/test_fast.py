import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.settings import BUILT_IN_VECTORS
from keyphrase_toolkit.index.static_embedding import load_static_embedder
from keyphrase_toolkit.index.word_table import WordTable
from phrase_bank.mining import fast_tagger

WORDS = st.sampled_from(["The", "old", "pumps", "run", "in", "Paris", ".", "12", "running", "é"])


@pytest.fixture(scope="module")
def fast_bank(subjects):
    return kptk.PhraseBank.build(subjects, preset="fast")


def test_no_command_imports_torch_or_spacy(tmp_path):
    (tmp_path / "note.txt").write_text("A heat pump warms the old school.")
    script = """
import contextlib, sys
from keyphrase_toolkit.cli import main

for command in sys.argv[1:]:
    with contextlib.suppress(SystemExit):
        main(command.split())
print("imported:", *sorted({"torch", "spacy", "transformers"} & set(sys.modules)))
"""
    commands = [
        "extract note.txt --preset fast --diversity 0.5",
        "bank build note.txt --out bank --preset fast",
        "extract note.txt --bank bank",
        "extract note.txt --preset fast --mode supervised",
        "bank search bank heating --top-k 1",
    ]
    printed = subprocess.check_output([sys.executable, "-c", script, *commands], cwd=tmp_path)
    *results, imported = printed.decode().splitlines()
    assert sum("heat pump" in line for line in results) == 4
    assert imported == "imported:"


def test_it_takes_the_subject_from_similar_documents(fast_bank):
    text = "The cello and the sonata came from the concert hall."
    phrases = kptk.extract(text, bank=fast_bank, absent_k=2)
    assert {p.text for p in phrases if p.present} == {"cello", "sonata", "concert hall"}
    assert "chamber music" in [p.text for p in phrases if not p.present]


def test_it_mostly_agrees_with_the_default_preset(sample, bank):
    fast, default = (kptk.label(sample, bank=bank, preset=p, top_k=5) for p in ("fast", None))
    shared = [
        len({p.key for p in a.present} & {p.key for p in b.present})
        for a, b in zip(fast, default, strict=True)
    ]
    assert np.mean(shared) > 3


def test_what_a_fast_bank_cannot_do_is_refused(fast_bank):
    with pytest.raises(kptk.KptkError, match="cannot serve the default"):
        kptk.extract("Slate", bank=fast_bank, preset="default")
    with pytest.raises(kptk.KptkError, match="CPU alone"):
        kptk.extract("Slate", bank=fast_bank, device="cuda")
    with pytest.raises(kptk.KptkError, match="fast"):
        kptk.train_generator(fast_bank)


def test_the_tagger_reads_a_word_by_its_neighbours():
    texts = [["They", "pump", "water", "."], ["The", "pump", "failed", "."]]
    assert [classes[1] for classes in fast_tagger.load_fast_tagger().tag(texts)] == ["V", "N"]


def test_a_text_is_tagged_alike_in_any_company(monkeypatch):
    monkeypatch.setattr(fast_tagger, "_STEP", 7)
    tag = fast_tagger.load_fast_tagger().tag

    @given(st.lists(st.lists(WORDS, max_size=9), max_size=5))
    def check(texts):
        assert tag(texts) == [tag([text])[0] for text in texts]
        assert list(map(len, tag(texts))) == list(map(len, texts))

    check()


def test_word_vectors_know_meaning():
    embed = load_static_embedder(BUILT_IN_VECTORS).embed
    cosines = embed(["physician", "car engine"]) @ embed(["doctor", "automobile motor", "jam"]).T
    assert cosines.argmax(axis=1).tolist() == [0, 1]


def test_a_full_word_table_keeps_its_first_words(monkeypatch):
    monkeypatch.setattr("keyphrase_toolkit.index.word_table.CACHED_WORDS", 3)
    computed = []
    table = WordTable(lambda words: computed.extend(words) or np.array(list(map(len, words))))
    for words in (["a", "a"], ["bb", "ccc", "dddd"], ["eeeee", "a", "bb"], ["ccc", "a"], []):
        assert table.rows(words).tolist() == list(map(len, words))
    assert (computed.count("a"), computed.count("bb")) == (1, 2)
