"""`kptk bank build`, `add`, `remove`, `info`, `search` and `train-generator`"""

import json
import sys
import warnings
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from keyphrase_toolkit.cli import options
from keyphrase_toolkit.cli.messages import counted, file_named, results_stream, tell
from keyphrase_toolkit.core.errors import CorpusError, SettingError, StorageError
from keyphrase_toolkit.core.options import OPTIONS
from keyphrase_toolkit.core.printable import printable
from keyphrase_toolkit.core.settings import DEFAULT_TOP_K
from keyphrase_toolkit.corpus.files import NO_DOCUMENT
from keyphrase_toolkit.corpus.output.formats import WRITERS, choose_format
from keyphrase_toolkit.corpus.output.layout import Layout, Table, with_no_columns
from keyphrase_toolkit.corpus.reading import read_corpus

if TYPE_CHECKING:
    from phrase_bank.bank import PhraseBank

app = typer.Typer(no_args_is_help=True, help="Learn, update and search a corpus's phrase bank.")

AllMatches = Annotated[
    bool, typer.Option("--all-matches", help="Where documents share an id, remove them all.")
]


@app.command()
@options.with_flags(
    labelling=options.flags_for("language", "embedding_model", "spacy_model", "device"),
    reading=options.READING,
)
def build(
    *,
    inputs: options.Inputs,
    out: Annotated[Path, typer.Option(help="The folder to make.", metavar="BANK")],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace a bank that is already there.")
    ] = False,
    preset: Annotated[str, typer.Option(help=OPTIONS["preset"].help, metavar="NAME")] = "default",
    labelling: options.Flags,
    workers: options.Workers = None,
    ray: options.Ray = None,
    reading: options.Flags,
) -> None:
    """Learn a phrase bank from unlabelled documents."""
    from phrase_bank.bank import PhraseBank

    corpus = read_corpus(*inputs, **reading)
    with warnings.catch_warnings():
        if corpus.parts == 1:  # the error below says it
            warnings.filterwarnings("ignore", f".*{NO_DOCUMENT}")
        count = corpus.check()
    if not count:
        raise CorpusError(f"{inputs[0]}: there are no documents", "Give a corpus with some text")
    _check_free(out, overwrite)
    bank = PhraseBank.build(
        corpus,
        preset=preset,
        **{name: value for name, value in labelling.items() if value is not None},
        workers=workers,
        ray=ray,
        scratch=next(folder for folder in out.absolute().parents if folder.exists()),
    )
    bank.save(out, overwrite=overwrite)
    repeats = count - bank.info()["documents"]
    skipped = f" Skipped {counted(repeats, 'repeated document')}." if repeats else ""
    tell(f"Built {out}: {_size(bank)}.{skipped}")


@app.command()
@options.with_flags(labelling=options.flags_for("language", "device"), reading=options.READING)
def add(
    *,
    folder: options.BankFolder,
    inputs: options.Inputs,
    replace: Annotated[
        bool, typer.Option("--replace", help="Remove the earlier text of each id that comes again.")
    ] = False,
    all_matches: AllMatches = False,
    workers: options.Workers = None,
    ray: options.Ray = None,
    labelling: options.Flags,
    reading: options.Flags,
) -> None:
    """Add documents to a bank. Those that it already holds are skipped."""
    bank = _load_to_change(folder)
    corpus = read_corpus(*inputs, **reading)
    corpus.check()
    counts = bank.add(
        corpus, replace=replace, all_matches=all_matches, workers=workers, ray=ray, **labelling
    )
    if counts.added or counts.replaced:
        bank.save(folder)
    tell(
        f"Added {counted(counts.added, 'document')} and skipped {counts.skipped:,} already in the "
        "bank. "
        + (f"Removed {counted(counts.replaced, 'earlier version')}. " if replace else "")
        + f"{folder} has {_size(bank)}."
    )
    for preset, generator in bank.info()["generators"].items():
        if unseen := generator["unseen_documents"]:
            tell(f"Its generator ({preset} preset) has not seen {unseen:,} of the documents.")


@app.command()
@options.with_flags(labelling=options.flags_for("device"))
def remove(
    *,
    folder: options.BankFolder,
    ids: Annotated[
        list[str], typer.Argument(help="The documents' ids.", metavar="ID...", show_default=False)
    ],
    missing_ok: Annotated[
        bool, typer.Option("--missing-ok", help="Pass over ids that the bank does not have.")
    ] = False,
    all_matches: AllMatches = False,
    labelling: options.Flags,
) -> None:
    """Erase documents from a bank, with any generator that learned from them."""
    bank = _load_to_change(folder)
    if removed := bank.remove(ids, missing_ok=missing_ok, all_matches=all_matches, **labelling):
        bank.save(folder)
    tell(f"Removed {counted(removed, 'document')}. {folder} has {_size(bank)}.")


