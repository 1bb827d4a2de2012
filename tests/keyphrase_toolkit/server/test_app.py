import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import keyphrase_toolkit as kptk
from keyphrase_toolkit.server.schemas import ExtractRequest
from keyphrase_toolkit.server.service import Service

JSON = {"Content-Type": "application/json"}


def fields(document):
    return {"id": document.id, "title": document.title, "text": document.text}


def alike(labelled):
    """A score's last digit may depend on the batch."""
    line = json.loads(json.dumps(labelled.to_dict()))
    for phrase in line["keyphrases"]:
        phrase["score"] = pytest.approx(phrase["score"], abs=1e-3)
    return line


@pytest.mark.parametrize(
    "asked",
    [
        {},
        {"top_k": 25, "absent_k": 0},
        {"top_k": 0, "absent_k": 3},
        {"min_score": 0.6},
        {"diversity": 0.8, "min_words": 2, "max_words": 2},
        {"seed_words": ["money"], "stop_phrases": ["peak demand"]},
    ],
)
def test_a_document_gets_the_line_that_extract_writes(client, bank, sample, asked):
    [expected] = kptk.label(sample[5:6], bank=bank, **asked)
    assert expected.keyphrases
    assert client.post("/extract", json=fields(sample[5]) | asked).json() == alike(expected)


def test_a_batch_takes_strings_and_input_lines(client, bank):
    batch = ["A heat pump failed.", {"id": 7, "title": "Rye bread", "text": None, "year": 1999}, ""]
    same = [batch[0], kptk.Document(title="Rye bread", id="7"), ""]
    answer = client.post("/extract", json={"documents": batch}).json()
    assert answer == {"documents": list(map(alike, kptk.label(same, bank=bank)))}
    assert client.post("/extract", json={"documents": []}).json() == {"documents": []}


def test_a_request_overrules_the_servers_settings(serve, bank_folder, sample):
    client = serve(Service(bank_folder, None, top_k=2, absent_k=4, min_score=0.5))

    def kinds(**asked):
        answer = client.post("/extract", json=fields(sample[5]) | asked).json()
        return [phrase["present"] for phrase in answer["keyphrases"]]

    assert kinds() == [True, True]
    assert kinds(top_k=3, absent_k=1, min_score=0) == [True, True, True, False]


def test_a_model_is_loaded_once_and_a_bank_beside_it_is_searched(
    serve, model_folder, bank_folder, indexed, tmp_path
):
    copy = shutil.copytree(model_folder, tmp_path / "model")
    client = serve(Service(bank_folder, copy, top_k=2))
    shutil.rmtree(copy)
    for asked, count in [({}, 2), ({"top_k": 3}, 3), ({"top_k": 1, "max_words": 1}, 1)]:
        extractor = kptk.SupervisedExtractor.load(model_folder, **{"top_k": 2} | asked)
        [expected] = extractor.label(indexed[-1:])
        assert len(expected.present) == count
        answer = client.post("/extract", json=fields(indexed[-1]) | asked)
        assert answer.json() == alike(expected)
    assert client.get("/health").json()["mode"] == "supervised"
    assert client.get("/search?query=solar").json()


def test_the_servers_vocabulary_holds_for_every_request(serve, tmp_path):
    (tmp_path / "terms.csv").write_text("id,label,synonyms\nT1,heat pump,air-source unit\n")
    client = serve(Service(None, None, vocabulary=tmp_path / "terms.csv", vocabulary_only=True))
    (tmp_path / "terms.csv").unlink()

    def ids(**asked):
        answer = client.post("/extract", json={"text": "Heat pumps warm the school."} | asked)
        return {phrase.get("term_id") for phrase in answer.json()["keyphrases"]}

    assert ids() == ids(top_k=5) == {"T1"}
    assert ids(vocabulary_only=False) == {"T1", None}
    assert client.get("/health").json()["vocabulary"]


