"""A program written against 970d93f keeps working: all that `surface.json` describes is there."""

import json
from dataclasses import make_dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Annotated

import pytest
import typer
from typer.main import get_command

import keyphrase_toolkit as kptk
from tests.released import surface
from tests.released.surface import breaks

RELEASED = json.loads(surface.RELEASED.read_text("utf-8"))
STORED = Path(__file__).parent / "stored"
BANK, MODEL = STORED / "fast-bank", STORED / "model"


@pytest.mark.parametrize("part", RELEASED)
def test_nothing_released_is_gone_or_changed(part):
    broken = breaks(RELEASED[part], surface.PARTS[part]())
    # English documents give what they gave, and others are no longer misread as English.
    broken = [b for b in broken if b != "PhraseBank.build: no longer defaults language to 'en'"]
    assert not broken, "\n".join(broken)


def test_every_name_loads_and_no_other_does():
    assert [getattr(kptk, name).__name__ for name in kptk.__all__] == kptk.__all__
    assert not hasattr(kptk, "Embedder")


# What no signature shows: the keywords behind `**options`, and the members of what is returned.

TEXT = "The cello is near the violin bow in the museum. A sonata came from the farm, for the cello."
EITHER_TIER = {
    "top_k": 1,
    "absent_k": 0,
    "min_score": 0.001,
    "generator": False,
    "device": "cpu",
    "diversity": 0.1,
    "seed_words": ["music"],
    "stop_phrases": ["sonata"],
    "min_words": 2,
    "max_words": 3,
    "vocabulary": {"Violin Bows": ["fiddlestick"]},
    "vocabulary_only": True,
}
UNSUPERVISED = EITHER_TIER | {"preset": "fast", "boost": 3.0}
SUPERVISED = EITHER_TIER | {"preset": "default", "language": "en", "memory": False, "beam": 2}
LEARNING = {"language": "en", "embedding_model": None, "spacy_model": None}
STEERED = ["Violin Bows"]


def texts(phrases):
    return [phrase.text for phrase in phrases]


def level(candidates):
    return [0.5] * len(candidates)


def test_the_functions_and_extractors_take_their_keywords():
    bank = kptk.PhraseBank.load(BANK)
    assert texts(kptk.extract(TEXT, bank=bank, language="en", **UNSUPERVISED)) == STEERED
    [result] = kptk.label([TEXT], workers=1, ray=None, progress=False, **LEARNING, **UNSUPERVISED)
    assert texts(result.keyphrases) == STEERED
    unsupervised = kptk.UnsupervisedExtractor(bank, scorer=level, **UNSUPERVISED)
    assert texts(unsupervised.extract(TEXT)) == STEERED
    assert texts(kptk.SupervisedExtractor.load(MODEL, **SUPERVISED).extract(TEXT)) == STEERED


def test_unless_told_otherwise_a_document_gets_ten_present_phrases_and_up_to_five_absent(
    monkeypatch,
):
    bank = kptk.PhraseBank.load(BANK)
    document = " ".join(d.text for d in list(kptk.read_corpus(STORED / "unlabelled.jsonl"))[:4])
    more = kptk.extract(document, bank=bank, top_k=11, absent_k=6)
    assert [phrase.present for phrase in more] == [True] * 11 + [False] * 6
    assert all(phrase.present for phrase in kptk.extract(document, bank=bank))
    # So small a bank has evidence for none. Were none asked for, there would be five.
    monkeypatch.setattr("keyphrase_toolkit.ranking.selection.AtLeast.__call__", lambda _, c: c)
    for phrases in (
        kptk.extract(document, bank=bank),
        next(kptk.label([document], bank=bank)).keyphrases,
        kptk.UnsupervisedExtractor(bank).extract(document),
    ):
        assert [phrase.present for phrase in phrases] == [True] * 10 + [False] * 5


