"""How `stored/` was made. It runs only in a checkout of 970d93f, whose test helpers it uses:

    PYTHONPATH=. python PATH/TO/make_stored.py [NAME...]

What a release stored must go on opening, so a folder is never made again with later code.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import keyphrase_toolkit as kptk
from tests import conftest

STORED = Path(__file__).resolve().parent / "stored"
SAMPLE = list(kptk.sample_corpus())
SUBJECTS = conftest.subjects.__wrapped__()
CATALOGUED = conftest.catalogued.__wrapped__(conftest.indexed.__wrapped__(SUBJECTS))
TAGGER_SETTINGS = conftest.small_tagger.__wrapped__()
QUIET = {"device": "cpu", "progress": False}
STOPPED_RUNS = {
    "fast.jsonl": "--bank fast-bank",
    "fast.csv": "--preset fast --keep-columns",
    "supervised.jsonl": "--model model",
    "supervised.csv": "--model model --beam 2",
}
KILLED_AFTER_ONE_CHUNK = """
import os, signal
from keyphrase_toolkit.cli import main
from keyphrase_toolkit.engine.journal import Journal

append = Journal.append

def append_or_die(journal, entry):
    if isinstance(entry, list) and list(journal.chunks()):
        with (journal.folder / "journal").open("a") as file:
            file.write('[[["cut sho')
        os.kill(os.getpid(), signal.SIGKILL)
    return append(journal, entry)

Journal.append = append_or_die
main()
"""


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


def write_json(path, value):
    path.write_text(json.dumps(value, indent=1) + "\n", encoding="utf-8")


def command(*arguments):
    from keyphrase_toolkit.cli import main

    with suppress(SystemExit):
        main(list(map(str, arguments)))


def stopped_after(steps, task):
    """Presses Ctrl-C in the next step."""
    loss, left = task.loss, iter(range(steps, -1, -1))

    def stopping(*arguments):
        if not next(left):
            raise KeyboardInterrupt
        return loss(*arguments)

    return patch.object(task, "loss", stopping)


def checkpoints():
    """Each network is stopped after 4 of its 6 steps. Beside each run are its settings."""
    import transformers  # noqa: I001 (these modules are the released commit's)

    from keyphrase_toolkit.supervised.generator.task import GeneratorTask
    from keyphrase_toolkit.supervised.tagger.task import TaggerTask
    from phrase_bank.generator.task import GeneratorTask as BankGeneratorTask

    folder = STORED / "checkpoints"
    backbone = conftest.save_tiny_backbone("wordpiece", [SUBJECTS[0].text], folder / "backbone")
    config = transformers.AutoConfig.from_pretrained(backbone, hidden_size=8, intermediate_size=8)
    transformers.AutoModel.from_config(config).save_pretrained(backbone)
    settings = TAGGER_SETTINGS | {"max_steps": 6}
    for name, task in (("tagger", TaggerTask), ("generator", GeneratorTask)):
        options = {"backbone": backbone, "settings": settings, "baseline": False, **QUIET}
        with stopped_after(4, task), suppress(KeyboardInterrupt):
            kptk.train(STORED / "labelled.jsonl", folder / name, **options)
        write_json(folder / f"{name}-settings.json", settings)

    settings = conftest.SMALL_GENERATOR | {"max_steps": 6, "embedding_size": 8, "hidden_size": 8}
    shutil.copytree(STORED / "bank", "bank")
    with stopped_after(4, BankGeneratorTask), suppress(KeyboardInterrupt):
        kptk.train_generator("bank", settings=settings, **QUIET)
    shutil.copytree("bank/training", folder / "bank" / "training")
    write_json(folder / "bank-settings.json", settings)


def predictions():
    folder = STORED / "predictions"
    folder.mkdir()
    write_corpus("predictions/gold.jsonl", SAMPLE[::18])
    for extension in ("jsonl", "csv", "tsv", "parquet", "xlsx"):
        out = folder / f"fast.{extension}"
        command("extract", folder / "gold.jsonl", "--bank", STORED / "fast-bank", "--out", out)
    write_json(folder / "figures.json", kptk.evaluate(out, folder / "gold.jsonl").figures)


def stopped_runs():
    """Beside what the kill left, `done` is how an unbroken run wrote the documents before it."""
    os.chdir(STORED)
    for name, options in STOPPED_RUNS.items():
        folder = STORED / "stopped" / name.replace(".", "-")
        folder.mkdir(parents=True)
        arguments = f"extract labelled.jsonl {options} --top-k 2 --absent-k 1".split()
        write_json(folder / "command.json", {"arguments": arguments, "out": name})
        command(*arguments, "--out", folder / name)
        lines = (folder / name).read_bytes().splitlines(keepends=True)
        (folder / "done").write_bytes(b"".join(lines[: 64 + name.endswith(".csv")]))
        (folder / name).unlink()
        script = [sys.executable, "-c", KILLED_AFTER_ONE_CHUNK]
        path = os.environ | {"PYTHONPATH": str(Path(kptk.__file__).parent.parent)}
        killed = subprocess.run([*script, *arguments, "--out", folder / name], env=path)
        assert killed.returncode == -signal.SIGKILL


if __name__ == "__main__":
    in_order = (corpora, banks, models, checkpoints, predictions, stopped_runs)
    steps = {step.__name__: step for step in in_order}
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in sys.argv[1:] or steps:
            steps[name]()
