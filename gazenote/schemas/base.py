"""What all bodies are made of."""

from pathlib import PurePosixPath
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from gazenote.errors import BadInput
from gazenote.names import MAX_NAME_LENGTH, tidy


def _one_line(text: str) -> str:
    if any(character < " " for character in text):
        raise ValueError("must not hold line breaks or other control characters")
    return text


def _tidy_name(name: str) -> str:
    if not tidy(name):
        raise ValueError("must not be empty")
    return _one_line(tidy(name))


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("must not hold a NUL character")
    return text


def _inside_upload(path: str) -> str:
    parts = PurePosixPath(path).parts
    if not parts or parts[0].startswith("/") or ".." in parts:
        raise ValueError("must be a relative path without '..'")
    return "/".join(parts)


Name = Annotated[str, StringConstraints(min_length=1, max_length=MAX_NAME_LENGTH), AfterValidator(_tidy_name)]
Prose = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000), AfterValidator(_storable)]
Colour = Annotated[str, StringConstraints(pattern=r"^#[0-9a-fA-F]{6}$", to_lower=True)]
AoiKey = Annotated[str, StringConstraints(pattern=r"^[1-9a-zA-Z]$")]
Id = Annotated[int, Field(ge=1, lt=2**53)]
Count = Annotated[int, Field(ge=0, lt=2**53)]
Milliseconds = Annotated[int, Field(ge=0, lt=2**31)]
Time = Annotated[float, Field(ge=-1e10, le=1e10)]  # milliseconds from the first frame
Target = Annotated[float, Field(ge=0.8, le=0.995, description="The share of labels that must be right.")]
RelativePath = Annotated[
    str, StringConstraints(max_length=1000), AfterValidator(_one_line), AfterValidator(_inside_upload)
]


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @classmethod
    def checked(cls, values: object) -> Self:
        """For values that a user typed."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise BadInput(explain(error)) from error


def explain(error: ValidationError) -> str:
    causes = [f"{'.'.join(map(str, e['loc'])) or 'The request'}: {e['msg']}" for e in error.errors()[:3]]
    return "; ".join(causes).replace("Value error, ", "").removesuffix(".") + "."


class Output(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


class Problem(Output):
    message: str
