"""What a language tells the shared lexer, preprocessor and parser."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cache, cached_property
from typing import Generic

from shader_lsp.source.environment import Environment
from shader_lsp.source.problems import Reporter
from shader_lsp.syntax.item_splitter import ItemSplitter
from shader_lsp.syntax.lexer import Lexer
from shader_lsp.syntax.nodes import NUMBER, Token
from shader_lsp.syntax.parsing.indentation import Lines
from shader_lsp.syntax.parsing.parser import Parser
from shader_lsp.syntax.parsing.tables import load_tables
from shader_lsp.syntax.preprocessing.hooks import PreprocessorHooks
from shader_lsp.syntax.preprocessing.macros import Macro
from shader_lsp.syntax.preprocessing.warning_switches import WarningSwitch
from shader_lsp.syntax.segments import Item, State


class Syntax(PreprocessorHooks, ABC, Generic[State]):
    """Hooks must keep all state in the environment, each piece under a `Key`, or results could not be reused."""

    grammar: str
    keywords: Mapping[str, str]  # the kind of each, for error recovery
    splitter: type[ItemSplitter] = ItemSplitter
    # It has casts, bodies without braces, and a colon that starts a clause. Otherwise a colon follows a name.
    is_c_like = True
    has_prototypes = False  # a function may be declared with no body
    has_directives = False  # lines that start with `#`, though it has no C preprocessor
    holes: re.Pattern[str] | None = None  # a word with a part that a host fills in, by a search for that very text
    statement_frame = ""  # an empty function, in which edited statements are parsed; if a language has none, all are

    @cached_property
    def parser(self) -> Parser:
        return Parser(load_tables(self.grammar))

    @abstractmethod
    def classify(self, tokens: list[Token], environment: Environment[Macro], reporter: Reporter) -> list[Token]:
        """Readies an item's tokens for the parser; above all, gives keywords their kinds."""

    def translate(self, tokens: list[Token], lines: Lines, reporter: Reporter) -> list[Token]:
        """For an item that does not parse: reports what is written in another language's way, and rewrites it."""
        return tokens

    @abstractmethod
    def annotate(self, item: Item[State], environment: Environment[Macro]) -> None:
        """Sets a parsed item's `state` and `hints`, and records what the parsing of later items needs."""

    def with_templates(self, tokens: list[Token]) -> list[Token] | None:
        """Raw tokens with the brackets of templates as `_OPEN` and `_CLOSE`; None if that depends on declarations."""
        return None

    def classifies_statements_alone(
        self, tokens: list[Token], removed: list[Token], environment: Environment[Macro]
    ) -> bool:
        """Whether each statement of an item gets the same kinds in `statement_frame`, and did when it had `removed`."""
        return True

    def needs_body(self, words: set[str]) -> bool:
        """Whether a function's body with these words may give a hint, or change how later code is read."""
        return True

    def warning_switches(self, directive: list[Token]) -> list[WarningSwitch]:
        """What one of a segment's `kept_directives` does to warnings. Asked only if `SWITCHED_CODES` is set."""
        return []


@cache
def predefine(lexer: Lexer, name: str, value: str) -> Macro:
    """Cached, so that units which predefine the same macro can share what was read under it."""
    if name.isidentifier() and value == "1":  # as each of GLSL's many extensions is
        return Macro(name, None, (Token(NUMBER, value, 0, 1),))
    head = lexer.tokens(name)
    parameters = tuple(token.text for token in head[2:-1:2]) if len(head) > 1 else None
    return Macro(head[0].text if head else name, parameters, tuple(lexer.tokens(value)))
