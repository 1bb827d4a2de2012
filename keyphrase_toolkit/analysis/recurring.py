"""Noun phrases that many documents have, though no prediction may name them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from keyphrase_toolkit.analysis.labelled import Labelled
from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.runtime.progress import LABELLING_BATCH, document_batches
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.languages import ENGLISH, Language
from phrase_bank.features.termhood import STOCK_PHRASE, termhood_of
from phrase_bank.mining.mentions import Mentions
from phrase_bank.mining.tagger import load_tagger

_SAMPLE = 2000
_FEWEST_DOCUMENTS, _LEAST_SHARE = 10, 0.01


def recurring_phrases(labelled: Labelled) -> dict[Language, list[str]]:
    """Return a spelling of each whole phrase of several words that recurs in a sample."""
    rows = np.random.default_rng(0).permutation(len(labelled.documents))[:_SAMPLE]
    samples: dict[Language, list[Document]] = {}
    for row in sorted(rows):
        samples.setdefault(labelled.languages[row], []).append(labelled.documents[row])
    return {language: _recurring(sample, language) for language, sample in samples.items()}


def _recurring(documents: Sequence[Document], language: Language) -> list[str]:
    counts = Counter[str]()
    spellings: dict[str, str] = {}
    for batch in document_batches(documents, LABELLING_BATCH):
        analyses = [Analysis.of(document, language) for document in batch]
        mentions = Mentions(analyses, load_tagger(None, language))
        whole = np.flatnonzero(mentions.alone)
        keys = mentions.distinct_keys.take(mentions.key[whole]).to_pylist()
        texts = mentions.spellings().take(mentions.firsts[whole]).to_pylist()
        counts.update(keys)
        spellings.update(zip(keys, texts, strict=True))
    least = max(_FEWEST_DOCUMENTS, _LEAST_SHARE * len(documents))
    return [
        spellings[key]
        for key, count in counts.items()
        if count >= least
        and " " in key
        and (language is not ENGLISH or termhood_of(key) > STOCK_PHRASE)
    ]
