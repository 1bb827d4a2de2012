from phrase_bank.mining.mentions import Mentions
from phrase_bank.mining.miner import places_in, word_classes


def keyed_places(analysis, tagger):
    """Each occurrence of a noun phrase, in order: its key and its `Place`."""
    classes = word_classes([analysis], tagger)
    mentions = Mentions([analysis], classes)
    keys = mentions.distinct_keys.take(mentions.key).to_pylist()
    key_at = {at: k for k, found in zip(keys, mentions.occurrences(), strict=True) for at in found}
    places = map(tuple, places_in(analysis.language.grammar, classes).tolist())
    return [(key_at[place[:2]], place) for place in places if place[:2] in key_at]
