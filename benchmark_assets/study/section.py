"""What every section of a study has in common."""

from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    model_validator,
)

from benchmark_assets.errors import near_match


def as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in given:
            if key not in known:
                hint = near_match(key, known) or f" (the keys here are {', '.join(known)})"
                raise ValueError(f"unknown key {key!r}{hint}")
        return {key: value for key, value in given.items() if value is not None}


class Remote(Section):
    """A reference file to download, or one member of a downloaded archive."""

    url: Annotated[str, Field(pattern=r"^(https?|ftp)://")]
    sha256: Annotated[str, Field(pattern=r"^[0-9a-fA-F]{64}$"), AfterValidator(str.lower)] | None = None
    member: str | None = None


Name = Annotated[str, Field(min_length=1, max_length=200)]
Location = Annotated[
    Annotated[Annotated[str, Field(min_length=1)], Tag("")] | Annotated[Remote, Tag(" ")],
    Discriminator(lambda value: " " if isinstance(value, dict | Remote) else ""),
]
Paths = Annotated[list[Location], BeforeValidator(as_list), Field(min_length=1)]
Fraction = Annotated[float, Field(gt=0, le=1)]
Amount = Annotated[float, Field(ge=0)]
Count = Annotated[int, Field(ge=1)]


def short_for(key: str) -> BeforeValidator:
    """Lets a path stand for a section that holds nothing but that path."""
    return BeforeValidator(
        lambda value: {key: value} if isinstance(value, str | list) or "url" in (value or ()) else value
    )


def require_declared(name: str, declared: dict[str, Any] | list[str], section: str) -> None:
    if name not in declared:
        raise ValueError(f"{name!r} is not among the {section}{near_match(name, declared)}")
