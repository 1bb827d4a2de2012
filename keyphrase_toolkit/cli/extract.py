"""`kptk extract`"""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from keyphrase_toolkit import __version__
from keyphrase_toolkit.cli import options, steering
from keyphrase_toolkit.cli.messages import counted, tell
from keyphrase_toolkit.cli.output import file_named, results_stream
from keyphrase_toolkit.core.errors import CorpusError, SettingError
from keyphrase_toolkit.core.settings import (
    DEFAULT_ABSENT_K,
    DEFAULT_BOOST,
    DEFAULT_TOP_K,
    MODES,
    check_choice,
)
from keyphrase_toolkit.corpus.output.formats import WRITERS, choose_format
from keyphrase_toolkit.corpus.output.layout import Layout
from keyphrase_toolkit.corpus.reading import read_corpus
from keyphrase_toolkit.text.language import check_language


def _output(description: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=description, metavar=metavar, rich_help_panel="Output")


def extract(
    inputs: options.Inputs,
    mode: Annotated[
        str | None,
        typer.Option(
            help=f"{' or '.join(MODES)}.",
            metavar="NAME",
            show_default="supervised if there is a --model",
        ),
    ] = None,
    model: Annotated[Path | None, typer.Option(help="A model from `kptk train`.")] = None,
    bank: Annotated[
        Path | None,
        typer.Option(help="A phrase bank. With none, one is learned from the input."),
    ] = None,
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
            help="Present phrases for each document, at most.",
            show_default=f"{DEFAULT_TOP_K}, or as many as a model decides",
        ),
    ] = None,
    absent_k: Annotated[
        int | None,
        typer.Option(
            min=0,
            metavar="N",
            help="Absent phrases for each document, at most.",
            show_default=f"{DEFAULT_ABSENT_K}, or as many as a model decides",
        ),
    ] = None,
    min_score: Annotated[
        float, typer.Option(min=0, max=1, metavar="X", help="Drop phrases that score less.")
    ] = 0.0,
    generator: Annotated[
        bool, typer.Option(help="Use the bank's or the model's generator, if it has one.")
    ] = True,
    memory: Annotated[
        bool, typer.Option(help="Use the model's label memory, if it has one.")
    ] = True,
    beam: Annotated[
        int, typer.Option(metavar="N", help="The beam's width for a model's generator.")
    ] = 1,
    boost: Annotated[
        float,
        typer.Option(metavar="X", help="How much the generator favours the document's own words."),
    ] = DEFAULT_BOOST,
    diversity: steering.Diversity = 0.0,
    seed_words: steering.SeedWords = None,
    stop_phrases: steering.StopPhrases = None,
    min_words: steering.MinWords = 1,
    max_words: steering.MaxWords = None,
    vocabulary: steering.VocabularyFile = None,
    vocabulary_only: steering.VocabularyOnly = False,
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
        _output("Keep the input's columns, and add the phrases to this one.", metavar="COLUMN"),
    ] = None,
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
    device: options.Device = "auto",
    language: options.Language = None,
    embedding_model: options.EmbeddingModel = None,
    spacy_model: options.SpacyModel = None,
    text_field: options.TextField = None,
    title_field: options.TitleField = None,
    id_field: options.IdField = None,
    keyphrases_field: options.KeyphrasesField = None,
    encoding: options.Encoding = "utf-8",
    on_error: options.OnError = "stop",
) -> None:
    """Give each document its present and absent keyphrases."""
    _check_mode(
        mode,
        supervised={
            "--model": model,
            "--no-memory": not memory,
            "--beam": beam != 1,
        },
        unsupervised={
            "--bank": bank,
            "--embedding-model": embedding_model,
            "--spacy-model": spacy_model,
            "--boost": boost != DEFAULT_BOOST,
        },
    )
    language = None if language is None else check_language(language)
    out = file_named(out)
    if resume and out is None:
        raise SettingError("--resume needs the file that was being written", "Give --out FILE")
    if highlight and format_name:
        raise SettingError("--highlight is a format of its own", "Leave out --format")
    format_name = "highlight" if highlight else format_name
    layout = Layout(separator, keep_columns, into, only_unlabelled)
    format_name = choose_format(format_name, out, layout, terminal=sys.stdout.isatty())
    corpus = read_corpus(
        *inputs,
        text_field=text_field,
        title_field=title_field,
        id_field=id_field,
        keyphrases_field=keyphrases_field,
        encoding=encoding,
        on_error=on_error,
    )
    lists = (vocabulary, *(seed_words or ()), *(stop_phrases or ()))
    if out and (corpus.reads(out) or steering.is_among(out, lists)):
        raise SettingError(f"{out} is both input and output", "Give --out a name outside the input")
    steered = steering.steering_from(
        diversity=diversity,
        seed_words=seed_words,
        stop_phrases=stop_phrases,
        min_words=min_words,
        max_words=max_words,
        vocabulary=vocabulary,
        vocabulary_only=vocabulary_only,
    )

    from keyphrase_toolkit.api.method import Method
    from keyphrase_toolkit.jobs.extraction import Job
    from keyphrase_toolkit.runtime.workers import Workers

    job = Job(corpus, format_name, layout, term_ids=vocabulary is not None)
    if corpus.skipped and not job.survey.records:
        raise CorpusError("every record was skipped", "Mend the faults that are listed above")
    method = Method(
        model=model,
        bank=bank,
        preset=preset,
        top_k=top_k,
        absent_k=absent_k,
        min_score=min_score,
        generator=generator,
        memory=memory,
        beam=beam,
        boost=boost,
        device=device,
        language=language,
        embedding_model=embedding_model,
        spacy_model=spacy_model,
        steering=steered,
    )
    start, earlier = partial(method.start, corpus, Workers(workers, ray)), 0
    if out:
        try:
            earlier = job.save(start, out, method.recipe() | {"kptk": __version__}, resume=resume)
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


def _check_mode(mode: str | None, **options_by_mode: dict[str, object]) -> None:
    """An option of the other tier is refused, since it would be ignored."""
    has_model = options_by_mode["supervised"]["--model"]
    implied = "supervised" if has_model else "unsupervised"
    mode = implied if mode is None else check_choice("mode", mode, MODES)
    if mode == "supervised" and not has_model:
        raise SettingError(
            "--mode supervised needs a model",
            "Train one with `kptk train LABELLED --out MODEL`, then give --model MODEL",
        )
    for other, own in options_by_mode.items():
        for option, given in own.items():
            if given and other != mode:
                raise SettingError(
                    f"{option} belongs to the {other} mode, and this is the {mode} one",
                    f"Leave out {option}, or use --mode {other}",
                )
