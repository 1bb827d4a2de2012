"""`kptk extract`"""

import sys
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any

import typer

from keyphrase_toolkit.cli import options
from keyphrase_toolkit.cli.labelling import FLAGS, names_file, with_lists_read
from keyphrase_toolkit.cli.messages import counted, file_named, results_stream, tell
from keyphrase_toolkit.core.errors import CorpusError, SettingError
from keyphrase_toolkit.corpus.output.formats import STREAMED, WRITERS, choose_format
from keyphrase_toolkit.corpus.output.layout import Layout
from keyphrase_toolkit.corpus.reading import read_corpus
from keyphrase_toolkit.corpus.streaming import Stream, is_open_ended, read_stream
from keyphrase_toolkit.corpus.vocabulary import read_options
from keyphrase_toolkit.text.language import LanguageChoice


def _output(description: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=description, metavar=metavar, rich_help_panel="Output")


@options.with_flags(labelling=FLAGS, reading=options.READING)
def extract(
    inputs: options.Inputs,
    *,
    labelling: options.Flags,
    out: Annotated[
        Path | None, _output("Write here, not to standard output.", metavar="FILE")
    ] = None,
    format_name: Annotated[
        str | None,
        _output(
            f"{', '.join(WRITERS)}. Otherwise by --out's extension; "
            "a table on a terminal, and jsonl in a pipe.",
            "--format",
            metavar="NAME",
        ),
    ] = None,
    keep_columns: Annotated[
        bool, _output("Write the input's own columns too.", "--keep-columns")
    ] = False,
    into: Annotated[
        str | None,
        _output(
            "Keep the input's columns; add the phrases to this one, old or new.", metavar="COLUMN"
        ),
    ] = None,
    into_ids: Annotated[
        str | None, _output("As --into, for the ids of a vocabulary's terms.", metavar="COLUMN")
    ] = None,
    verbatim: Annotated[
        bool, _output("Put no apostrophe before the input's cells such as +44.", "--verbatim")
    ] = False,
    separator: Annotated[
        str | None, _output('Joins the phrases in a cell; "; " unless given.', metavar="TEXT")
    ] = None,
    only_unlabelled: Annotated[
        bool, _output("Label only the records that have no keyphrases.", "--only-unlabelled")
    ] = False,
    resume: Annotated[
        bool, _output("Go on with a stopped run, or refuse if anything has changed.", "--resume")
    ] = False,
    highlight: Annotated[
        bool, _output("Show each text with its phrases marked in it.", "--highlight")
    ] = False,
    workers: options.Workers = None,
    ray: options.Ray = None,
    reading: options.Flags,
) -> None:
    """Give each document its present and absent keyphrases."""
    out = file_named(out)
    if resume and out is None:
        raise SettingError("--resume needs the file that was being written", "Give --out FILE")
    if highlight and format_name:
        raise SettingError("--highlight is a format of its own", "Leave out --format")
    format_name = "highlight" if highlight else format_name
    layout = Layout(separator, keep_columns, into, only_unlabelled, into_ids, verbatim)
    format_name = choose_format(format_name, out, layout, terminal=sys.stdout.isatty())
    may_stream = bool(labelling["bank"] or labelling["model"]) and format_name in STREAMED
    may_stream = may_stream and not out and is_open_ended(inputs)
    corpus = None if may_stream else read_corpus(*inputs, **reading)
    if out and corpus and (corpus.reads(out) or names_file(labelling, out)):
        raise SettingError(f"{out} is both input and output", "Give --out a name outside the input")
    language = labelling["language"] and str(LanguageChoice.of(labelling["language"]))
    chosen = read_options(**with_lists_read(labelling) | {"language": language})

    from keyphrase_toolkit.api.chunks import start_labelling
    from keyphrase_toolkit.api.extractors import gives_terms
    from keyphrase_toolkit.jobs.extraction import Job
    from keyphrase_toolkit.jobs.streaming import StreamingJob
    from keyphrase_toolkit.runtime.workers import Workers

    start = cache(partial(start_labelling, chosen, corpus or (), Workers(workers, ray)))
    if corpus is None:
        start()  # the first line may be long in coming
        has_header = bool(layout.targets) or (layout.keeps and format_name != "jsonl")
        corpus = read_stream(same_columns=has_header, **reading)
    job: Job | StreamingJob
    if isinstance(corpus, Stream):
        job = StreamingJob(corpus, format_name, layout, term_ids=gives_terms(chosen))
    else:
        job = Job(corpus, format_name, layout, term_ids=gives_terms(chosen))
    if corpus.skipped and not job.survey.records:
        raise CorpusError("every record was skipped", "Mend the faults that are listed above")
    earlier = 0
    if out and isinstance(job, Job):
        try:
            earlier = job.save(start, out, chosen, resume=resume)
        except KeyboardInterrupt:
            tell("Stopped. The same command with --resume goes on from here.")
            raise
    else:
        with results_stream(None) as stream:
            job.stream(start, stream)
    left = job.survey.records - job.survey.wanted
    if out or only_unlabelled or corpus.skipped or not job.survey.records:
        tell(
            f"Labelled {counted(job.survey.wanted, 'document')}{f' into {out}' if out else ''}"
            + (f", {earlier:,} of them before the run was stopped" if earlier else "")
            + (f", and left {left:,} that had keyphrases." if only_unlabelled else ".")
            + (f" Skipped {counted(corpus.skipped, 'bad record')}." if corpus.skipped else "")
        )
