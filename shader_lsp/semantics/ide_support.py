"""What editor features must ask a language. Each answers from its own tables, in `languages/<name>/ide_support.py`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Generic, NamedTuple

from shader_lsp.semantics.checker import Own, Shared
from shader_lsp.semantics.model.options import Options
from shader_lsp.semantics.model.symbols import Function, Symbol
from shader_lsp.semantics.model.types import Type
from shader_lsp.semantics.overloads import Cost
from shader_lsp.syntax.segments import State
from shader_lsp.syntax.translation_unit import Unit


class NameKind(StrEnum):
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


class CompletionCandidate(NamedTuple):
    """A word that may be typed."""

    name: str
    kind: NameKind
    detail: str = ""
    documentation: str = ""  # for a word that is no symbol


def candidates_named(names: Iterable[str], kind: NameKind) -> list[CompletionCandidate]:
    return [CompletionCandidate(name, kind) for name in names]


def open_call(before: Sequence[str]) -> str | None:
    """The word before the innermost `(` that is still open."""
    depth = 0
    for index in range(len(before) - 1, 0, -1):
        if before[index] in (";", "{", "}"):
            break
        depth += (before[index] == ")") - (before[index] == "(")
        if depth < 0:
            return before[index - 1]
    return None


class Situation(NamedTuple, Generic[State]):
    """What decides which words exist at a place."""

    options: Options
    state: State | None  # of the item there


class IdeSupport(ABC, Generic[State, Own]):
    """`before` is the text of each token of the declaration or directive so far, without the word being typed."""

    swizzle_letters: tuple[str, ...] = ("xyzw", "rgba")
    declares_in_any_order = False
    constructs_structs = True  # by a call of the struct's name
    indexes_rows = False  # whether `m[0]`, and a constructor's first vector, is a matrix's row and not its column
    has_out_parameters = True  # else a function is given pointers
    has_precisions = False  # `lowp`, `mediump` and `highp`

    @abstractmethod
    def words(self, situation: Situation[State]) -> Sequence[CompletionCandidate]:
        """The built-in names and keywords. It is asked on each keystroke."""

    @abstractmethod
    def builtins_named(self, name: str, situation: Situation[State]) -> Sequence[Symbol]:
        """A variable, a type, or the overloads of a function."""

    @abstractmethod
    def special_words(self, before: Sequence[str], situation: Situation[State]) -> Sequence[CompletionCandidate] | None:
        """The only words that can follow, inside an attribute or the like. None in ordinary code."""

    @abstractmethod
    def is_reserved(self, name: str, situation: Situation[State]) -> bool: ...

    @abstractmethod
    def conversion_cost(self, situation: Situation[State]) -> Cost: ...

    def final_state(self, unit: Unit[State]) -> State | None:
        """For a place that is in no item."""
        return unit.items[-1].state if unit.items else None

    def qualified_words(self, situation: Situation[State]) -> Sequence[CompletionCandidate]:
        """The built-in names that lie in a namespace, as `a::b`."""
        return ()

    def directives(self) -> Sequence[str]:
        """Those that C's preprocessor lacks."""
        return ()

    def include_preamble(self, situation: Situation[State]) -> str:
        """A line that a file needs before its first `#include`."""
        return ""

    def symbol_behind(self, meaning: Shared | Own) -> Shared | Own:
        """For an entry of a scope that is of the language's own kind: the symbol, if it stands for one."""
        return meaning

    def inner_names(self, owner: Symbol) -> Mapping[str, Shared | Own]:
        """The scope of a type that has one: what its methods see, and what `Type::` reaches."""
        return {}

    def accessed(self, type_: Type) -> Type:
        """The type whose members a `.` reaches, where that is another one."""
        return type_

    def methods(self, type_: Type, situation: Situation[State]) -> Sequence[Function]:
        return ()

    def is_method(self, function: Function) -> bool:
        """Whether its first parameter is the object before the `.`."""
        return False

    def fitted(self, function: Function, arguments: Sequence[Type], situation: Situation[State]) -> Function:
        """For a built-in that stands for a family of overloads: the one that takes these arguments."""
        return function

    def components(self, type_: Type) -> Sequence[CompletionCandidate]:
        """What a `.` reaches besides members, methods and a vector's swizzles."""
        return ()

    def introduces_name(self, before: Sequence[str], follows_type: bool) -> bool:
        """Whether a new name comes next."""
        return follows_type or before[-1] == "struct"

    def is_label(self, before: Sequence[str]) -> bool:
        """Whether the next word is the user's to choose, and yet stands for nothing in the code."""
        return False

    def expects_type(self, before: Sequence[str]) -> bool:
        """Whether only a type can come next."""
        return False

    def omits_type(self, following: str) -> bool:
        """Whether a variable's declaration leaves its type out, given the token after its name."""
        return False

    def inferred_declaration(self, name: str, *, is_constant: bool) -> str:
        """What stands before the `=` of a name that takes its value's type. Empty if types must be written."""
        return ""

    def converted(self, expression: str, type_name: str, *, is_operand: bool) -> str:
        """`is_operand` says that no operator could pull the expression apart."""
        return f"{type_name}({expression})"
