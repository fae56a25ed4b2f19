"""What editor features ask of WGSL."""

from collections.abc import Sequence
from functools import cache

from shader_lsp.languages.wgsl.syntax.item_dependencies import ItemDependencies
from shader_lsp.languages.wgsl.tables.builtins import FUNCTIONS, argument_rank
from shader_lsp.languages.wgsl.tables.words import TABLES, attribute_rules, builtin_values, words_of
from shader_lsp.languages.wgsl.types.conversions import is_abstract
from shader_lsp.languages.wgsl.types.names import GENERATORS, MATRICES, TYPES, VECTORS
from shader_lsp.semantics.builtin_table import explained, parse_tags
from shader_lsp.semantics.ide_support import CompletionCandidate, IdeSupport, NameKind, Situation, candidates_named
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.symbols import Symbol
from shader_lsp.semantics.model.types import FLOAT, matrix, vector
from shader_lsp.semantics.overloads import Cost

_GLOSSARY = TABLES / "glossary.txt"
_DECLARING = ("let", "var", "const", "override", "fn", "struct", "alias")
# The section of words.txt that each argument comes from; None where it is a type.
_ARGUMENTS: dict[str, tuple[str | None, ...]] = {
    "interpolate(": ("interpolation type", "interpolation sampling"),
    "diagnostic(": ("severity", "diagnostic rule"),
    "builtin(": (None, "depth mode"),
    "var<": ("address space", "access mode"),
    "ptr<": ("address space", None, "access mode"),
    "texture_storage<": ("texel format", "access mode"),
}
_LISTS = {"enable": "extension", "requires": "language feature"}


class WgslIdeSupport(IdeSupport[ItemDependencies]):
    declares_in_any_order = True
    has_out_parameters = False

    def words(self, situation: Situation[ItemDependencies]) -> Sequence[CompletionCandidate]:
        return _words(situation.options.stage)

    def builtins_named(self, name: str, situation: Situation[ItemDependencies]) -> Sequence[Symbol]:
        if name in VECTORS:
            return (vector(FLOAT, VECTORS[name]),)
        if name in MATRICES:
            return (matrix(FLOAT, *MATRICES[name]),)
        overloads = FUNCTIONS.overloads(name)
        concrete = [each for each in overloads if not any(map(is_abstract, each.key[1]))]
        return (TYPES[name],) if name in TYPES else concrete or overloads

    def special_words(
        self, before: Sequence[str], situation: Situation[ItemDependencies]
    ) -> Sequence[CompletionCandidate] | None:
        if not before:
            return None
        if before[-1] == "@":
            return [
                CompletionCandidate(name, NameKind.ATTRIBUTE, "", it.documentation)
                for name, it in attribute_rules().items()
            ]
        if before[-3:] == ["@", "builtin", "("]:
            return [
                CompletionCandidate(name, NameKind.ATTRIBUTE, it.type, it.documentation)
                for name, it in builtin_values().items()
            ]
        section = _section(before)
        if section is None:
            return None
        own = words_of(section)
        found = explained(own, NameKind.ATTRIBUTE, _GLOSSARY, section)
        return [each._replace(documentation=each.documentation or own[each.name]) for each in found]

    def is_reserved(self, name: str, situation: Situation[ItemDependencies]) -> bool:
        return name in words_of("keyword") or name in words_of("reserved") or name == "_" or name.startswith("__")

    def conversion_cost(self, situation: Situation[ItemDependencies]) -> Cost:
        return argument_rank

    def introduces_name(self, before: Sequence[str], follows_type: bool) -> bool:
        return before[-1] in _DECLARING or (before[-1] == ">" and "var" in before[-6:-3])

    def expects_type(self, before: Sequence[str]) -> bool:
        if before[-1] == ":":  # unless it ends the selectors of a case
            opener = next((each for each in reversed(before) if each in ("case", "default", "{", ";")), "")
            return opener not in ("case", "default")
        is_alias = before[-3:-2] == ["alias"]
        return before[-1] == "->" or is_alias or (len(before) > 1 and before[-1] == "<" and before[-2] in GENERATORS)

    def omits_type(self, following: str) -> bool:
        return following == "="

    def inferred_declaration(self, name: str, *, is_constant: bool) -> str:
        return f"{'const' if is_constant else 'let'} {name}"


def _section(before: Sequence[str]) -> str | None:
    """Of the words that can come next in a list."""
    if before[-1] not in ("(", "<", ",", *_LISTS):
        return None
    depth = position = 0
    for index in range(len(before) - 1, -1, -1):
        text = before[index]
        if text in _LISTS or text in (";", "{", "}"):
            return _LISTS.get(text)
        position += text == "," and depth == 0
        depth += {"(": -1, "<": -1, ")": 1, ">": 1, ">>": 2}.get(text, 0)
        if depth < 0:
            owner = before[index - 1] if index else ""
            is_call = text == "(" and owner != "diagnostic" and before[index - 2 : index - 1] != ["@"]
            key = "texture_storage<" if owner.startswith("texture_storage") else owner + text
            sections = () if is_call else _ARGUMENTS.get(key, ())
            return sections[position] if position < len(sections) else None
    return None


@cache
def _words(stage: Stage | None) -> list[CompletionCandidate]:
    def is_callable(name: str) -> bool:
        stages = (parse_tags(tags).get("stage") for tags in FUNCTIONS.row_tags(name))
        return stage is None or any(each is None or stage.value in each.split("|") for each in stages)

    return [
        *candidates_named(filter(is_callable, FUNCTIONS.names), NameKind.FUNCTION),
        *candidates_named(sorted({*TYPES, *GENERATORS}), NameKind.TYPE),
        *explained(words_of("keyword"), NameKind.KEYWORD, _GLOSSARY, "keyword"),
    ]


IDE_SUPPORT = WgslIdeSupport()
