"""Data classes that are frozen for the type checker alone. A frozen one takes three times as long to make."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from typing_extensions import dataclass_transform

_T = TypeVar("_T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def immutable(*, eq: bool = True) -> Callable[[type[_T]], type[_T]]:
    """For what an analysis makes by the thousand. Without `eq`, it compares as its base does."""

    def decorate(cls: type[_T]) -> type[_T]:
        return dataclass(slots=True, eq=eq, unsafe_hash=eq and "__hash__" not in vars(cls))(cls)

    return decorate
