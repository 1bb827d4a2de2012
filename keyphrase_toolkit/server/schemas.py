"""The bodies of requests and answers, as OpenAPI shows them."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.keyphrase import Keyphrase

MOST_DOCUMENTS = 1000
MOST_PHRASES = 200

Count = Annotated[int, Field(ge=0, le=MOST_PHRASES)]
Share = Annotated[float, Field(ge=0, le=1)]
Words = Annotated[int, Field(ge=1)]
Phrases = Annotated[list[Annotated[str, Field(max_length=200)]], Field(max_length=1000)]


class _Fields(BaseModel):
    model_config = ConfigDict(strict=True)

    text: str | None = None
    title: str | None = None
    id: Annotated[
        str | None, Field(description="Given back; by default the position, counted from 1.")
    ] = None

    @model_validator(mode="before")
    @classmethod
    def _with_id_as_text(cls, value: Any) -> Any:
        numbered = isinstance(value, dict) and type(value.get("id")) is int
        return value | {"id": str(value["id"])} if numbered else value

    @property
    def is_document(self) -> bool:
        return bool({"text", "title"} & self.model_fields_set)

    def to_document(self) -> Document:
        return Document(self.text or "", title=self.title or "", id=self.id or "")


class BatchDocument(_Fields):
    """A text, a title or both. Other fields are ignored, and a string will do for the whole."""

    @model_validator(mode="before")
    @classmethod
    def _from_string(cls, value: Any) -> Any:
        return {"text": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.is_document:
            raise ValueError('it has no "text" and no "title"')
        return self


class ExtractRequest(_Fields):
    """One document's fields, or `documents`. A setting that is left out is the server's own."""

    model_config = ConfigDict(
        extra="forbid",
        json_schema_extra={"examples": [{"text": "Tidal turbines turn in the estuary."}]},
    )

    documents: Annotated[list[BatchDocument], Field(max_length=MOST_DOCUMENTS)] | None = None
    top_k: Annotated[Count | None, Field(description="Present phrases, at most.")] = None
    absent_k: Annotated[Count | None, Field(description="Absent phrases, at most.")] = None
    min_score: Annotated[Share | None, Field(description="Drop phrases that score less.")] = None
    diversity: Annotated[Share | None, Field(description="Prefer phrases unlike each other.")] = (
        None
    )
    seed_words: Annotated[Phrases | None, Field(description="Favour these subjects.")] = None
    stop_phrases: Annotated[Phrases | None, Field(description="Never give these.")] = None
    min_words: Annotated[Words | None, Field(description="Words in a phrase, at least.")] = None
    max_words: Annotated[Words | None, Field(description="Words in a phrase, at most.")] = None
    vocabulary_only: Annotated[
        bool | None, Field(description="Give only terms of the server's vocabulary.")
    ] = None

    def settings(self) -> dict[str, Any]:
        """Those that were given, as hashable arguments of an extractor."""
        given = self.model_dump(exclude={"documents", *_Fields.model_fields}, exclude_none=True)
        return {k: tuple(v) if isinstance(v, list) else v for k, v in given.items()}

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.documents is None and not self.is_document:
            raise ValueError('it has no "text", "title" or "documents"')
        if self.documents is not None and (self.text, self.title, self.id) != (None, None, None):
            raise ValueError('it has "documents" beside the fields of a single one')
        return self


class Labelled(BaseModel):
    """Present phrases first, each kind best first. Offsets count code points."""

    id: str
    keyphrases: list[Keyphrase]


class LabelledBatch(BaseModel):
    documents: list[Labelled]


class Hit(BaseModel):
    text: str
    key: str
    documents: int
    occurrences: int
    similarity: float


class BankSize(BaseModel):
    documents: int
    phrases: int


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    version: str
    mode: Literal["unsupervised", "supervised"]
    preset: str
    language: str
    bank: BankSize | None
    vocabulary: Annotated[bool, Field(description="Whether phrases are mapped to one.")]
    waiting: Annotated[int, Field(description="Requests that are being answered or in line.")]


class Refused(BaseModel):
    cause: str
    remedy: str
