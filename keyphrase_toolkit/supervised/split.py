"""Labelled records sorted into those to train on, those to validate on, and those left out."""

import re
import warnings
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from math import ceil
from typing import Any

from keyphrase_toolkit.core.document import Document, fingerprint
from keyphrase_toolkit.core.errors import CorpusError, KptkWarning, spelled
from keyphrase_toolkit.evaluation.metrics import Gold
from keyphrase_toolkit.text.languages import ENGLISH, Language
from keyphrase_toolkit.text.languages.detection import LanguageCheck

MOST_VALID = 2000

_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.1, 1000
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


@dataclass(frozen=True)
class Split:
    """Both lists are in the order of their hashes, so any first part is a fair sample."""

    train: list[Document]
    valid: list[Document]
    summary: dict[str, Any]
    language: Language


def split_documents(
    labelled: Iterable[Document],
    valid: Iterable[Document] | None,
    *,
    most_valid: int,
    seen_before: Collection[int] = (),
    needs_present: bool = True,
    may_hold_none: bool = False,
    hold_out: bool = True,
    language: Language = ENGLISH,
) -> Split:
    """Sort the documents. With no `valid`, hold some out, if possible none `seen_before`.

    A partial document is never held out, since it cannot be scored.
    """
    skipped: Counter[str] = Counter()
    train = _usable(labelled, skipped, "")
    if not train:
        raise CorpusError(
            "no document has both text and keyphrases",
            f"Name their column with {spelled('keyphrases_field')}, "
            f"or give labels with {spelled('silver')}",
        )
    given = None if valid is None else _given(valid, most_valid, skipped)
    # Before any refusal below, which another language would explain.
    languages = LanguageCheck(language)
    languages.count((train | (given or {})).values())
    languages.warn()

    present, absent = dict[int, int](), dict[int, int]()
    for key, document in train.items():
        wanted = Gold(document, language).wanted
        present[key], absent[key] = len(wanted["present"]), len(wanted["absent"])

    if given is None:
        whole = (key for key, d in train.items() if d.keyphrases and not d.partial)
        order = sorted(whole, key=lambda key: key in seen_before)
        first = [key for key in order if present[key]][:1]
        size = min(ceil(_HELD_OUT_SHARE * len(train)), _MOST_HELD_OUT, most_valid) * hold_out
        size = min(size, len(train) - 1) if may_hold_none else size
        held = {key: train.pop(key) for key in list(dict.fromkeys(first + order))[:size]}
    else:
        held = given
        for key in held.keys() & train.keys():
            del train[key]
            skipped["also among the validation documents"] += 1
        if needs_present and not any(Gold(d, language).wanted["present"] for d in held.values()):
            raise CorpusError(
                "no validation document has a keyphrase that occurs in its text",
                f"Give {spelled('valid')} labelled documents, or leave it out to hold some out",
            )
    give_more = f"Give more labelled documents, and others than those of {spelled('valid')}"
    if (not train and not needs_present) or not (held or may_hold_none):
        raise CorpusError(
            f"no labelled document is left to {'validate' if train else 'train'} on",
            give_more,
        )
    if needs_present and not any(present[key] for key in train):
        raise CorpusError(
            "no document to train on has a keyphrase that occurs in its text"
            + (", once those for validation are set aside" if any(present.values()) else ""),
            f"{give_more}. If all keyphrases are absent, add {spelled('only', 'generator')}",
        )
    if known := sum(key in seen_before for key in held):
        message = (
            f"the model given to {spelled('init')} was trained on {known:,} of the validation "
            "documents. If that was with the same labels, their scores overstate the new model."
        )
        warnings.warn(message, KptkWarning, stacklevel=3)

    in_text, not_in_text = (sum(counts[key] for key in train) for counts in (present, absent))
    summary = {
        "documents": len(train),
        "valid_documents": len(held),
        "held_out": valid is None,
        "present_phrases": in_text,
        "absent_phrases": not_in_text,
        "skipped": dict(skipped),
    }
    return Split(list(train.values()), [held[key] for key in sorted(held)], summary, language)


def _given(valid: Iterable[Document], most: int, skipped: Counter[str]) -> dict[int, Document]:
    usable = _usable(valid, skipped, "for validation, ")
    if len(usable) > most:
        skipped["for validation, beyond the setting valid_documents"] = len(usable) - most
    return dict(list(usable.items())[:most])


def _usable(
    documents: Iterable[Document], skipped: Counter[str], which: str
) -> dict[int, Document]:
    """Return the documents with text and keyphrases, by fingerprint and in that order."""
    usable: dict[int, Document] = {}
    for document in documents:
        if not any(map(_LETTER_OR_DIGIT.search, document.keyphrases + document.rejected)):
            skipped[f"{which}with no keyphrases"] += 1
        elif not any(map(_LETTER_OR_DIGIT.search, (document.title, document.text))):
            skipped[f"{which}with no text"] += 1
        elif (key := fingerprint(document)) in usable:
            first = usable[key]
            usable[key] = replace(
                first,
                keyphrases=tuple(dict.fromkeys(first.keyphrases + document.keyphrases)),
                rejected=tuple(dict.fromkeys(first.rejected + document.rejected)),
                partial=first.partial and document.partial,
            )
            skipped[f"{which}repeating another's text, which takes their keyphrases"] += 1
        else:
            usable[key] = document
    return dict(sorted(usable.items()))
