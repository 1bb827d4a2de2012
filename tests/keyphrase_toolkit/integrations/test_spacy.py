import ast
import copy
import subprocess
import sys
from configparser import ConfigParser
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin

import keyphrase_toolkit as kptk
from keyphrase_toolkit.integrations import spacy as component

TEXT = "😀 Heat pumps need battery storage.\n\nA heat pump warms the house."


def pipeline(language="en", **config):
    nlp = spacy.blank(language)
    nlp.add_pipe("kptk", config=config)
    return nlp


@pytest.fixture(scope="module")
def nlp(bank_folder):
    return pipeline(bank=str(bank_folder), options={"top_k": 4})


def test_the_entry_point_names_the_factory():
    declared = ConfigParser()
    declared.read(Path(kptk.__file__).parent.parent / "setup.cfg")
    name, target = declared["options.entry_points"]["spacy_factories"].split("=")
    loaded = EntryPoint(name.strip(), target.strip(), "spacy_factories").load()
    assert loaded is spacy.registry.factories.get(name.strip())


def test_what_every_pipeline_imports_brings_in_no_more_of_kptk():
    for file in (Path(component.__file__), Path(component.__file__).with_name("__init__.py")):
        statements = ast.parse(file.read_text("utf-8")).body
        imports = [ast.unparse(s) for s in statements if isinstance(s, ast.Import | ast.ImportFrom)]
        assert not [line for line in imports if "keyphrase_toolkit" in line or "_bank" in line]


def test_every_occurrence_is_a_span_and_the_rest_survives_saving(nlp, bank):
    expected = kptk.extract(TEXT, bank=bank, top_k=4)
    assert not expected[-1].present
    saved = DocBin(docs=[nlp(TEXT)]).to_bytes()
    [doc] = DocBin().from_bytes(saved).get_docs(nlp.vocab)
    group = doc.spans["keyphrases"]
    assert [(s.start_char, s.end_char, s.label_, s.id_) for s in group] == [
        (span.start, span.end, p.text, p.key) for p in expected for span in p.spans
    ]
    scores = [p.score for p in expected for _ in p.spans]
    assert group.attrs["scores"] == pytest.approx(scores, abs=1e-3)
    assert [p["text"] for p in group.attrs["keyphrases"]] == [p.text for p in expected]


@settings(max_examples=20)
@given(st.lists(st.sampled_from(["heat pump", "solar", "C++", *" /-_.(\n\u00ad😀é"]), max_size=12))
def test_a_span_covers_its_phrase_however_spacy_cuts_the_text(nlp, parts):
    doc = nlp("".join(parts))
    group = doc.spans["keyphrases"]
    places = [place for phrase in group.attrs["keyphrases"] for place in phrase["spans"]]
    for span, place in zip(group, places, strict=True):
        assert span.start_char <= place["start"] < place["end"] <= span.end_char


def test_pipe_labels_a_batch_at_a_time(nlp, monkeypatch):
    sizes, label = [], kptk.UnsupervisedExtractor.label

    def counting(self, texts, **options):
        sizes.append(len(texts))
        return label(self, texts, **options)

    monkeypatch.setattr(kptk.UnsupervisedExtractor, "label", counting)
    texts = ["A heat pump.", "", "Rye bread.", "The cello.", "Gum disease."]
    docs = list(nlp.pipe(texts, batch_size=3))
    best = [[span.text for span in doc.spans["keyphrases"]][:1] for doc in docs]
    assert best == [["heat pump"], [], ["Rye bread"], ["cello"], ["Gum disease"]]
    assert sizes == [3, 2]


def test_a_pipeline_with_a_model_is_saved_and_copied(model_folder, indexed, tmp_path):
    pipeline(model=str(model_folder), spans_key="sc").to_disk(tmp_path)
    nlp, text = spacy.load(tmp_path), indexed[-1].text
    doc = copy.deepcopy(nlp.get_pipe("kptk"))(nlp.make_doc(text))
    expected = kptk.SupervisedExtractor.load(model_folder).extract(text)
    assert {span.label_ for span in doc.spans["sc"]} == {p.text for p in expected if p.present}
    assert expected


def test_a_vocabularys_id_is_the_spans_kb_id(tmp_path):
    (tmp_path / "terms.csv").write_text("id,label\nT1,heat pump\n")
    nlp = pipeline(options={"vocabulary": str(tmp_path / "terms.csv"), "vocabulary_only": True})
    doc = nlp(TEXT)
    spans = [(span.text, span.label_, span.kb_id_) for span in doc.spans["keyphrases"]]
    assert spans == [("Heat pumps", "heat pump", "T1"), ("heat pump", "heat pump", "T1")]


def test_the_language_is_the_pipelines(bank_folder):
    with pytest.raises(kptk.KptkError, match="the bank"):
        pipeline("de", bank=str(bank_folder))
    assert pipeline("xx", bank=str(bank_folder))(TEXT).spans["keyphrases"]


def test_processes_can_be_forked_after_torch_has_used_two_threads(tmp_path):
    (tmp_path / "program.py").write_text(f"""
import faulthandler, os, spacy, torch, keyphrase_toolkit.integrations.spacy

if __name__ == "__main__":
    if hasattr(os, "register_at_fork"):  # a worker that hangs is ended
        os.register_at_fork(after_in_child=lambda: faulthandler.dump_traceback_later(90, exit=True))
    torch.set_num_threads(2)
    nlp = spacy.blank("en")
    nlp.add_pipe("kptk")
    texts = [{TEXT!a} * 20] * 2
    found = [[span.text for span in doc.spans["keyphrases"]] for doc in nlp.pipe(texts)]
    shared = nlp.pipe(texts, n_process=2, batch_size=1)
    assert found[0] and [[s.text for s in doc.spans["keyphrases"]] for doc in shared] == found
""")
    subprocess.run([sys.executable, tmp_path / "program.py"], check=True, timeout=300)