def from_a_table(source, options):
    table = pytest.importorskip("pandas").DataFrame({"text": [TEXT]})
    return kptk.label_table(table, **source, **options)["present_keyphrases"][0]


def from_a_vectorizer(source, options):
    vectorizer = kptk.KeyphraseVectorizer(**source, **options)
    assert vectorizer.get_params().items() >= options.items()
    again = kptk.KeyphraseVectorizer(**source).set_params(**options).fit([TEXT])
    assert again.vocabulary_ == vectorizer.fit([TEXT]).vocabulary_
    return list(vectorizer.get_feature_names_out())


def from_a_pipeline(source, options):
    import spacy

    nlp = spacy.blank("en")
    options = {name: value for name, value in options.items() if name != "scorer"}  # not JSON
    nlp.add_pipe("kptk", config={**source, "spans_key": "found", "options": options})
    doc = nlp(TEXT)
    return [span.label_ for span in doc.spans["found"]]


@pytest.mark.parametrize("phrases", [from_a_table, from_a_vectorizer, from_a_pipeline])
@pytest.mark.parametrize(
    ("source", "options"),
    [
        ({}, UNSUPERVISED | LEARNING),
        ({"bank": str(BANK)}, UNSUPERVISED | {"language": "en", "scorer": level}),
        ({"model": str(MODEL)}, SUPERVISED),
    ],
    ids=["learning", "bank", "model"],
)
def test_the_integrations_take_their_tiers_keywords(phrases, source, options):
    assert phrases(source, options) == STEERED


def test_what_is_returned_has_its_documented_members():
    def lacking(value, names):
        return [name for name in names.split() if not hasattr(value, name)]

    bank, gold = kptk.PhraseBank.load(BANK), list(kptk.sample_corpus())[:4]
    assert not lacking(bank.add([TEXT]), "added skipped")
    for entry in (bank.get("cello"), next(iter(bank.phrases()))):
        assert not lacking(entry, "text key documents occurrences")
    assert not lacking(bank.search("cello")[0], "text key documents occurrences similarity")
    results = list(kptk.label(gold, bank=bank))
    difference = kptk.compare(results, results, gold)["present F1@5"]
    assert not lacking(difference, "a b difference low high p documents")
    with pytest.raises(kptk.KptkError) as refused:
        kptk.PhraseBank.load(STORED)
    assert not lacking(refused.value, "cause remedy")
    assert isinstance(kptk.__version__, str)


# The comparison itself: each kind of removal is caught, and additions pass.


def named(**values):
    return surface.describe_names(SimpleNamespace(__all__=list(values), **values))


@pytest.mark.parametrize(
    ("later", "broken"),
    [
        (lambda a, b=1, *, c=2: 0, None),
        (lambda a=0, b=1, c=2, d=3, *, e=4, **more: 0, None),
        (lambda a, b=1: 0, "no longer takes c by name"),
        (lambda a, b=1, **options: 0, "no longer takes c by name"),
        (lambda z, b=1, *, c=2: 0, "no longer takes a by name"),
        (lambda a, /, b=1, *, c=2: 0, "no longer takes a by name"),
        (lambda a, *, b=1, c=2: 0, "no longer takes b at position 1"),
        (lambda a, new=0, b=1, *, c=2: 0, "no longer takes b at position 1"),
        (lambda a, b=1, *, c=3: 0, "no longer defaults c to 2"),
        (lambda a, b, *, c=2: 0, "now requires b"),
        (lambda a, b=1, *, c=2, d: 0, "now requires d"),
    ],
)
def test_a_changed_argument_is_caught(later, broken):
    found = breaks(named(f=lambda a, b=1, *, c=2: 0), named(f=later))
    assert f"f: {broken}" in found if broken else found == []


