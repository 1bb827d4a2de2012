import json
import subprocess
import sys

import httpx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.vocabulary import Term, Vocabulary
from keyphrase_toolkit.reviewing.completion import Completer
from keyphrase_toolkit.reviewing.labels import Phrase

PUMP = kptk.Document("The heat pump warms the village school. A boiler stands by.", id="pump")
BREAD = kptk.Document("Rye flour feeds the sourdough starter.", id="bread")
TERMS = (
    Term("t1", "Heat pumps", ("thermal pump",)),
    Term("t2", "Pumps"),
    Term("t3", "Wärmepumpe"),
    Term("t4", "Water heating", ("boiler",)),
    Term("t5", "Pumpkins"),
)


def rows(review, key):
    return {row["text"]: row["verdict"] for row in review.view(key)["document"]["phrases"]}


def test_decisions_make_a_labelled_file_that_is_partial_until_done(start, labels):
    review = start([PUMP])
    key = review.next_key()
    assert not labels.exists()
    review.decide(key, Phrase("heat pump"), "accepted")
    review.decide(key, Phrase("village school"), "rejected")
    review.decide(key, Phrase(" home\n heating "), "accepted")
    [read] = kptk.read_corpus(labels)
    assert (read.id, read.text, read.keyphrases) == (
        "pump",
        PUMP.text,
        ("heat pump", "home heating"),
    )
    assert (read.rejected, read.partial) == (("village school",), True)
    review.finish(key, skip=False)
    [read] = kptk.read_corpus(labels)
    assert (read.partial, review.next_key()) == (False, None)


def test_a_variant_that_is_typed_takes_the_suggestions_place(start):
    review = start([PUMP])
    key = review.next_key()
    before = list(rows(review, key))
    review.decide(key, Phrase("heat pump"), "rejected")
    review.decide(key, Phrase("Heat-Pumps"), "accepted")
    assert list(rows(review, key)) == [text.replace("heat pump", "Heat-Pumps") for text in before]
    assert rows(review, key)["Heat-Pumps"] == "accepted"
    assert [match.term.label for match in review.complete("pum")] == ["Heat-Pumps"]
    with pytest.raises(kptk.KptkError, match="is no phrase"):
        review.decide(key, Phrase("--"), "accepted")


def test_a_new_start_goes_on_with_the_open_document_and_not_a_skipped_one(start, records):
    review = start([PUMP, BREAD, "", PUMP])
    review.finish(review.next_key(), skip=True)
    key = review.next_key()
    review.decide(key, Phrase("news"), "accepted")
    again = start([BREAD, PUMP])
    assert again.next_key() == key
    assert rows(again, key) == rows(review, key)
    again.finish(key, skip=False)
    assert again.next_key() is None
    assert [(r["partial"], r["keyphrases"]) for r in records()] == [(True, []), (False, ["news"])]


def test_documents_in_another_language_are_left_out(start):
    french = "Les réseaux sociaux sont devenus la première source d'information pour les jeunes."
    with pytest.warns(UserWarning, match="1 of 3 documents are not in English.*language='fr'"):
        review = start([PUMP, BREAD, french])
    for _ in range(2):
        review.finish(review.next_key(), skip=True)
    assert review.next_key() is None


ACTIONS = st.one_of(
    st.tuples(
        st.sampled_from(["boiler", "Boilers", "rye"]),
        st.sampled_from(["accepted", "rejected", None]),
    ),
    st.booleans(),
)


@pytest.fixture
def unlearning(start, monkeypatch):
    monkeypatch.setattr("keyphrase_toolkit.reviewing.learning.Student.learn", lambda *given: None)
    return start([PUMP, BREAD])


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(ACTIONS, min_size=1, max_size=6))
def test_undo_retraces_every_step(unlearning, labels, actions):
    review, states = unlearning, []
    labels.touch()
    for action in actions:
        if key := review.next_key():
            states.append((key, labels.read_bytes()))
            if isinstance(action, bool):
                review.finish(key, skip=action)
            else:
                review.decide(key, Phrase(action[0]), action[1])
    while states:
        assert (review.undo(), labels.read_bytes()) == states.pop()
    with pytest.raises(kptk.KptkError, match="nothing to undo"):
        review.undo()


