from phrase_bank.mining.mentions import Mentions
from phrase_bank.mining.miner import places_in


def keyed_places(analysis, tagger):
    """Each occurrence of a noun phrase, in order: its key and its `Place`."""
    mentions = Mentions([analysis], tagger)
    keys = mentions.distinct_keys.take(mentions.key).to_pylist()
    key_at = {at: k for k, found in zip(keys, mentions.occurrences(), strict=True) for at in found}
    places = map(tuple, places_in(analysis.language.grammar, mentions.classes).tolist())
    return [(key_at[place[:2]], place) for place in places if place[:2] in key_at]
