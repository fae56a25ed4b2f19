"""What a language tells the shared lexer, preprocessor and parser."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cache, cached_property
from typing import TYPE_CHECKING, Generic

from shader_lsp.source import codes
from shader_lsp.source.environment import Environment
from shader_lsp.source.problems import Reporter
from shader_lsp.syntax.item_splitter import ItemSplitter
from shader_lsp.syntax.lexer import Lexer
from shader_lsp.syntax.nodes import Node, Token
from shader_lsp.syntax.parsing.parser import Parser
from shader_lsp.syntax.parsing.tables import load_tables
from shader_lsp.syntax.preprocessing.macros import Macro
from shader_lsp.syntax.segments import Change, Item, State

if TYPE_CHECKING:
    from shader_lsp.syntax.preprocessing.preprocessor import Preprocessor


class Syntax(ABC, Generic[State]):
    """Hooks must keep all state in the environment, each piece under a `Key`, or results could not be reused."""

    grammar: str
    lexer: Lexer
    keywords: Mapping[str, str]  # the kind of each, for error recovery
    splitter: type[ItemSplitter] = ItemSplitter
    has_preprocessor = True
    redefinition_code = codes.MACRO_REDEFINED

    @cached_property
    def parser(self) -> Parser:
        return Parser(load_tables(self.grammar))

    @abstractmethod
    def classify(self, tokens: list[Token], environment: Environment, reporter: Reporter) -> list[Token]:
        """Readies an item's tokens for the parser; above all, gives keywords their kinds."""

    @abstractmethod
    def annotate(self, item: Item[State], environment: Environment) -> None:
        """Sets a parsed item's `state` and `hints`, and records what the parsing of later items needs."""

    def reparse(self, item: Item[State], text: str, change: Change) -> tuple[list[Token], Node] | None:
        """A sound item's tokens and tree for its segment's changed text, if there is a short way to them.

        Only for a language with no preprocessor, as macros and directives are not carried over.
        """
        return None

    def directive(self, name: Token, arguments: list[Token], preprocessor: Preprocessor) -> bool:
        """Handles a `#pragma` or a directive that C lacks. False if the language does not know it either."""
        return name.text == "pragma"

    def check_macro_name(self, name: Token, preprocessor: Preprocessor) -> bool:
        """Whether the name may be defined or undefined. Reports why not."""
        return True

    def undefined_value(self, name: Token, preprocessor: Preprocessor) -> int:
        """The value in an `#if` of a name that is no macro."""
        return 0

    def line_after_directive(self, number: int, environment: Environment) -> int:
        """The number of the line that follows `#line number`."""
        return number


@cache
def predefine(lexer: Lexer, name: str, value: str) -> Macro:
    """Cached, so that units which predefine the same macro can share what was read under it."""
    head = lexer.tokens(name)
    parameters = tuple(token.text for token in head[2:-1:2]) if len(head) > 1 else None
    return Macro(head[0].text if head else name, parameters, tuple(lexer.tokens(value)))
