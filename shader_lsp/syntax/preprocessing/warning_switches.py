"""What a directive can do to the warnings in the code after it."""

from enum import Enum, auto
from typing import NamedTuple

from shader_lsp.source.environment import Key

# The codes that any switch so far has named. With no diagnostic of one, there is no need to search for the switches.
SWITCHED_CODES = Key[frozenset[str]]("switched codes")


class Action(Enum):
    PUSH = auto()
    POP = auto()
    IGNORE = auto()
    WARN = auto()
    ERROR = auto()


class WarningSwitch(NamedTuple):
    action: Action
    codes: frozenset[str] = frozenset()
