"""A pandas or Hugging Face table, given back with its keyphrases."""

from typing import Any

from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.corpus.frames import is_a, is_frame
from keyphrase_toolkit.corpus.output.layout import beside
from keyphrase_toolkit.corpus.reading import read_corpus
from keyphrase_toolkit.labelling.tiers import Folder, extractor_from, open_source
from phrase_bank.bank import PhraseBank

NewColumns = dict[str, list[list[str]]]


def label_table(
    table: Any,
    *,
    bank: PhraseBank | Folder | None = None,
    model: Folder | None = None,
    text_field: str | None = None,
    title_field: str | None = None,
    progress: bool = True,
    **options: Any,
) -> Any:
    """A copy of a DataFrame, Series or Dataset with `present_keyphrases` and `absent_keyphrases`.

    With no `bank` and no `model`, a bank is learned from the table. `options` are the extractor's.
    """
    if not is_frame(table):
        raise CorpusError(
            f"expected a DataFrame, a Series or a Dataset, but got a {type(table).__name__}",
            'Pass one of those, such as the split dataset["train"], or use label()',
        )
    documents = read_corpus(table, text_field=text_field, title_field=title_field)
    documents.check()
    extractor = extractor_from(open_source(bank, model, options, documents), options)
    present, absent = [], []
    for labelled in extractor.label(documents, progress=progress):
        present.append([phrase.text for phrase in labelled.present])
        absent.append([phrase.text for phrase in labelled.absent])
    add = _add_to_dataset if is_a(table, "datasets", "Dataset") else _add_to_data_frame
    return add(table, {"present_keyphrases": present, "absent_keyphrases": absent})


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


def _out_of_the_way(own: list[str], new: NewColumns) -> dict[str, str]:
    renamed = zip(own, beside(own, list(new)), strict=False)
    return {old: name for old, name in renamed if old != name}
