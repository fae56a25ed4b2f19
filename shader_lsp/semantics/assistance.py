"""What editor features must ask a language. Each answers from its own tables, in `languages/<name>/assistance.py`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from shader_lsp.semantics.options import Options
from shader_lsp.semantics.overloads import Cost
from shader_lsp.semantics.spelling import Spelling
from shader_lsp.semantics.symbols import Function, Symbol
from shader_lsp.semantics.types import Numeric, Type


class NameKind(Enum):
    KEYWORD = "keyword"
    ATTRIBUTE = "attribute"  # also a layout qualifier, a semantic, an extension
    TYPE = "type"
    STRUCT = "struct"
    BLOCK = "block"
    FUNCTION = "function"
    METHOD = "method"
    VARIABLE = "variable"
    PARAMETER = "parameter"
    CONSTANT = "constant"
    MEMBER = "member"
    MACRO = "macro"
    NAMESPACE = "namespace"
    FILE = "file"
    FOLDER = "folder"


class Offer(NamedTuple):
    """A word that may be typed."""

    name: str
    kind: NameKind
    detail: str = ""


class Setting(NamedTuple):
    """What decides which words exist at a place."""

    options: Options
    dialect: object  # of the item there


class Assistance(ABC):
    """`before` is the text of each token of the declaration or directive so far, without the word being typed."""

    swizzle_letters: tuple[str, ...] = ("xyzw", "rgba")
    declares_in_any_order = False

    @abstractmethod
    def words(self, setting: Setting) -> Sequence[Offer]:
        """The built-in names and keywords. An equal setting should give the same object, so that work on it is kept."""

    @abstractmethod
    def builtins_named(self, name: str, setting: Setting) -> Sequence[Symbol]:
        """A variable, a type, or the overloads of a function."""

    @abstractmethod
    def special_words(self, before: Sequence[str], setting: Setting) -> Sequence[Offer] | None:
        """The only words that can follow, inside an attribute or the like. None in ordinary code."""

    @abstractmethod
    def is_reserved(self, name: str, setting: Setting) -> bool: ...

    @abstractmethod
    def conversion_cost(self, setting: Setting) -> Cost: ...

    def directives(self) -> Sequence[str]:
        """Those that C's preprocessor lacks."""
        return ()

    def accessed(self, type_: Type) -> Type:
        """The type whose members a `.` reaches, where that is another one."""
        return type_

    def methods(self, type_: Type, setting: Setting) -> Sequence[Function]:
        """Their parameters leave out the object."""
        return ()

    def components(self, type_: Type) -> Sequence[Offer]:
        """What a `.` reaches besides members, methods and a vector's swizzles."""
        return ()

    def introduces_name(self, before: Sequence[str], follows_type: bool) -> bool:
        """Whether a new name comes next."""
        return follows_type or before[-1] == "struct"

    def conversion(self, type_: Numeric, spelling: Spelling) -> tuple[str, str]:
        """What to write before and after an expression to convert it."""
        return f"{spelling.type(type_)}(", ")"