@app.command()
def info(folder: options.BankFolder, as_json: options.AsJson = False) -> None:
    """Check a bank, and show its size and settings."""
    from keyphrase_toolkit.storage.folder import SavedFolder
    from phrase_bank.bank import BANK_FORMAT

    SavedFolder(folder, BANK_FORMAT, thorough=True)
    facts = _load(folder).info()
    if as_json:
        print(json.dumps(facts))
        return
    generators, languages = facts.pop("generators"), facts.pop("languages")
    for name, value in facts.items():
        shown = f"{value:,}" if isinstance(value, int) else printable(value or "built in")
        print(f"{name.replace('_', ' '):18}{shown}")
    for preset, generator in generators.items():
        print(f"{'generator':18}{preset} preset: {describe_generator(generator)}")
    if not generators:
        print(f"{'generator':18}none")
    for code, part in languages.items() if len(languages) > 1 else ():
        trained = "".join(f", a generator for the {name} preset" for name in part["generators"])
        print(f"{f'in {code}':18}{_counts(part)}{trained}")


@app.command()
def search(
    folder: options.BankFolder,
    query: Annotated[str, typer.Argument(help="A word, a phrase or a sentence.")],
    top_k: Annotated[int, typer.Option(min=0, metavar="N", help="How many.")] = DEFAULT_TOP_K,
    as_json: options.AsJson = False,
) -> None:
    """Find a bank's phrases by meaning."""
    hits = _load(folder).search(query, top_k)
    if as_json:
        print(json.dumps([asdict(hit) for hit in hits]))
        return
    print("similarity  documents  phrase")
    for hit in hits:
        print(f"{hit.similarity:10.2f}  {hit.documents:9,}  {printable(hit.text)}")


def _check_free(out: Path, overwrite: bool) -> None:
    from keyphrase_toolkit.storage.folder import check_destination
    from phrase_bank.bank import BANK_FORMAT

    if check_destination(out, BANK_FORMAT) and not overwrite:
        raise StorageError(
            f"{out} is already a phrase bank",
            "Grow it with `kptk bank add`, or replace it with --overwrite",
        )


def _load(folder: Path) -> "PhraseBank":
    from phrase_bank.bank import PhraseBank

    return PhraseBank.load(folder)


def _load_to_change(folder: Path) -> "PhraseBank":
    """A killed run may have left removed text behind, and this run may have nothing to save."""
    from keyphrase_toolkit.storage.folder import remove_leftovers

    bank = _load(folder)
    remove_leftovers(folder)
    return bank


def _size(bank: "PhraseBank") -> str:
    facts = bank.info()
    parts = [f"{part['documents']:,} in {code}" for code, part in facts["languages"].items()]
    return _counts(facts) + (f"; of the documents, {', '.join(parts)}" if len(parts) > 1 else "")


def _counts(facts: dict[str, Any]) -> str:
    return f"{counted(facts['documents'], 'document')}, {counted(facts['phrases'], 'phrase')}"


@app.command("train-generator")
@options.with_flags(training=options.TRAINING, labelling=options.flags_for("device"))
def train_generator(
    *,
    folder: options.BankFolder,
    preset: Annotated[
        str | None,
        typer.Option(
            help="The preset that will use it.", metavar="NAME", show_default="the bank's"
        ),
    ] = None,
    language: Annotated[
        str | None,
        typer.Option(
            help="The language that it is for.", metavar="CODE", show_default="the bank's commonest"
        ),
    ] = None,
    training: options.Flags,
    labelling: options.Flags,
    silver: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Train on these labels, not the bank's own.")
    ] = None,
    export_silver: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Only write the bank's own labels, and do not train."),
    ] = None,
) -> None:
    """Train a generator on the bank's own best phrases, so that it can propose new ones."""
    if export_silver and silver:
        raise SettingError(
            "--export-silver and --silver are both given", "Export first, then train"
        )
    if export_silver:
        _export(folder, preset, export_silver, labelling)
        return

    from keyphrase_toolkit.jobs import train_generator as job

    try:
        facts = job.train_generator(
            folder, preset=preset, language=language, silver=silver, **training, **labelling
        )
    except KeyboardInterrupt:
        tell("Stopped. The same command goes on from here.")
        raise
    log = job.training_folder(folder, facts["preset"], facts["language"]) / "log.jsonl"
    tell(f"{folder} has a generator: {describe_generator(facts)}. The log is {log}.")


def describe_generator(facts: dict[str, Any]) -> str:
    return (
        f"{counted(facts['steps'], 'step')} on {counted(facts['documents'], 'document')}, "
        f"{facts['unseen_documents']:,} not seen; validation loss {facts['valid_loss']:.2f} "
        f"at step {facts['best_step']:,}"
    )


def _export(folder: Path, preset: str | None, path: Path, labelling: options.Flags) -> None:
    out = file_named(path)
    write = WRITERS[choose_format(None, out, Layout(), terminal=sys.stdout.isatty())]

    from keyphrase_toolkit.jobs.train_generator import silver_labels

    labels = silver_labels(folder, preset=preset, **labelling)
    with results_stream(out) as stream:
        write(Table(Layout()), with_no_columns(labels), stream)
    if out:
        tell(f"Wrote the silver labels to {out}. --silver {out} trains on them.")
