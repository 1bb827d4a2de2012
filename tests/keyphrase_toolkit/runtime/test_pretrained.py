"""Against a small hub on loopback, with a cache of its own."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest
import transformers
from huggingface_hub import constants

from keyphrase_toolkit.core import settings
from keyphrase_toolkit.core.errors import KptkError, KptkWarning
from keyphrase_toolkit.index.embedding import Embedder
from keyphrase_toolkit.runtime.pretrained import REVISIONS, load_pretrained

NAME, OLD, NEW = "sentence-transformers/tiny", "a" * 40, "b" * 40


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        path = self.path.partition("?")[0].removeprefix("/api/models").removeprefix(f"/{NAME}")
        _, action, revision, file = [*path.split("/", 3), "main", ""][:4]
        commit = self.server.main if revision == "main" else revision
        files, body = self.server.commits.get(commit, {}), None
        if files and action == "tree":
            entries = [{"type": "file", "path": n, "size": len(files[n]), "oid": n} for n in files]
            body = json.dumps(entries).encode()
        elif files and action == "revision":
            body = json.dumps({"id": NAME, "sha": commit}).encode()
        elif action == "resolve":
            body = files.get(file)
        self.send_response(404 if body is None else 200)
        self.send_header("X-Error-Code", "EntryNotFound" if files else "RevisionNotFound")
        self.send_header("X-Repo-Commit", commit)
        self.send_header("ETag", hashlib.sha1(body or b"").hexdigest())
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body or b"")

    do_HEAD = do_POST = do_GET

    def log_message(self, *args):
        pass


@pytest.fixture(scope="module")
def files(backbones, tmp_path_factory):
    from sentence_transformers import SentenceTransformer

    folder = tmp_path_factory.mktemp("published")
    SentenceTransformer(str(backbones["wordpiece"])).save(str(folder), create_model_card=False)
    (folder / "sentence_bert_config.json").write_text('{"max_seq_length": 40}')
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture
def hub(files, tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.commits, server.main, server.requests = {OLD: dict(files)}, OLD, []
    url = f"http://127.0.0.1:{server.server_port}"
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "ENDPOINT", url)
    monkeypatch.setattr(huggingface_hub.hf_api.api, "endpoint", url)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def token_limit(name=NAME):
    return Embedder(name)._model.max_seq_length


def load_encoder():
    def load(**where):
        return transformers.AutoModel.from_pretrained(NAME, use_safetensors=True, **where)

    return load_pretrained(load, NAME, "backbone", "Give another")


def cache_as_transformers_does():
    transformers.AutoModel.from_pretrained(NAME)
    transformers.AutoTokenizer.from_pretrained(NAME)


@pytest.mark.parametrize("pinned", [None, OLD])
@pytest.mark.parametrize("first", [load_encoder, token_limit])
def test_one_download_serves_every_use(hub, first, pinned, monkeypatch):
    monkeypatch.setitem(REVISIONS, NAME, pinned)
    first()
    hub.requests.clear()
    load_encoder()
    assert token_limit() == 40
    assert hub.requests == []


def test_a_cache_that_transformers_filled_is_completed(hub):
    cache_as_transformers_does()
    assert token_limit() == 40


def test_such_a_cache_is_refused_as_an_embedder_if_it_cannot_be_completed(hub):
    cache_as_transformers_does()
    hub.commits.clear()
    load_encoder()
    with pytest.raises(KptkError, match=f"in full.*`hf download {NAME}`"):
        token_limit()


def test_a_short_name_is_one_of_sentence_transformers(hub):
    assert token_limit("tiny") == 40


@pytest.fixture
def updated(hub, files, monkeypatch):
    monkeypatch.setitem(REVISIONS, NAME, OLD)
    hub.commits[NEW] = files | {"sentence_bert_config.json": b'{"max_seq_length": 50}'}
    hub.main = NEW


def test_a_pinned_model_ignores_an_update(updated):
    assert token_limit() == 40


def test_a_mirror_without_the_pinned_revision_is_used_with_a_warning(hub, updated):
    del hub.commits[OLD]
    with pytest.warns(KptkWarning, match=f"{OLD}.* so {NEW} is used"):
        assert token_limit() == 50


@pytest.mark.parametrize("use", [load_encoder, token_limit])
def test_the_hub_is_not_asked_to_convert_a_pickle(hub, use, monkeypatch):
    asked = []
    monkeypatch.setattr(
        "transformers.modeling_utils.auto_conversion", lambda *a, **k: asked.append(a)
    )
    hub.commits[OLD]["pytorch_model.bin"] = hub.commits[OLD].pop("model.safetensors")
    with pytest.raises(KptkError, match="has no safetensors weights"):
        use()
    assert not asked
    assert not [request for request in hub.requests if ".bin" in request]


def test_every_default_model_is_pinned():
    backbones = settings.DEFAULT_BACKBONES, settings.MULTILINGUAL_BACKBONES
    assert {name for names in backbones for name in names.values()} <= set(REVISIONS)
