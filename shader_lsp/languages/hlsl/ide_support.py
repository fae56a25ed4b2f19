"""What editor features ask of HLSL."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import product

from shader_lsp.languages.hlsl.checking.access import SWIZZLE_LETTERS
from shader_lsp.languages.hlsl.effects.completion import effect_words
from shader_lsp.languages.hlsl.syntax import keywords
from shader_lsp.languages.hlsl.syntax.pragmas import ItemState
from shader_lsp.languages.hlsl.tables import builtin_matching, builtins, objects
from shader_lsp.languages.hlsl.tables.rows import TABLES, rows_by_lower_name
from shader_lsp.languages.hlsl.types.entities import Enumeration, Pattern, Record, Template, has_object
from shader_lsp.languages.hlsl.types.promotion import conversion_cost
from shader_lsp.languages.hlsl.version import LanguageVersion, version_of
from shader_lsp.semantics.builtin_table import explained
from shader_lsp.semantics.ide_support import (
    CompletionCandidate,
    IdeSupport,
    NameKind,
    Situation,
    candidates_named,
    open_call,
)
from shader_lsp.semantics.model.symbols import Alias, Function, Symbol
from shader_lsp.semantics.model.types import Matrix, Scalar, Type
from shader_lsp.semantics.overloads import Cost

# These mean nothing to a compiler, so no table has them.
_CUSTOMARY_SEMANTICS = ("POSITION", "NORMAL", "TANGENT", "BINORMAL", "TEXCOORD", "COLOR", "BLENDINDICES", "BLENDWEIGHT")
_OLD_SEMANTICS = ("DEPTH", "VPOS", "VFACE", "PSIZE", "FOG")
_GLOSSARY = TABLES / "glossary.txt"
_PLACEMENTS = ("register", "packoffset")
_BEFORE_ATTRIBUTES = (";", "{", "}", "(", ",", "else", "do")


class HlslIdeSupport(IdeSupport[ItemState]):
    swizzle_letters = SWIZZLE_LETTERS
    constructs_structs = False
    indexes_rows = True

    def words(self, situation: Situation[ItemState]) -> Sequence[CompletionCandidate]:
        return _words(version_of(situation.options))

    def qualified_words(self, situation: Situation[ItemState]) -> Sequence[CompletionCandidate]:
        return _vulkan_words() if version_of(situation.options).admits_vulkan else ()

    def builtins_named(self, name: str, situation: Situation[ItemState]) -> Sequence[Symbol]:
        version = version_of(situation.options)
        row = builtins.object_row(name, version)
        other = objects.object_type(row) if row else builtins.variable_named(name) or builtins.plain_type(name, version)
        return [other] if other else builtin_matching.signatures(name, None, version)

    def special_words(
        self, before: Sequence[str], situation: Situation[ItemState]
    ) -> Sequence[CompletionCandidate] | None:
        version = version_of(situation.options)
        if version.compiler and (words := effect_words(before, version)) is not None:
            return words
        if len(before) > 2 and before[-1] == ":" and _takes_semantic(before):
            rows = rows_by_lower_name("system_values").values()
            known = (CompletionCandidate(row.name, NameKind.ATTRIBUTE, "", row.documentation) for row in rows)
            return [
                *known,
                *explained(_OLD_SEMANTICS if version.compiler else (), NameKind.ATTRIBUTE, _GLOSSARY, "semantic"),
                *explained((*_CUSTOMARY_SEMANTICS, *_PLACEMENTS), NameKind.ATTRIBUTE, _GLOSSARY, "semantic"),
            ]
        if open_call(before) in _PLACEMENTS:
            return []
        prefix = builtins.VULKAN_NAMESPACE if before[-2:] == ["vk", "::"] else ""
        if not _opens_attribute(before[:-2] if prefix else before):
            return None
        return [
            CompletionCandidate(row.name.removeprefix(prefix), NameKind.ATTRIBUTE, "", row.documentation)
            for row in rows_by_lower_name("attributes").values()
            if row.name.startswith(prefix)
        ]

    def is_reserved(self, name: str, situation: Situation[ItemState]) -> bool:
        is_taken = name in keywords.RESERVED | keywords.TECHNIQUES | keywords.STATE_WORDS | builtins.template_names()
        return is_taken or builtins.plain_type(name, version_of(situation.options)) is not None

    def conversion_cost(self, situation: Situation[ItemState]) -> Cost:
        return _cost

    def symbol_behind(self, meaning: object) -> object:
        return meaning.symbol if isinstance(meaning, Template) else meaning

    def inner_names(self, owner: Symbol) -> Mapping[str, object]:
        owner = owner.type if isinstance(owner, Alias) else owner
        scopes = (
            owner.scopes() if isinstance(owner, Record) else [owner.scope] if isinstance(owner, Enumeration) else []
        )
        return {name: meaning for scope in scopes for name, meaning in scope.items() if name.isidentifier()}

    def accessed(self, type_: Type) -> Type:
        return (objects.tag_of(type_, "memory") == "constant" and objects.element_of(type_)) or type_

    def methods(self, type_: Type, situation: Situation[ItemState]) -> Sequence[Function]:
        version = version_of(situation.options)
        return [
            each for name in builtins.method_names(type_) for each in builtin_matching.signatures(name, type_, version)
        ]

    def is_method(self, function: Function) -> bool:
        return has_object(function)

    def fitted(self, function: Function, arguments: Sequence[Type], situation: Situation[ItemState]) -> Function:
        if not function.operation or has_object(function):
            return function
        found = builtin_matching.best_builtin(
            function.name, None, None, tuple(arguments), version_of(situation.options)
        )
        return found[0] if found else function

    def components(self, type_: Type) -> Sequence[CompletionCandidate]:
        return candidates_named(_components(type_), NameKind.MEMBER)

    def introduces_name(self, before: Sequence[str], follows_type: bool) -> bool:
        return follows_type or keywords.KINDS.get(before[-1]) in (keywords.RECORD, keywords.BUFFER, "enum")

    def converted(self, expression: str, type_name: str, *, is_operand: bool) -> str:
        return f"({type_name}){expression}" if is_operand else f"({type_name})({expression})"


def _cost(source: Type, target: Type) -> int | None:
    return 0 if isinstance(target, Pattern) or isinstance(source, Pattern) else conversion_cost(source, target)


def _components(type_: Type) -> Iterator[str]:
    if isinstance(type_, Matrix):
        yield from (f"_m{row}{column}" for row, column in product(range(type_.rows), range(type_.columns)))
    elif isinstance(type_, Scalar):
        yield from ("x" * count for count in range(1, 5))


def _takes_semantic(before: Sequence[str]) -> bool:
    """Whether the `:` follows a declarator, and is not that of a `?`, a label or a list of bases."""
    start = max((index + 1 for index, text in enumerate(before) if text in (";", "{", "}")), default=0)
    statement = before[start:]
    is_other = any(text in ("?", "case", "default", "enum") for text in statement)
    return not is_other and all(keywords.KINDS.get(text) != keywords.RECORD for text in statement)


def _opens_attribute(before: Sequence[str]) -> bool:
    """A `[` that follows nothing which could be indexed."""
    end = len(before)
    while end and before[end - 1] == "[":
        end -= 1
    if end == len(before):
        return False
    if end == 0 or before[end - 1] in _BEFORE_ATTRIBUTES:
        return True
    # After another attribute.
    opener = next((index for index in range(end - 1, -1, -1) if before[index] == "["), -1)
    return before[end - 1] == "]" and _opens_attribute(before[: opener + 1])


@lru_cache(maxsize=8)
def _words(version: LanguageVersion) -> list[CompletionCandidate]:
    def kind(name: str) -> NameKind:
        if name in builtins.type_names() or builtins.object_row(name, version) or builtins.plain_type(name, version):
            return NameKind.TYPE
        if name in builtins.FUNCTIONS.names or (version.compiler and builtins.functions_named(name, version)):
            return NameKind.FUNCTION
        return NameKind.CONSTANT if builtins.variable_named(name) else NameKind.KEYWORD

    names = [name for name in builtins.visible_names(version) if "::" not in name]
    names += version.compiler.keywords if version.compiler else ()
    return [each._replace(kind=kind(each.name)) for each in explained(names, NameKind.KEYWORD, _GLOSSARY, "keyword")]


@cache
def _vulkan_words() -> list[CompletionCandidate]:
    functions = (name.replace("vk.", builtins.VULKAN_NAMESPACE) for name in builtins.FUNCTIONS.names)
    return candidates_named((name for name in functions if "::" in name), NameKind.FUNCTION)


IDE_SUPPORT = HlslIdeSupport()
