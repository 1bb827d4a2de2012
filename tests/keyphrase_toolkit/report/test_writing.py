import base64
import gzip
import io
import json
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import keyphrase_toolkit as kptk
from keyphrase_toolkit import Document, Keyphrase, KptkError, LabelledDocument, Span
from keyphrase_toolkit.analysis.predictions import PhraseDetails
from keyphrase_toolkit.core.errors import KptkWarning
from keyphrase_toolkit.corpus.output.formats import WRITERS
from keyphrase_toolkit.corpus.output.layout import Layout, Table, with_no_columns
from keyphrase_toolkit.report.mentions import mark_document
from keyphrase_toolkit.text.languages import ENGLISH, language_for

PUMPS = Document("🔥 Heat pumps warm a house.", title="A heat-pump", id="a")
PUMP_SPANS = (Span("title", 2, 11), Span("text", 2, 12))
PUMP = Keyphrase("heat pump", "heat pump", 0.8, True, "bank", PUMP_SPANS)
ENERGY = Keyphrase("energy", "energi", 0.1, False, "nearest")
MARKS = {"heat pump": ["heat-pump", "Heat pumps"], "energy": []}


def contents_of(path):
    packed = re.search(r'<script id="contents".*?>(.*?)<', path.read_text("utf-8"))[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


def documents_in(path):
    return contents_of(path)["documents"]


def marks(shown):
    return {
        mention["text"]: [shown[field][start:end] for field, start, end in mention["spans"]]
        for mention in shown["mentions"]
    }


@pytest.fixture
def report(tmp_path):
    def report(predictions, corpus):
        kptk.write_report(predictions, corpus, tmp_path / "report.html")
        return documents_in(tmp_path / "report.html")

    return report


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "p.csv").write_text("id,keyphrases\na,café\n", "cp1252")
    (tmp_path / "c.csv").write_text("id,words\na,Two cafés.\n", "cp1252")
    return "--corpus", "c.csv", "--text-field", "words", "--encoding", "cp1252"


@pytest.mark.parametrize("keep_columns", [False, True])
@pytest.mark.parametrize("format_name", ["jsonl", "csv", "tsv", "xlsx", "parquet"])
def test_our_own_output_is_taken(report, tmp_path, format_name, keep_columns):
    results = list(with_no_columns([LabelledDocument(PUMPS, (PUMP, ENERGY))]))
    table = Table(Layout(keep_columns=keep_columns), [record for record, _ in results])
    with (tmp_path / f"p.{format_name}").open("wb") as out:
        WRITERS[format_name](table, results, out)
    assert marks(report(tmp_path / f"p.{format_name}", [PUMPS])[0]) == MARKS


@pytest.mark.parametrize(
    "predictions",
    [
        iter([LabelledDocument(PUMPS, (PUMP, ENERGY))]),
        {"a": [PUMP, ENERGY]},
        [[("heat pump", 0.01), ("energy", 0.2), (" ", 0.3)]],
        [[{"text": "heat pump", "spans": [[0, 1]], "score": "nan"}, {"text": "energy"}]],
    ],
)
def test_predictions_from_python(report, predictions):
    [shown] = report(predictions, [PUMPS])
    assert marks(shown) == MARKS
    json.dumps(shown, allow_nan=False)


@pytest.mark.parametrize(
    ("language", "text", "phrase", "found"),
    [
        ("en", "Mice, and a mouse.", "mouse", ["Mice", "mouse"]),
        ("en", "Drip irri-\ngation works.", "drip irrigation", ["Drip irri-\ngation"]),
        ("en", "A heat-pump.", "pumps", ["pump"]),
        ("en", "𝒜 salt, pepper and oil.", "salt pepper", ["salt, pepper"]),
        ("en", "We use C++ daily.", "C#", []),
        ("en", "The category.", "cat", []),
        ("fr", "L’eau et les chevaux.", "cheval", ["chevaux"]),
        ("zh", "𠮷我们研究神经网络。", "神经 网络", ["神经网络"]),
        ("zh", "我们研究神经网络。", "经网", ["经网"]),
    ],
)
def test_a_plain_phrase_is_found(language, text, phrase, found):
    [mention] = mark_document(
        Document(text), [PhraseDetails(phrase)], language_for(language)
    ).mentions
    assert [text[span.start : span.end] for span in mention.spans] == found