def test_with_no_bank_there_is_nothing_to_search(serve):
    client = serve(Service(None, None))
    answer = client.post("/extract", json={"text": "We sell the heat pump."}).json()
    assert answer["keyphrases"][0]["text"] == "heat pump"
    refused = client.get("/search?query=heat")
    assert refused.status_code == 404
    assert "`kptk serve --bank BANK`" in refused.json()["remedy"]


def test_search_and_health(client, bank):
    hits = client.get("/search", params={"query": "solar power", "top_k": 3}).json()
    assert hits == list(map(asdict, bank.search("solar power", 3)))
    health = client.get("/health").json()
    assert (health["status"], health["bank"]["documents"], health["waiting"]) == ("ok", 72, 0)


@pytest.mark.parametrize("preset", ["fast", "default"])
def test_nothing_is_close_to_nonsense(serve, client, sample, tmp_path, preset):
    if preset == "fast":
        kptk.PhraseBank.build(sample, preset=preset, progress=False).save(tmp_path / "bank")
        client = serve(Service(tmp_path / "bank"))

    def close(query):
        hits = client.get("/search", params={"query": query, "close": True}).json()
        return [hit["text"].lower() for hit in hits]

    for query in ("xqzt blorf", "asdfghjkl", "zzzz", "sdkjfh wekjr", "???", "volcano"):
        assert close(query) == [], query
        assert client.get("/search", params={"query": query}).json()
    assert "family doctors" in close("doctor")
    assert {"chronic disease", "patients"} & set(close("illness"))
    assert "clubroot" in close("clubroot")


def test_openapi_describes_what_is_sent(client):
    described = client.get("/openapi.json").json()
    assert set(described["paths"]) == {"/extract", "/search", "/health"}
    assert set(described["paths"]["/extract"]["post"]["responses"]) == {"200", "4XX"}
    [phrase, *_] = client.post("/extract", json={"text": "A heat pump."}).json()["keyphrases"]
    assert set(phrase) <= set(described["components"]["schemas"]["Keyphrase"]["properties"])


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 422, "the body: it is missing"),
        (b"{}", 422, 'no "text"'),
        (b'["a"]', 422, "should be a JSON object"),
        (b'{"text": "a"', 400, "not JSON"),
        (b'{"text": "caf\xe9"}', 400, "can't decode"),
        (b"[" * 50_000, 400, "recursion"),
        (b'{"text": 3}', 422, "text: input should be a valid string"),
        (b'{"text": "a", "topk": 3}', 422, "topk: there is no such field"),
        (b'{"text": "a", "top_k": -1}', 422, "top_k"),
        (b'{"text": "a", "top_k": true}', 422, "top_k"),
        (b'{"text": "a", "absent_k": 201}', 422, "200"),
        (b'{"text": "a", "min_score": NaN}', 422, "min_score"),
        (b'{"text": "a", "seed_words": "heat"}', 422, "seed_words: input should be a valid list"),
        (b'{"text": "a", "seed_words": ["\\ud83d"]}', 422, "seed_words[0]"),
        (b'{"text": "a", "min_words": 3, "max_words": 2}', 422, "at least 3 words and at most 2"),
        (b'{"text": "a", "vocabulary_only": true}', 422, "vocabulary_only needs a vocabulary"),
        (b'{"text": "a", "vocabulary": "terms.csv"}', 422, "no such field"),
        (b'{"text": "a", "documents": []}', 422, "beside"),
        (b'{"documents": ["a", {"body": "b"}]}', 422, 'documents[1]: it has no "text"'),
        (b'{"documents": [null]}', 422, "documents[0]: it should be a JSON object"),
        (json.dumps({"documents": [""] * 1001}), 422, "at most 1000"),
        (json.dumps({"text": "a " * 100_000}), 413, "200,000 bytes"),
        ([b'{"text": "', *[b"a " * 10_000] * 10, b'"}'], 413, "200,000 bytes"),  # chunked
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_body_is_refused_with_its_cause(client, body, status, cause):
    refused = client.post("/extract", content=body, headers=JSON)
    assert refused.status_code == status
    assert cause in refused.json()["cause"]
    assert refused.json()["remedy"]


