"""The types that routes share."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import Annotated, Any, Generic, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer, WithJsonSchema

from dewline import times

Item = TypeVar("Item")
Row = TypeVar("Row")

# Given in milliseconds, sent as ISO 8601 in UTC.
Time = Annotated[
    int, PlainSerializer(lambda ms: times.iso(ms)), WithJsonSchema({"type": "string", "format": "date-time"})
]
# Given as a message, sent in the caller's language. A reply that has one is made by `Call.reply`.
Worded = Annotated[str, BeforeValidator(lambda message, info: info.context.say(message))]
# For `times.parse`, once the zone is known.
When = Annotated[
    str,
    Field(
        max_length=40,
        description="An ISO 8601 date or time, in the station's zone unless it has an offset.",
        examples=["2025-03-14", "2025-03-14T18:30"],
    ),
]
From = Annotated[When | None, Field(alias="from", description="A date or time, in the station's zone by default.")]
To = Annotated[When | None, Field(alias="to", description="A time, which is left out, or a date, which is included.")]
Day = Annotated[date, Field(ge=date(1900, 1, 1), le=date(2200, 1, 1))]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Number = Annotated[int, Field(ge=0, le=2**53)]
Search = Annotated[str, Field(max_length=200, description="Part of an id or a name. Case and accents do not matter.")]
Limit = Annotated[int, Field(ge=1, le=1000)]
Offset = Annotated[int, Field(ge=0, le=10**9)]


def about(description: str) -> Any:
    return Field(description=description)


def optional() -> Any:
    """The default of a value that a change may leave out. Unlike a default of None, the schema omits it."""
    return Field(default_factory=lambda: None)


class Reply(BaseModel):
    # Built on first use, which saves the start-up time and memory of routes that nobody calls.
    model_config = ConfigDict(from_attributes=True, defer_build=True, json_schema_serialization_defaults_required=True)


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, defer_build=True)


class Page(Reply, Generic[Item]):
    items: list[Item]
    total: int
    next: int | None = Field(description="The `offset` of the next page, if there is one.")

    @classmethod
    def of(cls, rows: Sequence[Row], offset: int, limit: int, shape: Callable[[Row], Item]) -> Self:
        return cls.at(offset, len(rows), list(map(shape, rows[offset : offset + limit])))

    @classmethod
    def at(cls, offset: int, total: int, items: list[Item]) -> Self:
        end = offset + len(items)
        return cls(items=items, total=total, next=end if end < total else None)


class Log(Reply, Generic[Item]):
    """Newest first."""

    items: list[Item]
    next: int | None = Field(description="The `before` of the next page, if there may be one.")
