"""`kptk serve`"""

import warnings
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from keyphrase_toolkit.cli import options, steering
from keyphrase_toolkit.cli.messages import tell
from keyphrase_toolkit.core.errors import KptkError, KptkWarning
from keyphrase_toolkit.core.settings import DEFAULT_ABSENT_K, DEFAULT_TOP_K
from keyphrase_toolkit.server.listening import is_loopback, listen, url_of

_SECONDS_TO_FINISH = 30


def serve(
    bank: Annotated[
        Path | None, typer.Option(help="A phrase bank, to label with and to search.")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(help="A model from `kptk train`. It labels in the bank's place.")
    ] = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any that is free.")
    ] = 8000,
    max_bytes: Annotated[
        int, typer.Option(min=1, metavar="N", help="The largest body that a request may have.")
    ] = 1_000_000,
    preset: Annotated[
        str | None,
        typer.Option(
            help=options.BANK_PRESET_HELP, metavar="NAME", show_default="the bank's or the model's"
        ),
    ] = None,
    top_k: Annotated[
        int | None,
        typer.Option(
            min=0,
            metavar="N",
            help="Present phrases, unless a request says.",
            show_default=f"{DEFAULT_TOP_K}, or as many as a model decides",
        ),
    ] = None,
    absent_k: Annotated[
        int | None,
        typer.Option(
            min=0,
            metavar="N",
            help="Absent phrases, unless a request says.",
            show_default=f"{DEFAULT_ABSENT_K}, or as many as a model decides",
        ),
    ] = None,
    min_score: Annotated[
        float,
        typer.Option(min=0, max=1, metavar="X", help="The least score, unless a request says."),
    ] = 0.0,
    diversity: steering.Diversity = 0.0,
    seed_words: steering.SeedWords = None,
    stop_phrases: steering.StopPhrases = None,
    min_words: steering.MinWords = 1,
    max_words: steering.MaxWords = None,
    vocabulary: steering.VocabularyFile = None,
    vocabulary_only: steering.VocabularyOnly = False,
    device: options.Device = "auto",
    language: options.Language = None,
) -> None:
    """Give keyphrases over HTTP, with a page to try them on."""
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise KptkError(
            "`kptk serve` needs FastAPI and Uvicorn",
            "Run pip install '.[server]' in kptk's folder",
        )
    steered = steering.steering_from(
        diversity=diversity,
        seed_words=seed_words,
        stop_phrases=stop_phrases,
        min_words=min_words,
        max_words=max_words,
        vocabulary=vocabulary,
        vocabulary_only=vocabulary_only,
    )
    with listen(host, port) as listener:
        import uvicorn

        from keyphrase_toolkit.server.app import create_app
        from keyphrase_toolkit.server.service import Service

        service = Service(
            bank,
            model,
            preset=preset,
            top_k=top_k,
            absent_k=absent_k,
            min_score=min_score,
            device=device,
            language=language,
            **vars(steered),
        )
        if not is_loopback(listener):
            tell("warning: there is no login, so whoever can reach this port can use the server.")
        # From here on they would be about clients' documents, and could quote them.
        warnings.simplefilter("ignore", KptkWarning)
        config = uvicorn.Config(
            create_app(service, max_bytes),
            log_config=None,  # Python's own shows faults, and no requests
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        tell(f"Serving on {url_of(listener)} (Ctrl-C stops it)")
        uvicorn.Server(config).run([listener])