def test_a_term_is_marked_where_its_synonym_stands(report):
    spans = [{"field": "text", "start": 20, "end": 25}]
    [shown] = report([[{"text": "Dwellings", "term_id": "T7", "spans": spans}]], [PUMPS])
    assert (marks(shown), shown["mentions"][0]["term"]) == ({"Dwellings": ["house"]}, "T7")


def test_spans_that_have_shifted_are_found_again(report):
    edited = Document(f"New. {PUMPS.text}", title=PUMPS.title, id="a")
    assert marks(report({"a": [PUMP, ENERGY]}, [edited])[0]) == MARKS


WORDS = st.sampled_from(["pump", "pumps", "heat", "Heat-pump", "İ", "é", "🌊", "s", ",", "3"])
PHRASES = st.lists(WORDS, min_size=1, max_size=2).map(" ".join)


@given(st.lists(WORDS).map(" ".join), st.lists(PHRASES), st.lists(PHRASES))
def test_outcomes_are_those_of_evaluation(text, predicted, gold):
    document = Document(text, keyphrases=["heat", *gold])
    mentions = mark_document(document, list(map(PhraseDetails, predicted)), ENGLISH).mentions
    hits, extras, misses = (
        sum(mention.outcome == outcome for mention in mentions)
        for outcome in ("hit", "extra", "missed")
    )
    evaluation = kptk.evaluate([predicted], [document], language="en")
    assert evaluation["all R@M"] == pytest.approx(100 * hits / (hits + misses), abs=0.01)
    assert evaluation["all P@M"] == pytest.approx(100 * hits / (hits + extras or 1), abs=0.01)


def test_a_repeated_id_keeps_each_documents_own_phrases(report):
    documents = [Document("A tide.", id="x"), Document("A wave.", id="x")]
    predictions = [{"id": "x", "keyphrases": [phrase]} for phrase in ("tide", "wave")]
    shown = report(predictions, documents)
    assert list(map(marks, shown)) == [{"tide": ["tide"]}, {"wave": ["wave"]}]


@pytest.mark.parametrize(
    ("predictions", "corpus", "cause"),
    [
        ({"b": ["x"]}, [PUMPS], "share no id: the predictions begin with 'b'"),
        ({"a": [PUMP]}, [Document("Rye bread.", id="a")], "not the one that was labelled"),
        ([["x"], ["y"]], [PUMPS], "have no ids and number 2"),
        ([], [PUMPS], "there are no predictions"),
        ({"a": []}, [], "has no documents"),
        (None, [PUMPS], "from a NoneType"),
    ],
)
def test_a_wrong_corpus_is_refused(report, tmp_path, predictions, corpus, cause):
    with pytest.raises(KptkError, match=cause):
        report(predictions, corpus)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("predictions", "warning"),
    [
        ({"a": [PUMP]}, "documents with no prediction: 1, such as 'b'"),
        ({"a": [], "b": [], "c": []}, "predictions with no document.*'c'"),
        ({"a": [PUMP], "b": [PUMP]}, "have changed since they were labelled.*'b'"),
        ({"a": [], "b": [f"thing {n}" for n in range(30)]}, "only 0 of 30 phrases"),
    ],
)
def test_a_doubtful_corpus_draws_a_warning(report, predictions, warning):
    with pytest.warns(KptkWarning, match=warning):
        assert len(report(predictions, [PUMPS, Document("Rye bread.", id="b")])) == 2


