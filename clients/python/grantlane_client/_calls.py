"""A request that is yet to be sent, with the type of its answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar
from urllib.parse import quote

Answer = TypeVar("Answer", covariant=True)


@dataclass(frozen=True)
class Call(Generic[Answer]):
    """A POST if it has a body, and else a GET. A None in the query is left out."""

    path: str
    body: Mapping[str, object] | None = None
    query: Mapping[str, str | float | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Write(Generic[Answer]):
    """It goes through the outbox, which adds the epoch."""

    path: str
    body: Mapping[str, object]


def in_path(name: str) -> str:
    return quote(name, safe="")
