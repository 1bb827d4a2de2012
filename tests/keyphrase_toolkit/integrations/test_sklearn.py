import copy
from copy import deepcopy
from dataclasses import replace

import joblib
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline

import keyphrase_toolkit as kptk
from keyphrase_toolkit import KeyphraseVectorizer
from keyphrase_toolkit.core.options import DEFAULTS


def test_a_row_holds_the_scores_of_a_documents_keyphrases(bank, sample):
    vectorizer = KeyphraseVectorizer(bank=bank, top_k=4)
    matrix, names = vectorizer.fit_transform(sample[:6]), vectorizer.get_feature_names_out()
    for row, labelled in zip(matrix, kptk.label(sample[:6], bank=bank, top_k=4), strict=True):
        found = dict(zip(map(kptk.phrase_key, names[row.indices]), row.data, strict=True))
        assert found == pytest.approx({p.key: p.score for p in labelled.keyphrases}, abs=1e-3)


def test_new_documents_get_the_fitted_columns(bank_folder):
    texts = ["We sell heat pumps.", "Our heat pumps need a compressor.", "It is a Heat-Pump."]
    vectorizer = KeyphraseVectorizer(bank=bank_folder, min_df=3, absent_k=0).fit(texts)
    assert list(vectorizer.get_feature_names_out()) == ["heat pumps"]
    matrix = vectorizer.transform(pd.Series(["Rye bread is sour.", None, "Buy a heat pump."]))
    assert (matrix.toarray() > 0).tolist() == [[False], [False], [True]]
    assert vectorizer.transform([]).shape == (0, 1)


def test_a_parallel_grid_search_varies_any_option(subjects):
    texts, labels = [d.text for d in subjects[:24]], [d.keyphrases[0] for d in subjects[:24]]
    pipeline = Pipeline([("kptk", KeyphraseVectorizer()), ("classify", LogisticRegression())])
    search = GridSearchCV(pipeline, {"kptk__top_k": [1, 6]}, cv=2, n_jobs=2, error_score="raise")
    with joblib.parallel_config("threading"):  # processes would each spend long importing torch
        search.fit(texts, labels)
    few, many = search.cv_results_["mean_test_score"]
    assert few < many
    assert search.score([d.text for d in subjects[32:48]], labels[:16]) > 0.8


def test_a_vocabulary_gives_the_columns(bank, tmp_path):
    (tmp_path / "terms.txt").write_text("Heat Pump\nrye bread\n")
    steering = {"vocabulary": tmp_path / "terms.txt", "vocabulary_only": True}
    fitted = KeyphraseVectorizer(bank=bank, **steering).fit(["Heat pumps warm the school."])
    assert list(fitted.get_feature_names_out()) == ["Heat Pump"]


def test_labels_change_nothing(subjects):
    bare = [replace(document, keyphrases=()) for document in subjects[:12]]
    labelled = [replace(document, keyphrases=["secret label"]) for document in bare]
    told, untold = KeyphraseVectorizer(), KeyphraseVectorizer()
    matrix = told.fit_transform(labelled, ["secret label"] * 12).toarray()
    assert matrix == pytest.approx(untold.fit_transform(bare).toarray(), abs=1e-3)
    assert told.vocabulary_ == untold.vocabulary_


@pytest.mark.parametrize("source", ["bank", "model"])
def test_a_clone_starts_afresh_and_one_sent_to_a_worker_goes_on(source, request, indexed):
    folder = request.getfixturevalue("bank" if source == "bank" else "model_folder")
    fitted = KeyphraseVectorizer(top_k=2, **{source: folder}).fit(indexed[-4:])
    expected = fitted.transform(indexed[-4:]).toarray()
    other = clone(fitted).set_params(top_k=1, min_df=2)
    assert (fitted.get_params()["top_k"], other.get_params()["top_k"], other.min_df) == (2, 1, 2)
    with pytest.raises(NotFittedError):
        other.transform(["A text."])
    same = copy.deepcopy(fitted).transform(indexed[-4:]).toarray()
    assert same == pytest.approx(expected, abs=1e-3)


def test_every_option_is_a_parameter():
    assert KeyphraseVectorizer(beam=2).get_params() == {**DEFAULTS, "beam": 2, "min_df": 1}


def test_a_bank_keeps_its_models(bank_folder):
    with pytest.raises(kptk.KptkError, match="the models that built it"):
        KeyphraseVectorizer(bank=bank_folder, spacy_model="x").fit(["A text."])


def test_it_takes_columns_beside_other_features(bank):
    frame = pd.DataFrame(
        {"title": ["Heat pumps", None], "body": [None, "Rye bread"], "year": [1, 2]}
    )
    step = ("kptk", KeyphraseVectorizer(bank=bank, top_k=1, absent_k=0), ["title", "body"])
    joined = ColumnTransformer([step], remainder="passthrough").fit(frame)
    names = ["kptk__Heat pumps", "kptk__Rye bread", "remainder__year"]
    assert list(joined.get_feature_names_out()) == names


@pytest.mark.parametrize(
    ("options", "documents", "cause"),
    [
        ({"topk": 3}, ["A text."], "no option 'topk'.*top_k"),
        ({"model": "m", "boost": 3}, ["A text."], "boost belongs to the unsupervised mode"),
        ({"bank": "b", "model": "m"}, ["A text."], "bank belongs to the unsupervised mode"),
        ({"bank": 3}, ["A text."], "the bank is int"),
        ({"diversity": 2}, ["A text."], "diversity is 2"),
        ({"min_df": 0.5}, ["A text."], "min_df"),
        ({"min_df": 2}, ["A heat pump."], "lower min_df"),
        ({}, "A text.", "several documents"),
    ],
)
def test_mistakes_are_named(options, documents, cause):
    with pytest.raises(kptk.KptkError, match=cause):
        KeyphraseVectorizer(**options).fit(documents)


@pytest.mark.parametrize("source", ["learned", "bank", "generator", "model", "vocabulary"])
def test_a_fitted_one_survives_joblib(source, subjects, request, tmp_path):
    (tmp_path / "terms.txt").write_text("Heat Pump\nrye flour\n")
    options = {
        "learned": dict,
        "bank": lambda: {"bank": kptk.PhraseBank.build(subjects[:20], preset="fast")},
        "generator": lambda: {"bank": request.getfixturevalue("generators_folder")},
        "model": lambda: {"model": request.getfixturevalue("model_folder")},
        "vocabulary": lambda: {"preset": "fast", "vocabulary": tmp_path / "terms.txt"},
    }[source]()
    fitted = KeyphraseVectorizer(**options).fit(subjects[200:212])
    expected = fitted.transform(subjects[212:216]).toarray()
    joblib.dump(fitted, tmp_path / "fitted")
    loaded = joblib.load(tmp_path / "fitted", mmap_mode="r")
    assert expected.any()
    assert loaded.transform(subjects[212:216]).toarray() == pytest.approx(expected, abs=1e-3)


def test_columns_are_concepts_and_a_key_still_finds_one():
    texts = ["The behaviour.", "A behavior.", "The marketing.", "The market.", "The university."]
    vectorizer = kptk.KeyphraseVectorizer(preset="fast", absent_k=0)
    matrix, columns = vectorizer.fit_transform(texts), vectorizer.vocabulary_
    assert list(columns) == ["behavior", "market", "marketing", "university"]
    assert matrix.getnnz(axis=0).tolist() == [2, 1, 1, 1]
    key = kptk.phrase_key("university")
    assert key in columns
    assert columns[key] == columns.get(key) == deepcopy(columns)[key] == 3
