"""The bodies of requests and answers, as the OpenAPI docs show them."""

from typing import Annotated, Literal, NotRequired

from pydantic import BaseModel, Field
from typing_extensions import TypedDict  # Before Python 3.12, pydantic accepts no other.

from paote_allennlp.records import POLARITIES

MAX_TEXTS = 1_000


class Texts(BaseModel, extra="forbid"):
    texts: list[str | None] = Field(
        max_length=MAX_TEXTS, examples=[["Crisp screen, flimsy stand."]]
    )


class Span(TypedDict):
    """A term, by its position in the text. Offsets count code points, and the end is exclusive."""

    text: str
    start: int
    end: int


class Pair(TypedDict):
    """An opinion and what it is about. A side that the text leaves unsaid is null."""

    aspect: Span | None
    opinion: Span | None
    polarity: NotRequired[Annotated[str, Field(json_schema_extra={"enum": [*POLARITIES]})]]
    category: NotRequired[str]
    request: NotRequired[
        Annotated[Literal[True], Field(description="Marks a wish, and is absent otherwise.")]
    ]
    score: Annotated[float, Field(ge=0, le=1)]


class Record(TypedDict):
    text: str
    aspects: list[Span]
    opinions: list[Span]
    pairs: list[Pair]
    language: NotRequired[
        Annotated[str | None, Field(description="An ISO 639-1 code, or null without any word.")]
    ]
    skipped: NotRequired[Annotated[str, Field(description="Why the model passed over the text.")]]


class Records(TypedDict):
    reviews: list[Record]


class Refusal(TypedDict):
    detail: str
