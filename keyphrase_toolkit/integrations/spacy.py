"""The spaCy component "kptk".

spaCy imports this module whenever it makes a pipeline, and that includes kptk's own tagger. So
nothing of kptk is imported until a component is made.
"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup
from spacy.util import minibatch

if TYPE_CHECKING:
    from keyphrase_toolkit.core.keyphrase import LabelledDocument

_MANY_LANGUAGES = "xx"


class KeyphraseComponent:
    """Puts each occurrence of a present phrase in `doc.spans[spans_key]`."""

    def __init__(
        self, bank: str | None, model: str | None, spans_key: str, options: dict[str, Any]
    ) -> None:
        from keyphrase_toolkit.api.extractors import make_extractor
        from keyphrase_toolkit.corpus.vocabulary import read_options

        self.spans_key = spans_key
        self._arguments = (bank, model, spans_key, options)
        self._extractor = make_extractor(read_options(**{"bank": bank, "model": model} | options))

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker of `nlp.pipe(n_process=...)` opens the bank or the model for itself."""
        return type(self), self._arguments

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 64) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            results = self._extractor.label([doc.text for doc in batch], progress=False)
            for doc, labelled in zip(batch, results, strict=True):
                doc.spans[self.spans_key] = _span_group(doc, self.spans_key, labelled)
                yield doc


def _span_group(doc: Doc, name: str, labelled: "LabelledDocument") -> SpanGroup:
    """The rest goes in `attrs`, which a Doc saves, and which need no process-wide extension."""
    phrases = [phrase.to_dict() for phrase in labelled.keyphrases]
    attrs = {"scores": [], "keyphrases": phrases, "language": labelled.language}
    group = SpanGroup(doc, name=name, attrs=attrs)
    for phrase in phrases:
        names = {"label": phrase["text"], "span_id": phrase["key"]}
        names["kb_id"] = phrase.get("term_id") or ""
        for place in phrase["spans"]:
            # spaCy's token may be longer than kptk's word, as in "solar/wind".
            span = doc.char_span(place["start"], place["end"], alignment_mode="expand", **names)
            group.append(span)
            group.attrs["scores"].append(phrase["score"])
    return group


@Language.factory(
    "kptk",
    assigns=["doc.spans"],
    default_config={"bank": None, "model": None, "spans_key": "keyphrases", "options": {}},
)
def make_component(
    nlp: Language,
    name: str,
    bank: str | None,
    model: str | None,
    spans_key: str,
    options: dict[str, Any],
) -> KeyphraseComponent:
    language = None if nlp.lang == _MANY_LANGUAGES else nlp.lang
    return KeyphraseComponent(bank, model, spans_key, {"language": language, **options})
