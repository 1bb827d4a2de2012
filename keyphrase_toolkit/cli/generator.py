"""`kptk bank train-generator`"""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from keyphrase_toolkit.cli import options
from keyphrase_toolkit.cli.messages import counted, tell
from keyphrase_toolkit.cli.output import file_named, results_stream
from keyphrase_toolkit.core.errors import SettingError
from keyphrase_toolkit.corpus.output.formats import WRITERS, choose_format
from keyphrase_toolkit.corpus.output.layout import Layout, Table, with_no_columns


@options.with_flags(labelling=options.flags_for("device"))
def train_generator(
    *,
    folder: options.BankFolder,
    preset: Annotated[
        str | None,
        typer.Option(
            help="The preset that will use it.", metavar="NAME", show_default="the bank's"
        ),
    ] = None,
    max_minutes: options.MaxMinutes = None,
    seed: options.Seed = None,
    settings: options.SettingsFile = None,
    labelling: options.Flags,
    restart: options.Restart = False,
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
        _export(folder, preset, export_silver)
        return

    from keyphrase_toolkit.jobs import train_generator as job

    try:
        facts = job.train_generator(
            folder,
            preset=preset,
            silver=silver,
            settings=settings,
            seed=seed,
            max_minutes=max_minutes,
            **labelling,
            restart=restart,
        )
    except KeyboardInterrupt:
        tell("Stopped. The same command goes on from here.")
        raise
    log = job.training_folder(folder, facts["preset"]) / "log.jsonl"
    tell(f"{folder} has a generator: {describe_generator(facts)}. The log is {log}.")


def describe_generator(facts: dict[str, Any]) -> str:
    return (
        f"{counted(facts['steps'], 'step')} on {counted(facts['documents'], 'document')}, "
        f"{facts['unseen_documents']:,} not seen; validation loss {facts['valid_loss']:.2f} "
        f"at step {facts['best_step']:,}"
    )


def _export(folder: Path, preset: str | None, path: Path) -> None:
    out = file_named(path)
    write = WRITERS[choose_format(None, out, Layout(), terminal=sys.stdout.isatty())]

    from keyphrase_toolkit.jobs.train_generator import silver_labels

    with results_stream(out) as stream:
        write(Table(Layout()), with_no_columns(silver_labels(folder, preset=preset)), stream)
    if out:
        tell(f"Wrote the silver labels to {out}. --silver {out} trains on them.")