def test_records_and_fields_from_elsewhere_stay(start, labels, records):
    old = {"abstract": BREAD.text, "keywords": "rye; flour", "shelf": {"no": 3}}
    labels.write_text(json.dumps(old) + "\n")
    review = start([PUMP, BREAD])
    review.decide(review.next_key(), Phrase("boiler"), "accepted")
    assert records()[0] == old
    with labels.open("a") as file:
        file.write('{"text": "Added in an editor.", "keyphrases": ["editor"]}\n')
    review.labels.refresh()
    review.decide(review.view(None)["earlier"][-1]["key"], Phrase("flour"), None)
    assert [r["keyphrases"] for r in records()] == [["rye"], ["boiler"], ["editor"]]
    assert (records()[0]["shelf"], records()[0]["partial"]) == ({"no": 3}, False)


def test_a_language_models_labels_are_offered_for_review(start, labels, records):
    taught = {"text": PUMP.text, "keyphrases": ["boiler", "warmth"], "labelled_by": "model: m"}
    labels.write_text(json.dumps(taught) + "\n")
    review = start([PUMP])
    key = review.next_key()
    assert rows(review, key) == {"boiler": None, "warmth": None}
    review.finish(key, skip=True)
    assert (records(), review.next_key()) == ([taught], None)
    review.decide(key, Phrase("warmth"), "accepted")
    assert (records()[0]["keyphrases"], "labelled_by" in records()[0]) == (["warmth"], False)


def test_it_learns_as_the_user_goes_and_saves_a_model(start, sample, labels):
    """This user wants single words, which the built-in model ranks low, and one standing tag."""
    review = start(sample)
    with pytest.raises(kptk.KptkError, match="nothing to learn from"):
        review.save()
    for _ in range(6):
        key = review.next_key()
        for text in [*rows(review, key), "newsletter"]:
            review.decide(key, Phrase(text), "rejected" if " " in text else "accepted")
        review.finish(key, skip=False)
    acceptance = review.view(None)["acceptance"]
    assert acceptance["first"]["of"] == acceptance["latest"]["of"] == 15
    assert acceptance["latest"]["accepted"] > acceptance["first"]["accepted"]
    assert "newsletter" in rows(review, review.next_key())
    assert review.save()["documents"] == 6
    assert kptk.extract(PUMP, preset="fast", mode="supervised")[0].text == "heat pump"
    assert " " not in kptk.extract(PUMP, model=labels.with_name("model"))[0].text


def test_with_a_vocabulary_only_its_terms_are_suggested_and_taken(start, records):
    review = start([PUMP], vocabulary=Vocabulary(TERMS))
    key = review.next_key()
    assert {"Heat pumps", "Water heating"} <= set(rows(review, key)) <= {t.label for t in TERMS}
    assert [match.term.id for match in review.complete("boilers")] == ["t4"]
    for text in ("thermal pumps", "t5"):
        review.decide(key, Phrase(text), "accepted")
    with pytest.raises(kptk.KptkError, match="'school' is not in the vocabulary"):
        review.decide(key, Phrase("school"), "accepted")
    assert records()[0]["keyphrases"] == [
        {"text": "Heat pumps", "term_id": "t1"},
        {"text": "Pumpkins", "term_id": "t5"},
    ]
    assert records()[0]["term_ids"] == ["t1", "t5"]
    again = start([PUMP], vocabulary=Vocabulary(TERMS))
    assert rows(again, key) == rows(review, key)
    for text in ("t1", "t5"):
        again.decide(key, Phrase(text), None)
    assert "term_ids" not in records()[0]