def test_a_lost_name_or_member_is_caught():
    members = {"size": property(len), "save": lambda self: 0, "load": classmethod(lambda cls: 0)}

    def described(fields=("text",), without=None, **changed):
        namespace = {name: m for name, m in (members | changed).items() if name != without}
        return named(C=make_dataclass("C", fields, namespace=namespace))

    earlier = described()
    assert breaks(earlier, described(more=1) | named(f=len)) == []
    assert "C: gone" in breaks(earlier, named())
    assert "C: gone" in breaks(earlier, surface.describe_names(SimpleNamespace(__all__=["C"])))
    assert "C.text: gone" in breaks(earlier, described(fields=()))
    for name in members:
        assert breaks(earlier, described(without=name)) == [f"C.{name}: gone"]
    assert breaks(earlier, described(size=lambda self: 0)) == ["C.size: no longer is an attribute"]
    assert breaks(earlier, described(load=lambda self: 0)) == [
        "C.load: no longer can be called on the class"
    ]


def test_a_lost_import_path_or_entry_point_is_caught():
    assert breaks({"import json.gone": []}, surface.describe_imports(["json.gone"])) == [
        "import json.gone: gone"
    ]

    def described(line):
        return surface.describe_entry_points(f"[options.entry_points]\nscripts =\n  {line}")

    earlier = described("a = json:loads")
    assert breaks(earlier, described("b = json:loads")) == ["entry point scripts a: gone"]
    assert "entry point scripts a: no longer is json:loads" in breaks(
        earlier, described("a = json:load")
    )


def commands(flags=("--top-k", "-k"), default=5, switch="--memory/--no-memory", names="a b"):
    def command(
        path: str,
        top_k: Annotated[int, typer.Option(*flags)] = default,
        memory: Annotated[bool, typer.Option(switch)] = True,
    ):
        pass

    app = typer.Typer()
    for name in names.split():
        app.command(name)(command)
    return surface.describe_commands(get_command(app))


@pytest.mark.parametrize(
    ("change", "broken"),
    [
        ({"flags": ("--top-k", "-k", "--top"), "names": "a b c"}, None),
        ({"names": "b c"}, "gone"),
        ({"flags": ("--top", "-k")}, "no longer takes --top-k with a value"),
        ({"flags": ("--top-k",)}, "no longer takes -k with a value"),
        ({"switch": "--memory"}, "no longer takes --no-memory alone"),
        ({"default": 6}, "no longer defaults --top-k to 5"),
        ({"default": ...}, "now requires --top-k"),
    ],
)
def test_a_lost_command_or_flag_is_caught(change, broken):
    found = breaks(commands(), commands(**change))
    assert f"kptk a: {broken}" in found if broken else found == []


def routes(path="/a", method="POST", body=None, answer=None, query=int):
    from fastapi import FastAPI
    from pydantic import create_model

    request = create_model("Request", **body or {"text": (str | None, None)})
    response = create_model("Response", **answer or {"score": (float, ...)})

    def route(body: request, top_k: query = 5) -> list[response]:
        pass

    app = FastAPI(generate_unique_id_function=lambda route: route.name)
    app.add_api_route(path, route, methods=[method])
    return surface.describe_routes(app.openapi())


@pytest.mark.parametrize(
    ("change", "broken"),
    [
        ({"body": {"text": (str | int | None, None), "id": (str, "")}}, None),
        ({"answer": {"score": (float, ...), "key": (str, ...)}}, None),
        ({"path": "/b"}, "gone"),
        ({"method": "PUT"}, "gone"),
        ({"body": {"title": (str, "")}}, "no longer takes body.text as string"),
        ({"body": {"text": (str | None, ...)}}, "now requires body.text"),
        ({"answer": {"rank": (float, ...)}}, "no longer answers 200[].score as number"),
        ({"query": bool}, "no longer takes query.top_k as integer"),
    ],
)
def test_a_lost_route_or_field_is_caught(change, broken):
    found = breaks(routes(), routes(**change))
    assert f"POST /a: {broken}" in found if broken else found == []
