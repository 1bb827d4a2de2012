"""Annif's own client, always given the address of the test's server."""

import json
import os
from urllib.parse import urlencode

import pytest
from annif_client import AnnifClient
from hypothesis import given, settings
from hypothesis import strategies as st

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.vocabulary import Term, Vocabulary
from keyphrase_toolkit.server.annif.app import AnnifSettings
from keyphrase_toolkit.server.annif.learning import LabelsFile
from keyphrase_toolkit.server.service import Service

NAMES = [("Heat pumps", "Pompes à chaleur"), ("Schools", "Écoles"), ("Bread", "Pain")]
PUMPS, SCHOOLS, BREAD = IDS = [f"https://example.org/{number}" for number in range(3)]
VOCABULARY = Vocabulary(
    tuple(
        Term(uri, label, (), code)
        for uri, labels in zip(IDS, NAMES, strict=True)
        for label, code in zip(labels, ("en", "fr"), strict=True)
    )
)
TEXT = "A heat pump warms the school. The heat pump is quiet, and heat pumps are cheap to run."
RECORD = {"text": "Rye loaves keep well.", "subjects": [{"uri": BREAD, "label": "Bread"}]}
PROJECT = "/v1/projects/own-en"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


@pytest.fixture(scope="module")
def service():
    return Service(preset="fast", vocabulary=VOCABULARY)


@pytest.fixture(scope="module")
def http(serving, service):
    with serving(service, AnnifSettings("own-en")) as client:
        yield client


@pytest.fixture
def labels(tmp_path):
    return tmp_path / "labels.jsonl"


@pytest.fixture
def learner(serve, service, labels):
    return serve(service, AnnifSettings("own-en", LabelsFile(labels), ["https://ours.example"]))


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def annif(http):
    return AnnifClient(api_base=f"{http.base_url}/v1/")


def test_the_project_is_listed_and_shown(http):
    [project] = annif(http).projects
    assert project == annif(http).get_project("own-en")
    assert (project["project_id"], project["language"], project["is_trained"]) == (
        "own-en",
        "en",
        True,
    )
    assert project["vocab"] == {
        "vocab_id": "own-en",
        "languages": ["en", "fr"],
        "size": 3,
        "loaded": True,
    }
    assert http.get("/v1/vocabs").json() == {"vocabs": [project["vocab"]]}
    assert annif(http).api_info["version"] == kptk.__version__
    assert "/projects/{project_id}/suggest" in http.get("/v1/openapi.json").json()["paths"]
    with pytest.raises(ValueError, match=r"Project 'yso-en' not found\. Use 'own-en'"):
        annif(http).suggest("yso-en", TEXT)


def test_suggestions_are_the_subjects_that_extract_gives(http):
    expected = kptk.extract(TEXT, preset="fast", vocabulary=VOCABULARY, subjects=10)
    results = annif(http).suggest("own-en", TEXT)
    assert results == [
        {"uri": p.term_id, "label": p.text, "notation": None, "score": p.score} for p in expected
    ]
    assert [result["uri"] for result in results[:2]] == [PUMPS, SCHOOLS]
    between = (results[0]["score"] + results[1]["score"]) / 2
    for asked, count in [({"limit": 1}, 1), ({"limit": 0}, 0), ({"threshold": between}, 1)]:
        assert annif(http).suggest("own-en", TEXT, **asked) == results[:count]
    assert annif(http).suggest("own-en", TEXT, limit=2**31 - 1) == results
    assert annif(http).suggest("own-en", "") == []


def test_a_batch_keeps_its_order_and_its_ids(http):
    documents = [{"text": TEXT, "document_id": "a"}, {"text": "", "metadata": {"title": "Bread"}}]
    lists = annif(http).suggest_batch("own-en", documents, limit=1)
    assert [(each["document_id"], *(r["uri"] for r in each["results"])) for each in lists] == [
        ("a", PUMPS),
        (None, BREAD),
    ]


def test_labels_come_in_the_language_asked_for(http):
    form = {"text": "", "metadata_title": "Heat pumps", "metadata_year": "2020", "language": "fr"}
    [first, *_] = http.post(f"{PROJECT}/suggest", data=form).json()["results"]
    assert (first["uri"], first["label"]) == (PUMPS, "Pompes à chaleur")


@pytest.mark.parametrize(
    ("route", "sent", "status", "detail"),
    [
        ("suggest", {"data": {"limit": 1}}, 400, "text: it is missing"),
        ("suggest", {"data": {"text": "a", "limit": -1}}, 400, "limit"),
        ("suggest", {"data": {"text": "a", "threshold": "nan"}}, 400, "threshold"),
        ("suggest", {"data": {"text": "a", "language": "fi"}}, 400, "one of: en, fr"),
        ("suggest", {"content": b"text=caf%E9", "headers": FORM}, 400, "UTF-8"),
        ("suggest", {"json": {"text": "a"}}, 415, "Send a form"),
        ("suggest-batch", {"json": {"documents": [{"text": "a"}] * 33}}, 400, "at most 32"),
        ("suggest-batch", {"json": {"documents": [{}]}}, 400, "documents[0].text"),
        ("suggest-batch?threshold=2", {"json": {"documents": []}}, 400, "threshold"),
        ("learn", {"json": [RECORD]}, 403, "--labels FILE"),
        ("forget", {}, 404, "/v1/openapi.json"),
    ],
)
def test_a_refusal_has_annifs_shape(http, route, sent, status, detail):
    refused = http.post(f"{PROJECT}/{route}", **sent)
    assert refused.headers["content-type"] == "application/problem+json"
    assert list(refused.json()) == ["type", "title", "status", "detail"]
    assert refused.status_code == refused.json()["status"] == status
    assert detail in refused.json()["detail"]


