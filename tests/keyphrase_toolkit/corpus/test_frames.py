import datasets
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import keyphrase_toolkit as kptk
from keyphrase_toolkit import Document

_PHRASES = st.lists(st.sampled_from(["heat pump", "rye, sour", "C++"]), max_size=3)
_TEXT = st.none() | st.text(max_size=5)
_RECORD = st.fixed_dictionaries(
    {"id": st.none() | st.integers(0, 99), "title": _TEXT, "abstract": _TEXT, "tags": _PHRASES}
)


@settings(max_examples=12)
@given(st.lists(_RECORD, min_size=1, max_size=4))
def test_every_kind_of_table_reads_as_its_records_do(records):
    frame, dataset = pd.DataFrame(records), datasets.Dataset.from_list(records)
    arrow = frame.convert_dtypes(dtype_backend="pyarrow")
    tables = [frame, frame.convert_dtypes(), arrow, dataset.to_pandas(), pd.Series(records)]
    for table in [*tables, dataset, dataset.with_format("numpy")]:
        corpus = kptk.read_corpus(table)
        assert list(corpus) == list(corpus) == list(kptk.read_corpus(records))


def test_each_kind_of_nothing_is_empty():
    nothing = [None, np.nan, pd.NA, pd.NaT]
    frame = pd.DataFrame({"text": nothing, "keywords": [*nothing[:3], ["a", np.nan, pd.NA]]})
    expected = [("", ()), ("", ()), ("", ()), ("", ("a",))]
    assert [(d.text, d.keyphrases) for d in kptk.read_corpus(frame)] == expected
    assert [d.text for d in kptk.read_corpus(frame["text"].rename("any name"))] == 4 * [""]


@pytest.mark.parametrize(
    ("index", "ids"),
    [
        (pd.Index([5, 9]), ["1", "2"]),
        (pd.Index(["a", "b"]), ["a", "b"]),
        (pd.Index(["a", "a"]), ["1", "2"]),
        (pd.Index([5, 9], name="paper"), ["5", "9"]),
        (pd.MultiIndex.from_tuples([(1, "x"), (1, "y")], names=["year", "doi"]), ["x", "y"]),
    ],
)
def test_an_index_that_names_rows_gives_the_ids(index, ids):
    frame = pd.DataFrame({"text": ["One.", "Two."]}, index=index)
    assert [document.id for document in kptk.read_corpus(frame)] == ids
    assert [document.id for document in kptk.read_corpus(frame.assign(id=["p", "q"]))] == ["p", "q"]


def test_a_series_may_hold_documents():
    documents = [Document("One.", title="T", id="x")]
    assert list(kptk.read_corpus(pd.Series(documents))) == documents


def test_class_labels_are_read_as_their_names():
    tags = datasets.Sequence(datasets.ClassLabel(names=["bread", "music"]))
    features = datasets.Features({"text": datasets.Value("string"), "tags": tags})
    dataset = datasets.Dataset.from_dict({"text": ["A.", "B."], "tags": [[1, 0], None]}, features)
    assert [d.keyphrases for d in kptk.read_corpus(dataset)] == [("music", "bread"), ()]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (pd.DataFrame({"prose": ["A."]}), "no text or title column; found 'prose'"),
        (datasets.DatasetDict(), "one split"),
    ],
)
def test_mistakes_are_named(table, cause):
    with pytest.raises(kptk.KptkError, match=cause):
        list(kptk.read_corpus(table))
