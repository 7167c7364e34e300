"""Reads the file in which a user changes a report's topics, and adds themes."""

import tomllib
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from paote_allennlp.errors import DataError
from paote_allennlp.files.text_files import opened

MAX_THEMES, MAX_EXAMPLES = 500, 200

_Words = Annotated[str, Field(pattern=r"\w", max_length=2000)]
_Examples = Annotated[list[_Words], Field(max_length=MAX_EXAMPLES)]


class TopicEdits(BaseModel, extra="forbid"):
    """Holds a user's changes. Each topic lists the wordings, or whole topics, that it gathers."""

    topics: dict[str, list[str]] = {}
    hide: list[str] = []
    themes: Annotated[dict[_Words, _Examples], Field(max_length=MAX_THEMES)] = {}

    @classmethod
    def read(cls, path: Path) -> "TopicEdits":
        with opened(path) as file:
            try:
                return cls.model_validate(tomllib.loads(file.read()))
            except tomllib.TOMLDecodeError as error:
                hint = 'A name with a space needs quotes: "Battery life" = ["..."]'
                raise DataError(f"{path} is not a file of topics: {error}. {hint}") from error
            except ValidationError as error:
                fault = error.errors()[0]
                place = ".".join(map(str, fault["loc"]))
                raise DataError(
                    f"{path} is not a file of topics: {place}: {fault['msg']}"
                ) from error
