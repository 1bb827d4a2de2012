"""A document as the report shows it: each phrase with its places, and its verdict by the gold."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.keyphrase import Span
from keyphrase_toolkit.evaluation.metrics import Gold
from keyphrase_toolkit.report.claims import Claim
from keyphrase_toolkit.report.occurrences import Occurrences
from keyphrase_toolkit.text.languages import Language

Verdict = Literal["hit", "extra", "missed"]


class Mention(NamedTuple):
    """A predicted phrase, or a gold one that was missed. With no spans, it is absent."""

    claim: Claim
    key: str
    spans: Sequence[Span]
    verdict: Verdict | None


class Entry(NamedTuple):
    document: Document
    mentions: list[Mention]

    @property
    def predicted(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.verdict != "missed"]


def make_entry(document: Document, claims: Sequence[Claim], language: Language) -> Entry:
    gold = Gold(document, language)
    occurrences = Occurrences(document, gold)
    keys = [gold.key_of(claim.text) for claim in claims]
    mentions = [
        Mention(claim, claim.key or _group_key(claim.text, language), spans, verdict)
        for claim, spans, verdict in zip(
            claims, occurrences.of_claims(claims), _verdicts(keys, gold), strict=True
        )
    ]
    mentions += [
        Mention(Claim(text), _group_key(text, language), occurrences.find(text), "missed")
        for key, text in gold.spellings.items()
        if key not in keys
    ]
    return Entry(document, mentions)


def _verdicts(keys: Sequence[str], gold: Gold) -> Iterator[Verdict | None]:
    """None for what evaluation leaves out: an unlabelled document, a repeat, a lone mark."""
    seen = {""}
    for key in keys:
        if not gold.spellings or key in seen:
            yield None
        else:
            yield "hit" if key in gold.spellings else "extra"
        seen.add(key)


@lru_cache(maxsize=1 << 16)
def _group_key(text: str, language: Language) -> str:
    return language.phrase_key(text) or text.strip()
