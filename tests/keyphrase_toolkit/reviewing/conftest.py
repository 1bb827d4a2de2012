import json
from contextlib import ExitStack

import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit.reviewing.serving import open_review, serving
from keyphrase_toolkit.server.listening import listen, url_of


@pytest.fixture
def labels(tmp_path):
    return tmp_path / "labels.jsonl"


@pytest.fixture
def records(labels):
    return lambda: [json.loads(line) for line in labels.read_text("utf-8").splitlines()]


@pytest.fixture
def start(labels):
    """Opens a review of some documents, as a new process would."""

    def start(documents, **options):
        out = labels.with_name("model")
        return open_review(kptk.read_corpus(documents), labels, out, preset="fast", **options)

    return start


@pytest.fixture
def serve(start):
    """Serves such a review on the loopback, and gives its address."""
    with ExitStack() as stack:

        def serve(documents, **options):
            listener = stack.enter_context(listen("127.0.0.1", 0))
            stack.enter_context(serving(start(documents, **options), listener))
            return url_of(listener)

        yield serve