def test_the_command_takes_groups_dates_and_themes(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = ["Tides turn.,tides,N,1/2/21", "Peat burns.,peat,S,1/3/21"] * 2
    (tmp_path / "c.csv").write_text("\n".join(["text,keyphrases,Side,Day", *rows]))
    given = "report", "c.csv", "--corpus", "c.csv", "--out", "r.html"
    dates = "--over", "day", "--period", "month", "--date-order", "dmy"
    assert run(*given, *dates, "--by", "side", "--themes", 2)[0] == 0
    shown = contents_of(tmp_path / "r.html")
    for parts, labels in (
        ("periods", ["2021-02", "2021-03"]),
        ("groups", ["N", "S"]),
        ("themes", ["tides", "peat"]),
    ):
        found = [(part["label"], part["documents"]) for part in shown[parts]]
        assert found == list(zip(labels, [[0, 2], [1, 3]], strict=True))
    for wrong, cause in (
        (("--by", "colour"), "no column 'colour'"),
        (("--over", "side"), "does not hold dates"),
        (("--period", "year"), "--period is for dates"),
        (("--themes", 0), "--themes is 0"),
    ):
        status, _, error = run(*given, *wrong)
        assert (status, cause in error) == (1, True)


def test_the_command_reads_a_pipe(run, files, tmp_path, monkeypatch):
    def piped(content):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
        return run("report", "-", *files, "--out", "r.html")

    assert piped((tmp_path / "p.csv").read_bytes())[0] == 0
    assert marks(documents_in(tmp_path / "r.html")[0]) == {"café": ["cafés"]}
    assert "error: standard input, line 1" in piped(b'{"id": 1, "keyphrases": [null]}')[2]


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        ("p.csv", "both input and output"),
        ("c.csv", "both input and output"),
        ("link.html", "both input and output"),
        ("-", "ends with .html"),
        ("c.csv/r.html", "cannot be written"),
    ],
)
def test_no_input_is_overwritten(run, files, tmp_path, out, cause):
    (tmp_path / "link.html").symlink_to("p.csv")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, _, error = run("report", "p.csv", *files, "--out", out)
    assert (status, cause in error) == (1, True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_another_process_writes_the_same_bytes_and_needs_no_torch(sample, tmp_path):
    kptk.write_report(sample, kptk.sample_corpus(), tmp_path / "here.html")
    script = (
        "import sys, keyphrase_toolkit as kptk;"
        "kptk.write_report(kptk.sample_corpus(), kptk.sample_corpus(), sys.argv[1]);"
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "there.html"], check=True)
    assert (tmp_path / "here.html").read_bytes() == (tmp_path / "there.html").read_bytes()


def test_phrases_are_counted_by_concept(report):
    texts = ["data set", "Datasets", "marketing", "markets"]
    corpus = [Document(f"{text}, market", id=text) for text in texts]
    old = {text: [{"text": text, "key": kptk.phrase_key(text)}] for text in texts}
    shown = report(old, corpus)
    assert [document["mentions"][0]["phrase"] for document in shown] == [0, 0, 1, 2]
    assert marks(shown[2]) == {"marketing": ["marketing"]}


def test_each_document_is_in_its_language_and_shows_dictionary_forms(report):
    texts = ["Die Zukunft des Einzelhandels liegt in der Stadt.", "The heat pumps warm a house."]
    predictions = [
        {"id": "de", "language": "de", "keyphrases": ["Einzelhandels"]},
        {"id": "en", "language": "en", "keyphrases": ["heat pumps"]},
    ]
    shown = report(predictions, [Document(texts[0], id="de"), Document(texts[1], id="en")])
    assert [(document["language"], marks(document)) for document in shown] == [
        ("de", {"Einzelhandel": ["Einzelhandels"]}),
        ("en", {"heat pumps": ["heat pumps"]}),
    ]


def test_a_phrase_keeps_the_spans_of_its_short_forms(report):
    text = "We saw Ada Lovelace on quality of life (QoL). Then Lovelace rated QoL."
    [shown] = report(list(kptk.label([text], preset="fast")), [text])
    assert marks(shown)["quality of life"] == ["quality of life", "QoL", "QoL"]
    assert marks(shown)["Ada Lovelace"] == ["Ada Lovelace", "Lovelace"]


def test_a_phrase_in_passing_is_a_trend_and_changes_no_theme(sample, tmp_path):
    years = [2012 + number % 12 for number in range(len(sample))]
    corpus = [
        {"id": d.id, "text": d.text + " We discuss quantum annealing." * (year > 2019), "y": year}
        for d, year in zip(sample, years, strict=True)
    ]
    found = {d.id: list(d.keyphrases) for d in sample}
    kptk.write_report(found, corpus, tmp_path / "plain.html", themes=8)
    kptk.write_report(found, corpus, tmp_path / "dated.html", themes=8, over="y")
    plain, dated = (contents_of(tmp_path / f"{name}.html") for name in ("plain", "dated"))
    assert "quantum annealing" in json.dumps(dated["tables"]["trends"])
    assert (dated["tables"]["themes"], dated["map"]) == (plain["tables"]["themes"], plain["map"])
