"""The requests of Annif's API. Like Annif, they ignore the fields that they do not know."""

from typing import Annotated

from pydantic import BaseModel, Field

from keyphrase_toolkit.core.document import Document

MOST_DOCUMENTS = 32


class Choices(BaseModel):
    limit: Annotated[int, Field(ge=0, lt=2**31)] = 10
    threshold: Annotated[float | None, Field(ge=0, le=1)] = None
    language: Annotated[str | None, Field(description="That of the subjects' labels.")] = None


class SuggestForm(Choices):
    text: str
    metadata_title: str = ""


class Text(BaseModel):
    text: str
    document_id: str | None = None
    metadata: dict[str, str] = {}

    def to_document(self) -> Document:
        title = self.metadata.get("title", "")
        return Document(self.text, title=title, id=self.document_id or "")


class Batch(BaseModel):
    documents: Annotated[list[Text], Field(max_length=MOST_DOCUMENTS)]


class Detection(BaseModel):
    text: str
    languages: Annotated[
        list[Annotated[str, Field(min_length=2, max_length=3)]], Field(min_length=1, max_length=5)
    ]


class Subject(BaseModel):
    uri: Annotated[str, Field(pattern=r"\S")]


class IndexedText(Text):
    text: str = ""
    subjects: list[Subject] = []
