"""Present candidates: the runs of words that the language's grammar takes for noun phrases."""

from keyphrase_toolkit.ranking.batch import Batch, per_batch
from keyphrase_toolkit.ranking.candidates import Candidates, objects
from keyphrase_toolkit.ranking.pipeline import source
from phrase_bank.parts import BANK, mentions_of


@source
def noun_phrases(batch: Batch) -> Candidates:
    """Whole noun phrases and their parts, in order of first occurrence."""
    return Candidates(batch, mentions_of(batch).owner, present=True, source=BANK, **_columns(batch))


@source
def plain_noun_phrases(batch: Batch) -> Candidates:
    """Those that AutoKeyGen's own pattern finds."""
    phrases = noun_phrases(batch)
    return phrases.take(phrases["plain"])


@per_batch
def _columns(batch: Batch) -> dict[str, object]:
    mentions = mentions_of(batch)
    keys = mentions.distinct_keys.to_pylist()
    return {
        "key": objects(keys)[mentions.key],
        "tagged": objects(mentions.occurrences()),
        "wholes": mentions.alone,
        "alone": mentions.alone > 0,
        "plain": mentions.plain > 0,
    }
