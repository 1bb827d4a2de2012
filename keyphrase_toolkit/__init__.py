"""Present and absent keyphrases for every document in a corpus.

Names load on first use, so importing the package does not import torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from keyphrase_toolkit.core.packages import missing_packages_named

__version__ = "0.1.0"

_HOMES = {
    "Candidate": "phrase_bank.candidates",
    "Comparison": "keyphrase_toolkit.evaluation.comparison",
    "Document": "keyphrase_toolkit.core.document",
    "Evaluation": "keyphrase_toolkit.evaluation.scoring",
    "Extractor": "keyphrase_toolkit.core.keyphrase",
    "Keyphrase": "keyphrase_toolkit.core.keyphrase",
    "KeyphraseVectorizer": "keyphrase_toolkit.integrations.sklearn",
    "KptkError": "keyphrase_toolkit.core.errors",
    "LabelledDocument": "keyphrase_toolkit.core.keyphrase",
    "PhraseBank": "phrase_bank.bank",
    "Span": "keyphrase_toolkit.core.keyphrase",
    "SupervisedExtractor": "keyphrase_toolkit.supervised.extractor",
    "UnsupervisedExtractor": "phrase_bank.extractor",
    "compare": "keyphrase_toolkit.jobs.evaluate",
    "evaluate": "keyphrase_toolkit.jobs.evaluate",
    "extract": "keyphrase_toolkit.api.labelling",
    "label": "keyphrase_toolkit.api.labelling",
    "label_table": "keyphrase_toolkit.integrations.tables",
    "phrase_concept": "keyphrase_toolkit.text.concepts",
    "phrase_key": "keyphrase_toolkit.text.keys",
    "phrases": "keyphrase_toolkit.analysis.questions",
    "read_corpus": "keyphrase_toolkit.corpus.reading",
    "read_vocabulary": "keyphrase_toolkit.corpus.vocabulary",
    "review": "keyphrase_toolkit.reviewing.serving",
    "sample_corpus": "keyphrase_toolkit.corpus.reading",
    "silver_labels": "keyphrase_toolkit.jobs.train_generator",
    "teach": "keyphrase_toolkit.jobs.teaching.job",
    "themes": "keyphrase_toolkit.analysis.questions",
    "train": "keyphrase_toolkit.jobs.train",
    "train_generator": "keyphrase_toolkit.jobs.train_generator",
    "write_report": "keyphrase_toolkit.report.writing",
}

__all__ = [
    "Candidate",
    "Comparison",
    "Document",
    "Evaluation",
    "Extractor",
    "Keyphrase",
    "KeyphraseVectorizer",
    "KptkError",
    "LabelledDocument",
    "PhraseBank",
    "Span",
    "SupervisedExtractor",
    "UnsupervisedExtractor",
    "compare",
    "evaluate",
    "extract",
    "label",
    "label_table",
    "phrase_concept",
    "phrase_key",
    "phrases",
    "read_corpus",
    "read_vocabulary",
    "review",
    "sample_corpus",
    "silver_labels",
    "teach",
    "themes",
    "train",
    "train_generator",
    "write_report",
]

if TYPE_CHECKING:
    from keyphrase_toolkit.analysis.questions import phrases, themes
    from keyphrase_toolkit.api.labelling import extract, label
    from keyphrase_toolkit.core.document import Document
    from keyphrase_toolkit.core.errors import KptkError
    from keyphrase_toolkit.core.keyphrase import Extractor, Keyphrase, LabelledDocument, Span
    from keyphrase_toolkit.corpus.reading import read_corpus, sample_corpus
    from keyphrase_toolkit.corpus.vocabulary import read_vocabulary
    from keyphrase_toolkit.evaluation.comparison import Comparison
    from keyphrase_toolkit.evaluation.scoring import Evaluation
    from keyphrase_toolkit.integrations.sklearn import KeyphraseVectorizer
    from keyphrase_toolkit.integrations.tables import label_table
    from keyphrase_toolkit.jobs.evaluate import compare, evaluate
    from keyphrase_toolkit.jobs.teaching.job import teach
    from keyphrase_toolkit.jobs.train import train
    from keyphrase_toolkit.jobs.train_generator import silver_labels, train_generator
    from keyphrase_toolkit.report.writing import write_report
    from keyphrase_toolkit.reviewing.serving import review
    from keyphrase_toolkit.supervised.extractor import SupervisedExtractor
    from keyphrase_toolkit.text.concepts import phrase_concept
    from keyphrase_toolkit.text.keys import phrase_key
    from phrase_bank.bank import PhraseBank
    from phrase_bank.candidates import Candidate
    from phrase_bank.extractor import UnsupervisedExtractor


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with missing_packages_named():
        return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
