"""What a directive can do to the warnings in the code after it."""

from enum import Enum, auto
from typing import NamedTuple

from shader_lsp.source.environment import Key

HAS_WARNING_SWITCHES = Key[bool]("has warning switches")  # spares all other shaders the search for them


class Action(Enum):
    PUSH = auto()
    POP = auto()
    IGNORE = auto()
    WARN = auto()
    ERROR = auto()


class WarningSwitch(NamedTuple):
    action: Action
    codes: frozenset[str] = frozenset()
