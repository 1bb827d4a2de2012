"""A pandas or Hugging Face table, given back with its keyphrases."""

from typing import Any

from keyphrase_toolkit.api.extractors import make_extractor, with_learned_bank
from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.core.options import takes_options
from keyphrase_toolkit.corpus.frames import is_a, is_frame
from keyphrase_toolkit.corpus.output.layout import beside
from keyphrase_toolkit.corpus.reading import read_corpus
from keyphrase_toolkit.corpus.vocabulary import read_options

NewColumns = dict[str, list[list[str | None]]]


@takes_options
def label_table(
    table: Any,
    *,
    text_field: str | None = None,
    title_field: str | None = None,
    progress: bool = True,
    **options: Any,
) -> Any:
    """Return a copy of a table with `present_keyphrases` and `absent_keyphrases`.

    Args:
        table: A pandas DataFrame or Series, or a Hugging Face Dataset.
        text_field, title_field: The columns, if they lack the usual names.
        progress: Whether to show a bar on a terminal.
        **options: As for `extract`. With no `bank` and no `model`, a bank is learned from the
            table. A `vocabulary` adds `present_term_ids` and `absent_term_ids`.

    >>> import pandas
    >>> label_table(pandas.Series(["We own a heat pump."]), preset="fast").present_keyphrases[0]
    ['heat pump']
    """
    if not is_frame(table):
        raise CorpusError(
            f"expected a DataFrame, a Series or a Dataset, but got a {type(table).__name__}",
            'Pass one of those, such as the split dataset["train"], or use label()',
        )
    documents = read_corpus(table, text_field=text_field, title_field=title_field)
    documents.check()
    extractor = make_extractor(with_learned_bank(read_options(**options), documents))
    results = list(extractor.label(documents, progress=progress))
    kinds = {"present": [r.present for r in results], "absent": [r.absent for r in results]}
    wanted = {"keyphrases": "text"}
    if options.get("vocabulary") is not None:
        wanted["term_ids"] = "term_id"
    new = {
        f"{kind}_{suffix}": [[getattr(phrase, field) for phrase in phrases] for phrases in lists]
        for suffix, field in wanted.items()
        for kind, lists in kinds.items()
    }
    add = _add_to_dataset if is_a(table, "datasets", "Dataset") else _add_to_data_frame
    return add(table, new)


def _add_to_data_frame(table: Any, new: NewColumns) -> Any:
    import pandas

    if isinstance(table, pandas.Series):
        table = table.to_frame("text" if table.name is None else table.name)
    # As bare arrays, so that nothing is aligned on an index that may repeat itself.
    columns = {name: pandas.Series(lists, dtype=object).to_numpy() for name, lists in new.items()}
    return table.rename(columns=_out_of_the_way(list(table.columns), new)).assign(**columns)


def _add_to_dataset(dataset: Any, new: NewColumns) -> Any:
    import pyarrow as pa

    dataset = dataset.rename_columns(_out_of_the_way(dataset.column_names, new))
    for name, lists in new.items():
        dataset = dataset.add_column(name, pa.array(lists, pa.list_(pa.string())))
    return dataset


def _out_of_the_way(columns: list[str], new: NewColumns) -> dict[str, str]:
    renamed = zip(columns, beside(columns, list(new)), strict=False)
    return {old: name for old, name in renamed if old != name}