def test_the_language_is_detected_among_those_given(http):
    results = annif(http).detect_language(TEXT, ["fi", "en"])["results"]
    assert [tuple(result.values()) for result in results] == [("en", 1), ("fi", 0), (None, 0)]
    assert annif(http).detect_language(TEXT, ["fi"])["results"][0] == {"language": None, "score": 1}


def test_a_large_body_is_refused_in_plain_text(http):
    refused = http.post(f"{PROJECT}/suggest", data={"text": "a" * 200_000})
    assert (refused.status_code, refused.headers["content-type"][:10]) == (413, "text/plain")


_TEXT = st.text(st.characters(codec=None) | st.just("\ud83d"), max_size=6)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from(["limit", "threshold", "language"]), _TEXT), _TEXT)
def test_no_request_brings_a_server_error(http, choices, text):
    form = urlencode({"text": text, **choices}, errors="surrogatepass")
    body = json.dumps({"documents": [{"text": text, "document_id": text}]})
    as_json = {"Content-Type": "application/json"}
    assert {
        http.post(f"{PROJECT}/suggest", content=form, headers=FORM).status_code,
        http.post(f"{PROJECT}/suggest-batch?{form}", content=body, headers=as_json).status_code,
    } <= {200, 400}


def test_with_no_vocabulary_there_is_no_project(serve):
    client = annif(serve(Service(preset="fast")))
    assert client.projects == []
    with pytest.raises(ValueError, match="kptk serve --vocabulary"):
        client.get_project("kptk")


def test_learn_appends_each_record_once(serve, service, labels):
    labels.write_text('{"text": "Old \\u2028 record.", "keyphrases": ["Schools"]}')
    titled = {"text": "Ü\u2028\ud83d", "metadata": {"title": "T"}, "subjects": [{"uri": PUMPS}]}
    for _ in range(2):  # the second server finds them in the file
        client = annif(serve(service, AnnifSettings("own-en", LabelsFile(labels))))
        records = [RECORD, RECORD, titled, {"text": "No subjects."}, {"subjects": [{"uri": PUMPS}]}]
        assert client.learn("own-en", records).status_code == 204
    assert [(d.title, d.text, d.keyphrases) for d in kptk.read_corpus(labels)] == [
        ("", "Old \u2028 record.", ("Schools",)),
        ("", RECORD["text"], (BREAD,)),
        ("T", "Ü\u2028\ufffd", (PUMPS,)),
    ]


def test_only_our_own_sites_may_write_or_read(learner, labels):
    def learn(**headers):
        return learner.post(f"{PROJECT}/learn", json=[RECORD], headers=headers)

    for headers in (
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "http://other.example", "Host": "other.example"},
    ):
        refused = learn(**headers)
        assert (refused.status_code, refused.json()["title"]) == (403, "Learning not allowed")
        assert "access-control-allow-origin" not in refused.headers
    assert labels.read_text() == ""
    assert learn(Origin=str(learner.base_url)).status_code == 204
    allowed = learn(Origin="https://ours.example")
    assert (allowed.status_code, allowed.headers["access-control-allow-origin"]) == (
        204,
        "https://ours.example",
    )


def test_a_failed_write_leaves_the_file_whole(learner, labels, monkeypatch):
    assert learner.post(f"{PROJECT}/learn", json=[RECORD, {"subjects": [{}]}]).status_code == 400

    def full(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        refused = learner.post(f"{PROJECT}/learn", json=[RECORD])
    assert (refused.status_code, labels.read_text()) == (503, "")
    assert labels.name not in refused.text
    learner.post(f"{PROJECT}/learn", json=[RECORD])
    assert kptk.read_corpus(labels).check() == 1


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--labels", "terms.txt"], "ends in .jsonl"),
        (["--labels", "broken.jsonl"], "broken.jsonl, line 1"),
        (["--labels", "nowhere/labels.jsonl"], "nowhere"),
        (["--project", "a/b"], "cannot be a project's id"),
        (["--allow-origin", "*"], "is not the origin of a site"),
    ],
)
def test_a_wrong_flag_stops_the_command(run, tmp_path, monkeypatch, flags, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "terms.txt").write_text("Bread\n")
    (tmp_path / "broken.jsonl").write_text('{"text": "a\n')
    status, _, told = run(
        "serve", "--port", 0, "--preset", "fast", "--vocabulary", "terms.txt", *flags
    )
    assert (status, cause in told) == (1, True), told
    assert "Give --vocabulary" in run("serve", "--port", 0, "--preset", "fast", *flags)[2]


def test_a_model_learns_from_the_file_and_is_served_with_no_vocabulary_given(
    learner, labels, serve, tmp_path
):
    things = {PUMPS: "compressor", SCHOOLS: "classroom", BREAD: "sourdough"}
    records = [
        {"text": f"The {thing} was seen on day {day}.", "subjects": [{"uri": uri}]}
        for day in range(20)
        for uri, thing in things.items()
    ]
    annif(learner).learn("own-en", records)
    model = tmp_path / "model"
    kptk.train(labels, model, vocabulary=VOCABULARY, preset="fast", progress=False)
    [best] = annif(serve(Service(model=model))).suggest("kptk", "A sourdough is here.", limit=1)
    assert (best["uri"], best["label"]) == (BREAD, "Bread")
