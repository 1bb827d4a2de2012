"""How `stored/` was made. It runs only in a checkout of 970d93f, whose test helpers it uses:

    PYTHONPATH=. python PATH/TO/make_stored.py [NAME...]

What a release stored must go on opening, so a folder is never made again with later code.
"""

import json
import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import keyphrase_toolkit as kptk
from tests import conftest

STORED = Path(__file__).resolve().parent / "stored"
SAMPLE = list(kptk.sample_corpus())
SUBJECTS = conftest.subjects.__wrapped__()
CATALOGUED = conftest.catalogued.__wrapped__(conftest.indexed.__wrapped__(SUBJECTS))
TAGGER_SETTINGS = conftest.small_tagger.__wrapped__()
QUIET = {"device": "cpu", "progress": False}


def write_corpus(name, documents):
    fields = ("id", "title", "text", "keyphrases")
    lines = [json.dumps({field: getattr(d, field) for field in fields}) for d in documents]
    (STORED / name).write_text("\n".join(lines) + "\n", encoding="utf-8")


def corpora():
    write_corpus(
        "unlabelled.jsonl", [replace(d, keyphrases=()) for d in SUBJECTS[:200] + SAMPLE[:3]]
    )
    write_corpus("labelled.jsonl", CATALOGUED[:160] + SAMPLE[::3])


def banks():
    documents = kptk.read_corpus(STORED / "unlabelled.jsonl")
    kptk.PhraseBank.build(documents, preset="fast", **QUIET).save(STORED / "fast-bank")
    bank = kptk.PhraseBank.build(documents, **QUIET)
    for preset in ("default", "paper"):
        kptk.train_generator(bank, preset=preset, settings=conftest.SMALL_GENERATOR, **QUIET)
    bank.save(STORED / "bank")


def models():
    texts = [f"{d.title} {d.text}" for d in SAMPLE + SUBJECTS]
    conftest.save_tiny_backbone("wordpiece", texts, Path("backbone"))
    settings = TAGGER_SETTINGS | {"max_steps": 300}
    for name, only in (("model", None), ("tagger", "tagger")):
        options = {"backbone": "backbone", "only": only, "baseline": False, **QUIET}
        kptk.train(STORED / "labelled.jsonl", STORED / name, settings=settings, **options)
        shutil.rmtree(STORED / name / "training")
        manifest = STORED / name / "manifest.json"
        manifest.write_text(manifest.read_text().replace(f"{Path.cwd()}/", ""))


if __name__ == "__main__":
    steps = {step.__name__: step for step in (corpora, banks, models)}
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in sys.argv[1:] or steps:
            steps[name]()
