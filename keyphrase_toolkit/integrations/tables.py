"""A pandas or Hugging Face table, given back with its keyphrases."""

from typing import Any

from keyphrase_toolkit.api.extractors import make_extractor, with_learned_bank
from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.core.options import takes_options
from keyphrase_toolkit.corpus.frames import is_a, is_frame
from keyphrase_toolkit.corpus.output.layout import beside, heading, language_column
from keyphrase_toolkit.corpus.reading import read_corpus
from keyphrase_toolkit.corpus.vocabulary import read_options

NewColumns = dict[str, list[Any]]


@takes_options
def label_table(
    table: Any,
    *,
    text_field: str | None = None,
    title_field: str | None = None,
    language_field: str | None = None,
    progress: bool = True,
    **options: Any,
) -> Any:
    """Return a copy of a table with `present_keyphrases`, `absent_keyphrases` and `language`.

    Args:
        table: A pandas DataFrame or Series, or a Hugging Face Dataset.
        text_field, title_field: The columns, if they lack the usual names.
        language_field: The column that names each row's language.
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
    documents = read_corpus(
        table, text_field=text_field, title_field=title_field, language_field=language_field
    )
    documents.check()
    extractor = make_extractor(with_learned_bank(read_options(**options), documents))
    results = list(extractor.label(documents, progress=progress))
    kinds = {"present": [r.present for r in results], "absent": [r.absent for r in results]}
    new: NewColumns = {
        f"{kind}_keyphrases": [
            [heading(phrase, result.language) for phrase in phrases]
            for result, phrases in zip(results, lists, strict=True)
        ]
        for kind, lists in kinds.items()
    }
    for kind, lists in kinds.items() if extractor.options.vocabulary else ():
        new[f"{kind}_term_ids"] = [[phrase.term_id for phrase in phrases] for phrases in lists]
    names = getattr(table, "column_names" if is_a(table, "datasets", "Dataset") else "columns", ())
    new[language_column(names)] = [result.language for result in results]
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
        kind = pa.string() if name.endswith("language") else pa.list_(pa.string())
        dataset = dataset.add_column(name, pa.array(lists, kind))
    return dataset


def _out_of_the_way(columns: list[str], new: NewColumns) -> dict[str, str]:
    renamed = zip(columns, beside(columns, list(new)), strict=False)
    return {old: name for old, name in renamed if old != name}
