"""The bodies of requests and answers, as OpenAPI shows them."""

from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, create_model, model_validator

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.keyphrase import Keyphrase
from keyphrase_toolkit.core.options import OPTIONS, Option

MOST_DOCUMENTS = 1000
MOST_PHRASES = 200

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

    language: Annotated[Any, Field(description="Its own language's code or name.")] = None

    def to_document(self) -> Document:
        named = self.language if isinstance(self.language, str) else ""
        return replace(super().to_document(), language=named)

    @model_validator(mode="before")
    @classmethod
    def _from_string(cls, value: Any) -> Any:
        return {"text": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.is_document:
            raise ValueError('it has no "text" and no "title"')
        return self


def _request_field(name: str, option: Option) -> Any:
    most = MOST_PHRASES if name in ("top_k", "absent_k", "subjects") else option.most
    about = Field(description=option.help.partition(" Separated")[0], ge=option.least, le=most)
    return Annotated[(Phrases if option.kind == list[str] else option.kind) | None, about], None


_RequestOptions: Any = create_model(
    "RequestOptions",
    **{
        name: _request_field(name, option) for name, option in OPTIONS.items() if option.per_request
    },
)


class ExtractRequest(_RequestOptions, _Fields):
    """One document's fields, or `documents`. An option that is left out is the server's own."""

    model_config = ConfigDict(
        extra="forbid",
        json_schema_extra={"examples": [{"text": "Tidal turbines turn in the estuary."}]},
    )

    documents: Annotated[list[BatchDocument], Field(max_length=MOST_DOCUMENTS)] | None = None

    def options(self) -> dict[str, Any]:
        """Return those that were given."""
        return self.model_dump(include=set(_RequestOptions.model_fields), exclude_none=True)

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
    language: Annotated[str, Field(description="The code of the one in which it was read.")]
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
    languages: Annotated[list[str], Field(description="Those that a request may name.")]
    finds_language: Annotated[bool, Field(description="If not, it assumes `language`.")]
    bank: BankSize | None
    vocabulary: Annotated[bool, Field(description="Whether phrases are mapped to one.")]
    subjects: Annotated[int | None, Field(description="How many terms, if it gives one list.")]
    waiting: Annotated[int, Field(description="Requests that are being answered or in line.")]
    workers: Annotated[int, Field(description="Those that have started.")]


class Refused(BaseModel):
    cause: str
    remedy: str
