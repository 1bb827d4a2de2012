"""`kptk teach`"""

from pathlib import Path
from typing import Annotated

import typer

from keyphrase_toolkit.cli import options
from keyphrase_toolkit.cli.messages import counted, tell
from keyphrase_toolkit.core.errors import ModelError
from keyphrase_toolkit.corpus.reading import read_corpus


@options.with_flags(labelling=options.flags_for("language"), reading=options.READING)
def teach(
    *,
    inputs: options.Inputs,
    llm_url: Annotated[
        str,
        typer.Option(
            metavar="URL",
            help="An OpenAI-compatible server, such as http://localhost:8080/v1. "
            "The documents are sent to it, with the key in OPENAI_API_KEY.",
        ),
    ],
    llm_model: Annotated[str, typer.Option(metavar="NAME", help="The model's name there.")],
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="The .jsonl file to write, or to go on with.")
    ],
    documents: Annotated[
        str, typer.Option(metavar="N|all", help="The size of the sample.")
    ] = "200",
    instruction: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Which phrases you want, in your own words.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long to wait for one reply.")
    ] = 120,
    workers: Annotated[int, typer.Option(metavar="N", help="Requests to send at once.")] = 1,
    labelling: options.Flags,
    reading: options.Flags,
) -> None:
    """Have a language model label a varied sample, for `kptk train` to learn from."""
    from keyphrase_toolkit.jobs.teaching import job

    try:
        counts = job.teach(
            read_corpus(*inputs, **reading),
            out,
            llm_url=llm_url,
            llm_model=llm_model,
            documents=documents,
            instruction=instruction,
            timeout=timeout,
            workers=workers,
            **labelling,
        )
    except (KeyboardInterrupt, ModelError):
        if out.exists():
            tell(f"The answers so far are in {out}. The same command goes on from there.")
        raise
    earlier, failed = counts["earlier"], counts["failed"]
    tell(
        f"{llm_model} labelled {counted(counts['labelled'], 'document')} into {out}"
        + (f", beside {earlier:,} from before." if earlier else ".")
        + (f" {failed:,} got no keyphrases; the same command asks again." if failed else "")
    )
    tell(f"To learn from them: kptk train {out} --out MODEL")