@pytest.mark.parametrize(
    ("method", "path", "status", "cause"),
    [
        ("POST", "/extract", 415, "x-www-form-urlencoded"),
        ("GET", "/extract", 405, "GET /extract"),
        ("GET", "/docs", 404, "GET /docs"),
        ("GET", "/search", 422, "query: it is missing"),
        ("GET", "/search?query=+", 422, "the query is empty"),
        ("GET", "/search?query=a&top_k=many", 422, "top_k"),
    ],
)
def test_other_mistakes_are_named(client, method, path, status, cause):
    refused = client.request(method, path, data={"text": "a"} if method == "POST" else None)
    assert refused.status_code == status
    assert cause in refused.json()["cause"]


_TEXT = st.text(st.characters(codec=None) | st.just("\ud83d"), max_size=8)
_NAMES = st.sampled_from(list(ExtractRequest.model_fields)) | _TEXT
_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | _TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_NAMES, inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=30)
@given(st.dictionaries(_NAMES, _VALUES, max_size=2), _TEXT)
def test_no_json_brings_a_server_error(client, extra, text):
    answer = client.post("/extract", content=json.dumps({"text": text} | extra), headers=JSON)
    assert (answer.status_code, *sorted(answer.json())) in [
        (200, "id", "keyphrases", "language"),
        (200, "documents"),
        (422, "cause", "remedy"),
    ]


def test_eight_clients_each_get_their_own_answers(client, bank, sample):
    asked = [(document, 1 + number % 4) for number, document in enumerate(sample[:16])]
    expected = [alike(*kptk.label([d], bank=bank, top_k=top_k)) for d, top_k in asked]
    with ThreadPoolExecutor(8) as pool:
        bodies = [fields(document) | {"top_k": top_k} for document, top_k in asked]
        answers = pool.map(lambda body: client.post("/extract", json=body).json(), bodies)
        assert list(answers) == expected


def test_a_request_may_name_its_language_and_is_told_which_was_used(serve):
    client = serve(Service(preset="fast"))
    french = "La pompe à chaleur chauffe la vieille école pendant tout l'hiver."

    def answer(**asked):
        return client.post("/extract", json=asked).json()

    found = answer(text=french)
    assert found == answer(text=french, language="fr") != answer(text=french, language="en")
    assert found["language"] == "fr"
    assert answer(text="Information", language="French")["language"] == "fr"
    batch = [french, "Information", {"text": "Information", "language": "fre"}]
    lines = answer(documents=[*batch, {"text": "Tides", "language": 7}])["documents"]
    assert [line["language"] for line in lines] == ["fr", "en", "fr", "en"]
    assert "'Klingon' is not supported" in answer(text=french, language="Klingon")["cause"]
    assert {"fr", "ru"} < set(client.get("/health").json()["languages"])


def test_a_bank_of_one_language_refuses_another(serve, tmp_path):
    kptk.PhraseBank.build(["Tides turn."], preset="fast", language="en").save(tmp_path / "bank")
    client = serve(Service(tmp_path / "bank"))
    refused = client.post("/extract", json={"text": "La marée.", "language": "fr"})
    assert (refused.status_code, "the bank is for English" in refused.text) == (422, True)
    health = client.get("/health").json()
    assert (health["languages"], health["finds_language"]) == (["en"], False)


def test_a_request_may_give_the_genre(client):
    def answer(**asked):
        text = "I was charged twice for my subscription. Please send a refund."
        return client.post("/extract", json={"text": text, **asked})

    for asked, has_it in (({}, True), ({"genre": "article"}, False), ({"genre": "ticket"}, True)):
        texts = [phrase["text"] for phrase in answer(**asked).json()["keyphrases"]]
        assert ("charged twice" in texts) == has_it
    refused = answer(genre="poem")
    assert refused.status_code == 422
    assert all(word in refused.text for word in ("genre", "poem", "ticket"))
    assert "--genre" not in refused.text
