"""Candidates from the bank's generator."""

import numpy as np

from keyphrase_toolkit.ranking.batch import Batch
from keyphrase_toolkit.ranking.candidates import Candidates, owners_of
from keyphrase_toolkit.ranking.pipeline import source
from keyphrase_toolkit.text.analysis import apart
from phrase_bank.parts import GENERATOR, BankParts, generated_of
from phrase_bank.sources.noun_phrases import plain_noun_phrases


@source
def generated_present(batch: Batch) -> Candidates:
    """Generated phrases that the document has, though AutoKeyGen's pattern missed them."""
    mined, found = plain_noun_phrases(batch), []
    for analysis, phrases, rows in zip(
        batch.analyses, generated_of(batch), mined.by_document(), strict=True
    ):
        keys = [phrase.key for phrase in phrases if phrase.key not in mined["key"][rows]]
        runs = analysis.runs(keys, batch.language.grammar.longest) if keys else {}
        found.append([(key, apart(places)) for key, places in runs.items() if places])
    places = [places for pairs in found for _, places in pairs]
    return Candidates(
        batch,
        owners_of(found),
        key=[key for pairs in found for key, _ in pairs],
        tagged=places,
        alone=False,
        plain=False,
        present=True,
        source=GENERATOR,
    )


@source
def generated_absent(batch: Batch) -> Candidates:
    """Generated phrases that the document lacks."""
    lists = [
        [phrase for phrase in phrases if not analysis.contains(phrase.key, phrase.text)]
        for analysis, phrases in zip(batch.analyses, generated_of(batch), strict=True)
    ]
    phrases = [phrase for phrases in lists for phrase in phrases]
    return Candidates(
        batch,
        owners_of(lists),
        key=[phrase.key for phrase in phrases],
        text=[phrase.text for phrase in phrases],
        generator_probability=np.array([phrase.probability for phrase in phrases]),
        present=False,
        source=GENERATOR,
    )


@source
def generated_shareable(batch: Batch) -> Candidates:
    """Those that the privacy rules allow. A frequent phrase of the bank keeps its spelling."""
    phrases, bank = generated_absent(batch), batch[BankParts]
    del phrases.columns["source"]  # it is the generator only if it gave most of the votes
    frequent = phrases["frequent"]
    phrases["text"][frequent] = bank.tables.strings("text", phrases["row"][frequent])
    allowed = [bank.rules.may_share(row, text, a) for a, row, text in phrases.each("row", "text")]
    return phrases.take(frequent | np.array(allowed, bool))
