"""`kptk serve`"""

import logging
import warnings
from pathlib import Path
from typing import Annotated, Any

import typer

from keyphrase_toolkit.cli import options
from keyphrase_toolkit.cli.labelling import FLAGS, with_lists_read
from keyphrase_toolkit.cli.messages import tell
from keyphrase_toolkit.core.errors import ON_COMMAND_LINE, KptkWarning, SettingError
from keyphrase_toolkit.core.packages import require
from keyphrase_toolkit.runtime.workers import MOST_WORKERS
from keyphrase_toolkit.server.listening import is_loopback, listen, url_of

_SECONDS_TO_FINISH = 30


class _Telling(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


def _annif(metavar: str, description: str) -> Any:
    return typer.Option(metavar=metavar, help=description, rich_help_panel="Annif's API, under /v1")


@options.with_flags(labelling=FLAGS)
def serve(
    *,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any that is free.")
    ] = 8000,
    max_bytes: Annotated[
        int, typer.Option(min=1, metavar="N", help="The largest body that a request may have.")
    ] = 1_000_000,
    workers: Annotated[
        int, typer.Option(min=1, max=MOST_WORKERS, metavar="N", help="Processes that label.")
    ] = 1,
    project: Annotated[str, _annif("ID", "The project's id that clients ask for.")] = "kptk",
    labels: Annotated[
        Path | None, _annif("FILE", "Allow learn, which appends to this .jsonl for `kptk train`.")
    ] = None,
    allow_origin: Annotated[
        list[str] | None, _annif("URL", "A site whose pages may call it; give it again for more.")
    ] = None,
    labelling: options.Flags,
) -> None:
    """Give keyphrases over HTTP, with a page to try them on.

    A request may change the counts and the steering. Beside a --model, a --bank is only searched.
    A bank that changes on disk is taken up.
    """
    require("`kptk serve`", "fastapi", "uvicorn")
    with listen(host, port) as listener:
        import uvicorn

        from keyphrase_toolkit.server.annif.app import AnnifSettings
        from keyphrase_toolkit.server.annif.learning import LabelsFile
        from keyphrase_toolkit.server.app import create_app
        from keyphrase_toolkit.server.service import LOG, Service

        service = Service(**with_lists_read(labelling))
        origins = [origin.rstrip("/").lower() for origin in allow_origin or ()]
        if service.vocabulary is None and (labels or origins or project != AnnifSettings.project):
            raise SettingError(
                "Annif's API gives the terms of a vocabulary, and there is none",
                "Give --vocabulary, or a --model that was trained with one",
            )
        annif = AnnifSettings(project, LabelsFile(labels) if labels else None, origins)
        if not is_loopback(listener):
            tell("warning: there is no login, so whoever can reach this port can use the server.")
        # From here on they would be about clients' documents, and could quote them.
        warnings.simplefilter("ignore", KptkWarning)
        ON_COMMAND_LINE.set(False)  # an error now names a request's field
        config = uvicorn.Config(
            create_app(service, max_bytes, annif, workers),
            log_config=None,  # Python's own shows faults, and no requests
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        tell(f"Serving on {url_of(listener)} (Ctrl-C stops it)")
        LOG.setLevel(logging.INFO)
        LOG.addHandler(telling := _Telling())
        try:
            uvicorn.Server(config).run([listener])
        finally:
            LOG.removeHandler(telling)