def test_a_subject_that_no_text_names_is_learned_and_saved_with_its_vocabulary(
    start, subjects, labels
):
    terms = Vocabulary((*TERMS, Term("t6", "Nineteenth century")))
    review = start(subjects[:40:4], vocabulary=terms)
    assert list(rows(review, review.next_key()))[:1] != ["Nineteenth century"]
    for _ in range(3):
        review.decide(key := review.next_key(), Phrase("t6"), "accepted")
        review.finish(key, skip=False)
    assert "Nineteenth century" in list(rows(review, review.next_key()))[:2]
    review.save()
    labels.unlink()
    again = start(subjects[40:41], model=labels.with_name("model"))
    assert "Nineteenth century" in list(rows(again, again.next_key()))[:2]
    assert again.complete("ninet")[0].term.id == "t6"


@pytest.mark.parametrize(
    ("typed", "ids"),
    [
        ("pump", "t2 t5 t1 t3"),
        ("PUMPS", "t2 t1"),
        ("pu, hea", "t1"),
        ("warme", "t3"),
        ("boil", "t4"),
        ("t4", "t4"),
        (" ( ", ""),
    ],
)
def test_terms_are_completed_best_first(typed, ids):
    assert [match.term.id for match in Completer(TERMS).complete(typed)] == ids.split()


def test_only_the_page_itself_may_write(serve, labels):
    url = serve([PUMP])
    with httpx.Client(base_url=url, trust_env=False) as client:
        body = {"document": client.get("/view").json()["document"]["key"], "skip": False}
        for headers, status in [
            ({"Origin": "http://example.org"}, 403),
            ({"Origin": "http://127.0.0.1:1"}, 403),
            ({"Origin": "null"}, 403),
            ({"Content-Type": "text/plain"}, 403),
            ({"Host": "example.org", "Origin": "http://example.org"}, 400),
        ]:
            assert client.post("/finish", json=body, headers=headers).status_code == status
        assert client.get("/view", headers={"Host": "example.org"}).status_code == 400
        assert "frame-ancestors 'none'" in client.get("/").headers["Content-Security-Policy"]
        assert client.post("/finish", json=body | {"document": "x"}).status_code == 422
        assert not labels.exists()
        assert client.post("/finish", json=body, headers={"Origin": url}).json()["done"] == 1


def test_the_command_holds_its_file_and_loses_nothing_to_a_kill(tmp_path, labels, records, run):
    corpus = tmp_path / "corpus.txt"
    corpus.write_text(PUMP.text)
    arguments = ["review", corpus, "--labels", labels, "--preset", "fast", "--port", "0"]
    command = [sys.executable, "-m", "keyphrase_toolkit", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = process.stderr.readline().split()[2]
            assert url.startswith("http://127.0.0.1:")
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
                key = client.get("/view").json()["document"]["key"]
                client.post("/decide", json={"document": key, "text": "a", "verdict": "accepted"})
            assert "another process is writing" in run(*arguments)[2]
        finally:
            process.kill()
    assert records()[0]["keyphrases"] == ["a"]

    def stop(url):
        shown = httpx.get(f"{url}/view", trust_env=False).json()["document"]["phrases"][-1]
        assert (shown["text"], shown["verdict"]) == ("a", "accepted")
        raise KeyboardInterrupt

    kptk.review(corpus, labels, preset="fast", port=0, on_ready=stop)
    assert sorted(tmp_path.iterdir()) == [corpus, labels]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--labels", "corpus.jsonl"], "both input and output"),
        (["--labels", "labels.csv"], "labels.csv is no .jsonl file"),
        (["--labels", "broken.jsonl"], "broken.jsonl, line 2"),
        (["--labels", "mine.jsonl", "--model", "mine-model"], "both the model to start from"),
        (["--labels", "mine.jsonl", "--out", "corpus.jsonl"], "exists and is not a model"),
    ],
)
def test_mistakes_are_refused_and_change_nothing(run, tmp_path, monkeypatch, flags, message):
    monkeypatch.chdir(tmp_path)
    files = {"corpus.jsonl": '{"text": "A pump."}\n', "broken.jsonl": '{"text": "A"}\n{"te\n'}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    status, _, told = run("review", "corpus.jsonl", "--port", "0", *flags)
    assert (status, message in told) == (1, True), told
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files
