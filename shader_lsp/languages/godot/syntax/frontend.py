"""Godot's hooks into the shared preprocessor and parser: implements `Syntax`."""

from itertools import pairwise
from typing import NamedTuple

from shader_lsp.languages.godot.syntax.conditions import GodotCondition
from shader_lsp.languages.godot.syntax.lexer import LEXER
from shader_lsp.languages.godot.tables.words import PROCESSORS, words
from shader_lsp.source import codes
from shader_lsp.source.environment import Environment, Key
from shader_lsp.source.problems import Reporter
from shader_lsp.syntax.language import Syntax
from shader_lsp.syntax.nodes import NAME, Token, spell
from shader_lsp.syntax.parsing.near_keywords import QUALIFIER
from shader_lsp.syntax.preprocessing.macros import Macro
from shader_lsp.syntax.preprocessing.preprocessor import Preprocessor
from shader_lsp.syntax.segments import Item

SHADER_TYPE = Key[str]("shader type")
_KINDS = {
    **dict.fromkeys(words("qualifier"), QUALIFIER),
    **dict.fromkeys(words("jump"), "JUMP"),
    **{word: word for word in words("keyword")},
}


class Place(NamedTuple):
    """What decides which built-ins an item has."""

    shader_type: str = ""  # empty if it is not known, as in an include by itself
    function: str = ""


class GodotSyntax(Syntax[Place]):
    grammar = "godot"
    keywords = _KINDS
    lexer = LEXER
    includes_once = True
    repeats_macros = False
    counts_lines = False
    calls_span_lines = False
    condition = GodotCondition

    def classify(self, tokens: list[Token], environment: Environment[Macro], reporter: Reporter) -> list[Token]:
        for index, token in enumerate(tokens):
            if (kind := _KINDS.get(token.text)) and not (index and tokens[index - 1].kind == "."):
                # A qualifier used as a name is left a name, so that the checker says so once.
                is_name = kind == QUALIFIER and not any(
                    each.text.isidentifier() for each in tokens[index + 1 : index + 2]
                )
                token.kind = NAME if is_name else kind
        return tokens

    def annotate(self, item: Item[Place], environment: Environment[Macro]) -> None:
        shader_type = environment.state(SHADER_TYPE)
        stated = (node.name.text for node in item.tree.children if node.kind == "shader_type")
        if not shader_type and (shader_type := next(filter(PROCESSORS.__contains__, stated), None)):
            environment.set_state(SHADER_TYPE, shader_type)
        item.state = Place(shader_type or "", _function_name(item.tokens))

    def directive(self, name: Token, arguments: list[Token], preprocessor: Preprocessor) -> bool:
        if name.text == "pragma" and spell(arguments) != "disable_preprocessor":
            preprocessor.report(codes.INVALID_DIRECTIVE, name, "Godot's only '#pragma' is 'disable_preprocessor'")
        elif name.text in ("version", "extension"):
            preprocessor.report(codes.INVALID_DIRECTIVE, name, f"Godot has no '#{name.text}'; leave this line out")
        return name.text in ("pragma", "version", "extension")

    def undefined_value(self, name: Token, preprocessor: Preprocessor) -> int:
        if preprocessor.environment.state(SHADER_TYPE):  # or an includer may define it
            message = f"'{name.text}' is not a macro, and Godot does not take it for 0; use 'defined({name.text})'"
            preprocessor.report(codes.INVALID_CONDITION, name, message)
        return 0


def _function_name(tokens: list[Token]) -> str:
    """From the tokens, as a half-typed function may parse in any way."""
    for token, following in pairwise(tokens):
        if following.kind in ("(", "=", ":", "{"):
            return token.text if following.kind == "(" else ""
    return ""
