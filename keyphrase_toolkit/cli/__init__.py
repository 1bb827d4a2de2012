"""The `kptk` command. It parses, calls and prints; commands import their heavy parts when run."""

import io
import signal
import sys
import warnings
from typing import Annotated, Any

import typer

import keyphrase_toolkit
from keyphrase_toolkit.cli import (
    analysis,
    bank,
    evaluate,
    extract,
    report,
    review,
    serve,
    teach,
    train,
)
from keyphrase_toolkit.cli.messages import tell
from keyphrase_toolkit.core.errors import ON_COMMAND_LINE, KptkError, KptkWarning, first_line
from keyphrase_toolkit.core.packages import missing_packages_named
from keyphrase_toolkit.runtime.garbage import collector_slowed

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("extract")(extract.extract)
app.command("train")(train.train)
app.command("review")(review.review)
app.command("teach")(teach.teach)
app.command("evaluate")(evaluate.evaluate)
app.command("compare")(evaluate.compare)
app.command("phrases")(analysis.phrases)
app.command("themes")(analysis.themes)
app.command("report")(report.report)
app.command("serve")(serve.serve)
app.add_typer(bank.app, name="bank")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"kptk {keyphrase_toolkit.__version__}")
        raise typer.Exit


@app.callback()
def _kptk(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Give every document its keyphrases: those in its text, and those an indexer would add."""


def main(args: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    # Leave as on Ctrl-C, so that partial files are removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    told: set[str] = set()

    def show_warning(message: Warning | str, *details: Any) -> None:
        if str(message) not in told:  # a corpus is read more than once
            told.add(str(message))
            tell(f"warning: {message}")

    with warnings.catch_warnings(), collector_slowed():
        warnings.simplefilter("always", KptkWarning)
        warnings.showwarning = show_warning  # type: ignore[assignment]
        spelling = ON_COMMAND_LINE.set(True)
        try:
            with missing_packages_named():
                app(args, prog_name="kptk")
        except KptkError as error:
            tell(f"error: {error}")
            sys.exit(1)
        except OSError as error:
            tell(f"error: {error.filename or 'standard output'}: {first_line(error)}.")
            sys.exit(1)
        finally:
            ON_COMMAND_LINE.reset(spelling)
